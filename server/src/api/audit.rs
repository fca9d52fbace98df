use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AuditQuery {
    /// Events that touched this dataset, or this column's dataset, under any of its names.
    pub asset: Option<String>,
    pub actor: Option<String>,
    pub action: Option<String>,
    /// The first revision or RFC 3339 time to include.
    pub from: Option<String>,
    /// The last revision or RFC 3339 time to include.
    pub to: Option<String>,
    /// The `next` of the page before.
    pub before: Option<i64>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct AuditPage {
    /// The latest first.
    pub events: Vec<AuditEvent>,
    /// Set if there are more.
    pub next: Option<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct AuditEvent {
    /// Its place in the hash chain. A revision has one event or more.
    pub sequence: i64,
    pub revision: i64,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub actor: String,
    /// Such as `job.create`, `asset.update` or `token.revoke`.
    pub action: String,
    /// The name of the job, asset, user or token.
    pub subject: String,
    /// The datasets that it touched.
    pub assets: Vec<String>,
    #[schema(value_type = Option<Object>)]
    pub before: Option<serde_json::Value>,
    #[schema(value_type = Option<Object>)]
    pub after: Option<serde_json::Value>,
    /// SHA-256 of this event and the hash before it, in hexadecimal.
    pub hash: String,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    #[default]
    Csv,
    Jsonl,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExportQuery {
    /// `csv` unless given.
    #[param(inline)]
    pub format: Option<ExportFormat>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct VerifyQuery {
    /// The `head` of an earlier verdict, kept elsewhere. Only with it is a cut-off end found.
    pub head: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct AuditVerdict {
    /// How many events are sound, from the first on.
    pub events: i64,
    /// The number and hash of the last of them.
    pub head: String,
    /// The first thing that is wrong. Missing if the log is whole.
    pub fault: Option<String>,
}
