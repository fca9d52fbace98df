//! The log lines of Hive's `LineageLogger`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use catchment_model::{Certainty, RowKind, StepKind, ValueKind};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::facts::{Flow, Seen, Source};
use super::statement::Statement;
use super::{Reported, Reports, digest};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    user: Option<String>,
    /// When the query began, in seconds.
    timestamp: i64,
    /// In milliseconds.
    #[serde(default)]
    duration: i64,
    query_text: String,
    edges: Vec<Edge>,
    vertices: Vec<Vertex>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edge {
    sources: Vec<u32>,
    targets: Vec<u32>,
    expression: Option<String>,
    edge_type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Vertex {
    id: u32,
    vertex_type: String,
    vertex_id: String,
}

/// Of one request. An edge joins all its sources to all its targets, so a short line can make many.
const MAX_BYTES: usize = 1 << 30;

pub fn translate(log: &str, source: &str) -> Reports {
    let mut room = MAX_BYTES;
    Reports::from_log(log, "\"queryText\"", |event, reports| {
        statement(event, source, &mut room)?.add_to(reports);
        Ok(())
    })
}

fn statement(event: Event, source: &str, room: &mut usize) -> Result<Statement, String> {
    let vertices = event.vertices.iter();
    let stored: HashMap<_, _> = vertices
        .filter_map(|v| Some((v.id, v.stored(source)?)))
        .collect();
    let mut reads: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let mut flows: BTreeMap<_, Flow> = BTreeMap::new();
    for edge in event.edges.iter().filter(|edge| !edge.gathers_statistics()) {
        let sources = || edge.sources.iter().filter_map(|id| stored.get(id));
        for (table, column) in sources() {
            reads
                .entry(table.clone())
                .or_default()
                .extend(column.map(String::from));
        }
        let columns = || sources().filter_map(|(table, column)| Some((table.clone(), (*column)?)));
        let targets = edge.targets.iter().filter_map(|id| stored.get(id));
        let tables = BTreeSet::from_iter(targets.clone().map(|(table, _)| table));
        let is_predicate = edge.edge_type == "PREDICATE";
        let copies = if is_predicate {
            tables.len()
        } else {
            edge.targets.len()
        };
        let bytes = size_of::<Source>() + edge.expression.as_ref().map_or(0, String::len);
        let left = room.checked_sub(bytes.saturating_mul(copies * edge.sources.len()));
        *room =
            left.ok_or("the edges of one request may take 1 GiB; send fewer lines at a time")?;
        for &table in &tables {
            let flow = flows.entry(table).or_default();
            // One statement may fill several tables, each from some of its inputs.
            let inputs = flow.datasets.get_or_insert_default();
            inputs.extend(sources().map(|(table, _)| table.clone()));
            inputs.sort();
            inputs.dedup();
            // Hive leaves out the sources that are temporary tables.
            flow.has_gaps |= edge.sources.is_empty() && edge.expression.is_none();
        }
        if is_predicate {
            for table in tables {
                let rows = columns().map(|(table, column)| (table, column.into(), RowKind::Filter));
                flows.entry(table).or_default().rows.extend(rows);
            }
            continue;
        }
        for (table, target) in targets {
            let sources = columns().map(|(dataset, column)| Source {
                dataset,
                column: column.into(),
                kind: edge
                    .expression
                    .as_ref()
                    .map_or(ValueKind::Identity, |_| ValueKind::Transformation),
                expression: edge.expression.clone().unwrap_or_default(),
                certainty: edge.certainty(),
            });
            let written = target.map(|target| (target.to_owned(), sources.collect()));
            flows.entry(table).or_default().columns.extend(written);
        }
    }
    let words = event.query_text.split_whitespace().take(4);
    let words = Vec::from_iter(words.map(str::to_lowercase));
    let kind = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["create", "temporary", ..] => {
            flows.clear();
            StepKind::Query
        }
        ["create" | "alter", "view", ..] | ["create", "or", "replace", "view"] => {
            StepKind::CreateView
        }
        ["create", "table", ..] | ["create", "external", ..] => StepKind::CreateTable,
        _ => StepKind::Insert,
    };
    let output = |(table, flow): (&Reported, _)| Seen {
        lineage: Some(flow),
        ..Seen::named(table.clone())
    };
    let started_at = Timestamp::from_second(event.timestamp).map_err(|e| e.to_string())?;
    let ended_at = started_at.checked_add(SignedDuration::from_millis(event.duration));
    Ok(Statement {
        engine: "hive",
        id: digest(&(
            source,
            &event.user,
            event.timestamp,
            event.duration,
            &event.query_text,
        )),
        kind,
        user: event.user,
        sql: Some(event.query_text),
        started_at: Some(started_at),
        ended_at: ended_at.map_err(|e| e.to_string())?,
        reads,
        outputs: flows.into_iter().map(output).collect(),
    })
}

impl Edge {
    /// Hive 3 adds such edges to each insert, and in a multiple insert gives them the wrong target.
    fn gathers_statistics(&self) -> bool {
        let expression = self.expression.as_deref().unwrap_or_default();
        expression.starts_with("compute_stats(")
    }

    /// For a window function, Hive names every column of its input as a source.
    fn certainty(&self) -> Certainty {
        let expression = self.expression.as_deref().unwrap_or_default();
        match expression.contains("(tok_windowspec") {
            true => Certainty::Approximate,
            false => Certainty::Certain,
        }
    }
}

impl Vertex {
    /// Its table and column. None for a query's result, and for the tables that stand for `VALUES`.
    fn stored(&self, source: &str) -> Option<(Reported, Option<&str>)> {
        let mut parts = self.vertex_id.splitn(3, '.');
        let (schema, table, column) = (parts.next()?, parts.next()?, parts.next());
        let is_made_up = schema == "_dummy_database" || table.starts_with("values__tmp__table__");
        let is_stored = column.is_some() == (self.vertex_type == "COLUMN") && !is_made_up;
        is_stored.then(|| (Reported::table(source, [schema, table]), column))
    }
}
