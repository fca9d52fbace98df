use catchment_model::{DEFAULT_SOURCE, SourceMap};

use crate::Dialect;

/// The SQL of one client session: `USE`, `SET` and temporary views end with it.
#[derive(Clone, Copy, Debug)]
pub struct Script<'a> {
    pub text: &'a str,
    pub map: &'a SourceMap,
    pub dialect: Dialect,
    /// The source of its tables.
    pub source: &'a str,
    pub default_schema: &'a str,
    /// The values of `${x}`, `${hivevar:x}`, `${hiveconf:x}` and `${var:x}`.
    pub variables: &'a [(String, String)],
    /// The source that the first part of `catalog.schema.table` stands for, if not `source`.
    pub catalogs: &'a [(String, String)],
    /// If set, a script whose DDL has MySQL's syntax is read as MySQL, in this source.
    pub mysql_source: Option<&'a str>,
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str, map: &'a SourceMap, dialect: Dialect) -> Self {
        Self {
            text,
            map,
            dialect,
            source: DEFAULT_SOURCE,
            default_schema: "default",
            variables: &[],
            catalogs: &[],
            mysql_source: None,
        }
    }
}
