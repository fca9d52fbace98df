//! The parts of an OpenLineage event that we read.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A run event, a job event (no `run`) or a dataset event (only `dataset`).
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub event_time: String,
    pub event_type: Option<String>,
    pub run: Option<Run>,
    pub job: Option<Job>,
    pub dataset: Option<Dataset>,
    #[serde(default, deserialize_with = "or_default")]
    pub inputs: Vec<Dataset>,
    #[serde(default, deserialize_with = "or_default")]
    pub outputs: Vec<Dataset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub run_id: String,
    #[serde(default, deserialize_with = "or_default")]
    pub facets: RunFacets,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunFacets {
    pub nominal_time: Value,
    pub error_message: Value,
}

#[derive(Deserialize)]
pub struct Job {
    pub namespace: String,
    pub name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub facets: JobFacets,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct JobFacets {
    pub sql: Value,
    pub job_type: Value,
    pub lineage: Option<JobLineage>,
}

#[derive(Deserialize)]
pub struct JobLineage {
    #[serde(default, deserialize_with = "or_default")]
    pub entries: Vec<LineageEntry>,
}

#[derive(Deserialize)]
pub struct LineageEntry {
    #[serde(flatten)]
    pub target: Entity,
    #[serde(flatten)]
    pub lineage: Lineage,
}

#[derive(Deserialize)]
pub struct Dataset {
    pub namespace: String,
    pub name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub facets: DatasetFacets,
    #[serde(default, rename = "inputFacets")]
    pub input_facets: Value,
    #[serde(default, rename = "outputFacets")]
    pub output_facets: Value,
}

/// A facet with `_deleted` has no other fields, and so replaces its namesake with an empty one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DatasetFacets {
    pub schema: Option<Schema>,
    pub symlinks: Option<Symlinks>,
    pub column_lineage: Option<Lineage>,
    pub lineage: Option<Lineage>,
    pub documentation: Value,
    pub lifecycle_state_change: Value,
    pub data_quality_assertions: Value,
    pub data_quality_metrics: Value,
}

#[derive(Deserialize)]
pub struct Schema {
    #[serde(default, deserialize_with = "or_default")]
    pub fields: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub data_type: Option<String>,
    pub description: Option<String>,
    pub ordinal_position: Option<i64>,
}

#[derive(Deserialize)]
pub struct Symlinks {
    #[serde(default, deserialize_with = "or_default")]
    pub identifiers: Vec<Entity>,
}

/// The `columnLineage` facet, or its successor `lineage`.
#[derive(Deserialize)]
pub struct Lineage {
    #[serde(default, deserialize_with = "or_default")]
    pub fields: BTreeMap<String, FieldLineage>,
    /// Only in `columnLineage`.
    #[serde(default, deserialize_with = "or_default")]
    pub dataset: Vec<Entity>,
    /// Only in `lineage`.
    pub inputs: Option<Vec<Entity>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldLineage {
    #[serde(default, alias = "inputFields", deserialize_with = "or_default")]
    pub inputs: Vec<Entity>,
    pub transformation_type: Option<String>,
    pub transformation_description: Option<String>,
}

/// A dataset, one of its fields, or a job.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entity {
    pub namespace: String,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub field: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub transformations: Vec<Transformation>,
}

#[derive(Deserialize)]
pub struct Transformation {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub subtype: Option<String>,
    pub description: Option<String>,
}

/// Some producers write `null` for what they leave out.
fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Default + Deserialize<'de>,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
