#!/usr/bin/env python3
"""Time `catchment analyze --batch` beside its peers on files of cases, and on growing statements.

    pip install 'sqlglot[c]' openlineage-sql

Catchment's time is the whole process's, with reading and writing JSON. A peer's is its analysis
alone, in this process, and a case that it refuses counts for as long as the refusal took.
"""

import argparse
import contextlib
import logging
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import openlineage_sql
import sqlglot
from cases import Json, questions, read_cases
from sqlglot import exp
from sqlglot.lineage import lineage

REPEATS = 10
ROUNDS = 5


def with_sqlglot(case: Json) -> None:
    schema: Json = {}
    for full, table in case["tables"].items():
        database, name = full.rsplit(".", 1)
        columns = table["columns"] + table.get("partitions", [])
        schema.setdefault(database, {})[name] = {column: "unknown" for column, _ in columns}
    for statement in sqlglot.parse(case["sql"], dialect=case["dialect"]):
        if isinstance(statement, (exp.Insert, exp.Create)) and statement.expression:
            query = statement.expression
            if statement.args.get("with_") and not query.args.get("with_"):
                query.set("with_", statement.args["with_"].pop())
            options = {"dialect": case["dialect"], "db": case["default_schema"]}
            lineage(None, query.pop(), schema=schema, trim_selects=False, copy=False, **options)


def with_openlineage(case: Json) -> None:
    dialect = "hive" if case["dialect"] == "hive" else "generic"
    openlineage_sql.parse([case["sql"]], dialect, case["default_schema"])


def peer_seconds(peer: Callable[[Json], None], cases: list[Json]) -> float:
    start = time.process_time()
    for case in cases:
        with contextlib.suppress(Exception):
            peer(case)
    return time.process_time() - start


def our_seconds(catchment: str, cases: list[Json], cores: int) -> float:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    command = ["taskset", "-c", ",".join(map(str, allowed)), catchment, "analyze", "--batch"]
    with tempfile.TemporaryFile() as asked:
        asked.write(questions(cases) * REPEATS)
        times = []
        for _ in range(ROUNDS):
            asked.seek(0)
            start = time.perf_counter()
            subprocess.run(command, stdin=asked, stdout=subprocess.DEVNULL, check=True)
            times.append(time.perf_counter() - start)
    return min(times) / REPEATS


def compare(catchment: str, path: Path) -> None:
    cases = read_cases(path)
    glot = min(peer_seconds(with_sqlglot, cases) for _ in range(2))
    openlineage = min(peer_seconds(with_openlineage, cases) for _ in range(ROUNDS))
    print(f"{path.name}: sqlglot {glot * 1e3:.0f} ms, openlineage-sql {openlineage * 1e3:.1f} ms")
    for cores in (1, 2):
        ours = our_seconds(catchment, cases, cores)
        ratios = f"{glot / ours:.0f} times sqlglot, {openlineage / ours:.2f} times openlineage-sql"
        print(f"  {cores} core: {ours * 1e3:.1f} ms, {ratios}")


def ctes(count: int, body: str) -> str:
    chain = ", ".join(f"k{n + 1} AS ({body.format(last=f'k{n}')})" for n in range(count))
    return f"WITH k0 AS (SELECT a FROM t), {chain} SELECT a FROM k{count}"


def wide(count: int) -> str:
    names = ", ".join(f"c{n}" for n in range(count))
    values = ", ".join(f"a + {n} AS c{n}" for n in range(count))
    return f"SELECT {names} FROM (SELECT {values} FROM t) q"


GROWING: dict[str, tuple[int, Callable[[int], str]]] = {
    "chained CTEs": (1000, lambda count: ctes(count, "SELECT a + 1 AS a FROM {last}")),
    "CTEs that use the last twice": (
        1000,
        lambda count: ctes(count, "SELECT l.a + r.a AS a FROM {last} l JOIN {last} r ON l.a = r.a"),
    ),
    "CTEs that join the last to itself": (
        1000,
        lambda count: ctes(count, "SELECT l.a FROM {last} l JOIN {last} r ON l.a = r.a"),
    ),
    "UNION branches": (
        5000,
        lambda count: " UNION ALL ".join(f"SELECT a + {n} AS a FROM t" for n in range(count)),
    ),
    "columns": (3000, wide),
}


def grow(catchment: str) -> None:
    tables = {"default.t": {"columns": [["a", "int"]]}}
    for name, (size, query) in GROWING.items():
        figures = []
        for count in (size // 2, size, size * 2, size * 4):
            case = {"id": name, "tables": tables, "sql": f"CREATE TABLE r AS {query(count)}"}
            figures.append(f"{count}: {our_seconds(catchment, [case], 1) * 1e3:.1f} ms")
        print(f"{name}: {', '.join(figures)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--catchment", default="target/release/catchment")
    options = parser.parse_args()
    logging.disable(logging.CRITICAL)
    for path in options.files:
        compare(options.catchment, path)
    grow(options.catchment)


if __name__ == "__main__":
    main()
