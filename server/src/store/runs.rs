//! Runs, and the names under which they find their jobs.
//!
//! A run is stored under the name that was reported, and meets its job when it is read. So it does
//! not matter which of the two arrived first.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use sqlx::FromRow;

use super::{Db, insert, sql};
use crate::api::{JobName, RunReport};
use crate::error::Result;
use crate::hooks::run_key;

#[derive(FromRow)]
pub struct NameRow {
    pub job_id: i64,
    #[sqlx(flatten)]
    pub job: JobName,
    /// The job's own name, or an alias.
    pub known_as: String,
}

/// A name under which runs have been reported.
#[derive(FromRow)]
pub struct RunName {
    pub id: i64,
    pub job: String,
    pub project: Option<String>,
}

/// Those that are known, in no order.
pub async fn by_id(db: &mut Db, ids: &[String]) -> Result<Vec<RunReport>> {
    let query = sql("SELECT report FROM runs WHERE id").among(ids);
    let reports: Vec<String> = query.column(db).await?;
    reports
        .iter()
        .map(|r| Ok(serde_json::from_str(r)?))
        .collect()
}

/// A run that has no time of its own is listed at `now`.
pub async fn put(db: &mut Db, runs: &[RunReport], now: i64) -> Result<()> {
    let (mut names, mut rows) = (BTreeMap::new(), Vec::new());
    for run in runs {
        let name_id = name_id(run)?;
        names.insert(name_id, run);
        let time = run.started_at.or(run.ended_at);
        rows.push([
            run.id.as_str().into(),
            name_id.into(),
            time.map_or(now, |time| time.as_microsecond()).into(),
            serde_json::to_string(run)?.into(),
        ]);
    }
    let name = |(id, run): (i64, &RunReport)| {
        let (key, project) = (run_key(&run.job), run.project.as_deref());
        [id.into(), key.into(), (&run.job).into(), project.into()]
    };
    let names = names.into_iter().map(name).collect();
    let into = "run_names (id, job_key, job, project)";
    insert(db, into, names, "ON CONFLICT DO NOTHING").await?;
    let or_update = "ON CONFLICT (id) DO UPDATE SET name_id = excluded.name_id, \
        time = excluded.time, report = excluded.report";
    insert(db, "runs (id, name_id, time, report)", rows, or_update).await
}

fn name_id(run: &RunReport) -> Result<i64> {
    let hash = Sha256::digest(serde_json::to_vec(&(&run.job, &run.project))?);
    Ok(i64::from_le_bytes(std::array::from_fn(|at| hash[at])))
}

/// The runs before this time and id, the latest first, each with its time.
pub async fn list(
    db: &mut Db,
    name_id: Option<i64>,
    before: (i64, &str),
    limit: usize,
) -> Result<Vec<(i64, RunReport)>> {
    let query = sql("SELECT time, report FROM runs WHERE (time, id) < (")
        .bind(before.0)
        .push(", ")
        .bind(before.1)
        .push(")")
        .and_if("name_id =", name_id);
    let rows: Vec<(i64, String)> = query.first(limit, "time DESC, id DESC").all(db).await?;
    let decode = |(time, report): (i64, String)| Ok((time, serde_json::from_str(&report)?));
    rows.into_iter().map(decode).collect()
}

/// The latest run under each of these names: the name's id, the run's time, and the run.
pub async fn latest(db: &mut Db, name_ids: &[i64]) -> Result<Vec<(i64, i64, RunReport)>> {
    let rows: Vec<(i64, i64, String)> = sql("SELECT name_id, time, report FROM run_names n \
        JOIN runs ON runs.id = (SELECT r.id FROM runs r WHERE r.name_id = n.id \
        ORDER BY r.time DESC, r.id DESC LIMIT 1) WHERE n.id")
    .among(name_ids)
    .all(db)
    .await?;
    let decode =
        |(id, time, report): (_, _, String)| Ok((id, time, serde_json::from_str(&report)?));
    rows.into_iter().map(decode).collect()
}

/// The names that runs have had, and that may mean one of these jobs.
pub async fn reported_names(db: &mut Db, job_ids: &[i64]) -> Result<Vec<RunName>> {
    sql("SELECT id, job, project FROM run_names WHERE job_key IN \
        (SELECT job_key FROM job_names WHERE job_id")
    .among(job_ids)
    .push(")")
    .all(db)
    .await
}

/// Replaces all the names of the jobs with these ids.
pub async fn set_names(db: &mut Db, names: Vec<(i64, String)>) -> Result<()> {
    let job_ids: Vec<_> = names.iter().map(|name| name.0).collect();
    sql("DELETE FROM job_names WHERE job_id")
        .among(&job_ids)
        .run(db)
        .await?;
    let row = |(id, name): (i64, String)| [id.into(), run_key(&name).into(), name.into()];
    let rows = names.into_iter().map(row).collect();
    insert(
        db,
        "job_names (job_id, job_key, known_as)",
        rows,
        "ON CONFLICT DO NOTHING",
    )
    .await
}

/// The names of today's jobs that have these keys.
pub async fn names(db: &mut Db, keys: &[String]) -> Result<Vec<NameRow>> {
    sql("SELECT job_id, project, name, known_as FROM job_names JOIN jobs ON id = job_id")
        .push(" WHERE status IS NOT NULL AND job_key")
        .among(keys)
        .push(" ORDER BY project, name")
        .all(db)
        .await
}
