//! Statements that run on both databases. Their text is always a literal, and values are bound.

use sqlx::postgres::{PgArguments, PgRow};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Arguments, AssertSqlSafe, FromRow, PgPool, Postgres, Sqlite, SqlitePool, Transaction};

use crate::api::Revision;
use crate::error::{Error, Result};

/// SQLite looks numbered parameters up one by one, so many of them take quadratic time.
const VALUES_PER_INSERT: usize = 256;

/// Where a statement runs.
pub enum Db {
    Sqlite(SqlitePool),
    Postgres(PgPool),
    SqliteTransaction(Transaction<'static, Sqlite>),
    PostgresTransaction(Transaction<'static, Postgres>),
}

impl Db {
    pub async fn commit(self) -> Result<()> {
        match self {
            Self::SqliteTransaction(transaction) => transaction.commit().await?,
            Self::PostgresTransaction(transaction) => transaction.commit().await?,
            Self::Sqlite(_) | Self::Postgres(_) => {}
        }
        Ok(())
    }
}

/// A tuple, or a struct that derives `FromRow`. Whole numbers are `i64`.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}

impl<T> Row for T where T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{}

/// A value to bind. PostgreSQL needs the type even of a NULL.
pub enum Value {
    Bool(bool),
    Integer(Option<i64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
    Integers(Vec<i64>),
    Texts(Vec<String>),
}

macro_rules! values_from {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

values_from! {
    bool => Value::Bool,
    i64 => |number| Value::Integer(Some(number)),
    Option<i64> => Value::Integer,
    &str => |text| Value::Text(Some(storable(text))),
    &String => |text: &String| text.as_str().into(),
    String => |text: String| text.as_str().into(),
    Option<&str> => |text: Option<&str>| Value::Text(text.map(storable)),
    Vec<u8> => |bytes| Value::Bytes(Some(bytes)),
    Option<Vec<u8>> => Value::Bytes,
    &[i64] => |numbers: &[i64]| Value::Integers(numbers.to_vec()),
    &[String] => |texts: &[String]| Value::Texts(texts.iter().map(|t| storable(t)).collect()),
}

/// PostgreSQL's text can't hold NUL.
fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// Begins a statement: `sql("SELECT name FROM users WHERE role = ").bind(role).all(db)`.
pub fn sql(text: &'static str) -> Sql {
    Sql::default().push(text)
}

#[derive(Default)]
pub struct Sql {
    sqlite: String,
    postgres: String,
    values: Vec<Value>,
}

/// Runs `$run` on whichever database `$db` is.
macro_rules! dispatch {
    ($sql:expr, $db:expr, |$text:ident, $arguments:ident, $executor:ident| $run:expr) => {
        match $db {
            Db::Sqlite(pool) => {
                let (($text, $arguments), $executor) = ($sql.for_sqlite()?, &*pool);
                $run
            }
            Db::SqliteTransaction(open) => {
                let (($text, $arguments), $executor) = ($sql.for_sqlite()?, &mut **open);
                $run
            }
            Db::Postgres(pool) => {
                let (($text, $arguments), $executor) = ($sql.for_postgres()?, &*pool);
                $run
            }
            Db::PostgresTransaction(open) => {
                let (($text, $arguments), $executor) = ($sql.for_postgres()?, &mut **open);
                $run
            }
        }
    };
}

impl Sql {
    pub fn push(self, text: &'static str) -> Self {
        self.push_each(text, text)
    }

    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        let parameter = format!("${}", self.values.len());
        self.push_each(&parameter, &parameter)
    }

    /// Adds `AND condition value`.
    pub fn and(self, condition: &'static str, value: impl Into<Value>) -> Self {
        self.push(" AND ").push(condition).push(" ").bind(value)
    }

    /// The same, if there is a value.
    pub fn and_if(self, condition: &'static str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.and(condition, value),
            None => self,
        }
    }

    /// Follows a column's name. The list may have any length.
    pub fn among<'a, T>(self, list: &'a [T]) -> Self
    where
        &'a [T]: Into<Value>,
    {
        self.push_each(" IN (SELECT value FROM json_each(", " = ANY(")
            .bind(list)
            .push_each("))", ")")
    }

    /// Leaves out the rows whose `column` is one of the names.
    pub fn except(self, column: &'static str, names: &[String]) -> Self {
        match names {
            [] => self,
            _ => self.push(" AND NOT ").push(column).among(names),
        }
    }

    /// Keeps the facts that held at `revision`. The `+` keeps planners off `valid_from`'s index.
    pub fn held_at(self, revision: Revision) -> Self {
        self.and("+valid_from <=", revision)
            .and("(valid_to IS NULL OR valid_to >", revision)
            .push(")")
    }

    /// Keeps the facts that held at `after` and no longer at `up_to`.
    pub fn closed_between(self, after: Revision, up_to: Revision) -> Self {
        self.and("+valid_from <=", after)
            .and("valid_to >", after)
            .and("valid_to <=", up_to)
    }

    /// Ends a query for a page in order of `columns`.
    pub fn first(self, limit: usize, columns: &'static str) -> Self {
        let ordered = self.push(" ORDER BY ").push(columns);
        ordered.push(" LIMIT ").bind(limit as i64)
    }

    pub async fn run(self, db: &mut Db) -> Result<u64> {
        dispatch!(self, db, |text, arguments, executor| {
            let done = sqlx::query_with(text, arguments).execute(executor).await?;
            Ok(done.rows_affected())
        })
    }

    pub async fn all<T: Row>(self, db: &mut Db) -> Result<Vec<T>> {
        dispatch!(self, db, |text, arguments, executor| {
            let query = sqlx::query_as_with(text, arguments);
            Ok(query.fetch_all(executor).await?)
        })
    }

    /// The values of a query's only column.
    pub async fn column<T>(self, db: &mut Db) -> Result<Vec<T>>
    where
        (T,): Row,
    {
        let rows = self.all::<(T,)>(db).await?;
        Ok(rows.into_iter().map(|row| row.0).collect())
    }

    pub async fn one<T: Row>(self, db: &mut Db) -> Result<T> {
        let row = self.all(db).await?.pop();
        row.ok_or_else(|| Error::internal("a row that must exist is missing"))
    }

    fn push_each(mut self, sqlite: &str, postgres: &str) -> Self {
        self.sqlite.push_str(sqlite);
        self.postgres.push_str(postgres);
        self
    }

    fn for_sqlite(self) -> Result<(AssertSqlSafe<String>, SqliteArguments)> {
        let mut arguments = SqliteArguments::default();
        for value in self.values {
            let added = match value {
                Value::Bool(value) => arguments.add(value),
                Value::Integer(value) => arguments.add(value),
                Value::Text(value) => arguments.add(value),
                Value::Bytes(value) => arguments.add(value),
                Value::Integers(list) => arguments.add(serde_json::to_string(&list)?),
                Value::Texts(list) => arguments.add(serde_json::to_string(&list)?),
            };
            added.map_err(Error::internal)?;
        }
        Ok((AssertSqlSafe(self.sqlite), arguments))
    }

    fn for_postgres(self) -> Result<(AssertSqlSafe<String>, PgArguments)> {
        let mut arguments = PgArguments::default();
        for value in self.values {
            let added = match value {
                Value::Bool(value) => arguments.add(value),
                Value::Integer(value) => arguments.add(value),
                Value::Text(value) => arguments.add(value),
                Value::Bytes(value) => arguments.add(value),
                Value::Integers(list) => arguments.add(list),
                Value::Texts(list) => arguments.add(list),
            };
            added.map_err(Error::internal)?;
        }
        Ok((AssertSqlSafe(self.postgres), arguments))
    }
}

/// Inserts any number of rows into `table (columns…)`. `ending` may hold an `ON CONFLICT` clause.
pub async fn insert<const N: usize>(
    db: &mut Db,
    into: &'static str,
    rows: Vec<[Value; N]>,
    ending: &'static str,
) -> Result<()> {
    let mut rows = rows.into_iter();
    while rows.len() > 0 {
        // Powers of two keep the prepared statements few.
        let count = 1 << rows.len().min(VALUES_PER_INSERT / N).ilog2();
        let mut statement = sql("INSERT INTO ").push(into).push(" VALUES ");
        for (at, row) in rows.by_ref().take(count).enumerate() {
            statement = statement.push(if at == 0 { "(" } else { ", (" });
            for (at, value) in row.into_iter().enumerate() {
                statement = statement.push(if at == 0 { "" } else { ", " }).bind(value);
            }
            statement = statement.push(")");
        }
        statement.push(" ").push(ending).run(db).await?;
    }
    Ok(())
}
