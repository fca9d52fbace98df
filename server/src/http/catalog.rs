use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::response::Response;

use super::download::download;
use super::extract::{Body, Json, Path, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::{Service, Sight};
use crate::spreadsheet;

/// Datasets and columns with what people have written about them, to edit in a spreadsheet.
#[utoipa::path(get, path = "/api/v1/catalog.csv", tag = "catalog", params(CatalogExportQuery),
    responses((status = OK, body = String, content_type = "text/csv")))]
pub async fn export_catalog(
    State(service): State<Service>,
    Query(query): Query<CatalogExportQuery>,
) -> Result<Response> {
    let query = Arc::new(query);
    let page = move |after| {
        let (service, query) = (service.clone(), query.clone());
        async move { service.export_catalog(&query, after).await }
    };
    download("catalog.csv", spreadsheet::MEDIA_TYPE, page).await
}

/// Makes all the edits of a file in one revision, or none of them.
#[utoipa::path(post, path = "/api/v1/catalog.csv", tag = "catalog", params(CatalogImportQuery),
    request_body(content = String, content_type = "text/csv"),
    responses((status = OK, body = CatalogImport)))]
pub async fn import_catalog(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<CatalogImportQuery>,
    Body(file): Body,
) -> Result<Json<CatalogImport>> {
    service
        .import_catalog(&caller, &file, query)
        .await
        .map(Json)
}

/// Columns that look sensitive by name or comment, and have no sensitive tag.
#[utoipa::path(get, path = "/api/v1/suggestions", tag = "tags", params(SuggestionQuery),
    responses((status = OK, body = SuggestionList)))]
pub async fn list_suggestions(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Query(query): Query<SuggestionQuery>,
) -> Result<Json<SuggestionList>> {
    service.suggestions(&sight, query).await.map(Json)
}

/// Accepts and dismisses suggestions.
#[utoipa::path(post, path = "/api/v1/suggestions", tag = "tags",
    request_body = SuggestionVerdicts, responses((status = OK, body = Written)))]
pub async fn judge_suggestions(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(verdicts): Json<SuggestionVerdicts>,
) -> Result<Json<Written>> {
    service.judge_suggestions(&caller, verdicts).await.map(Json)
}

/// Draws an edge that no job shows. It becomes a job of the project `drawn`.
#[utoipa::path(put, path = "/api/v1/edges", tag = "catalog",
    request_body = DrawnEdge, responses((status = OK, body = Written)))]
pub async fn draw_edge(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(edge): Json<DrawnEdge>,
) -> Result<Json<Written>> {
    service.draw_edge(&caller, edge).await.map(Json)
}

/// Erases a drawn edge.
#[utoipa::path(delete, path = "/api/v1/edges", tag = "catalog", params(EdgeEnds),
    responses((status = OK, body = Written)))]
pub async fn erase_edge(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(ends): Query<EdgeEnds>,
) -> Result<Json<Written>> {
    service.erase_edge(&caller, ends).await.map(Json)
}

/// How schemas, lineage and tags differ between two moments.
#[utoipa::path(get, path = "/api/v1/diff", tag = "catalog", params(DifferenceQuery),
    responses((status = OK, body = Difference)))]
pub async fn get_difference(
    State(service): State<Service>,
    Query(query): Query<DifferenceQuery>,
) -> Result<Json<Difference>> {
    service.difference(query).await.map(Json)
}

/// Each change of a dataset's name and columns.
#[utoipa::path(get, path = "/api/v1/assets/{name}/history", tag = "catalog",
    params(("name" = String, Path)), responses((status = OK, body = SchemaHistory)))]
pub async fn schema_history(
    State(service): State<Service>,
    Path(name): Path<String>,
) -> Result<Json<SchemaHistory>> {
    service.schema_history(&name).await.map(Json)
}
