//! What people write: tags, profiles, the glossary. Each is a JSON record under a key, and hangs on
//! its asset's id, so that it follows a rename and outlasts `DROP` and `CREATE`.

use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Db, Sql, insert, sql};
use crate::api::Revision;
use crate::error::Result;

/// In place of an asset's id, for the records that are about none.
pub const NO_ASSET: i64 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    Tag,
    Category,
    Term,
    Profile,
    Tagging,
    Rule,
    Clearance,
    Dismissal,
    /// A column that its table no longer has. Its records and residual tags are not listed.
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromRow)]
pub struct Key {
    #[sqlx(try_from = "String")]
    pub kind: RecordKind,
    pub asset_id: i64,
    /// Empty for the dataset itself.
    pub column_name: String,
    pub name: String,
}

#[derive(FromRow)]
pub struct Record {
    pub id: i64,
    #[sqlx(flatten)]
    pub key: Key,
    pub valid_from: Revision,
    pub valid_to: Option<Revision>,
    pub body: String,
}

fn select() -> Sql {
    sql("SELECT * FROM curation WHERE TRUE")
}

/// The records of these assets that have held at `revision` or since.
pub async fn of_assets(db: &mut Db, ids: &[i64], revision: Revision) -> Result<Vec<Record>> {
    let query = select().push(" AND asset_id").among(ids);
    since(query, revision).all(db).await
}

/// The records of one kind that have held at `revision` or since.
pub async fn of_kind(db: &mut Db, kind: RecordKind, revision: Revision) -> Result<Vec<Record>> {
    since(select().and("kind =", kind), revision).all(db).await
}

fn since(query: Sql, revision: Revision) -> Sql {
    let query = query.and("(valid_to IS NULL OR +valid_to >", revision);
    query.push(")")
}

/// Those that began after one revision, and held at another.
pub async fn opened(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<Record>> {
    let query = select().and("valid_from >", after).held_at(up_to);
    query.all(db).await
}

/// Those that held at one revision, and no longer at another.
pub async fn closed(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<Record>> {
    select().closed_between(after, up_to).all(db).await
}

/// The keys of all that began or ended after a revision.
pub async fn touched_since(db: &mut Db, after: Revision) -> Result<Vec<Key>> {
    sql("SELECT kind, asset_id, column_name, name FROM curation WHERE valid_from > ")
        .bind(after)
        .push(" OR valid_to > ")
        .bind(after)
        .all(db)
        .await
}

pub async fn close(db: &mut Db, ids: &[i64], revision: Revision) -> Result<()> {
    let update = sql("UPDATE curation SET valid_to = ").bind(revision);
    update.push(" WHERE id").among(ids).run(db).await?;
    Ok(())
}

/// Takes each record's id, key and body.
pub async fn open(db: &mut Db, records: Vec<(i64, Key, String)>, revision: Revision) -> Result<()> {
    let row = |(id, key, body): (i64, Key, String)| {
        [
            id.into(),
            key.kind.into(),
            key.asset_id.into(),
            key.column_name.into(),
            key.name.into(),
            revision.into(),
            body.into(),
        ]
    };
    let into = "curation (id, kind, asset_id, column_name, name, valid_from, body)";
    insert(db, into, records.into_iter().map(row).collect(), "").await
}

/// Each name that an asset was given after one revision and up to another, the latest last, and
/// whether it still held then.
pub async fn bindings(
    db: &mut Db,
    after: Revision,
    up_to: Revision,
) -> Result<Vec<(i64, String, bool)>> {
    sql("SELECT id, name, valid_to IS NULL OR valid_to > ")
        .bind(up_to)
        .push(" FROM assets WHERE TRUE")
        .and("valid_from >", after)
        .and("valid_from <=", up_to)
        .push(" ORDER BY valid_from")
        .all(db)
        .await
}
