//! Who defines, alters and looks up each dataset, and so which definition counts.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use catchment_model::{
    Alteration, Cause, Dataset, Definition, Diagnostic, Origin, Severity, TableChange,
};
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Links;
use crate::JobId;

pub(super) type JobNumber = u32;
pub(super) type DatasetNumber = u32;

pub(super) fn digest(value: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// A definition in about a quarter of the memory that it takes unpacked.
#[derive(Debug, PartialEq)]
pub(super) struct Packed {
    pub dataset: DatasetNumber,
    pub origin: Origin,
    location: Option<DatasetNumber>,
    /// Of the names and types of its columns.
    shape: u64,
    bytes: Box<[u8]>,
}

impl Packed {
    fn unpack(&self) -> Definition {
        postcard::from_bytes(&self.bytes).expect("it was packed here")
    }
}

/// A job's [`Links`], with numbers for names.
#[derive(Debug, Default)]
pub(super) struct Facts {
    pub definitions: Box<[Arc<Packed>]>,
    pub alterations: Box<[(DatasetNumber, Arc<Alteration>)]>,
    pub lookups: Box<[DatasetNumber]>,
    pub digest: u64,
    pub is_observed: bool,
}

impl Facts {
    /// Whether it makes a table from a query, whose columns follow those of other tables.
    pub fn derives(&self) -> bool {
        self.definitions
            .iter()
            .any(|table| table.origin == Origin::Derived)
    }

    /// The datasets whose entry in the catalog it has a say in.
    pub fn contributions(&self) -> impl Iterator<Item = DatasetNumber> {
        let defined = self
            .definitions
            .iter()
            .filter(|table| table.origin != Origin::Inferred);
        defined
            .map(|table| table.dataset)
            .chain(self.alterations.iter().map(|altered| altered.0))
    }
}

#[derive(Debug, Default)]
struct Entry {
    /// The best first.
    candidates: Vec<(JobNumber, Arc<Packed>)>,
    /// In the order of their jobs' names.
    alterations: Vec<(JobNumber, Arc<Alteration>)>,
    readers: BTreeSet<JobNumber>,
    /// For a path: the tables that some definition or alteration has put there.
    tenants: Vec<DatasetNumber>,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    jobs: IndexMap<JobId, Option<Facts>, RandomState>,
    datasets: IndexMap<Dataset, Entry, RandomState>,
}

impl Index {
    pub fn job_number(&mut self, id: JobId) -> JobNumber {
        let entry = self.jobs.entry(id);
        let number = entry.index();
        entry.or_default();
        number as JobNumber
    }

    pub fn job_id(&self, job: JobNumber) -> &JobId {
        self.jobs
            .get_index(job as usize)
            .expect("numbers are never given up")
            .0
    }

    pub fn facts(&self, job: JobNumber) -> Option<&Facts> {
        self.jobs[job as usize].as_ref()
    }

    pub fn find(&self, dataset: &Dataset) -> Option<DatasetNumber> {
        self.datasets
            .get_index_of(dataset)
            .map(|number| number as DatasetNumber)
    }

    pub fn dataset(&self, number: DatasetNumber) -> &Dataset {
        self.datasets
            .get_index(number as usize)
            .expect("numbers are never given up")
            .0
    }

    fn number(&mut self, dataset: &Dataset) -> DatasetNumber {
        self.find(dataset).unwrap_or_else(|| {
            self.datasets
                .insert_full(dataset.clone(), Entry::default())
                .0 as DatasetNumber
        })
    }

    fn entry(&self, number: DatasetNumber) -> &Entry {
        &self.datasets[number as usize]
    }

    pub fn pack(&mut self, links: &Links) -> Facts {
        let definitions = links.definitions.iter().map(|table| {
            let shape: Vec<_> = table
                .columns
                .iter()
                .map(|c| (&c.name, &c.data_type, c.is_partition))
                .collect();
            Arc::new(Packed {
                dataset: self.number(&table.dataset),
                origin: table.origin,
                location: table
                    .location
                    .as_deref()
                    .map(|location| self.number(&Dataset::path(location))),
                shape: digest(&shape),
                bytes: postcard::to_stdvec(table)
                    .expect("a definition is plain data")
                    .into(),
            })
        });
        let definitions = definitions.collect();
        // A rename gives its new name a definition; the old name keeps the one that it has.
        let alterations = links
            .alterations
            .iter()
            .filter(|a| !matches!(a.change, TableChange::Rename { .. }));
        Facts {
            definitions,
            alterations: alterations
                .map(|a| (self.number(&a.dataset), Arc::new(a.clone())))
                .collect(),
            lookups: links
                .lookups
                .iter()
                .map(|dataset| self.number(dataset))
                .collect(),
            digest: links.digest,
            is_observed: links.is_observed,
        }
    }

    /// Replaces what a job says, and returns what it said before.
    pub fn set(&mut self, job: JobNumber, facts: Option<Facts>) -> Option<Facts> {
        let old = self.jobs[job as usize].take();
        if let Some(old) = &old {
            self.withdraw(job, old);
        }
        if let Some(facts) = &facts {
            self.enter(job, facts);
        }
        self.jobs[job as usize] = facts;
        old
    }

    pub fn set_digest(&mut self, job: JobNumber, digest: u64) {
        if let Some(facts) = &mut self.jobs[job as usize] {
            facts.digest = digest;
        }
    }

    fn withdraw(&mut self, job: JobNumber, facts: &Facts) {
        for table in &facts.definitions {
            self.datasets[table.dataset as usize]
                .candidates
                .retain(|(by, _)| *by != job);
        }
        for (dataset, _) in &facts.alterations {
            self.datasets[*dataset as usize]
                .alterations
                .retain(|(by, _)| *by != job);
        }
        for dataset in &facts.lookups {
            self.datasets[*dataset as usize].readers.remove(&job);
        }
    }

    fn enter(&mut self, job: JobNumber, facts: &Facts) {
        let id = self.job_id(job).clone();
        for table in &facts.definitions {
            let is_ahead = |(by, other): &(JobNumber, Arc<Packed>)| {
                (other.origin, self.job_id(*by)) <= (table.origin, &id)
            };
            let at = self
                .entry(table.dataset)
                .candidates
                .partition_point(is_ahead);
            let candidates = &mut self.datasets[table.dataset as usize].candidates;
            candidates.reserve_exact(usize::from(candidates.is_empty()));
            candidates.insert(at, (job, table.clone()));
            if let Some(path) = table.location {
                self.add_tenant(path, table.dataset);
            }
        }
        for (dataset, alteration) in &facts.alterations {
            let at = self
                .entry(*dataset)
                .alterations
                .partition_point(|(by, _)| *self.job_id(*by) <= id);
            self.datasets[*dataset as usize]
                .alterations
                .insert(at, (job, alteration.clone()));
            if let TableChange::SetLocation { location } = &alteration.change {
                let path = self.number(&Dataset::path(location));
                self.add_tenant(path, *dataset);
            }
        }
        for dataset in &facts.lookups {
            self.datasets[*dataset as usize].readers.insert(job);
        }
    }

    fn add_tenant(&mut self, path: DatasetNumber, table: DatasetNumber) {
        let tenants = &mut self.datasets[path as usize].tenants;
        if let Err(at) = tenants.binary_search(&table) {
            tenants.insert(at, table);
        }
    }

    pub fn readers(&self, dataset: DatasetNumber) -> impl Iterator<Item = JobNumber> {
        self.entry(dataset).readers.iter().copied()
    }

    pub fn definers(&self, dataset: DatasetNumber) -> impl Iterator<Item = JobNumber> {
        self.stated(dataset).map(|(by, _)| *by)
    }

    pub fn contributors(&self, dataset: DatasetNumber) -> impl Iterator<Item = JobNumber> {
        self.definers(dataset)
            .chain(self.entry(dataset).alterations.iter().map(|(by, _)| *by))
    }

    fn stated(&self, dataset: DatasetNumber) -> impl Iterator<Item = &(JobNumber, Arc<Packed>)> {
        self.entry(dataset)
            .candidates
            .iter()
            .take_while(|(_, table)| table.origin != Origin::Inferred)
    }

    /// The definition that counts, leaving aside all that the job `without` says.
    pub fn definition(
        &self,
        dataset: DatasetNumber,
        without: Option<JobNumber>,
    ) -> Option<Definition> {
        let (_, best) = self.stated(dataset).find(|(by, _)| Some(*by) != without)?;
        let mut table = best.unpack();
        // A live catalog or an engine has seen the table after whatever was done to it.
        if table.origin > Origin::EngineEvent {
            let alterations = self
                .entry(dataset)
                .alterations
                .iter()
                .filter(|(by, _)| Some(*by) != without);
            alterations.for_each(|(_, alteration)| table.apply(&alteration.change));
        }
        Some(table)
    }

    pub fn tables_at(&self, path: &Dataset, without: Option<JobNumber>) -> Vec<Arc<Definition>> {
        let tenants = self
            .find(path)
            .map_or(&[][..], |path| &self.entry(path).tenants);
        let tables = tenants
            .iter()
            .filter_map(|table| self.definition(*table, without));
        let mut tables: Vec<_> = tables
            .filter(|table| table.is_at(path))
            .map(Arc::new)
            .collect();
        tables.sort_by(|a, b| a.dataset.cmp(&b.dataset));
        tables
    }

    /// The definition that counts or, where there is none, the columns that jobs were seen to use.
    pub fn shown_definition(&self, dataset: DatasetNumber) -> Option<Definition> {
        self.definition(dataset, None).or_else(|| {
            let mut inferred = self
                .entry(dataset)
                .candidates
                .iter()
                .map(|(_, table)| table.unpack());
            let mut merged = inferred.next()?;
            let mut names: foldhash::HashSet<_> =
                merged.columns.iter().map(|c| c.name.clone()).collect();
            let others = inferred.flat_map(|table| table.columns);
            merged
                .columns
                .extend(others.filter(|column| names.insert(column.name.clone())));
            Some(merged)
        })
    }

    /// A warning for each of a job's definitions that yields to a different one of equal rank.
    pub fn conflicts(&self, job: JobNumber) -> Vec<Diagnostic> {
        let definitions = self
            .facts(job)
            .into_iter()
            .flat_map(|facts| &facts.definitions);
        let conflict = |own: &Arc<Packed>| {
            let (by, best) = self.stated(own.dataset).next()?;
            (*by != job && best.origin == own.origin && best.shape != own.shape).then(|| {
                let (own, best) = (own.unpack(), best.unpack());
                let message = format!(
                    "{} has other columns here, at {}, than at {}; other jobs are resolved with the latter",
                    own.dataset, own.place, best.place
                );
                Diagnostic::new(Severity::Warning, Cause::ConflictingDefinitions, own.place, message)
            })
        };
        definitions.filter_map(conflict).collect()
    }
}
