//! The file of rules that Trino reads.

use catchment_model::Column;
use catchment_policy::{MaskDialect, mask_sql};
use serde::Serialize;
use serde_json::{Value, json};

use super::shape::Shape;

/// Trino allows all that a missing section is about, so none is left out.
pub fn document<'a>(catalogs: impl Iterator<Item = &'a String>, mut tables: Vec<Value>) -> Value {
    // Clients list tables through these, and Trino filters their rows by the other rules.
    tables
        .push(json!({ "catalog": "system", "schema": "jdbc|metadata", "privileges": ["SELECT"] }));
    json!({
        "catalogs": [
            { "catalog": any_of(catalogs), "allow": "all" },
            { "catalog": "system", "allow": "read-only" },
            { "allow": "none" },
        ],
        "schemas": [],
        "tables": tables,
        "queries": [{ "allow": ["execute"] }],
        "functions": [],
        "procedures": [],
        "authorization": [],
        "impersonation": [],
        "system_information": [],
        "system_session_properties": [],
        "catalog_session_properties": [],
    })
}

/// A regular expression for exactly these names.
pub fn any_of(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut pattern = String::new();
    for name in names {
        for c in name.as_ref().chars() {
            pattern.extend(
                (c.is_ascii_punctuation() && c != '_')
                    .then_some('\\')
                    .into_iter()
                    .chain([c]),
            );
        }
        pattern.push('|');
    }
    pattern.pop();
    pattern
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Plain,
    /// The kind of mask, and the SQL of a custom one.
    Masked(String, String),
    Denied,
}

/// What one user may do with the tables of one shape.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grant {
    pub privileges: Vec<&'static str>,
    /// For each group of columns.
    pub readings: Vec<Reading>,
    pub filter: Option<String>,
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rule {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    pub schema: String,
    pub privileges: Vec<&'static str>,
    pub columns: Vec<ColumnRule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ColumnRule {
    name: String,
    allow: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    mask: Option<String>,
}

pub fn rule(grant: &Grant, shape: &Shape, columns: &[Column]) -> Rule {
    let mut rules = Vec::new();
    for ((_, positions), reading) in shape.groups.iter().zip(&grant.readings) {
        for column in positions
            .iter()
            .map(|&at| &columns[at])
            .filter(|_| *reading != Reading::Plain)
        {
            let name = column.name.to_lowercase();
            let quoted = format!("\"{}\"", name.replace('"', "\"\""));
            let mask = match reading {
                Reading::Masked(kind, custom) => Some(mask_sql(
                    kind,
                    custom,
                    &quoted,
                    &column.data_type,
                    MaskDialect::Trino,
                )),
                _ => None,
            };
            rules.push(ColumnRule {
                name,
                allow: mask.is_some(),
                mask,
            });
        }
    }
    Rule {
        privileges: grant.privileges.clone(),
        columns: rules,
        filter: grant.filter.clone(),
        ..Rule::default()
    }
}
