//! Which column of its target each output of an insert goes to.

use catchment_model::{Cause, Dataset, Name, RowKind};

use super::Resolver;
use super::flow::{Effect, NodeId};
use super::relation::{Output, Relation, Rowset, by_position, is_default_name};
use super::scope::{Entry, Reach, Scope};
use super::step::{Destination, PendingWrite, grouped};
use crate::problem::Span;
use crate::syntax::ast::{Body, Insert, Path, Returning, Target, Upsert};
use crate::{Dialect, Operation};

pub type Assigned = Vec<(Name, NodeId)>;

impl Resolver<'_, '_> {
    /// Gives the rows of its `RETURNING`.
    pub(super) fn insert(&mut self, insert: &Insert) -> Rowset {
        let target = &insert.target;
        let result = self.query(&insert.query, None);
        let Some(destination) = self.destination(target) else {
            self.unwritten.push(result.rows);
            return self.no_rows(Vec::new());
        };
        let mut columns = self.inserted_columns(&destination, target, &result.relation);
        let inserted = Relation::new(
            columns
                .iter()
                .map(|(name, node)| Output::Named(name.clone(), *node))
                .collect(),
        );
        let name = target.alias.clone().unwrap_or_else(|| target.table.last());
        let mut scope = Scope::new(None, self.flow.rows_from([result.rows]));
        scope.entries.push(Entry::new(name, inserted, result.rows));
        if let Some(upsert) = &insert.upsert {
            let updated = self.upsert(upsert, insert, &scope);
            self.note_write(&destination, Operation::Update);
            columns.extend(updated);
        }
        let (overwrites, partitions) = (target.overwrites, target.partitions.clone());
        if !insert.returning.items.is_empty() {
            let untouched = self
                .columns_of(&destination, target.table.span)
                .unwrap_or_default()
                .into_iter();
            scope.entries[0].relation = Relation::new(
                untouched
                    .map(|name| Output::Named(name, NodeId::CONSTANT))
                    .collect(),
            );
        }
        let returned = self.returning(&insert.returning, 0, &columns, &mut scope);
        self.writes.push(PendingWrite {
            overwrites,
            partitions,
            ..PendingWrite::new(destination, columns, scope.rows)
        });
        returned
    }

    /// The rows that a statement gives back: those of the entry `changed`, with their new values.
    pub(super) fn returning(
        &mut self,
        returning: &Returning,
        changed: usize,
        assigned: &Assigned,
        scope: &mut Scope,
    ) -> Rowset {
        if returning.items.is_empty() {
            return Rowset {
                relation: Relation::new(Vec::new()),
                rows: scope.rows,
            };
        }
        let old = Entry {
            name: "deleted".into(),
            reach: Reach::Qualified,
            ..scope.entries[changed].clone()
        };
        let mut outputs = old.relation.outputs.clone();
        for (name, nodes) in grouped(assigned.clone()) {
            let output = Output::Named(name, self.flow.derive(Effect::IDENTITY, &nodes));
            match outputs
                .iter()
                .position(|other| other.name() == output.name())
            {
                Some(at) => outputs[at] = output,
                None => outputs.push(output),
            }
        }
        let new = Entry {
            name: "inserted".into(),
            relation: Relation::new(outputs),
            ..old.clone()
        };
        scope.entries[changed].relation = new.relation.clone();
        scope.entries[changed].is_used.set(true);
        scope.entries.extend([old, new]);
        let relation = Relation::new(self.items(&[], &returning.items, scope));
        if let Some(target) = &returning.into
            && let Some(destination) = self.destination(target)
        {
            let columns = self.inserted_columns(&destination, target, &relation);
            self.writes
                .push(PendingWrite::new(destination, columns, scope.rows));
        }
        Rowset {
            relation,
            rows: scope.rows,
        }
    }

    pub(super) fn destination(&mut self, target: &Target) -> Option<Destination> {
        match &target.directory {
            Some(location) => Some(Destination::Stored(Dataset::path(location))),
            None => self.table_destination(&target.table),
        }
    }

    pub(super) fn table_destination(&mut self, table: &Path) -> Option<Destination> {
        if self.temporary(table).is_some() {
            return Some(Destination::Temporary(table.clone()));
        }
        self.dataset(table).map(Destination::Stored)
    }

    /// The columns that an insert without a list fills, if they are known.
    pub(super) fn columns_of(
        &mut self,
        destination: &Destination,
        span: Span,
    ) -> Option<Vec<Name>> {
        match destination {
            Destination::Temporary(name) => {
                let relation = &self.temporary(name)?.relation;
                (!relation.is_open())
                    .then(|| relation.named().map(|(name, _)| name.clone()).collect())
            }
            Destination::Stored(dataset) => {
                let definition = self.job.tables.definition(dataset);
                if definition.is_none() {
                    self.stored_table(dataset, span);
                }
                Some(
                    definition?
                        .columns
                        .iter()
                        .filter(|column| !column.is_generated)
                        .map(|column| column.name.clone())
                        .collect(),
                )
            }
        }
    }

