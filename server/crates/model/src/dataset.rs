use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Name;

/// The source of every name that does not give one.
pub const DEFAULT_SOURCE: &str = "default";

/// The usual layers of a warehouse, from the raw data onwards.
pub const LAYERS: [&str; 7] = ["ods", "dim", "dwd", "dwm", "dws", "dwt", "ads"];

/// What kind of thing holds a dataset's rows. A view is named like a table, so it is one here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DatasetKind {
    Table,
    Path,
    Topic,
    Cube,
    Chart,
    Dashboard,
    /// Of a type that a user has defined, which is its source.
    Custom,
}

/// The name of something that a job can read or write.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Dataset {
    pub source: Name,
    /// Empty for the kinds that have none, such as paths.
    pub schema: Name,
    pub name: Name,
    pub kind: DatasetKind,
}

impl Dataset {
    pub fn table(source: impl Into<Name>, schema: impl Into<Name>, name: impl Into<Name>) -> Self {
        Self {
            source: source.into(),
            schema: schema.into(),
            name: name.into(),
            kind: DatasetKind::Table,
        }
    }

    /// The folder that a file location belongs to.
    ///
    /// One folder has one name whichever day or file is meant, so the HDFS authority goes, and so
    /// do the partition, date and glob segments at its end.
    pub fn path(location: &str) -> Self {
        let location = location.trim();
        let (root, folders) = match location.split_once("://") {
            Some((scheme, rest)) => {
                let (authority, folders) = rest.split_once('/').unwrap_or((rest, ""));
                match scheme.to_ascii_lowercase().as_str() {
                    "hdfs" | "viewfs" => (String::new(), folders),
                    "s3a" | "s3n" => (format!("s3://{authority}"), folders),
                    scheme => (format!("{scheme}://{authority}"), folders),
                }
            }
            None => (String::new(), location),
        };
        let mut segments: Vec<&str> = folders.split('/').filter(|s| !s.is_empty()).collect();
        while segments.len() > 1 && segments.last().is_some_and(|last| varies_by_run(last)) {
            segments.pop();
        }
        Self {
            source: Name::new_static(DEFAULT_SOURCE),
            schema: Name::default(),
            name: format!("{root}/{}", segments.join("/")).into(),
            kind: DatasetKind::Path,
        }
    }

    /// Whether its name says that it only holds a job's intermediate rows.
    pub fn is_scratch(&self) -> bool {
        let mut words = self.name.split('_').chain(self.schema.split('_'));
        words.any(|word| {
            matches!(
                word.trim_end_matches(|c: char| c.is_ascii_digit()),
                "tmp" | "temp"
            )
        })
    }

    /// The one of `layers` that is the first word of a table's name, or else a word of its schema's.
    pub fn layer<'l>(&self, layers: impl Iterator<Item = &'l str> + Clone) -> Option<&'l str> {
        let words = self.name.split('_').take(1).chain(self.schema.split('_'));
        let mut words = words.filter(|_| self.kind == DatasetKind::Table);
        words.find_map(|word| {
            layers
                .clone()
                .find(|layer| layer.eq_ignore_ascii_case(word))
        })
    }

    pub fn column(&self, column: impl Into<Name>) -> ColumnName {
        ColumnName {
            dataset: self.clone(),
            column: column.into(),
        }
    }
}

fn varies_by_run(segment: &str) -> bool {
    let is_date = segment.starts_with(|c: char| c.is_ascii_digit())
        && segment.chars().all(|c| c.is_ascii_digit() || c == '-');
    is_date || segment.contains(['=', '*', '?', '%']) || segment.starts_with("${date")
}

/// `schema.table` in the default source, and `source:schema.table` elsewhere.
impl fmt::Display for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.source != DEFAULT_SOURCE {
            f.write_str(&self.source)?;
            f.write_str(":")?;
        }
        if !self.schema.is_empty() {
            f.write_str(&self.schema)?;
            f.write_str(".")?;
        }
        f.write_str(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColumnName {
    pub dataset: Dataset,
    pub column: Name,
}

impl fmt::Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.dataset, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_has_one_name_whichever_day_or_file_is_meant() {
        for location in [
            "/warehouse/shop/log",
            "/warehouse/shop/log/",
            "hdfs://master:8020/warehouse/shop/log/2024-05-01",
            "/warehouse//shop/log/dt=${date}/*.gz",
            "/warehouse/shop/log/${date-1d}",
            "/warehouse/shop/log/%Y-%m-%d",
        ] {
            assert_eq!(Dataset::path(location).name, "/warehouse/shop/log");
        }
        assert_eq!(
            Dataset::path("s3a://lake/log/2024/05").name,
            "s3://lake/log"
        );
    }

    #[test]
    fn only_other_sources_are_named() {
        assert_eq!(Dataset::table("default", "dw", "t").to_string(), "dw.t");
        let column = Dataset::table("mysql", "shop", "t").column("id");
        assert_eq!(column.to_string(), "mysql:shop.t.id");
    }
}
