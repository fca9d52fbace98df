"""Times a tag that reaches 100,000 columns, and bulk edits, beside SQLite doing the same walk.

python3 -B tests/benchmark/tags.py target/release/catchment
"""

import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from server import Server

LAYERS, TABLES_PER_LAYER, COLUMNS, REACHED = 10, 500, 40, 20
ROOT = "dw.root.phone"


def table(layer: int, number: int) -> str:
    return f"dw.t{layer}_{number % TABLES_PER_LAYER}"


def sources(layer: int, number: int, column: int) -> list[str]:
    """Below the first layer, each column mixes those of two tables, so that paths multiply."""
    if layer == 0:
        return [ROOT if column < REACHED else "dw.root.id"]
    return [f"{table(layer - 1, number + offset)}.c{column}" for offset in (0, 1)]


def jobs() -> Iterator[tuple[str, str]]:
    yield "root", "create table dw.root (id string, phone string)"
    definition = ", ".join(f"c{column} string" for column in range(COLUMNS))
    for layer in range(LAYERS):
        for number in range(TABLES_PER_LAYER):
            name = table(layer, number)
            values = [f"concat({', '.join(sources(layer, number, c))})" for c in range(COLUMNS)]
            read = " cross join ".join(s.rsplit(".", 1)[0] for s in sources(layer, number, 0))
            insert = f"insert into {name} select {', '.join(values)} from {read}"
            yield name, f"create table {name} ({definition});\n{insert}"


def timed(what: str, work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    seconds = time.perf_counter() - began
    print(f"| {what} | {seconds * 1000:,.0f} ms |", flush=True)
    return seconds


def stored_walk(file: Path) -> float:
    database = sqlite3.connect(file)
    database.execute("create table edges (a, b, primary key (a, b)) without rowid")
    database.execute("create table tags (asset primary key) without rowid")
    edges = (
        (source, f"{table(layer, number)}.c{column}")
        for layer in range(LAYERS)
        for number in range(TABLES_PER_LAYER)
        for column in range(COLUMNS)
        for source in sources(layer, number, column)
    )
    database.executemany("insert into edges values (?, ?)", edges)
    database.commit()
    walk = f"""begin; with recursive reach(asset) as (
        select '{ROOT}' union select b from edges join reach on a = asset
    ) insert into tags select asset from reach; commit"""
    return timed("SQLite: a recursive query that stores it", lambda: database.executescript(walk))


def measure_tags(server: Server, folder: Path) -> None:
    client = server.client()
    client.send("PUT", "/api/v1/tags/PII", {"sensitive": True})
    path = f"/api/v1/assets/{ROOT}/tags/PII"
    ours = timed("setting the tag", lambda: client.send("PUT", path))
    print(f"| columns that inherit it | {client.get('tags/PII')['inherited']:,} |")
    print(f"| SQLite takes | {stored_walk(folder / 'peer.db') / ours:.1f} times as long |")
    tagged = client.get("summary")["revision"]
    leaf = table(LAYERS - 1, 0)
    timed("a table's page, with 20 paths", lambda: client.get(f"assets/{leaf}"))
    timed("a page of the tag's assets", lambda: client.get("tags/PII/assets", form="raw"))
    for when in ("first", "next"):
        timed(f"the {when} search by the tag", lambda: client.get("search", tag="PII"))
    copy = {"name": "copy", "sql": f"create table dw.copy as select c0 from {leaf}"}
    timed("a new job that copies a tagged column", lambda: client.post("jobs", copy))
    other = {"name": "other", "sql": "create table dw.other as select 1 as one"}
    timed("a new job elsewhere", lambda: client.post("jobs", other))
    timed("a table's page as of before those", lambda: client.get(f"assets/{leaf}", as_of=tagged))
    timed("taking the tag off", lambda: client.send("DELETE", path))


def measure_bulk(server: Server) -> None:
    client, files = server.client(), []
    timed("exporting the catalog", lambda: files.append(client.send("GET", "/api/v1/catalog.csv")))
    header, *rows = files[0].splitlines()
    at = header.split(b",").index(b"description")
    cells = (row.split(b",") for row in rows[:100_000])
    edited = [b",".join([*row[:at], b"a description", *row[at + 1 :]]) for row in cells]
    file = b"\n".join([header, *edited])
    timed(f"importing {len(edited):,} descriptions", lambda: client.post("catalog.csv", file))
    events = client.get("audit", limit=1)["events"][0]["sequence"]
    timed(f"exporting {events:,} events", lambda: client.send("GET", "/api/v1/audit/export"))
    timed("`audit verify`", lambda: server.command("audit", "verify"))


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "jobs").mkdir()
        for name, sql in jobs():
            (folder / "jobs" / f"{name}.sql").write_text(sql)
        server = Server(sys.argv[1], folder / "data")
        server.start()
        try:
            server.command("ingest", folder / "jobs")
            measure_tags(server, folder)
            measure_bulk(server)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
