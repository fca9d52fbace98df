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
