//! Carries values from one dataset's columns to another's, by position or by name.

use catchment_model::{
    Certainty, ColumnLineage, Dataset, Definition, Masking, Name, Place, ValueEdge, ValueKind,
};

use crate::Matching;

pub(super) fn edge(dataset: &Dataset, column: &Name, place: &Place) -> ValueEdge {
    ValueEdge {
        source: dataset.column(column.clone()),
        kind: ValueKind::Identity,
        masking: Masking::Raw,
        certainty: Certainty::Certain,
        fields: Vec::new(),
        expression: column.as_str().into(),
        place: place.clone(),
    }
}

/// The columns of `dataset`, each as it is.
pub(super) fn copies(dataset: &Dataset, names: &[Name], place: &Place) -> Vec<ColumnLineage> {
    let copy = |name: &Name| ColumnLineage {
        column: name.clone(),
        sources: vec![edge(dataset, name, place)],
    };
    names.iter().map(copy).collect()
}

/// The columns that a table's files hold: a partition's value is in the folder's name.
pub(super) fn stored(table: &Definition) -> Vec<Name> {
    table
        .columns
        .iter()
        .filter(|column| !column.is_partition)
        .map(|column| column.name.clone())
        .collect()
}

/// JSON names its values, and so does Avro.
pub(super) fn matching_of(table: &Definition) -> Matching {
    match table.format.as_deref() {
        Some("json" | "avro") => Matching::ByName,
        _ => Matching::ByPosition,
    }
}

/// Gives each of `targets` its value.
pub(super) fn carry(
    values: &[ColumnLineage],
    targets: &[Name],
    matching: Matching,
) -> Vec<ColumnLineage> {
    let named = |value: &ColumnLineage, target: &Name| ColumnLineage {
        column: target.clone(),
        sources: value.sources.clone(),
    };
    match matching {
        Matching::ByPosition => values
            .iter()
            .zip(targets)
            .map(|(value, target)| named(value, target))
            .collect(),
        Matching::ByName => {
            let by_name: foldhash::HashMap<_, _> =
                values.iter().map(|value| (&value.column, value)).collect();
            targets
                .iter()
                .filter_map(|target| Some(named(by_name.get(target)?, target)))
                .collect()
        }
        Matching::Records => Vec::new(),
    }
}

/// Adds the sources of `more` to the columns of the same names.
pub(super) fn merge(columns: &mut Vec<ColumnLineage>, more: Vec<ColumnLineage>) {
    if columns.is_empty() {
        *columns = more;
        return;
    }
    for addition in more {
        match columns
            .iter_mut()
            .find(|column| column.column == addition.column)
        {
            Some(column) => {
                column.sources.extend(addition.sources);
                column.sources.sort_by(|a, b| a.source.cmp(&b.source));
                column.sources.dedup_by(|a, b| a.source == b.source);
            }
            None => columns.push(addition),
        }
    }
}
