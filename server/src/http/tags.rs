use axum::Extension;
use axum::extract::State;

use super::extract::{Json, JsonOrDefault, Path, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::governance::{Edit, Seen};
use crate::service::{Service, Sight};

fn seen(query: SeenQuery) -> Seen {
    query.revision.map_or(Seen::Anything, Seen::Revision)
}

/// Lists the tags, with how far each reaches.
#[utoipa::path(get, path = "/api/v1/tags", tag = "tags", responses((status = OK, body = TagList)))]
pub async fn list_tags(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
) -> Json<TagList> {
    Json(service.tags(&sight))
}

/// A tag, with how far it reaches.
#[utoipa::path(get, path = "/api/v1/tags/{tag}", tag = "tags", params(("tag" = String, Path)),
    responses((status = OK, body = Tag)))]
pub async fn get_tag(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Path(tag): Path<String>,
) -> Result<Json<Tag>> {
    service.tag(&sight, &tag).map(Json)
}

/// Defines or changes a tag.
#[utoipa::path(put, path = "/api/v1/tags/{tag}", tag = "tags", params(("tag" = String, Path), SeenQuery),
    request_body = TagSettings, responses((status = OK, body = Written)))]
pub async fn define_tag(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Query(query): Query<SeenQuery>,
    JsonOrDefault(settings): JsonOrDefault<TagSettings>,
) -> Result<Json<Written>> {
    let edit = Edit::DefineTag { name, settings };
    service
        .curate_one(&caller, edit, seen(query))
        .await
        .map(Json)
}

/// Deletes a tag that nothing uses.
#[utoipa::path(delete, path = "/api/v1/tags/{tag}", tag = "tags", params(("tag" = String, Path), SeenQuery),
    responses((status = OK, body = Written)))]
pub async fn delete_tag(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Query(query): Query<SeenQuery>,
) -> Result<Json<Written>> {
    service
        .delete_tag(&caller, name, seen(query))
        .await
        .map(Json)
}

/// The datasets and columns that have a tag or one below it, with origin and path.
#[utoipa::path(get, path = "/api/v1/tags/{tag}/assets", tag = "tags",
    params(("tag" = String, Path), TaggedQuery), responses((status = OK, body = TaggedList)))]
pub async fn tagged_assets(
    State(service): State<Service>,
    Extension(sight): Extension<Sight>,
    Path(tag): Path<String>,
    Query(query): Query<TaggedQuery>,
) -> Result<Json<TaggedList>> {
    service.tagged_assets(&sight, &tag, query).await.map(Json)
}

/// Each way by which a tag comes to an asset.
#[utoipa::path(get, path = "/api/v1/assets/{name}/tags/{tag}", tag = "tags",
    params(("name" = String, Path), ("tag" = String, Path), AssetQuery),
    responses((status = OK, body = TagArrivals)))]
pub async fn tag_arrivals(
    State(service): State<Service>,
    Path((name, tag)): Path<(String, String)>,
    Query(query): Query<AssetQuery>,
) -> Result<Json<TagArrivals>> {
    service.tag_arrivals(&name, &tag, query).await.map(Json)
}

/// Sets a tag on a dataset or column. The body may be left out.
#[utoipa::path(put, path = "/api/v1/assets/{name}/tags/{tag}", tag = "tags",
    params(("name" = String, Path), ("tag" = String, Path), SeenQuery),
    request_body = Option<Tagging>, responses((status = OK, body = Written)))]
pub async fn set_tag(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path((asset, tag)): Path<(String, String)>,
    Query(query): Query<SeenQuery>,
    JsonOrDefault(tagging): JsonOrDefault<Tagging>,
) -> Result<Json<Written>> {
    let edit = Edit::SetTag {
        asset,
        tag,
        tagging,
    };
    service
        .curate_one(&caller, edit, seen(query))
        .await
        .map(Json)
}

/// Takes off a tag that was set here, or else clears a residual one.
#[utoipa::path(delete, path = "/api/v1/assets/{name}/tags/{tag}", tag = "tags",
    params(("name" = String, Path), ("tag" = String, Path), SeenQuery),
    responses((status = OK, body = Written)))]
pub async fn remove_tag(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path((asset, tag)): Path<(String, String)>,
    Query(query): Query<SeenQuery>,
) -> Result<Json<Written>> {
    service
        .remove_tag(&caller, asset, tag, seen(query))
        .await
        .map(Json)
}

/// The tags of many datasets and of their columns at once.
#[utoipa::path(post, path = "/api/v1/tag-overlay", tag = "tags",
    request_body = TagOverlayRequest, responses((status = OK, body = TagOverlay)))]
pub async fn tag_overlay(
    State(service): State<Service>,
    Json(request): Json<TagOverlayRequest>,
) -> Result<Json<TagOverlay>> {
    service.tag_overlay(request).await.map(Json)
}

/// Lists what stewards have decided about edges.
#[utoipa::path(get, path = "/api/v1/tag-rules", tag = "tags",
    responses((status = OK, body = TagRuleList)))]
pub async fn list_tag_rules(State(service): State<Service>) -> Json<TagRuleList> {
    Json(service.tag_rules())
}

/// Blocks a tag on an edge, or says that the edge hides the value.
#[utoipa::path(put, path = "/api/v1/tag-rules", tag = "tags",
    request_body = TagRule, responses((status = OK, body = Written)))]
pub async fn put_tag_rule(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(TagRule { scope, effect }): Json<TagRule>,
) -> Result<Json<Written>> {
    let edit = Edit::Rule {
        scope,
        effect: Some(effect),
    };
    service
        .curate_one(&caller, edit, Seen::Anything)
        .await
        .map(Json)
}

/// Withdraws a rule.
#[utoipa::path(delete, path = "/api/v1/tag-rules", tag = "tags", params(TagRuleScope),
    responses((status = OK, body = Written)))]
pub async fn delete_tag_rule(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(scope): Query<TagRuleScope>,
) -> Result<Json<Written>> {
    let edit = Edit::Rule {
        scope,
        effect: None,
    };
    service
        .curate_one(&caller, edit, Seen::Anything)
        .await
        .map(Json)
}
