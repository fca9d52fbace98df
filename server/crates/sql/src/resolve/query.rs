//! Queries, set operations and `VALUES`.

use std::rc::Rc;

use catchment_model::{Cause, Name, RowKind};

use super::Resolver;
use super::flow::{Effect, NodeId};
use super::relation::{Holder, Output, Relation, Rowset, Unknown, by_position};
use super::scope::{Entry, Scope};
use crate::Dialect;
use crate::syntax::ast::{Body, Item, ItemKind, Query, SetBranch};

/// One output of a set operation, while its branches are gathered.
enum United {
    Named(Name, Vec<NodeId>),
    Rest(Unknown),
}

impl Resolver<'_, '_> {
    pub(super) fn query(&mut self, query: &Query, outer: Option<&Scope>) -> Rowset {
        if !self.depth_allows() {
            return self.no_rows(Vec::new());
        }
        self.depth += 1;
        self.enter_ctes(&query.with, outer);
        let mut result = self.body(&query.body, outer);
        if !query.order_by.is_empty() {
            result.rows = self.flow.rows_from([result.rows]);
            let mut scope = Scope::new(None, result.rows);
            scope.entries.push(Entry::new(
                Name::default(),
                result.relation.clone(),
                result.rows,
            ));
            // Older Hive sorts the last branch only, by names that the result may not have.
            let before = (self.problems.len(), self.is_whole);
            self.keys(
                &query.order_by,
                RowKind::Sort,
                &result.relation.outputs,
                &scope,
            );
            if self.job.access.is_none() {
                self.problems.truncate(before.0);
                self.is_whole = before.1;
            }
        }
        self.leave_ctes(&query.with);
        self.depth -= 1;
        result
    }

    pub(super) fn body(&mut self, body: &Body, outer: Option<&Scope>) -> Rowset {
        match body {
            Body::Select(select) => self.select(select, outer),
            Body::Values(rows) => self.listed_rows(rows, outer),
            Body::Nested(query) => self.query(query, outer),
            Body::Set(first, branches) => {
                let first = self.body(first, outer);
                self.set_operations(first, branches, outer)
            }
            Body::Insert(inserts) => {
                let returned = inserts
                    .iter()
                    .map(|insert| self.insert(insert))
                    .reduce(|_, last| last);
                returned.unwrap_or_else(|| self.no_rows(Vec::new()))
            }
            Body::Modify(modify) => self.modify(modify),
        }
    }

