use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::Tagging;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Term {
    /// Its id, unless given.
    pub name: String,
    pub definition: String,
    /// Other words for it, which search finds its assets by.
    pub synonyms: Vec<String>,
    /// The ids of categories.
    pub categories: Vec<String>,
    /// Tags that every asset bound to it gets.
    pub tags: BTreeMap<String, Tagging>,
    /// Kept for an adapter, and never read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Category {
    /// Its id, unless given.
    pub name: String,
    pub description: String,
    /// The id of the category that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// Kept for an adapter, and never read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<Value>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GlossaryQuery {
    /// A part of a term's name, synonym or definition.
    pub q: Option<String>,
    /// Terms in this category, or in one below it.
    pub category: Option<String>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Glossary {
    /// All of them.
    pub categories: Vec<GlossaryCategory>,
    /// In order of id.
    pub terms: Vec<GlossaryTerm>,
    /// Set if there are more terms.
    pub next: Option<String>,
    pub revision: i64,
}

#[derive(Serialize, ToSchema)]
pub struct GlossaryCategory {
    pub id: String,
    #[serde(flatten)]
    pub category: Category,
}

#[derive(Serialize, ToSchema)]
pub struct GlossaryTerm {
    pub id: String,
    #[serde(flatten)]
    pub term: Term,
    /// How many datasets and columns are bound to it.
    pub asset_count: u64,
}

#[derive(Serialize, ToSchema)]
pub struct TermPage {
    #[serde(flatten)]
    pub term: GlossaryTerm,
    /// The first 1,000 of the assets bound to it, by name.
    pub assets: Vec<String>,
    pub revision: i64,
}
