//! `UPDATE`, `DELETE` and `MERGE`. The target is read only if one of its columns is used.

use catchment_model::{Cause, Name, RowKind};

use super::Resolver;
use super::flow::NodeId;
use super::insert::Assigned;
use super::relation::{Relation, Rowset};
use super::scope::{Reach, Scope};
use super::step::{Destination, PendingWrite};
use crate::syntax::ast::{
    Action, ActionKind, Assignment, Expr, ItemKind, Join, Modify, Path, Sides, Source, Target,
};

/// A relation whose rows a statement changes.
struct Changed<'m> {
    /// Its place among the entries of the scope.
    entry: usize,
    /// None for a subquery or CTE, through which its table is changed.
    table: Option<&'m Path>,
    columns: Assigned,
}

impl Resolver<'_, '_> {
    /// Gives the rows of its `RETURNING`.
    pub(super) fn modify(&mut self, modify: &Modify) -> Rowset {
        let mut scope = self.scope_of(&modify.from, None);
        if self.refusal.is_some() {
            return self.no_rows(Vec::new());
        }
        let mut tables = Vec::new();
        tables_of(&modify.from, &mut tables);
        let mut changed: Vec<Changed> = Vec::new();
        for target in &modify.targets {
            let by_alias = scope
                .entries
                .iter()
                .position(|entry| target.parts[..] == [entry.name.clone()]);
            let by_name = || {
                tables.iter().position(|table| {
                    table.is_some_and(|table| table.parts.ends_with(&target.parts))
                })
            };
            self.note_changed(
                by_alias.or_else(by_name).unwrap_or(0),
                &tables,
                &mut changed,
            );
        }
        let pruned = 0..scope.entries.len();
        modify
            .conditions
            .iter()
            .for_each(|condition| self.condition(condition, RowKind::Filter, &pruned, &scope));
        for action in &modify.actions {
            self.action(action, modify, &tables, &mut changed, &mut scope);
        }
        let entries = scope.entries.clone();
        let returned = match changed.first() {
            Some(first) => {
                self.returning(&modify.returning, first.entry, &first.columns, &mut scope)
            }
            None => self.no_rows(Vec::new()),
        };
        for Changed {
            entry,
            table,
            columns,
        } in changed
        {
            if table.is_some() && !scope.entries[entry].is_used.get() {
                self.flow[scope.rows]
                    .upstream
                    .retain(|rows| *rows != entries[entry].rows);
            }
            let write = match table {
                Some(table) => self
                    .table_destination(table)
                    .map(|destination| (destination, columns)),
                None => self.through(&entries[entry].relation, columns),
            };
            if let Some((destination, columns)) = write {
                self.check_columns(
                    &destination,
                    columns.iter().map(|column| &column.0),
                    self.span,
                );
                self.note_change(&destination, modify);
                self.writes.push(PendingWrite {
                    changes_rows: true,
                    ..PendingWrite::new(destination, columns, scope.rows)
                });
            }
        }
        returned
    }

    /// The table, and its columns, that assignments to a subquery's columns go to.
    fn through(
        &mut self,
        subquery: &Relation,
        columns: Assigned,
    ) -> Option<(Destination, Assigned)> {
        let behind = |name: &Name| self.flow.stored(subquery.find(name)?);
        let first = match columns.first() {
            Some((name, _)) => behind(name),
            None => subquery.named().find_map(|(name, _)| behind(name)),
        };
        let write = first.and_then(|(table, _)| {
            let stored = |(name, node): &(Name, NodeId)| {
                behind(name)
                    .filter(|(other, _)| *other == table)
                    .map(|(_, column)| (column.clone(), *node))
            };
            Some((
                Destination::Stored(table.clone()),
                columns.iter().map(stored).collect::<Option<_>>()?,
            ))
        });
        if write.is_none() {
            self.warn(
                Cause::UnsupportedSql,
                self.span,
                "it is not known which table the statement changes through its subquery".to_owned(),
            );
        }
        write
    }

    /// The position among `changed` of the relation at an entry.
    fn note_changed<'m>(
        &mut self,
        entry: usize,
        tables: &[Option<&'m Path>],
        changed: &mut Vec<Changed<'m>>,
    ) -> usize {
        changed
            .iter()
            .position(|other| other.entry == entry)
            .unwrap_or_else(|| {
                let table = tables[entry]
                    .filter(|table| table.parts.len() > 1 || self.cte(&table.last()).is_none());
                changed.push(Changed {
                    entry,
                    table,
                    columns: Vec::new(),
                });
                changed.len() - 1
            })
    }

