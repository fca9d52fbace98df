//! Files that use one another, and the settings.

use catchment_jobs::{JobKind, JobStatus, Settings};
use catchment_model::Cause;

use crate::project;

const COPY: &str = "create table ${hivevar:db}.t as select a from dw.s";

#[test]
fn a_called_file_has_its_callers_variables_and_is_no_job_itself() {
    let found = project(&[
        (
            "bin/run.sh",
            "cd \"$(dirname \"$0\")\"\n. ../conf/env.sh\nhive --hivevar db=$DB -f /opt/etl/sql/copy.hql",
        ),
        ("conf/env.sh", "DB=dm"),
        ("sql/copy.hql", COPY),
        ("old/copy.hql", "select 1"),
    ]);
    assert_eq!(found.names(), ["bin/run.sh", "old/copy.hql"]);
    assert_eq!(found.flows(), ["dm.t <- dw.s"]);
    assert_eq!(&*found.steps().next().unwrap().place.file, "sql/copy.hql");
}

#[test]
fn a_file_that_is_missing_or_ambiguous_makes_an_opaque_job() {
    for path in ["/opt/x/copy.hql", "../../gone.hql"] {
        let found = project(&[
            ("run.sh", &format!("hive -f {path}")),
            ("a/copy.hql", "select 1"),
            ("b/copy.hql", "select 2"),
        ]);
        assert_eq!(
            JobStatus::of(&found.resolved[2].resolution),
            JobStatus::Opaque,
            "{path}"
        );
    }
}

#[test]
fn a_script_is_its_own_job_unless_its_caller_tells_it_what_to_do() {
    let found = project(&[
        (
            "all.sh",
            "dwd.sh all 2024-05-01\nsh ./copy.sh x\nsh ./copy.sh y\nsh all.sh",
        ),
        (
            "dwd.sh",
            "case $1 in all) hive -e \"create table d as select a from s where dt = '$2'\" ;; esac",
        ),
        ("copy.sh", "hive -e \"create table $1 as select a from d\""),
    ]);
    assert_eq!(found.names(), ["all.sh", "dwd.sh"]);
    assert_eq!(found.job("all.sh").calls, ["dwd.sh"]);
    assert_eq!(
        found.flows(),
        [
            "default.d <- default.s",
            "default.x <- default.d",
            "default.y <- default.d"
        ]
    );
}

#[test]
fn a_dump_stays_in_mysql_and_its_rows_are_not_kept() {
    let dump = "CREATE TABLE `t` (`id` int) ENGINE=InnoDB;\nINSERT INTO `t` VALUES (1, 'row; \\' one'),\n(2, 'row two');INSERT INTO `t` (`id`) VALUES ('row 3');\nCREATE TABLE `u` (`id` int);";
    let found = project(&[
        ("dump.sql", dump),
        ("rows.sql", "INSERT INTO `t` VALUES ('row 4');"),
    ]);
    let defined = found.resolved[0]
        .resolution
        .definitions
        .iter()
        .map(|table| (table.dataset.to_string(), table.place.line));
    assert_eq!(
        defined.collect::<Vec<_>>(),
        [
            ("mysql:default.t".to_owned(), 1),
            ("mysql:default.u".to_owned(), 4)
        ]
    );
    assert!(!serde_json::to_string(&found.jobs).unwrap().contains("row"));
}

#[test]
fn settings_hold_by_path() {
    let toml = r#"
        default_schema = "dw"
        skip = ["tmp"]
        [[paths]]
        match = "crm/**"
        source = "crm"
        dialect = "mysql"
        default_schema = "sales"
        kind = "backfill"
        variables = { n = 7 }
    "#;
    let sql = "create table t${n} as select a from s";
    let found = project(&[
        ("catchment.toml", toml),
        ("crm/a.sql", sql),
        ("x/tmp/b.sql", sql),
        ("dim_init.sql", "create table t as select a from s"),
    ]);
    assert_eq!(
        found.flows(),
        ["crm:sales.t7 <- crm:sales.s", "dw.t <- dw.s"]
    );
    assert_eq!(
        found.jobs.iter().map(|job| job.kind).collect::<Vec<_>>(),
        [JobKind::Backfill, JobKind::Initial]
    );
}

