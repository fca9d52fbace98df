use std::collections::BTreeMap;

use catchment_model::{Diagnostic, Place, Resolution, StepKind};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// The project of every job that does not give one.
pub const DEFAULT_PROJECT: &str = "default";

#[derive(
    Clone,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    sqlx::FromRow,
)]
pub struct JobName {
    pub project: String,
    /// For a file, its path from the project's root.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobStatus {
    /// Its lineage is whole.
    Complete,
    /// Some of its lineage is missing or not certain.
    Partial,
    /// It runs code that can't be read, and nothing else is known of it.
    Opaque,
    /// It has errors, and gave no lineage.
    Failed,
}

impl JobStatus {
    pub fn of(resolution: &Resolution) -> Self {
        match catchment_jobs::JobStatus::of(resolution) {
            catchment_jobs::JobStatus::Complete => Self::Complete,
            catchment_jobs::JobStatus::Partial => Self::Partial,
            catchment_jobs::JobStatus::Opaque => Self::Opaque,
            catchment_jobs::JobStatus::Failed => Self::Failed,
        }
    }
}

#[derive(Clone, Serialize, ToSchema)]
pub struct JobCounts {
    pub complete: i64,
    pub partial: i64,
    pub opaque: i64,
    pub failed: i64,
}

/// One job, or DDL. It has either `sql` or `script`.
#[derive(Deserialize, ToSchema)]
pub struct JobSubmission {
    pub name: String,
    pub sql: Option<String>,
    /// A shell script that runs SQL. It is read, never run.
    pub script: Option<String>,
    /// `default` unless given.
    pub project: Option<String>,
    /// `hive` unless given.
    pub dialect: Option<String>,
    /// The schema of tables named without one: `default` unless given.
    pub default_schema: Option<String>,
    /// Values for `${name}`.
    #[serde(default)]
    pub variables: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobOutcome {
    Created,
    Updated,
    /// Nothing was written.
    Unchanged,
    Retired,
}

#[derive(Serialize, ToSchema)]
pub struct JobReceipt {
    /// The job is on disk as of this revision.
    pub revision: i64,
    #[serde(flatten)]
    pub job: JobName,
    pub outcome: JobOutcome,
    pub version: i64,
    pub status: JobStatus,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Jobs of one project, stored together or not at all.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobBatch {
    pub project: String,
    /// Self-contained jobs, as `catchment ingest` makes them from files.
    #[serde(default)]
    #[schema(value_type = Vec<Object>)]
    pub jobs: Vec<catchment_jobs::Job>,
    /// The names of jobs to retire.
    #[serde(default)]
    pub retire: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct BatchReceipt {
    pub revision: i64,
    pub created: u32,
    pub updated: u32,
    pub unchanged: u32,
    pub retired: u32,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct JobListQuery {
    pub project: Option<String>,
    pub status: Option<JobStatus>,
    /// A part of the name, in any case of A to Z.
    pub q: Option<String>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// Jobs in order of project and name.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct JobList {
    pub jobs: Vec<JobSummary>,
    /// Set if there are more.
    pub next: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct JobSummary {
    #[serde(flatten)]
    pub job: JobName,
    pub version: i64,
    pub status: JobStatus,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct JobQuery {
    /// A revision or an RFC 3339 time. A version's `revision` shows that version.
    pub as_of: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct JobPage {
    #[serde(flatten)]
    pub summary: JobSummary,
    /// Its own file first, then those that it calls. Passwords are removed.
    pub files: Vec<JobFile>,
    /// The latest first.
    pub versions: Vec<JobVersion>,
    pub steps: Vec<JobStep>,
    pub defines: Vec<String>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, ToSchema)]
pub struct JobFile {
    /// The `file` of places in it.
    pub name: String,
    pub text: String,
}

#[derive(Serialize, ToSchema)]
pub struct JobVersion {
    pub version: i64,
    /// The revision in which it arrived.
    pub revision: i64,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub actor: String,
}

/// One statement that moves data.
#[derive(Serialize, ToSchema)]
pub struct JobStep {
    pub kind: StepKind,
    pub place: Place,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub complete: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CoverageQuery {
    /// All projects unless given.
    pub project: Option<String>,
}
