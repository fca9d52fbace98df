//! What events have said about each reported job's lineage, under the reporter's own names.
//!
//! A job keeps the run that counts, and a few others that may yet be completed.

use std::collections::{BTreeMap, HashMap};

use sha2::{Digest, Sha256};
use sqlx::FromRow;

use super::{Db, blob, insert, sql};
use crate::api::JobName;
use crate::error::Result;
use crate::hooks::{Facts, Observation, digest};

const PENDING_RUNS_KEPT: usize = 16;

#[derive(FromRow)]
struct Row {
    id: String,
    #[sqlx(flatten)]
    job: JobName,
    run: String,
    time: i64,
    is_complete: i64,
    /// None for an event that only ends its run.
    facts: Option<Vec<u8>>,
}

/// Adds events, and forgets the runs that can no longer count. The caller holds the head.
pub async fn add(db: &mut Db, jobs: &[JobName], events: &[&Observation]) -> Result<()> {
    let stored = of_jobs(db, jobs).await?;
    let mut old: HashMap<_, _> = stored.iter().map(|r| (r.id.clone(), r.time)).collect();
    let mut rows = stored;
    for event in events {
        rows.push(Row::of(event)?);
    }
    rows.sort_by(|a, b| (&a.job, &a.id, b.time).cmp(&(&b.job, &b.id, a.time)));
    rows.dedup_by(|a, b| a.id == b.id);

    let kept = rows.chunk_by(|a, b| a.job == b.job).flat_map(kept_runs);
    let news = kept.flatten();
    let news = news.filter(|row| old.remove(&row.id) != Some(row.time));
    let values = |row: &Row| {
        [
            (&row.id).into(),
            (&row.job.project).into(),
            (&row.job.name).into(),
            (&row.run).into(),
            row.time.into(),
            row.is_complete.into(),
            row.facts.clone().into(),
        ]
    };
    let news: Vec<_> = news.map(values).collect();
    let into = "observations (id, project, name, run, time, is_complete, facts)";
    let or_later = "ON CONFLICT (id) DO UPDATE SET time = excluded.time";
    insert(db, into, news, or_later).await?;
    let forgotten = Vec::from_iter(old.into_keys());
    let delete = sql("DELETE FROM observations WHERE id").among(&forgotten);
    delete.run(db).await.map(drop)
}

/// The events of the run that counts for a job, still encoded, the earliest first.
#[derive(PartialEq, Eq, Hash)]
pub struct Counting {
    pub job: JobName,
    events: Vec<Vec<u8>>,
}

impl Counting {
    pub fn facts(&self) -> Result<Facts> {
        let mut sum = Facts::default();
        for event in &self.events {
            sum.add(blob::decode(event)?);
        }
        Ok(sum)
    }
}

/// Leaves out the jobs of which no event has said anything.
pub async fn counting(db: &mut Db, jobs: &[JobName]) -> Result<Vec<Counting>> {
    let mut rows = of_jobs(db, jobs).await?;
    rows.sort_by(|a, b| a.job.cmp(&b.job));
    let counting = |rows: &[Row]| {
        let mut run = kept_runs(rows).swap_remove(0);
        run.sort_by_key(|&row| (row.time, row.is_complete, &row.id));
        let events = Vec::from_iter(run.iter().filter_map(|row| row.facts.clone()));
        let job = rows[0].job.clone();
        (!events.is_empty()).then_some(Counting { job, events })
    };
    let by_job = rows.chunk_by(|a, b| a.job == b.job);
    Ok(by_job.filter_map(counting).collect())
}

/// The reported jobs that have not been retired.
pub async fn jobs(db: &mut Db) -> Result<Vec<JobName>> {
    sql("SELECT DISTINCT project, name FROM observations JOIN jobs USING (project, name)")
        .push(" WHERE status IS NOT NULL ORDER BY project, name")
        .all(db)
        .await
}

/// `jobs` are in order.
async fn of_jobs(db: &mut Db, jobs: &[JobName]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for project in jobs.chunk_by(|a, b| a.project == b.project) {
        let names: Vec<_> = project.iter().map(|job| job.name.clone()).collect();
        let query = sql("SELECT * FROM observations WHERE project = ").bind(&project[0].project);
        rows.extend(query.push(" AND name").among(&names).all(db).await?);
    }
    Ok(rows)
}

/// One job's rows by run. The first run counts: the latest that completed and named datasets, or
/// else the latest that named any. The others are the latest of those that lack one or the other.
fn kept_runs(rows: &[Row]) -> Vec<Vec<&Row>> {
    let mut by_run: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in rows {
        by_run.entry(&row.run).or_default().push(row);
    }
    let mut runs = Vec::from_iter(by_run.into_values());
    runs.sort_by_cached_key(|run| run.iter().map(|row| row.time).max());
    runs.reverse();

    let has_facts = |run: &Vec<&Row>| run.iter().any(|row| row.facts.is_some());
    let is_whole = |run: &Vec<&Row>| has_facts(run) && run.iter().any(|row| row.is_complete > 0);
    let counting = runs.iter().position(is_whole);
    let counting = counting.or_else(|| runs.iter().position(has_facts));
    let counting = counting.map(|at| runs.remove(at));
    let pending = runs.into_iter().filter(|run| !is_whole(run));
    let pending = pending.take(PENDING_RUNS_KEPT);
    counting.into_iter().chain(pending).collect()
}

impl Row {
    fn of(event: &Observation) -> Result<Self> {
        let facts = (!event.facts.is_empty()).then(|| blob::encode(&event.facts));
        let facts = facts.transpose()?;
        let content = hex::encode(Sha256::digest(facts.as_deref().unwrap_or_default()));
        Ok(Self {
            id: digest(&(&event.job, &event.run, event.is_complete, content)),
            job: event.job.clone(),
            run: event.run.clone(),
            time: event.time.as_microsecond(),
            is_complete: event.is_complete.into(),
            facts,
        })
    }
}
