//! `CREATE TABLE` and `CREATE VIEW`.

use catchment_model::{Cause, Column, Dataset, Definition, Name, Origin};

use super::Resolver;
use super::flow::NodeId;
use super::relation::{Holder, Output, Relation, Rowset};
use super::step::{Destination, PendingWrite};
use crate::Dialect;
use crate::syntax::ast::{Create, Path, Target};

impl Resolver<'_, '_> {
    pub(super) fn create(&mut self, create: &Create) {
        let result = create.query.as_ref().map(|query| self.query(query, None));
        if let (Some(table), Some(result)) = (&create.feeds, &result) {
            if let Some(destination) = self.table_destination(table) {
                let known = self.columns_of(&destination, table.span);
                let columns = self.columns_by_name(known.as_deref(), &result.relation, table.span);
                self.writes
                    .push(PendingWrite::new(destination, columns, result.rows));
            }
            return;
        }
        if let Some(result) = &result {
            self.note_view(create, &result.relation);
        }
        let result = result.map(|result| self.under_declared_names(result, create));
        self.define(create, result);
    }

    /// `SELECT … INTO t` makes the table.
    pub(super) fn select_into(&mut self, target: &Target, result: &Rowset) {
        if let Some(location) = &target.directory {
            let columns = self.columns_as_named(&result.relation, self.span);
            return self.writes.push(PendingWrite::new(
                Destination::Stored(Dataset::path(location)),
                columns,
                result.rows,
            ));
        }
        let is_temporary = target.is_temporary || target.table.last().starts_with('#');
        self.define(
            &Create {
                table: target.table.clone(),
                is_temporary,
                ..Create::default()
            },
            Some(result.clone()),
        );
    }

    fn under_declared_names(&mut self, result: Rowset, create: &Create) -> Rowset {
        let declared = create.columns.iter().filter(|column| !column.is_generated);
        if self.declares_by_name(create) {
            return result;
        }
        let names: Vec<Name> = declared
            .filter(|column| !column.is_partition)
            .map(|column| column.name.clone())
            .collect();
        self.renamed(result, &names)
    }

    /// There a typed list adds to the query's columns or gives their types. Elsewhere it renames them.
    fn declares_by_name(&self, create: &Create) -> bool {
        matches!(
            self.dialect,
            Dialect::MySql | Dialect::ClickHouse | Dialect::Flink
        ) && create
            .columns
            .iter()
            .any(|column| !column.data_type.is_empty())
    }

    fn define(&mut self, create: &Create, result: Option<Rowset>) {
        let columns = self.columns_defined(create, result.as_ref());
        // One that a connector backs holds rows of its own, however long it lives.
        let is_external = result.is_none()
            && (self.dialect == Dialect::Flink || create.is_view)
            && create.format.is_some();
        if create.is_temporary && !is_external || is_days_scratch(&create.table) {
            let empty = |column: &Column| Output::Named(column.name.clone(), NodeId::CONSTANT);
            let outputs = columns.map_or(
                vec![Output::rest(Holder::Value(NodeId::CONSTANT))],
                |columns| columns.iter().map(empty).collect(),
            );
            let rowset = result
                .filter(|_| !create.has_no_data)
                .unwrap_or_else(|| self.no_rows(outputs));
            return self.keep_temporary(&create.table, rowset);
        }
        let Some(dataset) = self.dataset(&create.table) else {
            return self.unwritten.extend(result.map(|result| result.rows));
        };
        let place = self.place(self.span);
        match columns {
            Some(columns) if self.refusal.is_none() => {
                let is_derived = result.is_some() || create.like.is_some();
                self.job.tables.define(Definition {
                    is_view: create.is_view && !is_external,
                    comment: create.comment.clone(),
                    location: create.location.clone(),
                    format: create.format.clone(),
                    properties: create.properties.clone(),
                    ..Definition::new(
                        dataset.clone(),
                        if is_derived {
                            Origin::Derived
                        } else {
                            Origin::Ddl
                        },
                        columns,
                        place,
                    )
                });
            }
            _ => self.job.tables.define_unknown(&dataset, &place),
        }
        if let Some(result) = result.filter(|_| !create.has_no_data) {
            let columns = self.columns_as_named(&result.relation, create.table.span);
            self.writes.push(PendingWrite {
                overwrites: true,
                ..PendingWrite::new(Destination::Stored(dataset), columns, result.rows)
            });
        }
    }

    /// None unless all of them are known.
    fn columns_defined(&mut self, create: &Create, result: Option<&Rowset>) -> Option<Vec<Column>> {
        let mut columns = match (result, &create.like) {
            (Some(result), _) if result.relation.is_open() => return None,
            (Some(result), _) => self.columns_of_query(create, &result.relation),
            (None, Some(model)) => [self.columns_like(model)?, create.columns.clone()].concat(),
            // Its columns are in a schema file or another system.
            (None, None) if create.columns.iter().all(|column| column.is_partition) => return None,
            (None, None) => create.columns.clone(),
        };
        for column in &mut columns {
            column.is_partition |= create.partitioned_by.contains(&column.name);
        }
        let is_table_format = matches!(
            create.format.as_deref(),
            Some("delta" | "iceberg" | "paimon")
        );
        if self.dialect.is_hive_family() && !is_table_format {
            let key_order = |column: &Column| {
                create
                    .partitioned_by
                    .iter()
                    .position(|key| *key == column.name)
            };
            columns.sort_by_key(|column| (column.is_partition, key_order(column)));
        }
        Some(columns)
    }

    fn columns_of_query(&mut self, create: &Create, result: &Relation) -> Vec<Column> {
        let declared: foldhash::HashMap<_, _> = create
            .columns
            .iter()
            .map(|column| (&column.name, column))
            .collect();
        let mut columns: Vec<Column> = create
            .columns
            .iter()
            .filter(|column| !column.is_partition && result.find(&column.name).is_none())
            .cloned()
            .collect();
        for (name, node) in result.named() {
            let own = declared.get(name).map_or_else(
                || Column {
                    name: name.clone(),
                    ..Column::default()
                },
                |column| Column::clone(column),
            );
            columns.push(if own.data_type.is_empty() {
                Column {
                    data_type: self.plain_type(node),
                    ..own
                }
            } else {
                own
            });
        }
        columns
    }

    /// A value's type where it is a stored column's, or nested so that later statements need it.
    fn plain_type(&mut self, node: NodeId) -> Name {
        let is_stored = self.flow.stored(node).is_some();
        self.type_of(node)
            .filter(|data_type| is_stored || data_type.ends_with('>'))
            .unwrap_or_default()
            .into()
    }

    fn columns_like(&mut self, model: &Path) -> Option<Vec<Column>> {
        if let Some(temporary) = self.temporary(model) {
            let named = temporary.relation.named().map(|(name, _)| Column {
                name: name.clone(),
                ..Column::default()
            });
            return (!temporary.relation.is_open()).then(|| named.collect());
        }
        let dataset = self.dataset(model)?;
        let definition = self.job.tables.definition(&dataset);
        if definition.is_none() {
            self.warn(
                Cause::UnknownTable,
                model.span,
                format!("`{dataset}` has no definition to copy"),
            );
        }
        Some(definition?.columns.clone())
    }
}

/// `tmp_orders_${date}` is another table each day, so it is followed through like a temporary one.
fn is_days_scratch(table: &Path) -> bool {
    let (name, qualifier) = (table.last(), table.parts.iter().rev().nth(1));
    name.contains("${date")
        && Dataset::table("", qualifier.cloned().unwrap_or_default(), name).is_scratch()
}
