//! The tests in dbt's `run_results.json`.

use std::collections::HashMap;
use std::sync::Arc;

use catchment_model::{Dataset, Definition, SourceMap};
use catchment_sql::{Dialect, Script, accesses};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;

use super::Reported;
use crate::{Figures, Severity, Status};

#[derive(Deserialize)]
pub struct RunResults {
    metadata: Metadata,
    results: Vec<NodeResult>,
}

#[derive(Deserialize)]
struct Metadata {
    generated_at: Option<Timestamp>,
}

#[derive(Deserialize)]
struct NodeResult {
    unique_id: String,
    status: String,
    failures: Option<f64>,
    message: Option<String>,
    compiled_code: Option<String>,
}

impl RunResults {
    /// The file names no table, so a test's own SQL says which it is about. A test without any can
    /// only go to a rule that is known. Use it on a thread with [`catchment_sql::STACK_SIZE`].
    pub fn results(&self, source: &str, date: Option<Date>) -> Vec<Reported> {
        let tests = self
            .results
            .iter()
            .filter(|node| node.unique_id.starts_with("test."));
        let result = |node: &NodeResult| {
            let (status, severity) = match node.status.as_str() {
                "pass" => (Status::Passed, Severity::Error),
                "fail" => (Status::Failed, Severity::Error),
                "warn" => (Status::Failed, Severity::Warning),
                _ => (Status::Error, Severity::Error),
            };
            let figures = Figures::from_iter(node.failures.map(|n| ("failed".into(), n)));
            let reported = Reported {
                status: Some(status),
                severity: Some(severity),
                detail: node.message.clone(),
                date,
                time: self.metadata.generated_at,
                ..Reported::of(&node.unique_id, figures)
            };
            match subject(node, source) {
                Some((table, columns)) => reported.on(&table.to_string(), columns, Severity::Error),
                None => reported,
            }
        };
        tests.map(result).collect()
    }
}

/// A generic test is named for its kind, then its table, then its column.
fn subject(node: &NodeResult, source: &str) -> Option<(Dataset, Vec<String>)> {
    let sql = node.compiled_code.as_deref()?;
    let map = SourceMap::of_file(&node.unique_id.as_str().into(), sql);
    let dialect = if sql.contains('`') {
        Dialect::Spark
    } else {
        Dialect::Postgres
    };
    let script = Script {
        source,
        ..Script::new(sql, &map, dialect)
    };
    let uses = accesses(&script, &HashMap::<Dataset, Arc<Definition>>::new()).uses;
    let name = node.unique_id.split('.').nth(2)?.to_lowercase();
    let place = |table: &Dataset| {
        name.find(&format!("_{}_", table.name))
            .unwrap_or(usize::MAX)
    };
    let used = uses
        .into_iter()
        .min_by_key(|used| (place(&used.dataset), usize::MAX - used.dataset.name.len()))?;
    let rest = name.split_once(&format!("_{}_", used.dataset.name));
    // Repeated rows spoil more than their key.
    let rest = rest.filter(|(kind, _)| !kind.contains("unique"));
    let is_of_a_column = |kind: &str| {
        ["not_null", "accepted_values", "relationships"]
            .iter()
            .any(|k| kind.contains(k))
    };
    let column = rest
        .filter(|(kind, _)| is_of_a_column(kind))
        .and_then(|(_, rest)| rest.split("__").next());
    // dbt cuts long names short, so the SQL must have the word too.
    let words = sql.to_lowercase();
    let column = column.filter(|column| {
        words
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == *column)
    });
    Some((used.dataset, Vec::from_iter(column.map(String::from))))
}
