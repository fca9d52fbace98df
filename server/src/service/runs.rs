//! Storing runs, and showing them with their jobs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::json;

use super::write::{Commit, Event};
use super::{Service, page_size};
use crate::api::*;
use crate::error::{Error, Result};
use crate::hooks::{attach, run_key};
use crate::store::{jobs, resolutions, runs};

/// Adds the reports to what is known of their runs. One that says nothing new writes nothing.
pub(super) async fn apply(reports: &[RunReport], commit: &mut Commit) -> Result<()> {
    let ids: Vec<_> = reports.iter().map(|report| report.id.clone()).collect();
    let stored = runs::by_id(&mut commit.db, &ids).await?;
    let stored: HashMap<_, _> = stored.iter().map(|run| (&run.id, run)).collect();
    let mut sums = BTreeMap::new();
    for report in reports {
        let first = || (*stored.get(&report.id).unwrap_or(&report)).clone();
        sums.entry(&report.id)
            .or_insert_with(first)
            .add(report.clone());
    }
    let is_news = |run: &RunReport| stored.get(&run.id) != Some(&run);
    let changed: Vec<_> = sums.into_values().filter(is_news).collect();
    for run in &changed {
        let state = |run: &RunReport| json!({ "id": run.id, "state": run.state });
        commit.record(Event {
            action: "run.report",
            subject: run.job.clone(),
            before: stored.get(&run.id).map(|old| state(old)),
            after: Some(state(run)),
            ..Event::default()
        });
    }
    let now = commit.time();
    runs::put(&mut commit.db, &changed, now).await
}

impl Service {
    pub async fn runs(&self, query: RunQuery) -> Result<RunList> {
        let size = page_size(query.limit)?;
        let before = query.after.as_deref().map_or(Ok((i64::MAX, "")), cursor)?;
        let job = query.job.map(|name| JobName {
            project: query.project.unwrap_or_else(|| DEFAULT_PROJECT.into()),
            name,
        });
        let mut found = Vec::new();
        for key in self.keys_of(job.as_ref()).await? {
            found.extend(
                runs::list(&mut self.store.read(), key.as_deref(), before, size + 1).await?,
            );
        }
        found.sort_by(|a, b| (b.0, &b.1.id).cmp(&(a.0, &a.1.id)));
        let next =
            super::end_page(&mut found, size).map(|(time, run)| format!("{time}:{}", run.id));
        let reports = found.into_iter().map(|(_, report)| report).collect();
        let runs = self.with_jobs(reports, job.as_ref()).await?;
        Ok(RunList { runs, next })
    }

    /// The keys under which a job's runs are stored. Without a job, one that stands for all.
    async fn keys_of(&self, job: Option<&JobName>) -> Result<Vec<Option<String>>> {
        let Some(job) = job else {
            return Ok(vec![None]);
        };
        let mut db = self.store.read();
        let row = jobs::by_name(&mut db, std::slice::from_ref(job))
            .await?
            .pop();
        let missing =
            || Error::NotFound(format!("there is no job {} in {}", job.name, job.project));
        let keys = runs::keys_of(&mut db, row.ok_or_else(missing)?.id).await?;
        Ok(keys.into_iter().map(Some).collect())
    }

    /// Attaches each run to its jobs, and keeps those of `only` if that is given.
    async fn with_jobs(&self, reports: Vec<RunReport>, only: Option<&JobName>) -> Result<Vec<Run>> {
        let (mut db, revision) = (self.store.read(), self.projections.revision());
        let keys = BTreeSet::from_iter(reports.iter().map(|run| run_key(&run.job).to_owned()));
        let names = runs::names(&mut db, &Vec::from_iter(keys)).await?;
        let ids: HashMap<_, _> = names.iter().map(|row| (&row.job, row.job_id)).collect();
        let mut runs = Vec::new();
        for report in reports {
            let candidates = names
                .iter()
                .filter(|row| run_key(&row.known_as) == run_key(&report.job));
            let jobs = attach(
                &report,
                candidates.map(|row| (&row.job, row.known_as.as_str())),
            );
            if only.is_none_or(|job| jobs.contains(&job)) {
                let jobs = jobs.into_iter().cloned().collect();
                runs.push(Run { report, jobs });
            }
        }

        let lacks_partitions = |run: &Run| {
            run.report.date.is_some() && run.report.reads.is_empty() && run.report.writes.is_empty()
        };
        let wanted = runs
            .iter()
            .filter(|run| lacks_partitions(run))
            .flat_map(|run| &run.jobs);
        let wanted = Vec::from_iter(BTreeSet::from_iter(wanted.map(|job| ids[job])));
        let resolved = resolutions::of_jobs(&mut db, &wanted, revision).await?;
        let resolved: HashMap<_, _> = resolved.into_iter().collect();
        for run in runs.iter_mut().filter(|run| lacks_partitions(run)) {
            for resolution in run.jobs.iter().filter_map(|job| resolved.get(&ids[job])) {
                run.report.add_partitions_of(&resolution.steps);
            }
        }
        Ok(runs)
    }
}

fn cursor(after: &str) -> Result<(i64, &str)> {
    let parts = after.split_once(':');
    let parts = parts.and_then(|(time, id)| Some((time.parse().ok()?, id)));
    parts.ok_or_else(|| Error::Invalid("after takes the `next` of a page".into()))
}
