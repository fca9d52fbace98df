//! The datasets that each job defines, reads and writes.

use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Db, Sql, insert, sql};
use crate::api::{JobName, Revision};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Defines,
    Reads,
    Writes,
}

#[derive(Clone, FromRow)]
pub struct Use {
    pub job_id: i64,
    pub asset: String,
    #[sqlx(try_from = "String")]
    pub access: Access,
    /// False if some of the job's lineage through this dataset may be missing.
    pub is_complete: bool,
}

/// The names of the assets with one kind of use, in order.
pub fn names(uses: &[Use], access: Access) -> Vec<String> {
    let chosen = uses.iter().filter(|used| used.access == access);
    let mut names: Vec<_> = chosen.map(|used| used.asset.clone()).collect();
    names.sort();
    names
}

/// Ends these jobs' uses, and returns them.
pub async fn close(db: &mut Db, job_ids: &[i64], revision: Revision) -> Result<Vec<Use>> {
    super::close_facts("uses", job_ids, revision)
        .push(" RETURNING job_id, asset, access, is_complete")
        .all(db)
        .await
}

pub async fn open(db: &mut Db, uses: &[Use], revision: Revision) -> Result<()> {
    let row = |used: &Use| {
        [
            used.job_id.into(),
            used.asset.as_str().into(),
            used.access.into(),
            used.is_complete.into(),
            revision.into(),
        ]
    };
    let into = "uses (job_id, asset, access, is_complete, valid_from)";
    insert(db, into, uses.iter().map(row).collect(), "").await
}

pub async fn of_job(db: &mut Db, job_id: i64, revision: Revision) -> Result<Vec<Use>> {
    let query = sql("SELECT job_id, asset, access, is_complete FROM uses WHERE job_id = ");
    query.bind(job_id).held_at(revision).all(db).await
}

pub async fn of_assets(db: &mut Db, assets: &[String], revision: Revision) -> Result<Vec<Use>> {
    let query = sql("SELECT job_id, asset, access, is_complete FROM uses WHERE asset");
    query.among(assets).held_at(revision).all(db).await
}

/// A job, with the revisions at which its text and its resolution began.
#[derive(FromRow)]
pub struct JobState {
    pub id: i64,
    #[sqlx(flatten)]
    pub job: JobName,
    pub text_from: Revision,
    pub resolved_from: Revision,
}

/// Today's jobs that use any of the assets in this way.
pub async fn current_jobs(db: &mut Db, assets: &[String], access: Access) -> Result<Vec<JobState>> {
    sql(
        "SELECT j.id, project, name, t.valid_from AS text_from, r.valid_from AS resolved_from \
        FROM jobs j JOIN job_texts t ON t.job_id = j.id AND t.valid_to IS NULL \
        JOIN resolutions r ON r.job_id = j.id AND r.valid_to IS NULL \
        WHERE j.id IN (SELECT job_id FROM uses WHERE valid_to IS NULL AND asset",
    )
    .among(assets)
    .and("access =", access)
    .push(")")
    .all(db)
    .await
}

/// In order of project and name.
pub async fn jobs(
    db: &mut Db,
    asset: &str,
    access: Access,
    revision: Revision,
    limit: usize,
) -> Result<Vec<JobName>> {
    jobs_of(sql(""), asset, access, revision, limit)
        .all(db)
        .await
}

/// The same for those that define, write and read it, in one round trip.
pub async fn jobs_by_access(
    db: &mut Db,
    asset: &str,
    revision: Revision,
    limit: usize,
) -> Result<[Vec<JobName>; 3]> {
    let mut query = sql("");
    for (at, access) in (0_i64..).zip([Access::Defines, Access::Writes, Access::Reads]) {
        let list = query
            .push(if at == 0 { "" } else { " UNION ALL " })
            .push("SELECT ")
            .bind(at)
            .push(", * FROM (");
        query = jobs_of(list, asset, access, revision, limit).push(") list");
    }
    let rows: Vec<(i64, String, String)> = query.push(" ORDER BY 1, 2, 3").all(db).await?;
    let mut lists = [const { Vec::new() }; 3];
    for (at, project, name) in rows {
        lists[at as usize].push(JobName { project, name });
    }
    Ok(lists)
}

fn jobs_of(query: Sql, asset: &str, access: Access, revision: Revision, limit: usize) -> Sql {
    query
        .push("SELECT project, name FROM uses JOIN jobs ON id = job_id WHERE asset = ")
        .bind(asset)
        .and("access =", access)
        .held_at(revision)
        .first(limit, "project, name")
}

pub async fn incomplete_jobs(
    db: &mut Db,
    assets: &[String],
    access: Access,
    revision: Revision,
) -> Result<Vec<JobName>> {
    sql("SELECT project, name FROM uses JOIN jobs ON id = job_id WHERE NOT is_complete AND asset")
        .among(assets)
        .and("access =", access)
        .held_at(revision)
        .all(db)
        .await
}

/// Today's jobs that are not complete, or that use something that should have a definition.
pub async fn jobs_with_gaps(db: &mut Db, project: Option<&str>) -> Result<Vec<i64>> {
    sql("SELECT id FROM jobs WHERE (status <> 'complete' OR id IN (\
        SELECT job_id FROM uses WHERE valid_to IS NULL AND asset IN (\
        SELECT name FROM assets WHERE valid_to IS NULL AND NOT is_defined AND kind <> 'path')))")
    .and_if("project =", project)
    .column(db)
    .await
}
