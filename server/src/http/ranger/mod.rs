//! Ranger's own paths: its public API, and the downloads of its plugins.

mod downloads;
mod policies;
mod roles;
mod services;

use axum::extract::Request;
use axum::http::{Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::extract::Json;
use super::problem::MEDIA_TYPE;
use super::routes::foreign_caller;
use crate::api::Problem;
use crate::error::{Error, Result};
use crate::service::{Permission, Service};

pub fn router() -> Router<Service> {
    let public = services::router()
        .merge(policies::router())
        .merge(roles::router());
    let all = Router::new()
        .nest("/service/public/v2/api", public)
        .merge(downloads::router());
    all.route_layer(middleware::from_fn(guard))
}

/// Ranger lets anybody download policies unless it is told otherwise. Here every path needs a caller.
async fn guard(
    Extension(service): Extension<Service>,
    mut request: Request,
    next: Next,
) -> Response {
    let permission = match *request.method() {
        Method::GET | Method::HEAD => Permission::Inspect,
        _ => Permission::Administer,
    };
    let admit = async |headers| {
        let caller = foreign_caller(&service, headers).await?;
        permission.require(&caller)?;
        service.sight(&caller).await?.require_all().map(|()| caller)
    };
    let response = match admit(request.headers()).await {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Err(error) => error.into_response(),
    };
    in_rangers_words(response).await
}

async fn in_rangers_words(response: Response) -> Response {
    if response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_none_or(|kind| kind != MEDIA_TYPE)
    {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await;
    let detail = serde_json::from_slice::<Problem>(&body.unwrap_or_default())
        .map(|problem| problem.detail)
        .unwrap_or_default();
    let body =
        json!({ "statusCode": 1, "msgDesc": detail, "messageList": [{ "message": detail }] });
    // The others, such as `Retry-After`, hold for the new body too.
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    if head.status == StatusCode::UNAUTHORIZED {
        head.headers
            .insert(header::WWW_AUTHENTICATE, super::BASIC_CHALLENGE);
    }
    (head, Json(body)).into_response()
}

fn read<T: DeserializeOwned>(Json(body): Json<Value>) -> Result<T> {
    catchment_policy::from_ranger_json(body).map_err(|error| Error::Invalid(error.to_string()))
}

/// A list is whole unless a page is asked for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    start_index: Option<usize>,
    page_size: Option<usize>,
}

impl Page {
    fn of<T>(&self, items: impl Iterator<Item = T>) -> Json<Vec<T>> {
        let rest = items.skip(self.start_index.unwrap_or(0));
        Json(rest.take(self.page_size.unwrap_or(usize::MAX)).collect())
    }
}

/// A filter that is missing or empty lets everything through.
fn passes(filter: &Option<String>, test: impl FnOnce(&str) -> bool) -> bool {
    filter
        .as_deref()
        .is_none_or(|wanted| wanted.is_empty() || test(wanted))
}

fn holds_part(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}
