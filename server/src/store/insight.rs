//! What the worklist and the list of unused tables ask across jobs, flows and usage.

use sqlx::FromRow;

use super::{Db, Sql, sql};
use crate::api::{JobName, Revision};
use crate::error::Result;

/// The ids of the jobs whose text or resolution began or ended after a revision.
pub async fn jobs_changed_after(db: &mut Db, revision: Revision) -> Result<Vec<i64>> {
    sql("SELECT job_id FROM resolutions WHERE valid_from > ")
        .bind(revision)
        .push(" UNION SELECT job_id FROM resolutions WHERE valid_to > ")
        .bind(revision)
        .push(" UNION SELECT job_id FROM job_texts WHERE valid_from > ")
        .bind(revision)
        .column(db)
        .await
}

pub async fn job_names(db: &mut Db, ids: &[i64]) -> Result<Vec<(i64, JobName)>> {
    let query = sql("SELECT id, project, name FROM jobs WHERE id").among(ids);
    let rows: Vec<(i64, String, String)> = query.all(db).await?;
    let named = |(id, project, name)| (id, JobName { project, name });
    Ok(rows.into_iter().map(named).collect())
}

/// Its text and its resolution are as they are stored.
#[derive(FromRow)]
pub struct ResolvedJob {
    pub id: i64,
    #[sqlx(flatten)]
    pub job: JobName,
    pub text: Vec<u8>,
    pub resolution: Vec<u8>,
}

pub async fn resolved_jobs(db: &mut Db, ids: &[i64], at: Revision) -> Result<Vec<ResolvedJob>> {
    let body = |query: Sql, table: &'static str| {
        let select = query.push(", (SELECT body FROM ").push(table);
        select.push(" WHERE job_id = id").held_at(at)
    };
    let text = body(sql("SELECT id, project, name"), "job_texts").push(") AS text");
    body(text, "resolutions")
        .push(") AS resolution FROM jobs WHERE id IN (SELECT job_id FROM resolutions WHERE job_id")
        .among(ids)
        .held_at(at)
        .push(")")
        .all(db)
        .await
}

#[derive(FromRow)]
pub struct Outflow {
    pub job_id: i64,
    pub source: String,
    pub target: String,
    pub body: Vec<u8>,
}

pub async fn outflows(db: &mut Db, datasets: &[String], at: Revision) -> Result<Vec<Outflow>> {
    let query = sql("SELECT job_id, source, target, body FROM flows WHERE source");
    query.among(datasets).held_at(at).all(db).await
}

/// Each dataset and column that a plain query has read since a time. The empty column is the dataset.
pub async fn queried(
    db: &mut Db,
    datasets: &[String],
    since: i64,
) -> Result<Vec<(String, String)>> {
    let query = sql("SELECT DISTINCT dataset, column_name FROM usage WHERE dataset");
    query.among(datasets).and("time >=", since).all(db).await
}

/// Whether any plain query was reported at all, and whether one was before a time.
pub async fn usage_reach(db: &mut Db, time: i64) -> Result<(bool, bool)> {
    sql("SELECT EXISTS (SELECT 1 FROM usage), EXISTS (SELECT 1 FROM usage WHERE time < ")
        .bind(time)
        .push(")")
        .one(db)
        .await
}
