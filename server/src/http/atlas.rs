//! Atlas's own paths. Its clients send trailing and doubled slashes, so one handler takes them all.

use axum::body::{Body, Bytes};
use axum::extract::{self, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use catchment_atlas::{Code, Error, MAX_ZIP_BYTES, Reply, Request, Result, check_options};
use serde_json::json;

use super::extract::{Json, check_json_size};
use super::{BODY_LIMIT, JOBS_BODY_LIMIT, routes};
use crate::service::{Permission, Service};

pub const ROUTE: &str = "/api/atlas/{*call}";

pub async fn call(State(service): State<Service>, request: extract::Request) -> Response {
    match answer(&service, request).await {
        Ok(Reply::Json(value)) => Json(value).into_response(),
        Ok(Reply::Zip(bytes)) => {
            ([(header::CONTENT_TYPE, "application/zip")], bytes).into_response()
        }
        Ok(Reply::Nothing) => StatusCode::NO_CONTENT.into_response(),
        Err(error) => refusal(error),
    }
}

async fn answer(service: &Service, request: extract::Request) -> Result<Reply> {
    let (head, body) = request.into_parts();
    let caller = routes::foreign_caller(service, &head.headers).await?;
    let segments = head
        .uri
        .path()
        .split('/')
        .filter(|segment| !segment.is_empty())
        .skip(2);
    let decode = |segment| {
        percent_encoding::percent_decode_str(segment)
            .decode_utf8_lossy()
            .into_owned()
    };
    let query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    let mut request = Request {
        method: head.method.to_string(),
        path: segments.map(decode).collect(),
        query: query.into_owned().collect(),
        body: Vec::new(),
    };
    let need = request.need();
    // A hook that is given several addresses asks each whether it is the active one.
    if request.segments() == ["admin", "status"] {
        return Ok(Reply::Json(json!({ "Status": "ACTIVE" })));
    }
    Permission::from(need).require(&caller)?;
    match (request.method.as_str(), &request.segments()[..]) {
        ("POST", ["admin", "import"]) => {
            let zip = zip_in(&head.headers, read(body, MAX_ZIP_BYTES).await?).await?;
            Ok(Reply::Json(json!(
                service.atlas_import(&caller, zip).await?
            )))
        }
        ("GET", ["admin", "import", "progress"]) => {
            Ok(Reply::Json(json!(service.atlas_import_progress())))
        }
        ("POST", ["v2", "notification", "topic", topic])
            if topic.starts_with("ATLAS_") && *topic != "ATLAS_ENTITIES" =>
        {
            service
                .atlas_messages(&caller, &read(body, JOBS_BODY_LIMIT).await?)
                .await?;
            Ok(Reply::Nothing)
        }
        _ => {
            let is_small = Permission::from(need) == Permission::Read;
            request.body = read(
                body,
                if is_small {
                    BODY_LIMIT
                } else {
                    JOBS_BODY_LIMIT
                },
            )
            .await?
            .into();
            check_json_size(&request.body)?;
            service.atlas_call(&caller, request).await
        }
    }
}

async fn read(body: Body, limit: usize) -> Result<Bytes> {
    let refuse = |_| {
        Code::TOO_LARGE.because(format!(
            "the body must arrive whole, and may hold {} MiB",
            limit >> 20
        ))
    };
    axum::body::to_bytes(body, limit).await.map_err(refuse)
}

/// The part `data` of a form, or else the body itself.
async fn zip_in(headers: &HeaderMap, body: Bytes) -> Result<Bytes> {
    let content_type = headers
        .get(header::CONTENT_TYPE)
        .and_then(|value| value.to_str().ok());
    let Some(boundary) = content_type.and_then(|value| multer::parse_boundary(value).ok()) else {
        return Ok(body);
    };
    let wrong = |error: multer::Error| {
        Code::BAD_REQUEST.because(format!("the form can't be read: {error}"))
    };
    let (mut form, mut zip) = (
        multer::Multipart::new(Body::from(body).into_data_stream(), boundary),
        None,
    );
    while let Some(field) = form.next_field().await.map_err(wrong)? {
        match field.name() {
            Some("data") => zip = Some(field.bytes().await.map_err(wrong)?),
            Some("request") => check_options(&field.bytes().await.map_err(wrong)?)?,
            _ => {}
        }
    }
    zip.ok_or_else(|| Code::BAD_REQUEST.because("the form needs the ZIP in a part named data"))
}

fn refusal(Error { code, mut message }: Error) -> Response {
    if code == Code::INTERNAL {
        message = super::problem::log_fault(&message);
    }
    let status = StatusCode::from_u16(code.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let mut response = (
        status,
        Json(json!({ "errorCode": code.to_string(), "errorMessage": message })),
    )
        .into_response();
    if status == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(header::WWW_AUTHENTICATE, super::BASIC_CHALLENGE);
    }
    response
}
