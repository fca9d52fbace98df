//! Errors as RFC 9457 problem details.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::api::Problem;
use crate::error::Error;

pub const MEDIA_TYPE: &str = "application/problem+json";

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = match &self {
            Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::Unauthenticated(_) => StatusCode::UNAUTHORIZED,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Conflict(_) => StatusCode::CONFLICT,
            Error::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Error::TooManyRequests(_) => StatusCode::TOO_MANY_REQUESTS,
            Error::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
            Error::Internal(cause) => {
                return problem(StatusCode::INTERNAL_SERVER_ERROR, log_fault(cause));
            }
        };
        problem(status, self.to_string())
    }
}

/// Logs the cause of a fault of ours, and returns what the caller may be told.
pub fn log_fault(cause: &str) -> String {
    let id = crate::secret::random_hex::<6>();
    tracing::error!(id, cause, "a request failed");
    format!("the server's log has the cause, under the id {id}")
}

pub async fn method_not_allowed() -> Response {
    let detail = "this path does not take this method".into();
    problem(StatusCode::METHOD_NOT_ALLOWED, detail)
}

pub fn problem(status: StatusCode, detail: String) -> Response {
    let body = axum::Json(Problem {
        status: status.as_u16(),
        title: status.canonical_reason().unwrap_or_default().into(),
        detail,
    });
    let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], body).into_response();
    let (name, value) = match status {
        StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
        StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "60"),
        StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
        _ => return response,
    };
    let value = HeaderValue::from_static(value);
    response.headers_mut().insert(name, value);
    response
}
