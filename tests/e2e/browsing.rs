use serde_json::json;

use crate::harness::{Server, each, load_orders};

#[test]
fn a_page_has_columns_and_jobs() {
    let server = Server::start();
    load_orders(&server);
    let page = server.get("/api/v1/assets/DW.DWD_ORDER");
    assert_eq!(
        [&page["name"], &page["kind"], &page["layer"]],
        ["dw.dwd_order", "table", "dwd"]
    );
    assert_eq!(
        page["columns"][1],
        json!({
            "name": "amount", "data_type": "decimal(16,2)", "comment": "分摊金额",
            "is_partition": false, "profile": {}, "tags": [],
        })
    );
    assert_eq!(each(&page["defined_by"], "name"), ["ddl.sql"]);
    assert_eq!(each(&page["written_by"], "name"), ["dwd/order.sql"]);
    assert_eq!(each(&page["read_by"], "name"), ["ads/total.sql"]);

    let column = server.get("/api/v1/assets/dw.dwd_order.Amount");
    assert_eq!(
        [&column["kind"], &column["comment"]],
        ["column", "分摊金额"]
    );
    server
        .try_get("/api/v1/assets/dw.dwd_order.price")
        .refused(404, "has no column price");
    server
        .try_get("/api/v1/assets/dw.nothing")
        .refused(404, "no asset dw.nothing");
}

#[test]
fn datasets_are_listed_and_counted() {
    let server = Server::start();
    load_orders(&server);
    assert_eq!(server.get("/api/v1/summary")["datasets"], 3);
    server.submit(
        "load",
        "load data inpath '/origin/order/2024-05-01' into table ods_order",
    );
    assert_eq!(
        server.get("/api/v1/assets/%2Forigin%2Forder")["kind"],
        "path"
    );

    let names = |query: &str| {
        let assets = server.all(
            &format!("/api/v1/assets?limit=1&{query}"),
            "assets",
            "after",
        );
        each(&assets.into(), "name")
    };
    assert_eq!(
        names("source=default&schema=dw"),
        ["dw.ads_total", "dw.dwd_order", "dw.ods_order"]
    );
    assert_eq!(names("layer=ods"), ["dw.ods_order"]);
    assert_eq!(names("kind=path"), ["/origin/order"]);
    server
        .try_get("/api/v1/assets?limit=0")
        .refused(400, "from 1 to 1000");

    let summary = server.get("/api/v1/summary");
    assert_eq!([&summary["datasets"], &summary["columns"]], [4, 5]);
    assert_eq!(each(&summary["layers"], "name"), ["ods", "dwd", "ads"]);
    assert_eq!(
        summary["projects"],
        json!([{"name": "default", "count": 4}])
    );
}

#[test]
fn a_search_sees_the_callers_last_write() {
    let server = Server::start();
    load_orders(&server);
    let hits = |query: &str| server.get(&format!("/api/v1/search?q={query}"))["hits"].clone();
    assert_eq!(each(&hits("代码"), "name"), ["dw.ads_total"]);
    assert_eq!(
        hits("代码")[0]["comment_marks"],
        json!([{"start": 2, "end": 4}])
    );
    assert_eq!(each(&hits("金额")[0]["columns"], "name"), ["amount"]);
    assert_eq!(each(&hits("order&layer=dwd"), "name"), ["dw.dwd_order"]);

    server.submit("refunds", "create table dwd_refund (id string)");
    assert_eq!(each(&hits("refund"), "name"), ["dw.dwd_refund"]);
    server.delete("/api/v1/jobs/default/refunds").ok();
    assert_eq!(hits("refund"), json!([]));
}
