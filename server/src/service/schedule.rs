//! Work that the server starts by itself.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::{MissedTickBehavior, interval};

use super::Service;
use super::accounts::system;
use crate::error::{Error, Result};
use crate::store::sources;

const SYNC_CHECK: Duration = Duration::from_secs(2);
const EXPIRY: Duration = Duration::from_secs(24 * 3600);

impl Service {
    pub(super) async fn run_schedule(self) {
        let (mut syncs, mut expiry) = (interval(SYNC_CHECK), interval(EXPIRY));
        syncs.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let done = tokio::select! {
                _ = syncs.tick() => self.start_due_syncs().await,
                _ = expiry.tick() => self.forget_old_usage().await,
            };
            // An outage of the database is logged where it is first noticed.
            if let Err(error @ Error::Internal(_)) = done {
                tracing::warn!(%error, "scheduled work failed");
            }
        }
    }

    async fn start_due_syncs(&self) -> Result<()> {
        let began = sources::beginnings(&mut self.store.read()).await?;
        let began: HashMap<_, _> = began.into_iter().collect();
        for source in self.sources().await?.sources {
            let Some(minutes) = source.settings.sync_every_minutes else {
                continue;
            };
            let due = Timestamp::now().as_microsecond() - i64::from(minutes) * 60_000_000;
            let is_due = began
                .get(&source.name)
                .is_some_and(|&began| began <= due.max(0));
            if is_due && self.claim_sync(&source.name, due.max(0)).await.is_ok() {
                tokio::spawn(self.clone().sync(system(), source));
            }
        }
        Ok(())
    }
}
