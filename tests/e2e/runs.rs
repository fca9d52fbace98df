//! Runs, from the API and from schedulers, and the tokens that report them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Api, Server, catchment, each, start_demo};

const SCRIPT: &str = r#"day=$(date -d "-1 day" +%F)
hive -e "create table if not exists dw.a (x string) partitioned by (dt string);
  create table if not exists dw.b (x string) partitioned by (dt string);
  insert overwrite table dw.b partition (dt='$day') select x from dw.a where dt='$day'""#;

/// The project `dw`, whose `bin/load.sh` is the node `load` of Azkaban's flow `daily`.
pub fn ingest_project(api: &Api) {
    let folder = TempDir::new().unwrap();
    let flow = "nodes:\n- name: load\n  type: command\n  config:\n    command: bash bin/load.sh\n";
    fs::create_dir(folder.path().join("bin")).unwrap();
    fs::write(folder.path().join("bin/load.sh"), SCRIPT).unwrap();
    fs::write(folder.path().join("daily.flow"), flow).unwrap();
    let mut ingest = catchment();
    ingest
        .args(["ingest", ".", "--project", "dw"])
        .current_dir(&folder);
    ingest
        .env("CATCHMENT_URL", &api.url)
        .env("CATCHMENT_TOKEN", api.token.as_ref().unwrap());
    assert!(ingest.output().unwrap().status.success());
}

pub fn runs_of_load(api: &Api) -> Value {
    api.all(
        "/api/v1/runs?project=dw&job=bin/load.sh&limit=2",
        "runs",
        "after",
    )
    .into()
}

fn azkaban(status: &str) -> String {
    format!("/api/v1/hooks/azkaban?project=etl&flow=daily&executionId=7&job=load&status={status}")
}

#[test]
fn runs_meet_a_job_that_comes_later_and_show_its_partitions() {
    let server = Server::start();
    for day in 1..=3 {
        let (date, end) = (
            format!("2024-05-0{day}"),
            format!("2024-06-0{day}T03:00:00Z"),
        );
        let job = "/opt/etl/bin/load.sh";
        let run =
            json!({"id": date, "job": job, "state": "succeeded", "date": date, "ended_at": end});
        server.post("/api/v1/runs", run);
    }
    assert_eq!(server.get("/api/v1/runs")["runs"][0]["jobs"], json!([]));
    ingest_project(&server);
    let runs = runs_of_load(&server);
    assert_eq!(
        each(&runs, "date"),
        ["2024-05-03", "2024-05-02", "2024-05-01"]
    );
    assert_eq!(
        runs[0]["reads"],
        json!([{"dataset": "dw.a", "partition": "dt=2024-05-03"}])
    );
    assert_eq!(
        runs[0]["writes"],
        json!([{"dataset": "dw.b", "partition": "dt=2024-05-03"}])
    );
    let nameless = json!({"id": "", "job": "a", "state": "running"});
    server
        .call("POST", "/api/v1/runs", nameless)
        .refused(400, "run's id");
}

#[test]
fn azkabans_callbacks_count_once_in_any_order() {
    let server = Server::start();
    ingest_project(&server);
    let hook = server.with_role("hook");
    hook.get(&azkaban("failed"));
    let first = runs_of_load(&server);
    hook.get(&azkaban("running"));
    hook.get(&azkaban("failed"));
    assert_eq!(each(&first, "state"), ["failed"]);
    assert_eq!(runs_of_load(&server), first);
    hook.try_get(&azkaban("%3F%7Bstatus%7D"))
        .refused(400, "not a status");
}

