//! Hive tables whose rows are kept in HBase.

use catchment_model::{ColumnLineage, Dataset, Definition, Name, Step, StepKind, Write};

use super::{columns, empty_step, empty_write};

/// `table` or `namespace:table`.
pub(crate) fn hbase_table(name: &str) -> Dataset {
    let name = name.trim().to_lowercase();
    let (namespace, table) = name.split_once(':').unwrap_or(("default", &name));
    Dataset::table("hbase", namespace, table)
}

/// The HBase table, and the cell that each of the Hive table's columns is kept in.
fn mapping(table: &Definition) -> Option<(Dataset, Vec<(Name, Name)>)> {
    let property = |name: &str| {
        table
            .properties
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    };
    let cells = property("hbase.columns.mapping")?
        .split(',')
        .map(|cell| cell.split('#').next().unwrap_or(cell).trim().to_lowercase());
    let mut cells: Vec<Name> = cells.map(Name::from).collect();
    if !cells.iter().any(|cell| cell == ":key") {
        cells.insert(0, Name::new_static(":key"));
    }
    let own_name = if table.dataset.schema == "default" {
        table.dataset.name.to_string()
    } else {
        format!("{}.{}", table.dataset.schema, table.dataset.name)
    };
    Some((
        hbase_table(property("hbase.table.name").unwrap_or(&own_name)),
        columns::stored(table).into_iter().zip(cells).collect(),
    ))
}

/// The Hive table shows the HBase table's cells, as a view would.
pub(super) fn view_of(table: &Definition) -> Option<Step> {
    let (store, cells) = mapping(table)?;
    let shown = |(column, cell): (Name, Name)| ColumnLineage {
        column,
        sources: vec![columns::edge(&store, &cell, &table.place)],
    };
    let write = Write {
        columns: cells.into_iter().map(shown).collect(),
        ..empty_write(table.dataset.clone())
    };
    Some(Step {
        writes: vec![write],
        ..empty_step(StepKind::Transfer, &table.place, vec![store])
    })
}

/// What is written to the Hive table is written to HBase.
pub(super) fn write_through(write: &Write, table: &Definition) -> Option<Write> {
    let (store, cells) = mapping(table)?;
    let kept = |value: &ColumnLineage| {
        Some(ColumnLineage {
            column: cells
                .iter()
                .find(|(column, _)| *column == value.column)?
                .1
                .clone(),
            sources: value.sources.clone(),
        })
    };
    Some(Write {
        columns: write.columns.iter().filter_map(kept).collect(),
        rows: write.rows.clone(),
        ..empty_write(store)
    })
}
