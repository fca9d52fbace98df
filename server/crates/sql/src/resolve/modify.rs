//! `UPDATE`, `DELETE` and `MERGE`. The target is read only if one of its columns is used.

use catchment_model::{Cause, RowKind};

use super::Resolver;
use super::flow::NodeId;
use super::insert::Assigned;
use super::relation::{Relation, Rowset};
use super::scope::{Entry, Reach, Scope};
use super::step::{Destination, PendingWrite};
use crate::syntax::ast::{
    Action, ActionKind, Assignment, Expr, ItemKind, Join, Modify, Path, Sides, Source, Target,
};

/// A table whose rows a statement changes.
struct Changed<'m> {
    /// Its place among the entries of the scope.
    entry: usize,
    table: &'m Path,
    columns: Assigned,
}

impl Resolver<'_, '_> {
    /// Gives the rows of its `RETURNING`.
    pub(super) fn modify(&mut self, modify: &Modify) -> Rowset {
        let mut scope = self.scope_of(&modify.from, None);
        let mut tables = Vec::new();
        tables_of(&modify.from, &mut tables);
        let mut changed: Vec<Changed> = Vec::new();
        for target in &modify.targets {
            let is_meant = |(entry, table): (&Entry, &Option<&Path>)| {
                table.is_some_and(|table| table.parts.ends_with(&target.parts))
                    || target.parts[..] == [entry.name.clone()]
            };
            let by_alias = scope
                .entries
                .iter()
                .position(|entry| target.parts[..] == [entry.name.clone()]);
            let entry = by_alias.or_else(|| scope.entries.iter().zip(&tables).position(is_meant));
            self.note_changed(entry, &tables, &mut changed);
        }
        if changed.is_empty() && !modify.targets.is_empty() || modify.is_merge && changed.is_empty()
        {
            return Rowset {
                relation: Relation::new(Vec::new()),
                rows: scope.rows,
            };
        }
        let pruned = 0..scope.entries.len();
        modify
            .conditions
            .iter()
            .for_each(|condition| self.condition(condition, RowKind::Filter, &pruned, &scope));
        for action in &modify.actions {
            self.action(action, modify, &tables, &mut changed, &mut scope);
        }
        let returned = Relation::new(self.items(&[], &modify.returning, &mut scope));
        for Changed {
            entry,
            table,
            columns,
        } in changed
        {
            if !scope.entries[entry].is_used.get() {
                self.flow[scope.rows]
                    .upstream
                    .retain(|rows| *rows != scope.entries[entry].rows);
            }
            if let Some(destination) = self.table_destination(table) {
                self.check_columns(
                    &destination,
                    columns.iter().map(|column| &column.0),
                    table.span,
                );
                self.writes.push(PendingWrite {
                    destination,
                    overwrites: false,
                    partitions: Vec::new(),
                    columns,
                    rows: scope.rows,
                });
            }
        }
        Rowset {
            relation: returned,
            rows: scope.rows,
        }
    }

    /// The position among `changed` of the table at an entry.
    fn note_changed<'m>(
        &mut self,
        entry: Option<usize>,
        tables: &[Option<&'m Path>],
        changed: &mut Vec<Changed<'m>>,
    ) -> Option<usize> {
        let table = entry.and_then(|entry| Some((entry, (*tables.get(entry)?)?)));
        let Some((entry, table)) =
            table.filter(|(_, table)| table.parts.len() > 1 || self.cte(&table.last()).is_none())
        else {
            self.warn(
                Cause::UnsupportedSql,
                self.span,
                "the statement changes rows through a subquery or CTE, so its target is not known"
                    .to_owned(),
            );
            return None;
        };
        changed
            .iter()
            .position(|other| other.entry == entry)
            .or_else(|| {
                changed.push(Changed {
                    entry,
                    table,
                    columns: Vec::new(),
                });
                Some(changed.len() - 1)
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
                    if let Some(at) = self.note_changed(entry_with(column, scope), tables, changed)
                    {
                        changed[at].columns.push((column.last(), node));
                    }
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
                let target = Target {
                    table: changed[0].table.clone(),
                    columns: names.clone(),
                    ..Target::default()
                };
                self.table_destination(&target.table)
                    .map_or(Vec::new(), |destination| {
                        self.inserted_columns(&destination, &target, &inserted)
                    })
            }
            ActionKind::CopyByName(span) => {
                let destination: Option<Destination> = self.table_destination(changed[0].table);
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
        Some((entry, _)) => scope
            .entries
            .iter()
            .position(|other| std::ptr::eq(other, entry)),
        None => scope
            .entries
            .iter()
            .position(|entry| entry.relation.find(name).is_some())
            .or(Some(0)),
    }
}
