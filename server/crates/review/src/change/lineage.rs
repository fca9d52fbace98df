//! Pairs each write of the base with its like in the head, and notes the edges that differ.

use std::collections::{BTreeMap, BTreeSet};

use catchment_jobs::Job;
use catchment_model::{ColumnLineage, Dataset, Name, Resolution, Step, ValueKind, Write};
use catchment_sql::{Dialect, wording};
use rayon::prelude::*;

use super::schema::Schemas;
use super::statements::{Digest, Statements};
use super::{Notes, Resolved, Side, shifts};

#[derive(Clone, Copy)]
pub(super) struct Written<'w> {
    pub job: &'w Job,
    pub resolution: &'w Resolution,
    pub step: &'w Step,
    pub write: &'w Write,
    digest: Digest,
}

impl<'w> Written<'w> {
    pub fn reads(&self) -> impl Iterator<Item = &'w Dataset> {
        self.step.reads.iter().map(|read| &read.dataset)
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        self.digest == other.digest && self.reads().eq(other.reads())
    }
}

/// What a column is given. A constant has neither sources nor expressions.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Value<'w> {
    pub sources: BTreeSet<(&'w Dataset, &'w Name)>,
    expressions: BTreeSet<String>,
}

/// Each written column in order, under the names of the head.
pub(super) type Values<'w> = Vec<(&'w Name, Value<'w>, &'w ColumnLineage)>;

fn values<'w>(written: Option<Written<'w>>, renames: &'w Schemas) -> Values<'w> {
    let Some(Written { write, .. }) = written else {
        return Vec::new();
    };
    let of_column = |column: &'w ColumnLineage| {
        let mut value = Value::default();
        for edge in &column.sources {
            let table = &edge.source.dataset;
            value
                .sources
                .insert((table, renames.new_name(table, &edge.source.column)));
            value
                .expressions
                .extend(edge.fields.iter().map(Name::to_string));
            if edge.kind != ValueKind::Identity {
                value
                    .expressions
                    .insert(wording(&edge.expression, Dialect::Hive));
            }
        }
        (
            renames.new_name(&write.dataset, &column.column),
            value,
            column,
        )
    };
    write.columns.iter().map(of_column).collect()
}

fn writes<'w>(side: &Side<'w>) -> Vec<Written<'w>> {
    let of_job = |(job, resolution): &'w Resolved| {
        let (statements, mut found) = (Statements::of(job), Vec::new());
        for step in &resolution.steps {
            found.extend(step.writes.iter().map(|write| Written {
                digest: statements.digest(&step.place, &write.dataset),
                job,
                resolution,
                step,
                write,
            }));
        }
        found
    };
    let writing = side
        .touched
        .par_iter()
        .filter(|job| !job.1.steps.is_empty());
    writing.flat_map_iter(|job| of_job(job)).collect()
}

type Pair<'w> = [Option<Written<'w>>; 2];

/// The likest first, so that a file that is only moved or split changes nothing.
fn pairs<'w>([mut old, mut new]: [Vec<Written<'w>>; 2]) -> Vec<Pair<'w>> {
    let likenesses: [fn(&Written<'w>, &Written<'w>) -> bool; 5] = [
        |a, b| a.says_the_same(b) && a.job.name == b.job.name,
        |a, b| a.says_the_same(b),
        |a, b| a.job.name == b.job.name && a.reads().eq(b.reads()),
        |a, b| a.job.name == b.job.name,
        |a, b| a.reads().eq(b.reads()),
    ];
    let mut pairs = Vec::new();
    for is_like in likenesses {
        old.retain(|before| {
            let twin = new.iter().position(|after| is_like(before, after));
            pairs.extend(twin.map(|at| [Some(*before), Some(new.remove(at))]));
            twin.is_none()
        });
    }
    pairs.extend(old.into_iter().map(|before| [Some(before), None]));
    pairs.extend(new.into_iter().map(|after| [None, Some(after)]));
    pairs
}

pub(super) fn compare(base: &Side, head: &Side, schemas: &Schemas, notes: &mut Notes) {
    let mut by_target = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (at, side) in [base, head].into_iter().enumerate() {
        for written in writes(side) {
            by_target.entry(&written.write.dataset).or_default()[at].push(written);
        }
    }
    let no_renames = Schemas::default();
    for pair in by_target.into_values().flat_map(pairs) {
        if let [Some(before), Some(after)] = pair
            && before.says_the_same(&after)
            && !shifts::rests_on_a_change(&after, schemas)
        {
            continue;
        }
        let (old, new) = (values(pair[0], schemas), values(pair[1], &no_renames));
        let has_new_values = note_columns(pair, &old, &new, notes);
        note_rows(pair, has_new_values, schemas, notes);
        if let [Some(before), Some(after)] = pair {
            shifts::check([before, after], [&old, &new], head, schemas, notes);
        }
    }
}

/// Whether any column differs.
fn note_columns(pair: Pair, old: &Values, new: &Values, notes: &mut Notes) -> bool {
    let Some(Written { step, write, .. }) = pair[1].or(pair[0]) else {
        return false;
    };
    let mut columns = BTreeMap::<_, [Option<_>; 2]>::new();
    for (at, values) in [old, new].into_iter().enumerate() {
        for (name, value, lineage) in values {
            columns.entry(*name).or_default()[at] = Some((value, *lineage));
        }
    }
    columns.retain(|_, [old, new]| old.map(|v| v.0) != new.map(|v| v.0));
    for (name, sides) in &columns {
        let [old, new] = sides.map(|side| {
            let sources = side.into_iter().flat_map(|(value, _)| &value.sources);
            BTreeSet::from_iter(sources.map(|(table, column)| format!("{table}.{column}")))
        });
        let [was, is] = sides.map(|side| {
            let edges = &side?.1.sources;
            edges
                .iter()
                .find(|edge| edge.kind != ValueKind::Identity)
                .or(edges.first())
        });
        let place = is.map_or(&step.place, |edge| &edge.place);
        let change = notes.recomputed((&write.dataset, Some(name)), place);
        change.sources_added.extend(&new - &old);
        change.sources_removed.extend(&old - &new);
        if change.action == super::Action::Recomputed {
            let text = |sql: &str| sql.split_whitespace().collect::<Vec<_>>().join(" ");
            [change.before, change.after] = [was, is].map(|edge| Some(text(&edge?.expression)));
        }
    }
    !columns.is_empty()
}

fn note_rows(pair: Pair, has_new_values: bool, schemas: &Schemas, notes: &mut Notes) {
    let [old, new] = pair.map(|side| {
        let deciders = side
            .iter()
            .flat_map(|written| &written.write.rows)
            .map(|edge| {
                let table = &edge.source.dataset;
                format!("{table}.{}", schemas.new_name(table, &edge.source.column))
            });
        let tables = side.iter().flat_map(Written::reads).map(Dataset::to_string);
        BTreeSet::from_iter(tables.chain(deciders))
    });
    let is_reworded = match pair {
        [Some(before), Some(after)] => {
            // A constant has no edge, so a change that no column shows may be one of those.
            let is_unexplained =
                !has_new_values && !schemas.reshaped.contains_key(&after.write.dataset);
            before.digest.rows != after.digest.rows
                || is_unexplained && before.digest != after.digest
        }
        _ => true,
    };
    if let Some(Written { step, write, .. }) = pair[1].or(pair[0])
        && (is_reworded || old != new)
    {
        let change = notes.recomputed((&write.dataset, None), &step.place);
        change.sources_added.extend(&new - &old);
        change.sources_removed.extend(&old - &new);
    }
}
