//! The facts that held at one of two revisions and not at the other, and an asset's past.

use sqlx::FromRow;

use super::assets::AssetRow;
use super::{Db, Sql, sql};
use crate::api::{JobName, Revision};
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct Between {
    pub from: Revision,
    pub to: Revision,
}

impl Between {
    fn keep(self, query: Sql) -> Sql {
        let closed = query.push(" AND (TRUE").closed_between(self.from, self.to);
        let opened = closed.push(" OR valid_from > ").bind(self.from);
        opened.held_at(self.to).push(")")
    }
}

pub async fn assets(
    db: &mut Db,
    between: Between,
    id: Option<i64>,
    limit: usize,
) -> Result<Vec<AssetRow>> {
    let query = between.keep(sql("SELECT * FROM assets WHERE TRUE").and_if("id =", id));
    query.push(" LIMIT ").bind(limit as i64).all(db).await
}

#[derive(FromRow)]
pub struct ChangedFlow {
    #[sqlx(flatten)]
    pub job: JobName,
    pub source: String,
    pub target: String,
    pub valid_from: Revision,
    pub body: Vec<u8>,
}

/// Those into and out of these datasets, or all.
pub async fn flows(
    db: &mut Db,
    between: Between,
    datasets: Option<&[String]>,
    limit: usize,
) -> Result<Vec<ChangedFlow>> {
    let mut query = sql("SELECT project, name, source, target, valid_from, body \
        FROM flows JOIN jobs j ON j.id = job_id WHERE TRUE");
    if let Some(names) = datasets {
        query = query
            .push(" AND (source")
            .among(names)
            .push(" OR target")
            .among(names)
            .push(")");
    }
    between
        .keep(query)
        .push(" LIMIT ")
        .bind(limit as i64)
        .all(db)
        .await
}

/// Every name that an asset has had.
pub async fn names_of(db: &mut Db, id: i64) -> Result<Vec<String>> {
    sql("SELECT DISTINCT name FROM assets WHERE id = ")
        .bind(id)
        .column(db)
        .await
}

#[derive(FromRow)]
pub struct AssetVersion {
    #[sqlx(flatten)]
    pub asset: AssetRow,
    pub time: i64,
}

/// The latest first.
pub async fn versions(db: &mut Db, id: i64, limit: usize) -> Result<Vec<AssetVersion>> {
    sql("SELECT assets.*, time FROM assets JOIN revisions ON revision = valid_from WHERE id = ")
        .bind(id)
        .first(limit, "valid_from DESC")
        .all(db)
        .await
}
