use std::collections::BTreeMap;

use catchment_model::Masking;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

/// What is left out keeps its value.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TagSettings {
    pub sensitive: Option<bool>,
    pub description: Option<String>,
    /// The tags that it is a kind of. It has their attributes, and is sensitive if one of them is.
    pub parents: Option<Vec<String>>,
    /// A tag that declares none takes any.
    pub attributes: Option<Vec<TagAttribute>>,
    /// Kept for an adapter, and never read.
    pub extra: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TagAttribute {
    pub name: String,
    #[serde(default)]
    pub required: bool,
    /// The values that it may have. Empty for any.
    #[serde(default)]
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TagDefinition {
    /// Whether it, or a tag above it, was declared sensitive.
    pub sensitive: bool,
    pub description: String,
    pub parents: Vec<String>,
    pub attributes: Vec<TagAttribute>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra: Option<Value>,
}

#[derive(Serialize, ToSchema)]
pub struct Tag {
    pub name: String,
    #[serde(flatten)]
    pub definition: TagDefinition,
    /// How many datasets and columns have it, or a tag below it.
    pub assets: u64,
    /// How many of those only inherit it.
    pub inherited: u64,
    /// How many of those that inherit it do so raw.
    pub raw: u64,
    pub residual: u64,
}

#[derive(Serialize, ToSchema)]
pub struct TagList {
    pub tags: Vec<Tag>,
    pub revision: i64,
}

/// How a tag is set on an asset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tagging {
    /// JSON paths or struct fields of a column, such as `$.common.mid`. Empty for all of it.
    pub fields: Vec<String>,
    #[schema(value_type = HashMap<String, Value>)]
    pub attributes: Map<String, Value>,
    /// Whether it flows downstream.
    pub propagate: bool,
    /// Kept for an adapter, and never read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<Value>,
}

impl Default for Tagging {
    fn default() -> Self {
        Self {
            fields: Vec::new(),
            attributes: Map::new(),
            propagate: true,
            extra: None,
        }
    }
}

/// A tag at an asset, in short. Of several arrivals, it tells of the one that shows most data.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct TagBadge {
    pub name: String,
    pub sensitive: bool,
    pub form: Masking,
    pub inherited: bool,
    /// The path is retired, but the data that it copied may still be here.
    pub residual: bool,
}

#[derive(Serialize, ToSchema)]
pub struct AssetTag {
    #[serde(flatten)]
    pub badge: TagBadge,
    /// The asset on which it was set.
    pub origin: String,
    /// The glossary term that brought it there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub term: Option<String>,
    /// The assets from the origin to this one.
    pub path: Vec<String>,
    /// The parts that it is on. Empty for the whole value.
    pub fields: Vec<String>,
    #[schema(value_type = HashMap<String, Value>)]
    pub attributes: Map<String, Value>,
    /// How many origins it comes from in all.
    pub origins: u32,
}

#[derive(Serialize, ToSchema)]
pub struct TagArrivals {
    /// One for each origin, that which shows most data first.
    pub arrivals: Vec<AssetTag>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TaggedQuery {
    pub form: Option<Masking>,
    pub inherited: Option<bool>,
    pub residual: Option<bool>,
    /// A revision or an RFC 3339 time.
    pub as_of: Option<String>,
    /// The `next` of the page before.
    pub offset: Option<u32>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// In order of dataset and column.
#[derive(Serialize, ToSchema)]
pub struct TaggedList {
    pub assets: Vec<TaggedAsset>,
    pub total: u64,
    /// Set if there are more.
    pub next: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct TaggedAsset {
    pub name: String,
    pub dataset: String,
    pub column: Option<String>,
    pub tag: AssetTag,
}

#[derive(Deserialize, ToSchema)]
pub struct TagOverlayRequest {
    /// Datasets, named as lineage names them.
    pub assets: Vec<String>,
    /// A revision or an RFC 3339 time.
    pub as_of: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct TagOverlay {
    /// Each dataset with its tags and its columns', and each column with its own, by full name.
    /// Those without tags are left out.
    pub assets: BTreeMap<String, Vec<TagBadge>>,
}

/// `block` stops the tag. The others say what the edge does where the analyser can't tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TagEffect {
    Block,
    Masked,
    Hashed,
    Aggregated,
    Derived,
}

/// The edges that a rule is about. A dataset stands for its columns too.
#[derive(Clone, Debug, Serialize, Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub struct TagRuleScope {
    /// Left out for every edge into `to`.
    pub from: Option<String>,
    pub to: String,
    /// It holds for the tags below this one too. Left out for every tag.
    pub tag: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TagRule {
    #[serde(flatten)]
    pub scope: TagRuleScope,
    pub effect: TagEffect,
}

#[derive(Serialize, ToSchema)]
pub struct TagRuleList {
    pub rules: Vec<TagRule>,
}