    pub(super) fn inserted_columns(
        &mut self,
        destination: &Destination,
        target: &Target,
        result: &Relation,
    ) -> Assigned {
        let span = target.table.span;
        if target.directory.is_some() {
            return self.columns_as_named(result, span);
        }
        let known = self.columns_of(destination, span);
        let (fixed, dynamic): (Vec<_>, Vec<_>) = target
            .partitions
            .iter()
            .partition(|partition| partition.value.is_some());
        let mut names = if target.columns.is_empty() {
            known.clone().unwrap_or_default()
        } else {
            target.columns.clone()
        };
        names.retain(|name| fixed.iter().all(|partition| partition.column != *name));
        let missing: Vec<_> = dynamic
            .iter()
            .filter(|partition| !names.contains(&partition.column))
            .collect();
        names.extend(
            missing
                .into_iter()
                .map(|partition| partition.column.clone()),
        );

        let mut columns = if target.by_name {
            self.columns_by_name(known.as_deref(), result, span)
        } else if known.is_none() && target.columns.is_empty() {
            self.guessed_columns(&names, result, target)
        } else {
            self.columns_by_position(names, result, target)
        };
        columns.extend(
            fixed
                .iter()
                .map(|partition| (partition.column.clone(), NodeId::CONSTANT)),
        );
        if known.is_some() {
            self.check_columns(
                destination,
                target
                    .columns
                    .iter()
                    .chain(target.partitions.iter().map(|partition| &partition.column)),
                span,
            );
        }
        columns
    }

    pub(super) fn check_columns<'n>(
        &mut self,
        destination: &Destination,
        names: impl Iterator<Item = &'n Name>,
        span: Span,
    ) {
        let Destination::Stored(dataset) = destination else {
            return;
        };
        let mut names = names.peekable();
        if names.peek().is_none() {
            return;
        }
        let (_, relation) = self.stored_table(dataset, span);
        for name in names.filter(|name| !relation.is_open() && relation.find(name).is_none()) {
            self.warn(
                Cause::UnknownColumn,
                span,
                format!("the definition of `{dataset}` has no column `{name}`"),
            );
        }
    }

    pub(super) fn columns_as_named(&mut self, result: &Relation, span: Span) -> Assigned {
        if result.is_open() {
            self.warn_of_star(result, span);
        }
        result
            .named()
            .map(|(name, node)| (name.clone(), node))
            .collect()
    }

    pub(super) fn columns_by_name(
        &mut self,
        known: Option<&[Name]>,
        result: &Relation,
        span: Span,
    ) -> Assigned {
        let Some(known) = known else {
            return self.columns_as_named(result, span);
        };
        let entry = Entry::new(
            Name::default(),
            Relation::new(result.outputs.clone()),
            self.flow.rows_from([]),
        );
        known
            .iter()
            .filter_map(|name| Some((name.clone(), self.column_of(&entry, name, span)?)))
            .collect()
    }

    fn columns_by_position(
        &mut self,
        names: Vec<Name>,
        result: &Relation,
        target: &Target,
    ) -> Assigned {
        let (given, span) = (result.outputs.len(), target.table.span);
        let may_stop_short =
            given == 0 || self.dialect == Dialect::Postgres && target.columns.is_empty();
        let fits =
            result.is_open() || given == names.len() || given < names.len() && may_stop_short;
        if result.is_open() {
            self.warn_of_star(result, span);
        } else if !fits {
            let message = format!(
                "`{}` takes {} columns here, but the statement gives {given}",
                target.table.parts.join("."),
                names.len()
            );
            self.warn(Cause::ColumnCount, span, message);
        }
        if fits {
            self.check_insert_order(&names, result, target);
        }
        let effect = if fits {
            Effect::IDENTITY
        } else {
            Effect::INFERRED
        };
        let nodes = by_position(&result.outputs, names.len());
        names
            .into_iter()
            .zip(nodes)
            .filter_map(|(name, node)| Some((name, self.flow.derive(effect, &[node?]))))
            .collect()
    }

    /// Into a table whose columns are not known, only dynamic partitions have a sure place: last.
    fn guessed_columns(
        &mut self,
        dynamic: &[Name],
        result: &Relation,
        target: &Target,
    ) -> Assigned {
        let last = result.outputs.iter().rev().map_while(Output::node);
        let mut partitions: Assigned = dynamic.iter().rev().cloned().zip(last).collect();
        partitions.reverse();
        let data = &result.outputs[..result.outputs.len() - partitions.len()];
        if data
            .iter()
            .any(|output| output.node() != Some(NodeId::CONSTANT))
        {
            let message = format!(
                "`{}` has no definition, so the names of its columns are taken from the select list",
                target.table.parts.join(".")
            );
            self.warn(Cause::UnknownTable, target.table.span, message);
        }
        let named = data
            .iter()
            .filter_map(|output| Some((output.name()?, output.node()?)));
        let named =
            named.filter(|(name, node)| !is_default_name(name) && *node != NodeId::CONSTANT);
        named
            .map(|(name, node)| (name.clone(), self.flow.derive(Effect::INFERRED, &[node])))
            .chain(partitions)
            .collect()
    }

    /// `inserted` holds the row that was to go in.
    fn upsert(&mut self, upsert: &Upsert, insert: &Insert, inserted: &Scope) -> Assigned {
        // MySQL also lets the assignments use the tables of the select.
        let selected = match &insert.query.body {
            Body::Select(select) if insert.query.with.is_empty() => {
                Some(self.scope_of(&select.from, None))
            }
            _ => None,
        };
        let (existing, _) = self.table(&insert.target.table);
        let new_row = Entry {
            name: upsert.row_alias.clone(),
            reach: Reach::Qualified,
            ..inserted.entries[0].clone()
        };
        let mut scope = Scope::new(selected.as_ref(), inserted.rows);
        scope.entries = vec![
            Entry::new(
                inserted.entries[0].name.clone(),
                existing.relation,
                existing.rows,
            ),
            new_row,
        ];
        self.decide(upsert.condition.as_slice(), RowKind::Filter, &scope);
        let assigned = upsert
            .assignments
            .iter()
            .flat_map(|assignment| self.assigned(assignment, &scope));
        let columns = assigned
            .map(|(column, node)| (column.last(), node))
            .collect();
        if scope.entries[0].is_used.get() {
            self.flow[scope.rows].upstream.push(existing.rows);
        }
        columns
    }
}
