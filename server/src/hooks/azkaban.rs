//! Azkaban's job callbacks.

use jiff::Timestamp;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Reports;
use crate::api::{RunReport, RunState};

/// Each value is Azkaban's token of the same name.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Callback {
    /// Tells apart the executions of several Azkabans.
    server: Option<String>,
    project: Option<String>,
    flow: String,
    #[serde(rename = "executionId")]
    execution_id: u64,
    job: String,
    status: String,
}

/// A callback carries no time, so `now` stands for it.
pub fn translate(callback: Callback, now: Timestamp) -> Result<Reports, String> {
    let state = match callback.status.to_lowercase().as_str() {
        "ready" | "queued" | "preparing" | "running" | "started" | "killing" => RunState::Running,
        "succeeded" | "success" => RunState::Succeeded,
        "failed" | "failure" | "failed_succeeded" => RunState::Failed,
        "killed" | "cancelled" => RunState::Killed,
        "skipped" | "disabled" => return Ok(Reports::default()),
        other => return Err(format!("`{other}` is not a status of an Azkaban job")),
    };
    let job = format!("{}/{}", callback.flow, callback.job);
    let server = callback.server.unwrap_or_default();
    let id = format!("azkaban:{server}:{}:{job}", callback.execution_id);
    let run = RunReport {
        project: callback.project,
        started_at: (state == RunState::Running).then_some(now),
        ended_at: (state != RunState::Running).then_some(now),
        ..RunReport::new(id, job, state)
    };
    Ok(Reports {
        runs: vec![run],
        ..Reports::default()
    })
}
