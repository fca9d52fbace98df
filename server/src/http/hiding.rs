//! Keeps hidden assets out of every route, also of one whose author did not think of them.
//!
//! For a user from whom something is hidden, a request that names it is not found, and a reply is
//! searched for it. Only what can't be mended afterwards, such as a count, needs the use case's help.

use axum::body::HttpBody;
use axum::extract::{FromRequest, Request};
use axum::http::{Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::extract::{Body, Json, check_json_size};
use crate::api::JobName;
use crate::error::{Error, Result};
use crate::service::Sight;

/// The fields that hold SQL or quote it.
const SQL_FIELDS: [&str; 6] = ["sql", "script", "text", "expression", "excerpt", "message"];
/// The lists of these, on what belongs to a job.
const SQL_LISTS: [&str; 3] = ["files", "diagnostics", "findings"];

/// Marks a reply that would mislead without some of its items, as a list of masks would.
#[derive(Clone)]
pub struct Indivisible;

pub async fn run(sight: Sight, request: Request, next: Next) -> Result<Response> {
    match sight.sees_all() {
        true => Ok(next.run(request).await),
        false => Box::pin(run_restricted(sight, request, next)).await,
    }
}

async fn run_restricted(sight: Sight, request: Request, next: Next) -> Result<Response> {
    let (head, body) = request.into_parts();
    let Body(body) = Body::from_request(Request::from_parts(head.clone(), body), &()).await?;
    if let Some(name) = name_in(&sight, &head.uri) {
        return Err(Error::NotFound(format!("there is no asset {name}")));
    }
    if is_named_in_body(&sight, &body)? {
        return Err(Sight::not_found());
    }
    let response = next.run(Request::from_parts(head, body.into())).await;
    scrubbed(&sight, response).await
}

fn name_in(sight: &Sight, uri: &Uri) -> Option<String> {
    let parameters = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    // A search for a hidden name finds nothing, as it would for any other that does not exist.
    let values = parameters
        .filter(|(key, _)| !matches!(&**key, "q" | "query" | "after"))
        .map(|(_, value)| value);
    uri.path()
        .split('/')
        .map(|segment| percent_decode_str(segment).decode_utf8_lossy())
        .chain(values)
        .find(|text| sight.is_named_in(text, false))
        .map(Into::into)
}

fn is_named_in_body(sight: &Sight, body: &[u8]) -> Result<bool> {
    let text = String::from_utf8_lossy(body);
    let text = text.trim_start_matches('\u{feff}');
    if serde_json::from_str::<IgnoredAny>(text).is_err() {
        return Ok(sight.is_named_in(text, false));
    }
    check_json_size(body)?;
    // A handler may skip a part that can't be read here, such as a deep one, and act on the rest.
    let json = serde_json::from_str(text)
        .map_err(|error| Error::Invalid(format!("the JSON can't be read: {error}")))?;
    Ok(names_any(sight, "", &json))
}

fn names_any(sight: &Sight, field: &str, json: &Value) -> bool {
    match json {
        Value::String(text) => sight.is_named_in(text, SQL_FIELDS.contains(&field)),
        Value::Array(items) => items.iter().any(|item| names_any(sight, field, item)),
        Value::Object(fields) => fields
            .iter()
            .any(|(key, value)| sight.is_named_in(key, false) || names_any(sight, key, value)),
        _ => false,
    }
}

async fn scrubbed(sight: &Sight, response: Response) -> Result<Response> {
    if response.body().is_end_stream() {
        return Ok(response);
    }
    // Anything else can't be searched, and is refused unread: it may be the whole catalog.
    let media_type = response.headers().get(header::CONTENT_TYPE);
    if media_type.is_none_or(|kind| !kind.as_bytes().ends_with(b"json")) {
        return sight.require_all().map(|()| response);
    }
    let (mut head, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await;
    let mut json = serde_json::from_slice(&bytes.map_err(Error::internal)?)?;
    let is_clear = tokio::task::block_in_place(|| match head.extensions.get::<Indivisible>() {
        Some(Indivisible) => !names_any(sight, "", &json),
        None => scrub(sight, "", &mut json),
    });
    if !is_clear {
        return Err(Sight::not_found());
    }
    head.headers.remove(header::CONTENT_LENGTH);
    Ok(Response::from_parts(
        head,
        Json(json).into_response().into_body(),
    ))
}

/// Takes out the list items and entries that name something hidden. False if it names one itself.
fn scrub(sight: &Sight, field: &str, json: &mut Value) -> bool {
    match json {
        Value::Array(items) => {
            items.retain_mut(|item| scrub(sight, field, item));
            true
        }
        Value::Object(fields) => {
            if job_of(fields).is_some_and(|job| !sight.sees_sql_of(&job)) {
                withhold_sql(fields);
            }
            put_placeholders(sight, fields);
            // A column stays as sensitive as it is, wherever its tag comes from.
            if fields.contains_key("inherited")
                && let Some(origin) = fields.get_mut("origin")
                && names_any(sight, "origin", origin)
            {
                *origin = "hidden".into();
            }
            fields.retain(|key, _| !sight.is_named_in(key, false));
            fields
                .iter_mut()
                .all(|(key, value)| scrub(sight, key, value))
        }
        text => !names_any(sight, field, text),
    }
}

/// The job that an object is, or belongs to.
fn job_of(fields: &Map<String, Value>) -> Option<JobName> {
    let fields = fields
        .get("job")
        .and_then(Value::as_object)
        .unwrap_or(fields);
    let name = fields
        .get("job")
        .or(fields.get("name"))?
        .as_str()?
        .to_owned();
    let project = fields.get("project")?.as_str()?.to_owned();
    Some(JobName { project, name })
}

fn withhold_sql(fields: &mut Map<String, Value>) {
    for (key, value) in fields {
        match value {
            Value::String(text) if SQL_FIELDS.contains(&key.as_str()) => text.clear(),
            Value::Array(items) if SQL_LISTS.contains(&key.as_str()) => items.clear(),
            Value::Array(items) => items
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .for_each(withhold_sql),
            Value::Object(fields) => withhold_sql(fields),
            _ => {}
        }
    }
}

/// In a graph, hidden nodes stay without their names, so that what lies beyond them is still joined.
fn put_placeholders(sight: &Sight, graph: &mut Map<String, Value>) {
    let (mut names, mut datasets) = (HashMap::default(), HashMap::default());
    let nodes = graph
        .get_mut("nodes")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for node in nodes {
        let Some(name) = node["name"]
            .as_str()
            .filter(|name| !sight.sees(name))
            .map(str::to_owned)
        else {
            continue;
        };
        let number = datasets.len() + 1;
        let dataset = format!(
            "hidden-{}",
            datasets
                .entry(node["dataset"].to_string())
                .or_insert(number)
        );
        let column = node["column"]
            .is_string()
            .then(|| format!("hidden-{}", names.len() + 1));
        let placeholder = column
            .as_ref()
            .map_or(dataset.clone(), |column| format!("{dataset}.{column}"));
        *node = json!({
            "name": placeholder, "kind": if column.is_some() { "column" } else { "table" },
            "source": "", "schema": "", "dataset": dataset, "column": column, "tags": [],
            "depth": node["depth"], "has_more": false, "hidden": true,
        });
        names.insert(name, placeholder);
    }
    for edge in graph
        .get_mut("edges")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        let [from, to] = ["from", "to"].map(|end| names.get(edge[end].as_str()?));
        if from.is_some() || to.is_some() {
            *edge = json!({
                "from": from.map_or(edge["from"].clone(), |name| json!(name)),
                "to": to.map_or(edge["to"].clone(), |name| json!(name)),
                "kind": edge["kind"], "certainty": edge["certainty"], "fields": [], "hops": [], "tags": [],
            });
        }
    }
}
