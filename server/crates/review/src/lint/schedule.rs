//! The order that schedulers keep, against the order that data needs.

use std::collections::VecDeque;

use catchment_model::Dataset;
use foldhash::{HashMap, HashSet};

use super::outline::{Output, Scan};
use super::{Finding, Outline, Rule, partitions};

/// Jobs are known by their positions.
pub(super) struct Schedule<'j> {
    pub jobs: &'j [&'j Outline],
    before: Vec<Vec<usize>>,
    after: Vec<Vec<usize>>,
    /// For a job that a scheduler starts: itself and all that it calls. Empty for the others.
    parts: Vec<Vec<usize>>,
    /// The scheduled jobs that each job is a part of.
    started_by: Vec<Vec<usize>>,
    scheduled_projects: HashSet<&'j str>,
}

impl<'j> Schedule<'j> {
    pub fn of(jobs: &'j [&'j Outline]) -> Self {
        let key = |job: &'j Outline, name: &'j str| (job.id.project.as_str(), name);
        let numbered = jobs.iter().enumerate();
        let numbers: HashMap<_, _> = numbered
            .map(|(at, job)| (key(job, &job.id.name), at))
            .collect();
        let links = |names: fn(&Outline) -> &Vec<String>| -> Vec<Vec<usize>> {
            let of_job = |job: &&'j Outline| {
                let found = names(job)
                    .iter()
                    .filter_map(|name| numbers.get(&key(job, name)));
                found.copied().collect()
            };
            jobs.iter().map(of_job).collect()
        };
        let (before, calls) = (links(|job| &job.depends_on), links(|job| &job.calls));
        let is_scheduled = |at: &usize| !jobs[*at].flows.is_empty();
        let parts: Vec<Vec<_>> = (0..jobs.len())
            .map(|at| walk(Some(at).filter(is_scheduled), &calls).collect())
            .collect();
        let scheduled = (0..jobs.len()).filter(is_scheduled);
        Self {
            scheduled_projects: scheduled.map(|at| jobs[at].id.project.as_str()).collect(),
            after: reversed(&before),
            started_by: reversed(&parts),
            jobs,
            before,
            parts,
        }
    }

    /// In a project that has flows, a file which none of them runs is taken to lie idle.
    pub fn runs_regularly(&self, at: usize) -> bool {
        let job = self.jobs[at];
        let has_flows = self.scheduled_projects.contains(job.id.project.as_str());
        let mut starters = self.started_by[at].iter();
        job.is_regular && (!has_flows || starters.any(|starter| self.jobs[*starter].is_regular))
    }

    /// Whether a job's scheduler, or a script that calls both, runs it after `earlier`.
    pub fn waits(&self, job: usize, earlier: usize) -> bool {
        let mut upstream = walk(self.started_by[job].iter().copied(), &self.before);
        upstream.any(|other| self.started_by[earlier].contains(&other))
    }

    fn is_transparent(&self, job: usize) -> bool {
        self.parts[job]
            .iter()
            .all(|at| self.jobs[*at].is_transparent)
    }

    fn reads(&self, job: usize) -> impl Iterator<Item = &'j Scan> {
        self.parts[job].iter().flat_map(|at| &self.jobs[*at].reads)
    }

    fn writes(&self, job: usize) -> impl Iterator<Item = &'j Output> {
        self.parts[job].iter().flat_map(|at| &self.jobs[*at].writes)
    }

    pub fn faults(&self) -> Vec<Finding> {
        let regular = || (0..self.jobs.len()).filter(|at| self.runs_regularly(*at));
        let running = || regular().filter(|at| !self.started_by[*at].is_empty());
        let mut writers = HashMap::<_, Vec<_>>::default();
        for at in running() {
            for write in &self.jobs[at].writes {
                writers.entry(&write.dataset).or_default().push((at, write));
            }
        }
        let mut findings = Vec::new();
        for at in running() {
            let mut seen = HashSet::default();
            for read in &self.jobs[at].reads {
                let writes = writers.get(&read.dataset).into_iter().flatten();
                let is_met =
                    |write: &Output| partitions::may_meet(&read.partitions, &write.partitions);
                let writes = Vec::from_iter(writes.filter(|(_, write)| is_met(write)));
                // Several flows may run one statement, and to wait for one of them is enough.
                let awaited = writes.iter().filter(|(writer, _)| self.waits(at, *writer));
                let awaited: HashSet<_> = awaited.map(|(_, write)| &write.place).collect();
                for (writer, _) in writes.iter().filter(|(_, w)| !awaited.contains(&w.place)) {
                    let found = self.missing(at, read, *writer);
                    findings.extend(found.filter(|_| seen.insert(*writer)));
                }
            }
            findings.extend(
                self.before[at]
                    .iter()
                    .filter_map(|other| self.needless(at, *other)),
            );
        }
        findings
    }

    fn missing(&self, reader: usize, read: &Scan, writer: usize) -> Option<Finding> {
        let (job, table) = (self.jobs[reader], &read.dataset);
        let upstream = || walk(self.started_by[reader].iter().copied(), &self.before);
        let awaits_table = |at: usize| {
            let mut parts = self.parts[at].iter();
            parts.any(|part| self.jobs[*part].waits_for.contains(table))
        };
        // What a job fills for itself is not another's output.
        let fills_it = |write: &Output| write.dataset == *table && write.discards;
        if job.writes.iter().any(fills_it) || upstream().any(awaits_table) {
            return None;
        }
        let flows = |at: usize| {
            self.started_by[at]
                .iter()
                .flat_map(|s| &self.jobs[*s].flows)
        };
        let is_one_flow = job.id.project == self.jobs[writer].id.project
            && flows(reader).any(|flow| flows(writer).any(|other| other == flow));
        let name = &self.jobs[writer].id.name;
        let (rule, message) = if !is_one_flow {
            // Flows are usually tied together by a step that waits, and an opaque one may be that.
            if !upstream().all(|at| self.is_transparent(at)) {
                return None;
            }
            let flow = flows(writer).find(|flow| !flow.is_empty());
            let flow = flow.map_or("another flow".into(), |flow| format!("the flow {flow}"));
            let message =
                format!("{name} writes `{table}` in {flow}, and this job does not wait for it");
            (Rule::CrossFlowRead, message)
        } else if self.waits(writer, reader) {
            let message = format!(
                "`{table}` is read before {name} writes it, so the rows are those of the last run"
            );
            (Rule::MissingDependency, message)
        } else {
            let message = format!("{name} writes `{table}`, and this job does not depend on it");
            (Rule::MissingDependency, message)
        };
        job.finding(rule, &read.place, read.target.as_ref(), message)
    }

    fn needless(&self, job: usize, earlier: usize) -> Option<Finding> {
        // A job that writes nothing may be a check or a gate.
        let is_judged = |at: usize| self.is_transparent(at) && self.writes(at).next().is_some();
        if !is_judged(job) || !is_judged(earlier) {
            return None;
        }
        let written: HashSet<&Dataset> = self.writes(earlier).map(|w| &w.dataset).collect();
        let read: HashSet<&Dataset> = self.reads(earlier).map(|r| &r.dataset).collect();
        let must_follow = |at: usize| {
            let touches = |name| written.contains(name) || read.contains(name);
            self.reads(at).any(|scan| written.contains(&scan.dataset))
                || self.writes(at).any(|write| touches(&write.dataset))
        };
        // A later job may wait for `earlier` through this one alone.
        let relies_on_it = |at: usize| must_follow(at) && !self.before[at].contains(&earlier);
        if must_follow(job) || walk([job], &self.after).any(relies_on_it) {
            return None;
        }
        let (own, name) = (self.jobs[job], &self.jobs[earlier].id.name);
        let message = format!("this job depends on {name}, and reads nothing that it writes");
        let target = self.writes(job).next().map(|write| &write.dataset);
        own.finding(Rule::NeedlessDependency, &own.place, target, message)
    }
}

/// The starts and all that links lead to from them, the nearest first.
fn walk(
    starts: impl IntoIterator<Item = usize>,
    links: &[Vec<usize>],
) -> impl Iterator<Item = usize> {
    let mut queue = VecDeque::from_iter(starts);
    let mut seen: HashSet<_> = queue.iter().copied().collect();
    std::iter::from_fn(move || {
        let at = queue.pop_front()?;
        queue.extend(links[at].iter().filter(|next| seen.insert(**next)));
        Some(at)
    })
}

fn reversed(links: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut back = vec![Vec::new(); links.len()];
    for (from, targets) in links.iter().enumerate() {
        targets.iter().for_each(|to| back[*to].push(from));
    }
    back
}
