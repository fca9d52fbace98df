//! Decides which of the things that were read are jobs, and gives each its final form.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::{Cause, Place};
use rayon::prelude::*;

use super::Work;
use crate::kinds::{FileKind, stem};
use crate::text::{is_date_name, unknowns};
use crate::{Job, JobKind, Settings, SourceFile, Task, secrets};

type Secrets = BTreeSet<(Place, String)>;

pub(super) fn jobs(mut works: Vec<Work<'_>>, settings: &Settings) -> Vec<Job> {
    works.sort_by(|a, b| a.name.cmp(&b.name));
    works.dedup_by(|a, b| a.name == b.name);
    let secrets: Secrets = works
        .iter()
        .flat_map(|work| work.secrets.iter().cloned())
        .collect();
    drop_parts_of_others(&mut works);
    works.iter_mut().for_each(add_declared_tables);
    fold_scheduler_nodes(&mut works);
    // A file that was named and is empty is still sent, so that it retires what it said before.
    drop_idle(&mut works, |work| {
        settings.named_files.contains(&work.name) && FileKind::of(&work.name) == FileKind::Sql
    });
    works
        .into_par_iter()
        .map(|work| job(work, &secrets))
        .collect()
}

fn does_something(work: &Work<'_>) -> bool {
    !work.tasks.is_empty() || !work.diagnostics.is_empty()
}

/// A file that a job runs with `-f` or sources is read as a part of that job. A script that jobs
/// tell what to do keeps only what it does whatever it is told.
fn drop_parts_of_others(works: &mut Vec<Work<'_>>) {
    let of_others = |files: fn(&Work<'_>) -> Vec<Arc<str>>| -> BTreeSet<Arc<str>> {
        works
            .iter()
            .flat_map(|work| files(work).into_iter().filter(|path| **path != work.name))
            .collect()
    };
    let used = of_others(|work| {
        work.used
            .iter()
            .filter(|path| work.runs(path))
            .cloned()
            .collect()
    });
    let told = of_others(|work| work.told.iter().cloned().collect());
    let called: BTreeSet<_> = works
        .iter()
        .flat_map(|work| work.calls.iter().cloned())
        .collect();
    works.retain(|work| !used.contains(work.name.as_str()) || called.contains(&work.name));
    for work in works
        .iter_mut()
        .filter(|work| told.contains(work.name.as_str()) && !called.contains(&work.name))
    {
        let is_settled = |task: &Task| {
            task.script().is_none_or(|script| {
                let values = script.variables.iter().map(|(_, value)| value);
                let is_passed = |name: &str| {
                    script
                        .variables
                        .iter()
                        .any(|(own, _)| name.rsplit(':').next() == Some(own))
                };
                values
                    .chain([&script.text])
                    .flat_map(|text| unknowns(text))
                    .all(|name| is_date_name(name) || is_passed(name))
            })
        };
        work.tasks.retain(is_settled);
        work.diagnostics
            .retain(|problem| !matches!(problem.cause, Cause::UnknownVariable | Cause::OpaqueCode));
    }
}

impl Work<'_> {
    /// Whether what a used file says has become a part of this job, as it has not if the script
    /// only prints the file or hands it to an unknown program.
    fn runs(&self, path: &Arc<str>) -> bool {
        let is_there = |task: &Task| match task {
            Task::Transfer(transfer) => transfer.place.file == *path,
            task => task
                .script()
                .is_some_and(|script| script.pieces.iter().any(|piece| piece.1 == *path)),
        };
        FileKind::of(path) != FileKind::Sql || self.tasks.iter().any(is_there)
    }
}

fn add_declared_tables(work: &mut Work<'_>) {
    let effects = work.settings.effects.clone();
    let place = work
        .diagnostics
        .iter()
        .find(|problem| problem.cause == Cause::OpaqueCode)
        .map(|problem| problem.place.clone());
    work.declare(
        &effects.reads,
        &effects.writes,
        &place.unwrap_or_else(|| Place::at(work.callers[0].clone(), 1)),
    );
}

