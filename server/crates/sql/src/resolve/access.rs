//! Keeps the job's access log, when it has one.

use catchment_model::{Cause, Dataset, Name, TableChange};

use super::Resolver;
use super::flow::NodeId;
use super::relation::{Output, Relation};
use super::step::Destination;
use crate::Dialect;
use crate::access::{Operation, Scan};
use crate::problem::Span;
use crate::syntax::ast::{ActionKind, AlterAction, Create, Modify, Path, Statement};
use crate::views::ViewText;

/// Those in which a table keeps files of its own. Any other may be a window on another system.
const FILE_FORMATS: [&str; 12] = [
    "avro",
    "csv",
    "delta",
    "hive",
    "hudi",
    "iceberg",
    "json",
    "orc",
    "parquet",
    "rcfile",
    "sequencefile",
    "textfile",
];

impl Resolver<'_, '_> {
    pub(super) fn note_used(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        if self.job.access.is_some() {
            self.used.extend(nodes);
        }
    }

    pub(super) fn note_outputs(&mut self, outputs: &[Output]) {
        self.note_used(outputs.iter().filter_map(Output::node));
    }

    /// Within an expression of `ORDER BY`, some engines take a column before an alias of its name.
    pub(super) fn note_hidden_by(&mut self, alias: NodeId, columns: &[NodeId]) {
        let is_it = |column: &NodeId| self.flow.stored(*column) == self.flow.stored(alias);
        if self.dialect != Dialect::ClickHouse && !columns.iter().any(is_it) {
            self.note_used(columns.iter().copied());
        }
    }

    pub(super) fn note_select(&mut self, keyword: Span) {
        if let Some(log) = &mut self.job.access {
            log.selects.insert(keyword.start);
        }
    }

    pub(super) fn note_local_name(&mut self, name: Name) {
        if let Some(log) = &mut self.job.access {
            log.local_names.insert(name);
        }
    }

    pub(super) fn note_scan(&mut self, dataset: &Dataset, name: Span) {
        if self.job.access.is_none() {
            return;
        }
        let plain = &self.parsed.plain_tables;
        let has_alias = plain
            .binary_search_by_key(&name.start, |table| table.0.start)
            .ok()
            .map(|at| plain[at].1);
        let scan = Scan {
            dataset: dataset.clone(),
            definition: self.job.tables.definition(dataset),
            name: self.text.in_script(name, self.script.text),
            has_alias,
        };
        if let Some(log) = &mut self.job.access {
            log.add(dataset, Operation::Select, None);
            log.scans.push(scan);
        }
    }

    pub(super) fn note_view(&mut self, create: &Create, result: &Relation) {
        if self.job.access.is_none() || !create.is_view || create.is_temporary {
            return;
        }
        let text = self.dataset(&create.table).map(|view| ViewText {
            view,
            place: self.place(self.span),
            query: self.text.in_script(create.query_span, self.script.text),
            outputs: result.named().map(|(name, _)| name.clone()).collect(),
        });
        if let Some(log) = &mut self.job.access {
            log.views.extend(text);
        }
    }

    pub(super) fn note_write(&mut self, destination: &Destination, operation: Operation) {
        if let (Some(log), Destination::Stored(dataset)) = (&mut self.job.access, destination) {
            log.add(dataset, operation, None);
        }
    }

    pub(super) fn note_change(&mut self, destination: &Destination, modify: &Modify) {
        for action in &modify.actions {
            let operations: &[_] = match action.kind {
                ActionKind::Delete => &[Operation::Delete],
                ActionKind::Assign(_) => &[Operation::Update],
                ActionKind::Insert(..) => &[Operation::Insert],
                ActionKind::CopyByName(_) => &[Operation::Insert, Operation::Update],
            };
            operations
                .iter()
                .for_each(|operation| self.note_write(destination, *operation));
        }
    }

