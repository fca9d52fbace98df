//! JSON and YAML files.

use catchment_model::{Cause, Place, Severity};
use serde_json::Value;

use crate::SourceFile;
use crate::kinds::FileKind;
use crate::read::{Project, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    DataX,
    Dbt,
    DolphinScheduler,
    Druid,
    KylinCube,
    KylinModel,
    SupersetChart,
    SupersetDashboard,
    SupersetDatabase,
    SupersetDataset,
}

impl Format {
    /// By the keys that only this format has, so that no unrelated file is parsed, and a broken
    /// one is still known for what it is.
    pub fn of(file: &SourceFile) -> Option<Self> {
        let keys: &[(Self, &[&str])] = match FileKind::of(&file.path) {
            FileKind::Json => &[
                (Self::Dbt, &["\"dbt_schema_version\"", "/manifest/"]),
                (Self::DolphinScheduler, &["\"taskDefinitionList\""]),
                (Self::DataX, &["\"job\"", "\"reader\"", "\"writer\""]),
                (Self::Druid, &["\"dataSchema\"", "\"dataSource\""]),
                (
                    Self::KylinCube,
                    &["\"model_name\"", "\"measures\"", "\"dimensions\""],
                ),
                (Self::KylinModel, &["\"fact_table\""]),
            ],
            FileKind::Yaml => &[
                (Self::SupersetChart, &["slice_name:", "dataset_uuid:"]),
                (Self::SupersetDashboard, &["dashboard_title:", "position:"]),
                (Self::SupersetDataset, &["table_name:", "database_uuid:"]),
                (Self::SupersetDatabase, &["sqlalchemy_uri:", "uuid:"]),
            ],
            _ => &[],
        };
        keys.iter()
            .find(|(_, keys)| keys.iter().all(|key| file.text.contains(key)))
            .map(|(format, _)| *format)
    }
}

pub(super) struct Document<'f> {
    pub file: &'f SourceFile,
    pub format: Format,
    pub root: Value,
}

/// A line, and what is wrong there.
pub(super) type Malformed = (u32, String);

impl<'f> Document<'f> {
    pub fn parse(file: &'f SourceFile, format: Format) -> Result<Self, Malformed> {
        let root = match FileKind::of(&file.path) {
            // It is JSON only once its variables are filled in.
            _ if format == Format::DataX => Value::Null,
            FileKind::Json => parse_json(&file.text)?,
            _ => parse_yaml(&file.text)?,
        };
        Ok(Self { file, format, root })
    }

    /// The first line that holds this text, or else the file's first.
    pub fn place_of(&self, text: &str) -> Place {
        let before = &self.file.text[..self.file.text.find(text).unwrap_or(0)];
        Place::at(
            self.file.path.clone(),
            1 + before.matches('\n').count() as u32,
        )
    }
}

pub(super) fn parse_json(text: &str) -> Result<Value, Malformed> {
    serde_json::from_str(text).map_err(|error| {
        (
            error.line() as u32,
            format!("this is not valid JSON: {error}"),
        )
    })
}

pub(super) fn parse_yaml(text: &str) -> Result<Value, Malformed> {
    yaml_serde::from_str(text).map_err(|error| {
        (
            error.location().map_or(1, |at| at.line() as u32),
            format!("this is not valid YAML: {error}"),
        )
    })
}

pub(super) fn unreadable<'p>(
    project: &'p Project<'p>,
    file: &SourceFile,
    (line, why): Malformed,
) -> Work<'p> {
    let mut work = Work::new(project, &*file.path, &file.path);
    work.report(
        Severity::Error,
        Cause::UnreadableFile,
        &Place::at(file.path.clone(), line.max(1)),
        why,
    );
    work
}

/// Reads what is there, and gives nothing for what is missing or of another type.
pub(super) trait Loose {
    /// Empty unless it is a string.
    fn text(&self) -> &str;
    /// A string that is not blank.
    fn filled(&self) -> Option<&str>;
    /// A list's items, or the value alone if it is no list.
    fn items(&self) -> &[Value];
    /// A string, number or boolean as it is written.
    fn scalar(&self) -> String;
    /// The value, or the JSON that it holds if it is a string.
    fn unpacked(&self) -> Value;
}

impl Loose for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn filled(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.trim().is_empty())
    }

    fn items(&self) -> &[Value] {
        match self {
            Self::Array(items) => items,
            Self::Null => &[],
            other => std::slice::from_ref(other),
        }
    }

    fn scalar(&self) -> String {
        match self {
            Self::Number(_) | Self::Bool(_) => self.to_string(),
            other => other.text().to_owned(),
        }
    }

    fn unpacked(&self) -> Value {
        self.as_str().map_or_else(
            || self.clone(),
            |json| serde_json::from_str(json).unwrap_or_default(),
        )
    }
}

/// An identifier in quotes, for SQL that is made here.
pub(super) fn quoted(name: &str, dialect: Option<catchment_sql::Dialect>) -> String {
    use catchment_sql::Dialect::{Oracle, Postgres, Snowflake, TSql, Trino};
    let quote = if matches!(dialect, Some(Oracle | Postgres | Snowflake | TSql | Trino)) {
        "\""
    } else {
        "`"
    };
    format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2)))
}

/// A chart, a dashboard or a cube.
pub(super) fn consumer(
    source: &str,
    kind: catchment_model::DatasetKind,
    name: &str,
) -> catchment_model::Dataset {
    catchment_model::Dataset {
        source: source.into(),
        schema: Default::default(),
        name: name.trim().to_lowercase().into(),
        kind,
    }
}
