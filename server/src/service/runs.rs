//! Storing runs, and showing them with their jobs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::write::Commit;
use super::{MAX_PAGE, Service, page_size};
use crate::api::*;
use crate::error::{Error, Result};
use crate::hooks::{attach, run_key};
use crate::store::runs::NameRow;
use crate::store::uses::{self, Access};
use crate::store::{Db, jobs, resolutions, runs};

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
    if changed.is_empty() {
        return Ok(());
    }
    // A run is its own record. An audit event and a revision would triple its size.
    commit.keep_without_revision();
    let has_succeeded = |run: &RunReport| run.state == RunState::Succeeded;
    let is_fresh = |run: &&RunReport| {
        has_succeeded(run) && !stored.get(&run.id).is_some_and(|old| has_succeeded(old))
    };
    crate::store::quality::runs::add_triggers(
        &mut commit.db,
        changed.iter().filter(is_fresh).collect(),
    )
    .await?;
    let now = commit.time();
    runs::put(&mut commit.db, &changed, now).await
}

/// The jobs that some reported names may mean, by the part of a name that must be equal.
struct Candidates(HashMap<String, Vec<NameRow>>);

impl Candidates {
    async fn load(db: &mut Db, reported: Vec<&String>) -> Result<Self> {
        let keys = BTreeSet::from_iter(reported.into_iter().map(|job| run_key(job).to_owned()));
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for row in runs::names(db, &Vec::from_iter(keys)).await? {
            let key = run_key(&row.known_as).to_owned();
            by_key.entry(key).or_default().push(row);
        }
        Ok(Self(by_key))
    }

    fn jobs_of(&self, run: &RunReport) -> BTreeMap<&JobName, i64> {
        let rows = || self.0.get(run_key(&run.job)).into_iter().flatten();
        let jobs = attach(run, rows().map(|row| (&row.job, row.known_as.as_str())));
        let attached = rows().filter(|row| jobs.contains(&&row.job));
        attached.map(|row| (&row.job, row.job_id)).collect()
    }
}

impl Service {
    pub async fn runs(&self, query: RunQuery) -> Result<RunList> {
        let size = page_size(query.limit)?;
        let before = query.after.as_deref().map_or(Ok((i64::MAX, "")), cursor)?;
        let name_ids: BTreeSet<_> = match self.jobs_asked_for(&query).await? {
            Some(jobs) => {
                let names = self.names_of_runs(&jobs).await?;
                names.into_values().flatten().map(Some).collect()
            }
            None => [None].into(),
        };
        let mut found = Vec::new();
        for name_id in name_ids {
            found.extend(runs::list(&mut self.store.read(), name_id, before, size + 1).await?);
            found.sort_by(|a, b| (b.0, &b.1.id).cmp(&(a.0, &a.1.id)));
            found.truncate(size + 1);
        }
        let next =
            super::end_page(&mut found, size).map(|(time, run)| format!("{time}:{}", run.id));
        let reports = found.into_iter().map(|(_, report)| report).collect();
        let runs = self.with_jobs(reports).await?;
        Ok(RunList { runs, next })
    }

    /// The latest first.
    pub(super) async fn runs_of(&self, job: &JobName, limit: u32) -> Result<Vec<Run>> {
        let query = RunQuery {
            job: Some(job.name.clone()),
            project: Some(job.project.clone()),
            limit: Some(limit),
            ..RunQuery::default()
        };
        Ok(self.runs(query).await?.runs)
    }

    /// A job is taken to run as the user of its last run.
    pub(super) async fn user_of(&self, job: &JobName) -> Result<Option<String>> {
        let last = self.runs_of(job, 1).await?.pop();
        Ok(last.and_then(|run| run.report.user))
    }

