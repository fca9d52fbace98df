"""Times twenty aggregate rules on ten million rows: in one run, and one run for each.

    tests/live/run.sh quality-speed [-k postgres]

It prints figures, and fails only if the two ways count differently.
"""

import contextlib
import os
import time

import pytest
import test_quality
from test_quality import results_of

ROWS = int(os.environ.get("QUALITY_ROWS", "10000000"))
COLUMNS = {
    "id": ("bigint", "n"),
    "user_id": ("bigint", "NULLIF(n % 100003, 7)"),
    "sku_id": ("int", "NULLIF(n % 5003, 7)"),
    "quantity": ("int", "n % 12"),
    "price": ("double", "n % 9973 * 0.25e0"),
    "amount": ("double", "NULLIF(n % 7919, 7) * 0.5e0"),
    "status": ("string", "CASE n % 3 WHEN 0 THEN 'PAID' WHEN 1 THEN 'SENT' ELSE 'NEW' END"),
    "channel": ("string", "CASE n % 1000 WHEN 0 THEN NULL WHEN 1 THEN 'fax' ELSE 'app' END"),
    "phone": ("string", "CASE n % 5000 WHEN 0 THEN '13812345678' ELSE '138****5678' END"),
    "sent": ("bigint", "1714521600 + n % 86400"),
    "got": ("bigint", "1714521600 + n % 86400 + n % 70"),
    "dt": ("string", "'2024-05-01'"),
}
NUMBERS = {
    "sqlite": "(WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT {0}) "
    "SELECT n FROM c)",
    "postgres": "generate_series(1, {0}) n",
    "spark": "(SELECT id + 1 AS n FROM range({0}))",
}
REQUIRED = ["id", "user_id", "sku_id", "amount", "status", "channel"]
RANGES = {"quantity": (1, 10), "price": (0, 2400), "amount": (1, 3900), "sku_id": (1, 5000)}
CHECKS = [
    *({"type": "completeness", "columns": [column]} for column in REQUIRED),
    *({"type": "range", "column": c, "min": low, "max": high} for c, (low, high) in RANGES.items()),
    {"type": "completeness", "condition": "amount <= price * quantity"},
    {"type": "completeness", "condition": "got >= sent"},
    {"type": "allowed_values", "column": "status", "values": ["PAID", "SENT"]},
    {"type": "allowed_values", "column": "channel", "values": ["app", "web"]},
    {"type": "allowed_values", "column": "quantity", "values": [1, 2, 3, 4, 5, 10]},
    {"type": "pattern", "column": "status", "regex": "[A-Z]{4}"},
    {"type": "masked", "column": "phone", "holds": "phone"},
    {"type": "freshness", "column": "got", "format": "epoch_seconds"},
    {
        "type": "timeliness",
        "begin": "sent",
        "end": "got",
        "max_seconds": 60,
        "format": "epoch_seconds",
    },
    {"type": "row_count"},
]


def timed(server, rules):
    """The seconds until the reply, those in the engine, and each rule's failing rows."""
    began = time.perf_counter()
    run = server.call(
        "POST", "quality/runs", {"rules": rules, "date": "2024-05-01", "wait_seconds": 50}
    )
    while run["state"] != "done":
        time.sleep(0.05)
        run = server.get(f"quality/runs/{run['id']}")
    seconds = time.perf_counter() - began
    assert run["errors"] == 0
    failed = {
        name: result["metrics"].get("failed") for name, result in results_of(server, run).items()
    }
    return seconds, run["engine_seconds"], failed


@pytest.mark.parametrize("name", NUMBERS)
def test_twenty_rules(request, server, tmp_path, name, capsys):
    with contextlib.ExitStack() as stack:
        usual = {"batch": 4096} if name == "spark" else {}
        engine = test_quality.ENGINES[name](request, tmp_path, stack, **usual)
        values = ", ".join(f"{value} AS {column}" for column, (_, value) in COLUMNS.items())
        values = values.replace("e0", "::float8") if name == "postgres" else values
        engine.ask(f"CREATE TABLE shop.big AS SELECT {values} FROM {NUMBERS[name].format(ROWS)}")
        columns = ", ".join(f"{column} {kind}" for column, (kind, _) in COLUMNS.items())
        server.call(
            "POST", "jobs", {"name": "ddl.sql", "sql": f"create table shop.big ({columns})"}
        )
        connection = {"url": engine.url, "secret": engine.secret, "concurrency": 1}
        server.call("PUT", "quality/connections/engine", connection)
        rules = [
            {"name": f"r{at}", "table": "shop.big", "partition": "dt = '${date}'", "check": check}
            for at, check in enumerate(CHECKS)
        ]
        rules[-1]["threshold"] = {"metric": "total", "min": 1}
        server.call("POST", "quality/rules", {"rules": rules})

        # The first scan fills the engine's caches.
        timed(server, ["r0"])
        together, in_engine, failed = timed(server, [])
        alone = [timed(server, [rule["name"]]) for rule in rules]
    assert failed == {rule: count for _, _, counts in alone for rule, count in counts.items()}
    one_by_one = sum(seconds for seconds, _, _ in alone)
    with capsys.disabled():
        print(
            f"\n{name}, {ROWS:,} rows, {len(rules)} rules: {together:.1f} s together, "
            f"{one_by_one:.1f} s one by one, ratio {together / one_by_one:.2f}; "
            f"outside the engine {together - in_engine:.3f} s, {1 - in_engine / together:.2%}"
        )
        print("each alone:", " ".join(f"{seconds:.1f}" for seconds, _, _ in alone))
