//! Self-contained questions and their answers, one JSON object a line: `analyze --batch`.

use std::borrow::Cow;
use std::sync::Arc;

use catchment_model::{
    Cause, Column, DEFAULT_SOURCE, Dataset, Definition, Diagnostic, Name, Origin, Place,
    Resolution, Severity, SourceMap, Summary,
};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Analyzer, Dialect, Script};

/// Some SQL, with the tables that are known beforehand.
#[derive(Deserialize)]
pub struct Case<'a> {
    #[serde(default)]
    pub id: Value,
    #[serde(default)]
    pub dialect: Dialect,
    pub default_schema: Option<Name>,
    #[serde(default)]
    tables: HashMap<Name, Option<Table>>,
    #[serde(borrow)]
    pub sql: Cow<'a, str>,
}

/// Each column is its name and type.
#[derive(Deserialize)]
struct Table {
    columns: Vec<(Name, Name)>,
    #[serde(default)]
    partitions: Vec<(Name, Name)>,
}

#[derive(Serialize)]
struct Answer<'a> {
    id: &'a Value,
    #[serde(flatten)]
    summary: Summary,
    diagnostics: &'a [Diagnostic],
}

impl Case<'_> {
    pub fn resolve(&mut self) -> Resolution {
        let schema = self.default_schema.as_deref().unwrap_or("default");
        let definitions = self
            .tables
            .drain()
            .filter_map(|(name, table)| Some(table?.into_definition(&name, schema)));
        let catalog: HashMap<_, _> = definitions
            .map(|definition| (definition.dataset.clone(), Arc::new(definition)))
            .collect();
        let map = SourceMap::of_file(&"sql".into(), &self.sql);
        let mut analyzer = Analyzer::new(&catalog);
        analyzer.run(&Script {
            default_schema: schema,
            ..Script::new(&self.sql, &map, self.dialect)
        });
        analyzer.finish()
    }
}

impl Table {
    fn into_definition(self, name: &str, default_schema: &str) -> Definition {
        let name = name.to_lowercase();
        let mut parts = name.rsplit('.');
        let (table, schema) = (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or(default_schema),
        );
        let first_partition = self.columns.len();
        let column = |(at, (name, data_type)): (usize, (Name, Name))| Column {
            name: if name
                .bytes()
                .any(|b| b.is_ascii_uppercase() || !b.is_ascii())
            {
                name.to_lowercase().into()
            } else {
                name
            },
            data_type,
            is_partition: at >= first_partition,
            ..Column::default()
        };
        let columns = self
            .columns
            .into_iter()
            .chain(self.partitions)
            .enumerate()
            .map(column)
            .collect();
        Definition::new(
            Dataset::table(DEFAULT_SOURCE, schema, table),
            Origin::Ddl,
            columns,
            Place::default(),
        )
    }
}

/// The line that answers a case's line. It has `error` if the case or its SQL can't be read.
pub fn answer(line: &str) -> String {
    let mut case: Case = match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
        Ok(case) => case,
        Err(error) => {
            let id =
                serde_json::from_str::<Value>(line).map_or(Value::Null, |case| case["id"].clone());
            return json!({"id": id, "error": format!("not a case: {error}")}).to_string();
        }
    };
    let Resolution {
        steps, diagnostics, ..
    } = case.resolve();
    let is_unread = |d: &&Diagnostic| {
        d.severity == Severity::Error && matches!(d.cause, Cause::SqlSyntax | Cause::LimitExceeded)
    };
    match diagnostics.iter().find(is_unread) {
        Some(first) => json!({"id": case.id, "error": format!("line {}: {}", first.place.line, first.message), "diagnostics": diagnostics}).to_string(),
        None => serde_json::to_string(&Answer { id: &case.id, summary: Summary::of(&steps), diagnostics: &diagnostics }).expect("an answer has only text keys"),
    }
}
