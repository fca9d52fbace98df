//! What follows from results: incidents, alerts, the overlay, the gate and the rerun plan.

use catchment_quality::Severity;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::JobName;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum IncidentState {
    Open,
    /// Its checks pass again, or are gone.
    Resolved,
    /// Somebody accepted its failures.
    Dismissed,
    /// It turned out to have the cause of another.
    Merged,
}

/// Failures with one root cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Incident {
    pub id: i64,
    pub state: IncidentState,
    /// Where it began.
    pub table: String,
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    /// The columns that are bad there. Without any, the rows are.
    pub columns: Vec<String>,
    pub severity: Severity,
    #[schema(value_type = String, format = DateTime)]
    pub opened_at: Timestamp,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub closed_at: Option<Timestamp>,
    /// Those of `table` first.
    pub failures: Vec<IncidentFailure>,
    /// The first 1,000 tables downstream that use what is bad.
    pub at_risk: Vec<String>,
    pub at_risk_count: usize,
    /// The charts and dashboards that it reaches.
    pub dashboards: Vec<String>,
    /// Of its rules, and of all that it reaches.
    pub owners: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct IncidentFailure {
    pub result: i64,
    pub rule: String,
    pub table: String,
    /// Null for a check of the whole table.
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    pub message: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct IncidentList {
    pub incidents: Vec<Incident>,
    pub next: Option<i64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct IncidentQuery {
    #[param(inline)]
    pub state: Option<IncidentState>,
    /// The `next` of the page before.
    pub before: Option<i64>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WebhookFormat {
    /// The alert as it is listed.
    #[default]
    Json,
    Dingtalk,
    Wecom,
    Feishu,
    Slack,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WebhookSettings {
    #[serde(default)]
    pub format: WebhookFormat,
    /// Only for `json`, and only one that holds no token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The name of the secret that holds the URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_secret: Option<String>,
    /// The name of the secret with which DingTalk's or Feishu's messages are signed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signing_secret: Option<String>,
    /// Whether it is spared what is only a warning.
    #[serde(default)]
    pub errors_only: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Webhook {
    pub name: String,
    #[serde(flatten)]
    pub settings: WebhookSettings,
}

#[derive(Serialize, ToSchema)]
pub struct WebhookList {
    pub webhooks: Vec<Webhook>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Opened,
    /// An incident of warnings now has an error.
    Worsened,
    Resolved,
    CannotRun,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Alert {
    /// The same in each attempt to send it.
    pub id: i64,
    pub kind: AlertKind,
    pub severity: Severity,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub incident: Option<i64>,
    pub table: String,
    pub title: String,
    pub text: String,
}

#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct Delivery {
    #[serde(skip)]
    pub alert_id: i64,
    pub webhook: String,
    /// `waiting`, `sent` or `given_up`.
    pub state: String,
    pub attempts: i64,
    /// Why the last attempt failed.
    pub error: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct AlertWithDeliveries {
    #[serde(flatten)]
    pub alert: Alert,
    pub deliveries: Vec<Delivery>,
}

#[derive(Serialize, ToSchema)]
pub struct AlertList {
    pub alerts: Vec<AlertWithDeliveries>,
    pub next: Option<i64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct QualityOverlayRequest {
    /// Up to 5,000 datasets and columns, by their exact names.
    pub assets: Vec<String>,
    /// Without it, every open failure counts, and each rule's latest result.
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
}

/// Where several hold, the one that is later in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Passed,
    NotRun,
    /// A check could not run.
    Error,
    /// It uses something that has failed upstream.
    AtRisk,
    Failed,
}

#[derive(Serialize, ToSchema)]
pub struct AssetHealth {
    pub name: String,
    pub status: Health,
    /// Those of its columns that have failed or are at risk.
    pub columns: Vec<String>,
    /// Whether its rows are in doubt, and so every column.
    pub rows: bool,
    pub incidents: Vec<i64>,
}

/// Leaves out the assets that have no rule and are not at risk.
#[derive(Serialize, ToSchema)]
pub struct QualityOverlay {
    pub assets: Vec<AssetHealth>,
}

#[derive(Serialize, ToSchema)]
pub struct UncheckedColumn {
    pub name: String,
    /// The charts and dashboards that it feeds.
    pub feeds: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct UncheckedColumnList {
    pub columns: Vec<UncheckedColumn>,
    pub next: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UncheckedQuery {
    /// The `next` of the page before.
    pub after: Option<String>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RerunQuery {
    pub table: String,
    /// The first bad day.
    #[param(value_type = String, format = Date)]
    pub from: Date,
    /// The last bad day: `from` unless given.
    #[param(value_type = Option<String>, format = Date)]
    pub to: Option<Date>,
    /// The bad columns, with commas between them. Without any, the rows are bad.
    pub columns: Option<String>,
    /// The last day for which jobs have run: yesterday unless given.
    #[param(value_type = Option<String>, format = Date)]
    pub until: Option<Date>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GateQuery {
    /// A job's name, its file's name or its name in the scheduler.
    pub job: String,
    /// Decides between jobs of one name.
    pub project: Option<String>,
    /// Yesterday unless given.
    #[param(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    /// Whom it runs as: the user of its last run unless given.
    pub user: Option<String>,
}

/// Where findings differ, the answer that is later in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum GateAnswer {
    Open,
    Unknown,
    Closed,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct GateFinding {
    pub answer: GateAnswer,
    pub asset: Option<String>,
    pub message: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Gate {
    pub answer: GateAnswer,
    pub jobs: Vec<JobName>,
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    /// The worst first.
    pub findings: Vec<GateFinding>,
}
