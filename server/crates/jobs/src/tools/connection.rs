use catchment_model::{DEFAULT_SOURCE, Name};
use catchment_sql::Dialect;

use crate::Settings;

/// The port on which Doris and StarRocks speak MySQL's protocol.
const DORIS_PORT: &str = ":9030";

/// What a client or a URL says of where its SQL runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Connection {
    pub source: Option<Name>,
    pub dialect: Option<Dialect>,
    pub schema: Option<Name>,
}

impl Connection {
    pub fn to(source: &str, dialect: Option<Dialect>) -> Self {
        Self {
            source: Some(source.into()),
            dialect,
            schema: None,
        }
    }

    /// The engines that share Hive's tables share the default source. Any other has one of its name.
    pub fn of(dialect: Dialect) -> Self {
        let source = match dialect {
            Dialect::Hive | Dialect::Spark | Dialect::Trino | Dialect::Impala | Dialect::Flink => {
                DEFAULT_SOURCE.to_owned()
            }
            Dialect::TSql => "sqlserver".to_owned(),
            other => other.to_string().to_lowercase(),
        };
        Self::to(&source, Some(dialect))
    }

    /// By an engine's name, as URLs, schedulers and plugins spell it.
    pub fn of_engine(engine: &str) -> Self {
        let engine = engine.to_lowercase();
        Self::of(match engine.split('+').next().unwrap_or_default() {
            "hive" | "hive2" => Dialect::Hive,
            "spark" | "kyuubi" | "databricks" => Dialect::Spark,
            "trino" | "presto" | "athena" => Dialect::Trino,
            "impala" => Dialect::Impala,
            "mysql" | "mariadb" | "drds" => Dialect::MySql,
            "postgres" | "postgresql" | "redshift" => Dialect::Postgres,
            "doris" | "pydoris" => Dialect::Doris,
            "starrocks" => Dialect::StarRocks,
            "clickhouse" | "clickhousedb" => Dialect::ClickHouse,
            "bigquery" => Dialect::BigQuery,
            "snowflake" => Dialect::Snowflake,
            "oracle" => Dialect::Oracle,
            "sqlserver" | "mssql" => Dialect::TSql,
            other => return Self::to(other, Some(Dialect::Postgres)),
        })
    }

    /// A JDBC or SQLAlchemy URL. None if it is not one, as when it is not known.
    pub fn of_url(url: &str, settings: &Settings) -> Option<Self> {
        let (engine, rest) = url.trim().trim_start_matches("jdbc:").split_once(':')?;
        if engine.is_empty()
            || !engine
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '_'))
        {
            return None;
        }
        let (rest, options) = rest.split_once(['?', ';']).unwrap_or((rest, ""));
        let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest);
        let rest = rest.split_once("//").map_or(rest, |(_, rest)| rest);
        let (address, path) = rest.split_once('/').unwrap_or((rest, ""));
        let connection = Self::of_engine(engine).at(address, settings);
        let schema = match connection.dialect {
            Some(Dialect::Postgres) => options
                .split('&')
                .find_map(|option| option.strip_prefix("currentSchema="))
                .unwrap_or("public"),
            Some(Dialect::TSql) => "dbo",
            Some(Dialect::Trino) => path.split_once('/').map_or("", |(_, schema)| schema),
            Some(Dialect::Oracle) => "",
            _ => path,
        };
        Some(connection.in_schema(Some(schema)))
    }

    /// At `host` or `host:port`, which the settings may give a source.
    pub fn at(self, address: &str, settings: &Settings) -> Self {
        let is_doris = self.dialect == Some(Dialect::MySql) && address.ends_with(DORIS_PORT);
        let connection = if is_doris {
            Self::of(Dialect::Doris)
        } else {
            self
        };
        Self {
            source: settings.source_at(address).or(connection.source),
            ..connection
        }
    }

    pub fn in_schema(self, schema: Option<&str>) -> Self {
        let schema = schema
            .map(|schema| schema.trim_matches('/'))
            .filter(|schema| !schema.is_empty());
        let folded = |schema: &str| {
            if crate::text::is_known(schema) {
                schema.to_lowercase().into()
            } else {
                schema.into()
            }
        };
        Self {
            schema: schema.map(folded).or(self.schema),
            ..self
        }
    }
}
