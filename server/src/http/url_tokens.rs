//! Single-purpose tokens in URLs.

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::Uri;
use axum::middleware::Next;
use axum::response::Response;

use super::extract::Json;
use crate::api::*;
use crate::error::Result;
use crate::service::Service;

/// Makes a token that is sent as `?token=`, and opens one hook. It is revoked as any other.
#[utoipa::path(post, path = "/api/v1/url-tokens", tag = "accounts",
    request_body = UrlTokenRequest, responses((status = OK, body = IssuedToken)))]
pub async fn create_url_token(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(request): Json<UrlTokenRequest>,
) -> Result<Json<IssuedToken>> {
    service.create_url_token(&caller, request).await.map(Json)
}

/// Signs the caller in by the URL's token, if it has one.
pub async fn sign_in(
    purpose: Purpose,
    Extension(service): Extension<Service>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    if let Some(token) = token(request.uri()) {
        let caller = service.authenticate_url(&token, purpose).await?;
        request.extensions_mut().insert(caller);
    }
    Ok(next.run(request).await)
}

fn token(uri: &Uri) -> Option<String> {
    let mut pairs = url::form_urlencoded::parse(uri.query()?.as_bytes());
    Some(pairs.find(|(key, _)| key == "token")?.1.into_owned())
}
