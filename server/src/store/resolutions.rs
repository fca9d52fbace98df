//! What the analyser made of each job.

use catchment_jobs::Links;
use catchment_model::Resolution;
use sqlx::FromRow;

use super::{Db, blob, insert, sql};
use crate::api::{JobName, Revision};
use crate::error::Result;

pub struct Encoded {
    links: Vec<u8>,
    body: Vec<u8>,
}

impl Encoded {
    pub fn new(resolution: &Resolution, links: &Links) -> Result<Self> {
        Ok(Self {
            links: blob::encode(links)?,
            body: blob::encode(resolution)?,
        })
    }
}

#[derive(FromRow)]
pub struct LinksRow {
    pub valid_from: Revision,
    pub job_id: i64,
    #[sqlx(flatten)]
    pub job: JobName,
    pub links: Vec<u8>,
}

pub async fn close(db: &mut Db, job_ids: &[i64], revision: Revision) -> Result<()> {
    super::close_facts("resolutions", job_ids, revision)
        .run(db)
        .await?;
    Ok(())
}

pub async fn open(
    db: &mut Db,
    resolutions: Vec<(i64, Encoded)>,
    analyzer: &str,
    revision: Revision,
) -> Result<()> {
    let row = |(job_id, encoded): (i64, Encoded)| {
        [
            job_id.into(),
            revision.into(),
            analyzer.into(),
            encoded.links.into(),
            encoded.body.into(),
        ]
    };
    let into = "resolutions (job_id, valid_from, analyzer, links, body)";
    insert(db, into, resolutions.into_iter().map(row).collect(), "").await
}

/// Each job's id and resolution, in no order.
pub async fn of_jobs(
    db: &mut Db,
    job_ids: &[i64],
    revision: Revision,
) -> Result<Vec<(i64, Resolution)>> {
    let query = sql("SELECT job_id, body FROM resolutions WHERE job_id").among(job_ids);
    let rows: Vec<(i64, Vec<u8>)> = query.held_at(revision).all(db).await?;
    let decode = |(id, body): (_, Vec<u8>)| Ok((id, blob::decode(&body)?));
    rows.into_iter().map(decode).collect()
}

/// A page of those that held at `revision`, after this `valid_from` and `job_id`.
pub async fn opened_after(
    db: &mut Db,
    after: (Revision, i64),
    revision: Revision,
    limit: usize,
) -> Result<Vec<LinksRow>> {
    sql(
        "SELECT valid_from, job_id, project, name, links FROM resolutions \
        JOIN jobs ON id = job_id WHERE (valid_from, job_id) > (",
    )
    .bind(after.0)
    .push(", ")
    .bind(after.1)
    .push(")")
    .held_at(revision)
    .first(limit, "valid_from, job_id")
    .all(db)
    .await
}

/// The jobs whose resolution at `after` had ended by `up_to`.
pub async fn closed(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<JobName>> {
    let query = sql("SELECT project, name FROM resolutions JOIN jobs ON id = job_id WHERE TRUE");
    query.closed_between(after, up_to).all(db).await
}
