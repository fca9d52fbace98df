//! Copies tables between SQLite and PostgreSQL. It learns them from the two schemas, so a new table
//! needs no code here.

use anyhow::{Context, bail};
use futures_util::TryStreamExt;
use sqlx::postgres::PgRow;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Arguments, AssertSqlSafe, PgConnection, Row, SqliteConnection};

const ROWS_PER_INSERT: usize = 64;
const BYTES_PER_MESSAGE: usize = 1 << 20;
/// PostgreSQL's binary COPY: a signature, no flags and no extension; and -1 fields at the end.
const COPY_HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const COPY_TRAILER: &[u8] = &[0xff, 0xff];

pub struct Table {
    /// Quoted.
    name: String,
    /// Quoted, with commas between.
    columns: String,
    kinds: Vec<Kind>,
}

#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    Integer,
    Real,
    Text,
    Bytes,
}

/// Catchment's tables, in the order in which they were made. PostgreSQL may hold others too.
pub async fn list(
    sqlite: &mut SqliteConnection,
    postgres: &mut PgConnection,
) -> anyhow::Result<Vec<Table>> {
    let names = sqlx::query_scalar(
        "SELECT name FROM sqlite_schema WHERE type = 'table' \
        AND name NOT GLOB 'sqlite_*' AND name <> '_sqlx_migrations' ORDER BY rowid",
    );
    let names: Vec<String> = names.fetch_all(sqlite).await?;
    let mut tables = Vec::new();
    for name in names {
        let columns = sqlx::query_as(
            "SELECT attname::text, atttypid::regtype::text FROM pg_attribute \
            WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
        );
        let columns: Vec<(String, String)> = columns
            .bind(quoted(&name))
            .fetch_all(&mut *postgres)
            .await?;
        let kinds = columns.iter().map(|(_, kind)| Kind::of(kind));
        let names: Vec<_> = columns.iter().map(|(name, _)| quoted(name)).collect();
        tables.push(Table {
            kinds: kinds.collect::<Result<_, _>>().context(name.clone())?,
            name: quoted(&name),
            columns: names.join(", "),
        });
    }
    Ok(tables)
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl Table {
    pub async fn copy_to_sqlite(
        &self,
        from: &mut PgConnection,
        to: &mut SqliteConnection,
    ) -> anyhow::Result<()> {
        let rows = sqlx::query(self.select()).fetch(from);
        let mut batches = rows.try_chunks(ROWS_PER_INSERT);
        let tuple = format!("({})", vec!["?"; self.kinds.len()].join(", "));
        while let Some(batch) = batches.try_next().await.map_err(|error| error.1)? {
            let mut arguments = SqliteArguments::default();
            for row in &batch {
                for (at, kind) in self.kinds.iter().enumerate() {
                    let bound = kind.bind(row, at, &mut arguments);
                    bound.map_err(anyhow::Error::from_boxed)?;
                }
            }
            let tuples = vec![tuple.as_str(); batch.len()].join(", ");
            let insert = format!(
                "INSERT INTO {} ({}) VALUES {tuples}",
                self.name, self.columns
            );
            let insert = sqlx::query_with(AssertSqlSafe(insert), arguments);
            insert.execute(&mut *to).await?;
        }
        Ok(())
    }

    pub async fn copy_to_postgres(
        &self,
        from: &mut SqliteConnection,
        to: &mut PgConnection,
    ) -> anyhow::Result<()> {
        let Self { name, columns, .. } = self;
        let statement = format!("COPY {name} ({columns}) FROM STDIN (FORMAT binary)");
        let mut copy = to.copy_in_raw(&statement).await?;
        let mut message = COPY_HEADER.to_vec();
        let mut rows = sqlx::query(self.select()).fetch(from);
        while let Some(row) = rows.try_next().await? {
            message.extend((self.kinds.len() as i16).to_be_bytes());
            for (at, kind) in self.kinds.iter().enumerate() {
                let field = kind.encode(&row, at)?;
                let length = field.as_ref().map_or(-1, |bytes| bytes.len() as i32);
                message.extend(length.to_be_bytes());
                message.extend(field.unwrap_or_default());
            }
            if message.len() > BYTES_PER_MESSAGE {
                copy.send(std::mem::take(&mut message)).await?;
            }
        }
        message.extend(COPY_TRAILER);
        copy.send(message).await?;
        copy.finish().await?;
        let analyze = sqlx::query(AssertSqlSafe(format!("ANALYZE {name}")));
        analyze.execute(to).await?;
        Ok(())
    }

    fn select(&self) -> AssertSqlSafe<String> {
        // Without its table's name, SQLite would take a column that it lacks for a string.
        let Self { name, columns, .. } = self;
        let columns = columns.replace(", ", &format!(", {name}."));
        AssertSqlSafe(format!("SELECT {name}.{columns} FROM {name}"))
    }
}

impl Kind {
    fn of(postgres_type: &str) -> anyhow::Result<Self> {
        Ok(match postgres_type {
            "boolean" => Self::Boolean,
            "bigint" => Self::Integer,
            "double precision" => Self::Real,
            "text" => Self::Text,
            "bytea" => Self::Bytes,
            other => bail!("a column of the type {other} can't be copied"),
        })
    }

    fn bind(
        self,
        row: &PgRow,
        at: usize,
        arguments: &mut SqliteArguments,
    ) -> Result<(), sqlx::error::BoxDynError> {
        match self {
            Self::Boolean => arguments.add(row.try_get::<Option<bool>, _>(at)?),
            Self::Integer => arguments.add(row.try_get::<Option<i64>, _>(at)?),
            Self::Real => arguments.add(row.try_get::<Option<f64>, _>(at)?),
            Self::Text => arguments.add(row.try_get::<Option<String>, _>(at)?),
            Self::Bytes => arguments.add(row.try_get::<Option<Vec<u8>>, _>(at)?),
        }
    }

    /// A field in PostgreSQL's binary format.
    fn encode(self, row: &SqliteRow, at: usize) -> sqlx::Result<Option<Vec<u8>>> {
        Ok(match self {
            Self::Boolean => (row.try_get::<Option<bool>, _>(at)?).map(|is| vec![u8::from(is)]),
            Self::Integer => (row.try_get::<Option<i64>, _>(at)?).map(|n| n.to_be_bytes().into()),
            Self::Real => (row.try_get::<Option<f64>, _>(at)?).map(|n| n.to_be_bytes().into()),
            Self::Text => (row.try_get::<Option<String>, _>(at)?).map(String::into_bytes),
            Self::Bytes => row.try_get(at)?,
        })
    }
}
