//! The routes at which schedulers and engines report.

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use catchment_model::DEFAULT_SOURCE;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;
use tokio::task::spawn_blocking;
use utoipa::IntoParams;

use super::extract::{Body, Json, Query};
use crate::api::*;
use crate::error::{Error, Result};
use crate::hooks::{self, Reports};
use crate::service::Service;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LogQuery {
    /// The source of the engine's tables: `default` unless given.
    source: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AlertQuery {
    /// The zone of DolphinScheduler's times, such as `Asia/Shanghai`: this server's unless given.
    timezone: Option<String>,
}

/// Takes an OpenLineage run, job or dataset event.
#[utoipa::path(post, path = "/api/v1/lineage", tag = "hooks",
    request_body = Object, responses((status = OK, body = HookReceipt)))]
pub async fn openlineage_event(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(event): Json<hooks::openlineage::Event>,
) -> Result<Json<HookReceipt>> {
    let (mut reports, aliases) = (Reports::default(), service.aliases().await?);
    hooks::openlineage::translate(event, &aliases, &mut reports).map_err(Error::Invalid)?;
    service.report(&caller, reports).await.map(Json)
}

/// Takes OpenLineage events. Those that can be read count, whatever the others are.
#[utoipa::path(post, path = "/api/v1/lineage/batch", tag = "hooks",
    request_body = Vec<Object>, responses((status = OK, body = EventBatchReceipt)))]
pub async fn openlineage_batch(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(events): Json<Vec<Box<serde_json::value::RawValue>>>,
) -> Result<Json<EventBatchReceipt>> {
    let aliases = service.aliases().await?;
    let translate = move || hooks::openlineage::translate_batch(&events, &aliases);
    let (reports, receipt) = spawn_blocking(translate).await?;
    service.report(&caller, reports).await?;
    Ok(Json(receipt))
}

/// Takes an Azkaban job callback.
#[utoipa::path(get, path = "/api/v1/hooks/azkaban", tag = "hooks",
    params(hooks::azkaban::Callback), responses((status = OK, body = HookReceipt)))]
pub async fn azkaban_callback(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(callback): Query<hooks::azkaban::Callback>,
    headers: HeaderMap,
) -> Result<Json<HookReceipt>> {
    let date = headers.get(header::DATE);
    let sent_at = date.and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
    let time = sent_at.unwrap_or_else(Timestamp::now);
    let reports = hooks::azkaban::translate(callback, time).map_err(Error::Invalid)?;
    service.report(&caller, reports).await.map(Json)
}

/// Takes DolphinScheduler's HTTP alert.
#[utoipa::path(post, path = "/api/v1/hooks/dolphinscheduler", tag = "hooks", params(AlertQuery),
    request_body = Object, responses((status = OK, body = HookReceipt)))]
pub async fn dolphinscheduler_alert(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<AlertQuery>,
    Json(alert): Json<Value>,
) -> Result<Json<HookReceipt>> {
    let zone = query
        .timezone
        .map_or(Ok(TimeZone::system()), |name| TimeZone::get(&name));
    let zone = zone.map_err(|error| Error::Invalid(error.to_string()))?;
    let reports = hooks::dolphinscheduler::translate(alert, &zone).map_err(Error::Invalid)?;
    service.report(&caller, reports).await.map(Json)
}

/// Takes an event of Trino's HTTP event listener.
#[utoipa::path(post, path = "/api/v1/hooks/trino", tag = "hooks",
    request_body = Object, responses((status = OK, body = HookReceipt)))]
pub async fn trino_event(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(event): Json<hooks::trino::Event>,
) -> Result<Json<HookReceipt>> {
    let reports = hooks::trino::translate(event, &service.aliases().await?);
    service.report(&caller, reports).await.map(Json)
}

/// Takes lines of HiveServer2's log, and reads those of its `LineageLogger`.
#[utoipa::path(post, path = "/api/v1/hooks/hive", tag = "hooks", params(LogQuery),
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, body = HookReceipt)))]
pub async fn hive_log(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<LogQuery>,
    log: Body,
) -> Result<Json<HookReceipt>> {
    let reports = read_log(log, query, hooks::hive::translate).await?;
    service.report(&caller, reports).await.map(Json)
}

/// Takes lines of Kyuubi's or Spark's event log, and reads those of Kyuubi's lineage plugin.
#[utoipa::path(post, path = "/api/v1/hooks/kyuubi", tag = "hooks", params(LogQuery),
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, body = HookReceipt)))]
pub async fn kyuubi_log(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<LogQuery>,
    log: Body,
) -> Result<Json<HookReceipt>> {
    let reports = read_log(log, query, hooks::kyuubi::translate).await?;
    service.report(&caller, reports).await.map(Json)
}

async fn read_log(
    log: Body,
    query: LogQuery,
    translate: fn(&str, &str) -> Reports,
) -> Result<Reports> {
    let source = query.source.unwrap_or_else(|| DEFAULT_SOURCE.into());
    let read = move || translate(&encoding_rs::UTF_8.decode(&log.0).0, &source);
    Ok(spawn_blocking(read).await?)
}
