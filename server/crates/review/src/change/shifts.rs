//! Statements that still run, and now put values where they don't belong.

use catchment_model::{Catalog, Certainty, Dataset, Flaw, Name, StepKind};
use foldhash::{HashMap, HashSet};

use super::lineage::{Value, Values, Written};
use super::schema::Schemas;
use super::{Concern, ConcernKind, Notes, Side};

fn datasets<'w>(written: &Written<'w>) -> impl Iterator<Item = &'w Dataset> {
    written.reads().chain([&written.write.dataset])
}

/// Whether a table that the statement uses has other columns now.
pub(super) fn rests_on_a_change(written: &Written, schemas: &Schemas) -> bool {
    datasets(written)
        .any(|table| schemas.reshaped.contains_key(table) || schemas.on_one_side.contains(table))
}

pub(super) fn check(
    [before, after]: [Written; 2],
    [old, new]: [&Values; 2],
    head: &Side,
    schemas: &Schemas,
    notes: &mut Notes,
) {
    let is_sure = |values: &Values| {
        let mut edges = values.iter().flat_map(|(_, _, lineage)| &lineage.sources);
        edges.all(|edge| edge.certainty != Certainty::Inferred)
    };
    if !(is_sure(old) && is_sure(new))
        || datasets(&after).any(|table| schemas.on_one_side.contains(table))
        || notes.has_struck(after.job, &after.step.place)
    {
        return;
    }
    let (target, place) = (&after.write.dataset, &after.step.place);
    let is_same = before.says_the_same(&after);
    if is_same && let Some((asset, message)) = silent_loss([before, after], head, schemas) {
        let concern = Concern::new(ConcernKind::DroppedColumn, place, asset, message);
        return notes.strike(after.job, concern);
    }
    let is_by_position = matches!(
        after.step.kind,
        StepKind::Insert | StepKind::Transfer | StepKind::Load
    );
    let mut shifted = match is_same {
        true => given_other_values(old, new, schemas),
        false if is_by_position => moved_values(old, new),
        false => Vec::new(),
    };
    // To put a value into the column that it is named for is a repair.
    shifted.retain(|(column, value, _)| value.sources.iter().map(|s| s.1).ne([*column]));
    let is_shuffled = |written: &Written| {
        let mut found = written.resolution.findings.iter();
        found.any(|f| f.flaw == Flaw::ShuffledColumns && written.step.place.contains(&f.place))
    };
    let Some((column, value, former)) = shifted.first() else {
        return;
    };
    if is_shuffled(&before) && !is_shuffled(&after) {
        return;
    }
    let what = match (former, value.sources.first()) {
        (Some(former), _) => format!("the value that went into `{former}`"),
        (None, Some((table, source))) => format!("`{table}.{source}`"),
        (None, None) => "a constant".to_owned(),
    };
    let others = match shifted.len() - 1 {
        0 => String::new(),
        1 => "; 1 more column shifts".to_owned(),
        more => format!("; {more} more columns shift"),
    };
    let message = format!("by position, `{target}.{column}` now takes {what}{others}");
    let asset = format!("{target}.{column}");
    notes.strike(
        after.job,
        Concern::new(ConcernKind::ShiftedColumns, place, asset, message),
    );
}

