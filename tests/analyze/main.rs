//! `catchment analyze`, `lint` and `review`, run as a user runs them.

mod checks;

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

const SCRIPT: &str = "#!/bin/bash\n# 每日\nhive -e \"\ncreate table dw.t as\nselect -a as x, '中文' as y from dw.s\"\n";

fn run(folder: &Path, arguments: &[&str]) -> Output {
    catchment(folder, &[&["analyze"], arguments].concat())
}

fn catchment(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_catchment"))
        .env_remove("CATCHMENT_TOKEN")
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap()
}

fn write(folder: &Path, files: &[(&str, impl AsRef<[u8]>)]) {
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn analyze(files: &[(&str, &[u8])], arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), files);
    let output = run(folder.path(), &[&["."], arguments].concat());
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn as_json(files: &[(&str, &[u8])], arguments: &[&str]) -> Value {
    serde_json::from_str(&analyze(
        files,
        &[&["--format", "json"], arguments].concat(),
    ))
    .unwrap()
}

#[test]
fn the_example_traces_mysql_to_a_chart_and_to_a_cube() {
    let output = run(
        Path::new(env!("CARGO_MANIFEST_DIR")),
        &["examples/shop", "--format", "json"],
    );
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["diagnostics"], json!([]));
    let upstream = |column: &str| {
        let (mut found, mut to_visit) = (BTreeSet::new(), vec![column.to_owned()]);
        while let Some(column) = to_visit.pop() {
            let sources = report["columns"][&column].as_array().into_iter().flatten();
            to_visit.extend(
                sources
                    .map(|source| source.as_str().unwrap().to_owned())
                    .filter(|source| found.insert(source.clone())),
            );
        }
        found
    };
    let (chart, cube) = (
        upstream("superset:各省销售额.sales_30d"),
        upstream("kylin:order_cube.order_amount"),
    );
    for column in [
        "mysql:shop.order_info.final_amount",
        "shop.ods_order_info.final_amount",
    ] {
        assert!(
            chart.contains(column) && cube.contains(column),
            "{column}: {chart:?} {cube:?}"
        );
    }
    for column in [
        "shop.ads_area_sale.order_amount_30d",
        "mysql:shop_report.ads_area_sale.order_amount_30d",
    ] {
        assert!(chart.contains(column), "{column}: {chart:?}");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let clean = as_json(&[("job.sh", SCRIPT.as_bytes())], &[]);
    assert_eq!(
        clean["columns"],
        json!({"dw.t.x": ["dw.s.a"], "dw.t.y": []})
    );
    let windows = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n"));
    let clutter: [(&str, &[u8]); 6] = [
        ("作业 一/每日 JOB.SH", windows.as_bytes()),
        ("logo.png", b"\x89PNG\0\xff"),
        ("tool", b"\x7fELF\0\xff"),
        ("old.zip", b"PK broken"),
        ("package.json", b"{ not json"),
        (
            ".git/hooks/x.sql",
            b"create table hidden as select a from s",
        ),
    ];
    let found = as_json(&clutter, &[]);
    assert_eq!(
        (&found["columns"], &found["jobs"]),
        (
            &clean["columns"],
            &json!({"作业 一/每日 JOB.SH": "complete"})
        )
    );
}

#[test]
fn gbk_needs_its_option_and_the_message_says_so() {
    let bytes = encoding_rs::GBK.encode(SCRIPT).0;
    let message = as_json(&[("job.sh", &bytes)], &[])["diagnostics"][0]["message"].to_string();
    assert!(
        message.contains("job.sh") && message.contains("--encoding"),
        "{message}"
    );
    assert_eq!(
        as_json(&[("job.sh", &bytes)], &["--encoding", "gbk"])["writes"],
        json!(["dw.t"])
    );
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (outside, project) = (
        folder.path().join("outside.sql"),
        folder.path().join("project"),
    );
    fs::create_dir(&project).unwrap();
    fs::write(&outside, "create table t as select a from s").unwrap();
    std::os::unix::fs::symlink(&outside, project.join("link.sql")).unwrap();
    fs::write(
        project.join("job.sh"),
        format!(
            "hive -f ../outside.sql; hive -f link.sql; hive -f {}",
            outside.display()
        ),
    )
    .unwrap();
    let report: Value =
        serde_json::from_slice(&run(&project, &[".", "--format", "json"]).stdout).unwrap();
    assert_eq!(
        (&report["writes"], &report["jobs"]),
        (&json!([]), &json!({"job.sh": "opaque"}))
    );
}

#[test]
fn an_azkaban_zip_is_read_as_a_folder() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("a.job", "type=command\ncommand=hive -d db=${db} -f a.hql"),
        ("a.hql", "create table ${db}.t as select a from s"),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let report = as_json(
        &[("flow.zip", &archive.finish().unwrap().into_inner())],
        &["--var", "db=dw", "--default-schema", "ods"],
    );
    assert_eq!(report["columns"], json!({"dw.t.a": ["ods.s.a"]}));
}

#[test]
fn text_points_into_the_source() {
    let printed = analyze(
        &[(
            "a.sql",
            "create table s (a int);\ncreate table t as select '中', b from s;".as_bytes(),
        )],
        &[],
    );
    let lines: Vec<_> = printed
        .lines()
        .skip_while(|line| *line != "  --> a.sql:2")
        .take(3)
        .collect();
    assert_eq!(
        lines[1..],
        [
            "   | create table t as select '中', b from s;",
            "   |                                ^"
        ],
        "{printed}"
    );
}

#[test]
fn names_and_expressions_stay_text_in_each_format() {
    let files = [
        ("job.sh", SCRIPT.as_bytes()),
        ("b.sql", b"create table `a\"]<b>` as select x from dw.t"),
    ];
    assert!(
        analyze(&files, &["--format", "csv"])
            .contains("dw.t,x,dw.s,a,transformation,certain,'-a,job.sh,job.sh,5")
    );
    let mermaid = analyze(&files, &["--format", "mermaid"]);
    assert!(
        mermaid.contains("n1[\"default.a#34;#93;#60;b#62;\"]") && mermaid.contains("n2 --> n3"),
        "{mermaid}"
    );
    let dot = analyze(&files, &["--format", "dot", "--columns"]);
    assert!(
        dot.contains("label=\"default.a\\\"]<b>\";") && dot.contains("n3 -> n1;"),
        "{dot}"
    );
}
