use axum::Extension;
use axum::extract::State;
use catchment_jobs::Coverage;

use super::extract::{Json, Path, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::Service;

/// Stores a job or DDL, and retires the edges of its earlier version.
///
/// SQL that can't be read gives diagnostics, not an error.
#[utoipa::path(post, path = "/api/v1/jobs", tag = "jobs",
    request_body = JobSubmission, responses((status = OK, body = JobReceipt)))]
pub async fn submit_job(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(submission): Json<JobSubmission>,
) -> Result<Json<JobReceipt>> {
    service.submit_job(&caller, submission).await.map(Json)
}

/// Stores and retires many jobs in one revision.
#[utoipa::path(post, path = "/api/v1/jobs/batch", tag = "jobs",
    request_body = JobBatch, responses((status = OK, body = BatchReceipt)))]
pub async fn submit_batch(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(batch): Json<JobBatch>,
) -> Result<Json<BatchReceipt>> {
    service.submit_batch(&caller, batch).await.map(Json)
}

/// Lists jobs.
#[utoipa::path(get, path = "/api/v1/jobs", tag = "jobs", params(JobListQuery),
    responses((status = OK, body = JobList)))]
pub async fn list_jobs(
    State(service): State<Service>,
    Query(query): Query<JobListQuery>,
) -> Result<Json<JobList>> {
    service.jobs(query).await.map(Json)
}

/// A job, with its script, versions and diagnostics.
#[utoipa::path(get, path = "/api/v1/jobs/{project}/{name}", tag = "jobs",
    params(
        ("project" = String, Path),
        ("name" = String, Path, description = "Percent-encoded, `/` included"),
        JobQuery,
    ),
    responses((status = OK, body = JobPage)))]
pub async fn get_job(
    State(service): State<Service>,
    Path(job): Path<JobName>,
    Query(query): Query<JobQuery>,
) -> Result<Json<JobPage>> {
    service.job(job, query).await.map(Json)
}

/// Retires a job with its edges and definitions. Their history stays.
#[utoipa::path(delete, path = "/api/v1/jobs/{project}/{name}", tag = "jobs",
    params(
        ("project" = String, Path),
        ("name" = String, Path, description = "Percent-encoded, `/` included"),
    ),
    responses((status = OK, body = Written)))]
pub async fn retire_job(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(job): Path<JobName>,
) -> Result<Json<Written>> {
    service.retire_job(&caller, job).await.map(Json)
}

/// How many jobs are understood, and what stands in the way of the rest.
#[utoipa::path(get, path = "/api/v1/coverage", tag = "jobs", params(CoverageQuery),
    responses((status = OK, body = Coverage)))]
pub async fn coverage(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<CoverageQuery>,
) -> Result<Json<Coverage>> {
    service.coverage(&caller, query).await.map(Json)
}
