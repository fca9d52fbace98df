//! The SQL in which engines differ.

use catchment_model::Dataset;
use catchment_sql::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Also Spark and Kyuubi.
    Hive,
    Trino,
    Postgres,
    /// Also MariaDB, Doris and StarRocks.
    MySql,
    Sqlite,
}

use Engine::*;

impl Engine {
    /// The dialect in which people's own SQL for it is read.
    pub(crate) fn dialect(self) -> Dialect {
        match self {
            Hive => Dialect::Spark,
            Trino => Dialect::Trino,
            Postgres | Sqlite => Dialect::Postgres,
            MySql => Dialect::MySql,
        }
    }

    pub(crate) fn name(self, name: &str) -> String {
        // SQLite reads a name in double quotes as text if there is no such column.
        let quote = match self {
            Trino | Postgres => "\"",
            Hive | MySql | Sqlite => "`",
        };
        format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2)))
    }

    pub(crate) fn table(self, table: &Dataset) -> String {
        format!("{}.{}", self.name(&table.schema), self.name(&table.name))
    }

    pub(crate) fn literal(self, text: &str) -> String {
        let escaped = match self {
            // Hive and Spark put variables in before they parse, even inside quotes.
            Hive => text
                .replace('\\', r"\\")
                .replace('\'', r"\'")
                .replace("${", r"$\{"),
            MySql => text.replace('\\', r"\\").replace('\'', "''"),
            Trino | Postgres | Sqlite => text.replace('\'', "''"),
        };
        format!("'{escaped}'")
    }

    pub(crate) fn text(self, value: &str) -> String {
        let name = match self {
            Hive => "STRING",
            Trino => "VARCHAR",
            MySql => "CHAR",
            Postgres | Sqlite => "TEXT",
        };
        format!("CAST({value} AS {name})")
    }

    pub(crate) fn double(self, value: &str) -> String {
        let name = match self {
            Postgres => "DOUBLE PRECISION",
            Hive | Trino | MySql | Sqlite => "DOUBLE",
        };
        format!("CAST({value} AS {name})")
    }

    /// In characters.
    pub(crate) fn length(self, text: &str) -> String {
        match self {
            MySql => format!("CHAR_LENGTH({text})"),
            _ => format!("LENGTH({text})"),
        }
    }

    pub(crate) fn concat(self, texts: &[&str]) -> String {
        match self {
            Hive | MySql => format!("CONCAT({})", texts.join(", ")),
            Trino | Postgres | Sqlite => format!("({})", texts.join(" || ")),
        }
    }

    /// Text in a form that is equal only to the same text, whatever its collation.
    pub(crate) fn exact(self, text: &str) -> String {
        match self {
            MySql => format!("HEX({text})"),
            _ => text.to_owned(),
        }
    }

    /// Whether `regex` is found anywhere in `text`, in the same letter case.
    pub(crate) fn finds(self, text: &str, regex: &str) -> String {
        let quoted = self.literal(regex);
        match self {
            Hive => format!("({text} RLIKE {quoted})"),
            Trino => format!("regexp_like({text}, {quoted})"),
            Postgres => format!("({text} ~ {quoted})"),
            MySql => format!("({text} REGEXP {})", self.literal(&format!("(?-i){regex}"))),
            Sqlite => format!("({text} REGEXP {quoted})"),
        }
    }

    /// Whether all of `text` matches. Outside PostgreSQL, `$` lets a final line break through.
    pub(crate) fn matches(self, text: &str, regex: &str) -> String {
        let end = if self == Postgres { "$" } else { r"\z" };
        self.finds(text, &format!("^(?:{regex}){end}"))
    }

    /// The seconds from 1970 to a valid `yyyy-MM-dd[ HH:mm:ss]`, on a clock without summer time.
    pub(crate) fn seconds(self, time: &str) -> String {
        const EPOCH: &str = "'1970-01-01 00:00:00'";
        match self {
            Hive => {
                let part =
                    |at| format!("CAST(SUBSTR(CONCAT({time}, ' 00:00:00'), {at}, 2) AS INT)");
                format!(
                    "(CAST(DATEDIFF(SUBSTR({time}, 1, 10), '1970-01-01') AS BIGINT) * 86400 \
                    + {} * 3600 + {} * 60 + {})",
                    part(12),
                    part(15),
                    part(18)
                )
            }
            Trino => format!("date_diff('second', TIMESTAMP {EPOCH}, CAST({time} AS TIMESTAMP))"),
            Postgres => format!("DATE_PART('epoch', CAST({time} AS TIMESTAMP))"),
            MySql => format!("TIMESTAMPDIFF(SECOND, {EPOCH}, {time})"),
            Sqlite => format!("UNIXEPOCH({time})"),
        }
    }
}
