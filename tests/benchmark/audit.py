"""Times audit queries among many events.

The API would take hours to make them, so they are written into the database, with hashes that do
not verify. An event has one of 200,000 assets, and one of 10 actions by one of 50 actors.
"""

import contextlib
import random
import sqlite3

import psycopg
from timings import row, spread, time_path

# Each actor does only some of the actions, so there are pairs that never occur.
FILL = """
INSERT INTO revisions {numbers} SELECT 1000 + n / 100, 1700000000000000 + n * 10000, 'sources'
    FROM numbers WHERE n % 100 = 0;
INSERT INTO events {numbers} SELECT 1000 + n, 1000 + n / 100, 1700000000000000 + n * 10000,
    'user' || (n / 100 % 50), 'action' || (n % 2 * 5 + n / 100 % 5), 'dw.t' || (n * 7919 % 200000),
    '["dw.t' || (n * 7919 % 200000) || '"]', NULL, '{{"version": 1}}', '{hash}' FROM numbers;
INSERT INTO event_assets SELECT subject, sequence FROM events WHERE sequence >= 1000 ORDER BY 1, 2;
UPDATE head SET revision = (SELECT MAX(revision) FROM revisions),
    sequence = (SELECT MAX(sequence) FROM events)
"""
QUERIES = {
    "the latest": "",
    "by asset": "asset=dw.t{asset}",
    "by actor": "actor=user{actor}",
    "by action, in a period": "action=action{action}&from={start}&to={end}",
    "by asset and actor": "asset=dw.t{asset}&actor=user{actor}",
    "by all three": "asset=dw.t{asset}&actor=user{actor}&action=action{action}&from={start}",
    "by actor and action, mostly with no match": "actor=user{actor}&action=action{action}",
}


def fill(server, events):
    numbers = f"""WITH RECURSIVE numbers (n) AS (
        SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {events})"""
    script = FILL.format(numbers=numbers, hash="0" * 64)
    if server.database:
        with psycopg.connect(server.database, autocommit=True) as db:
            db.execute(script)
            db.execute("ANALYZE")
    else:
        with contextlib.closing(sqlite3.connect(server.data / "catchment.db")) as db:
            db.executescript(f"PRAGMA cache_size = -1000000; PRAGMA synchronous = OFF; {script}")


def measure(server, events):
    server.kill()
    fill(server, events)
    server.start()
    choose = random.Random(1).randrange
    starts = (1000 + choose(events // 100) for _ in range(200))
    samples = [
        {"asset": choose(200_000), "actor": choose(50), "action": choose(10), "start": start}
        | {"end": (start + 1000 + events // 100) // 2}
        for start in starts
    ]
    for label, query in QUERIES.items():
        row(label, spread(time_path(server.client(), f"audit?{query}", samples)))
