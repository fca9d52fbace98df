//! Refuses the requests for which the [`Load`] has no room, and bodies that come too slowly.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout_at};

use super::load::{Load, Peer, Slot};
use super::problem::problem;
use crate::error::Error;

/// Bodies and replies up to this size are not counted, so large ones never crowd them out.
const SMALL: usize = 64 << 10;
/// After the client timeout, a body must have kept up this pace on average.
const MIN_BYTES_A_SECOND: usize = 32 << 10;
/// These must answer when all else is refused.
const MONITORING: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Refusal {
    #[error("the server is at work on too many requests")]
    Requests,
    #[error("the server holds too many large bodies and replies")]
    Bytes,
    #[error("the body is larger than all that the server buffers (--max-buffered)")]
    TooLarge,
    #[error("the body came too slowly")]
    Slow,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Requests | Self::Bytes => StatusCode::SERVICE_UNAVAILABLE,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Slow => StatusCode::REQUEST_TIMEOUT,
        };
        problem(status, self.to_string())
    }
}

/// What one request holds until its reply is made.
struct Held {
    slot: Option<Slot>,
    bytes: Option<OwnedSemaphorePermit>,
    /// Why its body was cut short. Extractors would only say that it was.
    refusal: Option<Refusal>,
    is_body_read: bool,
}

pub async fn admit(
    State(load): State<Arc<Load>>,
    Extension(peer): Extension<Arc<Peer>>,
    route: Option<MatchedPath>,
    request: Request,
    next: Next,
) -> Response {
    // The explorer's files have no route, and are neither work nor a buffer.
    if route.is_none_or(|route| MONITORING.contains(&route.as_str())) {
        return next.run(request).await;
    }
    let is_read = request.method().is_safe();
    let is_body_read = is_read || request.body().size_hint().exact() == Some(0);
    let Some(slot) = load.take_slot(&peer) else {
        return closing_unless(is_body_read, Refusal::Requests.into_response());
    };
    let held = Arc::new(Mutex::new(Held {
        slot: Some(slot),
        bytes: None,
        refusal: None,
        is_body_read,
    }));

    let request = request.map(|body| {
        let upload = Upload {
            chunks: body.into_data_stream(),
            load: load.clone(),
            held: held.clone(),
            peer,
            received: 0,
            began: None,
        };
        Body::from_stream(stream::try_unfold(upload, Upload::next))
    });
    let response = next.run(request).await;
    let (refusal, is_body_read) = {
        let held = held.lock();
        (held.refusal, held.is_body_read)
    };
    let response = match refusal {
        Some(refusal) => refusal.into_response(),
        // A write that was done is always acknowledged.
        None if is_read => count_reply(&load, response).await,
        None => response,
    };
    closing_unless(is_body_read, response)
}

/// A connection ends after a body that was left unread, and its client must not use it again.
fn closing_unless(is_body_read: bool, mut response: Response) -> Response {
    if !is_body_read {
        response
            .headers_mut()
            .insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

struct Upload {
    chunks: BodyDataStream,
    load: Arc<Load>,
    peer: Arc<Peer>,
    held: Arc<Mutex<Held>>,
    received: usize,
    began: Option<Instant>,
}

impl Upload {
    async fn next(mut self) -> Result<Option<(Bytes, Self)>, axum::BoxError> {
        self.held.lock().slot = None;
        let earned = Duration::from_secs((self.received / MIN_BYTES_A_SECOND) as u64);
        let behind = *self.began.get_or_insert_with(Instant::now) + earned;
        let deadline = behind.min(Instant::now()) + self.load.client_timeout();
        let outcome = match timeout_at(deadline, self.chunks.next()).await {
            Ok(Some(chunk)) => {
                let chunk = chunk?;
                self.count(chunk.len()).map(|()| Some(chunk))
            }
            Ok(None) => self.go_to_work().map(|()| None),
            Err(_) => Err(Refusal::Slow),
        };
        let chunk = outcome.inspect_err(|refusal| self.held.lock().refusal = Some(*refusal))?;
        Ok(chunk.map(|chunk| (chunk, self)))
    }

    fn count(&mut self, more: usize) -> Result<(), Refusal> {
        self.received += more;
        if self.received > self.load.max_bytes() {
            return Err(Refusal::TooLarge);
        }
        let counted = self.received.saturating_sub(SMALL).min(more);
        let permit = self.load.take_bytes(counted).ok_or(Refusal::Bytes)?;
        match &mut self.held.lock().bytes {
            Some(earlier) => earlier.merge(permit),
            none => *none = Some(permit),
        }
        Ok(())
    }

    fn go_to_work(&self) -> Result<(), Refusal> {
        let slot = self.load.take_slot(&self.peer).ok_or(Refusal::Requests)?;
        let mut held = self.held.lock();
        (held.slot, held.is_body_read) = (Some(slot), true);
        Ok(())
    }
}

/// A reply's bytes, which count until the last of them is sent.
struct Counted {
    bytes: Bytes,
    _permit: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

async fn count_reply(load: &Load, response: Response) -> Response {
    let size = response.body().size_hint().exact().unwrap_or(0) as usize;
    if size <= SMALL {
        return response;
    }
    let Some(_permit) = load.take_bytes(size.min(load.max_bytes())) else {
        return Refusal::Bytes.into_response();
    };
    let (parts, body) = response.into_parts();
    match axum::body::to_bytes(body, size).await {
        Ok(bytes) => {
            let counted = Bytes::from_owner(Counted { bytes, _permit });
            Response::from_parts(parts, counted.into())
        }
        Err(error) => Error::internal(error).into_response(),
    }
}