    fn listed_rows(&mut self, rows: &[Vec<Item>], outer: Option<&Scope>) -> Rowset {
        let scope = Scope::new(outer, self.flow.rows_from([]));
        let mut columns: Vec<United> = Vec::new();
        for (at, item) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            let ItemKind::Value(expr, alias) = &item.kind else {
                continue;
            };
            let node = self.written_value(expr, item.span, &scope);
            match columns.get_mut(at) {
                Some(United::Named(_, nodes)) => nodes.push(node),
                _ => columns.push(United::Named(
                    alias.clone().unwrap_or_else(|| self.listed_column_name(at)),
                    vec![node],
                )),
            }
        }
        Rowset {
            relation: self.unite(columns),
            rows: scope.rows,
        }
    }

    fn listed_column_name(&self, at: usize) -> Name {
        match self.dialect {
            Dialect::Postgres | Dialect::Snowflake => format!("column{}", at + 1),
            Dialect::Trino => format!("_col{at}"),
            Dialect::MySql | Dialect::StarRocks => format!("column_{at}"),
            _ => format!("col{}", at + 1),
        }
        .into()
    }

    pub(super) fn set_operations(
        &mut self,
        first: Rowset,
        branches: &[SetBranch],
        outer: Option<&Scope>,
    ) -> Rowset {
        let rows = self.flow.rows_from([first.rows]);
        let start = |output: &Output| match output {
            Output::Named(name, node) => United::Named(name.clone(), vec![*node]),
            Output::Rest(unknown) => United::Rest(Unknown::clone(unknown)),
        };
        let mut columns: Vec<United> = first.relation.outputs.iter().map(start).collect();
        for branch in branches {
            let Rowset {
                relation,
                rows: branch_rows,
            } = self.body(&branch.body, outer);
            self.flow[rows].upstream.push(branch_rows);
            if !self.spend(columns.len() + relation.outputs.len()) {
                break;
            } else if !branch.gives_values {
                relation
                    .named()
                    .for_each(|(_, node)| self.flow.decide(rows, node, RowKind::Filter));
            } else if branch.by_name {
                self.add_by_name(&mut columns, &relation);
            } else {
                self.add_by_position(&mut columns, &relation, &first.relation, branch);
            }
        }
        Rowset {
            relation: self.unite(columns),
            rows,
        }
    }

    fn add_by_position(
        &mut self,
        columns: &mut [United],
        branch: &Relation,
        first: &Relation,
        operator: &SetBranch,
    ) {
        let is_alike = |(column, output): (&United, &Output)| {
            matches!(column, United::Rest(_)) == matches!(output, Output::Rest(_))
        };
        let is_open = first.is_open() || branch.is_open();
        if is_open {
            let tables = self.unknown_tables(if branch.is_open() { branch } else { first });
            self.warn(Cause::UnknownTable, operator.span, format!("the branches can't be matched in full, since the columns of {tables} are not known"));
        } else if columns.len() != branch.outputs.len() {
            let message = format!(
                "one branch has {} columns and another {}",
                columns.len(),
                branch.outputs.len()
            );
            self.warn(Cause::ColumnCount, operator.span, message);
        }
        if columns.len() == branch.outputs.len()
            && columns.iter().zip(&branch.outputs).all(is_alike)
        {
            self.check_union_order(first, branch, operator.span);
            for pair in columns.iter_mut().zip(&branch.outputs) {
                match pair {
                    (United::Named(_, nodes), Output::Named(_, node)) => nodes.push(*node),
                    (United::Rest(unknown), Output::Rest(other)) => {
                        self.spend(other.united.len());
                        unknown
                            .united
                            .extend(other.united.iter().chain([&other.holder]));
                    }
                    _ => {}
                }
            }
            return;
        }
        // Only the columns before the first unknown ones of either side have a sure position.
        let sure = columns.iter_mut().map_while(|column| match column {
            United::Named(_, nodes) => Some(nodes),
            United::Rest(_) => None,
        });
        let count = if first.is_open() {
            branch.outputs.iter().map_while(Output::node).count()
        } else {
            first.outputs.len()
        };
        for (nodes, node) in sure.zip(by_position(&branch.outputs, count)) {
            let effect = if is_open {
                Effect::IDENTITY
            } else {
                Effect::INFERRED
            };
            nodes.extend(node.map(|node| self.flow.derive(effect, &[node])));
        }
    }

    fn add_by_name(&mut self, columns: &mut Vec<United>, branch: &Relation) {
        if branch.is_open() {
            self.warn_of_star(branch, self.span);
        }
        let position = |(at, column): (usize, &United)| match column {
            United::Named(name, _) => Some((name.clone(), at)),
            United::Rest(_) => None,
        };
        let positions: foldhash::HashMap<Name, usize> =
            columns.iter().enumerate().filter_map(position).collect();
        for (name, node) in branch.named() {
            match positions.get(name).map(|at| &mut columns[*at]) {
                Some(United::Named(_, nodes)) => nodes.push(node),
                _ => columns.push(United::Named(name.clone(), vec![node])),
            }
        }
    }

    fn unite(&mut self, columns: Vec<United>) -> Rc<Relation> {
        let outputs = columns.into_iter().map(|column| match column {
            United::Named(name, nodes) => {
                Output::Named(name, self.flow.derive(Effect::IDENTITY, &nodes))
            }
            United::Rest(mut unknown) => {
                unknown.united.sort();
                unknown.united.dedup();
                unknown
                    .united
                    .retain(|other: &Holder| *other != unknown.holder);
                Output::Rest(Rc::new(unknown))
            }
        });
        Relation::new(outputs.collect())
    }

    /// Gives the first columns the names of a list such as `t (a, b)`.
    pub(super) fn renamed(&mut self, rowset: Rowset, names: &[Name]) -> Rowset {
        if names.is_empty() {
            return rowset;
        }
        let outputs = &rowset.relation.outputs;
        self.spend(outputs.len());
        let kept = if rowset.relation.is_open() {
            self.warn_of_star(&rowset.relation, self.span);
            &[]
        } else {
            outputs.get(names.len()..).unwrap_or_default()
        };
        let named = names
            .iter()
            .zip(by_position(outputs, names.len()))
            .map(|(name, node)| Output::Named(name.clone(), node.unwrap_or(NodeId::CONSTANT)));
        Rowset {
            relation: Relation::new(named.chain(kept.iter().cloned()).collect()),
            rows: rowset.rows,
        }
    }
}
