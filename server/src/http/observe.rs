//! Gives each request an id, and notes it in the log and the metrics.

use std::net::SocketAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::HeaderValue;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use tracing::Instrument;

use super::metrics::Metrics;
use crate::error::Error;

const REQUEST_ID: &str = "x-request-id";
const SLOW: Duration = Duration::from_secs(10);

pub async fn observe(
    State(metrics): State<Arc<Metrics>>,
    Extension(ConnectInfo(client)): Extension<ConnectInfo<SocketAddr>>,
    route: Option<MatchedPath>,
    request: Request,
    next: Next,
) -> Response {
    // A URL may hold a token, so only its route's template is noted.
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    noted(&metrics, client, route, request, |request| {
        next.run(request)
    })
    .await
}

pub async fn noted<F: Future<Output = Response>>(
    metrics: &Metrics,
    client: SocketAddr,
    route: &str,
    request: Request,
    answer: impl FnOnce(Request) -> F,
) -> Response {
    let (start, method) = (Instant::now(), request.method().clone());
    let id = given_id(&request).map_or_else(crate::secret::random_hex::<8>, Into::into);
    let span = tracing::error_span!("request", id = id.as_str());
    let answer = async {
        let answered = AssertUnwindSafe(answer(request)).catch_unwind().await;
        answered.unwrap_or_else(|_| Error::internal("the handler panicked").into_response())
    };
    let mut response = answer.instrument(span.clone()).await;

    let (status, elapsed) = (response.status().as_u16(), start.elapsed());
    metrics.count_request(&method, route, status, elapsed);
    let (ms, _entered) = (elapsed.as_micros() as f64 / 1000.0, span.enter());
    if elapsed > SLOW {
        tracing::warn!(target: "access", %client, %method, route, status, ms, "answered slowly");
    } else {
        tracing::info!(target: "access", %client, %method, route, status, ms, "answered");
    }
    if let Ok(id) = HeaderValue::try_from(id) {
        response.headers_mut().insert(REQUEST_ID, id);
    }
    response
}

/// A proxy's id is kept, so that one request has one id in all logs.
fn given_id(request: &Request) -> Option<&str> {
    let id = request.headers().get(REQUEST_ID)?.to_str().ok()?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:=".contains(c);
    Some(id).filter(|id| (1..=128).contains(&id.len()) && id.chars().all(is_plain))
}
