//! The tables and columns that came, went or changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::{
    Catalog, Column, ColumnName, Dataset, Definition, Name, Origin, TableChange,
};
use foldhash::HashMap;

use super::{Action, Concern, ConcernKind, Notes, Side, types};

/// How the tables that differ do so.
#[derive(Default)]
pub(super) struct Schemas<'w> {
    pub gone: BTreeMap<&'w Dataset, Option<&'w Dataset>>,
    /// Those that are defined on both sides, with other columns or another order.
    pub reshaped: HashMap<&'w Dataset, Reshaped>,
    /// Those that are defined on one side only.
    pub on_one_side: BTreeSet<&'w Dataset>,
    /// The old and the new type of each column that has another now.
    pub retyped: HashMap<ColumnName, [Name; 2]>,
}

#[derive(Default)]
pub(super) struct Reshaped {
    /// Each column that is gone, with its new name if it has one.
    pub lost: HashMap<Name, Option<Name>>,
    pub added: BTreeSet<Name>,
}

impl Schemas<'_> {
    /// What a column of the base is called in the head.
    pub fn new_name<'n>(&'n self, table: &Dataset, column: &'n Name) -> &'n Name {
        let new = self.loss(table, column).and_then(Option::as_ref);
        new.unwrap_or(column)
    }

    pub fn loss(&self, table: &Dataset, column: &str) -> Option<&Option<Name>> {
        self.reshaped.get(table)?.lost.get(column)
    }

    /// "`t.a` was dropped", if it was.
    pub fn tell_loss(&self, table: &Dataset, column: &str) -> Option<String> {
        Some(match self.loss(table, column)? {
            Some(new) => format!("`{table}.{column}` is renamed to `{new}`"),
            None => format!("`{table}.{column}` is dropped"),
        })
    }
}

/// The tables that some job drops or renames, each with its new name.
fn withdrawn<'w>(side: &Side<'w>) -> BTreeMap<&'w Dataset, Option<&'w Dataset>> {
    let mut tables = BTreeMap::new();
    for (_, resolution) in side
        .all
        .jobs
        .iter()
        .filter(|(job, _)| !job.is_documentation)
    {
        // What a job makes with `AS SELECT` is there again after its next run.
        let stays_away = |table: &&Dataset| {
            let known = side.all.linker.definition(table);
            !table.is_scratch() && known.is_some_and(|table| table.origin == Origin::Ddl)
        };
        tables.extend(
            resolution
                .dropped
                .iter()
                .filter(stays_away)
                .map(|t| (t, None)),
        );
        for alteration in &resolution.alterations {
            if let TableChange::Rename { to } = &alteration.change {
                tables.insert(&alteration.dataset, Some(to));
            }
        }
    }
    tables
}

pub(super) fn compare<'w>(base: &Side<'w>, head: &Side<'w>, notes: &mut Notes) -> Schemas<'w> {
    let mut candidates = BTreeSet::new();
    for (_, resolution) in base.touched.iter().chain(&head.touched) {
        candidates.extend(resolution.definitions.iter().map(|table| &table.dataset));
        candidates.extend(resolution.alterations.iter().map(|change| &change.dataset));
        candidates.extend(&resolution.dropped);
    }
    let (long_gone, mut newly_gone) = (withdrawn(base), withdrawn(head));
    newly_gone.retain(|table, _| !long_gone.contains_key(table));
    let mut schemas = Schemas::default();
    let (mut added, mut removed) = (Vec::new(), Vec::new());
    for dataset in candidates {
        let after = head.all.linker.definition(dataset);
        let after = after.filter(|_| !newly_gone.contains_key(dataset));
        match (base.all.linker.definition(dataset), after) {
            (Some(before), Some(after)) => {
                compare_columns(dataset, &before, &after, &mut schemas, notes)
            }
            (Some(before), None) => removed.push((dataset, before)),
            (None, Some(after)) => added.push((dataset, after)),
            (None, None) => {}
        }
    }
    let one_sided = added.iter().chain(&removed).map(|(dataset, _)| *dataset);
    schemas.on_one_side.extend(one_sided);
    for (dataset, table) in removed {
        let stated = newly_gone.get(dataset).copied().flatten();
        let is_twin = |(name, other): &(&Dataset, Arc<Definition>)| match stated {
            Some(stated) => stated == *name,
            None => other.place.file == table.place.file && other.columns == table.columns,
        };
        let twin = added.iter().position(is_twin).map(|at| added.remove(at));
        let new_name = stated.or(twin.as_ref().map(|(name, _)| *name));
        match new_name {
            Some(new_name) => {
                let place = twin.as_ref().map_or(&table.place, |(_, twin)| &twin.place);
                let change = notes.change((new_name, None), Action::Renamed, place);
                (change.before, change.after) =
                    (Some(dataset.to_string()), Some(new_name.to_string()));
            }
            None => note_whole(&table, Action::Removed, notes),
        }
        if table.origin < Origin::Markdown {
            schemas.gone.insert(dataset, new_name);
        }
    }
    for (_, table) in added {
        note_whole(&table, Action::Added, notes);
    }
    schemas
}

