use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

/// What people have written about a dataset or column. What is empty is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Profile {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Users' names, and `group:NAME`. A column without owners has its dataset's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub domain: String,
    /// A dataset's layer, in place of the one that its name gives.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub layer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_kind: Option<TableKind>,
    /// What one row of a dataset stands for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub grain: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub certified: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// Words to find it by. Unlike tags, they need no definition and do not flow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// The ids of glossary terms.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<String>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[schema(value_type = HashMap<String, Value>)]
    pub properties: Map<String, Value>,
}

impl Profile {
    pub const FIELDS: [&str; 11] = [
        "description",
        "owners",
        "domain",
        "layer",
        "table_kind",
        "grain",
        "certified",
        "deprecated",
        "labels",
        "terms",
        "properties",
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TableKind {
    Fact,
    Dimension,
    /// A dimension that keeps each row's history, with start and end dates.
    Zipper,
}

/// Fields of a [`Profile`] to replace; null clears one. `properties` are replaced key by key.
pub type ProfilePatch = Map<String, Value>;

/// A field that is left out keeps its value, and null clears it. `properties` go key by key.
#[derive(Deserialize, ToSchema)]
pub struct ProfileEdit {
    /// The `revision` of the page that was edited. Without it, only empty fields can be filled.
    pub revision: Option<i64>,
    #[serde(flatten)]
    #[schema(value_type = Profile)]
    pub patch: ProfilePatch,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SeenQuery {
    /// The `revision` of the reply that was edited. A clash with a later edit is refused.
    pub revision: Option<i64>,
}
