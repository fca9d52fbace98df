//! The example's last month: its nightly runs, and its users' queries.

use anyhow::Result;
use jiff::civil::Time;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use crate::api::{RunReport, RunState};
use crate::cli::client::Client;

const DAYS: i64 = 30;

/// A job of the nightly flow, in the order in which they start.
#[derive(Deserialize)]
struct Nightly {
    job: String,
    starts_at: Time,
    minutes: i64,
    /// An earlier night's failure was tried again. Last night's has stopped the flow.
    failed_days_ago: Option<i64>,
    failure: Option<String>,
}

#[derive(Deserialize)]
struct Habit {
    user: String,
    every_days: usize,
    at: Time,
    table: String,
    columns: String,
}

pub fn load(client: &Client, project: &str) -> Result<()> {
    let now = ZonedDateTime::now();
    client.post::<IgnoredAny>("/api/v1/runs/batch", &runs(&now, project)?)?;
    client.post_bytes::<IgnoredAny>("/api/v1/hooks/hive", hive_log(&now)?.as_bytes())?;
    Ok(())
}

fn runs(now: &ZonedDateTime, project: &str) -> Result<Vec<RunReport>> {
    let flow: Vec<Nightly> = rows(include_str!("../../../../examples/activity/runs.csv"))?;
    let mut runs = Vec::new();
    for days_ago in 0..DAYS {
        let date = now.date().checked_sub((days_ago + 1).days())?;
        for node in &flow {
            let start = moment(now, days_ago, node.starts_at)?;
            let job = format!("shop_daily/{}", node.job);
            let attempt = |number: u8, state, from: i64, to: i64| RunReport {
                project: Some(project.into()),
                started_at: Some(start + from.minutes()),
                ended_at: Some(start + to.minutes()),
                date: Some(date),
                user: Some("etl".into()),
                ..RunReport::new(format!("{job}:{date}:{number}"), job.clone(), state)
            };
            if node.failed_days_ago != Some(days_ago) {
                runs.push(attempt(1, RunState::Succeeded, 0, node.minutes));
                continue;
            }
            runs.push(RunReport {
                message: node.failure.clone(),
                ..attempt(1, RunState::Failed, 0, 1)
            });
            if days_ago == 0 {
                break;
            }
            runs.push(attempt(2, RunState::Succeeded, 2, node.minutes));
        }
    }
    runs.retain(|run| run.ended_at < Some(now.timestamp()));
    Ok(runs)
}

/// The lines that Hive's `LineageLogger` would have written.
fn hive_log(now: &ZonedDateTime) -> Result<String> {
    let mut log = String::new();
    for habit in rows::<Habit>(include_str!("../../../../examples/activity/queries.csv"))? {
        let (table, columns) = (habit.table, Vec::from_iter(habit.columns.split(' ')));
        let vertex = |(id, column)| {
            let name = format!("shop.{table}.{column}");
            json!({"id": id, "vertexType": "COLUMN", "vertexId": name})
        };
        let vertices = Vec::from_iter(columns.iter().enumerate().map(vertex));
        let sources = Vec::from_iter(0..columns.len());
        for days_ago in (1..DAYS).step_by(habit.every_days) {
            let line = json!({
                "user": habit.user,
                "timestamp": moment(now, days_ago, habit.at)?.as_second(),
                "queryText": format!("select {} from shop.{table}", columns.join(", ")),
                "edges": [{"sources": sources, "targets": [], "edgeType": "PROJECTION"}],
                "vertices": vertices,
            });
            log += &format!("{line}\n");
        }
    }
    Ok(log)
}

fn moment(now: &ZonedDateTime, days_ago: i64, time: Time) -> Result<Timestamp> {
    let day = now.date().checked_sub(days_ago.days())?;
    Ok(now.time_zone().to_timestamp(day.to_datetime(time))?)
}

pub(super) fn rows<T: DeserializeOwned>(table: &str) -> csv::Result<Vec<T>> {
    let reader = csv::Reader::from_reader(table.as_bytes());
    reader.into_deserialize().collect()
}
