//! Sign-in through an OpenID Connect provider.

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::extract::{Json, Query};
use crate::error::{Error, Result};
use crate::service::Service;

const COOKIE: &str = "catchment_oidc";
const COOKIE_SCOPE: &str = "Path=/api/v1/login/oidc; HttpOnly; SameSite=Lax";

#[derive(Serialize, ToSchema)]
pub struct SignInWays {
    /// Whether a browser can be sent to `/api/v1/login/oidc`.
    oidc: bool,
}

/// The ways to sign in, beside a password.
#[utoipa::path(get, path = "/api/v1/login", tag = "accounts", responses((status = OK, body = SignInWays)))]
pub async fn sign_in_ways(State(service): State<Service>) -> Json<SignInWays> {
    let oidc = service.has_oidc_sign_in();
    Json(SignInWays { oidc })
}

/// Sends a browser to the OIDC provider.
#[utoipa::path(get, path = "/api/v1/login/oidc", tag = "accounts", responses((status = SEE_OTHER, description = "To the provider")))]
pub async fn begin_oidc(State(service): State<Service>) -> Result<impl IntoResponse> {
    let departure = service.begin_oidc_sign_in().await?;
    let secure = if departure.is_https { "; Secure" } else { "" };
    let cookie = format!(
        "{COOKIE}={}; Max-Age=600; {COOKIE_SCOPE}{secure}",
        departure.secret
    );
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(&departure.url)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Return {
    code: Option<String>,
    state: Option<String>,
    error: Option<String>,
}

/// Where the provider sends the browser back to. It goes on to the explorer, with `#token=`.
#[utoipa::path(get, path = "/api/v1/login/oidc/callback", tag = "accounts", params(Return),
    responses((status = SEE_OTHER, description = "To the explorer")))]
pub async fn finish_oidc(
    State(service): State<Service>,
    headers: HeaderMap,
    Query(back): Query<Return>,
) -> Result<impl IntoResponse> {
    let Some((code, state)) = back.code.zip(back.state) else {
        let cause = back.error.unwrap_or_else(|| "it gave no code".into());
        return Err(Error::Unauthenticated(format!(
            "the provider did not sign the user in: {cause}"
        )));
    };
    let cookies = headers
        .get_all(header::COOKIE)
        .into_iter()
        .filter_map(|value| value.to_str().ok());
    let mut cookies = cookies
        .flat_map(|value| value.split(';'))
        .filter_map(|cookie| cookie.trim().split_once('='));
    let secret = cookies
        .find(|(name, _)| *name == COOKIE)
        .map(|(_, secret)| secret);
    let token = service.finish_oidc_sign_in(&code, &state, secret).await?;
    let cookie = format!("{COOKIE}=; Max-Age=0; {COOKIE_SCOPE}");
    // A fragment is sent to no server, and so enters no log.
    Ok((
        [(header::SET_COOKIE, cookie)],
        Redirect::to(&format!("/#token={token}")),
    ))
}
