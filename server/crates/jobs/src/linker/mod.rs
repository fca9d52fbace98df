//! Keeps every job resolved against the definitions of all the others, whatever order they come in.

mod batch;
mod index;

use std::sync::Arc;

use catchment_model::{Alteration, Catalog, Dataset, Definition, Resolution};
use serde::{Deserialize, Serialize};

use self::index::{Facts, Index, JobNumber};
use crate::{Job, JobId, on_analysis_threads};

/// Holds what each job defines and looks up, but neither the jobs nor their edges.
#[derive(Debug, Default)]
pub struct Linker {
    index: Index,
}

pub enum Update {
    /// A new job, or a job's new text.
    Job(JobId, Arc<Job>),
    /// What a live catalog or an engine reports under this name. It is never resolved again.
    Observed(JobId, Resolution),
    Remove(JobId),
}

/// What the linker keeps of a resolution. Store it, to [`Linker::restore`] it at the next start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    pub definitions: Vec<Definition>,
    pub alterations: Vec<Alteration>,
    pub lookups: Vec<Dataset>,
    /// Of the whole resolution, to tell whether the next one differs.
    pub digest: u64,
    pub is_observed: bool,
}

impl Links {
    pub fn of(resolution: &Resolution) -> Self {
        Self {
            digest: index::digest(resolution),
            ..Self::without_digest(resolution)
        }
    }

    pub fn of_observed(resolution: &Resolution) -> Self {
        Self {
            is_observed: true,
            ..Self::of(resolution)
        }
    }

    fn without_digest(resolution: &Resolution) -> Self {
        Self {
            definitions: resolution.definitions.clone(),
            alterations: resolution.alterations.clone(),
            lookups: resolution.lookups.clone(),
            digest: 0,
            is_observed: false,
        }
    }
}

/// What a batch changed.
#[derive(Debug)]
pub struct Linked {
    /// Every job of the batch, and each other job whose resolution now differs. In order of name.
    pub resolutions: Vec<Relinked>,
    /// Each dataset whose [`Linker::shown_definition`] now differs, in order. None if it has none left.
    pub definitions: Vec<(Dataset, Option<Definition>)>,
    pub undo: Undo,
}

#[derive(Debug)]
pub struct Relinked {
    pub id: JobId,
    pub resolution: Resolution,
    /// False if the job was sent again and resolves as it did before.
    pub is_changed: bool,
}

/// Takes a batch back: see [`Linker::undo`].
#[derive(Debug, Default)]
pub struct Undo(Vec<(JobNumber, Option<Facts>)>);

impl Linker {
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a stored job back in, without analysing anything.
    pub fn restore(&mut self, id: JobId, links: &Links) {
        let job = self.index.job_number(id);
        let facts = self.index.pack(links);
        self.index.set(job, Some(facts));
    }

    /// Applies a batch, and resolves its jobs and all that they affect. It blocks.
    ///
    /// `load` gives the jobs of earlier batches that must be resolved again, in the order asked. It
    /// is called on the caller's thread. `admit` is told the [`Resolution::size`] of the batch's own
    /// jobs so far. If either fails, the linker is left as it was.
    pub fn link<E: Send>(
        &mut self,
        updates: Vec<Update>,
        load: impl FnMut(&[JobId]) -> Result<Vec<Arc<Job>>, E>,
        admit: impl Fn(usize) -> Result<(), E> + Sync,
    ) -> Result<Linked, E> {
        batch::link(&mut self.index, updates, load, admit)
    }

    /// Takes back the latest batch, whose commit failed.
    pub fn undo(&mut self, undo: Undo) {
        undo.apply(&mut self.index);
    }

    /// The definition to show: the one that counts, or else the columns inferred by all jobs.
    pub fn shown_definition(&self, dataset: &Dataset) -> Option<Definition> {
        self.index.shown_definition(self.index.find(dataset)?)
    }

    /// Whether the dataset has a definition that is not inferred.
    pub fn is_defined(&self, dataset: &Dataset) -> bool {
        self.index
            .find(dataset)
            .is_some_and(|number| self.index.definers(number).next().is_some())
    }

    /// Resolves jobs against one another alone. The resolutions are in the order of the jobs' names.
    pub fn link_all(jobs: Vec<Job>) -> (Self, Vec<Relinked>) {
        let update = |job: Job| Update::Job(JobId::new("", &job.name), Arc::new(job));
        let mut linker = Self::new();
        let no_earlier_jobs = |_: &[JobId]| Ok::<_, std::convert::Infallible>(Vec::new());
        let updates = jobs.into_iter().map(update).collect();
        let Ok(linked) = on_analysis_threads(|| linker.link(updates, no_earlier_jobs, |_| Ok(())));
        (linker, linked.resolutions)
    }
}

impl Undo {
    fn apply(self, index: &mut Index) {
        for (job, facts) in self.0 {
            index.set(job, facts);
        }
    }
}

impl Catalog for Linker {
    fn definition(&self, table: &Dataset) -> Option<Arc<Definition>> {
        self.index
            .definition(self.index.find(table)?, None)
            .map(Arc::new)
    }

    fn tables_at(&self, path: &Dataset) -> Vec<Arc<Definition>> {
        self.index.tables_at(path, None)
    }
}
