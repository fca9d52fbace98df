//! Logging decisions and sign-ins, and reading them back. They take no revision: they wait in a
//! buffer that is written out several times a second.

use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;

use crate::api::*;
use crate::error::{Error, Result};
use crate::service::history::Moment;
use crate::service::{Service, accounts, page_size};
use crate::store::decisions::{self, Batch, Record};
use crate::store::log::timestamp;

const FLUSH_INTERVAL: Duration = Duration::from_millis(400);
const EXPIRY_INTERVAL: Duration = Duration::from_secs(3600);
const MAX_WAITING_BYTES: usize = 64 << 20;
const RECORDS_PER_SEGMENT: i64 = 2048;
/// A page ends when it has searched this many.
const MAX_SEARCHED: i64 = 2_000_000;

#[derive(Default)]
pub struct Buffer {
    waiting: Mutex<Waiting>,
    /// Holds what is being written, and keeps it if that fails.
    writing: tokio::sync::Mutex<Vec<Batch>>,
}

#[derive(Default)]
struct Waiting {
    batches: Vec<Batch>,
    /// Of the batches here and of those being written.
    bytes: usize,
}

impl Service {
    /// Refuses when the buffer is full: no decision is given that can't be logged.
    pub(super) fn log_decisions<'a>(
        &self,
        records: impl IntoIterator<Item = Record<'a>>,
    ) -> Result<()> {
        let waiting = &mut *self.access.log.waiting.lock();
        if waiting.bytes > MAX_WAITING_BYTES {
            return Err(Error::Unavailable("the decision log can't keep up".into()));
        }
        for record in records {
            let has_room = |batch: &mut Batch| batch.count < RECORDS_PER_SEGMENT;
            let mut batch = waiting.batches.pop_if(has_room).unwrap_or_default();
            waiting.bytes += batch.push(&record)?;
            waiting.batches.push(batch);
        }
        Ok(())
    }

    /// Logs how an attempt ended, and passes that on. `way` is such as `by password`.
    pub(in crate::service) fn log_sign_in<T>(
        &self,
        user: &str,
        way: &str,
        outcome: Result<T>,
    ) -> Result<T> {
        let reason = &match &outcome {
            Ok(_) => way.to_owned(),
            Err(error @ (Error::Unauthenticated(_) | Error::TooManyRequests(_))) => {
                format!("{way}: {error}")
            }
            Err(_) => return outcome,
        };
        self.log_decisions([Record {
            time: Timestamp::now().as_microsecond(),
            actor: user,
            user,
            action: "sign_in",
            is_allowed: outcome.is_ok(),
            reason,
            ..Record::default()
        }])?;
        outcome
    }

    pub(in crate::service) async fn flush_decisions(&self) -> Result<()> {
        // In a task of its own, a caller that hangs up can't leave it written and still waiting.
        let service = self.clone();
        let flush = async move {
            let Buffer { waiting, writing } = &service.access.log;
            let mut writing = writing.lock().await;
            let bytes = {
                let mut waiting = waiting.lock();
                writing.append(&mut waiting.batches);
                waiting.bytes
            };
            if !writing.is_empty() {
                decisions::append(service.store.begin().await?, &writing).await?;
                writing.clear();
                waiting.lock().bytes -= bytes;
            }
            Ok(())
        };
        tokio::spawn(flush).await?
    }

    pub(in crate::service) async fn keep_flushing_decisions(self) {
        let mut is_failing = false;
        loop {
            tokio::time::sleep(FLUSH_INTERVAL).await;
            let flushed = self.flush_decisions().await;
            if let (Err(error), false) = (&flushed, is_failing) {
                tracing::error!(%error, "cannot write the decision log");
            }
            is_failing = flushed.is_err();
        }
    }

    pub(super) async fn keep_expiring_decisions(self, retention: Duration) {
        let actor = &accounts::system().name;
        loop {
            let time = Timestamp::now().as_microsecond();
            let cutoff = time.saturating_sub(retention.as_micros().try_into().unwrap_or(i64::MAX));
            let note = Record {
                time,
                actor,
                action: "expire",
                is_allowed: true,
                ..Record::default()
            };
            let expire = async { decisions::expire(self.store.begin().await?, cutoff, note).await };
            if let Err(error) = expire.await {
                tracing::error!(%error, "cannot expire old decisions");
            }
            tokio::time::sleep(retention.clamp(FLUSH_INTERVAL, EXPIRY_INTERVAL)).await;
        }
    }

    pub async fn verify_decisions(&self, query: DecisionChainQuery) -> Result<DecisionChain> {
        decisions::verify_beside_expiry(&mut self.store.read(), query.head.as_deref()).await
    }

    pub async fn decisions(&self, query: DecisionQuery) -> Result<DecisionPage> {
        let size = page_size(query.limit)?;
        let (from, to) = (
            microseconds(query.from.as_deref())?,
            microseconds(query.to.as_deref())?,
        );
        self.flush_decisions().await?;
        let is = |wanted: &Option<String>, text: &str| {
            wanted.as_ref().is_none_or(|wanted| wanted == text)
        };
        let fits = |record: &Record| {
            is(&query.actor, record.actor)
                && is(&query.user, record.user)
                && is(&query.action, record.action)
                && query
                    .asset
                    .as_ref()
                    .is_none_or(|asset| is_within(record.asset, asset.trim()))
                && query
                    .result
                    .is_none_or(|result| record.is_allowed == (result == DecisionResult::Allowed))
                && (from.unwrap_or(i64::MIN)..=to.unwrap_or(i64::MAX)).contains(&record.time)
        };
        let (mut db, mut decisions) = (self.store.read(), Vec::new());
        let (mut before, mut searched) = (query.before.unwrap_or(i64::MAX), 0);
        while searched < MAX_SEARCHED {
            let segments = decisions::segments_before(&mut db, before, (from, to)).await?;
            if segments.is_empty() {
                return Ok(DecisionPage {
                    decisions,
                    next: None,
                });
            }
            for segment in segments {
                let bytes = segment.bytes()?;
                for (at, record) in decisions::records(&bytes)?.iter().enumerate().rev() {
                    let number = segment.number + at as i64;
                    if number < before && fits(record) {
                        if decisions.len() == size {
                            return Ok(DecisionPage {
                                decisions,
                                next: Some(number + 1),
                            });
                        }
                        decisions.push(logged(number, record)?);
                    }
                }
                (before, searched) = (segment.number, searched + segment.count);
            }
        }
        Ok(DecisionPage {
            decisions,
            next: Some(before),
        })
    }
}

fn microseconds(time: Option<&str>) -> Result<Option<i64>> {
    match time.map(Moment::parse).transpose()? {
        Some(Moment::Revision(_)) => Err(Error::Invalid(
            "decisions have no revision; give a time".into(),
        )),
        Some(Moment::Microseconds(time)) => Ok(Some(time)),
        None => Ok(None),
    }
}

fn is_within(asset: &str, wanted: &str) -> bool {
    asset
        .split_at_checked(wanted.len())
        .is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(wanted) && (rest.is_empty() || rest.starts_with(['.', '/']))
        })
}

fn logged(number: i64, record: &Record) -> Result<LoggedDecision> {
    Ok(LoggedDecision {
        number,
        time: timestamp(record.time)?,
        actor: record.actor.into(),
        user: record.user.into(),
        action: record.action.into(),
        asset: record.asset.into(),
        allowed: record.is_allowed,
        reason: record.reason.into(),
        policy_id: record.policy_id,
        mask: record.mask.map(Into::into),
        is_filtered: record.is_filtered,
    })
}