    /// For each dataset, the latest run of any job that writes it.
    pub async fn latest_runs(&self, assets: &[String]) -> Result<LatestRuns> {
        if assets.len() > MAX_PAGE as usize {
            let limit = format!("ask for {MAX_PAGE} assets at most");
            return Err(Error::Invalid(limit));
        }
        let writers = self.writers_of(assets).await?;
        let jobs = Vec::from_iter(writers.iter().map(|(_, job)| *job));
        let names = self.names_of_runs(&jobs).await?;
        let name_ids = Vec::from_iter(names.values().flatten().copied());
        let latest = runs::latest(&mut self.store.read(), &name_ids).await?;
        let latest: HashMap<_, _> = latest.iter().map(|row| (row.0, row)).collect();
        let mut found = Vec::new();
        for (asset, job) in &writers {
            let name_ids = names.get(job).into_iter().flatten();
            let rows = name_ids.filter_map(|id| latest.get(id));
            found.extend(rows.map(|(_, time, report)| (asset, *time, report)));
        }
        found.sort_by(|a, b| (a.0, b.1, &b.2.id).cmp(&(b.0, a.1, &a.2.id)));
        found.dedup_by_key(|run| run.0);
        let reports = found.iter().map(|run| run.2.clone()).collect();
        let runs = self.with_jobs(reports).await?;
        let runs = found.iter().map(|run| run.0.clone()).zip(runs);
        let runs = runs.map(|(asset, run)| LatestRun { asset, run }).collect();
        Ok(LatestRuns { runs })
    }

    /// For each of these jobs that has a run, the time of its latest.
    pub(super) async fn last_run_times(&self, job_ids: &[i64]) -> Result<HashMap<i64, i64>> {
        let names = self.names_of_runs(job_ids).await?;
        let name_ids = Vec::from_iter(names.values().flatten().copied());
        let latest = runs::latest(&mut self.store.read(), &name_ids).await?;
        let times: HashMap<_, _> = latest.iter().map(|row| (row.0, row.1)).collect();
        let last = |(job, ids): (i64, Vec<i64>)| {
            Some((job, *ids.iter().filter_map(|id| times.get(id)).max()?))
        };
        Ok(names.into_iter().filter_map(last).collect())
    }

    /// The ids of the jobs whose runs are wanted. None stands for all.
    async fn jobs_asked_for(&self, query: &RunQuery) -> Result<Option<Vec<i64>>> {
        match (&query.job, &query.asset) {
            (Some(name), None) => {
                let project = query.project.as_deref().unwrap_or(DEFAULT_PROJECT);
                let job = JobName {
                    project: project.into(),
                    name: name.clone(),
                };
                let row = jobs::by_name(&mut self.store.read(), &[job]).await?.pop();
                let missing = || Error::NotFound(format!("there is no job {name} in {project}"));
                Ok(Some(vec![row.ok_or_else(missing)?.id]))
            }
            (None, Some(asset)) => {
                let found = self.find_asset(asset, self.projections.revision()).await?;
                let writers = self.writers_of(&[found.dataset.name]).await?;
                Ok(Some(writers.into_iter().map(|(_, job)| job).collect()))
            }
            (None, None) if query.project.is_none() => Ok(None),
            _ => Err(Error::Invalid(
                "give `job` with its `project`, or `asset`, or none of them".into(),
            )),
        }
    }

    /// Each dataset with the id of each job that writes it.
    async fn writers_of(&self, assets: &[String]) -> Result<Vec<(String, i64)>> {
        let revision = self.projections.revision();
        let uses = uses::of_assets(&mut self.store.read(), assets, revision).await?;
        let writes = uses.into_iter().filter(|u| u.access == Access::Writes);
        Ok(writes.map(|used| (used.asset, used.job_id)).collect())
    }

    /// For each of these jobs, the ids of the names under which its runs are stored.
    async fn names_of_runs(&self, job_ids: &[i64]) -> Result<HashMap<i64, Vec<i64>>> {
        let mut db = self.store.read();
        let names = runs::reported_names(&mut db, job_ids).await?;
        let candidates = Candidates::load(&mut db, names.iter().map(|n| &n.job).collect()).await?;
        let mut found: HashMap<_, _> = job_ids.iter().map(|&id| (id, Vec::new())).collect();
        for name in names {
            let run = RunReport {
                project: name.project,
                ..RunReport::new(String::new(), name.job, RunState::Running)
            };
            for job_id in candidates.jobs_of(&run).into_values() {
                found.entry(job_id).and_modify(|ids| ids.push(name.id));
            }
        }
        Ok(found)
    }

    /// Attaches each run to its jobs.
    pub(super) async fn with_jobs(&self, reports: Vec<RunReport>) -> Result<Vec<Run>> {
        let (mut db, revision) = (self.store.read(), self.projections.revision());
        let candidates =
            Candidates::load(&mut db, reports.iter().map(|r| &r.job).collect()).await?;
        let (mut runs, mut ids) = (Vec::new(), HashMap::new());
        for report in reports {
            let attached = candidates.jobs_of(&report);
            let jobs = attached.keys().map(|&job| job.clone()).collect();
            ids.extend(attached);
            runs.push(Run { report, jobs });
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
