//! What resolved in the base, and no longer does.

use catchment_jobs::Job;
use catchment_model::{
    Cause, Dataset, DatasetKind, Diagnostic, Resolution, Severity, Step, StepKind,
};
use foldhash::{HashMap, HashSet};

use super::schema::Schemas;
use super::{Concern, ConcernKind, Notes, Side, types};
use crate::Warehouse;

fn datasets(step: &Step) -> impl Iterator<Item = &Dataset> {
    let reads = step.reads.iter().map(|read| &read.dataset);
    reads.chain(step.writes.iter().map(|write| &write.dataset))
}

fn steps(warehouse: &Warehouse) -> impl Iterator<Item = (&Job, &Step)> {
    let jobs = warehouse.jobs.iter();
    jobs.flat_map(|(job, resolution)| resolution.steps.iter().map(move |step| (job, step)))
}

/// What tells a problem from others, though its lines move, its file is renamed or its counts change.
fn identity(job: &Job, problem: &Diagnostic, other_side: &Side) -> (String, Cause, String) {
    let job = other_side
        .all
        .job(&job.name)
        .map(|(job, _)| job.name.clone());
    let words = problem.message.split(' ');
    let words = words.filter(|word| word.parse::<usize>().is_err());
    let message = words.collect::<String>().to_lowercase();
    (job.unwrap_or_default(), problem.cause, message)
}

pub(super) fn of_diagnostics(base: &Side, head: &Side, schemas: &Schemas, notes: &mut Notes) {
    let mut old = HashMap::<_, usize>::default();
    for (job, resolution) in &base.touched {
        for problem in &resolution.diagnostics {
            *old.entry(identity(job, problem, head)).or_default() += 1;
        }
    }
    for (job, resolution) in &head.touched {
        for problem in &resolution.diagnostics {
            match old.get_mut(&identity(job, problem, base)) {
                Some(count @ 1..) => *count -= 1,
                _ => judge(job, resolution, problem, head, schemas, notes),
            }
        }
    }
}

fn judge(
    job: &Job,
    resolution: &Resolution,
    problem: &Diagnostic,
    head: &Side,
    schemas: &Schemas,
    notes: &mut Notes,
) {
    let mut around = resolution.steps.iter();
    let step = around.rfind(|step| step.place.contains(&problem.place));
    let target = step.and_then(|step| step.writes.first());
    let concern = |kind| Concern {
        asset: target.map(|write| write.dataset.to_string()),
        excerpt: problem.excerpt.clone(),
        highlight: problem.highlight,
        ..Concern::new(kind, &problem.place, "", problem.message.clone())
    };
    let knows_all = |step: &Step| datasets(step).all(|table| head.all.linker.is_defined(table));
    match problem.cause {
        Cause::UnknownColumn => {
            let tables = step
                .into_iter()
                .flat_map(datasets)
                .chain(&resolution.lookups);
            let mut losses = tables.flat_map(|table| {
                let words = problem.message.split(['`', ' ', '.', ',']);
                words.filter_map(move |word| Some((table, word, schemas.tell_loss(table, word)?)))
            });
            let is_about =
                |word: &str| !problem.message.contains('`') || quoted(&problem.message, word);
            let concern = match losses.find(|(_, word, _)| is_about(word)) {
                Some((table, column, loss)) => Concern {
                    message: format!("{loss}, and is still used here"),
                    asset: Some(format!("{table}.{column}")),
                    ..concern(ConcernKind::DroppedColumn)
                },
                None => concern(ConcernKind::UnknownColumn),
            };
            notes.strike(job, concern);
        }
        Cause::ColumnCount => notes.strike(job, concern(ConcernKind::ColumnCount)),
        Cause::AmbiguousColumn if step.is_some_and(knows_all) => {
            notes.strike(job, concern(ConcernKind::AmbiguousColumn));
        }
        _ if problem.severity == Severity::Error => {
            notes.warnings.insert(Concern {
                job: Some(job.name.clone()),
                ..concern(ConcernKind::Unreadable)
            });
        }
        _ => {}
    }
}

/// Whether a word is a part of a name that a message quotes.
fn quoted(message: &str, word: &str) -> bool {
    let names = message.split('`').skip(1).step_by(2);
    names
        .flat_map(|name| name.split('.'))
        .any(|part| part == word)
}

/// Tables that are gone or no longer filled, and struct fields that are gone, with their users.
pub(super) fn of_lost_tables(base: &Side, head: &Side, schemas: &Schemas, notes: &mut Notes) {
    let old_steps = base
        .touched
        .iter()
        .flat_map(|(_, resolution)| &resolution.steps);
    let old_writes = old_steps.flat_map(|step| &step.writes);
    let mut unwritten: HashSet<_> = old_writes.map(|write| &write.dataset).collect();
    let mut gone = schemas.gone.clone();
    for (_, step) in steps(head.all) {
        for write in &step.writes {
            unwritten.remove(&write.dataset);
            // It is still made, of columns that are no longer known.
            let is_made = matches!(step.kind, StepKind::CreateTable | StepKind::CreateView);
            if is_made || write.dataset.kind != DatasetKind::Table {
                gone.remove(&write.dataset);
            }
        }
    }
    gone.retain(|table, _| table.kind != DatasetKind::Path);
    for (job, step) in steps(head.all) {
        for table in datasets(step) {
            let concern = |kind, message| Concern::new(kind, &step.place, table, message);
            if let Some(new_name) = gone.get(table) {
                let loss = new_name.map_or("no longer defined".into(), |new| {
                    format!("renamed to `{new}`")
                });
                let message = format!("`{table}` is {loss}, and is still used here");
                notes.strike(job, concern(ConcernKind::DroppedTable, message));
            } else if unwritten.contains(table) {
                let message =
                    format!("`{table}` is still read here, but no job writes it any more");
                notes.warnings.insert(Concern {
                    job: Some(job.name.clone()),
                    ..concern(ConcernKind::NoLongerWritten, message)
                });
            }
        }
        let values = step.writes.iter().flat_map(|write| &write.columns);
        for edge in values.flat_map(|value| &value.sources) {
            let (source, mut paths) = (&edge.source, edge.fields.iter());
            if let Some(field) = paths.find_map(|path| {
                let [old, new] = schemas.retyped.get(source)?;
                types::lost_field(old, new, path)
            }) {
                let message =
                    format!("the field `{field}` of `{source}` is dropped, and is still used here");
                let kind = ConcernKind::DroppedColumn;
                notes.strike(job, Concern::new(kind, &edge.place, source, message));
            }
        }
    }
}
