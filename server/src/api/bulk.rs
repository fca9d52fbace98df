use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::AssetKind;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CatalogExportQuery {
    pub source: Option<String>,
    pub schema: Option<String>,
    pub layer: Option<String>,
    pub kind: Option<AssetKind>,
    /// Whether columns have rows too; true unless given.
    pub columns: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CatalogImportQuery {
    /// Such as `gbk`. UTF-8 unless given, or unless the file has a byte order mark.
    pub encoding: Option<String>,
    /// Lets rows without a `revision` replace values. Otherwise they only fill empty fields.
    pub overwrite: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct CatalogImport {
    pub revision: i64,
    /// How many assets the file names.
    pub rows: u64,
    /// Its headings that name no field, and whose cells were not read.
    pub ignored_columns: Vec<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SuggestionQuery {
    pub source: Option<String>,
    pub schema: Option<String>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// About how many to give: 100 unless given; at most 1,000. A page ends with a whole dataset.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct SuggestionList {
    pub suggestions: Vec<Suggestion>,
    /// Set if there are more datasets to look at, even when this page is empty.
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Suggestion {
    /// A column.
    pub asset: String,
    /// `phone`, `id_card`, `imei`, `email` or `bank_card`.
    pub tag: String,
    /// The JSON paths or struct fields that accepting it tags. Empty for the whole column.
    pub fields: Vec<String>,
    pub reason: String,
    pub comment: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SuggestionVerdicts {
    /// Tags to set. One of the five that is not yet defined is made, sensitive and below `PII`.
    #[serde(default)]
    pub accept: Vec<SuggestedTag>,
    /// Never to be suggested again.
    #[serde(default)]
    pub dismiss: Vec<SuggestedTag>,
}

#[derive(Deserialize, ToSchema)]
pub struct SuggestedTag {
    pub asset: String,
    pub tag: String,
}
