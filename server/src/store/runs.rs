//! Runs, and the names under which they find their jobs.
//!
//! A run is stored under the name that was reported, and meets its job when it is read. So it does
//! not matter which of the two arrived first.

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
    let row = |run: &RunReport| {
        let time = run.started_at.or(run.ended_at);
        Ok([
            run.id.as_str().into(),
            run_key(&run.job).into(),
            time.map_or(now, |time| time.as_microsecond()).into(),
            serde_json::to_string(run)?.into(),
        ])
    };
    let rows = runs.iter().map(row).collect::<Result<_>>()?;
    let or_update = "ON CONFLICT (id) DO UPDATE SET job_key = excluded.job_key, \
        time = excluded.time, report = excluded.report";
    insert(db, "runs (id, job_key, time, report)", rows, or_update).await
}

/// The runs before this time and id, the latest first, each with its time.
pub async fn list(
    db: &mut Db,
    key: Option<&str>,
    before: (i64, &str),
    limit: usize,
) -> Result<Vec<(i64, RunReport)>> {
    let query = sql("SELECT time, report FROM runs WHERE (time, id) < (")
        .bind(before.0)
        .push(", ")
        .bind(before.1)
        .push(")")
        .and_if("job_key =", key);
    let rows: Vec<(i64, String)> = query.first(limit, "time DESC, id DESC").all(db).await?;
    let decode = |(time, report): (i64, String)| Ok((time, serde_json::from_str(&report)?));
    rows.into_iter().map(decode).collect()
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

pub async fn keys_of(db: &mut Db, job_id: i64) -> Result<Vec<String>> {
    let query = sql("SELECT DISTINCT job_key FROM job_names WHERE job_id = ");
    query.bind(job_id).column(db).await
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
