//! Runs `tests/fixtures/*.sql`. A case is a line `-- dialect: title`, some SQL, and the lines of
//! its result after `--> `. `UPDATE_FIXTURES=1` writes the results, for you to review in the diff.

use std::fs;
use std::path::Path;

use catchment_model::Resolution;
use catchment_sql::Dialect;

use crate::{render, support};

pub struct Case {
    pub heading: String,
    pub dialect: Dialect,
    pub sql: String,
    expected: Vec<String>,
}

fn path(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{name}.sql"))
}

pub fn cases(name: &str) -> Vec<Case> {
    let text = fs::read_to_string(path(name)).unwrap();
    let case = |block: &str| {
        let (heading, rest) = block.split_once('\n').unwrap();
        let (expected, sql): (Vec<_>, Vec<_>) =
            rest.lines().partition(|line| line.starts_with("--> "));
        let dialect = heading["-- ".len()..]
            .split(':')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        Case {
            heading: heading.to_owned(),
            dialect,
            sql: sql.join("\n"),
            expected: expected.iter().map(|line| line[4..].to_owned()).collect(),
        }
    };
    text.trim().split("\n\n").map(case).collect()
}

pub fn check(name: &str, result: impl Fn(&Case) -> Vec<String>) {
    let mut cases = cases(name);
    let mut wrong = Vec::new();
    for case in &mut cases {
        let got = result(case);
        if got != case.expected {
            wrong.push(format!(
                "{}\n expected {:#?}\n got {got:#?}",
                case.heading, case.expected
            ));
        }
        case.expected = got;
    }
    if std::env::var_os("UPDATE_FIXTURES").is_some() {
        let block = |case: &Case| {
            format!(
                "{}\n{}\n{}",
                case.heading,
                case.sql,
                case.expected
                    .iter()
                    .map(|line| format!("--> {line}\n"))
                    .collect::<String>()
            )
        };
        return fs::write(
            path(name),
            cases.iter().map(block).collect::<Vec<_>>().join("\n"),
        )
        .unwrap();
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn check_resolved(name: &str, render: fn(&Resolution) -> Vec<String>) {
    check(name, |case| {
        render(&support::resolve(&case.sql, case.dialect))
    });
}

#[test]
fn hive_spark_and_trino() {
    check_resolved("hive", render::sources);
    check_resolved("spark", render::sources);
    check_resolved("trino", render::sources);
}

#[test]
fn other_dialects() {
    check_resolved("dialects", render::sources);
}

#[test]
fn what_edges_say() {
    check_resolved("edges", render::edges);
}

#[test]
fn definitions_and_scripts() {
    check_resolved("definitions", render::definitions);
}

#[test]
fn missing_schemas_and_faults() {
    check_resolved("doubts", render::definitions);
}

#[test]
fn lint_findings() {
    check_resolved("lint", |resolution| {
        let line = |finding: &catchment_model::Finding| {
            let (start, end) = finding.highlight.unwrap();
            format!(
                "{:?} at `{}`: {}",
                finding.flaw,
                &finding.excerpt[start as usize..end as usize],
                finding.message
            )
        };
        resolution.findings.iter().map(line).collect()
    });
}
