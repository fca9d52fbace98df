//! Trino's HTTP event listener.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Origin, StepKind};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::facts::{Flow, Seen, Source, column};
use super::statement::Statement;
use super::{Aliases, Reported, Reports};
use crate::api::RunPartition;

const NAMESPACE: &str = "trino";

/// The event of a query's creation or completion.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    metadata: Metadata,
    context: Context,
    #[serde(default)]
    io_metadata: Io,
    create_time: Timestamp,
    end_time: Option<Timestamp>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    query_id: String,
    query: String,
    query_state: String,
    update_type: Option<String>,
    #[serde(default)]
    tables: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    user: String,
    query_type: Option<String>,
}

#[derive(Default, Deserialize)]
struct Io {
    inputs: Vec<Table>,
    output: Option<Table>,
}

/// A table in any of the event's lists, which name the same things a little differently.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Table {
    #[serde(alias = "catalogName")]
    catalog: String,
    schema: String,
    table: String,
    columns: Option<Vec<Column>>,
    column_name: Option<String>,
    /// False for a table that is read through a view.
    directly_referenced: Option<bool>,
    #[serde(default)]
    connector_info: Value,
    connector_output_metadata: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Column {
    Written {
        column_name: String,
        #[serde(default)]
        column_type: String,
        source_columns: Vec<Table>,
    },
    Read {
        column: String,
    },
    Other(serde::de::IgnoredAny),
}

pub fn translate(event: Event, aliases: &Aliases) -> Reports {
    let mut reports = Reports::default();
    let Event {
        metadata,
        context,
        io_metadata: io,
        ..
    } = event;
    let kind = match (
        metadata.update_type.as_deref(),
        context.query_type.as_deref(),
    ) {
        (None, None | Some("SELECT")) => StepKind::Query,
        (Some("CREATE TABLE"), _) => StepKind::CreateTable,
        (Some("CREATE VIEW" | "CREATE MATERIALIZED VIEW"), _) => StepKind::CreateView,
        (Some("INSERT"), _) => StepKind::Insert,
        (Some("MERGE"), _) => StepKind::Merge,
        (Some("UPDATE"), _) => StepKind::Update,
        (Some("DELETE"), _) => StepKind::Delete,
        _ => return reports,
    };
    let Some(ended_at) = event
        .end_time
        .filter(|_| metadata.query_state == "FINISHED")
    else {
        return reports;
    };
    // Usage goes through views, to the data. Lineage stops at them, as they have their own.
    let counts = |table: &&Table| {
        let is_system = table.catalog == "system" || table.schema == "information_schema";
        !is_system && (kind == StepKind::Query || table.directly_referenced != Some(false))
    };
    let mut reads: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for table in metadata.tables.iter().filter(counts) {
        let columns = table
            .columns
            .iter()
            .flatten()
            .filter_map(|column| match column {
                Column::Read { column } => Some(column.clone()),
                _ => None,
            });
        reads.entry(table.name()).or_default().extend(columns);
    }
    let statement = Statement {
        engine: "trino",
        id: metadata.query_id,
        kind,
        user: Some(context.user),
        sql: Some(metadata.query),
        started_at: Some(event.create_time),
        ended_at,
        reads,
        outputs: io.output.iter().map(|table| output(table, kind)).collect(),
    };
    if let Some(run) = statement.add_to(&mut reports) {
        for table in &io.inputs {
            run.reads
                .extend(table.partitions(&table.connector_info["partitionIds"], aliases));
        }
        if let Some(table) = &io.output {
            let written = table
                .connector_output_metadata
                .as_deref()
                .unwrap_or_default();
            let written: Value = serde_json::from_str(written).unwrap_or_default();
            run.writes.extend(table.partitions(&written, aliases));
        }
    }
    reports
}

fn output(table: &Table, kind: StepKind) -> Seen {
    let (mut flow, mut columns) = (Flow::default(), Vec::new());
    for written in table.columns.iter().flatten() {
        if let Column::Written {
            column_name,
            column_type,
            source_columns,
        } = written
        {
            let source = |s: &Table| Some(Source::somehow(s.name(), s.column_name.as_ref()?));
            let mut sources: Vec<_> = source_columns.iter().filter_map(source).collect();
            sources.sort_by(|a, b| (&a.dataset, &a.column).cmp(&(&b.dataset, &b.column)));
            flow.columns.push((column_name.clone(), sources));
            columns.push(column(column_name, column_type, None));
        }
    }
    let creates = matches!(kind, StepKind::CreateTable | StepKind::CreateView);
    Seen {
        schema: creates.then_some((Origin::Derived, columns)),
        lineage: Some(flow),
        overwrites: creates,
        ..Seen::named(table.name())
    }
}

impl Table {
    fn name(&self) -> Reported {
        Reported::table(NAMESPACE, [&*self.catalog, &self.schema, &self.table])
    }

    fn partitions(&self, names: &Value, aliases: &Aliases) -> Vec<RunPartition> {
        let dataset = aliases.dataset(&self.name()).to_string();
        let names = names
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        let partition = |name: &str| RunPartition {
            dataset: dataset.clone(),
            partition: name.to_owned(),
        };
        names
            .filter(|name| name.contains('='))
            .map(partition)
            .collect()
    }
}
