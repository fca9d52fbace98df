//! Impact, paths, joins, unused tables, delays, the worklist and drafts.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Api, Server, catchment, each, load_orders};

fn own(api: &Api, asset: &str, owner: &str) {
    let path = format!("/api/v1/assets/{asset}");
    let edit = json!({"revision": api.get(&path)["revision"], "owners": [owner]});
    api.call("PATCH", &path, edit).ok();
}

fn run(api: &Api, folder: &std::path::Path, arguments: &[&str]) -> std::process::Output {
    let mut command = catchment();
    command
        .args(arguments)
        .current_dir(folder)
        .env("CATCHMENT_URL", &api.url);
    command
        .env("CATCHMENT_TOKEN", api.token.as_ref().unwrap())
        .output()
        .unwrap()
}

#[test]
fn impact_follows_values_and_rows_by_depth_kind_and_owner() {
    let server = Server::start();
    load_orders(&server);
    server.submit(
        "view.sql",
        "create view `=v` as select total from ads_total",
    );
    own(&server, "dw.ads_total", "group:finance");
    let impact = |query: &str| server.get(&format!("/api/v1/impact?asset=dw.ods_order.{query}"));
    let all = impact("state");
    assert_eq!(
        each(&all["dependents"], "name"),
        ["dw.dwd_order", "dw.ads_total", "dw.=v"]
    );
    assert_eq!(
        (&all["dependents"][0]["edge"], &all["complete"]),
        (&json!("filter"), &json!(true))
    );
    assert_eq!(
        all["by_owner"],
        json!([{"name": "", "count": 2}, {"name": "group:finance", "count": 1}])
    );
    assert_eq!(
        impact("data&owner=group:finance")["dependents"][0]["path"],
        json!([
            "dw.ods_order.data",
            "dw.dwd_order.amount",
            "dw.ads_total.total"
        ])
    );
    assert_eq!(
        each(&impact("data&kind=view")["dependents"], "name"),
        ["dw.=v.total"]
    );
    let near = impact("data&depth=1&limit=1");
    assert_eq!(
        [&near["total"], &near["next"], &near["truncated"]],
        [&json!(2), &json!(1), &json!(true)]
    );
    let csv = server.get("/api/v1/impact.csv?asset=dw.dwd_order.amount");
    let row = "dw.ads_total,total,table,1,group:finance,aggregation,certain,ads/total.sql,dw.dwd_order.amount > dw.ads_total.total";
    assert_eq!(csv.as_str().unwrap().lines().nth(1), Some(row));
    server
        .try_get("/api/v1/impact?asset=dw.ods_order.nope")
        .refused(404, "no column nope");
}

#[test]
fn the_example_leads_from_mysql_to_a_dashboard_and_a_cube() {
    let server = Server::start();
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    assert!(
        run(&server, root, &["ingest", "examples/shop"])
            .status
            .success()
    );
    let start = "mysql:shop.order_info.final_amount";
    let impact = server.get(&format!("/api/v1/impact?asset={start}"));
    let kinds = each(&impact["by_kind"], "name");
    assert!(
        ["chart", "cube", "dashboard"]
            .iter()
            .all(|kind| kinds.iter().any(|k| k == kind)),
        "{kinds:?}"
    );
    let paths = server.get(&format!(
        "/api/v1/paths?from={start}&to=superset:各省销售额.sales_30d"
    ));
    let path = paths["paths"][0].to_string();
    for layer in [
        "shop.ods_",
        "shop.dwd_",
        "shop.dws_",
        "shop.dwt_",
        "shop.ads_",
        "mysql:shop_report.",
    ] {
        assert!(path.contains(layer), "{path}");
    }
}

#[test]
fn paths_are_listed_shortest_first_despite_cycles() {
    let server = Server::start();
    let sql = "create table b as select x from a; create table side as select x from a;
        create table c as select x from b union all select x from a; insert into b select x from c;
        create table d as select x from c";
    server.submit("j", sql);
    let paths = |query: &str| server.get(&format!("/api/v1/paths?{query}"));
    let found = paths("from=dw.a&to=dw.d");
    assert_eq!(
        found["paths"],
        json!([["dw.a", "dw.c", "dw.d"], ["dw.a", "dw.b", "dw.c", "dw.d"]])
    );
    assert_eq!(
        each(&found["lineage"]["nodes"], "name"),
        ["dw.a", "dw.b", "dw.c", "dw.d"]
    );
    let first = paths("from=dw.a&to=dw.d.x&limit=1");
    assert_eq!(
        (&first["paths"], &first["has_more"]),
        (&json!([["dw.a.x", "dw.c.x", "dw.d.x"]]), &json!(true))
    );
    assert_eq!(paths("from=dw.d&to=dw.a")["paths"], json!([]));
}

