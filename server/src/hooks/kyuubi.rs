//! The events of Kyuubi's lineage plugin for Spark.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::StepKind;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::facts::{Flow, Seen, Source};
use super::statement::Statement;
use super::{Reported, Reports, digest};

/// What Kyuubi writes for `count(*)` and for inline data.
const NOT_COLUMNS: [&str; 2] = ["__count__", "__local__"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    execution_id: i64,
    /// In milliseconds.
    event_time: i64,
    lineage: Option<Lineage>,
    exception: Option<serde::de::IgnoredAny>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lineage {
    input_tables: Vec<String>,
    output_tables: Vec<String>,
    column_lineage: Vec<ColumnLineage>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ColumnLineage {
    column: String,
    original_columns: Vec<String>,
}

pub fn translate(log: &str, source: &str) -> Reports {
    Reports::from_log(log, "\"columnLineage\"", |event: Event, reports| {
        let Some(lineage) = event.lineage.filter(|_| event.exception.is_none()) else {
            return Ok(());
        };
        let statement = Statement {
            engine: "kyuubi",
            // An execution's number is unique only within one Spark application.
            id: digest(&(source, event.execution_id, event.event_time, &lineage)),
            kind: StepKind::Insert,
            user: None,
            sql: None,
            started_at: None,
            ended_at: Timestamp::from_millisecond(event.event_time).map_err(|e| e.to_string())?,
            reads: reads(&lineage, source),
            outputs: lineage
                .output_tables
                .iter()
                .map(|t| output(&lineage, t, source))
                .collect(),
        };
        statement.add_to(reports);
        Ok(())
    })
}

fn reads(lineage: &Lineage, source: &str) -> BTreeMap<Reported, BTreeSet<String>> {
    let tables = lineage
        .input_tables
        .iter()
        .filter(|t| !NOT_COLUMNS.contains(&t.as_str()));
    let mut reads: BTreeMap<_, _> = tables
        .map(|t| (dataset(t, source), BTreeSet::new()))
        .collect();
    for used in lineage
        .column_lineage
        .iter()
        .flat_map(|c| sources(c, source))
    {
        reads.entry(used.dataset).or_default().insert(used.column);
    }
    reads
}

fn output(lineage: &Lineage, table: &str, source: &str) -> Seen {
    let columns = lineage.column_lineage.iter().filter_map(|column| {
        let name = column.column.strip_prefix(table)?.strip_prefix('.')?;
        Some((name.to_owned(), sources(column, source).collect()))
    });
    let flow = Flow {
        columns: columns.collect(),
        ..Flow::default()
    };
    Seen {
        lineage: Some(flow),
        ..Seen::named(dataset(table, source))
    }
}

fn sources(column: &ColumnLineage, source: &str) -> impl Iterator<Item = Source> {
    let names = column
        .original_columns
        .iter()
        .filter_map(|name| name.rsplit_once('.'));
    names
        .filter(|(table, column)| !NOT_COLUMNS.contains(table) && !NOT_COLUMNS.contains(column))
        .map(move |(table, column)| Source::somehow(dataset(table, source), column))
}

/// A folder is named by its location in backticks.
fn dataset(name: &str, source: &str) -> Reported {
    Reported::new(source, name.trim_matches('`'))
}
