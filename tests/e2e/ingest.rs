use std::fs;
use std::path::Path;
use std::process::Output;

use tempfile::TempDir;

use crate::harness::{Api, Server, catchment, each};

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("jobs")).unwrap();
    for (file, text) in [
        (
            "ddl.sql",
            "\u{feff}create table dw.a (x int);\r\ncreate table dw.b (x int);\r\n",
        ),
        (
            "jobs/每日 任务.sh",
            "APP=dw\nsql=\"\ninsert into ${APP}.b select x from ${APP}.a\"\nhive -e \"$sql\"\n",
        ),
        (
            "jobs/report.sql",
            "insert into dw.b select y from dw.elsewhere; selec 1",
        ),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    folder
}

fn try_ingest(api: &Api, folder: &Path, arguments: &[&str]) -> Output {
    let mut command = catchment();
    command.current_dir(folder).arg("ingest").args(arguments);
    command.env("CATCHMENT_URL", &api.url);
    command.envs(api.token.iter().map(|token| ("CATCHMENT_TOKEN", token)));
    command.output().unwrap()
}

#[track_caller]
fn ingest(api: &Api, folder: &Path, arguments: &[&str]) -> String {
    let output = try_ingest(api, folder, arguments);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_folder_goes_in_once_and_ends_with_coverage() {
    let (server, folder) = (Server::start(), project());
    let report = ingest(&server, folder.path(), &["."]);
    for line in [
        "revision 2: 3 new, 0 changed",
        "3 jobs: 2 complete, 1 partial",
        "dw.elsewhere (1 job)",
    ] {
        assert!(report.contains(line), "{report}");
    }
    let edge = &server.get("/api/v1/lineage?asset=dw.a.x&direction=downstream")["edges"][0];
    assert_eq!(edge["hops"][0]["place"]["file"], "jobs/每日 任务.sh");
    assert_eq!(edge["hops"][0]["place"]["line"], 3);

    let report = ingest(&server, folder.path(), &["jobs", "ddl.sql"]);
    assert!(
        report.contains("revision 2: 0 new, 0 changed, 3 unchanged"),
        "{report}"
    );
    let report = ingest(&server.with_role("hook"), folder.path(), &["."]);
    assert!(
        report.contains("3 unchanged") && report.contains("may not read"),
        "{report}"
    );
}

#[test]
fn prune_retires_only_the_projects_jobs_under_the_given_paths() {
    let (server, folder) = (Server::start(), project());
    ingest(&server, folder.path(), &["."]);
    ingest(
        &server,
        folder.path(),
        &["jobs/report.sql", "--project", "other"],
    );
    fs::remove_file(folder.path().join("jobs/report.sql")).unwrap();
    assert!(ingest(&server, folder.path(), &["jobs"]).contains("0 retired"));
    assert!(ingest(&server, folder.path(), &["jobs", "--prune"]).contains("1 retired"));
    let jobs = server.all("/api/v1/jobs?limit=1", "jobs", "after");
    assert_eq!(
        each(&jobs.into(), "name"),
        ["ddl.sql", "jobs/每日 任务.sh", "jobs/report.sql"]
    );
}

#[test]
fn a_name_steers_no_terminal_and_a_closed_pipe_is_no_failure() {
    let (server, folder) = (Server::start(), project());
    let sql = "insert into dw.b select * from `a\x1b[2j`";
    fs::write(folder.path().join("odd.sql"), sql).unwrap();
    let mut ingest = catchment();
    let token = server.token.as_ref().unwrap();
    ingest.args(["ingest", ".", "--url", &server.url, "--token", token]);
    let [mut analyze, mut completions] = [catchment(), catchment()];
    analyze.args(["analyze", ".", "--format", "dot"]);
    for command in [&mut ingest, &mut analyze] {
        let output = command.current_dir(&folder).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            said.contains("[2j (1 job)") && !said.contains('\x1b'),
            "{said:?}"
        );
    }

    let (mut verify, mut backup) = (server.tool("audit"), server.tool("backup"));
    for command in [
        &mut ingest,
        &mut analyze,
        completions.args(["completions", "bash"]),
        verify.arg("verify"),
        backup.arg(folder.path().join("backup")),
    ] {
        let (reader, unread) = std::io::pipe().unwrap();
        drop(reader);
        let output = command.stdout(unread).output().unwrap();
        assert!(output.status.success(), "{command:?}: {output:?}");
    }
}

