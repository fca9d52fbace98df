//! Taking in what hooks report: lineage becomes jobs, runs are added up, plain queries are usage.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use catchment_jobs::{Job, Task, on_analysis_threads};
use parking_lot::Mutex;
use rayon::prelude::*;
use tokio::task::spawn_blocking;

use super::catalog::{Edit, Edits};
use super::write::Change;
use super::{Permission, Service};
use crate::api::{Account, HookReceipt, JobName};
use crate::error::{Error, Result};
use crate::hooks::{Aliases, Observation, Reports, job_of};
use crate::store::observations::Counting;
use crate::store::{jobs, observations};

/// Keeps each transaction short, however long a log is sent.
pub(super) const AT_ONCE: usize = 500;

/// By a job's id, the hash of the events, aliases and stored text that last needed no edit. Most
/// runs say just what the one before said, and are then spared the making of a job.
#[derive(Default)]
pub struct Settled {
    hasher: RandomState,
    by_job: Mutex<HashMap<i64, u64>>,
}

impl Settled {
    fn holds(&self, (job_id, hash): (i64, u64)) -> bool {
        self.by_job.lock().get(&job_id) == Some(&hash)
    }
}

impl Service {
    /// Each part is idempotent, so a sender that gets an error halfway sends it all again.
    pub async fn report(&self, caller: &Account, mut reports: Reports) -> Result<HookReceipt> {
        Permission::Report.require(caller)?;
        reports.clean().map_err(Error::Invalid)?;
        let receipt = HookReceipt {
            runs: reports.runs.len(),
            queries: reports.queries.len(),
            unreadable: std::mem::take(&mut reports.unreadable),
        };
        let results = std::mem::take(&mut reports.results);
        self.take_in(caller, reports).await?;
        self.take_results(caller, results).await?;
        Ok(receipt)
    }

    /// Lineage goes first, so that whatever follows a run finds its job.
    pub(super) async fn store_reports(&self, caller: &Account, all: &[&Reports]) -> Result<()> {
        let mut events = Vec::from_iter(all.iter().flat_map(|reports| &reports.observations));
        events.retain(|event| event.is_complete || !event.facts.is_empty());
        events.sort_by_key(|&event| &event.job);
        for events in events.chunks(AT_ONCE) {
            self.observe(caller, events).await?;
        }
        let runs = Vec::from_iter(all.iter().flat_map(|reports| &reports.runs));
        for runs in runs.chunks(AT_ONCE) {
            let runs = runs.iter().map(|&run| run.clone()).collect();
            self.write(caller, Change::Runs(runs)).await?;
        }
        let queries = Vec::from_iter(all.iter().flat_map(|reports| &reports.queries));
        for queries in queries.chunks(AT_ONCE) {
            self.count_usage(queries).await?;
        }
        Ok(())
    }

    async fn observe(&self, caller: &Account, events: &[&Observation]) -> Result<()> {
        let jobs = Vec::from_iter(BTreeSet::from_iter(events.iter().map(|e| e.job.clone())));
        let mut db = self.store.begin_alone().await?;
        observations::add(&mut db, &jobs, events).await?;
        db.commit().await?;
        self.publish(caller, &jobs).await
    }

    /// Makes every reported job again, after aliases have changed.
    pub(super) async fn publish_all(&self, caller: &Account) -> Result<()> {
        for jobs in observations::jobs(&mut self.store.read())
            .await?
            .chunks(AT_ONCE)
        {
            self.publish(caller, jobs).await?;
        }
        Ok(())
    }

    /// Brings these jobs into line with their observations. Another request may overtake this one
    /// between its reading and its writing, so it looks again after each write.
    async fn publish(&self, caller: &Account, names: &[JobName]) -> Result<()> {
        let mut published = None;
        loop {
            let (mut db, aliases) = (self.store.read(), self.aliases().await?);
            let mut observed = observations::counting(&mut db, names).await?;
            let inputs = self.settled.hasher.hash_one((&observed, &aliases));
            let is_repeat = published.replace(inputs) == Some(inputs);

            let rows = jobs::by_name(&mut db, names).await?.into_iter();
            let rows: HashMap<_, _> = rows.map(|row| (row.job.clone(), row)).collect();
            let state = |run: &Counting| {
                let row = rows.get(&run.job).filter(|row| row.status.is_some())?;
                let hash = self.settled.hasher.hash_one((run, &aliases, &row.digest));
                Some((row.id, hash))
            };
            observed.retain(|run| state(run).is_none_or(|state| !self.settled.holds(state)));
            if observed.is_empty() {
                return Ok(());
            }
            let states = Vec::from_iter(observed.iter().map(|run| (run.job.clone(), state(run))));
            let ids = Vec::from_iter(states.iter().filter_map(|(_, state)| Some((*state)?.0)));
            let texts = jobs::texts(&mut db, &ids, i64::MAX).await?.into_iter();
            let mut texts: HashMap<_, _> = texts.map(|(id, _, job)| (id, job)).collect();
            let stored = states.iter().map(|(_, state)| texts.remove(&(*state)?.0));
            let pairs = Vec::from_iter(observed.into_iter().zip(stored));

            let edits = spawn_blocking(move || edits(&pairs, &aliases)).await??;
            let settled = states.iter().filter(|(job, _)| !edits.contains_key(job));
            let settled = Vec::from_iter(settled.filter_map(|(_, state)| *state));
            self.settled.by_job.lock().extend(settled);
            if edits.is_empty() || is_repeat {
                return Ok(());
            }
            self.write(caller, Change::Jobs(edits)).await?;
        }
    }
}

/// Each run comes with its job as that is stored.
fn edits(observed: &[(Counting, Option<Job>)], aliases: &Aliases) -> Result<Edits> {
    let edit = |(run, stored): &(Counting, Option<Job>)| -> Result<_> {
        let job = job_of(&run.job.name, &run.facts()?, aliases);
        let is_known = stored.as_ref().is_some_and(|old| is_another_run(old, &job));
        Ok((!is_known).then(|| (run.job.clone(), Edit::Put(Arc::new(job)))))
    };
    let edits = observed.par_iter().map(edit);
    on_analysis_threads(|| edits.filter_map(Result::transpose).collect())
}

/// Whether only the literals of its SQL differ, which is not worth storing for each run.
fn is_another_run(stored: &Job, job: &Job) -> bool {
    let is_definition = |task: &&Task| matches!(task, Task::Define(_));
    let definitions = stored.tasks.iter().filter(is_definition);
    stored.version() == job.version() && definitions.eq(job.tasks.iter().filter(is_definition))
}
