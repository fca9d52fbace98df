import glob
import os
import shutil
import signal
import sysconfig
import tempfile
from pathlib import Path

import pytest
from catchment import ADMIN_PASSWORD, DATABASE_PASSWORD, PORT, Catchment
from processes import run, serving, wait_for


@pytest.fixture
def server_settings():
    """Environment variables. A module overrides this to add its own."""
    return {}


@pytest.fixture
def server_prefix():
    """A command that runs the server's. A module overrides this too."""
    return []


@pytest.fixture
def server(tmp_path, server_settings, server_prefix):
    folder, secrets = tmp_path / "server", tmp_path / "secrets"
    folder.mkdir()
    secrets.mkdir()
    (secrets / "in_file").write_text(DATABASE_PASSWORD + "\r\n")
    environment = {
        "CATCHMENT_ADMIN_PASSWORD": ADMIN_PASSWORD,
        "CATCHMENT_SECRET_IN_VARIABLE": DATABASE_PASSWORD,
        "CATCHMENT_SECRET_WRONG": "wrong",
        "CATCHMENT_SECRETS": str(secrets),
        **server_settings,
    }
    command = [*server_prefix, os.environ["CATCHMENT_BINARY"], "serve", "--data", "data"]
    with serving([*command, "--listen", f"127.0.0.1:{PORT}"], PORT, folder, env=environment):
        yield Catchment(folder)


@pytest.fixture(scope="module")
def postgres():
    """Runs SQL in the database `shop`. `reader` has a password, and `ticketed` Kerberos."""
    binaries = Path(max(glob.glob("/usr/lib/postgresql/*/bin")))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.chown(folder, "postgres")
        initdb = [binaries / "initdb", "-D", "data", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        run(initdb, cwd=folder, user="postgres")
        rules = "local all all trust\nhost all ticketed all gss\nhost all all all scram-sha-256\n"
        (folder / "data/pg_hba.conf").write_text(rules)
        command = [binaries / "postgres", "-D", "data", "-F", "-p", "23432", "-k", folder]
        # A small table of locks shows what a large catalog would do to the usual one.
        command += ["-c", "max_locks_per_transaction=10", "-c", "max_connections=20"]
        with serving(command, 23432, folder, stop=signal.SIGINT, user="postgres"):

            def psql(sql, database="shop"):
                client = [binaries / "psql", "-h", folder, "-p", "23432", "-U", "postgres"]
                return run([*client, "-v", "ON_ERROR_STOP=1", database], input=sql)

            wait_for(lambda: "ready to accept" in (folder / "23432.log").read_text())
            psql(f"CREATE USER reader PASSWORD '{DATABASE_PASSWORD}';", "postgres")
            psql("CREATE DATABASE shop OWNER reader;", "postgres")
            yield psql


@pytest.fixture(scope="module")
def mariadb(tmp_path_factory):
    """Runs SQL as root."""
    folder = tmp_path_factory.mktemp("mariadb")
    options = ["--no-defaults", "--user=root", f"--datadir={folder}/data"]
    socket = f"--socket={folder}/socket"
    run(["mariadb-install-db", *options, "--skip-test-db"])
    command = ["mariadbd", *options, socket, "--port=23306", "--character-set-server=utf8mb4"]
    with serving(command, 23306, folder):
        client = ["mariadb", "--no-defaults", socket, "--default-character-set=utf8mb4"]
        yield lambda sql: run(client, input=sql)


@pytest.fixture(scope="module")
def metastore(tmp_path_factory):
    """A Hive Metastore on port 23083. Gives the folder of its warehouse."""
    folder = tmp_path_factory.mktemp("metastore")
    settings = [
        f"javax.jdo.option.ConnectionURL=jdbc:derby:{folder}/db;create=true",
        "datanucleus.schema.autoCreateAll=true",
        "hive.metastore.schema.verification=false",
        f"hive.metastore.warehouse.dir={folder}/warehouse",
    ]
    command = ["java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-Dhive.async.log.enabled=false"]
    command += ["-cp", f"{sysconfig.get_path('purelib')}/pyspark/jars/*"]
    command += ["org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", "23083"]
    for setting in settings:
        command += ["--hiveconf", setting]
    with serving(command, 23083, folder):
        yield folder / "warehouse"
