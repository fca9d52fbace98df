use std::collections::BTreeMap;

use catchment_model::{Origin, Place};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{AssetTag, Count, JobCounts, JobName, Profile, TagBadge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AssetKind {
    Table,
    View,
    Column,
    Path,
    Topic,
    Cube,
    Chart,
    Dashboard,
    /// Of a type that was defined through Atlas's API. Its source is that type's name.
    Custom,
}

impl From<AssetKind> for catchment_model::DatasetKind {
    fn from(kind: AssetKind) -> Self {
        match kind {
            AssetKind::Table | AssetKind::View | AssetKind::Column => Self::Table,
            AssetKind::Path => Self::Path,
            AssetKind::Topic => Self::Topic,
            AssetKind::Cube => Self::Cube,
            AssetKind::Chart => Self::Chart,
            AssetKind::Dashboard => Self::Dashboard,
            AssetKind::Custom => Self::Custom,
        }
    }
}

/// What every list says of an asset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct AssetSummary {
    /// `schema.table` or `schema.table.column`, after `source:` outside the default source.
    pub name: String,
    pub kind: AssetKind,
    pub source: String,
    /// Empty for the kinds that have none, such as paths.
    pub schema: String,
    /// The name of the dataset that it is, or is a column of.
    pub dataset: String,
    /// Set for a column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// `ods`, `dim`, `dwd`, `dwm`, `dws`, `dwt` or `ads`, as set, or as its name or schema's says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// An asset's page. A column's page is its dataset's, narrowed to that column.
#[derive(Serialize, ToSchema)]
pub struct Asset {
    #[serde(flatten)]
    pub summary: AssetSummary,
    /// The dataset's identity. It outlasts `DROP` and `CREATE`, a rename and a swap.
    pub id: i64,
    /// Where its columns are known from. Missing if jobs only mention it.
    pub origin: Option<Origin>,
    /// Where it is defined.
    pub place: Option<Place>,
    pub location: Option<String>,
    pub format: Option<String>,
    pub profile: Profile,
    /// Its own and those that it inherits. A dataset does not repeat its columns' tags.
    pub tags: Vec<AssetTag>,
    pub columns: Vec<AssetColumn>,
    pub defined_by: Vec<JobName>,
    pub written_by: Vec<JobName>,
    pub read_by: Vec<JobName>,
    /// Whether one of the lists of jobs was cut off at 1,000.
    pub truncated: bool,
    /// The revision that the page shows.
    pub revision: i64,
}

#[derive(Serialize, ToSchema)]
pub struct AssetColumn {
    pub name: String,
    /// Empty if it is not known.
    pub data_type: String,
    pub comment: Option<String>,
    pub is_partition: bool,
    pub profile: Profile,
    pub tags: Vec<AssetTag>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AssetQuery {
    /// A revision or an RFC 3339 time.
    pub as_of: Option<String>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BrowseQuery {
    pub source: Option<String>,
    pub schema: Option<String>,
    pub layer: Option<String>,
    pub kind: Option<AssetKind>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// Datasets in order of name.
#[derive(Serialize, ToSchema)]
pub struct AssetList {
    pub assets: Vec<AssetSummary>,
    /// Set if there are more.
    pub next: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SearchQuery {
    /// Words, or parts of words, of names, comments, descriptions and terms. Without any, all match.
    #[serde(default)]
    pub q: String,
    /// The dataset or one of its columns has this tag or one below it, inherited or not.
    pub tag: Option<String>,
    /// A sensitive tag is there in this form: `raw`, `masked`, `hashed`, `aggregated` or `derived`.
    pub sensitive: Option<String>,
    pub owner: Option<String>,
    pub domain: Option<String>,
    /// A glossary term's id.
    pub term: Option<String>,
    /// `fact`, `dimension` or `zipper`.
    pub table_kind: Option<String>,
    /// `certified` or `deprecated`.
    pub mark: Option<String>,
    pub label: Option<String>,
    /// `NAME=VALUE`.
    pub property: Option<String>,
    pub kind: Option<AssetKind>,
    pub source: Option<String>,
    pub schema: Option<String>,
    pub layer: Option<String>,
    /// How many hits to skip; at most 10,000.
    pub offset: Option<u32>,
    /// 20 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct SearchResults {
    /// The best first.
    pub hits: Vec<SearchHit>,
    /// How many datasets match, on all pages.
    pub total: u64,
    /// The matches by each filter but `property`, the most frequent value first.
    pub facets: BTreeMap<String, Vec<Count>>,
    /// Nothing matched as typed, so these match with one typo.
    pub has_typo: bool,
}

/// A dataset that matches, itself or by its columns.
#[derive(Serialize, ToSchema)]
pub struct SearchHit {
    #[serde(flatten)]
    pub asset: AssetSummary,
    pub profile: Profile,
    /// Its tags and those of its columns.
    pub tags: Vec<TagBadge>,
    pub name_marks: Vec<Mark>,
    pub comment_marks: Vec<Mark>,
    /// The columns that match, the best first.
    pub columns: Vec<ColumnMatch>,
}

#[derive(Serialize, ToSchema)]
pub struct ColumnMatch {
    pub name: String,
    pub name_marks: Vec<Mark>,
    /// With what people have written about it. Empty if there is nothing.
    pub comment: String,
    pub comment_marks: Vec<Mark>,
}

/// A part of a text that matches, in UTF-16 code units.
#[derive(Serialize, ToSchema)]
pub struct Mark {
    pub start: usize,
    pub end: usize,
}

/// The whole catalog in figures.
#[derive(Clone, Serialize, ToSchema)]
pub struct Summary {
    pub revision: i64,
    pub datasets: i64,
    pub columns: i64,
    pub column_edges: i64,
    pub jobs: JobCounts,
    /// Datasets by kind.
    pub kinds: Vec<Count>,
    /// Datasets by layer, from the raw data onwards.
    pub layers: Vec<Count>,
    pub sources: Vec<SourceSummary>,
    /// Jobs by project.
    pub projects: Vec<Count>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct SourceSummary {
    pub name: String,
    /// Datasets by schema. Those without one, such as paths, have the empty name.
    pub schemas: Vec<Count>,
}
