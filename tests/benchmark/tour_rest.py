"""The tour of the routes of openapi.yaml."""

import json
import os
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

import peer
import provider
import psycopg
import yaml

from server import PASSWORD

ROOT = Path(__file__).parents[2]
DAY = "2024-05-01"
CATALOG_TABLES = 200
ROUTES = {
    (method.upper(), path): operation
    for path, methods in yaml.safe_load((ROOT / "openapi.yaml").read_text())["paths"].items()
    for method, operation in methods.items()
}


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


def sign_in(tour, _, key):
    """The callback's time includes the provider's, which signs a token."""
    tour.call("GET login/oidc")
    there, cookie = (tour.client.headers[name].decode() for name in (b"location", b"set-cookie"))
    back = dict(parse_qsl(urlsplit(provider.approve(there, f"{key}_outside")).query))
    tour.call("GET login/oidc/callback", headers=f"Cookie: {cookie.split(';')[0]}\r\n", **back)
    tour.call("DELETE claims/{user}", f"{key}_outside")


def sync(tour, _, key):
    """Reads a PostgreSQL catalog whose tables, of 50 columns each, are all new."""
    columns = ", ".join(f"c{number} int" for number in range(50))
    socket = dict(parse_qsl(urlsplit(os.environ["CATCHMENT_TEST_POSTGRES"]).query))["host"]
    with peer.database(key) as url:
        with psycopg.connect(url) as db:
            db.execute(";".join(f"create table t{n} ({columns})" for n in range(CATALOG_TABLES)))
        source = {"url": f"postgres://postgres@{quote(socket, safe='')}/{key}"}
        tour.call("PUT sources/{name}", key, body=source)
        tour.call("POST sources/{name}/sync", key)
    tour.call("GET assets/{name}", f"{key}:public.t0")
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


def outside_results(tour, sample, key):
    table, column = sample["table"], sample["column_name"]
    query = f"select {column} from {table} where {column} is null"
    test = {"unique_id": f"test.p.not_null_{key}.1f", "status": "pass", "compiled_code": query}
    tour.call("POST quality/results/dbt", body={"metadata": {}, "results": [test]})
    config = dict(zip(["database", "table.name"], table.split("."), strict=True))
    measure = {"name": "m", "type": "completeness", "data.source": "s"}
    job = {
        "name": f"griffin_{key}",
        "data.sources": [{"name": "s", "connector": {"type": "hive", "config": config}}],
        "measures": [measure | {"config": {"expr": f"{column} is not null"}}],
    }
    tour.call("POST quality/rules", body=job, external="true")
    metrics = [{"metric_name": n, "metric_value": v} for n, v in (("total", 9), ("incomplete", 0))]
    result = {"job_name": job["name"], "measure_name": "m", "tmst": 1714737600000}
    tour.call("POST quality/results/griffin", body=result | {"metrics": metrics})


def other_reads(tour, sample, _):
    """Those that need no more than a table's name. Each follows the writes of its round."""
    for (method, route), operation in ROUTES.items():
        needed = {p["name"] for p in operation.get("parameters", []) if p.get("required")}
        is_of_table = route.startswith("/api/v1/assets/{name}")
        is_plain = needed <= {"asset", "name" if is_of_table else ""} and "oidc" not in route
        if method == "GET" and is_plain:
            query = {"asset": sample["table"]} if "asset" in needed else {}
            tour.read(f"GET {route}", sample["table"], **query)


PARTS = (
    jobs,
    governance,
    access,
    accounts,
    sign_in,
    sync,
    hooks,
    quality,
    outside_results,
    other_reads,
)
