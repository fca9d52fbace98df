use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AccessQuestion {
    /// The caller unless given. Admins, stewards and auditors may ask about others.
    pub user: Option<String>,
    /// Groups that the user has beside those known here.
    #[serde(default)]
    pub groups: Vec<String>,
    /// A schema, table, column or path. It need not be in the catalog.
    pub asset: String,
    /// `select` unless given, or `read` for a path. `_any` asks for anything there or below.
    pub access: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AccessBatch {
    /// At most 10,000.
    pub questions: Vec<AccessQuestion>,
}

#[derive(Serialize, ToSchema)]
pub struct AccessDecisions {
    /// In the order of the questions.
    pub decisions: Vec<AccessDecision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PolicyName {
    pub id: i64,
    pub service: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct AccessDecision {
    pub asset: String,
    pub access: String,
    pub allowed: bool,
    /// A sentence.
    pub reason: String,
    /// The one that decided.
    pub policy: Option<PolicyName>,
    /// The tag through which the policy applies.
    pub tag: Option<String>,
    /// For an allowed `select` of a column.
    pub mask: Option<AppliedMask>,
    /// For an allowed `select` of a table or column.
    pub row_filter: Option<AppliedFilter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct AppliedMask {
    /// The column.
    pub asset: String,
    /// Such as `MASK_HASH`.
    pub kind: String,
    /// The SQL of a `CUSTOM` mask, with `{col}` for the column.
    pub expression: Option<String>,
    pub policy: PolicyName,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct AppliedFilter {
    /// The table.
    pub asset: String,
    pub expression: String,
    pub policy: PolicyName,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StatementQuestion {
    /// The caller unless given. Admins, stewards and auditors may ask about others.
    pub user: Option<String>,
    /// Groups that the user has beside those known here.
    #[serde(default)]
    pub groups: Vec<String>,
    pub sql: String,
    /// `hive` unless given.
    pub dialect: Option<String>,
    /// `default` unless given.
    pub default_schema: Option<String>,
    /// `default` unless given.
    pub source: Option<String>,
    /// Also give the SQL with masks and row filters applied, and deny it where they can't be.
    #[serde(default)]
    pub rewrite: bool,
    /// For an editor's hints: it is not logged, and so is nothing to act on and is not rewritten.
    #[serde(default)]
    pub draft: bool,
}

#[derive(Default, Serialize, ToSchema)]
pub struct StatementDecision {
    pub allowed: bool,
    pub denials: Vec<Denial>,
    pub masks: Vec<AppliedMask>,
    pub row_filters: Vec<AppliedFilter>,
    /// Set if it was asked for and the statement is allowed.
    pub rewritten: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Denial {
    /// Not set where the statement itself is at fault.
    pub asset: Option<String>,
    pub access: Option<String>,
    /// A sentence.
    pub reason: String,
    pub policy: Option<PolicyName>,
    /// The view or path in the statement through which it reaches the asset.
    pub through: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecisionResult {
    Allowed,
    Denied,
}

#[derive(Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DecisionQuery {
    /// Who asked.
    pub actor: Option<String>,
    /// Whom it was about.
    pub user: Option<String>,
    /// A dataset, which takes in its columns, or a column.
    pub asset: Option<String>,
    /// A type of access, `statement`, `sign_in` or `expire`.
    pub action: Option<String>,
    #[param(inline)]
    pub result: Option<DecisionResult>,
    /// The first RFC 3339 time to include.
    pub from: Option<String>,
    /// The last RFC 3339 time to include.
    pub to: Option<String>,
    /// The `next` of the page before.
    pub before: Option<i64>,
    /// 100 unless given; at most 1,000.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct DecisionPage {
    /// The latest first. A page that took long to search may be short, or empty, and have a `next`.
    pub decisions: Vec<LoggedDecision>,
    /// Set if there may be more.
    pub next: Option<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct LoggedDecision {
    /// They count from 1 and have no gaps.
    pub number: i64,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub actor: String,
    pub user: String,
    pub action: String,
    /// Empty for a sign-in.
    pub asset: String,
    pub allowed: bool,
    pub reason: String,
    pub policy_id: Option<i64>,
    /// The kind of mask that was to be applied.
    pub mask: Option<String>,
    pub is_filtered: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DecisionChainQuery {
    /// The `head` of an earlier check. With it, a cut-off or rewritten end is found too.
    pub head: Option<String>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct DecisionChain {
    /// How many were found whole.
    pub decisions: i64,
    /// How many have expired.
    pub expired: i64,
    /// To be kept elsewhere, and given to a later check.
    pub head: String,
    /// The first thing that is wrong.
    pub fault: Option<String>,
}
