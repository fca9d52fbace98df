use serde_json::Value;

use crate::harness::{Server, load_orders};

fn id(server: &Server, table: &str) -> Value {
    server.get(&format!("/api/v1/assets/dw.{table}"))["id"].clone()
}

#[test]
fn a_table_that_comes_back_is_the_same_asset() {
    let server = Server::start();
    server.submit("ddl", "create table t (a int)");
    let first = id(&server, "t");
    server.submit("ddl", "drop table t; create table t (b int)");
    assert_eq!(id(&server, "t"), first);
    server.delete("/api/v1/jobs/default/ddl").ok();
    server
        .try_get("/api/v1/assets/dw.t")
        .refused(404, "no asset");
    server.submit("other", "create table t (c int)");
    assert_eq!(id(&server, "t"), first);
}

#[test]
fn a_rename_takes_the_identity_and_the_edges_along() {
    let mut server = Server::start();
    load_orders(&server);
    let first = id(&server, "dwd_order");
    server.submit("rename", "alter table dwd_order rename to dwd_trade");
    assert_eq!(id(&server, "dwd_trade"), first);
    server
        .try_get("/api/v1/assets/dw.dwd_order")
        .refused(404, "no asset");
    let column = || server.get("/api/v1/assets/dw.dwd_trade.amount")["comment"].take();
    assert_eq!(column(), "分摊金额");
    server.submit(
        "comment",
        "alter table dwd_order change amount amount double comment '金额'",
    );
    assert_eq!(column(), "金额");
    let edges = [
        "dw.dwd_trade.amount > dw.ads_total.total",
        "dw.ods_order.data > dw.dwd_trade.amount",
    ];
    assert_eq!(
        server.edges("dw.dwd_trade.amount&direction=both&depth=1"),
        edges
    );

    server.restart();
    server.delete("/api/v1/jobs/default/rename").ok();
    assert_eq!(id(&server, "dwd_order"), first);
    assert_eq!(
        server.edges("dw.dwd_order"),
        ["dw.ods_order > dw.dwd_order"]
    );
}

#[test]
fn in_a_swap_the_published_name_keeps_its_identity_and_takes_the_edges() {
    let server = Server::start();
    server.submit("ddl", "create table s (a int); create table x (a int)");
    let first = id(&server, "x");
    server.submit("stage", "create table x_new as select a from s");
    server.submit(
        "swap",
        "alter table x rename to x_old; alter table x_new rename to x",
    );
    assert_eq!(id(&server, "x"), first);
    assert_eq!(server.edges("dw.x.a"), ["dw.s.a > dw.x.a"]);
    server
        .try_get("/api/v1/assets/dw.x_new")
        .refused(404, "no asset");
}

#[test]
fn a_table_that_is_set_aside_as_a_backup_keeps_its_name() {
    let server = Server::start();
    load_orders(&server);
    let first = id(&server, "dwd_order");
    server.submit(
        "backup",
        "alter table dwd_order rename to dwd_order_bak0501",
    );
    assert_eq!(id(&server, "dwd_order"), first);
    assert_eq!(
        server.edges("dw.dwd_order_bak0501"),
        [
            "dw.dwd_order > dw.dwd_order_bak0501",
            "dw.ods_order > dw.dwd_order"
        ]
    );
}

#[test]
fn the_gate_waits_for_an_input_that_was_renamed() {
    let server = Server::start();
    load_orders(&server);
    let gate = || server.get("/api/v1/gate?job=ads/total.sql&date=2024-05-01");
    let before = gate();
    assert_eq!(before["findings"][0]["asset"], "dw.dwd_order");
    server.submit("rename", "alter table dwd_order rename to dwd_trade");
    server.submit("again", "alter table dwd_trade rename to dwd_deal");
    let expected = before.to_string().replace("dwd_order", "dwd_deal");
    assert_eq!(gate().to_string(), expected);
}
