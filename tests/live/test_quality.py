"""Every kind of rule on each real engine, and engines that are slow or go away."""

import contextlib
import os
import signal
import sqlite3
import sysconfig
import time
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import pytest
import trino
from catchment import DATABASE_PASSWORD
from planted import DAY, EMPTY_DAY, PARTITION, ROWS, TABLES, cases
from processes import line_that_breaks, serving, wait_for

SPARK_PORT = 23100


@dataclass
class Engine:
    name: str
    url: str
    # Runs a statement, and gives the first value of its answer.
    ask: Any
    # Counts our queries that are at work.
    busy: Any = None
    secret: str | None = None

    def column(self, name, kind):
        quote = '"' if self.name in ("postgres", "trino") else "`"
        own = {
            "spark": {"text": "string"},
            "trino": {"text": "varchar"},
            "mariadb": {"timestamp": "datetime"},
        }
        return f"{quote}{name}{quote} {own.get(self.name, {}).get(kind, kind)}"

    def literal(self, value):
        if value is None:
            return "NULL"
        if isinstance(value, datetime):
            return f"'{value}'" if self.name == "sqlite" else f"TIMESTAMP '{value}'"
        if not isinstance(value, str):
            return str(value)
        return {
            "spark": f"CAST(X'{value.encode().hex()}' AS STRING)",
            "mariadb": f"_utf8mb4 X'{value.encode().hex()}'",
        }.get(self.name, "'" + value.replace("'", "''") + "'")

    def fill(self):
        for table, columns in TABLES.items():
            self.ask(
                f"CREATE TABLE shop.{table} ({', '.join(self.column(*c) for c in columns.items())})"
            )
            rows = ", ".join(f"({', '.join(map(self.literal, row))})" for row in ROWS[table])
            self.ask(f"INSERT INTO shop.{table} VALUES {rows}")


def sqlite_engine(request, folder, stack):
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute(f"ATTACH '{folder}/shop.db' AS shop")
    return Engine(
        "sqlite", f"sqlite://{folder}/shop.db", lambda sql: database.execute(sql).fetchall()
    )


def postgres_engine(request, folder, stack):
    psql = request.getfixturevalue("postgres")
    psql("CREATE SCHEMA shop; GRANT pg_read_all_data TO reader")

    def ask(sql):
        return psql(f"\\set QUIET\n\\t\n{sql}").strip()

    busy = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'reader' AND state = 'active'"
    return Engine(
        "postgres",
        "postgres://reader@127.0.0.1:23432/shop",
        ask,
        lambda: int(ask(busy)),
        "in_variable",
    )


def mariadb_engine(request, folder, stack):
    client = request.getfixturevalue("mariadb")
    client("CREATE DATABASE shop")
    client(f"GRANT SELECT ON shop.* TO reader@'127.0.0.1' IDENTIFIED BY '{DATABASE_PASSWORD}'")
    client("SET GLOBAL sql_mode = 'ANSI_QUOTES,ONLY_FULL_GROUP_BY'")

    def ask(sql):
        return client(sql).strip().rpartition("\n")[2]

    busy = "SELECT count(*) FROM information_schema.processlist WHERE user = 'reader'"
    return Engine(
        "mariadb", "mysql://reader@127.0.0.1:23306/shop", ask, lambda: int(ask(busy)), "in_file"
    )


def trino_engine(request, folder, stack):
    stack.enter_context(trino.running(folder, {}))

    def ask(sql):
        rows = trino.query(
            sql.replace(" shop.", " memory.shop.").replace('"shop".', "memory.shop.")
        )
        return rows and rows[0][0]

    trino.query("CREATE SCHEMA memory.shop")
    busy = "SELECT count(*) - count(\"end\") FROM system.runtime.queries WHERE source = 'catchment'"
    return Engine("trino", f"trino://checks@127.0.0.1:{trino.PORT}/memory", ask, lambda: ask(busy))


def spark_engine(request, folder, stack, batch=1):
    from pyhive import hive

    home = f"{sysconfig.get_path('purelib')}/pyspark"
    command = [f"{home}/bin/spark-submit", "--master", "local[1]"]
    command += ["--driver-java-options", "-XX:TieredStopAtLevel=1"]
    # Tables are then Parquet, which keeps a line break in a value.
    settings = ["sql.legacy.createHiveTableByDefault=false", "sql.shuffle.partitions=1"]
    # A task notices that it is cancelled only between batches.
    settings += [f"sql.parquet.columnarReaderBatchSize={batch}"]
    for setting in [*settings, "ui.enabled=false"]:
        command += ["--conf", f"spark.{setting}"]
    command += [
        "--class",
        "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2",
        "spark-internal",
    ]
    command += ["--hiveconf", f"hive.server2.thrift.port={SPARK_PORT}"]
    environment = {**os.environ, "SPARK_HOME": home, "SPARK_LOCAL_IP": "127.0.0.1"}
    stack.enter_context(serving(command, SPARK_PORT, folder, signal.SIGKILL, env=environment))
    cursor = hive.connect("127.0.0.1", SPARK_PORT, username="etl").cursor()

    def ask(sql):
        cursor.execute(sql)
        return cursor.fetchone()[0] if sql.startswith("SELECT") else None

    ask("CREATE DATABASE shop")
    # It has one core, so no query gets through while another is at work.
    return Engine(
        "spark",
        f"hive2://checks@127.0.0.1:{SPARK_PORT}",
        ask,
        lambda: ask("SELECT count(id) * 0 FROM shop.users"),
    )