#[test]
fn a_failure_names_its_cause() {
    let (server, folder, empty) = (Server::start(), project(), TempDir::new().unwrap());
    for (api, folder, cause) in [
        (Api::anonymous(&server.url), &folder, "set CATCHMENT_TOKEN"),
        (server.with_token("cmt_unknown"), &folder, "401"),
        (server.with_role("viewer"), &folder, "has the role viewer"),
        (Api::clone(&server), &empty, "nothing was sent or retired"),
    ] {
        let output = try_ingest(&api, folder.path(), &[".", "--prune"]);
        assert_eq!(output.status.code(), Some(2));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn jobs_are_sent_after_the_definitions_that_they_use() {
    let (server, folder) = (Server::start(), TempDir::new().unwrap());
    for (file, sql) in [
        ("a.sql", "insert into table dw.c select x from dw.b"),
        (
            "b.sql",
            "CREATE OR REPLACE VIEW `dw`.`B` AS SELECT * FROM(select * from dw.c)c",
        ),
        (
            "c.sql",
            "create external table if not exists dw.c like dw.d",
        ),
        ("d.sql", "use dw; create table d(x int)"),
    ] {
        fs::write(folder.path().join(file), sql).unwrap();
    }
    // They fill a batch, which would otherwise end before the definitions.
    for number in 0..497 {
        fs::write(
            folder.path().join(format!("c{number}.sql")),
            format!("create table t{number} (x int)"),
        )
        .unwrap();
    }
    ingest(&server, folder.path(), &["."]);
    assert_eq!(server.edges("dw.b.x&depth=1"), ["dw.c.x > dw.b.x"]);
    assert_eq!(
        server.get("/api/v1/audit?action=job.resolve")["events"],
        serde_json::json!([])
    );
}

#[test]
fn passwords_in_files_reach_no_file_log_or_reply() {
    let (mut server, folder) = (Server::start(), TempDir::new().unwrap());
    let log = server.data.path().join("server.log");
    server.restart_with(server.command().stderr(fs::File::create(&log).unwrap()));
    // They repeat nothing, so compression would leave them as they are.
    let (secret, control) = ("Zq7xWv9Kj", "Bn4mYp2Lg");
    let script = format!(
        "word={secret}1 # {control}
        mysql -uroot -p$word -e 'create table shop.a (x int)'
        sqoop import --connect 'jdbc:mysql://db/shop?password={secret}2' --password {secret}3 --table a --hive-import
        beeline -u jdbc:hive2://h -n etl -p {secret}4 -e \"selec 'password'='{secret}5'\"
        curl -u etl:{secret}6 -H 'Authorization: Bearer {secret}7' https://etl:{secret}8@example.org"
    );
    let reader = format!(
        r#"{{"name": "mysqlreader", "parameter": {{"password": "{secret}9", "column": ["x"], "connection": [{{"table": ["a"], "jdbcUrl": ["jdbc:mysql://db/shop"]}}]}}}}"#
    );
    let writer = r#"{"name": "hdfswriter", "parameter": {"path": "/raw/a"}}"#;
    let datax =
        format!(r#"{{"job": {{"content": [{{"reader": {reader}, "writer": {writer}}}]}}}}"#);
    fs::write(folder.path().join("job.sh"), &script).unwrap();
    fs::write(folder.path().join("copy.json"), datax).unwrap();

    let mut seen = ingest(&server, folder.path(), &["."]);
    let pasted = serde_json::json!({"name": "pasted.sh", "script": script});
    seen += &server.post("/api/v1/jobs", pasted).to_string();
    for path in [
        "jobs/default/job.sh",
        "jobs/default/copy.json",
        "jobs/default/pasted.sh",
        "audit",
    ] {
        seen += &server.get(&format!("/api/v1/{path}")).to_string();
    }
    assert!(seen.contains(control) && !seen.contains(secret), "{seen}");
    let files = walkdir::WalkDir::new(server.data.path())
        .into_iter()
        .flatten();
    let bytes = files.flat_map(|file| fs::read(file.path()).unwrap_or_default());
    let stored = String::from_utf8_lossy(&Vec::from_iter(bytes)).into_owned();
    assert_eq!(stored.contains(control), server.database_url().is_none());
    assert!(!stored.contains(secret));
}
