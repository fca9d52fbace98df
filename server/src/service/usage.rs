//! Who read which columns, and when.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::Service;
use crate::api::{Reader, Usage, UsageQuery};
use crate::error::{Error, Result};
use crate::hooks::PlainQuery;
use crate::store::{log, usage};

const DAYS_KEPT: u32 = 400;
const MICROSECONDS_A_DAY: i64 = 86_400_000_000;

impl Service {
    pub(super) async fn count_usage(&self, queries: &[PlainQuery]) -> Result<()> {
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
        db.commit().await
    }

    pub async fn usage(&self, query: UsageQuery) -> Result<Usage> {
        let days = super::bounded("days", query.days.map(u32::from), 30, DAYS_KEPT)?;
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

fn days_ago(days: i64) -> i64 {
    Timestamp::now().as_microsecond() - days * MICROSECONDS_A_DAY
}
