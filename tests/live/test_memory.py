"""Requests at and past the stated limits, many at once, to a server under a memory cap."""

import gzip
import io
import json
import os
import re
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from catchment import URL
from processes import run

CAP = 4 << 30
WIDEST = 50_000


@pytest.fixture
def members():
    """The list of processes of a new control group, of version 1 or 2."""
    own = dict(line.split(":")[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    if "memory" in own:
        limit = Path(f"/sys/fs/cgroup/memory{own['memory']}/catchment-test/memory.limit_in_bytes")
    else:
        limit = Path("/sys/fs/cgroup/catchment-test/memory.max")
    limit.parent.mkdir(exist_ok=True)
    limit.write_text(str(CAP))
    yield limit.with_name("cgroup.procs")
    limit.parent.rmdir()


@pytest.fixture
def server_prefix(members):
    return ["sh", "-c", 'echo $$ >"$0" && exec "$@"', members]


@pytest.fixture
def send(server, members):
    """Sends requests all at once, and counts their statuses. The server must work afterwards."""

    def one(path, body):
        headers = dict(server.session.headers) | {"Content-Encoding": "gzip"}
        if body is None:
            reply = requests.get(f"{URL}/api/{path}", headers=headers)
        else:
            reply = requests.post(f"{URL}/api/{path}", body, headers=headers)
        assert reply.status_code not in (429, 503) or "Retry-After" in reply.headers
        return reply.status_code

    def all_at_once(path, bodies):
        packed = [body and gzip.compress(encoded(body), 1) for body in bodies]
        with ThreadPoolExecutor(len(packed)) as pool:
            statuses = Counter(pool.map(lambda body: one(path, body), packed))
        server.call("POST", "jobs", {"name": "after", "sql": "create table dw.after (a int)"})
        status = Path(f"/proc/{members.read_text().strip()}/status").read_text()
        peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10
        print(f"{path}: {dict(statuses)}, {peak} MiB at the peak")
        return statuses

    return all_at_once


def encoded(body):
    return body if isinstance(body, bytes) else json.dumps(body).encode()


def define_widest(server):
    columns = ", ".join(f"c{number} int" for number in range(WIDEST))
    sql = f"create table dw.wide ({columns}); create table dw.sum (total int)"
    server.call("POST", "jobs", {"name": "wide", "sql": sql})


def copies(name, count):
    return "".join(f"create table dw.{name}_{n} as select * from dw.wide;" for n in range(count))


def test_bodies_that_unpack_past_the_limit(send):
    assert set(send("v1/jobs", [b" " * (80 << 20)] * 24)) <= {413, 503}


def test_the_largest_bodies(send):
    statement = (
        "insert into dw.t select " + ", ".join(f"c{n} + 1" for n in range(40)) + " from dw.s;"
    )
    sql = statement * ((63 << 20) // len(statement))
    statuses = send("v1/jobs", [{"name": f"j{n}", "sql": sql} for n in range(4)])
    assert 200 in statuses and set(statuses) <= {200, 503}


def test_small_jobs_with_the_most_edges(server, send):
    define_widest(server)
    statuses = send("v1/jobs", [{"name": f"j{n}", "sql": copies(f"j{n}", 25)} for n in range(4)])
    assert set(statuses) == {200}


def test_drafts_with_the_most_edges(server, send):
    define_widest(server)
    assert set(send("v1/analyze", [{"sql": copies("draft", 25)}] * 16)) <= {200, 413, 503}


def test_checks_of_statements_with_the_most_edges(server, send):
    define_widest(server)
    assert set(send("v1/access/statement", [{"sql": copies("d", 25)}] * 16)) <= {200, 413, 503}


def test_the_deepest_nesting(send):
    deep = ["select " + "(" * n + "1" + ")" * n for n in (199, 201, 500_000)]
    long = ["select " + "+".join(["a"] * n) + " from t" for n in (99_000, 400_000)]
    assert set(send("v1/analyze", [{"sql": sql} for sql in deep + long] * 40)) <= {200, 503}


def test_a_batch_past_its_size_is_refused_and_ingest_splits_it(server, tmp_path):
    define_widest(server)
    for number in range(6):
        (tmp_path / f"{number}.sql").write_text(copies(f"j{number}", 10))
    token = server.session.headers["Authorization"].split()[1]
    command = [os.environ["CATCHMENT_BINARY"], "ingest", "--url", URL, "--token", token]
    run([*command, *tmp_path.glob("*.sql")])
    assert server.get("summary")["column_edges"] == 6 * 10 * WIDEST
    assert 'route="/api/v1/jobs/batch",status="413"' in server.session.get(f"{URL}/metrics").text


def sum_of(table, columns):
    total = " + ".join(f"c{number}" for number in columns)
    return f"insert into dw.sum select {total} from {table};"


def test_an_expression_of_every_column(server):
    define_widest(server)
    job = server.call("POST", "jobs", {"name": "sum", "sql": sum_of("dw.wide", range(WIDEST))})
    assert any("1000000 column edges" in said["message"] for said in job["diagnostics"])


def test_the_largest_walks_and_pages(server, send):
    define_widest(server)
    short = "".join(sum_of("dw.wide", range(at, at + 10)) for at in range(0, WIDEST, 10))
    server.call("POST", "jobs", {"name": "short", "sql": short})
    walk = "v1/lineage?asset=dw.sum.total&limit=100000"
    for path in (walk, "v1/assets/dw.wide"):
        statuses = send(path, [None] * 100)
        assert 200 in statuses and set(statuses) <= {200, 503}
    for at in (0, 5000):
        long = sum_of("dw.wide", range(at, at + 5000))
        server.call("POST", "jobs", {"name": f"long {at}", "sql": long})
    assert set(send(walk, [None] * 20)) == {413}


def test_a_storm_of_sign_ins(send):
    guesses = [{"username": f"user{n % 100}", "password": "wrong"} for n in range(500)]
    assert set(send("v1/login", guesses)) <= {401, 429, 503}


def test_the_largest_import(send):
    def entity(number):
        name = {"qualifiedName": f"p{number}", "name": "p"}
        return {"guid": f"guid-{number}", "typeName": "DataSet", "attributes": name}

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        listed = [{"entity": entity(number)} for number in range(1_000_001)]
        archive.writestr("entities.json", json.dumps(listed))
    assert set(send("atlas/admin/import", [file.getvalue()] * 4)) <= {413, 503}