#[test]
fn an_azkaban_job_that_is_tried_again_ends_as_its_last_attempt() {
    let server = Server::start();
    ingest_project(&server);
    let callbacks = [
        ("running", 1),
        ("failed", 2),
        ("running", 3),
        ("succeeded", 4),
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for execution in 0..6 {
        let mut sent = [callbacks, callbacks].concat();
        random.shuffle(&mut sent);
        for (status, minute) in sent {
            let path = azkaban(status).replace("=7", &format!("={execution}"));
            let request = server.request("GET", &path.replace("daily", "daily:inner"));
            let date = format!("Thu, 02 May 2024 03:0{minute}:00 GMT");
            server.send(request.header("date", date), &[]).unwrap().ok();
        }
    }
    let runs = runs_of_load(&server);
    assert_eq!(each(&runs, "state"), ["succeeded"; 6]);
    assert_eq!(each(&runs, "started_at"), ["2024-05-02T03:01:00Z"; 6]);
    assert_eq!(each(&runs, "ended_at"), ["2024-05-02T03:04:00Z"; 6]);
}

#[test]
fn runs_are_found_by_job_and_by_dataset_and_take_no_revision() {
    let server = Server::start();
    for layer in ["ods", "dwd"] {
        let sql = format!("create table {layer} as select x from raw");
        server.submit(&format!("{layer}/load.sql"), &sql);
    }
    let revision = server.get("/api/v1/summary")["revision"].clone();
    std::thread::scope(|scope| {
        for minute in 0..30 {
            let job = if minute < 2 { "ods" } else { "dwd" };
            let run = json!({
                "id": minute.to_string(), "job": format!("/opt/{job}/load.sql"),
                "state": "succeeded", "ended_at": format!("2024-05-02T03:{minute:02}:00Z"),
            });
            let api = server.clone();
            scope.spawn(move || api.post("/api/v1/runs", run));
        }
    });
    assert_eq!(server.get("/api/v1/summary")["revision"], revision);
    let ids = |query: &str| each(&server.get(&format!("/api/v1/runs?{query}"))["runs"], "id");
    assert_eq!(ids("job=ods/load.sql&limit=1"), ["1"]);
    assert_eq!(ids("asset=dw.ods"), ["1", "0"]);
    assert_eq!(ids("asset=dw.dwd.x").len(), 28);
    assert!(ids("asset=dw.raw").is_empty());

    let assets = json!({"assets": ["dw.raw", "dw.ods", "dw.dwd", "dw.absent"]});
    let latest = &server.post("/api/v1/runs/latest", assets)["runs"];
    assert_eq!(each(latest, "asset"), ["dw.dwd", "dw.ods"]);
    assert_eq!(
        [&latest[0]["run"]["id"], &latest[1]["run"]["id"]],
        ["29", "1"]
    );
}

#[test]
fn the_demo_has_last_months_runs_and_usage() {
    let data = TempDir::new().unwrap();
    let (_demo, api) = start_demo(Some(data.path()));
    let runs = api.all("/api/v1/runs?limit=1000", "runs", "after");
    assert!(runs.iter().all(|run| run["jobs"][0]["project"] == "shop"));
    assert!(runs.iter().any(|run| run["state"] == "failed"));
    let run = &api.get("/api/v1/runs?asset=shop.ads_gmv_daycount")["runs"][0];
    let partition = format!("dt={}", run["date"].as_str().unwrap());
    assert_eq!(run["writes"][0]["partition"], partition);
    let usage = api.get("/api/v1/usage?asset=shop.ods_user_info.id_card");
    assert_eq!(each(&usage["readers"], "user"), ["marketing", "support"]);
}

#[test]
fn dolphinschedulers_alerts_are_runs_of_tasks_or_workflows() {
    let server = Server::start();
    ingest_project(&server);
    let success = json!([{
        "processId": 8, "processName": "daily-3-20240502030000123", "processState": "SUCCESS",
        "processStartTime": "2024-05-02 03:00:00", "processEndTime": "2024-05-02 03:10:00",
    }]);
    let failure = json!([{
        "workflowInstanceId": 9, "workflowInstanceName": "daily-20240503030000456",
        "taskName": "load", "taskState": "FAILURE", "taskEndTime": "2024-05-03 03:01:00",
    }]);
    let test = json!([{"message": "a test"}, {"taskName": "check", "state": 2}]);
    for message in [&failure, &success, &test, &failure] {
        let alert = json!({"title": "alert", "content": message.to_string()});
        server.post(
            "/api/v1/hooks/dolphinscheduler?timezone=Asia/Shanghai",
            alert,
        );
    }
    let runs = runs_of_load(&server);
    assert_eq!(each(&runs, "job"), ["daily/load", "daily/*"]);
    assert_eq!(
        each(&runs, "ended_at"),
        ["2024-05-02T19:01:00Z", "2024-05-01T19:10:00Z"]
    );
}

#[test]
fn a_url_token_opens_one_hook_until_it_is_revoked() {
    let server = Server::start();
    let anybody = Api::anonymous(&server.url);
    let issued = server.post(
        "/api/v1/url-tokens",
        json!({"name": "az", "purpose": "azkaban"}),
    );
    let token = issued["token"].as_str().unwrap();
    let with = |token: &str| format!("{}&token={token}", azkaban("running"));
    anybody.get(&with(token));
    assert_eq!(
        server.get("/api/v1/tokens")["tokens"][0]["purpose"],
        "azkaban"
    );
    assert!(!server.get("/api/v1/audit").to_string().contains(token));

    anybody
        .call(
            "POST",
            &format!("/api/v1/hooks/hive?token={token}"),
            json!(null),
        )
        .refused(401, "hive");
    anybody
        .try_get(&format!("/api/v1/runs?token={token}"))
        .refused(401, "Bearer");
    anybody
        .with_token(token)
        .try_get(&azkaban("running"))
        .refused(401, "not known");
    let ordinary = server.with_role("hook").token.unwrap();
    anybody.try_get(&with(&ordinary)).refused(401, "url-tokens");
    server.delete("/api/v1/tokens/az").ok();
    anybody.try_get(&with(token)).refused(401, "url-tokens");
}