    fn action<'m>(
        &mut self,
        action: &Action,
        modify: &Modify,
        tables: &[Option<&'m Path>],
        changed: &mut Vec<Changed<'m>>,
        scope: &mut Scope,
    ) {
        if modify.is_merge {
            for (at, entry) in scope.entries.iter_mut().enumerate() {
                let has_row =
                    action.sees == Sides::Both || (at == 0) == (action.sees == Sides::Target);
                entry.reach = if has_row {
                    Reach::Any
                } else {
                    Reach::Qualified
                };
            }
        }
        self.decide(&action.conditions, RowKind::Filter, scope);
        let mut columns = match &action.kind {
            ActionKind::Delete => return,
            ActionKind::Assign(assignments) if modify.targets.is_empty() => {
                for (column, node) in assignments
                    .iter()
                    .flat_map(|assignment| self.assigned(assignment, scope))
                    .collect::<Vec<_>>()
                {
                    let at =
                        self.note_changed(entry_with(column, scope).unwrap_or(0), tables, changed);
                    changed[at].columns.push((column.last(), node));
                }
                return;
            }
            ActionKind::Assign(assignments) => {
                let target = &scope.entries[changed[0].entry];
                let assigned = assignments
                    .iter()
                    .flat_map(|assignment| self.assigned(assignment, scope));
                // `SET address.city = …` changes the column `address`.
                let is_field = |column: &Path| {
                    column.parts[0] != target.name
                        && target.relation.find(&column.parts[0]).is_some()
                };
                assigned
                    .map(|(column, node)| {
                        (
                            if is_field(column) {
                                column.parts[0].clone()
                            } else {
                                column.last()
                            },
                            node,
                        )
                    })
                    .collect()
            }
            ActionKind::Insert(names, values) => {
                let inserted = Relation::new(self.items(&[], values, scope));
                let table = changed[0].table.cloned().unwrap_or_default();
                let target = Target {
                    table,
                    columns: names.clone(),
                    ..Target::default()
                };
                match self.table_destination(&target.table) {
                    Some(destination) => self.inserted_columns(&destination, &target, &inserted),
                    None => names
                        .iter()
                        .cloned()
                        .zip(inserted.named().map(|(_, node)| node))
                        .collect(),
                }
            }
            ActionKind::CopyByName(span) => {
                let destination = changed[0]
                    .table
                    .and_then(|table| self.table_destination(table));
                let known =
                    destination.and_then(|destination| self.columns_of(&destination, *span));
                let source = Relation::new(self.all_outputs(scope, 1));
                self.columns_by_name(known.as_deref(), &source, *span)
            }
        };
        changed[0].columns.append(&mut columns);
    }

    pub(super) fn assigned<'a>(
        &mut self,
        assignment: &'a Assignment,
        scope: &Scope,
    ) -> Vec<(&'a Path, NodeId)> {
        let ItemKind::Value(value, _) = &assignment.value.kind else {
            return Vec::new();
        };
        let (columns, span) = (&assignment.columns, assignment.value.span);
        let nodes = match value {
            Expr::Tuple(members) if columns.len() > 1 => members
                .iter()
                .map(|member| self.written_value(member, span, scope))
                .collect(),
            Expr::Subquery(query) if columns.len() > 1 => {
                self.subquery_values(query, scope).to_vec()
            }
            _ => vec![self.written_value(value, span, scope); columns.len()],
        };
        columns.iter().zip(nodes).collect()
    }
}

/// For each entry that these joins make, the name of its table if it is one.
fn tables_of<'m>(joins: &'m [Join], tables: &mut Vec<Option<&'m Path>>) {
    for join in joins {
        match &join.factor.source {
            Source::Joins(inner) if join.factor.alias.name.is_none() => tables_of(inner, tables),
            Source::Table(name) => tables.push(Some(name)),
            _ => tables.push(None),
        }
    }
}

/// The entry that an assignment of MySQL's many-table `UPDATE` goes to.
fn entry_with(column: &Path, scope: &Scope) -> Option<usize> {
    let (name, qualifier) = column.parts.split_last()?;
    match scope.qualified_by(qualifier) {
        Some((entry, _)) => scope.position(entry),
        None => scope
            .entries
            .iter()
            .position(|entry| entry.relation.find(name).is_some()),
    }
}
