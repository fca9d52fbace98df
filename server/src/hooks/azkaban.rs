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

/// `time` is when it was sent.
pub fn translate(callback: Callback, time: Timestamp) -> Result<Reports, String> {
    let state = match callback.status.to_lowercase().as_str() {
        "ready" | "queued" | "dispatching" | "preparing" | "running" | "started" | "paused"
        | "killing" => RunState::Running,
        "succeeded" | "success" => RunState::Succeeded,
        "failed" | "failure" | "failed_finishing" | "failed_succeeded" => RunState::Failed,
        "killed" | "cancelled" | "execution_stopped" => RunState::Killed,
        "skipped" | "disabled" => return Ok(Reports::default()),
        other => return Err(format!("`{other}` is not a status of an Azkaban job")),
    };
    // An embedded flow is called `flow:node`, and its jobs are known by the outer flow's file.
    let (flow, name) = (callback.flow, callback.job);
    let job = format!("{}/{name}", flow.split(':').next().unwrap_or_default());
    let server = callback.server.unwrap_or_default();
    let id = format!("azkaban:{server}:{}:{flow}/{name}", callback.execution_id);
    let run = RunReport {
        project: callback.project,
        // A job's attempts share their execution's number, and none follows a success.
        is_final: state == RunState::Succeeded,
        started_at: (state == RunState::Running).then_some(time),
        ended_at: (state != RunState::Running).then_some(time),
        ..RunReport::new(id, job, state)
    };
    Ok(Reports {
        runs: vec![run],
        ..Reports::default()
    })
}
