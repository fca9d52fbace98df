"""A Trino server for the tests, and a client of it."""

import contextlib
import os

import requests
from processes import TOOLS, serving, wait_for

PORT = 23180
URL = f"http://127.0.0.1:{PORT}"
PLUGINS = ["tpch", "memory", "hive", "http-event-listener"]


@contextlib.contextmanager
def running(folder, settings):
    """Has the catalogs `tpch` and `memory`. `settings` gives the lines of other files in `etc`."""
    files = {
        "node.properties": ["node.environment=test", "node.internal-address=127.0.0.1"],
        "jvm.config": ["-Xmx2G", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true"],
        "config.properties": [
            f"http-server.http.port={PORT}",
            f"discovery.uri={URL}",
            f"plugin.dir={folder}/plugin",
        ],
        "catalog/tpch.properties": ["connector.name=tpch"],
        "catalog/memory.properties": ["connector.name=memory"],
    }
    (folder / "etc/catalog").mkdir(parents=True)
    for name, lines in (files | settings).items():
        (folder / "etc" / name).write_text("\n".join(lines) + "\n")
    (folder / "plugin").mkdir()
    for plugin in PLUGINS:
        (folder / "plugin" / plugin).symlink_to(TOOLS / "trino/opt/trino-server/plugin" / plugin)
    path = os.pathsep.join([f"{TOOLS}/trino/bin", f"{TOOLS}/tests/bin", os.environ["PATH"]])
    launcher = TOOLS / "trino/opt/trino-server/bin/launcher"
    command = [launcher, "run", "--etc-dir", "etc", "--data-dir", "data"]
    with serving(command, PORT, folder, env={**os.environ, "PATH": path}):
        wait_for(lambda: '"starting":false' in requests.get(f"{URL}/v1/info").text)
        yield


class QueryFailed(Exception):
    pass


def query(sql, user="etl"):
    """The rows of one statement."""
    headers, rows = {"X-Trino-User": user}, []
    page = requests.post(f"{URL}/v1/statement", sql.encode(), headers=headers).json()
    while "nextUri" in page:
        page = requests.get(page["nextUri"], headers=headers).json()
        rows += page.get("data", [])
    if "error" in page:
        raise QueryFailed(page["error"]["message"])
    return rows
