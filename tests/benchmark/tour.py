"""Calls every route of openapi.yaml as people and schedulers would, and times each."""

import json
import re
import statistics
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlencode

import yaml
from timings import row

from server import PASSWORD

ROUNDS = 5
# A read that takes longer is not repeated.
SLOW_SECONDS = 1
ROOT = Path(__file__).parents[2]
DAY = "2024-05-01"
ROUTES = {
    (method.upper(), path): operation
    for path, methods in yaml.safe_load((ROOT / "openapi.yaml").read_text())["paths"].items()
    for method, operation in methods.items()
}


class Tour:
    def __init__(self, server):
        self.server, self.client, self.seconds = server, server.client(), defaultdict(list)

    def call(self, request, *names, body=None, **query):
        """Takes a method and a route as openapi.yaml has it, and the values of its parameters."""
        method, route = request.split()
        route = route if route.startswith("/") else f"/api/v1/{route}"
        assert (method, route) in ROUTES, request
        path = re.sub(r"{\w+}", "{}", route).format(*names)
        began = time.perf_counter()
        reply = self.client.send(method, f"{path}?{urlencode(query)}", body)
        self.seconds[method, route].append(time.perf_counter() - began)
        return json.loads(reply) if reply[:1] in b"{[" and 0 < len(reply) < 1 << 20 else None


def jobs(tour, sample, key):
    sql = f"create table tour.{key} as select * from {sample['table']}"
    before = tour.call("GET summary")["revision"]
    tour.call("POST analyze", body={"sql": sql})
    tour.call("POST jobs", body={"project": "tour", "name": key, "sql": sql})
    tour.call("GET jobs/{project}/{name}", "tour", key)
    tour.call("GET paths", **{"from": sample["table"], "to": f"tour.{key}"})
    tour.call("GET diff", **{"from": before})
    tour.call("GET gate", job=key, project="tour", date=DAY)
    tour.call("DELETE jobs/{project}/{name}", "tour", key)
    tour.call("POST jobs/batch", body={"project": "tour", "retire": [key]})


def governance(tour, sample, key):
    table, column = sample["table"], sample["column"]
    tour.call("PATCH assets/{name}", table, body={"owners": ["analyst"]})
    tour.call("PUT tags/{tag}", key, body={"sensitive": True})
    tour.call("PUT assets/{name}/tags/{tag}", column, key)
    tour.call("GET assets/{name}/tags/{tag}", column, key)
    tour.call("GET tags/{tag}", key)
    tour.call("GET tags/{tag}/assets", key)
    tour.call("POST tag-overlay", body={"assets": [table]})
    tour.call("PUT tag-rules", body={"to": column, "effect": "masked"})
    tour.call("DELETE tag-rules", to=column)
    tour.call("POST suggestions", body={"dismiss": [{"asset": column, "tag": key}]})
    tour.call("DELETE assets/{name}/tags/{tag}", column, key)
    tour.call("PUT tags/{tag}", "unused", body={})
    tour.call("DELETE tags/{tag}", "unused")
    tour.call("PUT glossary/categories/{id}", key, body={"name": key})
    tour.call("PUT glossary/terms/{id}", key, body={"name": key})
    tour.call("PUT assets/{name}/terms/{id}", column, key)
    tour.call("GET glossary/terms/{id}", key)
    tour.call("DELETE assets/{name}/terms/{id}", column, key)
    tour.call("DELETE glossary/terms/{id}", key)
    tour.call("DELETE glossary/categories/{id}", key)
    tour.call("POST catalog.csv", body=f"asset,description\n{column},{key}\n".encode())
    ends = {"from": sample["other"], "to": table}
    tour.call("PUT edges", body=ends)
    tour.call("DELETE edges", **ends)


def access(tour, sample, key):
    levels = zip(["database", "table"], sample["table"].split("."), strict=True)
    policy = {
        "service": "hive",
        "name": key,
        "resources": {level: {"values": [value]} for level, value in levels},
        "policyItems": [{"groups": [key], "accesses": [{"type": "select"}]}],
    }
    before = tour.call("PUT groups/{name}", key, body={"users": ["analyst"]})["revision"]
    tour.call("PUT roles/{name}", key, body={"groups": [{"name": key}]})
    tour.call("POST access/preview", body={"put": [policy]})
    stored = tour.call("POST policies", body=policy)["policy"]
    tour.call("GET policies/{id}", stored["id"])
    tour.call("PUT policies/{id}", stored["id"], body=stored | {"description": "changed"})
    tour.call("GET policies/changes", **{"from": before})
    question = {"user": "analyst", "asset": sample["column"]}
    tour.call("POST access/check", body=question)
    tour.call("POST access/batch", body={"questions": [question] * 100})
    tour.call("POST access/statement", body={"sql": f"select * from {sample['table']}"})
    tour.call("DELETE policies/{id}", stored["id"])
    tour.call("POST policies/import", body={"policies": [policy]})
    tour.call("DELETE roles/{name}", key)
    tour.call("DELETE groups/{name}", key)
    service = {"type": "hive", "configs": {"catchment.source": key}}
    tour.call("PUT policy-services/{name}", key, body=service)
    tour.call("DELETE policy-services/{name}", key)


