use axum::Extension;
use axum::extract::State;

use super::extract::{Json, Path};
use crate::api::*;
use crate::error::Result;
use crate::service::Service;

/// Signs in.
#[utoipa::path(post, path = "/api/v1/login", tag = "accounts",
    request_body = Credentials, responses((status = OK, body = Session)))]
pub async fn login(
    State(service): State<Service>,
    Json(credentials): Json<Credentials>,
) -> Result<Json<Session>> {
    service.sign_in(credentials).await.map(Json)
}

/// Who the caller is.
#[utoipa::path(get, path = "/api/v1/me", tag = "accounts",
    responses((status = OK, body = Account)))]
pub async fn me(Extension(caller): Extension<Account>) -> Json<Account> {
    Json(caller)
}

/// Changes the caller's password, which ends all of the caller's sessions.
#[utoipa::path(put, path = "/api/v1/me/password", tag = "accounts",
    request_body = PasswordChange, responses((status = OK, body = Written)))]
pub async fn change_password(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(change): Json<PasswordChange>,
) -> Result<Json<Written>> {
    service.change_password(&caller, change).await.map(Json)
}

/// Lists the users.
#[utoipa::path(get, path = "/api/v1/users", tag = "accounts",
    responses((status = OK, body = UserList)))]
pub async fn list_users(State(service): State<Service>) -> Result<Json<UserList>> {
    service.users().await.map(Json)
}

/// Makes or changes a user.
#[utoipa::path(put, path = "/api/v1/users/{name}", tag = "accounts", params(("name" = String, Path)),
    request_body = UserSettings, responses((status = OK, body = Written)))]
pub async fn put_user(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(settings): Json<UserSettings>,
) -> Result<Json<Written>> {
    service.put_user(&caller, name, settings).await.map(Json)
}

/// Removes a user. The last admin stays.
#[utoipa::path(delete, path = "/api/v1/users/{name}", tag = "accounts",
    params(("name" = String, Path)), responses((status = OK, body = Written)))]
pub async fn delete_user(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service.delete_user(&caller, name).await.map(Json)
}

/// Lists the API tokens that are in force.
#[utoipa::path(get, path = "/api/v1/tokens", tag = "accounts",
    responses((status = OK, body = TokenList)))]
pub async fn list_tokens(State(service): State<Service>) -> Result<Json<TokenList>> {
    service.tokens().await.map(Json)
}

/// Issues a named API token, which holds until it is revoked.
#[utoipa::path(post, path = "/api/v1/tokens", tag = "accounts",
    request_body = TokenRequest, responses((status = OK, body = IssuedToken)))]
pub async fn create_token(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(request): Json<TokenRequest>,
) -> Result<Json<IssuedToken>> {
    service.create_token(&caller, request).await.map(Json)
}

/// Revokes an API token.
#[utoipa::path(delete, path = "/api/v1/tokens/{name}", tag = "accounts",
    params(("name" = String, Path)), responses((status = OK, body = Written)))]
pub async fn revoke_token(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service.revoke_token(&caller, name).await.map(Json)
}
