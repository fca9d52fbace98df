//! Fits a step that an engine reported to the tables that are known.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Column, ColumnName, Dataset, Definition, Name, Origin, Step};

use super::{Lookup, files};

/// A path at which one table lives becomes that table. The columns of datasets that have no
/// definition are added to `made`, as inferred.
pub(super) fn resolve(step: &Step, lookup: &mut impl Lookup, made: &mut Vec<Definition>) -> Step {
    let mut step = step.clone();
    let mut found: BTreeMap<Dataset, (Dataset, bool)> = BTreeMap::new();
    let mut undefined: BTreeMap<Dataset, BTreeSet<Name>> = BTreeMap::new();
    let mut bind = |dataset: &mut Dataset, column: Option<&Name>| {
        let (bound, is_defined) = found.entry(dataset.clone()).or_insert_with(|| {
            match &files::holders(dataset, lookup)[..] {
                [only] => (only.dataset.clone(), only.definition.is_some()),
                _ => (dataset.clone(), false),
            }
        });
        *dataset = bound.clone();
        if let Some(column) = column.filter(|_| !*is_defined) {
            undefined
                .entry(bound.clone())
                .or_default()
                .insert(column.clone());
        }
    };
    for read in &mut step.reads {
        bind(&mut read.dataset, None);
    }
    for write in &mut step.writes {
        for value in &write.columns {
            bind(&mut write.dataset.clone(), Some(&value.column));
        }
        bind(&mut write.dataset, None);
        let values = write
            .columns
            .iter_mut()
            .flat_map(|value| &mut value.sources);
        let rows = write.rows.iter_mut().map(|edge| &mut edge.source);
        for ColumnName { dataset, column } in values.map(|edge| &mut edge.source).chain(rows) {
            bind(dataset, Some(column));
        }
    }
    step.reads.sort_by(|a, b| a.dataset.cmp(&b.dataset));
    step.reads.dedup();
    for (dataset, names) in undefined {
        let empty = Definition::new(dataset, Origin::Inferred, Vec::new(), step.place.clone());
        let at = made.iter().position(|table| table.dataset == empty.dataset);
        let at = at.unwrap_or_else(|| {
            made.push(empty);
            made.len() - 1
        });
        let table = &mut made[at];
        let known: BTreeSet<_> = table.columns.iter().map(|c| c.name.clone()).collect();
        for name in names {
            if table.origin == Origin::Inferred && !known.contains(&name) {
                table.columns.push(Column {
                    name,
                    ..Column::default()
                });
            }
        }
    }
    step
}

/// Its edges without their expressions, which may hold the run's date.
pub(crate) fn fingerprint(step: &Step) -> Vec<u8> {
    let mut step = step.clone();
    let values = step.writes.iter_mut().flat_map(|write| &mut write.columns);
    for edge in values.flat_map(|value| &mut value.sources) {
        edge.expression = "".into();
    }
    serde_json::to_vec(&step).unwrap_or_default()
}
