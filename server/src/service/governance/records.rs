//! The bodies of the records that are not simply a type of the API.

use serde::{Deserialize, Serialize};

use crate::api::{Revision, TagEffect, Tagging, Term};

#[derive(Serialize, Deserialize)]
pub struct StoredTagging {
    pub tag: String,
    #[serde(flatten)]
    pub tagging: Tagging,
    /// When it was first set. Flows that were retired before then leave no residue.
    pub since: Revision,
}

#[derive(Serialize, Deserialize)]
pub struct StoredTerm {
    #[serde(flatten)]
    pub term: Term,
    /// When it first had tags.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Revision>,
}

/// Its key names the asset that the edges go into.
#[derive(Serialize, Deserialize)]
pub struct StoredRule {
    pub from: Option<RuleSource>,
    pub tag: Option<String>,
    pub effect: TagEffect,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RuleSource {
    pub asset_id: i64,
    pub column: String,
    /// As it was named then, for the audit log.
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub struct StoredClearance {
    pub tag: String,
    pub revision: Revision,
}
