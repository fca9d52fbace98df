use catchment_model::Masking;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{EdgeKind, JobName, TagBadge};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DifferenceQuery {
    /// A revision or an RFC 3339 time.
    pub from: String,
    /// The same; now unless given.
    pub to: Option<String>,
    /// Only this dataset, its edges and its tags. A column stands for its dataset.
    pub asset: Option<String>,
    /// The most items of each list: 1,000 unless given; at most 100,000.
    pub limit: Option<u32>,
}

/// What is different at one revision from an earlier one.
#[derive(Serialize, ToSchema)]
pub struct Difference {
    pub from: i64,
    pub to: i64,
    pub datasets: Vec<DatasetDifference>,
    pub edges: Vec<EdgeDifference>,
    pub tags: Vec<TagDifference>,
    /// Whether `limit` cut a list off.
    pub truncated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    Added,
    Removed,
    Changed,
}

#[derive(Serialize, ToSchema)]
pub struct DatasetDifference {
    pub name: String,
    pub change: DifferenceKind,
    /// Set if it was renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_name: Option<String>,
    /// Which of `comment`, `kind`, `layer`, `location`, `format` and `column_order` differ.
    pub fields: Vec<String>,
    pub columns: Vec<ColumnDifference>,
}

#[derive(Serialize, ToSchema)]
pub struct ColumnDifference {
    pub name: String,
    pub change: DifferenceKind,
    pub before: Option<ColumnState>,
    pub after: Option<ColumnState>,
}

#[derive(PartialEq, Serialize, ToSchema)]
pub struct ColumnState {
    pub data_type: String,
    pub comment: Option<String>,
    pub is_partition: bool,
}

/// One job's edge between two datasets or columns, or from a column to a dataset's rows.
#[derive(Serialize, ToSchema)]
pub struct EdgeDifference {
    pub from: String,
    pub to: String,
    pub job: JobName,
    pub change: DifferenceKind,
    /// One for each way in which the job makes the edge.
    pub before: Vec<EdgeState>,
    pub after: Vec<EdgeState>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
pub struct EdgeState {
    pub kind: EdgeKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub masking: Option<Masking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expression: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct TagDifference {
    pub asset: String,
    pub tag: String,
    pub change: DifferenceKind,
    pub before: Option<TagBadge>,
    pub after: Option<TagBadge>,
}

#[derive(Serialize, ToSchema)]
pub struct SchemaHistory {
    /// The latest first.
    pub versions: Vec<SchemaVersion>,
    /// Whether it was cut off at 1,000.
    pub truncated: bool,
}

#[derive(Serialize, ToSchema)]
pub struct SchemaVersion {
    pub revision: i64,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    #[serde(flatten)]
    pub difference: DatasetDifference,
}
