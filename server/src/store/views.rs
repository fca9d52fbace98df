//! Who defined a view, and what they said that it reads.

use sqlx::FromRow;

use super::{Db, sql};
use crate::api::Revision;
use crate::error::Result;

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
        WHERE e.action IN ('token.create', 'user.create', 'user.update', 'claim.create', 'claim.update') \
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