def accounts(tour, _, key):
    tour.call("PUT users/{name}", key, body={"role": "viewer", "password": PASSWORD})
    token = tour.call("POST login", body={"username": key, "password": PASSWORD})["token"]
    admin, tour.client = tour.client, tour.server.client(token)
    tour.call("PUT me/password", body={"old_password": PASSWORD, "new_password": PASSWORD * 2})
    tour.client = admin
    tour.call("DELETE users/{name}", key)
    tour.call("POST tokens", body={"name": key, "role": "hook"})
    tour.call("DELETE tokens/{name}", key)
    tour.call("POST url-tokens", body={"name": key, "purpose": "runs"})
    tour.call("PUT sources/{name}", key, body={"aliases": [f"hive://{key}"]})
    tour.call("DELETE sources/{name}", key)


def hooks(tour, sample, key):
    run = {"id": key, "job": sample["job_name"], "state": "succeeded", "date": DAY}
    tour.call("POST runs", body=run)
    tour.call("POST runs/batch", body=[run | {"id": f"{key}-{n}"} for n in range(100)])
    tour.call("POST runs/latest", body={"assets": [sample["table"]]})
    event = {
        "eventType": "COMPLETE",
        "eventTime": f"{DAY}T03:00:00Z",
        "run": {"runId": key},
        "job": {"namespace": "tour", "name": key},
        "inputs": [{"namespace": "hive://metastore", "name": sample["table"]}],
        "outputs": [{"namespace": "hive://metastore", "name": f"tour.{key}_copy"}],
    }
    tour.call("POST lineage", body=event)
    tour.call("POST lineage/batch", body=[event | {"run": {"runId": f"{key}-2"}}])
    tour.call("GET hooks/azkaban", flow="daily", executionId=key[-1:], job=key, status="succeeded")
    alert = [{"processId": int(key[-1]), "processName": key, "processState": "SUCCESS"}]
    tour.call("POST hooks/dolphinscheduler", body={"content": json.dumps(alert)})
    files = {"trino": "trino-insert.json", "hive": "hiveserver2.log", "kyuubi": "kyuubi.jsonl"}
    for hook, file in files.items():
        tour.call(f"POST hooks/{hook}", body=(ROOT / "tests/samples" / file).read_bytes())


def quality(tour, sample, key):
    """The engine's own time is measured by the live suite, so this one has no rows to read."""
    table, empty = sample["table"], tour.server.data / "empty.db"
    empty.touch()
    tour.call("PUT quality/connections/{name}", key, body={"url": f"sqlite://{empty}"})
    rule = {"name": key, "table": table, "check": {"type": "row_count"}}
    tour.call("POST quality/rules", body={"rules": [rule]})
    tour.call("PUT quality/rules/{name}", key, body=rule | {"description": "changed"})
    tour.call("GET quality/rules/{name}", key)
    run = tour.call("POST quality/runs", body={"rules": [key], "date": DAY, "wait_seconds": 60})
    tour.call("GET quality/runs/{id}", run["id"])
    tour.call("POST quality/runs/{id}/cancel", run["id"])
    result = {"rule": f"{key}_outside", "table": table, "status": "failed", "date": DAY}
    tour.call("POST quality/results", body={"results": [result]})
    incident = tour.call("GET quality/incidents", state="open")["incidents"][0]["id"]
    tour.call("GET quality/incidents/{id}", incident)
    tour.call("POST quality/overlay", body={"assets": [table]})
    tour.call("GET quality/rerun-plan", table=table, until=DAY, **{"from": DAY})
    tour.call("POST quality/incidents/{id}/dismiss", incident)
    tour.call("DELETE quality/rules/{name}", key)
    tour.call("DELETE quality/connections/{name}", key)
    # Its secret is not set, so nothing is sent.
    tour.call("PUT quality/webhooks/{name}", key, body={"url_secret": "unset"})
    tour.call("DELETE quality/webhooks/{name}", key)


def other_reads(tour, sample, _):
    """Those that need no more than a table's name. Each follows the writes of its round."""
    for (method, route), operation in ROUTES.items():
        needed = {p["name"] for p in operation.get("parameters", []) if p.get("required")}
        is_of_table = route.startswith("/api/v1/assets/{name}")
        is_slow = min(tour.seconds.get((method, route), [0])) > SLOW_SECONDS
        is_plain = needed <= {"asset", "name" if is_of_table else ""} and "oidc" not in route
        if method == "GET" and is_plain and not is_slow:
            query = {"asset": sample["table"]} if "asset" in needed else {}
            tour.call(f"GET {route}", sample["table"], **query)


def every_route(server, samples):
    tour = Tour(server)
    for number, sample in enumerate(samples[:ROUNDS]):
        sample = sample | {"other": samples[-1 - number]["table"]}
        for part in (jobs, governance, access, accounts, hooks, quality, other_reads):
            part(tour, sample, f"tour{number}")
    medians = {route: statistics.median(seconds) for route, seconds in tour.seconds.items()}
    for route in sorted(medians, key=medians.get, reverse=True):
        slowest = max(tour.seconds[route]) * 1000
        row(" ".join(route), f"{medians[route] * 1000:.1f} ms; at most {slowest:.1f} ms")
    row("not timed", ", ".join(" ".join(route) for route in ROUTES if route not in medians))
