//! PostgreSQL, SQLite, and MySQL with the engines that speak its protocol.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sqlx::mysql::MySqlConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection as _, MySqlConnection, PgConnection, Row as _,
    SqliteConnection,
};
use tokio::time::timeout;

use super::address::NO_KERBEROS;
use super::{Address, CONNECT_TIMEOUT, Row, Secret};

pub enum Database {
    Postgres(PgConnection),
    MySql(MySqlConnection),
    Sqlite(SqliteConnection),
}

pub async fn postgres(address: &Address, secret: Option<&Secret>) -> Result<Database> {
    // A password is always set, or the server's own PGPASSWORD and .pgpass would be sent.
    let options = PgConnectOptions::from_url(&address.url)?
        .password(secret.map_or("", Secret::reveal))
        .application_name("catchment");
    connect(address, options).await.map(Database::Postgres)
}

pub async fn mysql(address: &Address, secret: Option<&Secret>) -> Result<Database> {
    // The session keeps the server's own settings.
    let mut options = MySqlConnectOptions::from_url(&address.url)?
        .pipes_as_concat(false)
        .no_engine_substitution(false)
        .timezone(None);
    if let Some(secret) = secret {
        options = options.password(secret.reveal());
    }
    connect(address, options).await.map(Database::MySql)
}

/// Opens a file for reading, as the schema that it is named for: `shop.db` holds `shop`.
pub async fn sqlite(address: &Address) -> Result<SqliteConnection> {
    let file = PathBuf::from(address.authority());
    let real = file.canonicalize();
    let real = real.with_context(|| format!("can't open {}", file.display()))?;
    ensure!(
        !real.ends_with("catchment.db"),
        "that is Catchment's own database"
    );
    let options = SqliteConnectOptions::new()
        .filename(&real)
        .read_only(true)
        .with_regexp();
    let mut connection = connect(address, options).await?;
    let schema = file.file_stem().unwrap_or_default().to_string_lossy();
    if schema != "main" {
        let attach = sqlx::query("ATTACH ? AS ?").bind(real.to_string_lossy().into_owned());
        attach
            .bind(schema.into_owned())
            .execute(&mut connection)
            .await?;
    }
    Ok(connection)
}

async fn connect<O>(address: &Address, options: O) -> Result<O::Connection>
where
    O: ConnectOptions<Connection: Sized>,
{
    let options = options.disable_statement_logging();
    let place = address.authority();
    let attempt = timeout(CONNECT_TIMEOUT, options.connect()).await;
    match attempt.with_context(|| format!("{place} does not answer"))? {
        Ok(connection) => Ok(connection),
        Err(sqlx::Error::Protocol(cause)) if asks_for_kerberos(&cause) => {
            bail!("{place} asks for GSSAPI: {NO_KERBEROS}")
        }
        Err(error) => bail!("can't connect to {place}: {error}"),
    }
}

/// sqlx names PostgreSQL's GSSAPI and SSPI by their numbers, and MySQL's plugins by their names.
fn asks_for_kerberos(cause: &str) -> bool {
    ["method: 7", "method: 9", "gssapi", "kerberos"]
        .iter()
        .any(|mark| cause.contains(mark))
}

impl Database {
    /// Says goodbye, so that the server logs no lost connection.
    pub async fn close(self) {
        let _ = match self {
            Self::Postgres(connection) => connection.close().await,
            Self::MySql(connection) => connection.close().await,
            Self::Sqlite(connection) => connection.close().await,
        };
    }

    pub async fn query(&mut self, sql: String, limit: Duration) -> Result<Vec<Row>> {
        // Without parameters both protocols send every value as text, whatever its type.
        macro_rules! fetch {
            ($connection:expr) => {{
                let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all($connection);
                let rows = timeout(limit, rows).await;
                let rows = rows.with_context(|| format!("no answer within {limit:?}"))??;
                let rows = rows.iter();
                rows.map(|row| {
                    (0..row.len())
                        .map(|at| Ok(row.try_get_unchecked(at)?))
                        .collect()
                })
                .collect()
            }};
        }
        match self {
            Self::Postgres(connection) => fetch!(connection),
            Self::MySql(connection) => fetch!(connection),
            Self::Sqlite(connection) => fetch!(connection),
        }
    }
}
