import os

import pytest
import requests
from catchment import URL
from processes import TOOLS, serving, wait_for

TRINO = "http://127.0.0.1:23180"


def query(sql, user="alice"):
    headers = {"X-Trino-User": user}
    page = requests.post(f"{TRINO}/v1/statement", sql.encode(), headers=headers).json()
    while "nextUri" in page:
        page = requests.get(page["nextUri"], headers=headers).json()
    assert "error" not in page, page["error"]["message"]


@pytest.fixture
def trino(server, metastore, tmp_path):
    files = {
        "node.properties": ["node.environment=test", "node.internal-address=127.0.0.1"],
        "jvm.config": ["-Xmx2G", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true"],
        "config.properties": [
            "http-server.http.port=23180",
            f"discovery.uri={TRINO}",
            f"plugin.dir={tmp_path}/plugin",
        ],
        "catalog/tpch.properties": ["connector.name=tpch"],
        "catalog/hive.properties": [
            "connector.name=hive",
            "hive.metastore.uri=thrift://127.0.0.1:23083",
            "hive.security=allow-all",
        ],
        "event-listener.properties": [
            "event-listener.name=http",
            "http-event-listener.log-created=true",
            "http-event-listener.log-completed=true",
            f"http-event-listener.connect-ingest-uri={URL}/api/v1/hooks/trino",
            f"http-event-listener.connect-http-headers=Authorization:Bearer {server.hook_token}",
            "http-event-listener.connect-retry-count=5",
        ],
    }
    (tmp_path / "etc/catalog").mkdir(parents=True)
    for name, lines in files.items():
        (tmp_path / "etc" / name).write_text("\n".join(lines) + "\n")
    (tmp_path / "plugin").mkdir()
    for plugin in ["tpch", "hive", "http-event-listener"]:
        (tmp_path / "plugin" / plugin).symlink_to(TOOLS / "trino/opt/trino-server/plugin" / plugin)
    path = os.pathsep.join([f"{TOOLS}/trino/bin", f"{TOOLS}/tests/bin", os.environ["PATH"]])
    command = ["trino-server", "run", "--etc-dir", "etc", "--data-dir", "data"]
    with serving(command, 23180, tmp_path, env={**os.environ, "PATH": path}):
        wait_for(lambda: '"starting":false' in requests.get(f"{TRINO}/v1/info").text)
        yield


def test_listener_and_catalog(server, trino):
    query("CREATE SCHEMA hive.dw")
    query("""CREATE TABLE hive.dw.sales (total double COMMENT '总额', dt varchar) COMMENT '销售'
        WITH (partitioned_by = ARRAY['dt'])""")
    for day in ["2024-05-01", "2024-05-02"]:
        query(f"INSERT INTO hive.dw.sales SELECT sum(totalprice), '{day}' FROM tpch.tiny.orders")
    query("CREATE VIEW hive.dw.doubled AS SELECT total * 2 AS twice FROM hive.dw.sales")
    query("EXPLAIN INSERT INTO hive.dw.sales SELECT acctbal, 'x' FROM tpch.tiny.customer")
    query("SELECT twice FROM hive.dw.doubled", user="bob")

    wait_for(lambda: len(server.get("runs")["runs"]) == 3, 30)
    assert server.upstream("dw.sales.total") == {"tpch:tiny.orders.totalprice"}
    assert server.upstream("dw.doubled.twice") == {"dw.sales.total"}
    _, second, first = server.get("runs")["runs"]
    assert first["jobs"] == second["jobs"] != []
    assert second["writes"] == [{"dataset": "dw.sales", "partition": "dt=2024-05-02"}]
    readers = wait_for(lambda: server.get("usage", asset="dw.sales.total")["readers"], 30)
    assert [reader["user"] for reader in readers] == ["bob"]

    for source, url in [("t", "trino://etl@127.0.0.1:23180/hive"), ("m", "thrift://127.0.0.1:23083")]:
        assert server.sync(source, url=url, schemas=["d*"])["created"] == 2
        assert server.asset(f"{source}:dw.sales")["comment"] == "销售"
        total, day = server.columns(f"{source}:dw.sales")
        assert total == ("total", "double", "总额", False) and day[3]
        assert server.columns(f"{source}:dw.doubled") == [("twice", "double", None, False)]
        assert server.upstream(f"{source}:dw.doubled.twice") == {f"{source}:dw.sales.total"}
    assert "not found" in server.failed_sync("t", url="trino://etl@127.0.0.1:23180/none").lower()
    assert server.has("t:dw.sales")
