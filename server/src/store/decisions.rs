//! The decision log: a hash chain of segments, each of which packs many decisions into one row.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::FromRow;

use super::{Db, blob, insert, sql};
use crate::api::DecisionChain;
use crate::error::{Error, Result};

const SEGMENTS_AT_ONCE: usize = 64;

/// Stored with postcard, which has no field names: a released layout must stay readable.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Record<'a> {
    /// In microseconds.
    pub time: i64,
    pub actor: &'a str,
    pub user: &'a str,
    pub action: &'a str,
    pub asset: &'a str,
    pub is_allowed: bool,
    pub reason: &'a str,
    pub policy_id: Option<i64>,
    pub mask: Option<&'a str>,
    pub is_filtered: bool,
}

/// Records that are not yet in a segment.
#[derive(Default)]
pub struct Batch {
    pub count: i64,
    first_time: i64,
    last_time: i64,
    bytes: Vec<u8>,
}

impl Batch {
    /// Says how many bytes it grew by.
    pub fn push(&mut self, record: &Record) -> Result<usize> {
        let (bytes, before) = (std::mem::take(&mut self.bytes), self.count);
        let length = bytes.len();
        self.bytes = postcard::to_extend(record, bytes).map_err(Error::internal)?;
        self.count += 1;
        self.first_time = if before == 0 {
            record.time
        } else {
            self.first_time.min(record.time)
        };
        self.last_time = self.last_time.max(record.time);
        Ok(self.bytes.len() - length)
    }
}

/// Decodes what [`Segment::bytes`] gives.
pub fn records(mut bytes: &[u8]) -> Result<Vec<Record<'_>>> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let (record, rest) = postcard::take_from_bytes(bytes).map_err(Error::internal)?;
        records.push(record);
        bytes = rest;
    }
    Ok(records)
}

#[derive(FromRow)]
pub struct Segment {
    /// That of its first record.
    pub number: i64,
    pub count: i64,
    first_time: i64,
    last_time: i64,
    /// In a checkpoint, the [`Link`] up to which segments were removed. Otherwise empty.
    expired: String,
    body: Vec<u8>,
    hash: String,
}

impl Segment {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        blob::decompress(&self.body)
    }

    fn hash_after(&self, previous: &str) -> String {
        let mut hash = Sha256::new();
        for number in [self.number, self.count, self.first_time, self.last_time] {
            hash.update(number.to_be_bytes());
        }
        for part in [previous.as_bytes(), self.expired.as_bytes(), &self.body] {
            hash.update((part.len() as u64).to_be_bytes());
            hash.update(part);
        }
        hex::encode(hash.finalize())
    }

    fn end(&self) -> Link {
        let (last, hash) = (self.number + self.count - 1, self.hash.clone());
        Link { last, hash }
    }
}

/// The end of a segment: its last record's number and its hash, written `NUMBER:HASH`.
#[derive(Clone, Default, PartialEq, FromRow)]
struct Link {
    last: i64,
    hash: String,
}

impl Link {
    fn parse(text: &str) -> Option<Self> {
        let (last, hash) = text.trim().split_once(':')?;
        let (last, hash) = (last.parse().ok()?, hash.into());
        Some(Self { last, hash })
    }
}

impl std::fmt::Display for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.last, self.hash)
    }
}

/// Keeps other replicas from the chain until the transaction ends.
async fn lock_head(db: &mut Db) -> Result<Link> {
    sql("INSERT INTO decision_head VALUES (1, 0, '') \
        ON CONFLICT (id) DO UPDATE SET id = 1 RETURNING last, hash")
    .one(db)
    .await
}

async fn chain(db: &mut Db, mut head: Link, batches: &[Batch], expired: &str) -> Result<()> {
    let mut rows = Vec::new();
    for batch in batches {
        let mut segment = Segment {
            number: head.last + 1,
            count: batch.count,
            first_time: batch.first_time,
            last_time: batch.last_time,
            expired: expired.into(),
            body: blob::compress(&batch.bytes)?,
            hash: String::new(),
        };
        segment.hash = segment.hash_after(&head.hash);
        head = segment.end();
        rows.push([
            segment.number.into(),
            segment.count.into(),
            segment.first_time.into(),
            segment.last_time.into(),
            segment.expired.into(),
            segment.body.into(),
            segment.hash.into(),
        ]);
    }
    let into = "decision_segments (number, count, first_time, last_time, expired, body, hash)";
    insert(db, into, rows, "").await?;
    let update = sql("UPDATE decision_head SET last = ").bind(head.last);
    update.push(", hash = ").bind(head.hash).run(db).await?;
    Ok(())
}

