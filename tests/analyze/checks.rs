use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::{catchment, write};

const DDL: &str = "create table s (a int, b int) comment 'x'; create table t (a int) comment 'x'";
const JOB: (&str, &str) = (
    "每日 任务.sql",
    "insert into t\nselect a from s where b > 0",
);

/// The exit status, and all that was printed.
fn said(folder: &Path, arguments: &str) -> (i32, String) {
    let output = catchment(folder, &Vec::from_iter(arguments.split(' ')));
    let text = String::from_utf8([output.stdout, output.stderr].concat());
    (output.status.code().unwrap(), text.unwrap())
}

fn json_of(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&said(folder, arguments).1).unwrap()
}

fn git(folder: &Path, arguments: &str) {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.org"]);
    let output = command
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn review_compares_two_folders_in_each_format() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write(&folder.join("old"), &[("ddl.sql", DDL), JOB]);
    write(
        &folder.join("new"),
        &[
            ("ddl.sql", &DDL.replace(", b int", ", `<b>|@x` string")),
            (JOB.0, &JOB.1.into()),
        ],
    );
    let same = said(folder, "review --base old --head old");
    assert_eq!(same, (0, "No change to any table, column or edge\n".into()));

    let (status, text) = said(folder, "review --base old --head new");
    let pointed = "error[dropped-column]: `default.s.b` is dropped, and is still used here\n  --> 每日 任务.sql:2\n";
    assert!(status == 1 && text.contains(pointed), "{text}");
    let report = json_of(folder, "review --base old --head new --format json");
    assert_eq!(report["breaks"][0]["asset"], "default.s.b");
    let (_, markdown) = said(folder, "review --base old --head new --format markdown");
    assert!(
        markdown.contains("| `added` | `default.s.<b>\\|@x` | `string` |"),
        "{markdown}"
    );
    let sarif = json_of(folder, "review --base old --head new --format sarif");
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": {"uri": "%E6%AF%8F%E6%97%A5%20%E4%BB%BB%E5%8A%A1.sql"},
            "region": {"startLine": 2, "endLine": 2},
        })
    );
}

#[test]
fn review_against_a_ref_starts_where_the_branch_did() {
    let repository = tempfile::tempdir().unwrap();
    let (top, project) = (repository.path(), &repository.path().join("etl"));
    let commit = |file: (&str, &str)| {
        write(project, &[file]);
        git(top, "add -A");
        git(top, "commit -qm change");
    };
    git(top, "init -qb main");
    write(project, &[("catchment.toml", "default_schema = 'dw'"), JOB]);
    commit(("ddl.sql", DDL));
    git(top, "branch work");
    commit(("later.sql", "create table later (k int)"));
    git(top, "checkout -q work");
    assert_eq!(
        json_of(project, "review --base main --format json")["changes"],
        json!([])
    );

    write(
        project,
        &[("ddl.sql", DDL.replace("t (a int", "t (a int, c int"))],
    );
    let sarif = json_of(top, "review --base main --head etl --format sarif");
    let result = &sarif["runs"][0]["results"][0];
    let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str();
    assert!(
        result["ruleId"] == "column-count" && uri.unwrap().starts_with("etl/"),
        "{result}"
    );
    let (status, text) = said(project, "review --base mian");
    assert!(
        status == 2 && text.contains("mian is neither a folder nor a ref"),
        "{text}"
    );
}

#[test]
fn lint_of_one_file_knows_its_project_and_fails_on_mistakes() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let files = [
        ("catchment.toml", ""),
        ("ddl.sql", DDL),
        ("wrong.sql", "insert into t select c from s"),
        ("slow.sql", "insert into t select a from s order by b"),
    ];
    write(folder, &files);
    let (status, text) = said(folder, "lint wrong.sql");
    assert!(
        status == 1
            && text.starts_with("error[unknown-column]")
            && text.contains("1 finding in 1 job"),
        "{text}"
    );
    assert_eq!(said(folder, "lint slow.sql").0, 0);
    assert_eq!(said(folder, "lint slow.sql --strict").0, 1);
    let found = json_of(folder, "lint . --only tuning --format json");
    assert_eq!(found["findings"].as_array().unwrap().len(), 1);
    assert_eq!(found["findings"][0]["rule"], "sort-without-limit");

    write(folder, &[("catchment.toml", "lint.off = ['wide']")]);
    let (status, text) = said(folder, "lint .");
    assert!(
        status == 2 && text.contains("wide is no lint rule"),
        "{text}"
    );
}

#[test]
fn the_example_has_no_mistake_and_no_missing_dependency() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (status, text) = said(
        root,
        "lint examples/shop --only mistake,missing-dependency --strict",
    );
    assert_eq!(status, 0, "{text}");
}
