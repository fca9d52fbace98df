use catchment_model::Certainty;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{AssetKind, AssetSummary, Count, EdgeKind, JobName, Lineage, RunReport};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImpactQuery {
    /// A dataset or a column.
    pub asset: String,
    /// How many hops to follow; all unless given.
    pub depth: Option<u32>,
    /// Only datasets of this kind, and their columns.
    pub kind: Option<AssetKind>,
    /// Only what this user or `group:NAME` owns.
    pub owner: Option<String>,
    /// The `next` of the page before. CSV has no pages.
    pub offset: Option<u32>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// All that depends on an asset, through its values or through the rows that it picks.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Impact {
    /// The nearest first.
    pub dependents: Vec<Dependent>,
    /// How many there are on all pages. The counts below are of these too.
    pub total: usize,
    /// Set if there are more.
    pub next: Option<usize>,
    pub by_depth: Vec<Count>,
    /// By `dataset_kind`.
    pub by_kind: Vec<Count>,
    /// Those without an owner have the empty name.
    pub by_owner: Vec<Count>,
    /// False if it was cut off, if an edge is not certain, or if there are `incomplete_jobs`.
    pub complete: bool,
    /// Whether `depth`, or the limit of 100,000 assets, cut it off.
    pub truncated: bool,
    /// Jobs on the way that may use more than is known.
    pub incomplete_jobs: Vec<JobName>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Dependent {
    #[serde(flatten)]
    pub asset: AssetSummary,
    /// Its own kind, or for a column that of its dataset.
    pub dataset_kind: AssetKind,
    pub depth: u32,
    pub owners: Vec<String>,
    /// A shortest way from the asset asked about to it, both included.
    pub path: Vec<String>,
    /// The kind of the path's last edge.
    pub edge: EdgeKind,
    /// The jobs that make that edge.
    pub jobs: Vec<JobName>,
    /// That of the path's least certain edge.
    pub certainty: Certainty,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PathQuery {
    /// The upstream end: a dataset or a column.
    pub from: String,
    /// The downstream end. Where only one end is a column, any column of the other counts.
    pub to: String,
    /// From a column, also follow the edges that decide which rows are written.
    pub rows: Option<bool>,
    /// The most paths to list: 20 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct AssetPaths {
    /// Each a list of names from `from` to `to`, the shortest first. Empty if there is no way.
    pub paths: Vec<Vec<String>>,
    /// Whether there may be more.
    pub has_more: bool,
    /// Every node and edge that lies between the two.
    pub lineage: Lineage,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct JoinQuery {
    /// A table.
    pub asset: String,
    /// 2 adds the joins of the tables that it is joined to. 1 unless given; at most 3.
    pub depth: Option<u32>,
}

/// The tables around one, as jobs join them.
#[derive(Serialize, ToSchema)]
pub struct JoinDiagram {
    /// The table asked about comes first.
    pub tables: Vec<JoinedTable>,
    /// The most frequent first.
    pub joins: Vec<TableJoin>,
    /// Whether the limit of 1,000 jobs or 100 tables left some out.
    pub truncated: bool,
}

#[derive(Serialize, ToSchema)]
pub struct JoinedTable {
    #[serde(flatten)]
    pub asset: AssetSummary,
    /// Its columns that `joins` name.
    pub keys: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct TableJoin {
    pub left: String,
    pub right: String,
    /// Each equals the one at its position in `right_columns`.
    pub left_columns: Vec<String>,
    pub right_columns: Vec<String>,
    /// How many statements join them so.
    pub statements: usize,
    pub jobs: Vec<JobName>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UnusedQuery {
    /// How many days to look back: 90 unless given; at most 400.
    pub days: Option<u32>,
    pub source: Option<String>,
    pub schema: Option<String>,
    pub layer: Option<String>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// Tables that nothing reads, or that have columns which nothing reads, in order of name.
#[derive(Serialize, ToSchema)]
pub struct UnusedList {
    pub tables: Vec<UnusedTable>,
    /// Set if there are more tables to look at, even after a short or empty page.
    pub next: Option<String>,
    /// The reads that this answer can't see, as sentences.
    pub blind_spots: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct UnusedTable {
    #[serde(flatten)]
    pub asset: AssetSummary,
    pub owners: Vec<String>,
    /// Whether nothing reads it at all. Then `columns` is empty.
    pub whole: bool,
    pub columns: Vec<String>,
    /// Jobs that would read it, but whose last run is older than `days`.
    pub idle_jobs: usize,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DelayQuery {
    /// The table that is late.
    pub asset: String,
    /// The day of the data. Without it, each job's latest run counts.
    #[param(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
}

/// Why a table is late.
#[derive(Serialize, ToSchema)]
pub struct Delay {
    /// The runs upstream of it that failed or still run. Those that wait for no other come first,
    /// the earliest of them foremost.
    pub runs: Vec<BlockingRun>,
    /// Jobs upstream that report runs, and have none for `date`.
    pub not_started: Vec<JobName>,
    /// How many jobs upstream have never reported a run.
    pub silent_jobs: usize,
    /// Whether the limit of 2,000 datasets upstream left some out.
    pub truncated: bool,
}

#[derive(Serialize, ToSchema)]
pub struct BlockingRun {
    pub job: JobName,
    /// The dataset on the way that the job writes.
    pub dataset: String,
    /// Hops from that dataset to the late one.
    pub depth: u32,
    /// Whether no other of these runs lies upstream of it.
    pub is_first: bool,
    pub owners: Vec<String>,
    pub run: RunReport,
}
