"""What is timed on a loaded server. Each function prints its rows of a table."""

import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode

SAMPLES = 300
LARGE_WALK = 1000


def row(label, figure):
    print(f"| {label} | {figure} |", flush=True)


def milliseconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - began) * 1000


def p99(times):
    return sorted(times)[len(times) * 99 // 100]


def spread(times):
    return f"{statistics.median(times):.2f} ms, p99 {p99(times):.2f} ms"


def table_names(client):
    names, query = [], {"kind": "table", "limit": 1000}
    while True:
        page = client.get("assets", **query)
        names += [asset["name"] for asset in page["assets"]]
        if not page.get("next"):
            return names
        query["after"] = page["next"]


def sample(client):
    """Tables drawn at random, each with one of its columns and its job."""
    choose, samples = random.Random(1), []
    for name in choose.choices(table_names(client), k=SAMPLES):
        page = client.get(f"assets/{name}")
        column = choose.choice(page["columns"][:-1])
        samples.append(
            {
                "table": name,
                "comment": page["comment"],
                "column": f"{name}.{column['name']}",
                "column_name": column["name"],
                "column_comment": column["comment"],
                "job": quote(page["defined_by"][0]["name"], safe=""),
                "job_name": page["defined_by"][0]["name"],
            }
        )
    return samples


SEARCHES = {
    "a table's name": "table",
    "a column's name": "column_name",
    "a table's Chinese comment": "comment",
    "a column's Chinese comment": "column_comment",
}
READS = {
    "column lineage, both ways, depth 3": "lineage?asset={column}&direction=both&depth=3",
    "table lineage, both ways, depth 3": "lineage?asset={table}&direction=both&depth=3",
    "column lineage, upstream, full depth": "lineage?asset={column}&limit=100000",
    "an asset's page": "assets/{table}",
    "a job's page": "jobs/default/{job}",
    "audit, by asset": "audit?asset={table}",
} | {f"search, {label}": f"search?q={{{key}}}" for label, key in SEARCHES.items()}


def time_path(client, template, samples):
    paths = [quote("/api/v1/" + template.format(**s), safe="/?&=%") for s in samples]
    return [milliseconds(client.send, "GET", path) for path in paths]


def reads(client, samples):
    for label, template in READS.items():
        row(label, spread(time_path(client, template, samples)))


def checks(client, samples):
    """With one policy for each of the sampled tables, all of which allow."""
    for number, name in enumerate(sorted({s["table"] for s in samples})):
        levels = zip(["database", "table", "column"], [*name.split("."), "*"], strict=True)
        policy = {
            "service": "hive",
            "name": f"policy {number}",
            "resources": {level: {"values": [value]} for level, value in levels},
            "policyItems": [{"users": ["analyst"], "accesses": [{"type": "select"}]}],
        }
        client.post("policies", policy)

    def check(path, question):
        assert client.post(f"access/{path}", {"user": "analyst"} | question)["allowed"]

    times = [milliseconds(check, "check", {"asset": s["column"]}) for s in samples]
    row("a permission check", spread(times))
    statements = ({"sql": f"select * from {s['table']}"} for s in samples)
    row("a statement's check", spread([milliseconds(check, "statement", s) for s in statements]))


def restricted_reads(server, samples):
    """By a user from whom a schema is hidden, each after somebody else's write."""
    admin = server.client()
    policy = {
        "service": "metadata",
        "name": "hidden",
        "resources": {"dataset": {"values": ["copies.*"]}},
        "denyPolicyItems": [{"users": ["token:viewer"], "accesses": [{"type": "see"}]}],
    }
    admin.post("policies", policy)
    viewer = server.client(admin.post("tokens", {"name": "viewer", "role": "viewer"})["token"])
    first, times = time_path(viewer, READS["an asset's page"], samples[:1]), []
    for number, sample in enumerate(samples[:100]):
        sql = f"create table shown.t{number} as select * from {sample['table']}"
        admin.post("jobs", {"name": str(number), "project": "shown", "sql": sql})
        times += time_path(viewer, READS["an asset's page"], [sample])
    row("a restricted user's page, after a write", f"{spread(times)}; the first {first[0]:.0f} ms")


def compare(label, ours, theirs, inputs):
    """Takes turns, after one round to warm both."""
    pairs = [(milliseconds(ours, x), milliseconds(theirs, x)) for x in inputs * 2][len(inputs) :]
    mine, peers = (statistics.median(times) for times in zip(*pairs, strict=True))
    row(label, f"{mine:.2f} ms against {peers:.2f} ms: {peers / mine:.1f} times as fast")


def beside_postgres(client, samples, peer):
    def walk(column):
        query = urlencode({"asset": column, "direction": "downstream", "limit": 100_000})
        return client.send("GET", f"/api/v1/lineage?{query}")

    def edges(reply):
        return {(edge["from"], edge["to"]) for edge in reply["edges"]}

    sizes = {}
    for column in peer.most_read_columns(200):
        reply = json.loads(walk(column))
        if len(reply["nodes"]) >= LARGE_WALK and not reply["truncated"] and len(sizes) < 20:
            assert edges(reply) == edges(json.loads(peer.downstream(column))), column
            sizes[column] = len(reply["nodes"])
    if sizes:
        label = f"{len(sizes)} walks of {min(sizes.values())} to {max(sizes.values())} nodes"
        compare(f"{label}, beside a recursive query", walk, peer.downstream, list(sizes))

    def search(text):
        return client.send("GET", f"/api/v1/search?{urlencode({'q': text})}")

    for label, key in SEARCHES.items():
        texts = [s[key] for s in samples[:20]]
        compare(f"search, {label}, beside pg_trgm", search, peer.search, texts)


def writes(client, samples):
    def submit(number, table):
        sql = f"create table copies.t{number} as select * from {table}"
        client.post("jobs", {"name": str(number), "project": "copies", "sql": sql})

    times = [milliseconds(submit, n, s["table"]) for n, s in enumerate(samples)]
    row("one new job", spread(times))


def reads_during_a_load(server, samples, folder):
    client, templates = server.client(), list(READS.values())
    mix = [templates[0], READS["an asset's page"]]

    def one_round():
        return [ms for template in mix for ms in time_path(client, template, samples)]

    # The index may still be taking in earlier writes.
    time.sleep(3)
    one_round()
    idle, busy = one_round() + one_round(), []
    with ThreadPoolExecutor() as pool:
        load = pool.submit(server.command, "ingest", "--project", "second", folder)
        while not load.done():
            busy += one_round()
        load.result()
    figure = f"{spread(busy)}; idle {spread(idle)}: {p99(busy) / p99(idle):.1f} times"
    row("column lineage and pages during a load", figure)