fn note_whole(table: &Definition, action: Action, notes: &mut Notes) {
    let columns = table.columns.iter().map(|column| Some(&column.name));
    for column in columns.chain([None]) {
        notes.change((&table.dataset, column), action, &table.place);
    }
}

fn compare_columns<'w>(
    dataset: &'w Dataset,
    before: &Definition,
    after: &Definition,
    schemas: &mut Schemas<'w>,
    notes: &mut Notes,
) {
    if before.columns == after.columns {
        return;
    }
    let mut note = |column: &Column, action, values: [Option<String>; 2]| {
        let change = notes.change((dataset, Some(&column.name)), action, &after.place);
        [change.before, change.after] = values;
    };
    let type_of = |column: &Column| Some(column.data_type.to_string()).filter(|t| !t.is_empty());
    let pairs = paired(before, after);
    let mut shape = Reshaped::default();
    for (at, old) in before.columns.iter().enumerate() {
        if !pairs.contains_key(&at) {
            note(old, Action::Removed, [type_of(old), None]);
            shape.lost.insert(old.name.clone(), None);
        }
    }
    let kept: BTreeSet<_> = pairs.values().copied().collect();
    for (_, new) in after
        .columns
        .iter()
        .enumerate()
        .filter(|(at, _)| !kept.contains(at))
    {
        note(new, Action::Added, [None, type_of(new)]);
        shape.added.insert(new.name.clone());
    }
    let (mut is_reordered, mut narrowed) = (false, Vec::new());
    for ((&from, &to), &in_order) in pairs.iter().zip(&kept) {
        let (old, new) = (&before.columns[from], &after.columns[to]);
        if old.name != new.name {
            note(
                new,
                Action::Renamed,
                [old, new].map(|c| Some(c.name.to_string())),
            );
            shape.lost.insert(old.name.clone(), Some(new.name.clone()));
        }
        if to != in_order || old.is_partition != new.is_partition {
            note(
                new,
                Action::Moved,
                [from, to].map(|at| Some(format!("column {}", at + 1))),
            );
            is_reordered = true;
        }
        let spelling = |column: &Column| column.data_type.replace([' ', '`'], "");
        if spelling(old) != spelling(new) && type_of(old).and(type_of(new)).is_some() {
            note(new, Action::Retyped, [old, new].map(type_of));
            let types = [old, new].map(|column| column.data_type.clone());
            schemas
                .retyped
                .insert(dataset.column(new.name.clone()), types);
            narrowed
                .extend(types::is_narrowed(&old.data_type, &new.data_type).then_some((old, new)));
        }
    }
    for (old, new) in narrowed {
        let (name, from, to) = (
            dataset.column(new.name.clone()),
            &old.data_type,
            &new.data_type,
        );
        let message =
            format!("`{name}` narrows from {from} to {to}, so values may be cut or become NULL");
        notes.warnings.insert(Concern::new(
            ConcernKind::NarrowedType,
            &after.place,
            name,
            message,
        ));
    }
    if is_reordered || !shape.lost.is_empty() || !shape.added.is_empty() {
        schemas.reshaped.insert(dataset, shape);
    }
}

/// The position that each column has moved to. One is taken to be renamed where a new name of its
/// type follows the same column.
fn paired<'t>(before: &'t Definition, after: &'t Definition) -> BTreeMap<usize, usize> {
    let positions = |table: &'t Definition| -> HashMap<&Name, usize> {
        table.columns.iter().map(|c| &c.name).zip(0..).collect()
    };
    let (old_at, new_at) = (positions(before), positions(after));
    let mut pairs = BTreeMap::new();
    let mut next = 0;
    for (at, old) in before.columns.iter().enumerate() {
        let is_successor = |new: &&Column| {
            !old_at.contains_key(&new.name)
                && (new.data_type == old.data_type
                    || old.comment.is_some() && new.comment == old.comment)
        };
        let successor = || after.columns.get(next).filter(is_successor).map(|_| next);
        if let Some(to) = new_at.get(&old.name).copied().or_else(successor) {
            pairs.insert(at, to);
            next = to + 1;
        }
    }
    pairs
}
