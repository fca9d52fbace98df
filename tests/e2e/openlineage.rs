use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::harness::{Server, each};

const HIVE: &str = "hive://metastore:9083";

fn spark_event() -> Value {
    serde_json::from_str(include_str!("../samples/spark-complete.json")).unwrap()
}

fn event(run: u8, kind: &str, minute: u8, inputs: &[&str], outputs: &[&str]) -> Value {
    let datasets = |names: &[&str]| -> Value {
        names
            .iter()
            .map(|name| json!({"namespace": HIVE, "name": name}))
            .collect()
    };
    json!({
        "eventTime": format!("2024-05-02T03:{minute:02}:00Z"),
        "eventType": kind,
        "run": {"runId": format!("run-{run}")},
        "job": {"namespace": "etl", "name": "load"},
        "inputs": datasets(inputs),
        "outputs": datasets(outputs),
    })
}

#[test]
fn a_spark_event_names_tables_by_their_symlinks() {
    let server = Server::start();
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(spark_event().to_string().as_bytes())
        .unwrap();
    let request = server
        .request("POST", "/api/v1/lineage")
        .header("content-encoding", "gzip");
    server
        .with_role("hook")
        .send(request, &gzip.finish().unwrap())
        .unwrap()
        .ok();

    assert_eq!(
        Vec::from_iter(server.datasets()),
        ["dw.orders", "dw.totals"]
    );
    assert_eq!(
        server.edges("dw.totals.total"),
        ["dw.orders.amount > dw.totals.total"]
    );
    let edge = &server.get("/api/v1/lineage?asset=dw.totals.total")["edges"][0];
    let edge = edge.to_string();
    assert!(
        edge.contains("aggregation") && edge.contains(r#""masking":"raw""#),
        "{edge}"
    );
    assert_eq!(
        server
            .edges("dw.orders.dt&direction=downstream&rows=true")
            .len(),
        1
    );
    let table = server.get("/api/v1/assets/dw.totals");
    assert_eq!(table["location"], "hdfs://namenode:8020/lake/totals");
    assert_eq!(table["columns"][0]["comment"], "总额");
    let run = &server.get("/api/v1/runs")["runs"][0];
    assert_eq!(
        run["writes"],
        json!([{"dataset": "dw.totals", "partition": "dt=2024-05-01"}])
    );
    assert_eq!(run["jobs"][0]["project"], "openlineage:spark");
}

#[test]
fn flinks_topics_stay_topics() {
    let server = Server::start();
    let topic = |name: &str| {
        let table = json!({"namespace": "kafka://b", "name": "flink.db.t", "type": "TABLE"});
        let facets = json!({"symlinks": {"identifiers": [table]}});
        json!([{"namespace": "kafka://b", "name": name, "facets": facets}])
    };
    let mut event = event(1, "START", 1, &[], &[]);
    (event["inputs"], event["outputs"]) = (topic("clicks"), topic("visits"));
    server.post("/api/v1/lineage", event);
    assert_eq!(
        server.edges("kafka:visits"),
        ["kafka:clicks > kafka:visits"]
    );
}

#[test]
fn ddl_goes_before_a_runs_schema_and_claims_its_path() {
    let server = Server::start();
    let mut event = spark_event();
    event["inputs"][0]["facets"] = json!({});
    server.post("/api/v1/lineage", event);
    server.submit(
        "ddl",
        "create table orders (amount double) location '/lake/orders';
         create table totals (total double comment '合计') partitioned by (dt string)",
    );
    assert_eq!(
        server.edges("dw.totals.total"),
        ["dw.orders.amount > dw.totals.total"]
    );
    assert_eq!(
        server.get("/api/v1/assets/dw.totals")["columns"][0]["comment"],
        "合计"
    );
}

#[test]
fn events_late_twice_or_out_of_order_give_one_result() {
    let events = [
        event(1, "START", 1, &["dw.old"], &[]),
        event(1, "COMPLETE", 2, &[], &["dw.out"]),
        event(2, "START", 3, &["dw.a"], &[]),
        event(2, "RUNNING", 4, &["dw.b"], &["dw.out"]),
        event(2, "COMPLETE", 5, &[], &[]),
        event(3, "START", 6, &["dw.broken"], &["dw.out"]),
        event(3, "FAIL", 7, &[], &[]),
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..5 {
        let server = Server::start();
        let mut sent = [events.clone(), events.clone()].concat();
        random.shuffle(&mut sent);
        std::thread::scope(|scope| {
            for events in sent.chunks(7) {
                let api = server.clone();
                scope.spawn(move || {
                    events
                        .iter()
                        .for_each(|event| drop(api.post("/api/v1/lineage", event.clone())));
                });
            }
        });
        assert_eq!(server.edges("dw.out"), ["dw.a > dw.out", "dw.b > dw.out"]);
        let runs = &server.get("/api/v1/runs")["runs"];
        assert_eq!(each(runs, "state"), ["failed", "succeeded", "succeeded"]);
        assert_eq!(runs[1]["started_at"], "2024-05-02T03:03:00Z");

        let revision = server.get("/api/v1/summary")["revision"].clone();
        server.post("/api/v1/lineage/batch", sent.into());
        assert_eq!(server.get("/api/v1/summary")["revision"], revision);
    }
}

#[test]
fn a_job_that_was_retired_or_replaced_returns_with_its_next_run() {
    let server = Server::start();
    let run = |number| {
        let event = event(number, "COMPLETE", number, &["dw.a"], &["dw.out"]);
        server.post("/api/v1/lineage", event);
        assert_eq!(server.edges("dw.out"), ["dw.a > dw.out"]);
    };
    run(1);
    run(2);
    server.delete("/api/v1/jobs/openlineage:etl/load").ok();
    run(3);
    let other = json!({"project": "openlineage:etl", "name": "load", "sql": "select 1"});
    server.post("/api/v1/jobs", other);
    run(4);
}

#[test]
fn sql_is_analysed_and_other_dates_store_only_the_run() {
    let server = Server::start();
    server.submit(
        "ddl",
        "create table a (x string, dt string); create table b (y string)",
    );
    for day in 1..3 {
        let mut event = event(day, "COMPLETE", day, &["dw.a"], &["dw.b"]);
        let query = format!("insert into b select trim(x) from a where dt = '2024-05-0{day}'");
        event["job"]["facets"] = json!({"sql": {"query": query}});
        server.post("/api/v1/lineage", event);
    }
    assert_eq!(server.edges("dw.b.y"), ["dw.a.x > dw.b.y"]);
    assert_eq!(
        server.get("/api/v1/audit?action=job.update")["events"],
        json!([])
    );

    let mut model = event(3, "COMPLETE", 3, &["dw.a"], &["dw.model"]);
    model["job"]["facets"] = json!({"sql": {"query": "select x as z from dw.a"}});
    server.post("/api/v1/lineage", model);
    assert_eq!(server.edges("dw.model.z"), ["dw.a.x > dw.model.z"]);
    assert!(server.edges("dw.b.y").is_empty());
}

#[test]
fn a_dbt_models_sql_goes_before_its_column_lineage_if_it_can_be_read() {
    let server = Server::start();
    server.submit("ddl", "create table a (x string, y string)");
    let send = |run, query: &str| {
        let mut event = event(run, "COMPLETE", run, &["dw.a"], &["dw.model"]);
        event["job"]["facets"] =
            json!({"jobType": {"integration": "DBT"}, "sql": {"query": query}});
        let fields =
            json!({"z": {"inputFields": [{"namespace": HIVE, "name": "dw.a", "field": "y"}]}});
        event["outputs"][0]["facets"] = json!({"columnLineage": {"fields": fields}});
        server.post("/api/v1/lineage", event);
        assert_eq!(server.edges("dw.model.z"), ["dw.a.y > dw.model.z"]);
        each(&server.get("/api/v1/assets/dw.model")["columns"], "name")
    };
    assert_eq!(send(1, "select *, y as z from dw.a"), ["x", "y", "z"]);
    assert_eq!(send(2, "select (( from"), ["z"]);
}

#[test]
fn explicit_lineage_replaces_all_inputs_to_all_outputs() {
    let server = Server::start();
    let mut event = event(1, "COMPLETE", 1, &["dw.a", "dw.b"], &["dw.x", "dw.y"]);
    let dataset = |name| json!({"namespace": HIVE, "name": name, "type": "DATASET"});
    let mut entry = dataset("dw.x");
    entry["inputs"] = json!([dataset("dw.a"), {"type": "JOB", "namespace": "n", "name": "j"}]);
    event["job"]["facets"] = json!({"lineage": {"entries": [entry]}});
    server.post("/api/v1/lineage", event);
    assert_eq!(server.edges("dw.x"), ["dw.a > dw.x"]);
    assert_eq!(server.edges("dw.y").len(), 2);
    assert_eq!(
        server.get("/api/v1/jobs/openlineage:etl/load")["status"],
        "partial"
    );
}

#[test]
fn a_batch_keeps_its_good_events() {
    let server = Server::start();
    let fields = json!({"schema": {"fields": [{"name": "id", "type": "INT"}]}});
    let described = json!({
        "eventTime": "2024-05-02T03:00:00Z",
        "dataset": {"namespace": "mysql://root:hunter2@db", "name": "shop.sku", "facets": fields},
    });
    let too_long = event(1, "START", 1, &[&"x".repeat(2000)], &[]);
    let batch = json!([described, {"eventTime": "today"}, too_long, event(1, "DONE", 1, &[], &[])]);
    let reply = server.post("/api/v1/lineage/batch", batch);
    assert_eq!(
        reply["summary"],
        json!({"received": 4, "successful": 1, "failed": 3})
    );
    assert_eq!(
        server.get("/api/v1/assets/mysql:shop.sku")["origin"],
        "engine_event"
    );
    assert!(!server.get("/api/v1/audit").to_string().contains("hunter2"));
    server
        .call("POST", "/api/v1/lineage", json!({}))
        .refused(400, "eventTime");
}
