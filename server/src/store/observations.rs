//! What events have said about each reported job's lineage, under the reporter's own names.
//!
//! A job keeps the run that counts, and a few others that may yet be completed.

use sqlx::FromRow;

use super::{Db, blob, insert, sql};
use crate::api::JobName;
use crate::error::Result;
use crate::hooks::{Facts, Observation, digest};

const PENDING_RUNS_KEPT: usize = 16;

#[derive(FromRow)]
struct RunRow {
    run: String,
    is_complete: i64,
    has_facts: i64,
}

/// Events that say the same about one run share a row.
pub async fn add(db: &mut Db, observation: &Observation) -> Result<()> {
    let row = [
        observation.job.project.as_str().into(),
        observation.job.name.as_str().into(),
        observation.run.as_str().into(),
        digest(&(&observation.facts, observation.is_complete)).into(),
        observation.time.as_microsecond().into(),
        i64::from(observation.is_complete).into(),
        i64::from(!observation.facts.is_empty()).into(),
        blob::encode(&observation.facts)?.into(),
    ];
    let into = "observations (project, name, run, digest, time, is_complete, has_facts, facts)";
    let or_later = "ON CONFLICT (project, name, run, digest) DO UPDATE SET time = excluded.time \
        WHERE excluded.time > observations.time";
    insert(db, into, vec![row], or_later).await
}

/// Forgets the runs that can no longer count, and the oldest of those that could.
pub async fn prune(db: &mut Db, job: &JobName) -> Result<()> {
    let mut runs = runs(db, job).await?;
    if let Some(at) = counting(&runs) {
        runs.remove(at);
    }
    let (whole, pending): (Vec<_>, Vec<_>) = runs.into_iter().partition(RunRow::is_whole);
    let old = pending.into_iter().skip(PENDING_RUNS_KEPT).chain(whole);
    let old: Vec<_> = old.map(|row| row.run).collect();
    if !old.is_empty() {
        let delete = sql("DELETE FROM observations WHERE project = ").bind(&job.project);
        delete
            .and("name =", &job.name)
            .push(" AND run")
            .among(&old)
            .run(db)
            .await?;
    }
    Ok(())
}

/// The sum of the events of the run that counts.
pub async fn facts(db: &mut Db, job: &JobName) -> Result<Option<Facts>> {
    let runs = runs(db, job).await?;
    let Some(at) = counting(&runs) else {
        return Ok(None);
    };
    let events: Vec<Vec<u8>> = sql("SELECT facts FROM observations WHERE project = ")
        .bind(&job.project)
        .and("name =", &job.name)
        .and("run =", &runs[at].run)
        .push(" ORDER BY time, is_complete, digest")
        .column(db)
        .await?;
    let mut sum = Facts::default();
    for event in events {
        sum.add(blob::decode(&event)?);
    }
    Ok(Some(sum).filter(|sum| !sum.is_empty()))
}

/// The reported jobs that have not been retired.
pub async fn jobs(db: &mut Db) -> Result<Vec<JobName>> {
    sql("SELECT DISTINCT project, name FROM observations JOIN jobs USING (project, name)")
        .push(" WHERE status IS NOT NULL ORDER BY project, name")
        .all(db)
        .await
}

/// The latest first.
async fn runs(db: &mut Db, job: &JobName) -> Result<Vec<RunRow>> {
    sql("SELECT run, MAX(is_complete) AS is_complete, MAX(has_facts) AS has_facts")
        .push(" FROM observations WHERE project = ")
        .bind(&job.project)
        .and("name =", &job.name)
        .push(" GROUP BY run ORDER BY MAX(time) DESC, run DESC")
        .all(db)
        .await
}

/// The latest run that completed and named datasets, or else the latest that named any.
fn counting(runs: &[RunRow]) -> Option<usize> {
    let whole = runs.iter().position(RunRow::is_whole);
    whole.or_else(|| runs.iter().position(|run| run.has_facts > 0))
}

impl RunRow {
    fn is_whole(&self) -> bool {
        self.is_complete > 0 && self.has_facts > 0
    }
}
