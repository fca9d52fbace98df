//! Joins paths to the tables that keep their rows there.

use std::sync::Arc;

use catchment_model::{
    Catalog, Cause, Column, ColumnLineage, DEFAULT_SOURCE, Dataset, DatasetKind, Definition,
    Diagnostic, Origin, Place, Read, Resolution, Severity, Step, StepKind, Write,
};
use foldhash::HashSet;

use super::{Lookup, columns, hbase};
use crate::Matching;

/// What reading or writing a name really reads or writes.
pub(super) struct Holder {
    pub dataset: Dataset,
    pub definition: Option<Arc<Definition>>,
}

/// The tables that live at a path, or else the dataset itself.
pub(super) fn holders(dataset: &Dataset, lookup: &mut impl Lookup) -> Vec<Holder> {
    let mut dataset = dataset.clone();
    if dataset.kind == DatasetKind::Path {
        let tables = lookup.tables_at(&dataset);
        if !tables.is_empty() {
            let holder = |table: Arc<Definition>| Holder {
                dataset: table.dataset.clone(),
                definition: Some(table),
            };
            return tables.into_iter().map(holder).collect();
        }
        // A table that says where it lives does not live in the warehouse's own folder.
        let is_managed = |table: &Dataset| {
            lookup
                .definition(table)
                .is_none_or(|table| table.location.is_none())
        };
        dataset = managed_table(&dataset.name)
            .filter(is_managed)
            .unwrap_or(dataset);
    }
    let definition = lookup.definition(&dataset);
    vec![Holder {
        dataset,
        definition,
    }]
}

/// The table that Hive would keep at `…/<db>.db/<table>` or `/user/hive/warehouse/<table>`.
fn managed_table(path: &str) -> Option<Dataset> {
    let (parent, table) = path.rsplit_once('/')?;
    let schema = match parent {
        "/user/hive/warehouse" => "default",
        _ => parent.rsplit('/').next()?.strip_suffix(".db")?,
    };
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name(schema) && is_name(table))
        .then(|| Dataset::table(DEFAULT_SOURCE, schema.to_lowercase(), table.to_lowercase()))
}

/// The definition of a dataset that is made by writing these columns.
pub(super) fn definition_of(
    dataset: &Dataset,
    written: &[ColumnLineage],
    place: &Place,
) -> Definition {
    let columns = written.iter().map(|value| Column {
        name: value.column.clone(),
        ..Column::default()
    });
    Definition::new(
        dataset.clone(),
        Origin::Derived,
        columns.collect(),
        place.clone(),
    )
}

/// Adds definitions, each unless the job's SQL gives a better one.
pub(super) fn define(resolution: &mut Resolution, tables: Vec<Definition>) {
    for table in tables {
        match resolution
            .definitions
            .iter_mut()
            .find(|own| own.dataset == table.dataset)
        {
            Some(own) if table.origin < own.origin => *own = table,
            Some(own) if own.origin == table.origin && own.place == table.place => {
                let known: HashSet<_> = own.columns.iter().map(|column| &column.name).collect();
                let others: Vec<_> = table
                    .columns
                    .into_iter()
                    .filter(|column| !known.contains(&column.name))
                    .collect();
                own.columns.extend(others);
            }
            Some(_) => {}
            None => resolution.definitions.push(table),
        }
    }
}

pub(super) fn count_mismatch(
    values: usize,
    target: &Dataset,
    columns: usize,
    place: &Place,
) -> Option<Diagnostic> {
    (values != columns).then(|| {
        let message = format!("{values} values go by position into {columns} columns of {target}");
        Diagnostic::new(
            Severity::Warning,
            Cause::ColumnCount,
            place.clone(),
            message,
        )
    })
}

/// Gives `LOAD DATA` its columns, and `INSERT OVERWRITE DIRECTORY` its table.
pub(super) fn join_paths_to_tables(resolution: &mut Resolution, catalog: &dyn Catalog) {
    let mut steps = std::mem::take(&mut resolution.steps);
    let mut joiner = Joiner {
        resolution,
        catalog,
    };
    for step in &mut steps {
        match step.kind {
            StepKind::Load => joiner.load(step),
            StepKind::Insert => joiner.insert(step),
            _ => {}
        }
    }
    resolution.steps = steps;
    resolution.lookups.sort();
    resolution.lookups.dedup();
}

struct Joiner<'r> {
    resolution: &'r mut Resolution,
    catalog: &'r dyn Catalog,
}

