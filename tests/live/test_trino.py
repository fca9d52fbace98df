import pytest
from catchment import URL
from processes import wait_for
from trino import query, running


@pytest.fixture
def trino(server, metastore, tmp_path):
    settings = {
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
    with running(tmp_path, settings):
        yield


def test_listener_and_catalog(server, trino):
    query("CREATE SCHEMA hive.dw")
    query("""CREATE TABLE hive.dw.sales (total double COMMENT '总额', dt varchar) COMMENT '销售'
        WITH (partitioned_by = ARRAY['dt'])""")
    for day in ["2024-05-01", "2024-05-02"]:
        query(f"INSERT INTO hive.dw.sales SELECT sum(totalprice), '{day}' FROM tpch.tiny.orders")
    query("CREATE VIEW hive.dw.doubled AS SELECT total * 2 AS twice FROM hive.dw.sales")
    query("CREATE TABLE hive.dw.may AS SELECT total FROM hive.dw.sales WHERE dt = '2024-05-01'")
    query("EXPLAIN INSERT INTO hive.dw.sales SELECT acctbal, 'x' FROM tpch.tiny.customer")
    query("SELECT twice FROM hive.dw.doubled", user="analyst")

    wait_for(lambda: len(server.get("runs")["runs"]) == 5, 30)
    assert server.upstream("dw.sales.total") == {"tpch:tiny.orders.totalprice"}
    assert server.upstream("dw.doubled.twice") == {"dw.sales.total"}
    copy, _, second, first, _ = server.get("runs")["runs"]
    assert copy["reads"] == [{"dataset": "dw.sales", "partition": "dt=2024-05-01"}]
    assert first["jobs"] == second["jobs"] != []
    assert second["writes"] == [{"dataset": "dw.sales", "partition": "dt=2024-05-02"}]
    readers = wait_for(lambda: server.get("usage", asset="dw.sales.total")["readers"], 30)
    assert [reader["user"] for reader in readers] == ["analyst"]

    for source, url in [
        ("t", "trino://etl@127.0.0.1:23180/hive"),
        ("m", "thrift://127.0.0.1:23083"),
    ]:
        assert server.sync(source, url=url, schemas=["d*"])["created"] == 3
        assert server.asset(f"{source}:dw.sales")["comment"] == "销售"
        total, day = server.columns(f"{source}:dw.sales")
        assert total == ("total", "double", "总额", False) and day[3]
        assert server.columns(f"{source}:dw.doubled") == [("twice", "double", None, False)]
        assert server.upstream(f"{source}:dw.doubled.twice") == {f"{source}:dw.sales.total"}
    assert "does not exist" in server.failed_sync("t", url="trino://etl@127.0.0.1:23180/none")
    assert server.has("t:dw.sales")
