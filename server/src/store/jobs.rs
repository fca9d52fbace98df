//! Jobs, and the texts that they have had.

use catchment_jobs::Job;
use sqlx::FromRow;

use super::{Db, blob, insert, sql};
use crate::api::{JobName, JobStatus, Revision};
use crate::error::Result;

#[derive(Clone, FromRow)]
pub struct JobRow {
    pub id: i64,
    #[sqlx(flatten)]
    pub job: JobName,
    /// None once it is retired.
    pub status: Option<String>,
    pub version: i64,
    pub fingerprint: String,
    pub digest: String,
    pub analyzer: String,
}

pub struct NewText {
    pub job_id: i64,
    pub version: i64,
    pub body: Vec<u8>,
}

#[derive(FromRow)]
pub struct VersionRow {
    pub version: i64,
    pub revision: Revision,
    pub time: i64,
    pub actor: String,
}

/// The rows of those that have ever existed, in no order.
pub async fn by_name(db: &mut Db, jobs: &[JobName]) -> Result<Vec<JobRow>> {
    let mut jobs: Vec<_> = jobs.iter().collect();
    jobs.sort();
    let mut rows = Vec::new();
    for project in jobs.chunk_by(|a, b| a.project == b.project) {
        let names: Vec<_> = project.iter().map(|job| job.name.clone()).collect();
        let query = sql("SELECT * FROM jobs WHERE project = ").bind(&project[0].project);
        rows.extend(query.push(" AND name").among(&names).all(db).await?);
    }
    Ok(rows)
}

pub async fn put(db: &mut Db, jobs: Vec<&JobRow>) -> Result<()> {
    let row = |job: &JobRow| {
        [
            job.id.into(),
            job.job.project.as_str().into(),
            job.job.name.as_str().into(),
            job.status.as_deref().into(),
            job.version.into(),
            job.fingerprint.as_str().into(),
            job.digest.as_str().into(),
            job.analyzer.as_str().into(),
        ]
    };
    let into = "jobs (id, project, name, status, version, fingerprint, digest, analyzer)";
    let or_update = "ON CONFLICT (id) DO UPDATE SET status = excluded.status, \
        version = excluded.version, fingerprint = excluded.fingerprint, \
        digest = excluded.digest, analyzer = excluded.analyzer";
    insert(db, into, jobs.into_iter().map(row).collect(), or_update).await
}

/// Today's jobs, in order of project and name.
pub async fn list(
    db: &mut Db,
    project: Option<&str>,
    status: Option<JobStatus>,
    part_of_name: &str,
    after_id: Option<i64>,
    limit: usize,
) -> Result<Vec<JobRow>> {
    let mut query = sql("SELECT * FROM jobs WHERE status IS NOT NULL")
        .and_if("project =", project)
        .and_if("status =", status);
    if !part_of_name.is_empty() {
        // Unlike LIKE, this has no characters to escape, and means the same in both databases.
        let part = part_of_name.to_ascii_lowercase();
        query = query
            .and("lower(name) <> replace(lower(name),", part)
            .push(", '')");
    }
    if let Some(id) = after_id {
        let condition = match project {
            Some(_) => "name > (SELECT name FROM jobs WHERE id =",
            None => "(project, name) > (SELECT project, name FROM jobs WHERE id =",
        };
        query = query.and(condition, id).push(")");
    }
    query.first(limit, "project, name").all(db).await
}

/// Today's jobs that another version of the analyser resolved.
pub async fn not_resolved_by(db: &mut Db, analyzer: &str) -> Result<Vec<JobName>> {
    let query = sql("SELECT project, name FROM jobs WHERE status IS NOT NULL");
    query.and("analyzer <>", analyzer).all(db).await
}

#[derive(FromRow)]
pub struct JobCount {
    pub project: String,
    #[sqlx(try_from = "String")]
    pub status: JobStatus,
    pub count: i64,
}

pub async fn counts(db: &mut Db, project: Option<&str>) -> Result<Vec<JobCount>> {
    sql("SELECT project, status, COUNT(*) AS count FROM jobs WHERE status IS NOT NULL")
        .and_if("project =", project)
        .push(" GROUP BY project, status")
        .all(db)
        .await
}

pub async fn close_texts(db: &mut Db, job_ids: &[i64], revision: Revision) -> Result<()> {
    super::close_facts("job_texts", job_ids, revision)
        .run(db)
        .await?;
    Ok(())
}

pub async fn insert_texts(
    db: &mut Db,
    texts: Vec<NewText>,
    actor: &str,
    revision: Revision,
) -> Result<()> {
    let row = |text: NewText| {
        [
            text.job_id.into(),
            revision.into(),
            text.version.into(),
            actor.into(),
            text.body.into(),
        ]
    };
    let into = "job_texts (job_id, valid_from, version, actor, body)";
    insert(db, into, texts.into_iter().map(row).collect(), "").await
}

/// Each job's id, version and text, in no order.
pub async fn texts(
    db: &mut Db,
    job_ids: &[i64],
    revision: Revision,
) -> Result<Vec<(i64, i64, Job)>> {
    let query = sql("SELECT job_id, version, body FROM job_texts WHERE job_id").among(job_ids);
    let rows: Vec<(i64, i64, Vec<u8>)> = query.held_at(revision).all(db).await?;
    let decode = |(id, version, body): (_, _, Vec<u8>)| Ok((id, version, blob::decode(&body)?));
    rows.into_iter().map(decode).collect()
}

/// The first text of each version, the latest first.
pub async fn versions(db: &mut Db, job_id: i64, limit: usize) -> Result<Vec<VersionRow>> {
    sql("SELECT version, revision, time, actor FROM job_texts \
        JOIN revisions ON revision = valid_from WHERE job_id = ")
    .bind(job_id)
    .push(" AND valid_from IN (SELECT MIN(valid_from) FROM job_texts WHERE job_id = ")
    .bind(job_id)
    .push(" GROUP BY version)")
    .first(limit, "version DESC")
    .all(db)
    .await
}
