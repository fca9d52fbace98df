#!/usr/bin/env python3
"""Times access decisions over HTTP among 10,000 policies, beside Open Policy Agent.

    tests/benchmark/decisions.py target/release/catchment OPA [SECONDS]

It needs wrk. Catchment logs every decision. OPA is timed with its decision log, and without.
"""

import contextlib
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from server import Client, Server, free_address, wait_for

HERE = Path(__file__).parent
POLICIES, TABLES_PER_DATABASE, GROUPS, USERS, QUESTIONS = 10_000, 20, 200, 1000, 20_000
OURS, THEIRS = "/api/v1/access/check", "/v1/data/access/decision"


def names(number):
    database, table = divmod(number, TABLES_PER_DATABASE)
    return f"warehouse_{database}", f"dwd_fact_{table:02}_orders"


def rules():
    """The same rules as Ranger's policies and as OPA's data."""
    policies = []
    data = {key: defaultdict(lambda: defaultdict(list)) for key in ["by_table", "denials"]}
    data["by_prefix"] = defaultdict(list)
    for number in range(POLICIES):
        (database, table), column, items = names(number), "*", "policyItems"
        rule = {"name": str(number), "group": f"group_{number % GROUPS}"}
        if number % 10 == 0:
            table, column, items = "*", "column_7", "denyPolicyItems"
            data["denials"][database][column].append(rule)
        elif number % 10 == 1:
            data["by_prefix"][database].append(rule | {"prefix": table[:10]})
            table = f"{table[:10]}*"
        else:
            data["by_table"][database][table].append(rule)
        levels = {"database": database, "table": table, "column": column}
        resources = {level: {"values": [name]} for level, name in levels.items()}
        item = {"groups": [rule["group"]], "accesses": [{"type": "select"}]}
        policies.append(
            {"service": "hive", "name": rule["name"], "resources": resources, items: [item]}
        )
    data["groups"] = {
        f"user_{user}": [f"group_{(user + step) % GROUPS}" for step in (0, 7, 50)]
        for user in range(USERS)
    }
    return policies, data


def questions():
    rng = random.Random(1)
    for _ in range(QUESTIONS):
        number = rng.randrange(POLICIES)
        (database, table), column = names(number), f"column_{rng.randrange(30)}"
        user = f"user_{(number + rng.randrange(2)) % USERS}"
        ours = {"user": user, "asset": f"{database}.{table}.{column}"}
        yield (
            ours,
            {"input": {"user": user, "database": database, "table": table, "column": column}},
        )


@contextlib.contextmanager
def opa(binary, folder, is_logging):
    """Gives its address."""
    address = free_address()
    options = ["--server", "--skip-version-check", "--log-level=error", f"--addr={address}"]
    options += ["--optimize-store-for-read-speed"]
    options += ["--set=decision_logs.console=true"] if is_logging else []
    command = [binary, "run", *options, HERE / "decisions.rego", "data.json"]
    log = folder / f"opa-{is_logging}.log"
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stderr=output) as process:
        try:
            wait_for(process, address, "/health")
            yield address
        finally:
            process.kill()
    assert ("decision_id" in log.read_text()) == is_logging


def load(address, path, bodies, token, seconds):
    """The number of replies."""
    options = ["-t1", "-c64", f"-d{seconds}s", "-H", f"Authorization: Bearer {token}"]
    command = ["wrk", *options, "-s", HERE / "decisions.lua", f"http://{address}"]
    report = subprocess.check_output([*command, "--", path, bodies], text=True)
    assert "Non-2xx" not in report, report
    return int(re.search(r"(\d+) requests in", report)[1])


def compare(server, peers, folder, policies, data, seconds):
    admin = server.client()
    began = time.perf_counter()
    admin.post("policies/import", {"policies": policies})
    print(f"Import of {POLICIES} policies: {time.perf_counter() - began:.2f} s")
    for number in range(GROUPS):
        users = [user for user, groups in data["groups"].items() if f"group_{number}" in groups]
        admin.send("PUT", f"/api/v1/groups/group_{number}", {"users": users})
    token = admin.post("tokens", {"name": "engine", "role": "auditor"})["token"]

    asked, peer = list(questions()), Client(peers["OPA"])
    allowed = [admin.post("access/check", ours)["allowed"] for ours, _ in asked[:1000]]
    replies = [json.loads(peer.send("POST", THEIRS, theirs)) for _, theirs in asked[:1000]]
    assert allowed == [reply["result"]["allowed"] for reply in replies]
    print(f"Both decide 1,000 questions alike, and allow {sum(allowed)}")

    for name, bodies in zip(["ours", "theirs"], zip(*asked, strict=True), strict=True):
        (folder / name).write_text("".join(json.dumps(body) + "\n" for body in bodies))
    counts = defaultdict(list)
    for _ in range(3):
        counts["Catchment"].append(load(server.address, OURS, folder / "ours", token, seconds))
        for name, address in peers.items():
            counts[name].append(load(address, THEIRS, folder / "theirs", token, seconds))
    rates = {name: statistics.median(counts[name]) / seconds for name in counts}
    print(f"Catchment: {rates['Catchment']:.0f} decisions a second")
    for name in peers:
        print(
            f"{name}: {rates[name]:.0f}; ours is {rates['Catchment'] / rates[name]:.1f} times that"
        )

    time.sleep(1)
    chain = admin.get("decisions/verify")
    assert chain["fault"] is None and chain["decisions"] >= sum(counts["Catchment"]), chain
    print(f"The log's chain holds, with {chain['decisions']} decisions")
    began = time.perf_counter()
    admin.post("access/batch", {"questions": [ours for ours, _ in asked[:10_000]]})
    print(f"A batch of 10,000: {(time.perf_counter() - began) * 1000:.0f} ms")


def main():
    binary, opa_binary = (Path(path).resolve() for path in sys.argv[1:3])
    seconds = int(sys.argv[3]) if len(sys.argv) > 3 else 5
    policies, data = rules()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "data.json").write_text(json.dumps(data))
        with opa(opa_binary, folder, True) as logging, opa(opa_binary, folder, False) as silent:
            server = Server(binary, folder / "catchment")
            server.start()
            try:
                peers = {"OPA": logging, "OPA without its log": silent}
                compare(server, peers, folder, policies, data, seconds)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
