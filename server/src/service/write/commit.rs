use jiff::Timestamp;

use crate::api::Revision;
use crate::error::Result;
use crate::store::events::{self, EventRow};
use crate::store::log::{self, Head, Topic};
use crate::store::{Db, Store};

/// One transaction, which holds the head. Each change in it that records an event is a revision.
pub struct Commit {
    pub db: Db,
    head: Head,
    actor: String,
    events: Vec<(EventRow, Vec<String>)>,
    topics: Vec<Topic>,
    has_unaudited_rows: bool,
}

/// What the audit log says of one thing that a change did. It must hold no secret.
#[derive(Default)]
pub struct Event {
    /// `noun.verb`.
    pub action: &'static str,
    pub subject: String,
    /// The datasets under which it is found.
    pub assets: Vec<String>,
    pub before: Option<serde_json::Value>,
    pub after: Option<serde_json::Value>,
}

impl Commit {
    /// The revision that the current change will have.
    pub fn revision(&self) -> Revision {
        self.head.revision + 1
    }

    /// In microseconds.
    pub fn time(&self) -> i64 {
        self.head.time
    }

    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// A number that no row of any table has had.
    pub fn new_id(&mut self) -> i64 {
        self.head.last_id += 1;
        self.head.last_id
    }

    /// Keeps the rows of a change that records no event, and so takes no revision.
    pub fn keep_without_revision(&mut self) {
        self.has_unaudited_rows = true;
    }

    /// Chains an event. Any other change that writes rows must record at least one.
    pub fn record(&mut self, mut event: Event) {
        event.assets.sort();
        event.assets.dedup();
        let mut row = EventRow {
            sequence: self.head.sequence + 1,
            revision: self.revision(),
            time: self.head.time,
            actor: self.actor.clone(),
            action: event.action.into(),
            subject: event.subject,
            assets: serde_json::json!(event.assets).to_string(),
            state_before: event.before.map(|state| state.to_string()),
            state_after: event.after.map(|state| state.to_string()),
            hash: String::new(),
        };
        row.hash = row.hash_after(&self.head.hash);
        self.head.sequence = row.sequence;
        self.head.hash.clone_from(&row.hash);
        self.events.push((row, event.assets));
    }

    pub(super) async fn begin(store: &Store) -> Result<Self> {
        let mut db = store.begin().await?;
        let mut head = log::lock_head(&mut db).await?;
        head.time = head.time.max(Timestamp::now().as_microsecond());
        Ok(Self {
            db,
            head,
            actor: String::new(),
            events: Vec::new(),
            topics: Vec::new(),
            has_unaudited_rows: false,
        })
    }

    pub(super) fn last_revision(&self) -> Revision {
        self.head.revision
    }

    pub(super) fn begin_change(&mut self, actor: &str) {
        actor.clone_into(&mut self.actor);
    }

    pub(super) fn end_change(&mut self, topic: Topic) {
        let last_event = self.events.last();
        if last_event.is_some_and(|(event, _)| event.revision == self.revision()) {
            self.head.revision += 1;
            self.topics.push(topic);
        }
    }

    pub(super) async fn finish(mut self) -> Result<()> {
        if self.topics.is_empty() && !self.has_unaudited_rows {
            return Ok(());
        }
        events::append(&mut self.db, self.events).await?;
        log::advance(&mut self.db, &self.head, &self.topics).await?;
        self.db.commit().await
    }
}
