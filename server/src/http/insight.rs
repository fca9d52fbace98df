use axum::Extension;
use axum::extract::State;
use axum::response::Response;

use super::download::attachment;
use super::extract::{Json, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::{Service, Sight};
use crate::spreadsheet;

/// All that depends on a dataset or column, by depth, kind and owner, with the paths.
#[utoipa::path(get, path = "/api/v1/impact", tag = "impact", params(ImpactQuery),
    responses((status = OK, body = Impact)))]
pub async fn impact(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Query(query): Query<ImpactQuery>,
) -> Result<Json<Impact>> {
    service.impact(&sight, query).await.map(Json)
}

/// The same, all of it, as a spreadsheet.
#[utoipa::path(get, path = "/api/v1/impact.csv", tag = "impact", params(ImpactQuery),
    responses((status = OK, body = String, content_type = "text/csv")))]
pub async fn impact_csv(
    State(service): State<Service>,
    Query(query): Query<ImpactQuery>,
) -> Result<Response> {
    let file = service.impact_csv(query).await?;
    Ok(attachment("impact.csv", spreadsheet::MEDIA_TYPE, file))
}

/// The ways in which one asset is made from another.
#[utoipa::path(get, path = "/api/v1/paths", tag = "impact", params(PathQuery),
    responses((status = OK, body = AssetPaths)))]
pub async fn paths_between(
    State(service): State<Service>,
    Query(query): Query<PathQuery>,
) -> Result<Json<AssetPaths>> {
    service.paths(query).await.map(Json)
}

/// The tables that jobs join to one, and on which keys.
#[utoipa::path(get, path = "/api/v1/joins", tag = "impact", params(JoinQuery),
    responses((status = OK, body = JoinDiagram)))]
pub async fn joins(
    State(service): State<Service>,
    Query(query): Query<JoinQuery>,
) -> Result<Json<JoinDiagram>> {
    service.joins(query).await.map(Json)
}

/// The tables and columns that nothing has read for some days.
#[utoipa::path(get, path = "/api/v1/unused", tag = "impact", params(UnusedQuery),
    responses((status = OK, body = UnusedList)))]
pub async fn unused(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Query(query): Query<UnusedQuery>,
) -> Result<Json<UnusedList>> {
    service.unused(&sight, query).await.map(Json)
}

/// For a late table, the first run upstream that failed or still runs.
#[utoipa::path(get, path = "/api/v1/delay", tag = "impact", params(DelayQuery),
    responses((status = OK, body = Delay)))]
pub async fn delay(
    State(service): State<Service>,
    Query(query): Query<DelayQuery>,
) -> Result<Json<Delay>> {
    service.delay(query).await.map(Json)
}

/// What lint finds in the stored jobs, with the owners of the tables concerned.
#[utoipa::path(get, path = "/api/v1/lint/findings", tag = "lint", params(WorklistQuery),
    responses((status = OK, body = Worklist)))]
pub async fn worklist(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Query(query): Query<WorklistQuery>,
) -> Result<Json<Worklist>> {
    service.worklist(&sight, query).await.map(Json)
}

/// Every lint rule.
#[utoipa::path(get, path = "/api/v1/lint/rules", tag = "lint",
    responses((status = OK, body = LintRuleList)))]
pub async fn lint_rules() -> Json<LintRuleList> {
    let rules = catchment_review::Rule::ALL.iter().map(|&rule| LintRule {
        name: rule,
        category: rule.category(),
        on_by_default: rule.is_on_by_default(),
        summary: rule.summary(),
        remedy: rule.remedy(),
    });
    Json(LintRuleList {
        rules: rules.collect(),
    })
}

/// Analyses and lints SQL or a script against the catalog. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/analyze", tag = "lint",
    request_body = DraftJob, responses((status = OK, body = DraftAnalysis)))]
pub async fn analyze_draft(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Json(draft): Json<DraftJob>,
) -> Result<Json<DraftAnalysis>> {
    service.analyze_draft(&sight, draft).await.map(Json)
}
