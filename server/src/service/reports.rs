//! Taking in what hooks report: lineage becomes jobs, runs are added up, plain queries are usage.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use catchment_jobs::{Job, Task, on_analysis_threads};
use rayon::prelude::*;
use tokio::task::spawn_blocking;

use super::catalog::{Edit, Edits};
use super::write::Change;
use super::{Permission, Service};
use crate::api::{Account, HookReceipt, JobName};
use crate::error::{Error, Result};
use crate::hooks::{Aliases, Facts, Observation, Reports, job_of};
use crate::store::{jobs, log, observations};

/// Keeps each transaction short, however long a log is sent.
pub(super) const AT_ONCE: usize = 500;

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
        self.take_in(caller, reports).await?;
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
        let mut db = self.store.begin().await?;
        log::lock_head(&mut db).await?;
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
            let observed = observations::facts(&mut self.store.read(), names).await?;
            let inputs = Arc::new((observed, self.aliases().await?));
            if published.as_ref() == Some(&inputs) {
                return Ok(());
            }
            published = Some(inputs.clone());
            let stored = self.stored_jobs(names).await?;
            let edits = spawn_blocking(move || edits(&inputs.0, &inputs.1, &stored)).await?;
            if edits.is_empty() {
                return Ok(());
            }
            self.write(caller, Change::Jobs(edits)).await?;
        }
    }

    async fn stored_jobs(&self, names: &[JobName]) -> Result<HashMap<JobName, Job>> {
        let mut db = self.store.read();
        let rows = jobs::by_name(&mut db, names).await?;
        let mut names: HashMap<_, _> = rows.into_iter().map(|row| (row.id, row.job)).collect();
        let ids = Vec::from_iter(names.keys().copied());
        let latest = jobs::texts(&mut db, &ids, i64::MAX).await?.into_iter();
        Ok(latest
            .filter_map(|(id, _, job)| Some((names.remove(&id)?, job)))
            .collect())
    }
}

fn edits(
    observed: &[(JobName, Facts)],
    aliases: &Aliases,
    stored: &HashMap<JobName, Job>,
) -> Edits {
    let edit = |(name, facts): &(JobName, Facts)| {
        let job = job_of(&name.name, facts, aliases);
        let is_known = stored
            .get(name)
            .is_some_and(|stored| is_another_run(stored, &job));
        (!is_known).then(|| (name.clone(), Edit::Put(Arc::new(job))))
    };
    on_analysis_threads(|| observed.par_iter().filter_map(edit).collect())
}

/// Whether only the literals of its SQL differ, which is not worth storing for each run.
fn is_another_run(stored: &Job, job: &Job) -> bool {
    let is_definition = |task: &&Task| matches!(task, Task::Define(_));
    let definitions = stored.tasks.iter().filter(is_definition);
    stored.version() == job.version() && definitions.eq(job.tasks.iter().filter(is_definition))
}