/// A lost column that the statement does not miss: a namesake stands in, or a copy by name skips it.
fn silent_loss(
    [before, after]: [Written; 2],
    head: &Side,
    schemas: &Schemas,
) -> Option<(String, String)> {
    let target = &after.write.dataset;
    let used = |written: &Written<'_>| -> Vec<_> {
        let values = written
            .write
            .columns
            .iter()
            .flat_map(|column| &column.sources);
        let values = values.map(|edge| &edge.source);
        values
            .chain(written.write.rows.iter().map(|edge| &edge.source))
            .cloned()
            .collect()
    };
    let (was_used, is_used) = (used(&before), used(&after));
    for source in &was_used {
        let Some(loss) = schemas.tell_loss(&source.dataset, &source.column) else {
            continue;
        };
        let mut namesakes = is_used.iter().filter(|other| other.column == source.column);
        if let Some(other) = namesakes.find(|other| !was_used.contains(other)) {
            return Some((
                source.to_string(),
                format!("{loss}, so here the name now means `{other}`"),
            ));
        }
    }
    let table = head.all.linker.definition(target)?;
    let mut unfilled: HashSet<_> = table.columns.iter().map(|c| &c.name).collect();
    for filled in &after.write.columns {
        unfilled.remove(&filled.column);
    }
    let columns = before.write.columns.iter();
    let mut emptied = columns.filter(|c| unfilled.contains(&c.column));
    emptied.find_map(|column| {
        let source = &column.sources.first()?.source;
        let loss = schemas.tell_loss(&source.dataset, &source.column)?;
        Some((
            source.to_string(),
            format!("{loss}, so nothing fills `{target}.{}`", column.column),
        ))
    })
}

/// A column, the value that it now takes, and the column that took it before.
type Shift<'v, 'w> = (&'w Name, &'v Value<'w>, Option<&'w Name>);

/// Each column with its value, and how many before it have an equal one, as all constants do.
fn ranked<'v, 'w>(values: &'v Values<'w>) -> Vec<(&'w Name, (&'v Value<'w>, usize))> {
    let mut counts = HashMap::<_, usize>::default();
    let rank = |(name, value, _): &'v (&'w Name, Value<'w>, _)| {
        let count = counts.entry(value).or_default();
        *count += 1;
        (*name, (value, *count))
    };
    values.iter().map(rank).collect()
}

/// For a statement that is as it was.
fn given_other_values<'v, 'w>(
    old: &'v Values<'w>,
    new: &'v Values<'w>,
    schemas: &Schemas,
) -> Vec<Shift<'v, 'w>> {
    let old = ranked(old);
    let homes: HashMap<_, _> = old.iter().map(|(name, value)| (*value, *name)).collect();
    let old: HashMap<_, _> = old.into_iter().collect();
    // `struct(*)` and its like take whatever columns there are.
    let only_follows = |was: &Value, is: &Value| {
        let came = |(table, column): &(&Dataset, &Name)| {
            schemas
                .reshaped
                .get(table)
                .is_some_and(|shape| shape.added.contains(*column))
        };
        !was.sources.is_disjoint(&is.sources)
            && was.sources != is.sources
            && is.sources.difference(&was.sources).all(came)
            && was
                .sources
                .difference(&is.sources)
                .all(|s| schemas.loss(s.0, s.1).is_some())
    };
    let differs = |(name, is): &(&Name, (&Value, usize))| {
        old.get(name)
            .is_some_and(|was| was != is && !only_follows(was.0, is.0))
    };
    let shifted = ranked(new).into_iter().filter(differs);
    shifted
        .map(|(name, is)| (name, is.0, homes.get(&is).copied()))
        .collect()
}

/// For a statement that was edited: values that have left a column which is still there for another.
fn moved_values<'v, 'w>(old: &'v Values<'w>, new: &'v Values<'w>) -> Vec<Shift<'v, 'w>> {
    let by_name = |values: &'v Values<'w>| -> HashMap<_, _> {
        values
            .iter()
            .map(|(name, value, _)| (*name, value))
            .collect()
    };
    let (was, is) = (by_name(old), by_name(new));
    let displaced = old.iter().filter(|(name, value, _)| {
        !value.sources.is_empty() && is.get(name).is_some_and(|now| *now != value)
    });
    let homes: HashMap<_, _> = displaced.map(|(name, value, _)| (value, *name)).collect();
    let changed = new
        .iter()
        .filter(|(name, value, _)| was.get(name) != Some(&value));
    changed
        .filter_map(|(name, value, _)| Some((*name, value, Some(*homes.get(value)?))))
        .collect()
}
