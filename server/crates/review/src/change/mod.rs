//! What a change to a warehouse's files does, and what it breaks.

mod breaks;
mod flows;
mod lineage;
mod schema;
mod sensitive;
mod shifts;
mod statements;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use catchment_jobs::{Job, JobKind, on_analysis_threads};
use catchment_model::{Cause, Dataset, DatasetKind, Name, Place, Resolution, Severity};
use serde::Serialize;

pub use self::sensitive::Sensitive;
use crate::Warehouse;

#[derive(Debug, Default, Serialize)]
pub struct Review {
    /// What will fail, or write the wrong values.
    pub breaks: Vec<Concern>,
    pub warnings: Vec<Concern>,
    pub changes: Vec<Change>,
    /// What is made from that which changed, the nearest first.
    pub reaches: Vec<Reached>,
    /// The jobs that changed or use a changed table, and are not understood in full.
    pub incomplete_jobs: Vec<String>,
    /// Why the server that was to complete the review did not.
    pub server_error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConcernKind {
    DroppedTable,
    DroppedColumn,
    UnknownColumn,
    AmbiguousColumn,
    ColumnCount,
    ShiftedColumns,
    NarrowedType,
    SensitiveData,
    NoLongerWritten,
    Unreadable,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Concern {
    pub place: Place,
    pub kind: ConcernKind,
    pub message: String,
    /// The job that it strikes.
    pub job: Option<String>,
    pub asset: Option<String>,
    /// The line of source text that it is about. May be empty.
    pub excerpt: String,
    pub highlight: Option<(u32, u32)>,
}

impl Concern {
    pub fn new(kind: ConcernKind, place: &Place, asset: impl ToString, message: String) -> Self {
        Self {
            place: place.clone(),
            kind,
            message,
            job: None,
            asset: Some(asset.to_string()),
            excerpt: String::new(),
            highlight: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Added,
    Removed,
    Renamed,
    Moved,
    Retyped,
    /// A column's value, or a table's rows, are worked out differently.
    Recomputed,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub action: Action,
    pub dataset: String,
    /// As it is named now, unless it was removed. None for the dataset as a whole.
    pub column: Option<Name>,
    /// Its name, position, type or expression, as the action has it.
    pub before: Option<String>,
    pub after: Option<String>,
    /// The edges into it.
    pub sources_added: BTreeSet<String>,
    pub sources_removed: BTreeSet<String>,
    pub place: Place,
}

impl Change {
    pub fn asset(&self) -> String {
        match &self.column {
            Some(column) => format!("{}.{column}", self.dataset),
            None => self.dataset.clone(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Reached {
    pub dataset: String,
    pub kind: DatasetKind,
    /// Statements between it and the nearest change.
    pub depth: u32,
    pub columns: BTreeSet<Name>,
    /// Whether the change may also decide which rows it has.
    pub rows: bool,
    /// Only a server knows them.
    pub owners: BTreeSet<String>,
}

/// A dataset, or one of its columns.
type Node<'w> = (&'w Dataset, Option<&'w Name>);
type Resolved = (Job, Resolution);

/// One of the two states, with the jobs that are not the same in the other.
struct Side<'w> {
    all: &'w Warehouse,
    touched: Vec<&'w Resolved>,
}

impl<'w> Side<'w> {
    fn of(own: &'w Warehouse, other: &Warehouse) -> Self {
        let differs = |(job, resolution): &&Resolved| {
            let twin = other.job(&job.name);
            twin.is_none_or(|twin| twin.0.tasks != job.tasks || twin.1 != *resolution)
        };
        Self {
            touched: own.jobs.iter().filter(differs).collect(),
            all: own,
        }
    }
}

impl Warehouse {
    fn job(&self, name: &str) -> Option<&Resolved> {
        let at = self.jobs.binary_search_by(|(job, _)| (*job.name).cmp(name));
        Some(&self.jobs[at.ok()?])
    }
}

/// The review as it is put together.
#[derive(Default)]
struct Notes {
    changes: BTreeMap<(Dataset, Option<Name>, Action), Change>,
    breaks: BTreeSet<Concern>,
    warnings: BTreeSet<Concern>,
}

impl Notes {
    fn change(&mut self, (dataset, column): Node, action: Action, place: &Place) -> &mut Change {
        let key = (dataset.clone(), column.cloned(), action);
        self.changes.entry(key).or_insert_with(|| Change {
            action,
            dataset: dataset.to_string(),
            column: column.cloned(),
            before: None,
            after: None,
            sources_added: BTreeSet::new(),
            sources_removed: BTreeSet::new(),
            place: place.clone(),
        })
    }

    /// What came or went has its edges under that change.
    fn recomputed(&mut self, node: Node, place: &Place) -> &mut Change {
        let key = |action: &Action| (node.0.clone(), node.1.cloned(), *action);
        let mut actions = [Action::Added, Action::Removed].into_iter();
        let action = actions.find(|action| self.changes.contains_key(&key(action)));
        self.change(node, action.unwrap_or(Action::Recomputed), place)
    }

    /// Nothing runs an ad hoc job or an example in the docs, so striking one only warns.
    fn strike(&mut self, job: &Job, mut concern: Concern) {
        concern.job = Some(job.name.clone());
        match job.kind {
            JobKind::AdHoc => self.warnings.insert(concern),
            _ => self.breaks.insert(concern),
        };
    }

    fn has_struck(&self, job: &Job, statement: &Place) -> bool {
        let mut concerns = self.breaks.iter().chain(&self.warnings);
        concerns.any(|c| c.job.as_ref() == Some(&job.name) && statement.contains(&c.place))
    }
}

pub fn review(base: &Warehouse, head: &Warehouse, sensitive: &Sensitive) -> Review {
    on_analysis_threads(|| {
        let (base, head) = rayon::join(|| Side::of(base, head), || Side::of(head, base));
        let mut notes = Notes::default();
        let schemas = schema::compare(&base, &head, &mut notes);
        breaks::of_diagnostics(&base, &head, &schemas, &mut notes);
        breaks::of_lost_tables(&base, &head, &schemas, &mut notes);
        lineage::compare(&base, &head, &schemas, &mut notes);
        let mut reaches = Vec::new();
        if !notes.changes.is_empty() {
            let of = flows::Flows::of;
            let (before, after) = rayon::join(|| of(base.all), || of(head.all));
            reaches = after.reach(notes.changes.keys().map(|key| (&key.0, key.1.as_ref())));
            notes
                .warnings
                .extend(sensitive.newly_raw(&before, &after, &schemas));
        }
        Review {
            incomplete_jobs: incomplete_jobs(&head, &notes),
            breaks: once_each(notes.breaks),
            warnings: once_each(notes.warnings),
            changes: notes.changes.into_values().collect(),
            reaches,
            server_error: None,
        }
    })
}

/// Several jobs may run one file.
fn once_each(concerns: BTreeSet<Concern>) -> Vec<Concern> {
    let mut concerns = Vec::from_iter(concerns);
    concerns.dedup_by(|a, b| (&a.place, &a.message) == (&b.place, &b.message));
    concerns
}

fn incomplete_jobs(head: &Side, notes: &Notes) -> Vec<String> {
    let changed: BTreeSet<_> = notes.changes.keys().map(|key| &key.0).collect();
    let is_concerned = |resolution: &Resolution| {
        let defined = resolution.definitions.iter().map(|table| &table.dataset);
        let mut used = resolution.lookups.iter().chain(defined);
        used.any(|table| changed.contains(table))
    };
    let is_unclear = |resolution: &Resolution| {
        resolution.diagnostics.iter().any(|problem| {
            problem.severity != Severity::Note
                && !matches!(problem.cause, Cause::UnknownColumn | Cause::ColumnCount)
        })
    };
    let jobs = head.all.jobs.iter();
    let unclear = jobs.filter(|(_, resolution)| is_unclear(resolution) && is_concerned(resolution));
    unclear.map(|(job, _)| job.name.clone()).collect()
}
