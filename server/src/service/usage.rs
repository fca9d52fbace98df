//! Who read which columns, and when.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::RwLock;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::Service;
use crate::api::{Reader, Usage, UsageQuery};
use crate::error::{Error, Result};
use crate::hooks::PlainQuery;
use crate::store::{log, usage};

pub(super) const DAYS_KEPT: u32 = 400;
const RECENT_DAYS: u32 = 30;
/// How long it takes to hear of the queries that other replicas took in.
const RECOUNT: Duration = Duration::from_secs(600);
const MICROSECONDS_A_DAY: i64 = 86_400_000_000;

/// The number of recent queries on each dataset.
#[derive(Default)]
pub struct Popularity {
    counts: RwLock<Arc<HashMap<String, u32>>>,
    stale: Notify,
}

impl Service {
    /// How many plain queries read each dataset in the last 30 days. It lags a little.
    pub fn recent_reads(&self) -> Arc<HashMap<String, u32>> {
        self.popularity.counts.read().clone()
    }

    pub(super) async fn follow_usage(self) {
        loop {
            let (start, since) = (Instant::now(), days_ago(RECENT_DAYS.into()));
            // An outage of the database is logged where it is first noticed.
            if let Ok(counts) = usage::queries_since(&mut self.store.read(), since).await {
                let counts = counts.into_iter().map(|(name, n)| (name, n as u32));
                *self.popularity.counts.write() = Arc::new(counts.collect());
            }
            // Counting reads all usage, so it is given a fiftieth of the time at most.
            sleep(start.elapsed() * 50).await;
            let _ = timeout(RECOUNT, self.popularity.stale.notified()).await;
        }
    }

    pub(super) async fn count_usage(&self, queries: &[&PlainQuery]) -> Result<()> {
        let aliases = self.aliases().await?;
        let mut reads = Vec::new();
        for query in queries {
            for (table, columns) in &query.columns {
                let dataset = aliases.dataset(table).to_string();
                let columns = columns.iter().map(|column| column.to_lowercase());
                reads.extend(columns.chain([String::new()]).map(|column| usage::Read {
                    dataset: dataset.clone(),
                    column,
                    time: query.time.as_microsecond(),
                    query_id: query.id.clone(),
                    user: query.user.clone(),
                }));
            }
        }
        let mut db = self.store.begin().await?;
        usage::add(&mut db, reads).await?;
        db.commit().await?;
        self.popularity.stale.notify_one();
        Ok(())
    }

    pub async fn usage(&self, query: UsageQuery) -> Result<Usage> {
        let days = super::bounded("days", query.days.map(u32::from), RECENT_DAYS, DAYS_KEPT)?;
        let (dataset, column) = match self
            .find_asset(&query.asset, self.projections.revision())
            .await
        {
            Ok(found) => (found.dataset.name, found.column),
            // A table that is only ever queried is no asset.
            Err(Error::NotFound(_)) => (query.asset.trim().to_lowercase(), None),
            Err(error) => return Err(error),
        };
        let (mut db, since) = (self.store.read(), days_ago(days as i64));
        let mut readers = BTreeMap::new();
        for tally in usage::tallies(&mut db, &dataset, column.as_deref(), since).await? {
            // A user's first tally is that of the asset asked for.
            let reader = readers.entry(tally.user_name.clone()).or_insert(Reader {
                user: tally.user_name,
                queries: tally.queries,
                columns: Default::default(),
                last_read_at: log::timestamp(tally.last_time)?,
            });
            reader
                .columns
                .extend(Some(tally.column_name).filter(|name| !name.is_empty()));
        }
        let mut readers = Vec::from_iter(readers.into_values());
        readers.sort_by_key(|reader| std::cmp::Reverse(reader.last_read_at));
        Ok(Usage { readers })
    }

    /// Goes dataset by dataset, so that no write waits long for it.
    pub(super) async fn forget_old_usage(&self) -> Result<()> {
        let time = days_ago(DAYS_KEPT.into());
        for dataset in usage::datasets_before(&mut self.store.read(), time).await? {
            let mut db = self.store.begin().await?;
            usage::forget_before(&mut db, &dataset, time).await?;
            db.commit().await?;
        }
        Ok(())
    }
}

pub(super) fn days_ago(days: i64) -> i64 {
    Timestamp::now().as_microsecond() - days * MICROSECONDS_A_DAY
}
