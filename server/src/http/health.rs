use axum::extract::State;

use crate::error::Result;
use crate::service::Service;

/// Whether the process runs.
#[utoipa::path(get, path = "/healthz", tag = "health", responses((status = OK, body = String)))]
pub async fn live() -> &'static str {
    "ok\n"
}

/// Whether the database answers, and the graph and the index follow it.
#[utoipa::path(get, path = "/readyz", tag = "health", responses((status = OK, body = String)))]
pub async fn ready(State(service): State<Service>) -> Result<&'static str> {
    service.check_ready().await.map(|()| "ready\n")
}
