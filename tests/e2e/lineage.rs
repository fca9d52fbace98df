use serde_json::json;

use crate::harness::{Server, each, load_orders};

#[test]
fn a_column_is_traced_with_each_hops_expression_and_place() {
    let server = Server::start();
    load_orders(&server);
    let lineage = server.get("/api/v1/lineage?asset=dw.ads_total.total&direction=upstream");
    let nodes = [
        "dw.ads_total.total",
        "dw.dwd_order.amount",
        "dw.ods_order.data",
    ];
    assert_eq!(each(&lineage["nodes"], "name"), nodes);
    assert_eq!(lineage["nodes"][1]["comment"], "分摊金额");
    assert_eq!(each(&lineage["edges"], "from"), nodes);
    assert_eq!(
        each(&lineage["edges"], "kind"),
        ["identity", "aggregation", "transformation"]
    );
    let edge = &lineage["edges"][2];
    assert_eq!(edge["fields"], json!(["$.amount"]));
    let hop = &edge["hops"][0];
    assert_eq!(hop["expression"], "get_json_object(data, '$.amount')");
    assert_eq!(
        hop["job"],
        json!({"project": "default", "name": "dwd/order.sql"})
    );
    assert_eq!(
        hop["place"],
        json!({"file": "dwd/order.sql", "line": 3, "end_line": 3})
    );
    assert_eq!([&lineage["complete"], &lineage["truncated"]], [true, false]);
}

#[test]
fn an_edge_that_two_jobs_make_comes_once() {
    let server = Server::start();
    load_orders(&server);
    server.submit(
        "first_day.sql",
        "insert into dwd_order select state, data from ods_order",
    );
    let edges = &server.get("/api/v1/lineage?asset=dw.dwd_order.amount")["edges"];
    assert_eq!(each(edges, "from"), ["dw.ods_order.data"]);
    assert_eq!(
        each(&edges[0]["hops"], "kind"),
        ["transformation", "identity"]
    );
    assert_eq!(
        edges[0]["fields"],
        json!([]),
        "one of the jobs uses it whole"
    );
}

#[test]
fn row_edges_come_on_request() {
    let server = Server::start();
    load_orders(&server);
    let query = "dw.ods_order.state&direction=downstream";
    assert!(server.edges(query).is_empty());
    assert_eq!(
        server.edges(&format!("{query}&rows=true&depth=2")),
        [
            "dw.dwd_order > dw.ads_total",
            "dw.ods_order.state > dw.dwd_order"
        ]
    );
}

#[test]
fn a_reply_says_where_it_was_cut_off() {
    let server = Server::start();
    load_orders(&server);
    for limit in ["depth=1", "limit=2"] {
        let query = format!("asset=dw.ods_order&direction=downstream&{limit}");
        let lineage = server.get(&format!("/api/v1/lineage?{query}"));
        assert_eq!(
            each(&lineage["nodes"], "name"),
            ["dw.ods_order", "dw.dwd_order"]
        );
        assert_eq!(lineage["nodes"][1]["has_more"], true);
        assert_eq!([&lineage["complete"], &lineage["truncated"]], [false, true]);
    }
    server
        .try_get("/api/v1/lineage?asset=dw.ods_order&direction=up")
        .refused(400, "upstream");
    server
        .try_get("/api/v1/lineage?asset=dw.ods_order.x")
        .refused(404, "no column x");
}

#[test]
fn a_reply_names_the_jobs_whose_lineage_may_be_missing() {
    let server = Server::start();
    load_orders(&server);
    server.submit("late.sql", "insert into dwd_order select * from undefined");
    let lineage = server.get("/api/v1/lineage?asset=dw.ads_total.total");
    assert_eq!(lineage["complete"], false);
    assert_eq!(each(&lineage["incomplete_jobs"], "name"), ["late.sql"]);
    assert_eq!(
        server.get("/api/v1/lineage?asset=dw.ods_order")["complete"],
        true
    );
}

#[test]
fn a_walk_shows_the_comments_of_its_own_revision_whatever_was_asked_before() {
    let server = Server::start();
    let define =
        |comment| server.submit("t", &format!("create table t (a int comment '{comment}')"));
    let comment = |as_of: &str| {
        let lineage = server.get(&format!("/api/v1/lineage?asset=dw.t.a{as_of}"));
        each(&lineage["nodes"], "comment").remove(0)
    };
    let then = format!("&as_of={}", define("first")["revision"]);
    assert_eq!(comment(""), "first");
    define("second");
    assert_eq!(
        [&then, "", &then, ""].map(comment),
        ["first", "second", "first", "second"]
    );
}
