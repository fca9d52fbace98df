use axum::extract::State;
use axum::response::Response;

use super::download::download;
use super::extract::{Json, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::Service;
use crate::spreadsheet;

/// Who changed what, and when.
#[utoipa::path(get, path = "/api/v1/audit", tag = "audit", params(AuditQuery),
    responses((status = OK, body = AuditPage)))]
pub async fn list_events(
    State(service): State<Service>,
    Query(query): Query<AuditQuery>,
) -> Result<Json<AuditPage>> {
    service.audit(query).await.map(Json)
}

/// All the events that match, the latest first, as a file. `limit` is ignored.
#[utoipa::path(get, path = "/api/v1/audit/export", tag = "audit", params(AuditQuery, ExportQuery),
    responses((status = OK, content((String = "text/csv"), (String = "application/jsonl")))))]
pub async fn export_events(
    State(service): State<Service>,
    Query(query): Query<AuditQuery>,
    Query(ExportQuery { format }): Query<ExportQuery>,
) -> Result<Response> {
    let format = format.unwrap_or_default();
    let page = move |before| {
        let (service, query) = (service.clone(), query.clone());
        async move { service.export_events(query, format, before).await }
    };
    let (file_name, media_type) = file_of("audit", format);
    download(&file_name, media_type, page).await
}

/// All the decisions and sign-ins that match, the latest first, as a file. `limit` is ignored.
#[utoipa::path(get, path = "/api/v1/decisions/export", tag = "audit", params(DecisionQuery, ExportQuery),
    responses((status = OK, content((String = "text/csv"), (String = "application/jsonl")))))]
pub async fn export_decisions(
    State(service): State<Service>,
    Query(query): Query<DecisionQuery>,
    Query(ExportQuery { format }): Query<ExportQuery>,
) -> Result<Response> {
    let format = format.unwrap_or_default();
    let page = move |before| {
        let (service, query) = (service.clone(), query.clone());
        async move { service.export_decisions(query, format, before).await }
    };
    let (file_name, media_type) = file_of("decisions", format);
    download(&file_name, media_type, page).await
}

fn file_of(stem: &str, format: ExportFormat) -> (String, &'static str) {
    match format {
        ExportFormat::Csv => (format!("{stem}.csv"), spreadsheet::MEDIA_TYPE),
        ExportFormat::Jsonl => (format!("{stem}.jsonl"), "application/jsonl"),
    }
}

/// Checks the hash chain from its first event to its last.
#[utoipa::path(get, path = "/api/v1/audit/verify", tag = "audit", params(VerifyQuery),
    responses((status = OK, body = AuditVerdict)))]
pub async fn verify_events(
    State(service): State<Service>,
    Query(query): Query<VerifyQuery>,
) -> Result<Json<AuditVerdict>> {
    service.verify_events(query).await.map(Json)
}
