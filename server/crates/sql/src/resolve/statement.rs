//! What each kind of statement does to the job.

use catchment_model::{Cause, Dataset, DatasetKind, Name, Step, StepKind, TableChange};

use super::Resolver;
use super::flow::NodeId;
use super::relation::{Output, Relation, by_position};
use super::step::{Destination, PendingWrite};
use crate::Dialect;
use crate::syntax::ast::{AlterAction, Load, LoadSource, Path, Query, Statement};

impl Resolver<'_, '_> {
    pub fn statement(mut self, statement: &Statement) {
        let kind = self.take(statement);
        self.log_access(statement);
        if let Some(step) = self.step(kind) {
            self.check_step(&step);
            self.job.push_step(step);
        }
        self.finish();
    }

    /// The step of copying a query's rows to `target`, and whether all its columns are known.
    pub fn transfer(mut self, query: &Query, target: Dataset) -> Option<(Step, bool)> {
        let result = self.query(query, None);
        let columns = self.columns_as_named(&result.relation, self.span);
        self.writes.push(PendingWrite::new(
            Destination::Stored(target),
            columns,
            result.rows,
        ));
        let step = self.step(StepKind::Transfer);
        self.finish();
        Some((step?, !result.relation.is_open()))
    }

    fn finish(self) {
        self.job.work += self.work;
        let problems = self.refusal.map_or(self.problems, |refusal| vec![refusal]);
        problems
            .into_iter()
            .for_each(|problem| self.job.report(problem.locate(self.text, self.script)));
        self.session.return_flow(self.flow);
    }

    /// Gives the kind of step that the statement is, if it reads or writes anything.
    fn take(&mut self, statement: &Statement) -> StepKind {
        match statement {
            Statement::Inert => {}
            Statement::Branch => self.session.has_branched = true,
            Statement::Truncate { tables, is_whole } => {
                if *is_whole && !self.session.has_branched {
                    tables.iter().for_each(|table| self.empty_temporary(table));
                }
            }
            Statement::Unread(what) => self.warn(
                Cause::OpaqueCode,
                self.span,
                format!("{what} is not read, so its lineage is missing"),
            ),
            Statement::Use(schema) => {
                self.session.schema = schema.last();
                if let [catalog, _] = &schema.parts[..] {
                    self.session.source = self.source_of(catalog);
                }
            }
            Statement::Assign(names, query) => {
                let result = self.query(query, None);
                self.unwritten.push(result.rows);
                for (name, node) in names
                    .iter()
                    .zip(by_position(&result.relation.outputs, names.len()))
                {
                    self.session
                        .set_variable(name, node.unwrap_or(NodeId::CONSTANT), result.rows);
                }
            }
            Statement::Query(query) => {
                let rows = self.query(query, None).rows;
                if self.writes.is_empty() && self.temporary_rows.is_empty() {
                    self.unwritten.push(rows);
                }
                return if self.writes.is_empty() {
                    StepKind::Query
                } else {
                    StepKind::CreateTable
                };
            }
            Statement::Change(kind, query) => {
                let rows = self.query(query, None).rows;
                if self.writes.is_empty() {
                    self.unwritten.push(rows);
                }
                return *kind;
            }
            Statement::Create(create) => {
                self.create(create);
                return if create.is_view {
                    StepKind::CreateView
                } else {
                    StepKind::CreateTable
                };
            }
            Statement::CreateFunction(name) => drop(self.job.functions.insert(name.clone())),
            Statement::Alter(table, actions) => {
                actions.iter().for_each(|action| self.alter(table, action))
            }
            Statement::Rename(pairs) => pairs.iter().for_each(|(from, to)| self.rename(from, to)),
            Statement::Drop(tables) => tables.iter().for_each(|table| self.drop_table(table)),
            Statement::Load(loads) => {
                loads.iter().for_each(|load| self.load(load));
                return StepKind::Load;
            }
        }
        StepKind::Query
    }

    fn empty_temporary(&mut self, table: &Path) {
        let rows = self.flow.rows_from([]);
        let Some(temporary) = self.temporary(table) else {
            return;
        };
        let outputs = temporary
            .relation
            .outputs
            .iter()
            .map(|output| match output {
                Output::Named(name, _) => Output::Named(name.clone(), NodeId::CONSTANT),
                rest => rest.clone(),
            });
        temporary.relation = Relation::new(outputs.collect());
        temporary.rows = rows;
    }

