//! Replies that a browser saves as files.

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};

use crate::error::{Error, Result};

/// Sends a file as it is made. `page` takes None for the first, and gives its bytes and the cursor of
/// the next. An error on the first is the reply. A later one breaks the connection, so that no file
/// merely looks whole.
pub async fn download<C, P>(
    file_name: &str,
    media_type: &str,
    page: impl Fn(Option<C>) -> P + Send + 'static,
) -> Result<Response>
where
    C: Send + 'static,
    P: Future<Output = Result<(Vec<u8>, Option<C>)>> + Send + 'static,
{
    let first = page(None);
    let (first, next) = first.await?;
    let rest = stream::try_unfold(next, move |cursor| {
        let made = cursor.map(|cursor| page(Some(cursor)));
        async move {
            match made {
                Some(made) => made.await.map(Some),
                None => Ok::<_, Error>(None),
            }
        }
    });
    let body = Body::from_stream(stream::iter([Ok(first)]).chain(rest));
    Ok(attachment(file_name, media_type, body))
}

pub fn attachment(file_name: &str, media_type: &str, body: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &disposition),
    ];
    (headers, body.into()).into_response()
}
