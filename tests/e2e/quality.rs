//! Rules that really run, on SQLite. tests/live has the same for the other engines.

use serde_json::{Value, json};

use crate::database::Session;
use crate::harness::{Api, Reply, Server, each, eventually};

pub const DAY: &str = "2024-05-02";

/// `ods` has a NULL amount on `DAY`, and `dwd` is made from it.
pub struct Shop {
    pub server: Server,
    pub data: Session,
}

impl std::ops::Deref for Shop {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.server
    }
}

impl Shop {
    pub fn open() -> Self {
        let server = Server::start();
        server.submit(
            "ddl.sql",
            "create table ods (id string, amount double, phone string, at string) partitioned by (dt string);
             create table dwd (id string, amount double) partitioned by (dt string);
             create table ads (total double) partitioned by (dt string)",
        );
        server.submit("dwd.sql", "insert overwrite table dwd partition (dt='${date}') select id, amount from ods where dt='${date}'");
        server.submit("ads.sql", "insert overwrite table ads partition (dt='${date}') select sum(amount) from dwd where dt='${date}'");
        let url = format!("sqlite://{}/dw.db", server.data.path().display());
        let mut data = Session::open(&format!("{url}?mode=rwc"));
        data.execute(
            "CREATE TABLE ods (id, amount, phone, at, dt);
             INSERT INTO ods VALUES
               ('1', 5, '138****0001', '2024-05-01 08:00:00', '2024-05-01'),
               ('2', 7, NULL,          '2024-05-02 00:00:00', '2024-05-01'),
               ('3', NULL, '13812340003', '2024-05-01 23:59:59', '2024-05-02'),
               ('4', 90, '138****0004', '2024-05-02T09:30:00', '2024-05-02'),
               ('4', -1, 'tel +86 139-1234-0005', '2024-02-30', '2024-05-02'),
               (NULL, 4, NULL, NULL, '2024-05-02');
             CREATE TABLE dwd AS SELECT id, amount, dt FROM ods WHERE amount IS NOT 90;",
        );
        server
            .call(
                "PUT",
                "/api/v1/quality/connections/file",
                json!({"url": url}),
            )
            .ok();
        Self { server, data }
    }
}

pub fn rule(name: &str, table: &str, check: Value) -> Value {
    json!({"name": name, "table": format!("dw.{table}"), "partition": "dt = '${date}'", "check": check})
}

pub fn has_amount(table: &str) -> Value {
    rule(
        &format!("{table}_amount"),
        table,
        json!({"type": "completeness", "columns": ["amount"]}),
    )
}

pub fn put(api: &Api, rule: Value) -> Reply {
    api.call(
        "PUT",
        &format!("/api/v1/quality/rules/{}", rule["name"].as_str().unwrap()),
        rule,
    )
}

pub fn run(api: &Api, rules: &[&str], date: &str) -> Value {
    api.post(
        "/api/v1/quality/runs",
        json!({"rules": rules, "date": date}),
    )
}

pub fn latest(api: &Api, rule: &str) -> Value {
    api.get(&format!("/api/v1/quality/results?rule={rule}"))["results"][0].clone()
}

pub fn gate(api: &Api, job: &str, date: &str) -> (String, String) {
    let gate = api.get(&format!("/api/v1/gate?job={job}&date={date}"));
    (
        gate["answer"].as_str().unwrap().into(),
        each(&gate["findings"], "message").join("; "),
    )
}

pub fn health(api: &Api, asset: &str, date: Value) -> Value {
    api.post(
        "/api/v1/quality/overlay",
        json!({"assets": [asset], "date": date}),
    )["assets"][0]["status"]
        .clone()
}

pub fn alerts(api: &Api) -> Vec<String> {
    each(&api.get("/api/v1/quality/alerts")["alerts"], "kind")
}

fn import(api: &Api, query: &str, text: &str) -> Reply {
    api.send(
        api.request("POST", &format!("/api/v1/quality/rules?{query}")),
        text.as_bytes(),
    )
    .unwrap()
}

