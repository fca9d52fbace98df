//! One batch: rounds of resolution, until no job has seen a definition that has since changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use catchment_model::{
    Catalog, Cause, Dataset, Definition, Diagnostic, Place, Resolution, Severity,
};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use regex::bytes::Regex;

use super::index::{DatasetNumber, Facts, Index, JobNumber, digest};
use super::{Linked, Links, Relinked, Undo, Update};
use crate::{Job, JobId, Task, on_analysis_threads, resolve};

/// How often one job is resolved in a batch. Only definitions that feed on one another need more.
const MAX_RESOLUTIONS: u32 = 32;

/// Jobs that are likely to define tables go first, so that most others are resolved only once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wave {
    DefinesOnly,
    Defines,
    Reads,
}

#[derive(Default)]
struct Batch {
    jobs: HashMap<JobNumber, Arc<Job>>,
    sent: HashSet<JobNumber>,
    sent_size: AtomicUsize,
    pending: BTreeMap<JobNumber, Wave>,
    resolved: HashMap<JobNumber, Resolution>,
    times_resolved: HashMap<JobNumber, u32>,
    unsettled: HashSet<JobNumber>,
    facts_before: HashMap<JobNumber, Option<Facts>>,
    shown_before: HashMap<DatasetNumber, u64>,
}

pub(super) fn link<E: Send>(
    index: &mut Index,
    updates: Vec<Update>,
    mut load: impl FnMut(&[JobId]) -> Result<Vec<Arc<Job>>, E>,
    admit: impl Fn(usize) -> Result<(), E> + Sync,
) -> Result<Linked, E> {
    let mut batch = Batch::default();
    batch.begin(index, updates);
    while let Some(round) = batch.next_round() {
        let loaded = batch.load(index, &round, &mut load);
        if let Err(error) = loaded.and_then(|()| batch.resolve(index, &round, &admit)) {
            Undo(batch.facts_before.into_iter().collect()).apply(index);
            return Err(error);
        }
    }
    Ok(batch.finish(index))
}

impl Batch {
    fn begin(&mut self, index: &mut Index, updates: Vec<Update>) {
        let mut latest = BTreeMap::new();
        for update in updates {
            let (Update::Job(id, _) | Update::Observed(id, _) | Update::Remove(id)) = &update;
            latest.insert(index.job_number(id.clone()), update);
        }
        self.sent = latest.keys().copied().collect();
        let mut changes = BTreeMap::new();
        for job in jobs_that_feed_a_cycle(index, &self.sent) {
            self.pending.insert(job, Wave::Defines);
            changes.insert(job, Some(Facts::default()));
        }
        for (number, update) in latest {
            self.pending.remove(&number);
            match update {
                Update::Job(_, job) => {
                    self.pending.insert(number, wave_of(&job));
                    self.jobs.insert(number, job);
                }
                Update::Observed(_, resolution) => {
                    changes.insert(number, Some(index.pack(&Links::of_observed(&resolution))));
                    self.resolved.insert(number, resolution);
                }
                Update::Remove(_) => drop(changes.insert(number, None)),
            }
        }
        self.apply(index, changes.into_iter().collect());
    }

    fn next_round(&mut self) -> Option<Vec<JobNumber>> {
        let first = *self.pending.values().min()?;
        Some(
            self.pending
                .extract_if(.., |_, wave| *wave == first)
                .map(|(job, _)| job)
                .collect(),
        )
    }

    fn load<E>(
        &mut self,
        index: &Index,
        round: &[JobNumber],
        load: impl FnOnce(&[JobId]) -> Result<Vec<Arc<Job>>, E>,
    ) -> Result<(), E> {
        let missing = round
            .iter()
            .copied()
            .filter(|job| !self.jobs.contains_key(job));
        let missing = Vec::from_iter(missing);
        if !missing.is_empty() {
            let ids = Vec::from_iter(missing.iter().map(|job| index.job_id(*job).clone()));
            self.jobs.extend(missing.into_iter().zip(load(&ids)?));
        }
        Ok(())
    }

