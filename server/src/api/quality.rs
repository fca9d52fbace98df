//! Rules, where they run, their runs and their results.

use catchment_quality::{Figures, Rule, Severity, Status};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ConnectionSettings {
    /// `hive2://`, `trino://`, `trino+https://`, `postgres://`, `mysql://` or `sqlite:///`, without a password.
    pub url: String,
    /// The name of the password: in `CATCHMENT_SECRET_<NAME>`, or a file in `$CATCHMENT_SECRETS`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// The source whose tables it reaches: `default` unless given.
    #[serde(default = "default_source")]
    pub source: String,
    /// For each query: 600 unless given.
    #[serde(default = "ten_minutes")]
    pub timeout_seconds: u32,
    /// How many queries each replica runs there at once: 2 unless given.
    #[serde(default = "two")]
    pub concurrency: u16,
}

pub(crate) fn default_source() -> String {
    catchment_model::DEFAULT_SOURCE.into()
}

fn ten_minutes() -> u32 {
    600
}

fn two() -> u16 {
    2
}

#[derive(Clone, Serialize, ToSchema)]
pub struct QualityConnection {
    pub name: String,
    #[serde(flatten)]
    pub settings: ConnectionSettings,
}

#[derive(Serialize, ToSchema)]
pub struct QualityConnectionList {
    pub connections: Vec<QualityConnection>,
}

#[derive(Serialize, ToSchema)]
pub struct StoredRule {
    pub name: String,
    pub table: String,
    /// As `PUT` takes it.
    pub rule: Rule,
    /// Who saved it last. It runs with that account's right to read.
    pub author: String,
    /// The file or group that it was imported with.
    pub set: Option<String>,
    /// Of the latest day that it has checked. Null if it has not run since it was changed.
    pub latest: Option<QualityResult>,
}

#[derive(Serialize, ToSchema)]
pub struct StoredRuleList {
    pub rules: Vec<StoredRule>,
    pub next: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RuleQuery {
    pub table: Option<String>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RuleImportQuery {
    /// A name for these rules together, such as their file's.
    pub set: Option<String>,
    /// Whether to delete the rules of `set` that the file no longer has.
    #[serde(default)]
    pub prune: bool,
    /// For Griffin's measures: whether Griffin goes on running them, and sends their results.
    #[serde(default)]
    pub external: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct RuleImport {
    pub revision: i64,
    pub rules: Vec<String>,
    /// Griffin's measures that have no equal here.
    pub left_out: Vec<LeftOut>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct QualityResult {
    pub id: i64,
    pub rule: String,
    pub table: String,
    /// The day for which it ran.
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    /// Whether it is about that day's partition. Otherwise it is about the whole table.
    pub is_daily: bool,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub status: Status,
    pub severity: Severity,
    pub message: String,
    /// Counts and shares of rows.
    #[schema(value_type = BTreeMap<String, f64>)]
    pub metrics: Figures,
    /// The metrics that tell of values, such as `amount.max`.
    #[schema(value_type = BTreeMap<String, f64>)]
    pub values: Figures,
    /// The engine's or the tool's own words.
    pub detail: Option<String>,
    /// Set if `values` and `detail` are left out, since the caller may not read the data in the clear.
    pub is_withheld: bool,
    /// The query that lists the failing rows.
    pub failing_rows: Option<String>,
    /// The columns that a failure spoils. Without any, it spoils the whole table.
    pub columns: Vec<String>,
    /// The tables and columns that the check reads.
    pub reads: Vec<String>,
    /// Null for a result that another tool sent.
    pub run: Option<i64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct QualityResultList {
    pub results: Vec<QualityResult>,
    pub next: Option<i64>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ResultQuery {
    pub table: Option<String>,
    pub rule: Option<String>,
    pub run: Option<i64>,
    #[param(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    /// The `next` of the page before.
    pub before: Option<i64>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LatestFirst {
    /// The `next` of the page before.
    pub before: Option<i64>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// Runs the rules that are named, and those of the tables. With neither, it runs all.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct QualityRunRequest {
    pub rules: Vec<String>,
    pub tables: Vec<String>,
    /// Yesterday unless given.
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    /// How long to wait for its end before answering: 30 unless given, and at most 50.
    pub wait_seconds: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum QualityRunState {
    Queued,
    Running,
    Done,
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct QualityRun {
    pub id: i64,
    pub state: QualityRunState,
    /// An account, `schedule` or `hook`.
    pub started_by: String,
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub rule_count: usize,
    #[serde(flatten)]
    pub tally: RunTally,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct RunTally {
    pub passed: usize,
    pub failed: usize,
    pub errors: usize,
    pub queries: usize,
    /// The time that its queries took in their engines, added up.
    pub engine_seconds: f64,
}

#[derive(Serialize, ToSchema)]
pub struct QualityRunList {
    pub runs: Vec<QualityRun>,
    pub next: Option<i64>,
}

/// The result of a check that ran elsewhere. Its rule is made if there is none.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportedResult {
    pub rule: String,
    /// Needed for a new rule.
    pub table: Option<String>,
    /// For a new rule: the columns that a failure spoils.
    #[serde(default)]
    pub columns: Vec<String>,
    /// Without it, `metrics` and the rule's threshold decide.
    pub status: Option<Status>,
    pub severity: Option<Severity>,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, f64>)]
    pub metrics: Figures,
    pub detail: Option<String>,
    /// The day of the partition that it checked. A new rule without it is about the whole table.
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    /// When it ran: now unless given. A result that is sent twice with one time counts once.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub time: Option<Timestamp>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportedResults {
    pub results: Vec<ReportedResult>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DbtQuery {
    /// The source of dbt's tables: `default` unless given.
    #[serde(default = "default_source")]
    pub source: String,
    /// The day that the tests checked. Without it, they are about whole tables.
    #[param(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
}

#[derive(Default, Serialize, ToSchema)]
pub struct ResultReceipt {
    pub results: usize,
    pub left_out: Vec<LeftOut>,
}
