use std::sync::Arc;

use catchment_model::{Certainty, Masking, Place, StepKind};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{AssetSummary, JobName, TagBadge};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Upstream,
    Downstream,
    /// What it comes from, and what comes from it.
    Both,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LineageQuery {
    /// A dataset gives lineage between datasets, and a column lineage between columns.
    pub asset: String,
    /// `upstream` unless given.
    #[param(inline)]
    pub direction: Option<Direction>,
    /// How many hops to follow; all unless given.
    pub depth: Option<u32>,
    /// For a column, also follow the edges that decide which rows are written.
    pub rows: Option<bool>,
    /// The most nodes to give: 2,000 unless given; at most 100,000.
    pub limit: Option<u32>,
    /// A revision or an RFC 3339 time.
    pub as_of: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Lineage {
    /// The asset asked about comes first.
    pub nodes: Vec<LineageNode>,
    /// One for each pair of nodes.
    pub edges: Vec<LineageEdge>,
    /// False if it was cut off, if an edge is not certain, or if there are `incomplete_jobs`.
    pub complete: bool,
    /// Whether `depth` or `limit` cut the walk off. The nodes where it did have `has_more`.
    pub truncated: bool,
    /// Jobs on the way whose diagnostics say that lineage may be missing here.
    pub incomplete_jobs: Vec<JobName>,
    /// The revision that it shows.
    pub revision: i64,
}

#[derive(Serialize, ToSchema)]
pub struct LineageNode {
    #[serde(flatten)]
    pub asset: AssetSummary,
    /// Hops from the asset asked about: negative upstream, positive downstream.
    pub depth: i32,
    /// Whether edges beyond it were left out.
    pub has_more: bool,
    /// Set on a placeholder for an asset that is hidden from the caller.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// A column's tags, or those of a dataset and all its columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<TagBadge>,
}

/// `table` joins two datasets. `filter`, `join`, `group` and `sort` are row edges, from a column
/// to a dataset. The others are value edges, between columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EdgeKind {
    Table,
    Sort,
    Group,
    Join,
    Filter,
    Window,
    Condition,
    Identity,
    Transformation,
    Aggregation,
}

#[derive(Serialize, ToSchema)]
pub struct LineageEdge {
    /// The name of the node that is read.
    pub from: String,
    /// The name of the node that is written. It is `from` where a table reads itself.
    pub to: String,
    /// The strongest of its hops' kinds.
    pub kind: EdgeKind,
    /// That of its most certain hop.
    pub certainty: Certainty,
    /// The parts of `from` that its hops use, as JSON paths. Empty if one uses it whole.
    pub fields: Vec<String>,
    /// The tags whose paths take this edge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Each statement that makes this edge.
    pub hops: Vec<Hop>,
}

#[derive(PartialEq, Serialize, ToSchema)]
pub struct Hop {
    pub job: JobName,
    pub statement: StepKind,
    pub kind: EdgeKind,
    pub certainty: Certainty,
    /// Set on value edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub masking: Option<Masking>,
    pub fields: Vec<String>,
    /// Set on value edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub expression: Option<Arc<str>>,
    /// Where the expression stands, or else the statement.
    pub place: Place,
}

/// Two datasets, or two columns.
#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub struct EdgeEnds {
    pub from: String,
    pub to: String,
}

#[derive(Deserialize, ToSchema)]
pub struct DrawnEdge {
    #[serde(flatten)]
    pub ends: EdgeEnds,
    /// How the data gets there.
    #[serde(default)]
    pub note: String,
    /// What happens to a column's value on the way; `raw` unless given.
    pub masking: Option<Masking>,
}
