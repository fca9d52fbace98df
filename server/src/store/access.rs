//! Policies, their services, roles and groups: JSON documents, with the revisions in which they held.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Db, Sql, insert, sql};
use crate::api::Revision;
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
