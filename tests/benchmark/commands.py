"""Times the commands, but for those that load, start and back up the server."""

import contextlib
import json
import random
import sqlite3
import tempfile
from pathlib import Path

from timings import milliseconds, row
from tour_rest import DAY

# A verdict, such as that a gate is closed, is told by the exit status.
VERDICTS = {"gate": (0, 1, 2), "lint": (0, 1)}
POLICIES, REQUESTS = 1000, 10_000


def timed(server, command, *arguments, **options):
    statuses = VERDICTS.get(command, (0,))
    seconds = server.command(*command.split(), *arguments, statuses=statuses, **options)
    row(f"`{command}`", f"{seconds:.2f} s")


def of_the_catalog(server, samples):
    job, table = samples[0]["job_name"], samples[0]["table"]
    timed(server, "gate", job)
    timed(server, "run", "--job", job, "--", "true")
    timed(server, "quality rerun", table, "--from", DAY, "--until", DAY)
    timed(server, "audit verify")
    rules = [
        {"name": f"rule{number}", "table": sample["table"], "check": {"type": "row_count"}}
        for number, sample in enumerate(samples)
    ]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rules.yaml")
        file.write_text(json.dumps({"rules": rules}))
        timed(server, "quality apply", file)
    quality_run(server)


def quality_run(server):
    """On a table of one row: the engine's own time is measured by the live suite."""
    client, file = server.client(), server.data / "rows.db"
    with contextlib.closing(sqlite3.connect(file)) as db:
        db.execute("create table one as select 1 as x")
    client.post("jobs", {"name": "one", "sql": "create table rows.one (x int)"})
    client.send("PUT", "/api/v1/quality/connections/rows", {"url": f"sqlite://{file}"})
    rule = {"name": "one", "table": "rows.one", "check": {"type": "completeness", "columns": ["x"]}}
    client.post("quality/rules", {"rules": [rule]})
    timed(server, "quality run", "--rule", "one")


def of_files(server, jobs):
    timed(server, "lint", jobs)
    timed(server, "review", "--base", jobs, "--head", jobs)
    timed(server, "completions", "bash")
    timed(server, "policy eval", "--batch", given=json.dumps(suite()).encode())


def suite():
    def policy(number):
        resources = {"database": {"values": ["dw"]}, "table": {"values": [f"t{number}"]}}
        items = [{"users": [f"user{number % 10}"], "accesses": [{"type": "select"}]}]
        return {"id": number, "name": str(number), "resources": resources, "policyItems": items}

    def test(number):
        resource = {"database": "dw", "table": f"t{number}"}
        request = {"resource": resource, "access_type": "select", "user": "user0"}
        return {"name": number, "request": request}

    asked = random.Random(1).choices(range(POLICIES), k=REQUESTS)
    return {"policies": [policy(n) for n in range(POLICIES)], "tests": [test(n) for n in asked]}


def of_atlas(server, empty_server):
    """These derive every entity. The catalog is moved to another server."""
    seconds = milliseconds(server.client().send, "GET", "/api/atlas/admin/metrics") / 1000
    row("GET /api/atlas/admin/metrics", f"{seconds:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "export.zip")
        timed(server, "atlas export", file)
        timed(empty_server, "atlas import", file)
