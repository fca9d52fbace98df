use axum::Extension;
use axum::extract::State;

use super::extract::{Json, JsonOrDefault, Path, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::governance::{Edit, Seen};
use crate::service::{Service, Sight};

/// The glossary's categories, and a page of its terms.
#[utoipa::path(get, path = "/api/v1/glossary", tag = "glossary", params(GlossaryQuery),
    responses((status = OK, body = Glossary)))]
pub async fn get_glossary(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Query(query): Query<GlossaryQuery>,
) -> Result<Json<Glossary>> {
    service.glossary(&sight, query).map(Json)
}

/// A term, with the assets that are bound to it.
#[utoipa::path(get, path = "/api/v1/glossary/terms/{id}", tag = "glossary",
    params(("id" = String, Path)), responses((status = OK, body = TermPage)))]
pub async fn get_term(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Path(id): Path<String>,
) -> Result<Json<TermPage>> {
    service.term(&sight, id).map(Json)
}

/// Defines a term. Replacing one takes the `revision` at which it was read.
#[utoipa::path(put, path = "/api/v1/glossary/terms/{id}", tag = "glossary",
    params(("id" = String, Path), SeenQuery),
    request_body = Term, responses((status = OK, body = Written)))]
pub async fn put_term(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<String>,
    Query(query): Query<SeenQuery>,
    JsonOrDefault(term): JsonOrDefault<Term>,
) -> Result<Json<Written>> {
    let edit = Edit::PutTerm {
        id,
        term: Some(term),
    };
    let seen = query.revision.map_or(Seen::Nothing, Seen::Revision);
    service.curate_one(&caller, edit, seen).await.map(Json)
}

/// Deletes a term that nothing uses.
#[utoipa::path(delete, path = "/api/v1/glossary/terms/{id}", tag = "glossary",
    params(("id" = String, Path)), responses((status = OK, body = Written)))]
pub async fn delete_term(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<String>,
) -> Result<Json<Written>> {
    let edit = Edit::PutTerm { id, term: None };
    service
        .curate_one(&caller, edit, Seen::Anything)
        .await
        .map(Json)
}

/// Defines a category. Replacing one takes the `revision` at which it was read.
#[utoipa::path(put, path = "/api/v1/glossary/categories/{id}", tag = "glossary",
    params(("id" = String, Path), SeenQuery),
    request_body = Category, responses((status = OK, body = Written)))]
pub async fn put_category(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<String>,
    Query(query): Query<SeenQuery>,
    JsonOrDefault(category): JsonOrDefault<Category>,
) -> Result<Json<Written>> {
    let edit = Edit::PutCategory {
        id,
        category: Some(category),
    };
    let seen = query.revision.map_or(Seen::Nothing, Seen::Revision);
    service.curate_one(&caller, edit, seen).await.map(Json)
}

/// Deletes a category that nothing uses.
#[utoipa::path(delete, path = "/api/v1/glossary/categories/{id}", tag = "glossary",
    params(("id" = String, Path)), responses((status = OK, body = Written)))]
pub async fn delete_category(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<String>,
) -> Result<Json<Written>> {
    let edit = Edit::PutCategory { id, category: None };
    service
        .curate_one(&caller, edit, Seen::Anything)
        .await
        .map(Json)
}

/// Binds a dataset or column to a term.
#[utoipa::path(put, path = "/api/v1/assets/{name}/terms/{id}", tag = "glossary",
    params(("name" = String, Path), ("id" = String, Path)), responses((status = OK, body = Written)))]
pub async fn bind_term(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path((asset, term)): Path<(String, String)>,
) -> Result<Json<Written>> {
    let edit = Edit::Bind {
        asset,
        term,
        is_bound: true,
    };
    service
        .curate_one(&caller, edit, Seen::Anything)
        .await
        .map(Json)
}

/// Unbinds a dataset or column from a term.
#[utoipa::path(delete, path = "/api/v1/assets/{name}/terms/{id}", tag = "glossary",
    params(("name" = String, Path), ("id" = String, Path)), responses((status = OK, body = Written)))]
pub async fn unbind_term(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path((asset, term)): Path<(String, String)>,
) -> Result<Json<Written>> {
    let edit = Edit::Bind {
        asset,
        term,
        is_bound: false,
    };
    service
        .curate_one(&caller, edit, Seen::Anything)
        .await
        .map(Json)
}
