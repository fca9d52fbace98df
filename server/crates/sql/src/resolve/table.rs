//! From a table's name to its relation.

use std::rc::Rc;

use catchment_model::{Cause, Dataset, DatasetKind, Name, Severity};

use super::Resolver;
use super::flow::{Node, NodeId, Rows, Table, TableId};
use super::relation::{Holder, Output, Relation, Rowset};
use crate::problem::{Problem, Span};
use crate::syntax::ast::Path;
use crate::text::next_variable;

impl Resolver<'_, '_> {
    /// The stored table that a name means, or none if the name rests on a value that is not known.
    pub(super) fn dataset(&mut self, name: &Path) -> Option<Dataset> {
        let (catalog, schema, table) = match &name.parts[..] {
            [.., catalog, schema, table] => (Some(catalog), schema, table),
            [schema, table] => (None, schema, table),
            [table] => (None, &self.session.schema, table),
            [] => return None,
        };
        let source = match catalog {
            Some(catalog) => self.source_of(catalog),
            None => self.session.source.clone(),
        };
        let dataset = Dataset::table(
            source.unwrap_or_else(|| self.script.source.into()),
            schema.clone(),
            table.clone(),
        );
        let variable = [&dataset.schema, &dataset.name]
            .into_iter()
            .find_map(|part| Some(&part[next_variable(part)?]));
        if let Some(variable) = variable {
            let variable = variable[2..variable.len() - 1]
                .rsplit(':')
                .next()
                .unwrap_or_default();
            let message = format!(
                "the table's name `{dataset}` depends on a value that is not known: give it with `--var {variable}=…`"
            );
            self.report(Problem::error(Cause::UnknownVariable, name.span, message));
            return None;
        }
        Some(dataset)
    }

    pub(super) fn source_of(&self, catalog: &str) -> Option<Name> {
        let named = self
            .script
            .catalogs
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(catalog));
        named.map(|(_, source)| source.into())
    }

    pub(super) fn temporary(&mut self, name: &Path) -> Option<&mut Rowset> {
        self.session.temporary(&name.parts, self.dialect)
    }

    /// The rows that a name in `FROM` stands for, and its schema if it is a stored table.
    pub(super) fn table(&mut self, name: &Path) -> (Rowset, Name) {
        if let [bare] = &name.parts[..]
            && let Some(rowset) = self.cte(bare)
        {
            return (rowset, Name::default());
        }
        if let Some(rowset) = self.temporary(name) {
            let schema = name.parts.iter().rev().nth(1).cloned();
            return (rowset.clone(), schema.unwrap_or_default());
        }
        if name.last() == "dual" && name.parts.len() == 1 && !self.is_defined(name) {
            return (self.no_rows(Vec::new()), Name::default());
        }
        match self.dataset(name) {
            Some(dataset) => (self.scan(&dataset, name.span), dataset.schema),
            None => (
                self.no_rows(vec![Output::rest(Holder::Value(NodeId::CONSTANT))]),
                Name::default(),
            ),
        }
    }

    fn is_defined(&mut self, name: &Path) -> bool {
        self.dataset(name)
            .is_some_and(|dataset| self.job.tables.definition(&dataset).is_some())
    }

    pub(super) fn no_rows(&mut self, outputs: Vec<Output>) -> Rowset {
        Rowset {
            relation: Relation::new(outputs),
            rows: self.flow.rows_from([]),
        }
    }

    pub(super) fn scan(&mut self, dataset: &Dataset, span: Span) -> Rowset {
        let (table, relation) = self.stored_table(dataset, span);
        self.note_scan(dataset, span);
        self.lint.scans.push((table, span));
        Rowset {
            relation,
            rows: self.flow.add_rows(Rows {
                scan: Some((table, Vec::new())),
                ..Rows::default()
            }),
        }
    }

    pub(super) fn stored_table(
        &mut self,
        dataset: &Dataset,
        span: Span,
    ) -> (TableId, Rc<Relation>) {
        if let Some(known) = self.stored.get(dataset) {
            return known.clone();
        }
        let is_table = dataset.kind == DatasetKind::Table;
        let definition = is_table
            .then(|| self.job.tables.definition(dataset))
            .flatten();
        let table = self.flow.add_table(Table {
            dataset: dataset.clone(),
            definition: definition.clone(),
        });
        let outputs = match definition {
            Some(definition) if self.spend(definition.columns.len()) => {
                let stored = |(name, position): (&Name, u32)| {
                    Output::Named(
                        name.clone(),
                        self.flow.add(Node::Stored {
                            table,
                            column: name.clone(),
                            position: Some(position),
                        }),
                    )
                };
                definition
                    .columns
                    .iter()
                    .map(|column| &column.name)
                    .zip(0..)
                    .map(stored)
                    .collect()
            }
            _ => {
                if is_table && !self.job.tables.is_own(dataset) {
                    let message = format!(
                        "`{dataset}` has no definition, so its columns are inferred from their use"
                    );
                    self.report(Problem {
                        severity: Severity::Note,
                        ..Problem::warning(Cause::UnknownTable, span, message)
                    });
                }
                self.job.tables.note_unknown(dataset, &self.place(span));
                vec![Output::rest(Holder::Table(table))]
            }
        };
        let stored = (table, Relation::new(outputs));
        self.stored.insert(dataset.clone(), stored.clone());
        stored
    }

    /// What to call the holders of a relation's unknown columns in a message.
    pub(super) fn unknown_tables(&self, relation: &Relation) -> String {
        let mut names: Vec<String> = relation
            .unknowns()
            .take(8)
            .map(|unknown| match unknown.holder {
                Holder::Table(table) => format!("`{}`", self.flow[table].dataset),
                Holder::Value(_) => "a table or struct".to_owned(),
            })
            .collect();
        names.dedup();
        names.join(" and ")
    }
}