/// A scheduler's node that only starts a script is that script's job under another name, and one
/// that does nothing only hands on what it waits for.
fn fold_scheduler_nodes(works: &mut [Work<'_>]) {
    let numbers: BTreeMap<String, usize> = works
        .iter()
        .enumerate()
        .map(|(at, work)| (work.name.clone(), at))
        .collect();
    let is_folded = |work: &Work<'_>| !work.aliases.is_empty() && !does_something(work);
    let mut additions = Vec::new();
    for node in works.iter().filter(|work| !work.aliases.is_empty()) {
        let jobs: Vec<_> = if is_folded(node) {
            node.calls.iter().collect()
        } else {
            vec![&node.name]
        };
        if jobs.is_empty() {
            continue;
        }
        let (mut before, mut tables) = (BTreeSet::new(), node.waits_for.clone());
        let (mut to_visit, mut visited) = (node.depends_on.clone(), BTreeSet::new());
        while let Some(name) = to_visit.pop() {
            match numbers
                .get(&name)
                .map(|at| &works[*at])
                .filter(|_| visited.insert(name.clone()))
            {
                Some(earlier) if !is_folded(earlier) => drop(before.insert(name)),
                Some(earlier) if !earlier.calls.is_empty() => {
                    before.extend(earlier.calls.iter().cloned())
                }
                Some(earlier) => {
                    tables.extend(earlier.waits_for.iter().cloned());
                    to_visit.extend(earlier.depends_on.iter().cloned());
                }
                None => {}
            }
        }
        additions.extend(
            jobs.into_iter()
                .filter_map(|job| numbers.get(job))
                .map(|at| (*at, node.aliases.clone(), before.clone(), tables.clone())),
        );
    }
    for work in works.iter_mut() {
        if is_folded(work) {
            work.calls.clear();
        }
        (work.aliases, work.depends_on) = (Vec::new(), Vec::new());
    }
    for (at, aliases, before, tables) in additions {
        works[at].aliases.extend(aliases);
        works[at].depends_on.extend(before);
        works[at].waits_for.extend(tables);
    }
}

/// Drops what moves no data and starts nothing that does.
fn drop_idle(works: &mut Vec<Work<'_>>, is_kept: impl Fn(&Work<'_>) -> bool) {
    let mut busy: BTreeSet<String> = works
        .iter()
        .filter(|work| does_something(work) || is_kept(work))
        .map(|work| work.name.clone())
        .collect();
    loop {
        let starts_one = |work: &&Work<'_>| {
            !busy.contains(&work.name)
                && (work.calls.iter().any(|job| busy.contains(job))
                    || (!work.aliases.is_empty() && !work.depends_on.is_empty()))
        };
        let more: Vec<_> = works
            .iter()
            .filter(starts_one)
            .map(|work| work.name.clone())
            .collect();
        if more.is_empty() {
            break;
        }
        busy.extend(more);
    }
    works.retain(|work| busy.contains(&work.name));
    for work in works {
        work.calls.retain(|job| busy.contains(job));
        work.depends_on
            .retain(|job| busy.contains(job) && *job != work.name);
    }
}

pub(super) fn job(mut work: Work<'_>, secrets: &Secrets) -> Job {
    for names in [&mut work.aliases, &mut work.depends_on] {
        names.sort();
        names.dedup();
    }
    let is_documentation = FileKind::of(&work.name) == FileKind::Markdown;
    let usual_kind = if is_documentation {
        JobKind::AdHoc
    } else {
        kind_by_name(&work.name)
    };
    let mut job = Job {
        lint: work.project.settings.lint_of(&work.name, &work.files),
        kind: work.settings.kind.unwrap_or(usual_kind),
        name: work.name,
        aliases: work.aliases,
        tasks: work.tasks,
        files: work
            .files
            .into_iter()
            .map(|file| without(file, secrets))
            .collect(),
        depends_on: work.depends_on,
        calls: work.calls.into_iter().collect(),
        waits_for: work.waits_for.into_iter().collect(),
        is_documentation,
        diagnostics: work.diagnostics.into_iter().collect(),
    };
    job.remove_secrets();
    // Excerpts come from the text that is shown, so that they hold no more than it does.
    let mut lines: BTreeMap<Arc<str>, Vec<&str>> = BTreeMap::new();
    for problem in &mut job.diagnostics {
        let lines = lines
            .entry(problem.place.file.clone())
            .or_insert_with_key(|path| {
                let file = job.files.iter().find(|file| file.path == *path);
                file.map_or_else(Vec::new, |file| file.text.lines().collect())
            });
        let line = lines
            .get(problem.place.line.saturating_sub(1) as usize)
            .copied();
        problem.excerpt = line.unwrap_or_default().trim().chars().take(200).collect();
    }
    job
}

fn kind_by_name(name: &str) -> JobKind {
    let name = stem(name).to_lowercase();
    let has = |words: &[&str]| {
        name.split(['_', '-', '.', ' '])
            .any(|word| words.contains(&word))
    };
    if has(&["init", "firstday"]) || name.contains("first_day") || name.contains("首日") {
        JobKind::Initial
    } else if has(&["backfill"]) {
        JobKind::Backfill
    } else {
        JobKind::Regular
    }
}

/// Masks the values that were seen to be used as secrets, on the lines that give them.
fn without(file: SourceFile, secrets: &Secrets) -> SourceFile {
    let first = (Place::at(file.path.clone(), 0), String::new());
    let mut own = secrets
        .range(first..)
        .take_while(|(place, _)| place.file == file.path)
        .peekable();
    if own.peek().is_none() {
        return file;
    }
    let mut text = String::with_capacity(file.text.len());
    for (line, number) in file.text.split_inclusive('\n').zip(1..) {
        let mut line = secrets::remove(line).into_owned();
        while let Some((_, value)) = own.next_if(|(place, _)| place.line <= number) {
            line = line.replace(value, secrets::MASK);
        }
        text.push_str(&line);
    }
    SourceFile {
        text: text.into(),
        ..file
    }
}
