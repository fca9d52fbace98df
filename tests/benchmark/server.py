"""The server under test, and a lean client for it."""

import contextlib
import json
import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path
from urllib.parse import urlencode

PASSWORD = "a password for the benchmark"


class Refused(Exception):
    pass


class Client:
    """http.client takes longer to read a reply's head than the server takes for a check."""

    def __init__(self, address, token=None):
        self.address, self.used_at = address.split(":"), None
        self.head = f"Host: {address}\r\n" + (f"Authorization: Bearer {token}\r\n" if token else "")

    def send(self, method, path, body=None, headers=""):
        """The reply's bytes, not decoded, so that a timing is the server's."""
        if not self.used_at or time.monotonic() - self.used_at > 30:
            self.socket = socket.create_connection(self.address)
            self.replies = self.socket.makefile("rb")
        sent = (
            body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        )
        head = f"{method} {path} HTTP/1.1\r\n{self.head}{headers}"
        head += f"Content-Length: {len(sent)}\r\n\r\n"
        self.socket.sendall(head.encode() + sent)
        status, self.headers = int(self.replies.readline().split()[1]), {}
        while (line := self.replies.readline()) != b"\r\n":
            name, _, self.headers[name] = line[:-2].partition(b": ")
        length = self.headers.get(b"content-length", 0 if status in (204, 304) else None)
        content = b"".join(self.chunks()) if length is None else self.replies.read(int(length))
        self.used_at = self.headers.get(b"connection") != b"close" and time.monotonic()
        if status >= 400:
            raise Refused(f"{method} {path}: {status} {content[:300].decode()}")
        return content

    def chunks(self):
        while size := int(self.replies.readline(), 16):
            yield self.replies.read(size + 2)[:-2]
        self.replies.readline()

    def get(self, path, **query):
        return json.loads(self.send("GET", f"/api/v1/{path}?{urlencode(query)}"))

    def post(self, path, body):
        return json.loads(self.send("POST", f"/api/v1/{path}", body))


class Server:
    def __init__(self, binary, data, database=None):
        self.binary, self.data, self.database = binary, Path(data), database
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("CATCHMENT_")}
        self.environment |= {"CATCHMENT_DATA": str(data), "CATCHMENT_ADMIN_PASSWORD": PASSWORD}
        if database:
            self.environment["CATCHMENT_DATABASE"] = database

    def start(self, command="serve"):
        """Returns the seconds until it was ready."""
        began = time.perf_counter()
        arguments = [self.binary, command, "--listen", "127.0.0.1:0", "--data", self.data]
        self.process = subprocess.Popen(
            arguments, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        url = next(line for line in self.process.stdout if " is at " in line).split()[-1]
        self.address = url.removeprefix("http://")
        stranger = Client(self.address)
        while not is_ready(stranger):
            time.sleep(0.01)
        seconds = time.perf_counter() - began
        self.token = stranger.post("login", {"username": "admin", "password": PASSWORD})["token"]
        self.environment |= {"CATCHMENT_URL": url, "CATCHMENT_TOKEN": self.token}
        return seconds

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self, token=None):
        return Client(self.address, token or self.token)

    def command(self, *arguments, output=subprocess.DEVNULL, given=None, statuses=(0,)):
        """Runs a command against it, and returns the seconds that it took."""
        began = time.perf_counter()
        streams = {"input": given, "stdout": output, "stderr": subprocess.PIPE}
        done = subprocess.run([self.binary, *arguments], env=self.environment, **streams)
        assert done.returncode in statuses, (done.returncode, done.stderr.decode())
        return time.perf_counter() - began

    def memory(self):
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        sizes = {line.split(":")[0]: line.split()[1] for line in lines if line.endswith("kB")}
        now, peak = (int(sizes[key]) // 1024 for key in ("RssAnon", "VmHWM"))
        return f"{now} MB anonymous; {peak} MB resident at the peak"

    def processor_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def disk(self):
        return sum(file.stat().st_size for file in self.data.rglob("*") if file.is_file())


def is_ready(client):
    try:
        return bool(client.send("GET", "/readyz"))
    except Refused:
        return False


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"127.0.0.1:{free.getsockname()[1]}"


def wait_for(process, address, path):
    """Until a peer's server answers."""
    while True:
        assert process.poll() is None, f"{process.args[0]} has ended"
        with contextlib.suppress(OSError):
            return urllib.request.urlopen(f"http://{address}{path}").close()
        time.sleep(0.1)
