//! Starting runs: on demand, on a schedule, and when a hook reports that a table was written.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use catchment_quality::table_named;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

use super::rules::names;
use super::{TICK, after, day_or_yesterday, now};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::{Permission, Service, end_page, page_size};
use crate::store::quality::rules::{self, RuleRow};
use crate::store::quality::runs;
use crate::store::uses::{self, Access};
use crate::store::{Db, jobs};

/// How long after its replica was last heard from a run is taken over.
pub(super) const LEASE: Duration = Duration::from_secs(30);
/// Most of them only wait for their connection's turn.
const RUNS_AT_ONCE: usize = 1024;
const MAX_RULES_IN_A_RUN: usize = 100_000;
const MAX_WAIT_SECONDS: u8 = 50;
const TRIGGERS_AT_ONCE: usize = 1000;

pub(super) struct Running(Arc<Semaphore>);

impl Default for Running {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(RUNS_AT_ONCE)))
    }
}

impl Service {
    pub async fn start_quality_run(
        &self,
        caller: &Account,
        request: QualityRunRequest,
    ) -> Result<QualityRun> {
        Permission::Edit.require(caller)?;
        let (date, rules) = (
            day_or_yesterday(request.date)?,
            self.rules_asked_for(&request).await?,
        );
        if self.quality.running.0.available_permits() == 0 {
            return Err(Error::TooManyRequests(format!(
                "{RUNS_AT_ONCE} runs have not ended yet"
            )));
        }
        let mut db = self.store.begin_alone().await?;
        let mut run = enqueue(&mut db, &caller.name, date, &rules).await?;
        db.commit().await?;
        self.start_run(run.id).await?;

        let wait = request.wait_seconds.unwrap_or(30).min(MAX_WAIT_SECONDS);
        let deadline = Instant::now() + Duration::from_secs(wait.into());
        loop {
            let mut ended = pin!(self.quality.ended.notified());
            ended.as_mut().enable();
            run = self.quality_run(run.id).await?;
            if matches!(
                run.state,
                QualityRunState::Done | QualityRunState::Cancelled
            ) || Instant::now() >= deadline
            {
                return Ok(run);
            }
            let _ = timeout(TICK, ended).await;
        }
    }

    async fn rules_asked_for(&self, request: &QualityRunRequest) -> Result<Vec<String>> {
        let mut db = self.store.read();
        let mut rows = rules::by_name(&mut db, &request.rules).await?;
        let found = BTreeSet::from_iter(names(&rows));
        if let Some(name) = request.rules.iter().find(|name| !found.contains(*name)) {
            return Err(Error::NotFound(format!("there is no rule {name}")));
        }
        for table in &request.tables {
            let own = rules::of_tables(&mut db, &[table_named(table)?.to_string()]).await?;
            if own.is_empty() {
                return Err(Error::NotFound(format!("{table} has no rules")));
            }
            rows.extend(own);
        }
        if request.rules.is_empty() && request.tables.is_empty() {
            rows = rules::list(&mut db, None, None, MAX_RULES_IN_A_RUN + 1).await?;
        }
        if rows.len() > MAX_RULES_IN_A_RUN {
            return Err(Error::TooLarge(format!(
                "a run has at most {MAX_RULES_IN_A_RUN} rules: name some tables"
            )));
        }
        rows.retain(|row| !row.rule.is_external());
        if rows.is_empty() {
            return Err(Error::Invalid(
                "there are no rules to run, other than external ones".into(),
            ));
        }
        Ok(Vec::from_iter(BTreeSet::from_iter(names(&rows))))
    }

    pub async fn quality_run(&self, id: i64) -> Result<QualityRun> {
        let run = runs::by_id(&mut self.store.read(), id).await?;
        run.ok_or_else(|| Error::NotFound(format!("there is no run {id}")))
    }

    pub async fn quality_runs(&self, query: LatestFirst) -> Result<QualityRunList> {
        let size = page_size(query.limit)?;
        let mut runs = runs::list(&mut self.store.read(), query.before, size + 1).await?;
        let next = end_page(&mut runs, size).map(|run| run.id);
        Ok(QualityRunList { runs, next })
    }

    /// The replica that has it stops its queries within a second. It leaves no results.
    pub async fn cancel_quality_run(&self, caller: &Account, id: i64) -> Result<QualityRun> {
        Permission::Edit.require(caller)?;
        let mut db = self.store.begin().await?;
        runs::cancel(&mut db, id).await?;
        db.commit().await?;
        self.quality_run(id).await
    }

    pub(super) async fn start_free_runs(&self) -> Result<()> {
        let room = self.quality.running.0.available_permits();
        for id in runs::free(&mut self.store.read(), now(), room).await? {
            self.start_run(id).await?;
        }
        Ok(())
    }

