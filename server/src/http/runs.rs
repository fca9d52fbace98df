use axum::Extension;
use axum::extract::State;

use super::extract::{Json, Query};
use crate::api::*;
use crate::error::Result;
use crate::hooks::Reports;
use crate::service::Service;

/// Reports a run. It finds its job by name, now or when that job arrives.
#[utoipa::path(post, path = "/api/v1/runs", tag = "runs",
    request_body = RunReport, responses((status = OK, body = HookReceipt)))]
pub async fn report_run(
    service: State<Service>,
    caller: Extension<Account>,
    Json(run): Json<RunReport>,
) -> Result<Json<HookReceipt>> {
    report_runs(service, caller, Json(vec![run])).await
}

/// Reports many runs.
#[utoipa::path(post, path = "/api/v1/runs/batch", tag = "runs",
    request_body = Vec<RunReport>, responses((status = OK, body = HookReceipt)))]
pub async fn report_runs(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(runs): Json<Vec<RunReport>>,
) -> Result<Json<HookReceipt>> {
    let reports = Reports {
        runs,
        ..Reports::default()
    };
    service.report(&caller, reports).await.map(Json)
}

/// Lists the runs of one job, of those that write a dataset, or of all.
#[utoipa::path(get, path = "/api/v1/runs", tag = "runs", params(RunQuery),
    responses((status = OK, body = RunList)))]
pub async fn list_runs(
    State(service): State<Service>,
    Query(query): Query<RunQuery>,
) -> Result<Json<RunList>> {
    service.runs(query).await.map(Json)
}

/// The latest run that wrote each of many datasets.
#[utoipa::path(post, path = "/api/v1/runs/latest", tag = "runs",
    request_body = LatestRunsRequest, responses((status = OK, body = LatestRuns)))]
pub async fn latest_runs(
    State(service): State<Service>,
    Json(request): Json<LatestRunsRequest>,
) -> Result<Json<LatestRuns>> {
    service.latest_runs(&request.assets).await.map(Json)
}

/// Who has read a dataset or a column in plain queries.
#[utoipa::path(get, path = "/api/v1/usage", tag = "runs", params(UsageQuery),
    responses((status = OK, body = Usage)))]
pub async fn get_usage(
    State(service): State<Service>,
    Query(query): Query<UsageQuery>,
) -> Result<Json<Usage>> {
    service.usage(query).await.map(Json)
}