#[test]
fn a_misspelt_setting_is_refused_by_name() {
    assert!(
        Settings::parse("default_shema = 'dw'")
            .unwrap_err()
            .to_string()
            .contains("default_shema")
    );
    assert!(
        Settings::parse("dialect = 'hivee'")
            .unwrap_err()
            .to_string()
            .contains("hivee")
    );
}

#[test]
fn opaque_code_and_wrappers_can_be_declared() {
    let script = (
        "run.sh",
        "/opt/wait.sh events\nsync.sh --table=users\nrun_sql -q 'create table a as select x from b'\nspark-submit --class Rank app.jar",
    );
    assert_eq!(
        project(&[script])
            .causes()
            .iter()
            .filter(|cause| **cause == Cause::OpaqueCode)
            .count(),
        3
    );
    let toml = r#"
        [commands]
        "wait.sh" = { waits_for = ["ods.$1"] }
        "sync.sh" = { reads = ["mysql:shop.${table}"], writes = ["ods.${table}"] }
        run_sql = { sql = "${q}" }
        [[paths]]
        match = "run.sh"
        reads = ["dw.sales"]
        writes = ["ads.rank"]
    "#;
    let found = project(&[script, ("catchment.toml", toml)]);
    assert_eq!(
        found.flows(),
        [
            "ads.rank <- dw.sales",
            "default.a <- default.b",
            "ods.users <- mysql:shop.users"
        ]
    );
    assert_eq!(found.jobs[0].waits_for[0].to_string(), "ods.events");
}

#[test]
fn markdown_is_read_on_request_and_yields_to_real_ddl() {
    let manual = "Log in as root, hunter2.\n```sql\nuse dw;\n```\n1. Then:\n   ```sql\n   create table s (a int, b int);\n   create table t (old int);\n   ```\n```bash\nstart.sh\nhive -e 'insert into dw.u select b from dw.s'\n```\n";
    let files = [
        ("README.md", manual),
        (
            "t.sql",
            "create table dw.t (new int); create table dw.u (x int)",
        ),
    ];
    assert_eq!(project(&files).names(), ["t.sql"]);
    let found = project(&[files[0], files[1], ("catchment.toml", "markdown = true")]);
    assert_eq!(found.edges(), ["dw.u.x <- dw.s.b"]);
    let reader = project(&[
        files[0],
        files[1],
        ("v.sql", "create table v as select * from dw.t"),
        ("catchment.toml", "markdown = true"),
    ]);
    assert_eq!(reader.edges()[0], "default.v.new <- dw.t.new");
    assert_eq!(found.steps().next().unwrap().place.line, 12);
    let shown = &found.jobs[0].files[0].text;
    assert!(!shown.contains("hunter2") && shown.lines().nth(11).unwrap().starts_with("hive"));
}

#[test]
fn sql_that_is_named_as_a_script_is_read_as_sql() {
    assert_eq!(
        project(&[("notes.sh", "-- once\ncreate table t as select a from s;")]).flows(),
        ["default.t <- default.s"]
    );
}

#[test]
fn of_namesakes_the_one_beside_the_script_is_meant_and_a_backup_is_not() {
    let found = project(&[
        (
            "a/run.sh",
            "hive -d db=a -f /srv/x.sql; hive -d db=a -f /srv/y.sql",
        ),
        ("a/x.sql", "create table ${db}.beside as select k from s"),
        ("b/x.sql", "select 1"),
        ("b/y.sql", "create table ${db}.live as select k from s"),
        ("b/bak/y.sql", "select 2"),
    ]);
    assert_eq!(
        found.flows(),
        ["a.beside <- default.s", "a.live <- default.s"]
    );
}

#[test]
fn a_missing_starter_is_opaque_if_it_is_told_of_data() {
    let found = project(&[
        ("a.sh", "start-dfs.sh"),
        ("b.sh", "start-copy.sh ads_sales"),
    ]);
    assert_eq!(
        (found.names(), found.causes()),
        (vec!["b.sh"], vec![Cause::OpaqueCode])
    );
}

#[test]
fn scripts_that_tell_one_another_what_to_do_come_to_an_end() {
    let script =
        |other: &str| format!("sh {other} told; hive -e \"select '{other}' from ${{1:-t}}\"");
    let found = project(&[("a.sh", &script("b.sh")), ("b.sh", &script("a.sh"))]);
    assert!(!found.causes().contains(&Cause::LimitExceeded));
    assert!(
        found.sql().contains(&"select 'a.sh' from told".to_owned()),
        "{:?}",
        found.sql()
    );
}
