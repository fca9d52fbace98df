use axum::extract::State;

use super::extract::{Json, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::Service;

/// Who changed what, and when.
#[utoipa::path(get, path = "/api/v1/audit", tag = "audit", params(AuditQuery),
    responses((status = OK, body = AuditPage)))]
pub async fn list_events(
    State(service): State<Service>,
    Query(query): Query<AuditQuery>,
) -> Result<Json<AuditPage>> {
    service.audit(query).await.map(Json)
}
