use axum::Extension;
use axum::extract::State;

use super::extract::{Json, Path};
use crate::api::*;
use crate::error::Result;
use crate::service::Service;

/// Lists the sources that have settings, with the result of each one's last sync.
#[utoipa::path(get, path = "/api/v1/sources", tag = "sources",
    responses((status = OK, body = SourceList)))]
pub async fn list_sources(State(service): State<Service>) -> Result<Json<SourceList>> {
    service.sources().await.map(Json)
}

/// Sets a source's aliases and live catalog. Lineage that hooks reported earlier follows.
#[utoipa::path(put, path = "/api/v1/sources/{name}", tag = "sources",
    params(("name" = String, Path)),
    request_body = SourceSettings, responses((status = OK, body = Written)))]
pub async fn put_source(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(settings): Json<SourceSettings>,
) -> Result<Json<Written>> {
    service.put_source(&caller, name, settings).await.map(Json)
}

/// Deletes a source's settings, and the definitions that were read from its catalog.
#[utoipa::path(delete, path = "/api/v1/sources/{name}", tag = "sources",
    params(("name" = String, Path)), responses((status = OK, body = Written)))]
pub async fn delete_source(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service.delete_source(&caller, name).await.map(Json)
}

/// Reads a source's catalog now. If that fails, nothing is removed, and the reply is 503.
#[utoipa::path(post, path = "/api/v1/sources/{name}/sync", tag = "sources",
    params(("name" = String, Path)), responses((status = OK, body = SyncResult)))]
pub async fn sync_source(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<SyncResult>> {
    service.sync_source(&caller, name).await.map(Json)
}

/// A table's size and partitions, as its live catalog last gave them.
#[utoipa::path(get, path = "/api/v1/assets/{name}/statistics", tag = "sources",
    params(("name" = String, Path)), responses((status = OK, body = Statistics)))]
pub async fn get_statistics(
    State(service): State<Service>,
    Path(name): Path<String>,
) -> Result<Json<Statistics>> {
    service.statistics(&name).await.map(Json)
}