#[test]
fn each_kind_of_rule_counts_its_failing_rows() {
    let mut shop = Shop::open();
    let dwd = json!({"table": "dw.dwd", "partition": "dt = '${date}'"});
    let cases = [
        (
            json!({"type": "completeness", "columns": ["id", "amount"]}),
            2,
        ),
        (
            json!({"type": "completeness", "condition": "amount > 0"}),
            2,
        ),
        (
            json!({"type": "range", "column": "amount", "min": 0, "max": 50}),
            2,
        ),
        (
            json!({"type": "pattern", "column": "phone", "regex": r"138\*{4}\d+"}),
            2,
        ),
        (
            json!({"type": "allowed_values", "column": "id", "values": [3, "it's"]}),
            2,
        ),
        (
            json!({"type": "masked", "column": "phone", "holds": "phone"}),
            2,
        ),
        (json!({"type": "schema", "types": {"at": "timestamp"}}), 2),
        (json!({"type": "drift", "column": "at"}), 3),
        (json!({"type": "uniqueness", "columns": ["id"]}), 1),
        (
            json!({"type": "accuracy", "columns": ["id", "amount"], "reference": dwd}),
            3,
        ),
        (
            json!({"type": "references", "columns": ["id", "amount"], "reference": dwd}),
            1,
        ),
    ];
    for (at, (check, _)) in cases.iter().enumerate() {
        put(&shop, rule(&at.to_string(), "ods", check.clone())).ok();
    }
    let tally = run(&shop, &[], DAY);
    // One for the partition, two for its neighbours, one for the join and one for the keys.
    assert_eq!(
        json!([tally["state"], tally["failed"], tally["queries"]]),
        json!(["done", 11, 5]),
        "{}",
        latest(&shop, "0")
    );
    for (at, (check, failed)) in cases.iter().enumerate() {
        let result = latest(&shop, &at.to_string());
        assert_eq!(
            json!([result["metrics"]["total"], result["metrics"]["failed"]]),
            json!([4.0, *failed as f64]),
            "{check}"
        );
        let listed = result["failing_rows"]
            .as_str()
            .unwrap()
            .replace("`dw`.", "");
        if !listed.contains("REGEXP") {
            shop.data.execute(&format!("CREATE TABLE n{at} (n CHECK (n = {failed})); INSERT INTO n{at} SELECT count(*) FROM ({listed})"));
        }
    }
    assert_eq!(
        shop.get("/api/v1/quality/incidents")["incidents"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(run(&shop, &[], "2024-06-01")["failed"], 11);
    assert_eq!(latest(&shop, "0")["message"], "there are no rows");
}

#[test]
fn an_incident_keeps_its_number_and_alerts_once_from_start_to_end() {
    let mut shop = Shop::open();
    put(&shop, has_amount("ods")).ok();
    put(&shop, has_amount("dwd")).ok();
    let incidents = |shop: &Api| {
        let all = shop.get("/api/v1/quality/incidents")["incidents"].take();
        let brief = |it: &Value| {
            json!([
                it["id"],
                it["state"],
                it["table"],
                each(&it["failures"], "rule")
            ])
        };
        all.as_array().unwrap().iter().map(brief).collect::<Value>()
    };
    assert_eq!(health(&shop, "dw.dwd", json!(DAY)), "not_run");
    assert_eq!(gate(&shop, "ads.sql", DAY).0, "unknown");

    run(&shop, &["dwd_amount"], DAY);
    assert_eq!(
        incidents(&shop),
        json!([[1, "open", "dw.dwd", ["dwd_amount"]]])
    );
    run(&shop, &[], DAY);
    run(&shop, &[], "2024-05-01");
    assert_eq!(
        incidents(&shop),
        json!([[1, "open", "dw.ods", ["ods_amount", "dwd_amount"]]])
    );
    assert_eq!(
        [
            health(&shop, "dw.ads", json!(DAY)),
            health(&shop, "dw.ads", json!("2024-05-01"))
        ],
        [json!("at_risk"), Value::Null]
    );
    assert_eq!(
        [
            gate(&shop, "ads.sql", DAY).0,
            gate(&shop, "ads.sql", "2024-05-01").0
        ],
        ["closed", "open"]
    );

    shop.data.execute("UPDATE ods SET amount = 1");
    run(&shop, &[], DAY);
    assert_eq!(
        incidents(&shop),
        json!([[1, "open", "dw.ods", ["dwd_amount"]]])
    );
    assert_eq!(
        [gate(&shop, "dwd.sql", DAY).0, gate(&shop, "ads.sql", DAY).0],
        ["open", "closed"]
    );
    assert_eq!(alerts(&shop), ["opened"]);

    shop.data.execute("UPDATE dwd SET amount = 1");
    run(&shop, &[], DAY);
    assert_eq!(incidents(&shop)[0][1], "resolved");
    assert_eq!(alerts(&shop), ["resolved", "opened"]);
    assert_eq!(health(&shop, "dw.dwd", json!(DAY)), "passed");
    assert_eq!(health(&shop, "dw.dwd", Value::Null), "not_run");
}

#[test]
fn a_dismissed_failure_opens_the_gate_and_a_changed_rule_has_not_run() {
    let shop = Shop::open();
    put(&shop, has_amount("ods")).ok();
    run(&shop, &[], DAY);
    assert_eq!(
        gate(&shop, "dwd.sql", DAY),
        (
            "closed".into(),
            format!(
                "ods_amount failed for {DAY}: 1 of 4 rows fail; had rows when it was checked for {DAY}"
            )
        )
    );
    shop.post("/api/v1/quality/incidents/1/dismiss", Value::Null);
    assert_eq!(gate(&shop, "dwd.sql", DAY).0, "open");
    assert_eq!(
        shop.get("/api/v1/quality/incidents/1")["state"],
        "dismissed"
    );

    run(&shop, &[], "2024-05-01");
    let mut stricter = has_amount("ods");
    stricter["check"]["columns"] = json!(["amount", "phone"]);
    put(&shop, stricter).ok();
    assert_eq!(health(&shop, "dw.ods", json!("2024-05-01")), "not_run");
    assert_eq!(
        gate(&shop, "dwd.sql", "2024-05-01"),
        (
            "unknown".into(),
            "ods_amount has not run for 2024-05-01; has rows where dt is 2024-05-01".into()
        )
    );
    assert_eq!(
        gate(&shop, "ads.sql", "2024-05-09"),
        ("closed".into(), "has no rows where dt is 2024-05-09".into())
    );
}

#[test]
fn the_gate_cannot_tell_for_a_job_that_may_have_other_inputs() {
    let shop = Shop::open();
    let copy = "insert into undefined select id from ods where dt = '${date}'";
    shop.submit("loose.sql", copy);
    shop.submit("broken.sql", &format!("{copy}; insert into ads selct"));
    assert_eq!(
        [
            gate(&shop, "loose.sql", DAY).0,
            gate(&shop, "broken.sql", DAY).0
        ],
        ["open", "unknown"]
    );
}

#[test]
fn a_hook_or_a_schedule_runs_a_rule_once_whatever_the_replicas() {
    let shop = Shop::open();
    let replica = shop.server.replica();
    put(&shop, has_amount("dwd")).ok();
    put(&shop, has_amount("ods")).ok();
    let report =
        |state| json!({"id": "r1", "job": "dwd.sql", "state": state, "date": "2024-05-01"});
    shop.post("/api/v1/runs", report("running"));
    assert_eq!(gate(&shop, "ads.sql", "2024-05-01").0, "closed");
    for api in [&*shop.server, replica.as_deref().unwrap_or(&shop)] {
        api.post("/api/v1/runs", report("succeeded"));
    }
    eventually(|| gate(&shop, "ads.sql", "2024-05-01").0 == "open");

    let mut scheduled = has_amount("ods");
    scheduled["schedule"] = json!({"daily_at": "03:00", "days_back": 0});
    put(&shop, scheduled).ok();
    shop.server
        .execute("UPDATE quality_rules SET due_at = 1 WHERE due_at IS NOT NULL");
    eventually(|| !latest(&shop, "ods_amount").is_null());
    assert_eq!(
        each(&shop.get("/api/v1/quality/runs")["runs"], "started_by"),
        ["schedule", "hook"]
    );
    assert_eq!(
        each(&shop.get("/api/v1/quality/results")["results"], "rule"),
        ["ods_amount", "dwd_amount"]
    );
}

#[test]
fn a_file_of_rules_is_taken_whole_or_not_at_all() {
    let shop = Shop::open();
    let one = |name: &str, column: &str| {
        format!(
            "- {{name: {name}, table: DW.ODS, check: {{type: completeness, columns: [{column}]}}}}\r\n"
        )
    };
    let names = || each(&shop.get("/api/v1/quality/rules")["rules"], "name");
    import(
        &shop,
        "set=f",
        &format!("rules:\n{}{}", one("a", "id"), one("b", "idd")),
    )
    .refused(400, "rule b: dw.ods has no column `idd`");
    import(&shop, "set=f", "rules:\n- {name: a, tabel: dw.ods}")
        .refused(400, "unknown field `tabel`");
    import(&shop, "set=f&prune=true", "").refused(400, "rules");
    assert_eq!(names(), [""; 0]);

    let file = format!("\u{feff}rules:\r\n{}{}", one("a", "ID"), one("b", "amount"));
    let revision = import(&shop, "set=f", &file).ok()["revision"].take();
    assert_eq!(import(&shop, "set=f", &file).ok()["revision"], revision);
    put(&shop, has_amount("ods")).ok();
    import(
        &shop,
        "set=f&prune=true",
        &format!("rules:\n{}", one("b", "amount")),
    )
    .ok();
    assert_eq!(names(), ["b", "ods_amount"]);
    assert_eq!(
        each(
            &shop.get("/api/v1/audit?asset=dw.ods&limit=2")["events"],
            "action"
        ),
        ["rule.delete", "rule.create"]
    );
}
