//! Checks the audit log's hash chain.

use std::hash::{BuildHasher, RandomState};

use super::events::EventRow;
use super::{Db, log, sql};
use crate::api::AuditVerdict;
use crate::error::{Error, Result};

const ROWS_PER_PAGE: usize = 5000;

/// `kept_head` is the `head` of an earlier verdict, which the log must still hold.
pub async fn verify(db: &mut Db, kept_head: Option<&str>) -> Result<AuditVerdict> {
    let kept = kept_head.map(parse_head).transpose()?;
    let head = log::head(db).await?;
    let mut chain = Chain::default();
    let fault = chain.find_fault(db, &head, kept).await?;
    Ok(AuditVerdict {
        events: chain.sequence,
        head: format!("{}:{}", chain.sequence, chain.hash),
        fault,
    })
}

fn parse_head(text: &str) -> Result<(i64, String)> {
    let parse = |(sequence, hash): (&str, &str)| {
        let is_hash = hex::decode(hash).is_ok_and(|bytes| bytes.len() == 32);
        let sequence = sequence
            .parse()
            .ok()
            .filter(|&number: &i64| is_hash && number > 0)?;
        Some((sequence, hash.to_lowercase()))
    };
    text.trim().split_once(':').and_then(parse).ok_or_else(|| {
        Error::Invalid("a head is NUMBER:HASH, as an earlier verification gave it".into())
    })
}

/// What has been found sound so far.
#[derive(Default)]
struct Chain {
    sequence: i64,
    hash: String,
    /// The sum of the hashes of the rows that `event_assets` must hold.
    mentions: u64,
    hasher: RandomState,
}

impl Chain {
    async fn find_fault(
        &mut self,
        db: &mut Db,
        head: &log::Head,
        kept: Option<(i64, String)>,
    ) -> Result<Option<String>> {
        loop {
            let query = sql("SELECT * FROM events WHERE sequence > ").bind(self.sequence);
            let query = query.and("sequence <=", head.sequence);
            let page: Vec<EventRow> = query.first(ROWS_PER_PAGE, "sequence").all(db).await?;
            if page.is_empty() {
                break;
            }
            for event in page {
                let number = self.sequence + 1;
                if event.sequence != number {
                    return Ok(Some(format!("event {number} was removed")));
                }
                if event.hash != event.hash_after(&self.hash) {
                    return Ok(Some(format!("event {number} was altered")));
                }
                if kept
                    .as_ref()
                    .is_some_and(|kept| kept.0 == number && kept.1 != event.hash)
                {
                    return Ok(Some(format!(
                        "the log was rewritten at or before event {number}"
                    )));
                }
                for asset in serde_json::from_str::<Vec<String>>(&event.assets)? {
                    self.mentions = self
                        .mentions
                        .wrapping_add(self.hasher.hash_one((asset, number)));
                }
                (self.sequence, self.hash) = (number, event.hash);
            }
        }
        let (last, expected) = (
            self.sequence,
            kept.map_or(1, |kept| kept.0).max(head.sequence),
        );
        Ok(if last < expected {
            Some(format!(
                "the end was cut off: the last event is {last}, and there were {expected}"
            ))
        } else if self.hash != head.hash {
            Some(format!("the log was rewritten at or before event {last}"))
        } else if self.mentions != self.stored_mentions(db).await? {
            Some("the index of events by asset was altered, so queries may miss events".into())
        } else {
            None
        })
    }

    async fn stored_mentions(&self, db: &mut Db) -> Result<u64> {
        let (mut sum, mut after) = (0u64, (String::new(), 0));
        loop {
            let query = sql("SELECT asset, sequence FROM event_assets WHERE (asset, sequence) > (");
            let query = query.bind(after.0).push(", ").bind(after.1).push(")");
            let query = query.and("sequence <=", self.sequence);
            let mut page: Vec<(String, i64)> = query
                .first(ROWS_PER_PAGE, "asset, sequence")
                .all(db)
                .await?;
            sum = page
                .iter()
                .fold(sum, |sum, row| sum.wrapping_add(self.hasher.hash_one(row)));
            match page.pop() {
                Some(last) => after = last,
                None => return Ok(sum),
            }
        }
    }
}