#[test]
fn joins_are_drawn_from_the_keys_that_jobs_use() {
    let server = Server::start();
    let join = "select o.n from orders o join users u on o.user_id = u.id and o.shop = u.shop";
    server.submit("a", &format!("create table a as {join}"));
    server.submit("b", &format!("create table b as {join}"));
    server.submit(
        "c",
        "create table c as select u.n from users u join cities c on u.city = c.id",
    );
    let near = server.get("/api/v1/joins?asset=dw.orders");
    assert_eq!(each(&near["tables"], "name"), ["dw.orders", "dw.users"]);
    let found = &near["joins"][0];
    assert_eq!(
        [
            &found["left_columns"],
            &found["right_columns"],
            &found["statements"]
        ],
        [
            &json!(["shop", "user_id"]),
            &json!(["shop", "id"]),
            &json!(2)
        ]
    );
    let far = server.get("/api/v1/joins?asset=dw.orders&depth=2");
    assert_eq!(far["tables"][1]["keys"], json!(["city", "id", "shop"]));
}

#[test]
fn what_is_unused_follows_jobs_runs_and_queries() {
    let server = Server::start();
    load_orders(&server);
    let unused = || {
        let tables = server.all("/api/v1/unused?days=30&limit=1", "tables", "after");
        Vec::from_iter(
            tables
                .iter()
                .map(|t| format!("{} {}", t["name"], t["columns"])),
        )
    };
    assert_eq!(
        unused(),
        [r#""dw.ads_total" []"#, r#""dw.dwd_order" ["id"]"#]
    );
    let spots = || server.get("/api/v1/unused?days=30")["blind_spots"][0].to_string();
    assert!(spots().contains("No engine reports"));

    let now = jiff::Timestamp::now().as_microsecond();
    server.execute(&format!("INSERT INTO usage (dataset, time, query_id, column_name, user_name) VALUES ('dw.ads_total', {now}, 'q', 'total', 'analyst')"));
    let long_ago = json!({"id": "r", "job": "dwd/order.sql", "state": "succeeded", "started_at": "2020-01-01T00:00:00Z"});
    server.post("/api/v1/runs", long_ago);
    assert_eq!(
        unused(),
        [r#""dw.dwd_order" ["id"]"#, r#""dw.ods_order" []"#]
    );
    assert!(spots().contains("less than 30 days"));
}

#[test]
fn a_late_table_names_the_first_run_that_failed_or_still_runs() {
    let server = Server::start();
    load_orders(&server);
    let report = |id: &str, job: &str, state: &str, date: &str| {
        let at = format!("{date}T0{id}:00:00Z");
        server.post(
            "/api/v1/runs",
            json!({"id": id, "job": job, "state": state, "date": date, "started_at": at}),
        );
    };
    report("1", "ads/total.sql", "running", "2024-05-01");
    report("2", "dwd/order.sql", "failed", "2024-05-01");
    report("3", "dwd/order.sql", "succeeded", "2024-05-02");
    let delay = |date: &str| server.get(&format!("/api/v1/delay?asset=dw.ads_total&date={date}"));
    let late = delay("2024-05-01");
    assert_eq!(
        each(&late["runs"], "dataset"),
        ["dw.dwd_order", "dw.ads_total"]
    );
    assert_eq!(
        [&late["runs"][0]["is_first"], &late["runs"][1]["is_first"]],
        [true, false]
    );
    let next = delay("2024-05-02");
    assert_eq!(
        (&next["runs"], each(&next["not_started"], "name")),
        (&json!([]), vec!["ads/total.sql".to_owned()])
    );
}

#[test]
fn the_worklist_follows_jobs_settings_and_owners() {
    let (server, folder) = (Server::start(), TempDir::new().unwrap());
    let ingest = |file: &str, text: &str| {
        fs::write(folder.path().join(file), text).unwrap();
        assert!(
            run(&server, folder.path(), &["ingest", ".", "--prune"])
                .status
                .success()
        );
    };
    let rules = |query: &str| {
        each(
            &server.get(&format!("/api/v1/lint/findings?{query}"))["findings"],
            "rule",
        )
    };
    ingest("ddl.sql", "create table dw.t (a int, b int) comment 'x'");
    ingest(
        "job.sql",
        "insert into dw.t select b, a from dw.s order by a",
    );
    assert_eq!(
        rules(""),
        ["shuffled-columns", "no-owner", "sort-without-limit"]
    );
    own(&server, "dw.t", "group:etl");
    assert_eq!(
        rules("owner=group:etl"),
        ["shuffled-columns", "sort-without-limit"]
    );
    assert!(rules("unowned=true").is_empty());
    ingest("catchment.toml", "lint.off = ['tuning']");
    assert_eq!(rules(""), ["shuffled-columns"]);
    fs::remove_file(folder.path().join("job.sql")).unwrap();
    ingest("catchment.toml", "");
    assert!(rules("").is_empty());
}

#[test]
fn a_draft_is_analysed_against_the_catalog_and_not_stored() {
    let server = Server::start();
    load_orders(&server);
    server.submit("files", "create table files (x int) location '/raw/files'");
    let (viewer, revision) = (server.with_role("viewer"), || {
        server.get("/api/v1/summary")["revision"].clone()
    });
    let before = revision();
    let analyze = |key: &str, text: &str| {
        viewer.post(
            "/api/v1/analyze",
            json!({key: text, "default_schema": "dw"}),
        )
    };
    let edges = |found: &Value| {
        let ends = each(&found["edges"], "from")
            .into_iter()
            .zip(each(&found["edges"], "to"));
        std::collections::BTreeSet::from_iter(ends.map(|(from, to)| format!("{from} > {to}")))
    };
    let script = analyze(
        "script",
        "hive -e 'insert into dwd_order select total amount, 1 id from ads_total'",
    );
    assert_eq!(
        each(&script["findings"], "rule"),
        ["shuffled-columns", "layer-direction"]
    );
    assert!(edges(&script).contains("dw.ads_total.total > dw.dwd_order.id"));
    let query = analyze("sql", "select * from dwd_order where id > 1");
    assert_eq!(
        Vec::from_iter(edges(&query)),
        [
            "dw.dwd_order > query:result",
            "dw.dwd_order.amount > query:result.amount",
            "dw.dwd_order.id > query:result",
            "dw.dwd_order.id > query:result.id",
        ]
    );
    let copy = analyze(
        "sql",
        "insert overwrite directory '/raw/files' select id from dwd_order",
    );
    assert!(edges(&copy).contains("dw.dwd_order.id > dw.files.x"));
    assert_eq!(
        analyze("sql", "selec")["diagnostics"][0]["cause"],
        "sql_syntax"
    );
    assert_eq!(revision(), before);
}

#[test]
fn review_with_a_server_knows_owners_tags_and_other_projects() {
    let (server, folder) = (Server::start(), TempDir::new().unwrap());
    for (side, sql) in [
        (
            "old",
            "create table dw.t (a int, b int, c int); create table dw.u as select a from dw.t",
        ),
        (
            "new",
            "create table dw.t (a int, c int); create table dw.u as select a, c from dw.t",
        ),
    ] {
        fs::create_dir(folder.path().join(side)).unwrap();
        fs::write(folder.path().join(side).join("job.sql"), sql).unwrap();
    }
    assert!(
        run(&server, &folder.path().join("old"), &["ingest", "."])
            .status
            .success()
    );
    server.post(
        "/api/v1/jobs",
        json!({"project": "bi", "name": "r", "sql": "create view bi.r as select b from dw.t"}),
    );
    own(&server, "bi.r", "group:bi");
    server
        .call("PUT", "/api/v1/tags/PII", json!({"sensitive": true}))
        .ok();
    server
        .call("PUT", "/api/v1/assets/dw.t.c/tags/PII", json!({}))
        .ok();

    let arguments = [
        "review", "--base", "old", "--head", "new", "--format", "json",
    ];
    let output = run(&server, folder.path(), &arguments);
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), each(&found["breaks"], "job")),
        (Some(1), vec!["bi/r".to_owned()])
    );
    assert_eq!(found["reaches"][0]["owners"], json!(["group:bi"]));
    assert_eq!(each(&found["warnings"], "asset"), ["dw.u.c"]);

    let alone = run(&server.with_token("wrong"), folder.path(), &arguments);
    assert!(
        alone.status.success() && String::from_utf8_lossy(&alone.stderr).contains("reviewed alone")
    );
}
