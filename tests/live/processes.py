"""Starting and stopping the servers that the tests use."""

import contextlib
import os
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

TOOLS = Path(os.environ["LIVE_TOOLS"])


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return value


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(command, port, folder, stop=signal.SIGTERM, **options):
    log = folder / f"{port}.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, cwd=folder, start_new_session=True, **options
        )
    try:
        wait_for(lambda: listens(port) or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, stop)
        process.wait()


def run(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def line_that_breaks(port, after_bytes):
    """Passes connections on to a port, and cuts each once that much of the answers has come."""

    def relay(source, target, room):
        with contextlib.suppress(OSError):
            while room > 0 and (data := source.recv(min(room, 65536))):
                target.sendall(data)
                room -= len(data)
        for end in (source, target):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def accept(listener):
        with contextlib.suppress(OSError):
            while True:
                near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for route in [(near, far, 1 << 30), (far, near, after_bytes)]:
                    threading.Thread(target=relay, args=route, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, args=[listener], daemon=True).start()
        yield listener.getsockname()[1]
