use axum::Extension;
use axum::extract::State;

use super::extract::{Json, Path, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::{Service, Sight};

/// The whole catalog in figures, with its sources, schemas and layers.
#[utoipa::path(get, path = "/api/v1/summary", tag = "assets",
    responses((status = OK, body = Summary)))]
pub async fn summary(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
) -> Result<Json<Summary>> {
    service.summary(&sight).await.map(Json)
}

/// Finds datasets by their names and comments, and by those of their columns.
#[utoipa::path(get, path = "/api/v1/search", tag = "assets", params(SearchQuery),
    responses((status = OK, body = SearchResults)))]
pub async fn search(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<SearchQuery>,
) -> Result<Json<SearchResults>> {
    service.search(&caller, query).await.map(Json)
}

/// Lists datasets by source, schema, layer and kind.
#[utoipa::path(get, path = "/api/v1/assets", tag = "assets", params(BrowseQuery),
    responses((status = OK, body = AssetList)))]
pub async fn list_assets(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Query(query): Query<BrowseQuery>,
) -> Result<Json<AssetList>> {
    service.browse(&sight, query).await.map(Json)
}

/// A dataset or column, with the jobs that define, write and read it.
#[utoipa::path(get, path = "/api/v1/assets/{name}", tag = "assets",
    params(("name" = String, Path, description = "Percent-encoded, `/` included"), AssetQuery),
    responses((status = OK, body = Asset)))]
pub async fn get_asset(
    State(service): State<Service>,
    Path(name): Path<String>,
    Query(query): Query<AssetQuery>,
) -> Result<Json<Asset>> {
    service.asset(&name, query).await.map(Json)
}

/// Edits what people have written about a dataset or column. A clash with another edit is a 409.
#[utoipa::path(patch, path = "/api/v1/assets/{name}", tag = "assets", params(("name" = String, Path)),
    request_body = ProfileEdit, responses((status = OK, body = Written)))]
pub async fn edit_asset(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(edit): Json<ProfileEdit>,
) -> Result<Json<Written>> {
    service.edit_profile(&caller, name, edit).await.map(Json)
}

/// Where a dataset or column comes from, or where it goes.
#[utoipa::path(get, path = "/api/v1/lineage", tag = "assets", params(LineageQuery),
    responses((status = OK, body = Lineage)))]
pub async fn lineage(
    State(service): State<Service>,
    Query(query): Query<LineageQuery>,
) -> Result<Json<Lineage>> {
    service.lineage(query).await.map(Json)
}
