"""A client of the server under test."""

from urllib.parse import quote

import requests

PORT = 23080
URL = f"http://127.0.0.1:{PORT}"
ADMIN_PASSWORD = "a long admin password"
DATABASE_PASSWORD = "pl4nted;p@ss/word"


class Catchment:
    def __init__(self, folder):
        self.folder = folder
        self.session = requests.Session()
        login = self.call("POST", "login", {"username": "admin", "password": ADMIN_PASSWORD})
        self.session.headers["Authorization"] = f"Bearer {login['token']}"
        self.hook_token = self.call("POST", "tokens", {"name": "hook", "role": "hook"})["token"]

    def request(self, method, path, body=None, **query):
        return self.session.request(method, f"{URL}/api/v1/{path}", json=body, params=query)

    def call(self, method, path, body=None, **query):
        reply = self.request(method, path, body, **query)
        assert reply.ok, reply.text
        assert DATABASE_PASSWORD not in reply.text
        return reply.json()

    def get(self, path, **query):
        return self.call("GET", path, **query)

    def sync(self, source, **settings):
        if settings:
            self.call("PUT", f"sources/{source}", settings)
        return self.call("POST", f"sources/{source}/sync")

    def failed_sync(self, source, **settings):
        self.call("PUT", f"sources/{source}", settings)
        reply = self.request("POST", f"sources/{source}/sync")
        assert reply.status_code == 503, reply.text
        return reply.json()["detail"]

    def has(self, asset):
        return self.request("GET", f"assets/{quote(asset, safe='')}").ok

    def asset(self, name):
        return self.get(f"assets/{quote(name, safe='')}")

    def statistics(self, name):
        return self.get(f"assets/{quote(name, safe='')}/statistics")

    def columns(self, name):
        columns = self.asset(name)["columns"]
        return [(c["name"], c["data_type"], c["comment"], c["is_partition"]) for c in columns]

    def upstream(self, asset):
        nodes = self.get("lineage", asset=asset, direction="upstream", depth=1)["nodes"]
        return {node["name"] for node in nodes} - {asset}

    def stores(self, text):
        """Whether the data folder or the log holds this text."""
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return any(text.encode() in path.read_bytes() for path in files)
