//! axum's extractors, refusing with our own errors.

use std::io;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

const MAX_OBJECTS: usize = 500_000;
const MAX_VALUES: usize = 4_000_000;
const MAX_REPLY_BYTES: usize = 256 << 20;

/// A JSON body, whatever `Content-Type` says: `curl -d` does not set it.
pub struct Json<T>(pub T);
/// The same, where the body may be left out.
pub struct JsonOrDefault<T>(pub T);
pub struct Query<T>(pub T);
pub struct Path<T>(pub T);
pub struct Body(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let bytes = Bytes::from_request(request, state)
            .await
            .map_err(|refusal| {
                if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE {
                    let (any, jobs) = (super::BODY_LIMIT >> 20, super::JOBS_BODY_LIMIT >> 20);
                    Error::TooLarge(format!(
                        "a body may hold {any} MiB, or {jobs} MiB of jobs or events"
                    ))
                } else {
                    Error::Invalid(refusal.body_text())
                }
            })?;
        Ok(Self(bytes))
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let Body(bytes) = Body::from_request(request, state).await?;
        parse(&bytes).map(Self)
    }
}

impl<T: DeserializeOwned + Default, S: Send + Sync> FromRequest<S> for JsonOrDefault<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let Body(bytes) = Body::from_request(request, state).await?;
        let given = (!bytes.trim_ascii().is_empty()).then(|| parse::<Option<T>>(&bytes));
        Ok(Self(given.transpose()?.flatten().unwrap_or_default()))
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let read = || match axum::Json::from_bytes(text) {
        Ok(axum::Json(value)) => Ok(value),
        Err(refusal) => Err(Error::Invalid(refusal.body_text())),
    };
    if text.len() <= super::BODY_LIMIT {
        return read();
    }
    tokio::task::block_in_place(|| check_json_size(text).and_then(|()| read()))
}

/// Once it is read, `{}` may take hundreds of bytes, so a limit on a body's length is not enough.
pub fn check_json_size(json: &[u8]) -> Result<()> {
    let (mut objects, mut values, mut is_in_string) = (0, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            _ if is_in_string => {}
            b'{' => objects += 1,
            b'[' | b',' => values += 1,
            _ => {}
        }
    }
    if objects > MAX_OBJECTS || values > MAX_VALUES {
        return Err(Error::TooLarge(format!(
            "a body may hold {MAX_OBJECTS} JSON objects and {MAX_VALUES} values"
        )));
    }
    Ok(())
}

/// A limit on nodes is not enough, since each edge repeats its expression.
struct Reply(Vec<u8>);

impl io::Write for Reply {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() > MAX_REPLY_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        let mut body = Reply(Vec::with_capacity(1024));
        match serde_json::to_writer(&mut body, &self.0) {
            Ok(()) => ([(header::CONTENT_TYPE, "application/json")], body.0).into_response(),
            Err(error) if error.is_io() => {
                let most = MAX_REPLY_BYTES >> 20;
                Error::TooLarge(format!("a reply may hold {most} MiB; ask for less"))
                    .into_response()
            }
            Err(error) => Error::from(error).into_response(),
        }
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        match axum::extract::Query::try_from_uri(&parts.uri) {
            Ok(query) => Ok(Self(query.0)),
            Err(refusal) => Err(Error::Invalid(refusal.body_text())),
        }
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(path) => Ok(Self(path.0)),
            Err(refusal) => Err(Error::Invalid(refusal.body_text())),
        }
    }
}
