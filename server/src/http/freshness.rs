//! Lets a caller read its own write on another replica.

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use crate::error::{Error, Result};
use crate::service::Service;

pub const HEADER: &str = "Catchment-Revision";
const SEARCH: &str = "/api/v1/search";

/// It comes before the token is checked, since the revision may be the one that revoked it.
pub async fn reach_revision(
    State(service): State<Service>,
    route: Option<MatchedPath>,
    request: Request,
    next: Next,
) -> Result<Response> {
    if let Some(value) = request.headers().get(HEADER) {
        let revision = value.to_str().ok().and_then(|text| text.parse().ok());
        let revision = revision
            .ok_or_else(|| Error::Invalid(format!("{HEADER} takes the revision of a write")))?;
        service.reach(revision).await?;
        if route.is_some_and(|route| route.as_str() == SEARCH) {
            service.reach_in_index(revision).await?;
        }
    }
    Ok(next.run(request).await)
}