    fn resolve<E: Send>(
        &mut self,
        index: &mut Index,
        round: &[JobNumber],
        admit: &(impl Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<(), E> {
        for job in round {
            if let Some(old) = self
                .resolved
                .remove(job)
                .filter(|_| self.sent.contains(job))
            {
                *self.sent_size.get_mut() -= old.size();
            }
        }
        let resolve_one = |&job: &JobNumber| {
            let resolution = resolve(self.jobs.get(&job)?, &Others { index, job });
            let size = if self.sent.contains(&job) {
                resolution.size()
            } else {
                0
            };
            let total = self.sent_size.fetch_add(size, Ordering::Relaxed) + size;
            Some(admit(total).map(|()| (job, resolution)))
        };
        let resolved: Vec<_> = on_analysis_threads(|| {
            round
                .par_iter()
                .filter_map(resolve_one)
                .collect::<Result<_, E>>()
        })?;
        let mut changes = Vec::with_capacity(resolved.len());
        for (job, resolution) in resolved {
            changes.push((job, Some(index.pack(&Links::without_digest(&resolution)))));
            self.resolved.insert(job, resolution);
            *self.times_resolved.entry(job).or_default() += 1;
        }
        self.apply(index, changes);
        Ok(())
    }

    /// Enters what jobs now say, and marks the jobs that it concerns for another round.
    fn apply(&mut self, index: &mut Index, changes: Vec<(JobNumber, Option<Facts>)>) {
        let mut changed_by: HashMap<DatasetNumber, Vec<JobNumber>> = HashMap::default();
        for (job, facts) in &changes {
            for dataset in differences(index.facts(*job), facts.as_ref()) {
                changed_by.entry(dataset).or_default().push(*job);
            }
        }
        let mut before = Vec::with_capacity(changed_by.len());
        for (dataset, jobs) in changed_by {
            self.shown_before
                .entry(dataset)
                .or_insert_with(|| digest(&index.shown_definition(dataset)));
            before.push((dataset, jobs, Counting::of(index, dataset)));
        }
        for (job, facts) in changes {
            let old = index.set(job, facts);
            self.facts_before.entry(job).or_insert(old);
        }
        let mut concerned = BTreeSet::new();
        for (dataset, changers, before) in before {
            let now = Counting::of(index, dataset);
            let is_news = |job: &JobNumber| changers != [*job];
            if now.digest != before.digest {
                let paths = [before.path, now.path]
                    .into_iter()
                    .flatten()
                    .filter_map(|path| index.find(&path));
                concerned.extend(
                    paths
                        .chain([dataset])
                        .flat_map(|seen| index.readers(seen))
                        .filter(is_news),
                );
            }
            // A contributor sees the runner-up, and may gain or lose a conflict.
            let reads = |job: &JobNumber| {
                index
                    .facts(*job)
                    .is_some_and(|facts| facts.lookups.contains(&dataset))
            };
            let contributors = index.contributors(dataset).filter(is_news);
            concerned
                .extend(contributors.filter(|job| !self.resolved.contains_key(job) || reads(job)));
        }
        concerned.into_iter().for_each(|job| self.mark(index, job));
    }

    fn mark(&mut self, index: &Index, job: JobNumber) {
        let Some(facts) = index.facts(job).filter(|facts| !facts.is_observed) else {
            return;
        };
        if self
            .times_resolved
            .get(&job)
            .is_some_and(|times| *times >= MAX_RESOLUTIONS)
        {
            self.unsettled.insert(job);
            return;
        }
        self.pending.entry(job).or_insert(if facts.derives() {
            Wave::Defines
        } else {
            Wave::Reads
        });
    }

    fn finish(mut self, index: &mut Index) -> Linked {
        let mut resolutions = Vec::new();
        for (job, mut resolution) in std::mem::take(&mut self.resolved) {
            if index.facts(job).is_some_and(|facts| !facts.is_observed) {
                resolution.diagnostics.extend(index.conflicts(job));
            }
            if self.unsettled.contains(&job) {
                resolution.diagnostics.push(unsettled(&resolution));
            }
            let digest = digest(&resolution);
            index.set_digest(job, digest);
            let before = self.facts_before.get(&job).and_then(Option::as_ref);
            let is_changed = before.is_none_or(|before| before.digest != digest);
            if is_changed || self.sent.contains(&job) {
                resolutions.push(Relinked {
                    id: index.job_id(job).clone(),
                    resolution,
                    is_changed,
                });
            }
        }
        resolutions.sort_by(|a, b| a.id.cmp(&b.id));
        let changed = self
            .shown_before
            .into_iter()
            .filter_map(|(dataset, before)| {
                let now = index.shown_definition(dataset);
                (digest(&now) != before).then(|| (index.dataset(dataset).clone(), now))
            });
        let mut definitions: Vec<_> = changed.collect();
        definitions.sort_by(|a, b| a.0.cmp(&b.0));
        Linked {
            resolutions,
            definitions,
            undo: Undo(self.facts_before.into_iter().collect()),
        }
    }
}

fn unsettled(resolution: &Resolution) -> Diagnostic {
    let place = resolution
        .steps
        .first()
        .map_or_else(Place::default, |step| step.place.clone());
    let message = format!(
        "the definitions that this job uses still change after {MAX_RESOLUTIONS} rounds: tables are made from one another"
    );
    Diagnostic::new(Severity::Warning, Cause::LimitExceeded, place, message)
}

/// As much of the definition that counts as tells who must hear of a change to it.
struct Counting {
    digest: u64,
    path: Option<Dataset>,
}

impl Counting {
    fn of(index: &Index, dataset: DatasetNumber) -> Self {
        let table = index.definition(dataset, None);
        let path = table
            .as_ref()
            .and_then(|table| table.location.as_deref())
            .map(Dataset::path);
        Self {
            digest: digest(&table),
            path,
        }
    }
}

/// The datasets of which a job now says something else.
fn differences(old: Option<&Facts>, new: Option<&Facts>) -> BTreeSet<DatasetNumber> {
    let none = Facts::default();
    let (old, new) = (old.unwrap_or(&none), new.unwrap_or(&none));
    let mut datasets = BTreeSet::new();
    for (these, those) in [(old, new), (new, old)] {
        let those_tables: HashMap<_, _> = those
            .definitions
            .iter()
            .map(|table| (table.dataset, table))
            .collect();
        let changed = these
            .definitions
            .iter()
            .filter(|table| those_tables.get(&table.dataset) != Some(table));
        datasets.extend(changed.map(|table| table.dataset));
        if these.alterations != those.alterations {
            datasets.extend(these.alterations.iter().map(|(dataset, _)| dataset));
        }
    }
    datasets
}

/// Tables that are made from one another would keep each other's old columns alive after the job
/// that first gave them has changed. Their jobs must start again from nothing.
fn jobs_that_feed_a_cycle(index: &Index, changed: &HashSet<JobNumber>) -> Vec<JobNumber> {
    let derives = |job: &JobNumber| {
        let facts = index.facts(*job).filter(|facts| !facts.is_observed);
        facts.is_some_and(Facts::derives)
    };
    let mut waiting_for: HashMap<JobNumber, usize> = HashMap::default();
    let mut fed_by: HashMap<JobNumber, Vec<JobNumber>> = HashMap::default();
    let mut to_visit: Vec<_> = changed.iter().copied().collect();
    while let Some(job) = to_visit.pop() {
        if waiting_for.contains_key(&job) {
            continue;
        }
        let datasets = index
            .facts(job)
            .into_iter()
            .flat_map(|facts| facts.contributions());
        let fed: BTreeSet<_> = datasets
            .flat_map(|dataset| index.readers(dataset))
            .filter(|other| *other != job)
            .filter(derives)
            .collect();
        waiting_for.insert(job, fed.len());
        for other in fed {
            fed_by.entry(other).or_default().push(job);
            to_visit.push(other);
        }
    }
    let mut dead_ends: Vec<_> = waiting_for
        .iter()
        .filter(|(_, fed)| **fed == 0)
        .map(|(job, _)| *job)
        .collect();
    while let Some(job) = dead_ends.pop() {
        for feeder in fed_by.remove(&job).unwrap_or_default() {
            let fed = waiting_for.entry(feeder).or_default();
            *fed -= 1;
            dead_ends.extend((*fed == 0).then_some(feeder));
        }
    }
    waiting_for
        .into_iter()
        .filter(|(job, fed)| *fed > 0 && derives(job))
        .map(|(job, _)| job)
        .collect()
}

/// A guess from the text alone. A wrong one costs time, and changes no result.
fn wave_of(job: &Job) -> Wave {
    static CREATES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)create\s+(or\s+replace\s+)?(external\s+)?(table|view)")
            .expect("it is fixed")
    });
    static SELECTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)select\s").expect("it is fixed"));
    let has = |word: &Regex| {
        job.tasks
            .iter()
            .filter_map(Task::script)
            .any(|script| word.is_match(script.text.as_bytes()))
    };
    let defines = job.tasks.iter().any(|task| match task {
        Task::Transfer(transfer) => transfer.output.creates,
        task => matches!(task, Task::Define(_)),
    });
    match has(&CREATES) {
        true if !has(&SELECTS) => Wave::DefinesOnly,
        creates if creates || defines => Wave::Defines,
        _ => Wave::Reads,
    }
}

/// The catalog as one job sees it: without what the job itself said last time.
struct Others<'i> {
    index: &'i Index,
    job: JobNumber,
}

impl Catalog for Others<'_> {
    fn definition(&self, table: &Dataset) -> Option<Arc<Definition>> {
        self.index
            .definition(self.index.find(table)?, Some(self.job))
            .map(Arc::new)
    }

    fn tables_at(&self, path: &Dataset) -> Vec<Arc<Definition>> {
        self.index.tables_at(path, Some(self.job))
    }
}
