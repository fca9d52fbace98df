//! The runs that keep a table waiting.

use std::collections::BTreeMap;

use catchment_graph::Direction::Upstream;
use catchment_graph::{Walk, WalkRequest};
use foldhash::{HashMap, HashSet};
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::api::*;
use crate::error::Result;
use crate::service::Service;
use crate::store::insight;
use crate::store::uses::{self, Access};

const MAX_DATASETS: usize = 2000;
/// How far back a job's run for a date is looked for.
const RUNS_SEARCHED: u32 = 100;

impl Service {
    pub async fn delay(&self, query: DelayQuery) -> Result<Delay> {
        let (revision, mut db) = (self.projections.revision(), self.store.read());
        let request = WalkRequest {
            dataset: &self.find_asset(&query.asset, revision).await?.dataset.name,
            column: None,
            directions: &[Upstream],
            rows: false,
            max_depth: u32::MAX,
            max_nodes: MAX_DATASETS,
        };
        let walk = self.walk(&request, revision).await?;
        let names = Vec::from_iter(walk.nodes.iter().map(|node| node.dataset.to_string()));
        let positions: HashMap<_, _> = names.iter().zip(0_usize..).collect();
        let mut outputs = BTreeMap::<_, Vec<_>>::new();
        for used in uses::of_assets(&mut db, &names, revision).await? {
            if used.access == Access::Writes {
                outputs
                    .entry(used.job_id)
                    .or_default()
                    .push(positions[&used.asset]);
            }
        }
        let reporting = self
            .last_run_times(&Vec::from_iter(outputs.keys().copied()))
            .await?;
        let mut jobs = insight::job_names(&mut db, &Vec::from_iter(reporting.into_keys())).await?;
        jobs.sort_by(|a, b| a.1.cmp(&b.1));
        let silent_jobs = outputs.len() - jobs.len();
        let (mut stuck, mut not_started) = (Vec::new(), Vec::new());
        for (id, job) in jobs {
            match self.run_for(&job, query.date).await? {
                None => not_started.push(job),
                Some(run) if run.state != RunState::Succeeded => {
                    stuck.push((job, &outputs[&id], run))
                }
                Some(_) => {}
            }
        }
        let fed = Vec::from_iter(stuck.iter().map(|(_, written, _)| fed_by(&walk, written)));
        let feeds = |a: usize, b: usize| stuck[b].1.iter().any(|at| fed[a].contains(at));
        let blocking = |(at, (job, written, run)): (usize, &(JobName, &Vec<usize>, RunReport))| {
            let nearest = *written.iter().min()?;
            Some(BlockingRun {
                job: job.clone(),
                dataset: names[nearest].clone(),
                depth: walk.nodes[nearest].depth.unsigned_abs(),
                is_first: (0..stuck.len()).all(|other| !feeds(other, at) || feeds(at, other)),
                owners: self.governance().owners(&names[nearest], None).to_vec(),
                run: run.clone(),
            })
        };
        let mut runs = Vec::from_iter(stuck.iter().enumerate().filter_map(blocking));
        runs.sort_by_key(|b| (!b.is_first, b.run.started_at.or(b.run.ended_at)));
        Ok(Delay {
            runs,
            not_started,
            silent_jobs,
            truncated: walk.nodes.iter().any(|node| node.has_more),
        })
    }

    /// The latest. A run without a date is of the day on which it began, in UTC.
    async fn run_for(&self, job: &JobName, date: Option<Date>) -> Result<Option<RunReport>> {
        let day = |run: &RunReport| {
            let began = run.started_at.or(run.ended_at);
            run.date
                .or(began.map(|time| time.to_zoned_datetime(TimeZone::UTC).date()))
        };
        let mut runs = self
            .runs_of(job, date.map_or(10, |_| RUNS_SEARCHED))
            .await?;
        let wanted = date.or_else(|| day(&runs.first()?.report));
        runs.retain(|run| day(&run.report) == wanted);
        // A whole workflow fails with any one of its jobs, so a job's own run says more.
        let own = runs.into_iter().min_by_key(|run| run.jobs.len() > 1);
        Ok(own.map(|run| run.report))
    }
}

/// The datasets that are made from these, however indirectly.
fn fed_by(walk: &Walk, written: &[usize]) -> HashSet<usize> {
    let mut next = vec![Vec::new(); walk.nodes.len()];
    walk.edges
        .iter()
        .for_each(|edge| next[edge.from].push(edge.to));
    let (mut fed, mut waiting) = (HashSet::default(), written.to_vec());
    while let Some(at) = waiting.pop() {
        waiting.extend(next[at].iter().filter(|to| fed.insert(**to)));
    }
    fed
}
