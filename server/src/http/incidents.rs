//! What follows from results.

use axum::Extension;
use axum::extract::State;
use catchment_quality::lineage::RerunPlan;

use super::extract::{Json, Path, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::Service;

/// Lists incidents, the latest first.
#[utoipa::path(get, path = "/api/v1/quality/incidents", tag = "quality",
    params(IncidentQuery), responses((status = OK, body = IncidentList)))]
pub async fn list_incidents(
    State(service): State<Service>,
    Query(query): Query<IncidentQuery>,
) -> Result<Json<IncidentList>> {
    service.incidents(query).await.map(Json)
}

/// An incident.
#[utoipa::path(get, path = "/api/v1/quality/incidents/{id}", tag = "quality",
    params(("id" = i64, Path)), responses((status = OK, body = Incident)))]
pub async fn get_incident(
    State(service): State<Service>,
    Path(id): Path<i64>,
) -> Result<Json<Incident>> {
    service.incident(id).await.map(Json)
}

/// Accepts an incident's failures, so that they close no gate and put nothing at risk.
#[utoipa::path(post, path = "/api/v1/quality/incidents/{id}/dismiss", tag = "quality",
    params(("id" = i64, Path)), responses((status = OK, body = Written)))]
pub async fn dismiss_incident(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<i64>,
) -> Result<Json<Written>> {
    service.dismiss_incident(&caller, id).await.map(Json)
}

/// The health of some datasets and columns.
#[utoipa::path(post, path = "/api/v1/quality/overlay", tag = "quality",
    request_body = QualityOverlayRequest, responses((status = OK, body = QualityOverlay)))]
pub async fn quality_overlay(
    State(service): State<Service>,
    Json(body): Json<QualityOverlayRequest>,
) -> Result<Json<QualityOverlay>> {
    service.quality_overlay(body).await.map(Json)
}

/// Lists the columns that feed charts and have no check, on them or upstream.
#[utoipa::path(get, path = "/api/v1/quality/unchecked", tag = "quality",
    params(UncheckedQuery), responses((status = OK, body = UncheckedColumnList)))]
pub async fn list_unchecked_columns(
    State(service): State<Service>,
    Query(query): Query<UncheckedQuery>,
) -> Result<Json<UncheckedColumnList>> {
    service.unchecked_columns(query).await.map(Json)
}

/// The jobs and days to rerun, in order, once a table is known to be bad.
#[utoipa::path(get, path = "/api/v1/quality/rerun-plan", tag = "quality",
    params(RerunQuery), responses((status = OK, body = RerunPlan)))]
pub async fn rerun_plan(
    State(service): State<Service>,
    Query(query): Query<RerunQuery>,
) -> Result<Json<RerunPlan>> {
    service.rerun_plan(query).await.map(Json)
}

/// Whether a job should run for a day, and why.
#[utoipa::path(get, path = "/api/v1/gate", tag = "quality",
    params(GateQuery), responses((status = OK, body = Gate)))]
pub async fn gate(
    State(service): State<Service>,
    Query(query): Query<GateQuery>,
) -> Result<Json<Gate>> {
    service.gate(query).await.map(Json)
}

/// Lists alerts, the latest first, with how their sending went.
#[utoipa::path(get, path = "/api/v1/quality/alerts", tag = "quality",
    params(LatestFirst), responses((status = OK, body = AlertList)))]
pub async fn list_alerts(
    State(service): State<Service>,
    Query(query): Query<LatestFirst>,
) -> Result<Json<AlertList>> {
    service.alerts(query).await.map(Json)
}

/// Lists the webhooks that get alerts.
#[utoipa::path(get, path = "/api/v1/quality/webhooks", tag = "quality",
    responses((status = OK, body = WebhookList)))]
pub async fn list_webhooks(State(service): State<Service>) -> Result<Json<WebhookList>> {
    service.webhooks().await.map(Json)
}

/// Sets a webhook. It gets the alerts from now on.
#[utoipa::path(put, path = "/api/v1/quality/webhooks/{name}", tag = "quality",
    params(("name" = String, Path)),
    request_body = WebhookSettings,
    responses((status = OK, body = Written)))]
pub async fn put_webhook(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(body): Json<WebhookSettings>,
) -> Result<Json<Written>> {
    service
        .set_webhook(&caller, name, Some(body))
        .await
        .map(Json)
}

/// Deletes a webhook.
#[utoipa::path(delete, path = "/api/v1/quality/webhooks/{name}", tag = "quality",
    params(("name" = String, Path)), responses((status = OK, body = Written)))]
pub async fn delete_webhook(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service.set_webhook(&caller, name, None).await.map(Json)
}
