use std::collections::{BTreeMap, BTreeSet};

pub use catchment_policy::{Policy, Refusal, Role as AccessRole, ServiceType};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// A set of policies, as in Ranger. `hive`, `hdfs`, `metadata` and `tags` are there from the start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PolicyService {
    /// Given by the server.
    #[serde(default)]
    pub id: i64,
    #[serde(default)]
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ServiceType,
    #[serde(default)]
    pub description: String,
    #[serde(default = "yes")]
    pub is_enabled: bool,
    /// The service whose tag policies apply here too: `tags` unless given, and none if empty.
    #[serde(default = "PolicyService::usual_tag_service")]
    pub tag_service: String,
    /// `catchment.source` names the source that it governs. `ranger.plugin.super.users` and
    /// `ranger.plugin.super.groups` list who is allowed everything.
    #[serde(default)]
    pub configs: BTreeMap<String, String>,
}

fn yes() -> bool {
    true
}

impl PolicyService {
    pub fn usual_tag_service() -> String {
        "tags".into()
    }
}

#[derive(Serialize, ToSchema)]
pub struct PolicyServiceList {
    pub services: Vec<PolicyService>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PolicyQuery {
    pub service: Option<String>,
    /// Part of a name, a description, a resource, or of a user, group or role in an item.
    pub q: Option<String>,
    /// A revision or an RFC 3339 time.
    pub as_of: Option<String>,
    /// The `next` of the page before.
    pub after: Option<i64>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct PolicyList {
    /// The oldest first.
    pub policies: Vec<Policy>,
    /// Set if there are more.
    pub next: Option<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct SavedPolicy {
    pub policy: Policy,
    pub revision: i64,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PolicyChangesQuery {
    /// A revision or an RFC 3339 time.
    pub from: String,
    /// The same; now unless given.
    pub to: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct PolicyChanges {
    pub changes: Vec<PolicyChange>,
}

#[derive(Serialize, ToSchema)]
pub struct PolicyChange {
    /// `policy`, `service`, `role`, `group`, or `claim` for the groups that OIDC gives a user.
    pub kind: String,
    pub name: String,
    #[schema(value_type = Option<Object>)]
    pub before: Option<serde_json::Value>,
    #[schema(value_type = Option<Object>)]
    pub after: Option<serde_json::Value>,
}

/// Ranger's export of policies, or of roles.
#[derive(Deserialize, ToSchema)]
pub struct RangerExport {
    #[schema(value_type = Option<Vec<Policy>>)]
    pub policies: Option<Vec<serde_json::Value>>,
    #[schema(value_type = Option<Vec<AccessRole>>)]
    pub roles: Option<Vec<serde_json::Value>>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImportQuery {
    /// Load the others though some policies are refused. A missing denial allows more.
    pub skip_refused: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct Imported {
    pub policies: usize,
    pub roles: usize,
    /// The service here that each of the export's went to.
    pub services: BTreeMap<String, String>,
    pub refused: Vec<Refusal>,
    pub revision: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// Taken from the path when it is written.
    #[serde(default)]
    pub name: String,
    /// By the names that engines know them by. They need no account here.
    pub users: BTreeSet<String>,
    /// Those whom the identity provider puts in it. It is not written here.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub claimed_users: BTreeSet<String>,
}

#[derive(Serialize, ToSchema)]
pub struct GroupList {
    pub groups: Vec<Group>,
}

#[derive(Serialize, ToSchema)]
pub struct RoleList {
    pub roles: Vec<AccessRole>,
}