    async fn start_run(&self, id: i64) -> Result<()> {
        let Ok(permit) = self.quality.running.0.clone().try_acquire_owned() else {
            return Ok(());
        };
        let mut db = self.store.begin().await?;
        let claim = runs::claim(&mut db, id, now(), after(LEASE)).await?;
        db.commit().await?;
        if let Some(claim) = claim {
            let service = self.clone();
            tokio::spawn(async move {
                super::log_failure(service.execute_run(claim).await);
                service.quality.ended.notify_waiters();
                drop(permit);
            });
        }
        Ok(())
    }

    /// After an outage a schedule runs once, however often it was missed.
    pub(super) async fn queue_due_rules(&self) -> Result<()> {
        if rules::due(&mut self.store.read(), now()).await?.is_empty() {
            return Ok(());
        }
        let (mut db, time) = (self.store.begin_alone().await?, Timestamp::now());
        let due = rules::due(&mut db, time.as_microsecond()).await?;
        let (mut work, mut moved) = (Vec::new(), Vec::new());
        for row in &due {
            let back = row
                .rule
                .schedule
                .as_ref()
                .map_or(1, |schedule| schedule.days_back);
            let today = row
                .rule
                .zone()
                .unwrap_or(jiff::tz::TimeZone::UTC)
                .to_datetime(time)
                .date();
            work.push((today.saturating_sub(i32::from(back).days()), row));
            moved.push((
                row,
                row.rule.due_after(time).map(|due| due.as_microsecond()),
            ));
        }
        rules::put(&mut db, &moved).await?;
        enqueue_apart(&mut db, "schedule", work).await?;
        db.commit().await
    }

    pub(super) async fn queue_written_tables(&self) -> Result<()> {
        let reports = runs::triggers(&mut self.store.read(), TRIGGERS_AT_ONCE).await?;
        if reports.is_empty() {
            return Ok(());
        }
        let (mut db, connections) = (self.store.read(), self.connections().await?);
        let mut found = BTreeMap::new();
        for Run { report, jobs } in self.with_jobs(reports).await? {
            let mut tables =
                Vec::from_iter(report.writes.iter().map(|write| write.dataset.clone()));
            for job in jobs::by_name(&mut db, &jobs).await? {
                let uses = uses::of_job(&mut db, job.id, i64::MAX).await?;
                tables.extend(uses::names(&uses, Access::Writes));
            }
            let mut rows = rules::of_tables(&mut db, &tables).await?;
            rows.retain(|RuleRow { rule, .. }| {
                rule.on_write && !rule.is_external() && !matches!(connections.of(rule), Ok(None))
            });
            let work = rows.into_iter().flat_map(|row| {
                let days = days_written(&report, &row.rule.table);
                days.into_iter().map(move |day| (day, row.clone()))
            });
            found.insert(report.id.clone(), Vec::from_iter(work));
        }
        let mut db = self.store.begin_alone().await?;
        let taken = runs::take_triggers(&mut db, &Vec::from_iter(found.keys().cloned())).await?;
        let work = taken
            .iter()
            .flat_map(|id| &found[id])
            .map(|(day, row)| (*day, row));
        enqueue_apart(&mut db, "hook", work.collect()).await?;
        db.commit().await
    }
}

/// The days of the partitions that a run names; or else its date; or else yesterday.
fn days_written(report: &RunReport, table: &str) -> BTreeSet<Date> {
    let mut days = days_named(report, table);
    if days.is_empty() {
        days.extend(day_or_yesterday(report.date).ok());
    }
    days
}

pub(super) fn days_named(report: &RunReport, table: &str) -> BTreeSet<Date> {
    let written = report.writes.iter().filter(|write| write.dataset == table);
    written.filter_map(RunPartition::day).collect()
}

async fn enqueue(
    db: &mut Db,
    started_by: &str,
    date: Date,
    rules: &[String],
) -> Result<QualityRun> {
    let mut run = QualityRun {
        id: 0,
        state: QualityRunState::Queued,
        started_by: started_by.into(),
        date,
        time: Timestamp::now(),
        rule_count: rules.len(),
        tally: RunTally::default(),
    };
    runs::add(db, &mut run, rules).await?;
    Ok(run)
}

/// A run's results come all at once, so a slow engine gets runs of its own.
async fn enqueue_apart(db: &mut Db, started_by: &str, work: Vec<(Date, &RuleRow)>) -> Result<()> {
    let mut groups: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (date, RuleRow { rule, .. }) in work {
        let place = (table_named(&rule.table)?.source, &rule.connection);
        groups
            .entry((date, place))
            .or_default()
            .insert(rule.name.clone());
    }
    for ((date, _), rules) in groups {
        enqueue(db, started_by, date, &Vec::from_iter(rules)).await?;
    }
    Ok(())
}
