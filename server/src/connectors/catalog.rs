//! What is read from a live catalog.

use catchment_model::{Column, Dataset, Definition, Origin, Place};
use catchment_sql::Dialect;

use crate::api::Statistics;

/// The engines' own schemas, which are read only when they are asked for by name.
const SYSTEM_SCHEMAS: [&str; 6] = [
    "information_schema",
    "mysql",
    "performance_schema",
    "pg_catalog",
    "sys",
    "__internal_schema",
];

/// Which schemas to read, and the source that their tables belong to.
pub struct Scope {
    pub source: String,
    /// Names, which may end in `*`. None means all.
    pub schemas: Vec<String>,
}

#[derive(Default)]
pub struct Snapshot {
    pub tables: Vec<CatalogTable>,
    /// Tables that are listed but whose columns the system would not give.
    pub unreadable: Vec<Dataset>,
}

pub struct CatalogTable {
    pub definition: Definition,
    pub view: Option<View>,
    pub statistics: Statistics,
}

pub struct View {
    pub query: String,
    pub dialect: Dialect,
    pub default_schema: String,
    /// The name that Trino has for the catalog that the view is in.
    pub catalog: String,
}

impl Scope {
    pub fn includes(&self, schema: &str) -> bool {
        let schema = schema.to_lowercase();
        let is_system = SYSTEM_SCHEMAS.contains(&schema.as_str());
        let matches = |pattern: String| match pattern.strip_suffix('*') {
            Some(start) => !is_system && schema.starts_with(start),
            None => pattern == schema,
        };
        match self.schemas.as_slice() {
            [] => !is_system,
            patterns => patterns.iter().map(|p| p.to_lowercase()).any(matches),
        }
    }

    pub(super) fn definition(&self, schema: &str, name: &str, columns: Vec<Column>) -> Definition {
        let dataset = Dataset::table(&self.source, schema.to_lowercase(), name.to_lowercase());
        let place = Place::at(format!("{}.{}", dataset.schema, dataset.name), 1);
        Definition::new(dataset, Origin::LiveCatalog, columns, place)
    }
}

impl Snapshot {
    pub(super) fn add(&mut self, table: CatalogTable) {
        match table.definition.columns.is_empty() {
            true => self.unreadable.push(table.definition.dataset),
            false => self.tables.push(table),
        }
    }
}

pub(super) fn column(name: &str, data_type: &str, comment: &str, is_partition: bool) -> Column {
    Column {
        name: name.to_lowercase().into(),
        data_type: data_type.to_lowercase().into(),
        comment: non_empty(comment),
        is_partition,
        ..Column::default()
    }
}

pub(super) fn non_empty(text: &str) -> Option<String> {
    Some(text.to_owned()).filter(|text| !text.is_empty())
}

/// Engines write -1 for a figure that they don't know.
pub(super) fn figure(text: &str) -> Option<i64> {
    text.parse().ok().filter(|&number| number >= 0)
}