ENGINES = {
    "sqlite": sqlite_engine,
    "postgres": postgres_engine,
    "mariadb": mariadb_engine,
    "trino": trino_engine,
    "spark": spark_engine,
}


@pytest.fixture(scope="module", params=ENGINES)
def engine(request, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        engine = ENGINES[request.param](request, tmp_path_factory.mktemp(request.param), stack)
        engine.fill()
        yield engine


def connect(server, engine, **settings):
    ddl = (
        f"create table shop.{table} ({', '.join(f'`{c}` {kind}' for c, kind in columns.items())})"
        for table, columns in TABLES.items()
    )
    server.call("POST", "jobs", {"name": "ddl.sql", "sql": ";\n".join(ddl)})
    server.call(
        "PUT", "quality/connections/engine", {"url": engine.url, "secret": engine.secret} | settings
    )


def results_of(server, run):
    wait_for(lambda: server.get(f"quality/runs/{run['id']}")["state"] == "done")
    return {
        result["rule"]: result for result in server.get("quality/results", run=run["id"])["results"]
    }


def test_every_rule_gives_the_figures_that_python_counts(server, engine):
    connect(server, engine)
    rules = [
        {
            "name": name,
            "table": "shop.history" if name == "zipper" else "shop.orders",
            "partition": None if name in ("zipper", "sql") else PARTITION,
            "time_zone": "Asia/Shanghai",
            "check": check,
        }
        for name, (check, _) in cases(DAY).items()
    ]
    server.call("POST", "quality/rules", {"rules": rules})
    for day in [DAY, EMPTY_DAY]:
        results = results_of(server, server.call("POST", "quality/runs", {"date": day}))
        assert {
            name: (r["message"], r["detail"])
            for name, r in results.items()
            if r["status"] == "error"
        } == {}
        expected = {
            f"{name} {key}": n
            for name, (_, figures) in cases(day).items()
            for key, n in figures.items()
        }
        found = {
            f"{name} {key}": n
            for name, r in results.items()
            for key, n in (r["metrics"] | r["values"]).items()
        }
        for key, number in expected.items():
            is_moment = key.endswith(("variance", "std_dev", "kurtosis"))
            assert found.get(key) == pytest.approx(
                number, rel=1e-6 if is_moment else 1e-12, abs=1e-5
            ), key
        passed = {name for name, result in results.items() if result["status"] == "passed"}
        assert passed == ({"freshness", "profile"} if day == DAY else {"sql"})
        if day == DAY and engine.name != "sqlite":
            for name, result in results.items():
                if listing := result["failing_rows"]:
                    count = int(engine.ask(f"SELECT count(*) FROM ({listing}) listed"))
                    assert count == result["metrics"].get(
                        "non_unique", result["metrics"]["failed"]
                    ), name


def start_slow_rule(server):
    tables = " cross join ".join(f"shop.orders {name}" for name in "abcd")
    query = f"select a.id from {tables} where a.amount + b.amount + c.amount < d.amount"
    rules = [
        {"name": "slow", "table": "shop.orders", "check": {"type": "sql", "query": query}},
        {
            "name": "quick",
            "table": "shop.users",
            "check": {"type": "range", "column": "id", "min": 0},
        },
    ]
    server.call("POST", "quality/rules", {"rules": rules})
    return server.call("POST", "quality/runs", {"rules": ["slow"], "wait_seconds": 4})


def assert_idle_and_well(server, engine):
    if engine.busy:
        wait_for(lambda: engine.busy() == 0, 20)
    connect(server, engine)
    quick = results_of(server, server.call("POST", "quality/runs", {"rules": ["quick"]}))["quick"]
    assert quick["status"] == "passed"


def test_a_query_that_is_too_slow_or_cancelled_is_stopped_in_the_engine(server, engine):
    connect(server, engine, timeout_seconds=3)
    slow = results_of(server, start_slow_rule(server))["slow"]
    assert (slow["status"], "time limit" in slow["message"]) == ("error", True), slow
    assert_idle_and_well(server, engine)

    run = start_slow_rule(server)
    assert run["state"] == "running"
    if engine.name in ("postgres", "mariadb", "trino"):
        assert engine.busy() == 1
    server.call("POST", f"quality/runs/{run['id']}/cancel")
    assert_idle_and_well(server, engine)


def test_a_line_that_breaks_at_any_point_gives_an_error_or_the_right_result(server, engine):
    if engine.name == "sqlite":
        pytest.skip("a file has no line")
    connect(server, engine)
    rule = {
        "name": "quick",
        "table": "shop.users",
        "check": {"type": "completeness", "columns": ["id"]},
    }
    server.call("PUT", "quality/rules/quick", rule)
    port = engine.url.rpartition(":")[2].partition("/")[0]
    statuses, room, began = [], 1, time.monotonic()
    while "failed" not in statuses:
        with line_that_breaks(int(port), room) as broken:
            connect(server, engine, url=engine.url.replace(port, str(broken)), timeout_seconds=60)
            result = results_of(server, server.call("POST", "quality/runs", {}))["quick"]
        assert result["status"] == "error" or result["message"] == "1 of 21 rows fail"
        statuses.append(result["status"])
        room += 10 + room // 3
        assert time.monotonic() - began < 240
    assert statuses.count("error") > 5
    assert [alert["kind"] for alert in server.get("quality/alerts")["alerts"]] == [
        "opened",
        "cannot_run",
    ]
