"""The same work done by the databases alone: recursive queries, pg_trgm and bulk inserts."""

import contextlib
import os
import sqlite3
import time

import psycopg

LOAD = """
CREATE EXTENSION pg_trgm;
CREATE TABLE nodes AS
    SELECT (row_number() OVER ())::int AS id, dataset || '.' || name AS name, dataset,
        name AS column_name, comment, schema_name, layer
    FROM columns;
CREATE TABLE edges AS
    SELECT s.id AS source, t.id AS target, kind, certainty, expression, job, file, line
    FROM analysis a
    JOIN nodes s ON s.dataset = a.source AND s.column_name = a.source_column
    JOIN nodes t ON t.dataset = a.target AND t.column_name = a.target_column
    ORDER BY t.id;
CREATE TABLE documents AS
    SELECT dataset AS name, schema_name, layer, dataset_comment AS comment,
        concat_ws(' ', dataset, dataset_comment, string_agg(concat_ws(' ', name, comment), ' '))
            AS text
    FROM columns GROUP BY dataset, schema_name, layer, dataset_comment;
ALTER TABLE nodes ADD PRIMARY KEY (id);
CREATE INDEX ON nodes (name);
CREATE INDEX ON edges (source) INCLUDE (target);
CREATE INDEX ON edges (target) INCLUDE (source);
CREATE INDEX ON documents USING gin (text gin_trgm_ops);
DROP TABLE columns, analysis;
"""

# It has less to do than the service: it tells neither depths nor which jobs are incomplete.
DOWNSTREAM = """
WITH RECURSIVE walk (id) AS (
    SELECT id FROM nodes WHERE name = %s
    UNION SELECT target FROM edges JOIN walk ON source = walk.id
), found AS (
    SELECT * FROM nodes JOIN walk USING (id)
)
SELECT json_build_object(
    'nodes', (SELECT json_agg(json_build_object(
        'name', name, 'kind', 'column', 'source', 'default', 'schema', schema_name,
        'dataset', dataset, 'column', column_name, 'layer', layer, 'comment', comment)) FROM found),
    'edges', (SELECT json_agg(json_build_object(
        'from', s.name, 'to', t.name, 'kind', kind, 'certainty', certainty, 'fields', '[]'::json,
        'hops', json_build_array(json_build_object(
            'job', json_build_object('project', 'default', 'name', job), 'statement', 'insert',
            'kind', kind, 'certainty', certainty, 'fields', '[]'::json, 'expression', expression,
            'place', json_build_object('file', file, 'line', line)))))
        FROM found s JOIN edges ON source = s.id JOIN nodes t ON t.id = target)
)::text
"""

# Nor does this mark what matched, count facets or allow a typo.
SEARCH = """
SELECT json_agg(hit)::text FROM (
    SELECT name, schema_name, layer, comment, count(*) OVER () AS total FROM documents
    WHERE text ILIKE %(pattern)s
    ORDER BY similarity(name || ' ' || comment, %(q)s) DESC LIMIT 20
) hit
"""


@contextlib.contextmanager
def database(name):
    """The URL of a new database."""
    server = os.environ["CATCHMENT_TEST_POSTGRES"]
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server}{'&' if '?' in server else '?'}dbname={name}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Peer:
    def __init__(self, url):
        settings = (
            "-c jit=off -c work_mem=256MB -c maintenance_work_mem=1GB -c random_page_cost=1.1"
        )
        self.db = psycopg.connect(url, autocommit=True, options=settings)

    def load(self, pages, analysis):
        """Takes the assets' pages, and the CSV file that `analyze` wrote."""
        self.db.execute(
            """CREATE UNLOGGED TABLE columns (dataset text, dataset_comment text, schema_name text,
                layer text, name text, comment text);
            CREATE UNLOGGED TABLE analysis (target text, target_column text, source text,
                source_column text, kind text, certainty text, expression text, job text,
                file text, line int)"""
        )
        with self.db.cursor().copy("COPY columns FROM STDIN") as copy:
            for page in pages:
                table = [page.get(key) for key in ("name", "comment", "schema", "layer")]
                for column in page["columns"]:
                    copy.write_row([*table, column["name"], column.get("comment")])
        with self.db.cursor().copy("COPY analysis FROM STDIN (FORMAT csv, HEADER)") as copy:
            with analysis.open("rb") as file:
                while block := file.read(1 << 20):
                    copy.write(block)
        self.db.execute(LOAD)
        self.db.execute("VACUUM ANALYZE")

    def most_read_columns(self, count):
        query = """SELECT name FROM nodes JOIN (SELECT source, count(*) AS readers FROM edges
            GROUP BY source ORDER BY 2 DESC, 1 LIMIT %s) most ON id = source ORDER BY name"""
        return [name for (name,) in self.db.execute(query, [count])]

    def downstream(self, column):
        return self.answer(DOWNSTREAM, [column])

    def search(self, text):
        return self.answer(SEARCH, {"q": text, "pattern": "%" + text.replace("_", r"\_") + "%"})

    def answer(self, query, values):
        return self.db.execute(query, values, prepare=False).pgresult.get_value(0, 0)


def bulk_insert_sqlite(source, target):
    """The seconds for which SQLite copies the service's rows into the same tables and indexes."""
    with contextlib.closing(sqlite3.connect(target, isolation_level=None)) as db:
        db.executescript("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL")
        db.execute("PRAGMA cache_size = -65536")
        db.execute("ATTACH ? AS source", [str(source)])
        query = "SELECT type, name, sql FROM source.sqlite_schema WHERE sql NOT NULL"
        schema = [row for row in db.execute(query) if not row[1].startswith("sqlite_")]
        began = time.perf_counter()
        db.execute("BEGIN")
        for _, _, statement in schema:
            db.execute(statement)
        for table in (name for kind, name, _ in schema if kind == "table"):
            # Without a condition, SQLite would copy the indexes rather than build them.
            db.execute(f"INSERT INTO main.{table} SELECT * FROM source.{table} WHERE TRUE")
        db.execute("COMMIT")
        return time.perf_counter() - began


def bulk_insert_postgres(url):
    with psycopg.connect(url, autocommit=True) as db:
        tables = db.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        began = time.perf_counter()
        with db.transaction():
            db.execute("CREATE SCHEMA bare")
            for (table,) in tables.fetchall():
                db.execute(f"CREATE TABLE bare.{table} (LIKE {table} INCLUDING ALL)")
                db.execute(f"INSERT INTO bare.{table} SELECT * FROM public.{table}")
        seconds = time.perf_counter() - began
        db.execute("DROP SCHEMA bare CASCADE")
        return seconds
