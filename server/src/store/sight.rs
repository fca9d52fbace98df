//! What is asked across assets, jobs and uses to tell what is hidden from a user.

use super::{Db, sql};
use crate::api::{JobName, Revision};
use crate::error::Result;

/// Every name that an asset has had, for the assets that have changed after a revision.
pub async fn datasets(db: &mut Db, after: Revision) -> Result<Vec<(i64, String)>> {
    let all = sql("SELECT DISTINCT id, name FROM assets");
    match after {
        0 => all,
        _ => all
            .push(" WHERE id IN (SELECT id FROM assets WHERE valid_from > ")
            .bind(after)
            .push(")"),
    }
    .all(db)
    .await
}

/// Those that were resolved after a revision, though they may be retired by now.
pub async fn jobs(db: &mut Db, after: Revision) -> Result<Vec<JobName>> {
    let jobs = sql("SELECT project, name FROM jobs WHERE id IN (SELECT job_id FROM resolutions");
    jobs.push(" WHERE valid_from > ")
        .bind(after)
        .push(")")
        .all(db)
        .await
}

/// The project, job and dataset of each use that began after a revision.
pub async fn uses(db: &mut Db, after: Revision) -> Result<Vec<(String, String, String)>> {
    let uses = sql("SELECT project, name, asset FROM uses JOIN jobs ON id = job_id");
    uses.push(" WHERE valid_from > ").bind(after).all(db).await
}

/// In any of their versions.
pub async fn jobs_that_have_used(db: &mut Db, datasets: &[String]) -> Result<Vec<JobName>> {
    let query =
        sql("SELECT project, name FROM jobs WHERE id IN (SELECT job_id FROM uses WHERE asset");
    query.among(datasets).push(")").all(db).await
}
