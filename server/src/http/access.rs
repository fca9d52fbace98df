use axum::Extension;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use super::extract::{Json, Query};
use super::hiding::Indivisible;
use crate::api::*;
use crate::error::Result;
use crate::service::{Service, Sight};

/// Decides one access, and logs the decision.
#[utoipa::path(post, path = "/api/v1/access/check", tag = "access",
    request_body = AccessQuestion, responses((status = OK, body = AccessDecision)))]
pub async fn check_access(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(question): Json<AccessQuestion>,
) -> Result<Json<AccessDecision>> {
    service.check_access(&caller, question).await.map(Json)
}

/// Decides many accesses, and logs the decisions.
#[utoipa::path(post, path = "/api/v1/access/batch", tag = "access",
    request_body = AccessBatch, responses((status = OK, body = AccessDecisions)))]
pub async fn check_access_batch(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(batch): Json<AccessBatch>,
) -> Result<(Extension<Indivisible>, Json<AccessDecisions>)> {
    Ok((
        Extension(Indivisible),
        Json(service.check_batch(&caller, batch).await?),
    ))
}

/// Decides all that some SQL reads and writes, and can rewrite it with masks and row filters.
#[utoipa::path(post, path = "/api/v1/access/statement", tag = "access",
    request_body = StatementQuestion, responses((status = OK, body = StatementDecision)))]
pub async fn check_statement(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(question): Json<StatementQuestion>,
) -> Result<(Extension<Indivisible>, Json<StatementDecision>)> {
    Ok((
        Extension(Indivisible),
        Json(service.check_statement(&caller, question).await?),
    ))
}

/// Lists access decisions and sign-ins.
#[utoipa::path(get, path = "/api/v1/decisions", tag = "audit", params(DecisionQuery),
    responses((status = OK, body = DecisionPage)))]
pub async fn list_decisions(
    State(service): State<Service>,
    Query(query): Query<DecisionQuery>,
) -> Result<Json<DecisionPage>> {
    service.decisions(query).await.map(Json)
}

/// Where sensitive data arrives raw, and who can read it there though not at its origin.
#[utoipa::path(get, path = "/api/v1/access/exposure", tag = "access", params(ExposureQuery),
    responses((status = OK, body = ExposureReport)))]
pub async fn exposure_report(
    State(service): State<Service>,
    Query(query): Query<ExposureQuery>,
) -> Result<Json<ExposureReport>> {
    service.exposure(query).await.map(Json)
}

/// Who can read a column, and each of its copies.
#[utoipa::path(get, path = "/api/v1/access/readers", tag = "access", params(ReadersQuery),
    responses((status = OK, body = Readers)))]
pub async fn list_readers(
    State(service): State<Service>,
    Query(query): Query<ReadersQuery>,
) -> Result<Json<Readers>> {
    service.readers(query).await.map(Json)
}

/// Which users and jobs a change of policies would cut off. It changes nothing.
#[utoipa::path(post, path = "/api/v1/access/preview", tag = "access",
    request_body = PolicyPreviewRequest, responses((status = OK, body = PolicyPreview)))]
pub async fn preview_policies(
    State(service): State<Service>,
    Json(change): Json<PolicyPreviewRequest>,
) -> Result<Json<PolicyPreview>> {
    service.preview(change).await.map(Json)
}

/// The rules for Trino's file-based access control. It takes a `trino_rules` token as `?token=`.
#[utoipa::path(get, path = "/api/v1/access/trino-rules", tag = "access", params(TrinoRulesQuery),
    responses((status = OK, body = Object)))]
pub async fn trino_rules(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Query(query): Query<TrinoRulesQuery>,
) -> Result<impl IntoResponse> {
    sight.require_all()?;
    Ok((
        [(header::CONTENT_TYPE, "application/json")],
        service.trino_rules(query).await?,
    ))
}

/// Checks the hash chain of the decision log.
#[utoipa::path(get, path = "/api/v1/decisions/verify", tag = "audit", params(DecisionChainQuery),
    responses((status = OK, body = DecisionChain)))]
pub async fn verify_decisions(
    State(service): State<Service>,
    Query(query): Query<DecisionChainQuery>,
) -> Result<Json<DecisionChain>> {
    service.verify_decisions(query).await.map(Json)
}
