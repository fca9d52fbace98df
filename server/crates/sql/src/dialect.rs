use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Dialect {
    #[default]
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

use Dialect::*;

impl Dialect {
    pub const ALL: [Self; 14] = [
        Hive, Spark, Trino, Impala, Flink, MySql, Postgres, Doris, StarRocks, ClickHouse, BigQuery,
        Snowflake, Oracle, TSql,
    ];

    /// Its own name first, then those of the engines that speak it.
    fn names(self) -> &'static [&'static str] {
        match self {
            Hive => &["hive", "hiveql"],
            Spark => &["spark", "sparksql", "spark-sql", "databricks"],
            Trino => &["trino", "presto", "athena"],
            Impala => &["impala"],
            Flink => &["flink"],
            MySql => &["mysql", "mariadb", "tidb"],
            Postgres => &["postgres", "postgresql", "greenplum", "redshift"],
            Doris => &["doris"],
            StarRocks => &["starrocks"],
            ClickHouse => &["clickhouse"],
            BigQuery => &["bigquery"],
            Snowflake => &["snowflake"],
            Oracle => &["oracle"],
            TSql => &["tsql", "t-sql", "mssql", "sqlserver"],
        }
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    pub(crate) fn is_hive_family(self) -> bool {
        matches!(self, Hive | Spark | Impala)
    }

    pub(crate) fn is_mysql_family(self) -> bool {
        matches!(self, MySql | Doris | StarRocks)
    }

    pub(crate) fn has_backslash_escapes(self) -> bool {
        !matches!(self, Trino | Flink | Postgres | Oracle | TSql)
    }

    /// Whether `"x"` is a string. Elsewhere it is a name.
    pub(crate) fn has_double_quoted_strings(self) -> bool {
        self.is_hive_family() || self.is_mysql_family() || self == BigQuery
    }

    pub(crate) fn has_hash_comments(self) -> bool {
        self.is_mysql_family() || matches!(self, BigQuery | ClickHouse)
    }

    pub(crate) fn has_dollar_quotes(self) -> bool {
        matches!(self, Postgres | Snowflake)
    }

    pub(crate) fn has_lambdas(self) -> bool {
        !matches!(self, MySql | Postgres | Oracle | TSql | BigQuery)
    }

    /// Whether a select item may use the alias of an earlier one.
    pub(crate) fn has_lateral_aliases(self) -> bool {
        matches!(self, Spark | Snowflake | ClickHouse | StarRocks)
    }

    /// Whether `PARTITION (…)` in an insert names columns. Elsewhere it names partitions.
    pub(crate) fn has_partition_columns(self) -> bool {
        self.is_hive_family() || matches!(self, Flink | Trino)
    }

    /// Whether a CTE can name itself without `RECURSIVE`.
    pub(crate) fn has_implicit_recursion(self) -> bool {
        matches!(self, TSql | Oracle | Snowflake)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownDialect(String);

impl fmt::Display for UnknownDialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = Dialect::ALL.map(Dialect::name).join(", ");
        write!(f, "`{}` is not one of the dialects: {known}", self.0)
    }
}

impl std::error::Error for UnknownDialect {}

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let is_named = |d: &Self| {
            d.names()
                .iter()
                .any(|n| n.eq_ignore_ascii_case(name.trim()))
        };
        Self::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| UnknownDialect(name.to_owned()))
    }
}

impl TryFrom<String> for Dialect {
    type Error = UnknownDialect;

    fn try_from(name: String) -> Result<Self, UnknownDialect> {
        name.parse()
    }
}