pub async fn append(mut db: Db, batches: &[Batch]) -> Result<()> {
    let head = lock_head(&mut db).await?;
    chain(&mut db, head, batches, "").await?;
    db.commit().await
}

/// Removes the segments at the start that lie wholly before `cutoff`, and chains a checkpoint that
/// says where the chain now begins. `note` is the checkpoint's record.
pub async fn expire(mut db: Db, cutoff: i64, note: Record<'_>) -> Result<()> {
    let head = lock_head(&mut db).await?;
    let first_kept = sql("SELECT number FROM decision_segments WHERE last_time >= ").bind(cutoff);
    let first_kept = first_kept.first(1, "number").column(&mut db).await?.pop();
    let first_kept: i64 = first_kept.unwrap_or(head.last + 1);
    // A checkpoint alone is not worth another.
    let last_old =
        sql("SELECT * FROM decision_segments WHERE expired = ''").and("number <", first_kept);
    let last_old: Vec<Segment> = last_old.first(1, "number DESC").all(&mut db).await?;
    let Some(end) = last_old.first().map(Segment::end) else {
        return Ok(());
    };
    let delete = sql("DELETE FROM decision_segments WHERE number <= ").bind(end.last);
    delete.run(&mut db).await?;
    let reason = &format!("the decisions up to number {} have expired", end.last);
    let mut batch = Batch::default();
    batch.push(&Record { reason, ..note })?;
    chain(&mut db, head, &[batch], &end.to_string()).await?;
    db.commit().await
}

/// The next few that begin before record `before` and overlap the times, the latest first.
pub async fn segments_before(
    db: &mut Db,
    before: i64,
    (from, to): (Option<i64>, Option<i64>),
) -> Result<Vec<Segment>> {
    sql("SELECT * FROM decision_segments WHERE number < ")
        .bind(before)
        .and_if("last_time >=", from)
        .and_if("first_time <=", to)
        .first(SEGMENTS_AT_ONCE, "number DESC")
        .all(db)
        .await
}

/// [`verify`], on a log that is in use.
pub async fn verify_beside_expiry(db: &mut Db, kept_head: Option<&str>) -> Result<DecisionChain> {
    match verify(db, kept_head).await? {
        chain if chain.fault.is_none() => Ok(chain),
        // An expiry may have moved the start while it was being read.
        _ => verify(db, kept_head).await,
    }
}

/// Finds an altered or removed segment, and with `kept_head` a cut-off or rewritten end.
pub async fn verify(db: &mut Db, kept_head: Option<&str>) -> Result<DecisionChain> {
    let malformed = || Error::Invalid("a head of the decision log is written NUMBER:HASH".into());
    let kept = kept_head
        .map(|text| Link::parse(text).ok_or_else(malformed))
        .transpose()?;
    let head = sql("SELECT last, hash FROM decision_head")
        .all::<Link>(db)
        .await?
        .pop()
        .unwrap_or_default();
    let checkpoint = sql("SELECT expired FROM decision_segments WHERE expired <> ''");
    let checkpoint = checkpoint
        .first(1, "number DESC")
        .column::<String>(db)
        .await?
        .pop();
    let mut at = checkpoint
        .as_deref()
        .and_then(Link::parse)
        .unwrap_or_default();
    let mut chain = DecisionChain {
        expired: at.last,
        head: head.to_string(),
        ..DecisionChain::default()
    };
    let mut has_kept = kept
        .as_ref()
        .is_none_or(|kept| kept.last < at.last || *kept == at);
    let mut after = 0;
    while chain.fault.is_none() {
        let page = sql("SELECT * FROM decision_segments WHERE number > ").bind(after);
        let page = page
            .and("number <=", head.last)
            .first(SEGMENTS_AT_ONCE, "number");
        let page: Vec<Segment> = page.all(db).await?;
        if page.is_empty() {
            chain.fault = if at != head {
                Some(format!(
                    "the decisions after number {} are missing",
                    at.last
                ))
            } else {
                kept.filter(|_| !has_kept).map(|kept| {
                    format!("the decision log no longer holds the head {kept}: its end was cut off or rewritten")
                })
            };
            break;
        }
        for segment in page {
            if segment.number != at.last + 1 {
                chain.fault = Some(format!(
                    "the decisions from number {} are missing",
                    at.last + 1
                ));
                break;
            }
            if segment.hash != segment.hash_after(&at.hash) {
                chain.fault = Some(format!(
                    "the decisions from number {} were altered",
                    segment.number
                ));
                break;
            }
            (after, at) = (segment.number, segment.end());
            chain.decisions += segment.count;
            has_kept |= kept.as_ref() == Some(&at);
        }
    }
    Ok(chain)
}
