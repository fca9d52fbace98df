use std::collections::BTreeMap;

use catchment_model::Diagnostic;
use catchment_review::{Category, Finding, Rule};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Count, JobStatus, LineageEdge, LineageNode};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WorklistQuery {
    /// A user or `group:NAME`.
    pub owner: Option<String>,
    /// Only those that nobody owns.
    pub unowned: Option<bool>,
    #[param(inline)]
    pub category: Option<Category>,
    #[param(inline)]
    pub rule: Option<Rule>,
    pub project: Option<String>,
    pub job: Option<String>,
    /// A dataset.
    pub asset: Option<String>,
    /// The `next` of the page before.
    pub offset: Option<u32>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

/// What lint finds in today's jobs: mistakes first, and then by place.
#[derive(Serialize, ToSchema)]
pub struct Worklist {
    pub findings: Vec<OwnedFinding>,
    /// How many match, on all pages. The counts below are of these too.
    pub total: usize,
    /// Set if there are more.
    pub next: Option<usize>,
    /// Those without an owner have the empty name.
    pub by_owner: Vec<Count>,
    pub by_category: Vec<Count>,
    pub by_rule: Vec<Count>,
}

#[derive(Serialize, ToSchema)]
pub struct OwnedFinding {
    #[serde(flatten)]
    pub finding: Finding,
    /// Those of its `asset`.
    pub owners: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct LintRuleList {
    pub rules: Vec<LintRule>,
}

#[derive(Serialize, ToSchema)]
pub struct LintRule {
    pub name: Rule,
    pub category: Category,
    pub on_by_default: bool,
    pub summary: &'static str,
    pub remedy: &'static str,
}

/// SQL or a script to try. It has either `sql` or `script`.
#[derive(Deserialize, ToSchema)]
pub struct DraftJob {
    pub sql: Option<String>,
    /// A shell script that runs SQL. It is read, never run.
    pub script: Option<String>,
    /// `hive` unless given.
    pub dialect: Option<String>,
    /// The schema of tables named without one: `default` unless given.
    pub default_schema: Option<String>,
    /// Values for `${name}`.
    #[serde(default)]
    pub variables: BTreeMap<String, String>,
}

/// What a draft would do. Its places are in the file `draft`. A plain query at its end writes the
/// dataset `query:result`.
#[derive(Serialize, ToSchema)]
pub struct DraftAnalysis {
    pub status: JobStatus,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// Datasets and columns. What is written has the depth 0, and what is only read -1.
    pub nodes: Vec<LineageNode>,
    /// Between datasets, between columns, and from columns to the datasets whose rows they pick.
    pub edges: Vec<LineageEdge>,
    pub diagnostics: Vec<Diagnostic>,
    pub findings: Vec<Finding>,
}
