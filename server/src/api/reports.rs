use catchment_model::Masking;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{AppliedFilter, AppliedMask, JobName, Policy, PolicyName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Restriction {
    Denied,
    Masked,
    Filtered,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExposureQuery {
    /// A sensitive tag, with those below it.
    pub tag: Option<String>,
    pub user: Option<String>,
    /// The `next` of the page before.
    pub after: Option<usize>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct ExposureReport {
    /// In order of asset.
    pub exposures: Vec<Exposure>,
    /// Set if there are more.
    pub next: Option<usize>,
}

/// A place that sensitive data reaches raw, and where some read it who can't at its origin.
#[derive(Serialize, ToSchema)]
pub struct Exposure {
    pub asset: String,
    pub tag: String,
    /// The first place on the path that policies govern.
    pub origin: String,
    /// From where the tag was set to the asset.
    pub path: Vec<String>,
    /// The job that copied it is gone, and the data may remain.
    pub residual: bool,
    pub readers: Vec<ExposedReader>,
}

#[derive(Serialize, ToSchema)]
pub struct ExposedReader {
    /// `(anybody else)` stands for the users of whom nothing is known.
    pub user: String,
    /// The one that lets the user read the copy. Not set for a superuser.
    pub policy: Option<PolicyName>,
    pub at_origin: Restriction,
    /// The one that restricts the user there. Not set where none allows it.
    pub origin_policy: Option<PolicyName>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReadersQuery {
    /// A column, or a dataset.
    pub asset: String,
}

#[derive(Serialize, ToSchema)]
pub struct Readers {
    /// The asset, and then up to 1,000 places that its values go to.
    pub places: Vec<PlaceReaders>,
    /// False if there may be more copies.
    pub complete: bool,
}

#[derive(Serialize, ToSchema)]
pub struct PlaceReaders {
    pub asset: String,
    /// Hops from the asset asked about.
    pub depth: i32,
    /// How the values arrive here.
    pub form: Masking,
    /// False where no service of policies governs it, so that its readers are not known.
    pub is_governed: bool,
    pub readers: Vec<DataReader>,
}

#[derive(Serialize, ToSchema)]
pub struct DataReader {
    /// `(anybody else)` stands for the users of whom nothing is known.
    pub user: String,
    /// Not set for a superuser.
    pub policy: Option<PolicyName>,
    pub mask: Option<AppliedMask>,
    pub row_filter: Option<AppliedFilter>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicyPreviewRequest {
    /// Each replaces the policy with its id or else its name, or is new.
    #[serde(default)]
    #[schema(value_type = Vec<Policy>)]
    pub put: Vec<serde_json::Value>,
    /// Ids.
    #[serde(default)]
    pub delete: Vec<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct PolicyPreview {
    /// Those of users who have lately used the data come first.
    pub losses: Vec<Loss>,
    pub jobs: Vec<JobLoss>,
    /// There were more than 1,000 losses, and the rest and their jobs are left out.
    pub truncated: bool,
}

/// What one user would lose of one dataset.
#[derive(Clone, Serialize, ToSchema)]
pub struct Loss {
    pub user: String,
    pub asset: String,
    /// Empty if it is the whole.
    pub columns: Vec<String>,
    /// `select` or `update`; for a path, `read` or `write`.
    pub access: String,
    pub effect: Restriction,
    /// Not set where no policy would allow it any more.
    pub policy: Option<PolicyName>,
    /// The user's recent queries of the dataset, if they used what is lost.
    pub recent_queries: i64,
}

#[derive(Serialize, ToSchema)]
pub struct JobLoss {
    pub job: JobName,
    /// That of its last run. If none is known, it is cut off only if it runs as one who loses.
    pub user: Option<String>,
    pub asset: String,
    pub access: String,
    pub effect: Restriction,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TrinoRulesQuery {
    /// Trino's catalogs, each with its source unless that is `default`: `hive,shop:mysql`.
    /// `hive` unless given.
    pub catalogs: Option<String>,
}
