use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::{Certainty, ColumnName, Dataset, DatasetKind, Name, Step};

/// The tables that some steps read and write, and each written column's sources, all by name.
///
/// Columns are followed through paths and topics, which are left out, as are edges that rest
/// on a guess.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub columns: BTreeMap<String, Vec<String>>,
}

type Sources<'a> = BTreeMap<(&'a Dataset, &'a Name), Vec<&'a ColumnName>>;

impl Summary {
    pub fn of<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Self {
        let (mut reads, mut writes, mut sources) =
            (BTreeSet::new(), BTreeSet::new(), Sources::new());
        for step in steps {
            reads.extend(step.reads.iter().map(|read| &read.dataset));
            for write in &step.writes {
                writes.insert(&write.dataset);
                for column in &write.columns {
                    let sure = column
                        .sources
                        .iter()
                        .filter(|edge| edge.certainty <= Certainty::Approximate);
                    sources
                        .entry((&write.dataset, &column.column))
                        .or_default()
                        .extend(sure.map(|edge| &edge.source));
                }
            }
        }
        let names = |datasets: BTreeSet<&Dataset>| {
            datasets
                .into_iter()
                .filter(|dataset| !is_file(dataset))
                .map(Dataset::to_string)
                .collect()
        };
        let of_tables = sources.iter().filter(|((dataset, _), _)| !is_file(dataset));
        let columns = of_tables.map(|((dataset, column), direct)| {
            (
                format!("{dataset}.{column}"),
                through_files(direct.clone(), &sources),
            )
        });
        Self {
            reads: names(reads),
            writes: names(writes),
            columns: columns.collect(),
        }
    }
}

fn is_file(dataset: &Dataset) -> bool {
    matches!(dataset.kind, DatasetKind::Path | DatasetKind::Topic)
}

fn through_files<'a>(mut waiting: Vec<&'a ColumnName>, sources: &Sources<'a>) -> Vec<String> {
    let (mut names, mut followed) = (Vec::new(), BTreeSet::new());
    while let Some(source) = waiting.pop() {
        if !is_file(&source.dataset) {
            names.push(source.to_string());
        } else if followed.insert(source) {
            waiting.extend(
                sources
                    .get(&(&source.dataset, &source.column))
                    .into_iter()
                    .flatten(),
            );
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}
