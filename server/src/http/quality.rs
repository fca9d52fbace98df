//! Rules, connections, runs and results.

use axum::Extension;
use axum::extract::State;
use catchment_quality::Rule;
use catchment_quality::outside::dbt::RunResults;
use serde_json::Value;

use super::extract::{Body, Json, Path, Query};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::Service;

/// Lists the connections on which rules run.
#[utoipa::path(get, path = "/api/v1/quality/connections", tag = "quality",
    responses((status = OK, body = QualityConnectionList)))]
pub async fn list_connections(
    State(service): State<Service>,
) -> Result<Json<QualityConnectionList>> {
    service.connections().await.map(Json)
}

/// Sets a connection to an engine.
#[utoipa::path(put, path = "/api/v1/quality/connections/{name}", tag = "quality",
    params(("name" = String, Path)),
    request_body = ConnectionSettings,
    responses((status = OK, body = Written)))]
pub async fn put_connection(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(body): Json<ConnectionSettings>,
) -> Result<Json<Written>> {
    service
        .set_connection(&caller, name, Some(body))
        .await
        .map(Json)
}

/// Deletes a connection. Its rules stay.
#[utoipa::path(delete, path = "/api/v1/quality/connections/{name}", tag = "quality",
    params(("name" = String, Path)), responses((status = OK, body = Written)))]
pub async fn delete_connection(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service.set_connection(&caller, name, None).await.map(Json)
}

/// Lists rules in order of name, each with its latest result.
#[utoipa::path(get, path = "/api/v1/quality/rules", tag = "quality",
    params(RuleQuery), responses((status = OK, body = StoredRuleList)))]
pub async fn list_rules(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<RuleQuery>,
) -> Result<Json<StoredRuleList>> {
    service.quality_rules(&caller, query).await.map(Json)
}

/// A rule, with its latest result.
#[utoipa::path(get, path = "/api/v1/quality/rules/{name}", tag = "quality",
    params(("name" = String, Path)), responses((status = OK, body = StoredRule)))]
pub async fn get_rule(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<StoredRule>> {
    service.quality_rule(&caller, name).await.map(Json)
}

/// Saves a rule, and makes the caller its author.
#[utoipa::path(put, path = "/api/v1/quality/rules/{name}", tag = "quality",
    params(("name" = String, Path)),
    request_body = Rule,
    responses((status = OK, body = Written)))]
pub async fn put_rule(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(body): Json<Rule>,
) -> Result<Json<Written>> {
    service.put_rule(&caller, name, body).await.map(Json)
}

/// Deletes a rule. Its results stay as history.
#[utoipa::path(delete, path = "/api/v1/quality/rules/{name}", tag = "quality",
    params(("name" = String, Path)), responses((status = OK, body = Written)))]
pub async fn delete_rule(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service.delete_rule(&caller, name).await.map(Json)
}

/// Saves the rules of a file: YAML or JSON with the key `rules`, or Griffin's measures.
#[utoipa::path(post, path = "/api/v1/quality/rules", tag = "quality",
    params(RuleImportQuery),
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, body = RuleImport)))]
pub async fn import_rules(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<RuleImportQuery>,
    Body(bytes): Body,
) -> Result<Json<RuleImport>> {
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(&bytes);
    if is_broken {
        return Err(Error::Invalid("the file is not UTF-8".into()));
    }
    service.import_rules(&caller, query, &text).await.map(Json)
}

/// Runs rules for a day.
#[utoipa::path(post, path = "/api/v1/quality/runs", tag = "quality",
    request_body = QualityRunRequest, responses((status = OK, body = QualityRun)))]
pub async fn start_quality_run(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(body): Json<QualityRunRequest>,
) -> Result<Json<QualityRun>> {
    service.start_quality_run(&caller, body).await.map(Json)
}

/// Lists runs of rules, the latest first.
#[utoipa::path(get, path = "/api/v1/quality/runs", tag = "quality",
    params(LatestFirst), responses((status = OK, body = QualityRunList)))]
pub async fn list_quality_runs(
    State(service): State<Service>,
    Query(query): Query<LatestFirst>,
) -> Result<Json<QualityRunList>> {
    service.quality_runs(query).await.map(Json)
}

/// A run of rules.
#[utoipa::path(get, path = "/api/v1/quality/runs/{id}", tag = "quality",
    params(("id" = i64, Path)), responses((status = OK, body = QualityRun)))]
pub async fn get_quality_run(
    State(service): State<Service>,
    Path(id): Path<i64>,
) -> Result<Json<QualityRun>> {
    service.quality_run(id).await.map(Json)
}

/// Stops a run and its queries. It leaves no results.
#[utoipa::path(post, path = "/api/v1/quality/runs/{id}/cancel", tag = "quality",
    params(("id" = i64, Path)), responses((status = OK, body = QualityRun)))]
pub async fn cancel_quality_run(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<i64>,
) -> Result<Json<QualityRun>> {
    service.cancel_quality_run(&caller, id).await.map(Json)
}

/// Lists results, the latest first.
#[utoipa::path(get, path = "/api/v1/quality/results", tag = "quality",
    params(ResultQuery), responses((status = OK, body = QualityResultList)))]
pub async fn list_results(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<ResultQuery>,
) -> Result<Json<QualityResultList>> {
    service.quality_results(&caller, query).await.map(Json)
}

/// Takes the results of checks that ran elsewhere.
#[utoipa::path(post, path = "/api/v1/quality/results", tag = "quality",
    request_body = ReportedResults, responses((status = OK, body = ResultReceipt)))]
pub async fn report_results(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(body): Json<ReportedResults>,
) -> Result<Json<ResultReceipt>> {
    service.report_results(&caller, body).await.map(Json)
}

/// Takes dbt's `run_results.json`.
#[utoipa::path(post, path = "/api/v1/quality/results/dbt", tag = "quality",
    params(DbtQuery), request_body = Object, responses((status = OK, body = ResultReceipt)))]
pub async fn report_dbt_results(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<DbtQuery>,
    Json(body): Json<RunResults>,
) -> Result<Json<ResultReceipt>> {
    service.report_dbt(&caller, query, body).await.map(Json)
}

/// Takes what Griffin's HTTP sink sends, for measures that were imported as external.
#[utoipa::path(post, path = "/api/v1/quality/results/griffin", tag = "quality",
    request_body = Object, responses((status = OK, body = ResultReceipt)))]
pub async fn report_griffin_metrics(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(body): Json<Value>,
) -> Result<Json<ResultReceipt>> {
    service.report_griffin(&caller, &body).await.map(Json)
}
