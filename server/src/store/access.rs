//! Policies, their services, roles and groups: JSON documents, with the revisions in which they held.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Db, Sql, insert, sql};
use crate::api::{JobName, Revision};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Service,
    Role,
    Group,
    /// The groups that an identity provider gives one user.
    Claim,
    Policy,
}

#[derive(Clone, FromRow)]
pub struct Document {
    pub id: i64,
    #[sqlx(try_from = "String")]
    pub kind: Kind,
    /// A policy's is `service/name`.
    pub name: String,
    pub body: String,
}

impl Document {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(&self.body)?)
    }
}

fn select() -> Sql {
    sql("SELECT id, kind, name, body FROM access_documents WHERE TRUE")
}

fn current(kind: Kind) -> Sql {
    select().push(" AND valid_to IS NULL").and("kind =", kind)
}

pub async fn of_kind(db: &mut Db, kind: Kind) -> Result<Vec<Document>> {
    current(kind).all(db).await
}

pub async fn by_name(db: &mut Db, kind: Kind, names: &[String]) -> Result<Vec<Document>> {
    current(kind).push(" AND name").among(names).all(db).await
}

pub async fn by_id(db: &mut Db, kind: Kind, ids: &[i64]) -> Result<Vec<Document>> {
    let query = select()
        .and("kind || '' =", kind)
        .push(" AND valid_to IS NULL AND id");
    query.among(ids).all(db).await
}

/// Those that held at `up_to` and not yet at `after`.
pub async fn opened(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<Document>> {
    select()
        .and("valid_from >", after)
        .held_at(up_to)
        .all(db)
        .await
}

/// Those that held at `after` and no longer at `up_to`.
pub async fn closed(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<Document>> {
    select().closed_between(after, up_to).all(db).await
}

pub async fn close(db: &mut Db, ids: &[i64], revision: Revision) -> Result<()> {
    let update = sql("UPDATE access_documents SET valid_to = ").bind(revision);
    update
        .push(" WHERE valid_to IS NULL AND id")
        .among(ids)
        .run(db)
        .await?;
    Ok(())
}

pub async fn open(db: &mut Db, documents: Vec<Document>, revision: Revision) -> Result<()> {
    let row = |Document {
                   id,
                   kind,
                   name,
                   body,
               }| {
        [
            id.into(),
            kind.into(),
            name.into(),
            body.into(),
            revision.into(),
        ]
    };
    let into = "access_documents (id, kind, name, body, valid_from)";
    insert(db, into, documents.into_iter().map(row).collect(), "").await
}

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

pub async fn has_been_a_view(db: &mut Db, name: &str) -> Result<bool> {
    let query = sql("SELECT id FROM assets WHERE kind = 'view'").and("name =", name);
    Ok(!query
        .first(1, "valid_from")
        .column::<i64>(db)
        .await?
        .is_empty())
}

#[derive(FromRow)]
pub struct Definer {
    pub job_id: i64,
    /// Whether whoever sent the job has ever had the role `hook`.
    pub is_from_hook: bool,
    /// Whether all that the job reads for the dataset is known.
    pub is_complete: bool,
}

/// The jobs that define a dataset.
pub async fn definers(db: &mut Db, dataset: &str, revision: Revision) -> Result<Vec<Definer>> {
    sql("SELECT t.job_id, EXISTS (SELECT 1 FROM events e \
        WHERE e.action IN ('token.create', 'user.create', 'user.update') \
        AND t.actor = CASE e.action WHEN 'token.create' THEN 'token:' || e.subject ELSE e.subject END \
        AND e.state_after LIKE '%\"role\":\"hook\"%') AS is_from_hook, \
        NOT EXISTS (SELECT 1 FROM uses WHERE job_id = t.job_id AND NOT is_complete")
    .and("asset =", dataset)
    .held_at(revision)
    .push(") AS is_complete FROM job_texts t WHERE t.job_id IN (SELECT job_id FROM uses WHERE access = 'defines'")
    .and("asset =", dataset)
    .held_at(revision)
    .push(")")
    .held_at(revision)
    .all(db)
    .await
}

/// The source and the body of each flow that these jobs have into a dataset.
pub async fn flows_into(
    db: &mut Db,
    dataset: &str,
    job_ids: &[i64],
    revision: Revision,
) -> Result<Vec<(String, Vec<u8>)>> {
    let query = sql("SELECT source, body FROM flows WHERE target = ").bind(dataset);
    query
        .push(" AND job_id")
        .among(job_ids)
        .held_at(revision)
        .all(db)
        .await
}
