//! The head row, and the list of revisions that projections follow.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Db, insert, sql};
use crate::api::Revision;
use crate::error::{Error, Result};
use crate::secret::random_hex;

/// What a revision changed, and so which projections must look at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Access,
    Accounts,
    Catalog,
    Quality,
    Runs,
    Sources,
}

/// The end of the log.
#[derive(Clone, FromRow)]
pub struct Head {
    pub revision: Revision,
    /// In microseconds. It never goes back, whatever the clock does.
    pub time: i64,
    /// The number and the hash of the last audit event.
    pub sequence: i64,
    pub hash: String,
    /// The last id given out. Ids of all tables come from this one counter.
    pub last_id: i64,
}

/// What was chosen at random when the database was made.
#[derive(FromRow)]
pub struct Identity {
    pub instance: String,
    pub session_key: String,
}

pub(super) async fn create_head(mut db: Db) -> Result<()> {
    let (instance, key) = (random_hex::<8>(), random_hex::<32>());
    sql("INSERT INTO head VALUES (1, 0, 0, 0, '', 0, ")
        .bind(instance)
        .push(", ")
        .bind(key)
        .push(") ON CONFLICT DO NOTHING")
        .run(&mut db)
        .await?;
    db.commit().await
}

pub async fn identity(db: &mut Db) -> Result<Identity> {
    sql("SELECT instance, session_key FROM head").one(db).await
}

/// Each of these revisions with its time.
pub async fn times(db: &mut Db, revisions: &[Revision]) -> Result<Vec<(Revision, i64)>> {
    let query = sql("SELECT revision, time FROM revisions WHERE revision");
    query.among(revisions).all(db).await
}

pub async fn head(db: &mut Db) -> Result<Head> {
    let query = sql("SELECT revision, time, sequence, hash, last_id FROM head");
    query.one(db).await
}

/// Waits for all other writers, and keeps them out until the transaction ends.
pub async fn lock_head(db: &mut Db) -> Result<Head> {
    sql("UPDATE head SET last_id = last_id RETURNING revision, time, sequence, hash, last_id")
        .one(db)
        .await
}

/// Moves the head, over revisions of these topics.
pub async fn advance(db: &mut Db, head: &Head, topics: &[Topic]) -> Result<()> {
    let first = head.revision + 1 - topics.len() as i64;
    let revisions = (first..).zip(topics);
    let rows = revisions.map(|(number, &topic)| [number.into(), head.time.into(), topic.into()]);
    insert(db, "revisions (revision, time, topic)", rows.collect(), "").await?;
    sql("UPDATE head SET revision = ")
        .bind(head.revision)
        .push(", time = ")
        .bind(head.time)
        .push(", sequence = ")
        .bind(head.sequence)
        .push(", hash = ")
        .bind(&head.hash)
        .push(", last_id = ")
        .bind(head.last_id)
        .run(db)
        .await?;
    Ok(())
}

/// Each topic that changed after one revision and up to another, with its last revision there.
pub async fn topics(
    db: &mut Db,
    after: Revision,
    up_to: Revision,
) -> Result<Vec<(Topic, Revision)>> {
    let rows: Vec<(String, Revision)> =
        sql("SELECT topic, MAX(revision) FROM revisions WHERE revision > ")
            .bind(after)
            .and("revision <=", up_to)
            .push(" GROUP BY topic")
            .all(db)
            .await?;
    let parse = |(topic, revision): (String, _)| Ok((topic.try_into()?, revision));
    rows.into_iter().map(parse).collect()
}

/// The last revision made by `microseconds`, or 0.
pub async fn revision_at(db: &mut Db, microseconds: i64) -> Result<Revision> {
    let query = sql("SELECT revision FROM revisions WHERE time <= ")
        .bind(microseconds)
        .first(1, "time DESC, revision DESC");
    Ok(query.column(db).await?.pop().unwrap_or(0))
}

pub fn timestamp(microseconds: i64) -> Result<Timestamp> {
    Timestamp::from_microsecond(microseconds).map_err(Error::internal)
}
