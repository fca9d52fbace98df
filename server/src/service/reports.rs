//! Taking in what hooks report: lineage becomes jobs, runs are added up, plain queries are usage.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use catchment_jobs::{Job, Task, on_analysis_threads};
use tokio::task::spawn_blocking;

use super::catalog::{Edit, Edits};
use super::write::Change;
use super::{Permission, Service};
use crate::api::{Account, HookReceipt, JobName};
use crate::error::{Error, Result};
use crate::hooks::{Aliases, Facts, Observation, Reports, job_of};
use crate::store::{jobs, observations};

/// Keeps each transaction short, however long a log is sent.
pub(super) const AT_ONCE: usize = 500;

impl Service {
    /// Each part is idempotent, so a sender that gets an error halfway sends it all again.
    pub async fn report(&self, caller: &Account, mut reports: Reports) -> Result<HookReceipt> {
        Permission::Report.require(caller)?;
        reports.clean().map_err(Error::Invalid)?;
        // In order of name, so that two transactions can't each wait for the other's rows.
        reports
            .observations
            .sort_by(|a, b| (&a.job, &a.run).cmp(&(&b.job, &b.run)));
        for observations in reports.observations.chunks(AT_ONCE) {
            self.observe(caller, observations).await?;
        }
        for runs in reports.runs.chunks(AT_ONCE) {
            self.write(caller, Change::Runs(runs.to_vec())).await?;
        }
        for queries in reports.queries.chunks(AT_ONCE) {
            self.count_usage(queries).await?;
        }
        Ok(HookReceipt {
            runs: reports.runs.len(),
            queries: reports.queries.len(),
            unreadable: reports.unreadable,
        })
    }

    async fn observe(&self, caller: &Account, events: &[Observation]) -> Result<()> {
        let mut db = self.store.begin().await?;
        for event in events {
            observations::add(&mut db, event).await?;
        }
        let jobs = Vec::from_iter(BTreeSet::from_iter(events.iter().map(|e| e.job.clone())));
        for job in &jobs {
            observations::prune(&mut db, job).await?;
        }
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
            let mut observed = Vec::new();
            for name in names {
                let facts = observations::facts(&mut self.store.read(), name).await?;
                observed.extend(facts.map(|facts| (name.clone(), facts)));
            }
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
    on_analysis_threads(|| observed.iter().filter_map(edit).collect())
}

/// Whether only the literals of its SQL differ, which is not worth storing for each run.
fn is_another_run(stored: &Job, job: &Job) -> bool {
    let is_definition = |task: &&Task| matches!(task, Task::Define(_));
    let definitions = stored.tasks.iter().filter(is_definition);
    stored.version() == job.version() && definitions.eq(job.tasks.iter().filter(is_definition))
}
