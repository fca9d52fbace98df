from catchment import DATABASE_PASSWORD
from processes import wait_for

POSTGRES = "postgres://reader@127.0.0.1:23432/shop"


def test_postgres(server, postgres):
    postgres("""
        CREATE SCHEMA sales; CREATE SCHEMA "it's \\odd";
        CREATE TABLE "it's \\odd".t (a int);
        CREATE TABLE sales.orders (id bigint, gone int, "Amount" numeric(16, 2), day date)
            PARTITION BY RANGE (day);
        ALTER TABLE sales.orders DROP COLUMN gone;
        CREATE TABLE sales.orders_may PARTITION OF sales.orders
            FOR VALUES FROM ('2024-05-01') TO ('2024-06-01');
        INSERT INTO sales.orders VALUES (1, 9.5, '2024-05-01');
        COMMENT ON TABLE sales.orders IS '订单表';
        COMMENT ON COLUMN sales.orders."Amount" IS '订单金额';
        CREATE TABLE public.old (a int);
        CREATE VIEW public.daily (day, total) AS
            SELECT day, sum("Amount") FROM sales.orders GROUP BY 1;
    """)
    assert server.sync("pg", url=POSTGRES, secret="in_variable")["created"] == 4
    assert server.columns("pg:sales.orders") == [
        ("id", "bigint", None, False),
        ("amount", "numeric(16,2)", "订单金额", False),
        ("day", "date", None, True),
    ]
    statistics = server.statistics("pg:sales.orders")
    assert statistics["partitions"]["count"] == 1 and statistics["bytes"] > 0
    assert server.get("search", q="订单表")["hits"][0]["name"] == "pg:sales.orders"
    assert server.asset("pg:public.daily")["kind"] == "view"
    assert server.upstream("pg:public.daily.total") == {"pg:sales.orders.amount"}
    assert server.sync("pg")["unchanged"] == 4

    postgres("DROP TABLE public.old; COMMENT ON TABLE sales.orders IS '订单';")
    result = server.sync("pg")
    assert (result["updated"], result["removed"]) == (1, 1)
    assert server.asset("pg:sales.orders")["comment"] == "订单"
    assert not server.has("pg:public.old")

    assert "password authentication failed" in server.failed_sync(
        "pg", url=POSTGRES, secret="wrong"
    )
    assert "no tables" in server.failed_sync("pg", url=POSTGRES, secret="in_file", schemas=["none"])
    assert server.has("pg:sales.orders")
    assert not server.stores(DATABASE_PASSWORD)


def test_postgres_with_more_tables_than_locks(server, postgres):
    statements = [
        "CREATE SCHEMA many; SET search_path = many",
        "CREATE TABLE parts (a int) PARTITION BY LIST (a)",
    ]
    for n in range(1500):
        statements += [
            f"CREATE TABLE part{n} PARTITION OF parts FOR VALUES IN ({n})",
            f"CREATE VIEW view{n} AS SELECT a FROM part{n}",
        ]
    postgres(";\n".join(statements))
    assert server.sync("pg", url=POSTGRES, secret="in_file", schemas=["many"])["created"] == 1501
    assert server.statistics("pg:many.parts")["partitions"]["count"] == 1500


def test_kerberos_is_refused_by_name(server, postgres):
    assert "Kerberos" in server.failed_sync("pg", url=POSTGRES.replace("reader", "ticketed"))


def test_mariadb_on_a_schedule(server, mariadb):
    mariadb(f"""
        CREATE DATABASE shop; CREATE DATABASE other; CREATE TABLE other.t (a int); USE shop;
        CREATE TABLE user_info (id bigint COMMENT '编号', phone varchar(20) COMMENT '手机号')
            COMMENT '用户表' PARTITION BY HASH (id) PARTITIONS 4;
        CREATE VIEW masked AS SELECT id, concat(left(phone, 3), '****') AS phone FROM user_info;
        CREATE USER reader@'%' IDENTIFIED BY '{DATABASE_PASSWORD}';
        GRANT SELECT, SHOW VIEW ON *.* TO reader@'%';
    """)
    url = "mysql://reader@127.0.0.1:23306/shop"
    server.call("PUT", "sources/mysql", {"url": url, "secret": "in_file", "sync_every_minutes": 60})
    result = wait_for(lambda: server.get("sources")["sources"][0].get("last_sync"), 30)
    assert (result.get("error"), result["created"]) == (None, 2)
    table = server.asset("mysql:shop.user_info")
    assert (table["comment"], table["format"], table["origin"]) == (
        "用户表",
        "innodb",
        "live_catalog",
    )
    assert server.columns("mysql:shop.user_info")[1] == ("phone", "varchar(20)", "手机号", False)
    assert server.statistics("mysql:shop.user_info")["partitions"]["count"] == 4
    assert server.upstream("mysql:shop.masked.phone") == {"mysql:shop.user_info.phone"}

    mariadb("ALTER TABLE shop.user_info DROP COLUMN phone")
    assert server.sync("mysql")["unreadable"] == ["mysql:shop.masked"]
    assert server.has("mysql:shop.masked")
    assert not server.stores(DATABASE_PASSWORD)
