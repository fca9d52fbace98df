use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{Api, PASSWORD, Server, each, load_orders};

/// Checks the whole log as docs/audit.md describes it, and returns the last revision.
pub fn assert_chained(api: &Api) -> i64 {
    let (mut previous, mut revision) = (String::new(), 0);
    let events = api.all("/api/v1/audit?limit=200", "events", "before");
    for (sequence, event) in (1..).zip(events.iter().rev()) {
        let own_revision = event["revision"].as_i64().unwrap();
        assert!(
            [revision, revision + 1].contains(&own_revision),
            "a gap before {event}"
        );
        revision = own_revision;
        let text = |field: &str| match &event[field] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            json => json.to_string(),
        };
        let time = text("time").parse::<jiff::Timestamp>().unwrap();
        let mut hash = Sha256::new();
        for number in [sequence, revision, time.as_microsecond()] {
            hash.update(number.to_be_bytes());
        }
        let fields = ["actor", "action", "subject", "assets", "before", "after"].map(text);
        for field in [previous].into_iter().chain(fields) {
            hash.update((field.len() as u64).to_be_bytes());
            hash.update(field);
        }
        previous = hex::encode(hash.finalize());
        assert_eq!(event["hash"], previous);
    }
    revision
}

#[test]
fn each_change_has_its_actor_and_what_it_changed() {
    let server = Server::start();
    server.submit("ddl", "create table t (a int, b int)");
    let steward = server.with_role("steward");
    let revision = steward.submit("ddl", "create table t (a int, b string)")["revision"].clone();

    let events = &server.get("/api/v1/audit?asset=dw.t.b&actor=token:steward")["events"];
    assert_eq!(each(events, "action"), ["asset.update", "job.update"]);
    assert_eq!(events[0]["revision"], revision);
    assert_eq!(each(&events[0]["before"]["columns"], "data_type"), ["int"]);
    assert_eq!(
        each(&events[0]["after"]["columns"], "data_type"),
        ["string"]
    );
    assert_eq!(
        [
            &events[1]["before"]["version"],
            &events[1]["after"]["version"]
        ],
        [1, 2]
    );

    let log = server.get("/api/v1/audit").to_string();
    for secret in [PASSWORD, steward.token.as_ref().unwrap(), "$argon2"] {
        assert!(!log.contains(secret));
    }
    assert_eq!(assert_chained(&server), revision);
}

#[test]
fn events_are_found_by_revision_and_time() {
    let server = Server::start();
    load_orders(&server);
    let subjects = |query: &str| {
        let page = server.get(&format!("/api/v1/audit?action=job.create&{query}"));
        each(&page["events"], "subject")
    };
    assert_eq!(subjects("from=3&to=3"), ["default/dwd/order.sql"]);
    let time = &each(&server.get("/api/v1/audit?from=3&to=3")["events"], "time")[0];
    assert_eq!(
        subjects(&format!("from={time}&to={time}")),
        ["default/dwd/order.sql"]
    );
    assert!(subjects("to=2020-01-01T00:00:00+08:00").is_empty());
    server
        .try_get("/api/v1/audit?from=yesterday")
        .refused(400, "neither a revision nor a time");
}

#[test]
fn concurrent_writes_take_one_revision_each_and_refused_ones_none() {
    let server = Server::start();
    let write = |writer: usize| {
        let revisions = (0..10).map(|round| {
            let refused = server.call("PUT", "/api/v1/users/admin", json!({"role": "viewer"}));
            refused.refused(409, "last admin");
            let sql = format!("create table t{writer}_{round} as select * from t0_0");
            server.submit(&format!("{writer}/{round}"), &sql)["revision"]
                .as_i64()
                .unwrap()
        });
        revisions.collect::<Vec<_>>()
    };
    let mut revisions: Vec<_> = std::thread::scope(|scope| {
        let writers = [1, 2, 3, 4, 5, 6].map(|writer| scope.spawn(move || write(writer)));
        writers
            .into_iter()
            .flat_map(|writer| writer.join().unwrap())
            .collect()
    });
    revisions.sort();
    assert_eq!(revisions, Vec::from_iter(2..62));
    assert_eq!(assert_chained(&server), 61);
}

#[test]
fn an_export_has_every_event_and_no_formula() {
    let server = Server::start();
    let tables: String = (0..1100)
        .map(|at| format!("create table t{at} (a int);"))
        .collect();
    server.post(
        "/api/v1/jobs",
        json!({"project": "=cmd", "name": "ddl", "sql": tables}),
    );
    let export = |query: &str| server.get(&format!("/api/v1/audit/export?{query}"));

    let lines = export("format=jsonl");
    let lines = lines
        .as_str()
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    assert_eq!(
        lines.collect::<Vec<Value>>(),
        server.all("/api/v1/audit?limit=900", "events", "before")
    );

    let file = export("actor=admin");
    let mut reader = csv::Reader::from_reader(file.as_str().unwrap().as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 1101);
    let sign_ins = server.get("/api/v1/decisions/export?action=sign_in");
    assert!(
        sign_ins
            .as_str()
            .unwrap()
            .contains(",admin,admin,sign_in,,true,"),
        "{sign_ins}"
    );
    assert_eq!(&rows[1100][5], "'=cmd/ddl");
    server
        .try_get("/api/v1/audit/export?from=yesterday")
        .refused(400, "neither");
}

#[test]
fn verification_finds_what_was_altered_removed_or_cut_off() {
    let server = Server::start();
    load_orders(&server);
    let verify = |arguments: &[&str], status, words: &str| {
        let output = server
            .tool("audit")
            .arg("verify")
            .args(arguments)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains(words), "{text}");
    };
    let verdict = server.get("/api/v1/audit/verify");
    let (head, last) = (
        verdict["head"].as_str().unwrap(),
        verdict["events"].as_i64().unwrap(),
    );
    verify(&["--head", head], 0, head);
    verify(
        &["--decisions-head", &format!("9:{}", "0".repeat(64))],
        1,
        "decision log is not whole",
    );
    verify(&["--head", "nonsense"], 2, "NUMBER:HASH");
    verify(
        &["--head", &format!("2:{}", "0".repeat(64))],
        1,
        "rewritten",
    );

    server.execute(&format!(
        "DELETE FROM events WHERE sequence = {last}; DELETE FROM event_assets WHERE sequence = {last}"
    ));
    verify(&[], 1, "cut off");
    let before = format!("(SELECT hash FROM events WHERE sequence = {last} - 1)");
    server.execute(&format!(
        "UPDATE head SET sequence = {last} - 1, hash = {before}"
    ));
    verify(&[], 0, "whole");
    verify(&["--head", head], 1, "cut off");

    server.execute("DELETE FROM event_assets WHERE asset = 'dw.ods_order'");
    verify(&[], 1, "index of events by asset");
    server.execute("DELETE FROM events WHERE sequence = 4");
    verify(&[], 1, "event 4 was removed");
    server.execute("UPDATE events SET actor = 'nobody' WHERE sequence = 2");
    verify(&[], 1, "event 2 was altered");
}
