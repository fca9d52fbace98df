"""Prints a table of figures for the demo, and for each size and database. run.sh starts it."""

import argparse
import contextlib
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import audit
import commands
import peer
import provider
import timings
import tour
from timings import row

from server import Server

STORES = {"sqlite": None, "postgres": "service"}
SECOND_LOAD = 5000
# The peers are filled by `analyze`, which holds about 110 kB for each of these jobs.
MOST_FOR_PEERS = 50_000
# An import takes a million entities, and a table with its columns and their lineage is 100.
MOST_FOR_ATLAS = 2000


def heading(title):
    print(f"\n| {title} | |\n| --- | --- |", flush=True)


def demo(binary, folder):
    heading("The demo")
    server = Server(binary, folder / "demo")
    row("the first start, with loading", f"{server.start('demo'):.2f} s")
    time.sleep(2)
    row("memory after it", server.memory())
    server.kill()
    row("start until ready", f"{server.start():.2f} s")
    server.kill()


def second_warehouse(generator, folder, tables):
    """Other tables than those of the first, for a load that changes none of them."""
    subprocess.run([generator, folder, str(min(tables, SECOND_LOAD)), "2"], check=True)
    for file in folder.rglob("*.sql"):
        file.write_text(re.sub(r"\b(ods|dim|dwd|dws|dwt|ads)([./])", r"\g<1>2\2", file.read_text()))


def load(server, folder, tables):
    jobs = folder / "jobs"
    ingest = server.command("ingest", jobs)
    summary = server.client().get("summary")
    row("size", f"{summary['columns']:,} columns, {summary['column_edges']:,} column edges")
    row("`ingest`, until searchable", f"{ingest:.1f} s, {tables / ingest:.0f} jobs a second")
    row("the server's processor time for it", f"{server.processor_seconds():.1f} s")
    row("memory after it", server.memory())
    row("the data folder", f"{server.disk() >> 20} MB")
    if tables <= MOST_FOR_PEERS:
        beside_a_bare_load(server, folder, ingest)
    row("`ingest` again, unchanged", f"{server.command('ingest', jobs):.1f} s")


def beside_a_bare_load(server, folder, ingest):
    with (folder / "analysis.csv").open("w") as output:
        analyze = server.command("analyze", folder / "jobs", "--format", "csv", output=output)
    row("`analyze`", f"{analyze:.1f} s")
    if server.database:
        bare = peer.bulk_insert_postgres(server.database)
    else:
        bare = peer.bulk_insert_sqlite(server.data / "catchment.db", server.data / "bare.db")
        (server.data / "bare.db").unlink()
    ratio = ingest / (analyze + bare)
    row("a bare bulk insert", f"{bare:.1f} s; `ingest` takes {ratio:.1f} times that and `analyze`")


def beside_postgres(client, samples, folder):
    with peer.database("peer") as url:
        postgres = peer.Peer(url)
        pages = (client.get(f"assets/{name}") for name in timings.table_names(client))
        postgres.load(pages, folder / "analysis.csv")
        timings.beside_postgres(client, samples, postgres)


def restart(server):
    server.kill()
    row("start after `kill -9`, until ready", f"{server.start():.2f} s")
    job = {"name": "first", "sql": "create view first.write as select 1 as x"}
    waited = timings.milliseconds(server.client().post, "jobs", job) / 1000
    row("then until the first write is done", f"{waited:.2f} s")


def backup(server):
    with tempfile.TemporaryDirectory() as folder:
        file, data = Path(folder, "backup"), Path(folder, "data")
        row("`backup`", f"{server.command('backup', file):.1f} s")
        other = peer.database("restored") if server.database else contextlib.nullcontext()
        with other as url:
            row("`restore`", f"{Server(server.binary, data, url).command('restore', file):.1f} s")


def measure(server, folder, tables):
    load(server, folder, tables)
    restart(server)
    client = server.client()
    samples = timings.sample(client)
    timings.reads(client, samples)
    timings.checks(client, samples)
    row("memory after the start and the reads", server.memory())
    if tables <= MOST_FOR_PEERS:
        beside_postgres(client, samples, folder)
    timings.writes(client, samples)
    timings.reads_during_a_load(server, samples, folder / "second")
    tour.every_route(server, samples)
    timings.restricted_reads(server, samples)
    row("memory after all routes", server.memory())
    commands.of_the_catalog(server, samples)
    commands.of_files(server, folder / "second")
    if tables <= MOST_FOR_ATLAS:
        with new_server(
            server.binary, folder / "imported", server.database and "imported"
        ) as empty:
            commands.of_atlas(server, empty)
    backup(server)


@contextlib.contextmanager
def new_server(binary, data, database):
    """On SQLite, unless it is given a name for its database in PostgreSQL."""
    created = peer.database(database) if database else contextlib.nullcontext()
    with created as url, provider.running() as settings:
        server = Server(binary, data, url)
        server.environment |= settings
        server.start()
        try:
            yield server
        finally:
            server.kill()
            shutil.rmtree(data)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("generator")
    parser.add_argument("--tables", type=int, nargs="*", default=[1000, 20_000, 200_000])
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        demo(options.binary, Path(folder))
    for tables in options.tables:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            subprocess.run([options.generator, folder / "jobs", str(tables)], check=True)
            second_warehouse(options.generator, folder / "second", tables)
            for store in options.stores:
                heading(f"{tables:,} tables on {store}")
                with new_server(options.binary, folder / store, STORES[store]) as server:
                    measure(server, folder, tables)
    for store in options.stores if options.events else []:
        heading(f"{options.events:,} audit events on {store}")
        with tempfile.TemporaryDirectory() as folder:
            with new_server(options.binary, Path(folder, store), STORES[store]) as server:
                audit.measure(server, options.events)


if __name__ == "__main__":
    main()
