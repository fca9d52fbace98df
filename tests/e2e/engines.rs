//! Trino's, Hive's and Kyuubi's events, from sample files.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::harness::{Api, Server, each};

fn trino_event() -> Value {
    serde_json::from_str(include_str!("../samples/trino-insert.json")).unwrap()
}

/// Usage is asked for by days back from now, so the sample's plain query is moved to today.
fn send_log_twice(api: &Api, hook: &str, log: &str) -> Value {
    let log = log.replace(
        "171461250",
        &(Timestamp::now().as_second() / 10 - 1).to_string(),
    );
    let send = |text: &str| {
        let request = api.request("POST", &format!("/api/v1/hooks/{hook}"));
        api.send(request, text.as_bytes()).unwrap().ok()
    };
    send(&format!("\u{feff}{}", log.replace('\n', "\r\n")));
    send(&log)
}

#[test]
fn hives_log_gives_lineage_runs_and_usage() {
    let server = Server::start();
    let log = include_str!("../samples/hiveserver2.log");
    let receipt = send_log_twice(&server.with_role("hook"), "hive", log);
    assert_eq!(
        (&receipt["runs"], &receipt["queries"]),
        (&json!(1), &json!(1))
    );
    assert_eq!(receipt["unreadable"][0]["line"], 4);
    assert_eq!(
        server.edges("dw.totals.total"),
        ["dw.orders.amount > dw.totals.total"]
    );
    assert_eq!(
        Vec::from_iter(server.datasets()),
        ["dw.orders", "dw.totals"]
    );
    assert_eq!(
        each(&server.get("/api/v1/runs")["runs"], "ended_at"),
        ["2024-05-01T19:00:42Z"]
    );

    let reader = &server.get("/api/v1/usage?asset=dw.totals")["readers"][0];
    assert_eq!(
        (&reader["user"], &reader["queries"]),
        (&json!("analyst"), &json!(1))
    );
    assert_eq!(reader["columns"], json!(["total", "user_id"]));
    assert_eq!(
        server.get("/api/v1/usage?asset=dw.totals.orders")["readers"],
        json!([])
    );
}

#[test]
fn kyuubis_events_give_lineage_and_usage() {
    let server = Server::start();
    let receipt = send_log_twice(
        &server,
        "kyuubi?source=b",
        include_str!("../samples/kyuubi.jsonl"),
    );
    assert_eq!(receipt, json!({"runs": 2, "queries": 1, "unreadable": []}));
    assert_eq!(
        Vec::from_iter(server.datasets()),
        ["/export/totals", "b:dw.orders", "b:dw.totals"]
    );
    assert_eq!(
        server.edges("/export/totals.total&direction=upstream"),
        [
            "b:dw.orders.amount > b:dw.totals.total",
            "b:dw.totals.total > /export/totals.total"
        ]
    );
    assert_eq!(
        server.get("/api/v1/usage?asset=b:dw.totals.total")["readers"][0]["queries"],
        1
    );
}

#[test]
fn trinos_statements_with_the_same_edges_are_one_job() {
    let server = Server::start();
    let (mut again, mut failed) = (trino_event(), trino_event());
    again["metadata"]["queryId"] = "2".into();
    again["metadata"]["query"] = "insert into hive.dw.totals select 2".into();
    failed["metadata"]["queryId"] = "3".into();
    failed["metadata"]["queryState"] = "FAILED".into();
    for event in [trino_event(), again, failed, trino_event()] {
        server.post("/api/v1/hooks/trino", event);
    }
    assert_eq!(server.edges("dw.totals"), ["crm:sales.doubled > dw.totals"]);
    assert_eq!(
        server.get("/api/v1/jobs")["jobs"].as_array().unwrap().len(),
        1
    );
    let runs = &server.get("/api/v1/runs")["runs"];
    assert_eq!(each(runs, "user"), ["etl", "etl"]);
    assert_eq!(runs[0]["writes"][0]["partition"], "dt=2024-05-01");
}

