use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A named system, such as a Hive cluster or a MySQL server.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceSettings {
    /// What hooks call it: OpenLineage namespaces, JDBC URLs, and Trino's or Spark's catalogs.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Where its live catalog is, without a password. It counts as an alias too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The name of its password: the server's variable `CATCHMENT_SECRET_<NAME>`, or a file in the
    /// folder `$CATCHMENT_SECRETS`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// The schemas to read, which may end in `*`. All but the engine's own, unless given.
    #[serde(default)]
    pub schemas: Vec<String>,
    /// How often to read the catalog. Without it, only on request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_every_minutes: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Source {
    pub name: String,
    #[serde(flatten)]
    pub settings: SourceSettings,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_sync: Option<SyncResult>,
}

#[derive(Serialize, ToSchema)]
pub struct SourceList {
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct SyncResult {
    #[schema(value_type = String, format = DateTime)]
    pub ended_at: Timestamp,
    /// Set if it failed. Then nothing was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub created: u32,
    pub updated: u32,
    pub unchanged: u32,
    pub removed: u32,
    /// The first 100 tables whose columns the system would not give. They stay as they were.
    pub unreadable: Vec<String>,
}

/// A table's size, as its catalog last gave it. Figures may be the engine's estimates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Statistics {
    pub bytes: Option<i64>,
    pub rows: Option<i64>,
    pub partitions: Option<Partitions>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Partitions {
    pub count: i64,
    /// In order of name, such as `dt=2024-05-01`.
    pub first: Option<String>,
    pub last: Option<String>,
    pub last_bytes: Option<i64>,
    pub last_rows: Option<i64>,
}
