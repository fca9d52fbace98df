//! The audit log.

use sha2::{Digest, Sha256};
use sqlx::FromRow;

use super::{Db, insert, sql};
use crate::api::Revision;
use crate::error::Result;

/// `assets`, `state_before` and `state_after` are JSON, and are hashed as they are stored.
#[derive(FromRow)]
pub struct EventRow {
    pub sequence: i64,
    pub revision: Revision,
    pub time: i64,
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub assets: String,
    pub state_before: Option<String>,
    pub state_after: Option<String>,
    pub hash: String,
}

impl EventRow {
    /// The hash that this event must have if it follows one with the hash `previous`.
    pub fn hash_after(&self, previous: &str) -> String {
        let mut hash = Sha256::new();
        for number in [self.sequence, self.revision, self.time] {
            hash.update(number.to_be_bytes());
        }
        let before = self.state_before.as_deref().unwrap_or_default();
        let after = self.state_after.as_deref().unwrap_or_default();
        let (actor, action, subject) = (&self.actor, &self.action, &self.subject);
        for text in [
            previous,
            actor,
            action,
            subject,
            &self.assets,
            before,
            after,
        ] {
            hash.update((text.len() as u64).to_be_bytes());
            hash.update(text);
        }
        hex::encode(hash.finalize())
    }
}

/// Appends events, each with the distinct assets under which it is found.
pub async fn append(db: &mut Db, events: Vec<(EventRow, Vec<String>)>) -> Result<()> {
    let (mut rows, mut mentions) = (Vec::new(), Vec::new());
    for (event, assets) in events {
        mentions.extend(assets.iter().map(|a| [a.into(), event.sequence.into()]));
        rows.push([
            event.sequence.into(),
            event.revision.into(),
            event.time.into(),
            event.actor.into(),
            event.action.into(),
            event.subject.into(),
            event.assets.into(),
            event.state_before.as_deref().into(),
            event.state_after.as_deref().into(),
            event.hash.into(),
        ]);
    }
    let into = "events (sequence, revision, time, actor, action, subject, assets, \
        state_before, state_after, hash)";
    insert(db, into, rows, "").await?;
    insert(db, "event_assets (asset, sequence)", mentions, "").await
}

/// The sequence number of the last event up to `revision`, or 0.
pub async fn last_sequence(db: &mut Db, revision: Revision) -> Result<i64> {
    let query = sql("SELECT sequence FROM events WHERE revision <= ")
        .bind(revision)
        .first(1, "revision DESC, sequence DESC");
    Ok(query.column(db).await?.pop().unwrap_or(0))
}

#[derive(Default)]
pub struct Filter<'a> {
    /// The names that one asset has had.
    pub asset: Option<&'a [String]>,
    pub actor: Option<&'a str>,
    pub action: Option<&'a str>,
    /// Sequence numbers.
    pub after: Option<i64>,
    pub up_to: Option<i64>,
    pub before: Option<i64>,
}

/// The latest first.
pub async fn find(db: &mut Db, filter: Filter<'_>, limit: usize) -> Result<Vec<EventRow>> {
    let query = match filter.asset {
        // A cross join makes SQLite begin with the asset's few events, whatever else is asked.
        Some([asset]) => sql("SELECT events.* FROM event_assets e CROSS JOIN events")
            .push(" WHERE events.sequence = e.sequence")
            .and("e.asset =", asset),
        Some(names) => sql("SELECT * FROM events e WHERE sequence IN")
            .push(" (SELECT sequence FROM event_assets WHERE asset")
            .among(names)
            .push(")"),
        None => sql("SELECT * FROM events e WHERE TRUE"),
    };
    query
        .and_if("actor =", filter.actor)
        .and_if("action =", filter.action)
        .and_if("e.sequence >", filter.after)
        .and_if("e.sequence <=", filter.up_to)
        .and_if("e.sequence <", filter.before)
        .first(limit, "e.sequence DESC")
        .all(db)
        .await
}
