//! The tables and columns that neither a job nor a plain query reads.

use foldhash::{HashMap, HashSet};

use crate::api::*;
use crate::error::Result;
use crate::service::usage::{DAYS_KEPT, days_ago};
use crate::service::{Service, Sight, bounded, page_size};
use crate::store::assets::{self, AssetRow};
use crate::store::flows::FlowBody;
use crate::store::uses::{self, Access};
use crate::store::{blob, insight, jobs};

const TABLES_AT_ONCE: usize = 250;
/// So that a page takes bounded time, however few tables are unused.
const BATCHES_A_PAGE: usize = 20;

/// How one table is read.
#[derive(Default)]
struct Reading {
    is_read: bool,
    /// Whether some reader does not say which columns it uses.
    is_unclear: bool,
    columns: HashSet<String>,
    idle_jobs: usize,
}

impl Service {
    pub async fn unused(&self, sight: &Sight, query: UnusedQuery) -> Result<UnusedList> {
        let days = bounded("days", query.days, 90, DAYS_KEPT)?;
        let (size, since) = (page_size(query.limit)?, days_ago(days as i64));
        let mut browse = BrowseQuery {
            source: query.source,
            schema: query.schema,
            layer: query.layer,
            after: query.after,
            ..BrowseQuery::default()
        };
        let mut tables = Vec::new();
        'scan: for _ in 0..BATCHES_A_PAGE {
            let mut rows = assets::browse(
                &mut self.store.read(),
                &browse,
                sight.hidden(),
                TABLES_AT_ONCE,
            )
            .await?;
            let last = rows.get(TABLES_AT_ONCE - 1).map(|row| row.name.clone());
            rows.retain(|row| matches!(row.kind, AssetKind::Table | AssetKind::View));
            let mut readings = self.readings(&rows, since).await?;
            for row in &rows {
                if tables.len() == size {
                    break 'scan;
                }
                tables.extend(self.unused_of(row, readings.remove(&row.name).unwrap_or_default())?);
                browse.after = Some(row.name.clone());
            }
            browse.after = last;
            if browse.after.is_none() {
                break;
            }
        }
        Ok(UnusedList {
            tables,
            next: browse.after,
            blind_spots: self.blind_spots(days, since).await?,
        })
    }

    fn unused_of(&self, row: &AssetRow, reading: Reading) -> Result<Option<UnusedTable>> {
        let mut columns = Vec::new();
        if reading.is_read && !reading.is_unclear && row.is_defined {
            let all = row
                .definition()?
                .into_iter()
                .flat_map(|table| table.columns);
            let names = all.filter(|c| !c.is_partition).map(|c| c.name.to_string());
            columns.extend(names.filter(|name| !reading.columns.contains(name)));
        }
        Ok(
            (!reading.is_read || !columns.is_empty()).then(|| UnusedTable {
                asset: row.summary(),
                owners: self.governance().owners(&row.name, None).to_vec(),
                whole: !reading.is_read,
                idle_jobs: reading.idle_jobs,
                columns,
            }),
        )
    }

    async fn readings(&self, rows: &[AssetRow], since: i64) -> Result<HashMap<String, Reading>> {
        let (revision, mut db) = (self.projections.revision(), self.store.read());
        let names = Vec::from_iter(rows.iter().map(|row| row.name.clone()));
        let mut readings = HashMap::<String, Reading>::default();
        for (table, column) in insight::queried(&mut db, &names, since).await? {
            let reading = readings.entry(table).or_default();
            reading.is_read = true;
            reading
                .columns
                .extend(Some(column).filter(|name| !name.is_empty()));
        }
        for reading in readings.values_mut() {
            reading.is_unclear = reading.columns.is_empty();
        }
        let mut flows = HashMap::<_, Vec<_>>::default();
        for flow in insight::outflows(&mut db, &names, revision).await? {
            flows
                .entry((flow.job_id, flow.source.clone()))
                .or_default()
                .push(flow);
        }
        let mut readers = uses::of_assets(&mut db, &names, revision).await?;
        readers.retain(|used| used.access == Access::Reads);
        let ids = Vec::from_iter(readers.iter().map(|used| used.job_id));
        let last_runs = self.last_run_times(&ids).await?;
        for used in readers {
            let reading = readings.entry(used.asset.clone()).or_default();
            if last_runs
                .get(&used.job_id)
                .is_some_and(|time| *time < since)
            {
                reading.idle_jobs += 1;
                continue;
            }
            let flows = flows.remove(&(used.job_id, used.asset)).unwrap_or_default();
            reading.is_read |= flows.is_empty() || flows.iter().any(|f| f.source != f.target);
            reading.is_unclear |= flows.is_empty() || !used.is_complete;
            for flow in flows {
                let bytes = blob::decompress(&flow.body)?;
                let links = FlowBody::decode(&bytes)?.links;
                reading.is_unclear |= links.is_empty();
                // To carry a column over from yesterday is no use of it.
                let uses = links.iter().filter(|link| {
                    flow.source != flow.target
                        || link.value.as_ref().is_none_or(|v| v.to != link.from)
                });
                reading
                    .columns
                    .extend(uses.map(|link| link.from.to_owned()));
            }
        }
        Ok(readings)
    }

    async fn blind_spots(&self, days: usize, since: i64) -> Result<Vec<String>> {
        let mut db = self.store.read();
        let mut spots = vec![match insight::usage_reach(&mut db, since).await? {
            (false, _) => {
                "No engine reports its queries, so only the reads of jobs are seen.".into()
            }
            (true, false) => format!("Queries have been reported for less than {days} days."),
            (true, true) => "Queries on engines that have no hook are not seen.".into(),
        }];
        let counts = jobs::counts(&mut db, None).await?;
        let unclear = counts
            .iter()
            .filter(|jobs| jobs.status != JobStatus::Complete);
        let unclear: i64 = unclear.map(|jobs| jobs.count).sum();
        if unclear > 0 {
            spots.push(format!(
                "Jobs that are not understood in full may read more: there are {unclear}."
            ));
        }
        let always = [
            "Programs that read a table's files, and applications that read an exported table, are not seen.",
            "A job that reports no runs is taken to run.",
            "A column that a subquery names and nothing then uses counts as unread, though to drop it would break that job.",
        ];
        spots.extend(always.map(String::from));
        Ok(spots)
    }
}
