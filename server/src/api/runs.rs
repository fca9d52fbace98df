use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::JobName;

/// Where reports of one run differ, the state that is later in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Running,
    Succeeded,
    Killed,
    Failed,
}

/// What is known of one run of a job. Reports with one `id` add up, in any order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RunReport {
    /// Unique among all runs, such as a UUID.
    pub id: String,
    /// A job's name or alias, or the path at which its file is deployed.
    pub job: String,
    /// Decides between jobs of one name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    pub state: RunState,
    /// Its state, end and message replace those of reports without this mark, as a retry's do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_final: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub started_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub ended_at: Option<Timestamp>,
    /// The day whose data it works on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default)]
    pub reads: BTreeSet<RunPartition>,
    #[serde(default)]
    pub writes: BTreeSet<RunPartition>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct RunPartition {
    pub dataset: String,
    /// Such as `dt=2024-05-01/hour=03`, or `dt>=2024-04-02` for a range.
    pub partition: String,
}

#[derive(Serialize, ToSchema)]
pub struct Run {
    /// Where it names no partitions, those that its job's SQL gives for its `date` are filled in.
    #[serde(flatten)]
    pub report: RunReport,
    /// The jobs that it is a run of: none while its name is unknown or ambiguous, and several for
    /// a whole workflow.
    pub jobs: Vec<JobName>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RunQuery {
    /// A job's name. Without it or `asset`, the runs of all jobs are listed.
    pub job: Option<String>,
    /// A dataset, for the runs of all the jobs that write it.
    pub asset: Option<String>,
    /// The project of `job`: `default` unless given.
    pub project: Option<String>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// Runs, the latest first.
#[derive(Serialize, ToSchema)]
pub struct RunList {
    pub runs: Vec<Run>,
    /// Set if there may be more.
    pub next: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub struct LatestRunsRequest {
    /// Up to 1,000 datasets.
    pub assets: Vec<String>,
}

/// In order of name. Datasets without a run are left out.
#[derive(Serialize, ToSchema)]
pub struct LatestRuns {
    pub runs: Vec<LatestRun>,
}

/// The latest run of any job that writes a dataset.
#[derive(Serialize, ToSchema)]
pub struct LatestRun {
    pub asset: String,
    pub run: Run,
}

/// What a hook's request held. It is on disk.
#[derive(Default, Serialize, ToSchema)]
pub struct HookReceipt {
    pub runs: usize,
    /// Plain queries, counted as usage.
    pub queries: usize,
    /// Lines that look like events and can't be read.
    pub unreadable: Vec<UnreadableEvent>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct UnreadableEvent {
    pub line: usize,
    pub reason: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UsageQuery {
    /// A dataset or a column.
    pub asset: String,
    /// How many days to look back: 30 unless given.
    pub days: Option<u16>,
}

/// Who read an asset in plain queries, the latest reader first.
#[derive(Serialize, ToSchema)]
pub struct Usage {
    pub readers: Vec<Reader>,
}

#[derive(Serialize, ToSchema)]
pub struct Reader {
    /// Empty where the engine does not say.
    pub user: String,
    pub queries: i64,
    pub columns: BTreeSet<String>,
    #[schema(value_type = String, format = DateTime)]
    pub last_read_at: Timestamp,
}

/// A route whose sender may be unable to set a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Runs,
    Openlineage,
    Azkaban,
    Dolphinscheduler,
    Trino,
    /// Reading the access rules, where `trino` is for reporting queries.
    TrinoRules,
    Hive,
    Kyuubi,
    Quality,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UrlTokenRequest {
    pub name: String,
    pub purpose: Purpose,
}

/// The reply to a batch of OpenLineage events, as that specification has it.
#[derive(Serialize, ToSchema)]
pub struct EventBatchReceipt {
    /// `success` or `partial_success`.
    pub status: &'static str,
    pub summary: EventCounts,
    pub failed_events: Vec<FailedEvent>,
}

#[derive(Serialize, ToSchema)]
pub struct EventCounts {
    pub received: usize,
    pub successful: usize,
    pub failed: usize,
}

#[derive(Serialize, ToSchema)]
pub struct FailedEvent {
    pub index: usize,
    pub reason: String,
    pub retriable: bool,
}
