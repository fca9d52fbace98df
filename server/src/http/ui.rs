//! The explorer's files, which are built into the binary.

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::error::{Error, Result};
use crate::secret::random_hex;

#[derive(Embed)]
#[folder = "ui/dist"]
#[allow_missing = true]
struct Bundle;

/// Paths under these never fall back to the explorer's page.
const API_PREFIXES: [&str; 2] = ["api/", "service/"];

/// Stands in the built page wherever its nonce belongs.
const NONCE_MARK: &str = "STYLE-NONCE";

/// All comes from here alone. Scripts have it too, since a worker is held to its own file's policy.
const POLICY: &str = "default-src 'none'; script-src 'self'; img-src 'self' data:; \
    font-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'self'; \
    frame-ancestors 'none'; style-src 'self'";

/// The file at this path, or else the page, whose own router takes over.
pub async fn file(method: Method, uri: Uri, request: HeaderMap) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    let is_api = API_PREFIXES.iter().any(|prefix| path.starts_with(prefix));
    let file = Bundle::get(path)
        .or_else(|| Bundle::get("index.html"))
        .filter(|_| !is_api && matches!(method, Method::GET | Method::HEAD))
        .ok_or_else(|| Error::NotFound(format!("there is no route {method} /{path}")))?;

    let kind = file.metadata.mimetype();
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    if kind == "text/html" {
        // The libraries' style elements carry it. It joins `style-src`, which the policy ends with.
        let nonce = random_hex::<16>();
        let policy = format!("{POLICY} 'nonce-{nonce}'");
        let page = String::from_utf8_lossy(&file.data).replace(NONCE_MARK, &nonce);
        return Ok((headers, [(header::CONTENT_SECURITY_POLICY, policy)], page).into_response());
    }
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    let is_cached = request
        .get(header::IF_NONE_MATCH)
        .is_some_and(|t| t == &tag);
    let tag = [(header::ETAG, tag)];
    Ok(if is_cached {
        (StatusCode::NOT_MODIFIED, headers, tag).into_response()
    } else {
        (headers, tag, file.data.clone()).into_response()
    })
}
