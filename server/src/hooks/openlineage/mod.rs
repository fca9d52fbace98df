//! OpenLineage's run, job and dataset events.

mod datasets;
mod event;
mod results;

use std::collections::BTreeSet;

use catchment_jobs::secrets;
use catchment_model::Origin;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::Value;
use serde_json::value::RawValue;

use super::facts::{Facts, Seen, Sql, add_datasets};
use super::{Aliases, Observation, Reports};
use crate::api::{
    EventBatchReceipt, EventCounts, FailedEvent, JobName, RunPartition, RunReport, RunState,
};
use datasets::{flow, seen};
pub use event::Event;
use event::{Dataset, Job, Run};

/// Adds nothing if it fails.
pub fn translate(event: Event, aliases: &Aliases, reports: &mut Reports) -> Result<(), String> {
    let time = time(&event.event_time)?;
    let (name, facts) = match (&event.job, &event.dataset) {
        (Some(job), _) => (job_name(&job.namespace, &job.name), job_facts(&event, job)),
        (None, Some(dataset)) => described(dataset),
        (None, None) => return Err("an event needs a `job` or a `dataset`".into()),
    };
    facts.check()?;
    let run = event.run.as_ref();
    let report = run
        .map(|run| report(&event, run, &name, time, aliases))
        .transpose()?;
    let job_type = event.job.as_ref().map(|job| &job.facets.job_type);
    let never_ends = job_type.is_some_and(|facet| facet["processingType"] == "STREAMING");
    let state = report.as_ref().map(|report| report.state);
    let run = run.map_or_else(|| time.to_string(), |run| run.run_id.clone());
    RunReport {
        project: Some(name.project.clone()),
        ..RunReport::new(run.clone(), name.name.clone(), RunState::Running)
    }
    .check()?;
    reports.observations.push(Observation {
        job: name,
        run,
        time,
        is_complete: never_ends || state.is_none_or(|state| state == RunState::Succeeded),
        facts,
    });
    reports
        .results
        .extend(results::of(&event, report.as_ref(), time, aliases));
    reports.runs.extend(report);
    Ok(())
}

pub fn translate_batch(
    events: &[Box<RawValue>],
    aliases: &Aliases,
) -> (Reports, EventBatchReceipt) {
    let (mut reports, mut failed_events) = (Reports::default(), Vec::new());
    for (index, event) in events.iter().enumerate() {
        let event = serde_json::from_str(event.get()).map_err(|error| error.to_string());
        if let Err(reason) = event.and_then(|event| translate(event, aliases, &mut reports)) {
            failed_events.push(FailedEvent {
                index,
                reason: secrets::remove(&reason).into_owned(),
                retriable: false,
            });
        }
    }
    let (received, failed) = (events.len(), failed_events.len());
    let receipt = EventBatchReceipt {
        status: if failed == 0 {
            "success"
        } else {
            "partial_success"
        },
        summary: EventCounts {
            received,
            successful: received - failed,
            failed,
        },
        failed_events,
    };
    (reports, receipt)
}

/// Older producers leave out the offset, and mean UTC.
fn time(text: &str) -> Result<Timestamp, String> {
    let in_utc = |_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?);
    let time = text.parse().or_else(in_utc);
    time.map_err(|_| "`eventTime` is not an RFC 3339 time".into())
}

/// A project of its own keeps a reported job from replacing one that was read from a file.
fn job_name(namespace: &str, name: &str) -> JobName {
    JobName {
        project: format!(
            "openlineage:{}",
            super::Reported::table(namespace, []).namespace
        ),
        name: name.to_owned(),
    }
}

fn described(dataset: &Dataset) -> (JobName, Facts) {
    let seen = seen(dataset, Origin::EngineEvent);
    let mut facts = Facts::default();
    match seen.lineage {
        Some(_) => facts.outputs.push(seen),
        None => facts.described.push(seen),
    }
    (
        job_name(&dataset.namespace, &format!("dataset {}", dataset.name)),
        facts,
    )
}

/// An input's schema may be just the columns that were read, and dbt's just those that have docs.
/// An output's is whole, but has no partitions and often no comments, so DDL goes before it.
fn job_facts(event: &Event, job: &Job) -> Facts {
    let is_dbt = job.facets.job_type["integration"] == "DBT";
    let origin = match is_dbt {
        true => Origin::Inferred,
        false => Origin::Derived,
    };
    let is_dropped = |dataset: &&Dataset| {
        dataset.facets.lifecycle_state_change["lifecycleStateChange"] == "DROP"
    };
    let outputs = event.outputs.iter().filter(|dataset| !is_dropped(dataset));
    let entries = job.facets.lineage.iter().flat_map(|facet| &facet.entries);
    let explicit = entries.filter_map(|entry| {
        Some(Seen {
            lineage: Some(flow(&entry.lineage)),
            ..Seen::named(entry.target.dataset()?)
        })
    });
    let sql = &job.facets.sql;
    let mut facts = Facts {
        sql: sql.is_object().then(|| Sql {
            text: sql["query"].as_str().unwrap_or_default().to_owned(),
            dialect: sql["dialect"].as_str().map(String::from),
            is_model: is_dbt,
        }),
        ..Facts::default()
    };
    let input = |dataset| Seen {
        lineage: None,
        ..seen(dataset, Origin::Inferred)
    };
    add_datasets(&mut facts.inputs, event.inputs.iter().map(input));
    add_datasets(
        &mut facts.outputs,
        outputs.map(|d| seen(d, origin)).chain(explicit),
    );
    facts
}

fn report(
    event: &Event,
    run: &Run,
    job: &JobName,
    time: Timestamp,
    aliases: &Aliases,
) -> Result<RunReport, String> {
    let state = match event.event_type.as_deref() {
        None | Some("START" | "RUNNING" | "OTHER") => RunState::Running,
        Some("COMPLETE") => RunState::Succeeded,
        Some("ABORT") => RunState::Killed,
        Some("FAIL") => RunState::Failed,
        Some(_) => return Err("`eventType` is not one of OpenLineage's".into()),
    };
    let nominal = run.facets.nominal_time["nominalStartTime"].as_str();
    let report = RunReport {
        project: Some(job.project.clone()),
        started_at: (state == RunState::Running).then_some(time),
        ended_at: (state != RunState::Running).then_some(time),
        date: nominal.and_then(|time| time.get(..10)?.parse().ok()),
        message: run.facets.error_message["message"]
            .as_str()
            .map(String::from),
        reads: partitions(&event.inputs, aliases),
        writes: partitions(&event.outputs, aliases),
        ..RunReport::new(run.run_id.clone(), job.name.clone(), state)
    };
    Ok(report)
}

/// Those of the `subset` facets.
fn partitions(datasets: &[Dataset], aliases: &Aliases) -> BTreeSet<RunPartition> {
    let mut found = BTreeSet::new();
    for dataset in datasets {
        let read = &dataset.input_facets["subset"]["inputCondition"]["partitions"];
        let written = &dataset.output_facets["subset"]["outputCondition"]["partitions"];
        let Some(partitions) = read.as_array().or(written.as_array()) else {
            continue;
        };
        let name = aliases.dataset(seen(dataset, Origin::Inferred).table_or_name());
        for dimensions in partitions
            .iter()
            .filter_map(|p| p["dimensions"].as_object())
        {
            let parts = dimensions.iter().map(|(column, value)| match value {
                Value::String(text) => format!("{column}={text}"),
                other => format!("{column}={other}"),
            });
            found.insert(RunPartition {
                dataset: name.to_string(),
                partition: Vec::from_iter(parts).join("/"),
            });
        }
    }
    found
}