    fn alter(&mut self, table: &Path, action: &AlterAction) {
        match action {
            AlterAction::RenameTo(new) => self.rename(table, new),
            AlterAction::SwapWith(other) => {
                if let (Some(a), Some(b)) = (self.dataset(table), self.dataset(other))
                    && self.spend(self.job.work_to_rename(&a) + self.job.work_to_rename(&b))
                {
                    let place = self.place(self.span);
                    self.job.swap(&a, &b, place);
                }
            }
            AlterAction::Change(change) => {
                if let Some(temporary) = self.temporary(table) {
                    temporary.relation =
                        Relation::new(changed_outputs(temporary.relation.outputs.clone(), change));
                } else if let Some(dataset) = self.dataset(table) {
                    let place = self.place(self.span);
                    self.job.tables.alter(&dataset, change.clone(), place);
                }
            }
        }
    }

    fn rename(&mut self, from: &Path, to: &Path) {
        if let Some(temporary) = self.session.remove_temporary(&from.parts, self.dialect) {
            return self.session.set_temporary(&to.parts, temporary);
        }
        let (Some(old), Some(mut new)) = (self.dataset(from), self.dataset(to)) else {
            return;
        };
        // Hive and MySQL move the table into the current schema; the others leave it where it is.
        if to.parts.len() == 1
            && !matches!(
                self.dialect,
                Dialect::Hive | Dialect::Impala | Dialect::MySql | Dialect::ClickHouse
            )
        {
            new = Dataset {
                name: new.name,
                ..old.clone()
            };
        }
        if !self.spend(self.job.work_to_rename(&old)) {
            return;
        }
        let place = self.place(self.span);
        self.job.rename(&old, &new, place);
    }

    /// A stored table keeps its definition and its edges: jobs drop what they are about to make again.
    fn drop_table(&mut self, table: &Path) {
        let is_known = table.parts.iter().all(|part| !part.contains("${"));
        if self
            .session
            .remove_temporary(&table.parts, self.dialect)
            .is_none()
            && is_known
            && let Some(dataset) = self.dataset(table)
        {
            self.job.note_drop(dataset);
        }
    }

    fn load(&mut self, load: &Load) {
        let scans = load.from.iter().map(|source| match source {
            LoadSource::Files(location) => Dataset::path(location),
            LoadSource::Topic(topic) => Dataset {
                kind: DatasetKind::Topic,
                ..Dataset::table("kafka", Name::default(), topic)
            },
        });
        let scans: Vec<_> = scans
            .map(|dataset| self.scan(&dataset, self.span).rows)
            .collect();
        let rows = self.flow.rows_from(scans);
        if let Some(destination) = self.destination(&load.target) {
            self.columns_of(&destination, load.target.table.span);
            let (overwrites, partitions) = (load.target.overwrites, load.target.partitions.clone());
            // The files' fields have no names yet: they are matched to these by position.
            let columns = load
                .target
                .columns
                .iter()
                .map(|name| (name.clone(), NodeId::CONSTANT))
                .collect();
            self.writes.push(PendingWrite {
                overwrites,
                partitions,
                ..PendingWrite::new(destination, columns, rows)
            });
        }
    }
}

/// A temporary table's columns after `ALTER TABLE`.
fn changed_outputs(mut outputs: Vec<Output>, change: &TableChange) -> Vec<Output> {
    match change {
        TableChange::AddColumn { column, .. } => {
            outputs.push(Output::Named(column.name.clone(), NodeId::CONSTANT))
        }
        TableChange::DropColumn { name } => outputs.retain(|output| output.name() != Some(name)),
        TableChange::ChangeColumn {
            old_name, column, ..
        } => {
            if let Some(Output::Named(name, _)) = outputs
                .iter_mut()
                .find(|output| output.name() == Some(old_name))
            {
                *name = column.name.clone();
            }
        }
        TableChange::ReplaceColumns { columns } => {
            let nodes = outputs
                .iter()
                .map_while(Output::node)
                .chain(std::iter::repeat(NodeId::CONSTANT));
            outputs = columns
                .iter()
                .zip(nodes)
                .map(|(column, node)| Output::Named(column.name.clone(), node))
                .collect();
        }
        TableChange::SetComment { .. }
        | TableChange::SetLocation { .. }
        | TableChange::Rename { .. } => {}
    }
    outputs
}