    /// Logs a statement once it is resolved.
    pub(super) fn log_access(&mut self, statement: &Statement) {
        if self.job.access.is_none() {
            return;
        }
        let on = |tables: &[Path], operation: Operation| {
            tables
                .iter()
                .map(|table| (table.clone(), operation))
                .collect()
        };
        let moved = |from: &Path, to: &Path| {
            [
                (from.clone(), Operation::Alter),
                (to.clone(), Operation::Create),
            ]
        };
        let named: Vec<(Path, Operation)> = match statement {
            Statement::Use(_)
            | Statement::Query(_)
            | Statement::Change(..)
            | Statement::Load(_)
            | Statement::Unread(_) => Vec::new(),
            Statement::Create(create) => [(create.table.clone(), Operation::Create)]
                .into_iter()
                .chain(create.like.clone().map(|model| (model, Operation::Select)))
                .collect(),
            Statement::Drop(tables) => on(tables, Operation::Drop),
            Statement::Truncate { tables, .. } => on(tables, Operation::Delete),
            Statement::Rename(pairs) => pairs
                .iter()
                .flat_map(|(from, to)| moved(from, to))
                .collect(),
            Statement::Alter(table, actions) => {
                let others = actions.iter().flat_map(|action| match action {
                    AlterAction::Change(_) => Vec::new(),
                    AlterAction::RenameTo(new) => moved(table, new).into(),
                    AlterAction::SwapWith(other) => vec![(other.clone(), Operation::Alter)],
                });
                others.chain([(table.clone(), Operation::Alter)]).collect()
            }
            Statement::Inert
            | Statement::Branch
            | Statement::CreateFunction(_)
            | Statement::Assign(..) => {
                return self.warn(
                    Cause::UnsupportedSql,
                    self.span,
                    "it is not known what access this kind of statement needs".to_owned(),
                );
            }
        };
        for (table, operation) in named {
            if let Some(destination) = self.table_destination(&table) {
                self.note_write(&destination, operation);
            }
        }
        self.log_storage(statement);
        self.log_columns(matches!(
            statement,
            Statement::Query(_) | Statement::Create(_)
        ));
        self.doubt_unread_selects();
    }

    /// A table that is pointed at a folder reads and writes whatever lies there.
    fn log_storage(&mut self, statement: &Statement) {
        let (locations, is_unclear): (Vec<&String>, bool) = match statement {
            Statement::Create(create) => {
                let is_elsewhere =
                    |(_, value): &(String, String)| value.starts_with('/') || value.contains("://");
                let is_file = |format: &Name| FILE_FORMATS.contains(&format.as_str());
                let is_unclear = !create.format.as_ref().is_none_or(is_file)
                    || create.properties.iter().any(is_elsewhere);
                (create.location.iter().collect(), is_unclear)
            }
            Statement::Alter(_, actions) => {
                let locations = actions.iter().filter_map(|action| match action {
                    AlterAction::Change(TableChange::SetLocation { location }) => Some(location),
                    _ => None,
                });
                // The parser passes over partitions and properties, which may name a folder too.
                let text = self.script.text[self.text.in_script(self.span, self.script.text)]
                    .to_lowercase();
                let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
                (
                    locations.collect(),
                    has(&["partition", "properties"]) && has(&["location", "path", "/"]),
                )
            }
            _ => return,
        };
        for location in locations {
            let folder = Destination::Stored(Dataset::path(location));
            self.note_write(&folder, Operation::Select);
            self.note_write(&folder, Operation::Insert);
        }
        if is_unclear {
            let message = "it is not known where this table or partition would keep its rows";
            self.warn(Cause::UnsupportedSql, self.span, message.to_owned());
        }
    }

    fn log_columns(&mut self, may_create: bool) {
        let Some(log) = &mut self.job.access else {
            return;
        };
        for (dataset, column) in self.used.iter().filter_map(|node| self.flow.stored(*node)) {
            log.add(dataset, Operation::Select, Some(column));
        }
        for write in &self.writes {
            let Destination::Stored(dataset) = &write.destination else {
                continue;
            };
            let logged = [
                Operation::Insert,
                Operation::Update,
                Operation::Delete,
                Operation::Create,
            ]
            .into_iter()
            .filter(|operation| log.has(dataset, *operation));
            let mut operations: Vec<_> = logged.collect();
            if !write.changes_rows {
                operations.push(if may_create && self.job.tables.is_own(dataset) {
                    Operation::Create
                } else {
                    Operation::Insert
                });
                operations.extend(
                    (write.overwrites && !operations.contains(&Operation::Create))
                        .then_some(Operation::Delete),
                );
            }
            for operation in operations {
                log.add(dataset, operation, None);
                let columns = write
                    .columns
                    .iter()
                    .filter(|_| operation != Operation::Delete);
                columns.for_each(|(column, _)| log.add(dataset, operation, Some(column)));
            }
        }
    }

    /// A subquery in a clause that says nothing of lineage, such as `LIMIT`, still reads.
    fn doubt_unread_selects(&mut self) {
        let resolved = self
            .job
            .access
            .as_mut()
            .map(|log| std::mem::take(&mut log.selects))
            .unwrap_or_default();
        let mut selects = self
            .span
            .among(&self.parsed.selects, |select| *select)
            .iter();
        if let Some(select) = selects.find(|select| !resolved.contains(&select.start)) {
            self.warn(
                Cause::UnsupportedSql,
                *select,
                "a subquery in this place is not checked".to_owned(),
            );
        }
    }
}
