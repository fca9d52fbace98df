//! dbt's `manifest.json`: a job for each model and snapshot.

use catchment_model::{Dataset, Place};
use serde_json::Value;

use super::document::{Document, Loose, quoted};
use crate::read::{Project, Work};
use crate::text::Text;
use crate::tools::Connection;
use crate::{Declared, SourceFile, Task};

pub(super) fn read<'p>(project: &'p Project<'p>, manifest: &Document<'_>) -> Vec<Work<'p>> {
    let root = &manifest.root;
    let engine =
        Connection::of_engine(root["metadata"]["adapter_type"].filled().unwrap_or("spark"));
    let nodes = root["nodes"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, node)| is_built(node));
    let read_node = |(id, node): (&String, &Value)| {
        let mut work = Work::new(
            project,
            format!("{}/{id}", manifest.file.path),
            &manifest.file.path,
        );
        let engine = Connection {
            source: work.settings.source.clone().or(engine.source.clone()),
            ..engine.clone()
        };
        let place = Place::at(work.name.as_str(), 1);
        let parents = parents(root, node);
        work.aliases.push(id.clone());
        work.depends_on = parents
            .iter()
            .map(|(id, _)| format!("{}/{id}", manifest.file.path))
            .collect();
        let compiled = node["compiled_code"]
            .filled()
            .or(node["compiled_sql"].filled())
            .filter(|_| node["language"] != "python");
        if let Some(query) = compiled {
            let kind = if node["config"]["materialized"] == "view" {
                "view"
            } else {
                "table"
            };
            let [schema, name] =
                [node["schema"].text(), table_name(node)].map(|part| quoted(part, engine.dialect));
            let shown = SourceFile::new(place.file.clone(), query);
            let header = Text::made_at(&place, &format!("create {kind} {schema}.{name} as "));
            work.run_sql(
                Text::join([&header, &Text::starting_at(&place, &shown.text)], ""),
                &engine,
                Vec::new(),
            );
            work.files.push(shown);
        } else {
            let mut table = |node: &Value| -> Option<Dataset> {
                work.table(
                    table_name(node),
                    &engine.clone().in_schema(node["schema"].filled()),
                    &place,
                )
            };
            let (reads, writes) = (
                parents
                    .iter()
                    .filter_map(|(_, parent)| table(parent))
                    .collect(),
                Vec::from_iter(table(node)),
            );
            work.push(Task::Declared(Declared {
                place: place.clone(),
                reads,
                writes,
                is_opaque: true,
            }));
            let why = if node["language"] == "python" {
                "a Python model gives its tables, but no columns"
            } else {
                "the manifest has no compiled SQL, and so no columns: run dbt compile"
            };
            work.report(
                catchment_model::Severity::Warning,
                catchment_model::Cause::OpaqueCode,
                &place,
                why.to_owned(),
            );
        }
        work
    };
    nodes.map(read_node).collect()
}

/// An ephemeral model is compiled into those that use it.
fn is_built(node: &Value) -> bool {
    matches!(node["resource_type"].text(), "model" | "snapshot")
        && node["config"]["materialized"] != "ephemeral"
}

fn table_name(node: &Value) -> &str {
    node["alias"]
        .filled()
        .or(node["identifier"].filled())
        .unwrap_or(node["name"].text())
}

/// The models, seeds and sources that a node reads, through ephemeral ones.
fn parents<'m>(root: &'m Value, node: &'m Value) -> Vec<(&'m str, &'m Value)> {
    let (mut parents, mut seen) = (Vec::new(), foldhash::HashSet::default());
    let mut to_visit = vec![node];
    while let Some(node) = to_visit.pop() {
        for id in node["depends_on"]["nodes"]
            .items()
            .iter()
            .map(Loose::text)
            .filter(|id| seen.insert(*id))
        {
            match root["nodes"].get(id).or(root["sources"].get(id)) {
                Some(parent) if parent["config"]["materialized"] == "ephemeral" => {
                    to_visit.push(parent)
                }
                Some(parent) => parents.push((id, parent)),
                None => {}
            }
        }
    }
    parents
}
