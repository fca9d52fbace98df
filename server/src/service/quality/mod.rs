//! Data quality: rules are kept, queued and run, and their failures followed through lineage.

mod access;
mod alerts;
mod change;
mod execute;
mod gate;
mod impact;
mod incidents;
mod outside;
mod overlay;
mod prepare;
mod queue;
mod results;
mod rules;
mod settings;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore};
use tokio::time::{MissedTickBehavior, interval};

use super::Service;
use crate::error::{Error, Result};
use crate::store::quality;
pub use change::QualityChange;

const TICK: Duration = Duration::from_millis(500);
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(400 * 24);

/// What one replica keeps in memory.
#[derive(Default)]
pub struct State {
    /// For each connection, its limit and the turns that are free.
    turns: Mutex<HashMap<String, (u16, Arc<Semaphore>)>>,
    running: queue::Running,
    /// Told when a run has ended here.
    ended: Notify,
    impact: tokio::sync::Mutex<impact::Cache>,
    /// What the incidents were last brought into line with.
    reconciled: tokio::sync::Mutex<Option<impact::Basis>>,
}

impl Service {
    /// Every replica does this. The database sees to it that each piece of work is done by one.
    pub(super) async fn look_after_quality(self) {
        let ticks = |period| {
            let mut ticks = interval(period);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            ticks
        };
        let (mut often, mut daily) = (ticks(TICK), ticks(Duration::from_secs(24 * 3600)));
        loop {
            let outcomes = tokio::select! {
                _ = daily.tick() => vec![self.forget_old_results().await],
                _ = often.tick() => vec![
                    self.queue_due_rules().await,
                    self.queue_written_tables().await,
                    self.start_free_runs().await,
                    self.reconcile_new_failures().await,
                    self.send_due_alerts().await,
                ],
            };
            outcomes.into_iter().for_each(log_failure);
        }
    }

    async fn forget_old_results(&self) -> Result<()> {
        let mut db = self.store.begin_alone().await?;
        quality::expire(&mut db, (Timestamp::now() - KEPT_FOR).as_microsecond()).await?;
        db.commit().await
    }
}

/// An outage of the database is logged where it is first noticed.
fn log_failure(outcome: Result<()>) {
    if let Err(error @ Error::Internal(_)) = outcome {
        tracing::warn!(%error, "work on quality failed");
    }
}

impl From<catchment_quality::Invalid> for Error {
    fn from(invalid: catchment_quality::Invalid) -> Self {
        Self::Invalid(invalid.0)
    }
}

/// In the server's zone.
fn today() -> Date {
    jiff::ZonedDateTime::now().date()
}

/// The day that was given, or else yesterday: the one that a warehouse loads today.
fn day_or_yesterday(given: Option<Date>) -> Result<Date> {
    match given {
        Some(day) if (1971..3000).contains(&day.year()) => Ok(day),
        Some(day) => Err(Error::Invalid(format!(
            "{day} is not between the years 1971 and 2999"
        ))),
        None => today().yesterday().map_err(Error::internal),
    }
}

fn now() -> i64 {
    Timestamp::now().as_microsecond()
}

/// In microseconds.
fn after(wait: Duration) -> i64 {
    now() + wait.as_micros() as i64
}