#[test]
fn lineage_follows_an_alias_that_comes_later() {
    let server = Server::start();
    server.post("/api/v1/hooks/trino", trino_event());
    server
        .call("PUT", "/api/v1/sources/pg", json!({"aliases": ["CRM"]}))
        .ok();
    assert_eq!(
        server.edges("dw.totals.total"),
        ["pg:sales.doubled.twice > dw.totals.total"]
    );
    server.delete("/api/v1/sources/pg").ok();
    assert_eq!(
        server.edges("dw.totals.total"),
        ["crm:sales.doubled.twice > dw.totals.total"]
    );
}

/// Each edge is a source, if Hive names one, and a target.
fn hive_line(second: i64, query: &str, edges: &[(Option<&str>, &str)]) -> String {
    let mut vertices = Vec::new();
    let mut vertex = |name: &str| {
        let id = vertices.len();
        vertices.push(json!({"id": id, "vertexType": "COLUMN", "vertexId": name}));
        id
    };
    let edges = Vec::from_iter(edges.iter().map(|&(source, target)| {
        let sources = Vec::from_iter(source.map(&mut vertex));
        json!({"sources": sources, "targets": [vertex(target)], "edgeType": "PROJECTION"})
    }));
    let line =
        json!({"timestamp": second, "queryText": query, "edges": edges, "vertices": vertices});
    format!("{line}\n")
}

#[test]
fn hives_temporary_tables_views_and_multiple_inserts_invent_nothing() {
    let server = Server::start();
    let both = [(Some("dw.a.x"), "dw.c.x"), (Some("dw.b.x"), "dw.d.x")];
    let log = [
        hive_line(
            1,
            "CREATE  TEMPORARY TABLE t AS …",
            &[(Some("dw.a.x"), "dw.t.x")],
        ),
        hive_line(2, "insert into e select x from t", &[(None, "dw.e.x")]),
        hive_line(4, "alter view v as …", &[(Some("dw.b.x"), "dw.v.x")]),
        hive_line(3, "create view v as …", &[(Some("dw.a.x"), "dw.v.x")]),
        hive_line(5, "from a join b insert … insert …", &both),
    ];
    send_log_twice(&server, "hive", &log.concat());
    assert!(!server.datasets().contains("dw.t"));
    assert_eq!(server.edges("dw.v.x"), ["dw.b.x > dw.v.x"]);
    assert_eq!(server.edges("dw.d"), ["dw.b > dw.d"]);
    let partial = each(&server.get("/api/v1/jobs?status=partial")["jobs"], "name");
    assert!(matches!(&partial[..], [job] if job.starts_with("write dw.e ")));
}

#[test]
fn hives_edges_for_statistics_are_dropped_and_those_of_windows_are_approximate() {
    let server = Server::start();
    let line = |target, expression: &str| {
        let line = hive_line(1, target, &[(Some("dw.a.x"), target)]);
        let field = format!(r#""expression":"{expression}","edgeType""#);
        line.replace(r#""edgeType""#, &field)
    };
    let log = line("dw.s.x", "compute_stats(dw.a.x, 'hll')")
        + &line("dw.w.x", "(tok_function rank (tok_windowspec))");
    send_log_twice(&server, "hive", &log);
    assert_eq!(
        server.edges("dw.a.x&direction=downstream"),
        ["dw.a.x > dw.w.x"]
    );
    let edges = server.get("/api/v1/lineage?asset=dw.w.x")["edges"].to_string();
    assert!(edges.contains("approximate"), "{edges}");
}

#[test]
fn a_local_folder_of_kyuubis_is_a_path() {
    let server = Server::start();
    let log = include_str!("../samples/kyuubi.jsonl").replace("hdfs://namenode:8020", "file:");
    send_log_twice(&server, "kyuubi", &log);
    let paths = &server.get("/api/v1/assets?kind=path")["assets"];
    assert!(matches!(&each(paths, "name")[..], [path] if path.ends_with("/export/totals")));
}
