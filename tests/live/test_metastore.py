import os
import sys

import pytest
from catchment import DATABASE_PASSWORD
from processes import line_that_breaks
from pymetastore.hive_metastore import ttypes
from pymetastore.metastore import HMS
from pyspark.sql import SparkSession

URL = "thrift://127.0.0.1:23083"

STATEMENTS = f"""
CREATE DATABASE dw;
CREATE TABLE dw.orders (id BIGINT COMMENT '订单编号', amount DECIMAL(16,2)) COMMENT '订单表'
    PARTITIONED BY (dt STRING) STORED AS ORC TBLPROPERTIES ('jdbc.pass' = '{DATABASE_PASSWORD}');
INSERT INTO dw.orders PARTITION (dt = '2024-05-01') VALUES (1, 9.5);
ALTER TABLE dw.orders ADD PARTITION (dt = '2024-04-30');
CREATE TABLE dw.events (id BIGINT COMMENT '编号', page STRUCT<tags: ARRAY<STRING>>, dt STRING)
    USING json PARTITIONED BY (dt);
USE dw;
CREATE VIEW default.totals AS SELECT dt, sum(amount) AS total FROM orders GROUP BY dt
"""


@pytest.fixture(scope="module")
def hive(metastore):
    """The Metastore's own client, after Spark has made its kinds of tables."""
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "hive.metastore.uris": URL,
        "spark.sql.warehouse.dir": str(metastore),
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    builder = SparkSession.builder.master("local[1]").config(map=settings)
    with builder.enableHiveSupport().getOrCreate() as spark:
        for statement in STATEMENTS.split(";\n"):
            spark.sql(statement)
    with HMS.create(host="127.0.0.1", port=23083) as hms:
        yield hms.client


def create(hive, name, view=None, comment=None):
    storage = ttypes.StorageDescriptor(
        cols=[ttypes.FieldSchema("id", "bigint", comment)],
        inputFormat="org.apache.hadoop.mapred.TextInputFormat",
        serdeInfo=ttypes.SerDeInfo(parameters={}),
    )
    kind = "VIRTUAL_VIEW" if view else "MANAGED_TABLE"
    table = ttypes.Table(name, "dw", sd=storage, partitionKeys=[], parameters={}, tableType=kind)
    table.viewOriginalText = table.viewExpandedText = view
    hive.create_table(table)


def test_tables_of_hive_and_spark(server, hive, metastore):
    create(hive, "ids", view="SELECT `orders`.`id` + 1 FROM `dw`.`orders`")
    create(hive, "copied", comment=f"From jdbc:mysql://db/shop?password={DATABASE_PASSWORD}")
    server.sync("default", url=URL)
    assert "pl4nted" not in str(server.asset("dw.copied"))
    orders = server.asset("dw.orders")
    assert (orders["comment"], orders["format"]) == ("订单表", "orc")
    assert orders["location"] == f"file:{metastore}/dw.db/orders"
    assert server.columns("dw.orders") == [
        ("id", "bigint", "订单编号", False),
        ("amount", "decimal(16,2)", None, False),
        ("dt", "string", None, True),
    ]
    partitions = server.statistics("dw.orders")["partitions"]
    assert (partitions["count"], partitions["last"]) == (2, "dt=2024-05-01")
    assert partitions["last_bytes"] > 0

    events = server.asset("dw.events")
    assert (events["format"], events["location"]) == ("json", f"file:{metastore}/dw.db/events")
    assert server.columns("dw.events") == [
        ("id", "bigint", "编号", False),
        ("page", "struct<tags:array<string>>", None, False),
        ("dt", "string", None, True),
    ]
    assert server.upstream("default.totals.total") == {"dw.orders.amount"}
    assert server.upstream("dw.ids.id") == {"dw.orders.id"}
    assert "orders" in str(server.get("jobs/catalog:default/dw.orders"))
    assert not server.stores(DATABASE_PASSWORD)


def test_the_catalog_goes_before_ddl_and_resolves_waiting_jobs(server, hive):
    server.call("POST", "jobs", {"name": "ddl", "sql": "CREATE TABLE dw.orders (stale INT)"})
    server.call(
        "POST", "jobs", {"name": "copy", "sql": "CREATE TABLE dw.c AS SELECT * FROM dw.orders"}
    )
    server.sync("default", url=URL)
    assert server.upstream("dw.c.amount") == {"dw.orders.amount"}


def test_a_sync_that_fails_halfway_deletes_nothing(server, hive):
    for number in range(120):
        create(hive, f"t{number}")
    total = server.sync("default", url=URL)["created"]
    assert total > 120
    hive.drop_table("dw", "t0", False)
    with line_that_breaks(23083, 20_000) as port:
        url = f"thrift://127.0.0.1:{port}"
        assert "reading the database dw" in server.failed_sync("default", url=url)
    assert server.has("dw.t0") and server.has("dw.t99")
    result = server.sync("default", url=URL)
    assert (result["removed"], result["unchanged"]) == (1, total - 1)
