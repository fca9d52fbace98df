//! Stands in for `catchment_sql` until that crate has its interface. It analyses nothing.
#![allow(dead_code, unused_variables)]
use catchment_model::*;
use std::sync::Arc;
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Dialect {
    Hive,
    Spark,
    Trino,
    Impala,
    Flink,
    MySql,
    Postgres,
    Doris,
    StarRocks,
    ClickHouse,
    BigQuery,
    Snowflake,
    Oracle,
    TSql,
}
impl std::str::FromStr for Dialect {
    type Err = std::fmt::Error;
    fn from_str(s: &str) -> Result<Self, Self::Err> {
        Ok(Self::Hive)
    }
}
impl std::fmt::Display for Dialect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}
pub struct Script<'a> {
    pub text: &'a str,
    pub map: &'a SourceMap,
    pub dialect: Dialect,
    pub source: &'a str,
    pub default_schema: &'a str,
    pub variables: &'a [(String, String)],
    pub mysql_source: Option<&'a str>,
}
pub struct Analyzer<'c>(&'c dyn Catalog, Resolution);
impl<'c> Analyzer<'c> {
    pub fn new(catalog: &'c dyn Catalog) -> Self {
        Self(catalog, Resolution::default())
    }
    pub fn run(&mut self, script: &Script) {}
    pub fn query(&mut self, script: &Script, target: Dataset) -> Option<Step> {
        None
    }
    pub fn definition(&mut self, table: &Dataset) -> Option<Arc<Definition>> {
        self.0.definition(table)
    }
    pub fn tables_at(&mut self, path: &Dataset) -> Vec<Arc<Definition>> {
        self.0.tables_at(path)
    }
    pub fn push_step(&mut self, step: Step) {
        self.1.steps.push(step)
    }
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.1.diagnostics.push(diagnostic)
    }
    pub fn finish(self) -> Resolution {
        self.1
    }
}
pub fn fingerprint(text: &str, dialect: Dialect) -> Vec<u8> {
    text.into()
}
pub const STACK_SIZE: usize = 64 << 20;