impl Joiner<'_> {
    fn load(&mut self, step: &mut Step) {
        let [write] = &mut step.writes[..] else {
            return;
        };
        let mut target = self.definition(&write.dataset);
        // A load that lists its columns puts the file's values there, in order.
        if !write.columns.is_empty() && write.columns.iter().all(|listed| listed.sources.is_empty())
        {
            target = Some(Arc::new(definition_of(
                &write.dataset,
                &std::mem::take(&mut write.columns),
                &step.place,
            )));
        }
        let mut reads = Vec::new();
        for read in std::mem::take(&mut step.reads) {
            if read.dataset.kind != DatasetKind::Path || !write.columns.is_empty() {
                reads.push(read);
                continue;
            }
            let mut holders = holders(&read.dataset, self);
            holders.retain(|holder| holder.dataset != write.dataset);
            if holders.is_empty() {
                reads.push(read);
            }
            for holder in holders {
                if let Some((source, target)) = holder.definition.as_ref().zip(target.as_ref()) {
                    let values =
                        columns::copies(&source.dataset, &columns::stored(source), &step.place);
                    let (carried, is_whole) = self.carry(&values, target, &step.place);
                    columns::merge(&mut write.columns, carried);
                    step.is_complete &= is_whole;
                }
                reads.push(Read {
                    dataset: holder.dataset,
                    partitions: Vec::new(),
                });
            }
        }
        reads.sort_by(|a, b| a.dataset.cmp(&b.dataset));
        step.reads = reads;
    }

    fn insert(&mut self, step: &mut Step) {
        for write in std::mem::take(&mut step.writes) {
            if write.dataset.kind != DatasetKind::Path {
                let in_hbase = self
                    .definition(&write.dataset)
                    .and_then(|table| hbase::write_through(&write, &table));
                step.writes.extend([write].into_iter().chain(in_hbase));
                continue;
            }
            for holder in holders(&write.dataset, self) {
                let columns = match &holder.definition {
                    _ if write.columns.is_empty() => Vec::new(),
                    // A `*` whose columns are not known leaves the others no sure position.
                    Some(table)
                        if !step.is_complete
                            && holder.dataset != write.dataset
                            && write.columns.len() < columns::stored(table).len() =>
                    {
                        Vec::new()
                    }
                    _ if holder.dataset == write.dataset => {
                        define(
                            self.resolution,
                            vec![definition_of(&write.dataset, &write.columns, &step.place)],
                        );
                        write.columns.clone()
                    }
                    Some(table) => {
                        let (carried, is_whole) = self.carry(&write.columns, table, &step.place);
                        step.is_complete &= is_whole;
                        carried
                    }
                    None => {
                        let message = format!(
                            "{} has no definition, so the columns that are written to its folder are not known",
                            holder.dataset
                        );
                        self.resolution.diagnostics.push(Diagnostic::new(
                            Severity::Warning,
                            Cause::UnknownTable,
                            step.place.clone(),
                            message,
                        ));
                        step.is_complete = false;
                        Vec::new()
                    }
                };
                step.writes.push(Write {
                    dataset: holder.dataset,
                    columns,
                    ..write.clone()
                });
            }
        }
    }

    fn carry(
        &mut self,
        values: &[ColumnLineage],
        table: &Definition,
        place: &Place,
    ) -> (Vec<ColumnLineage>, bool) {
        let (targets, matching) = (columns::stored(table), columns::matching_of(table));
        let mismatch = count_mismatch(values.len(), &table.dataset, targets.len(), place);
        let mismatch = mismatch.filter(|_| matching == Matching::ByPosition);
        let is_whole = mismatch.is_none();
        self.resolution.diagnostics.extend(mismatch);
        (columns::carry(values, &targets, matching), is_whole)
    }

    fn own(&self) -> impl Iterator<Item = &Definition> {
        self.resolution
            .definitions
            .iter()
            .filter(|table| table.origin != Origin::Inferred)
    }
}

impl Lookup for Joiner<'_> {
    fn definition(&mut self, dataset: &Dataset) -> Option<Arc<Definition>> {
        self.resolution.lookups.push(dataset.clone());
        let own = self.own().find(|table| table.dataset == *dataset);
        own.cloned()
            .map(Arc::new)
            .or_else(|| self.catalog.definition(dataset))
    }

    fn tables_at(&mut self, path: &Dataset) -> Vec<Arc<Definition>> {
        self.resolution.lookups.push(path.clone());
        let mut tables = self.catalog.tables_at(path);
        tables.retain(|table| self.own().all(|own| own.dataset != table.dataset));
        let own = self.own().filter(|table| table.is_at(path));
        tables.extend(own.cloned().map(Arc::new));
        tables
    }
}
