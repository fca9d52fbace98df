//! DolphinScheduler's HTTP alert.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;

use super::Reports;
use crate::api::{RunReport, RunState};

/// A workflow that succeeded, or one task that did not. Version 3.3 renamed the fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    project_name: Option<String>,
    #[serde(alias = "workflowInstanceId", alias = "processInstanceId")]
    process_id: Option<i64>,
    /// `workflow-version-timestamp`.
    #[serde(alias = "processInstanceName")]
    process_name: Option<String>,
    /// `workflow-timestamp`.
    workflow_instance_name: Option<String>,
    #[serde(alias = "workflowExecutionStatus")]
    process_state: Option<Value>,
    #[serde(alias = "workflowStartTime")]
    process_start_time: Option<DateTime>,
    #[serde(alias = "workflowEndTime")]
    process_end_time: Option<DateTime>,
    task_name: Option<String>,
    /// A number in the alerts of quality checks.
    #[serde(alias = "state")]
    task_state: Option<Value>,
    #[serde(alias = "startTime")]
    task_start_time: Option<DateTime>,
    #[serde(alias = "endTime")]
    task_end_time: Option<DateTime>,
}

/// Alerts about other things, such as tests and lost workers, report nothing.
pub fn translate(body: Value, zone: &TimeZone) -> Result<Reports, String> {
    let entries = entries(body).ok_or("no field of the body holds the alert's message")?;
    let mut reports = Reports::default();
    for entry in entries {
        let entry = serde_json::from_value(entry).map_err(|error| error.to_string())?;
        reports.runs.extend(run(entry, zone));
    }
    Ok(reports)
}

/// The message is JSON inside a string, under a key that the user chooses.
fn entries(body: Value) -> Option<Vec<Value>> {
    let message = |value: Value| match value {
        Value::String(text) => serde_json::from_str(&text).ok(),
        other => Some(other),
    };
    let list = |value| match value {
        Value::Array(entries) => Some(entries),
        Value::Object(_) => Some(vec![value]),
        _ => None,
    };
    match body {
        Value::Object(fields) => fields.into_values().filter_map(message).find_map(list),
        other => list(other),
    }
}

fn run(entry: Entry, zone: &TimeZone) -> Option<RunReport> {
    let (task, state, start, end) = match entry.task_name {
        Some(task) => (
            task,
            entry.task_state,
            entry.task_start_time,
            entry.task_end_time,
        ),
        None => (
            "*".into(),
            entry.process_state,
            entry.process_start_time,
            entry.process_end_time,
        ),
    };
    let state = match state?.as_str()? {
        "SUCCESS" | "FORCED_SUCCESS" => RunState::Succeeded,
        "FAILURE" => RunState::Failed,
        "KILL" | "STOP" => RunState::Killed,
        _ => return None,
    };
    let versioned = entry.process_name.as_deref().map(without_timestamp);
    let workflow = versioned.map(|name| without_number(name, 1..10));
    let workflow = workflow.or(entry
        .workflow_instance_name
        .as_deref()
        .map(without_timestamp))?;
    let job = format!("{workflow}/{task}");
    // An instance that is run again keeps its number, so its end tells the runs apart.
    let attempt = end
        .or(start)
        .map(|time| time.to_string())
        .unwrap_or_default();
    let id = format!("dolphinscheduler:{}:{attempt}:{job}", entry.process_id?);
    let instant = |time: DateTime| -> Option<Timestamp> { zone.to_timestamp(time).ok() };
    Some(RunReport {
        project: entry.project_name,
        started_at: start.and_then(instant),
        ended_at: end.and_then(instant),
        ..RunReport::new(id, job, state)
    })
}

fn without_timestamp(instance: &str) -> &str {
    without_number(instance, 13..20)
}

fn without_number(name: &str, digits: Range<usize>) -> &str {
    let is_number = |end: &str| digits.contains(&end.len()) && end.parse::<u64>().is_ok();
    let parts = name.rsplit_once('-').filter(|(_, end)| is_number(end));
    parts.map_or(name, |(start, _)| start)
}
