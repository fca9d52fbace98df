//! Connections to the user's own systems: running SQL there, and reading their catalogs.

mod address;
mod catalog;
mod database;
mod hive_server;
mod hive_table;
mod metastore;
mod read_only;
mod secret;
mod sql_catalog;
mod thrift;
mod trino;
pub mod webhook;

use std::time::Duration;

use anyhow::{Result, bail};

pub use address::{Address, Engine};
pub use catalog::{CatalogTable, Scope, Snapshot, View};
pub use read_only::{Refusal, read_only};
pub use secret::Secret;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// How long one statement or call may take while a catalog is read.
const CATALOG_TIMEOUT: Duration = Duration::from_secs(300);

/// One row of a result, each value as the engine prints it.
pub type Row = Vec<Option<String>>;

/// A session with an engine that runs SQL.
pub enum Connection {
    Database(database::Database),
    Trino(trino::Trino),
}

impl Connection {
    pub async fn open(address: &Address, secret: Option<&Secret>) -> Result<Self> {
        Ok(match address.engine {
            Engine::Postgres => Self::Database(database::postgres(address, secret).await?),
            Engine::MySql => Self::Database(database::mysql(address, secret).await?),
            Engine::Trino => Self::Trino(trino::Trino::new(address, secret)?),
            Engine::Metastore => bail!("a Hive Metastore runs no SQL"),
            Engine::HiveServer | Engine::Sqlite => {
                bail!("no catalog is read at a {} URL", address.url.scheme())
            }
        })
    }

    /// Runs one statement. After an error, open a new connection.
    pub async fn query(&mut self, sql: String, limit: Duration) -> Result<Vec<Row>> {
        match self {
            Self::Database(database) => database.query(sql, limit).await,
            Self::Trino(trino) => {
                let trino = trino.clone();
                tokio::task::spawn_blocking(move || trino.query(&sql, limit, &Default::default()))
                    .await?
            }
        }
    }
}

/// Reads every table in `scope`, or fails: there is no partial result.
pub async fn read_catalog(
    address: Address,
    secret: Option<Secret>,
    scope: Scope,
) -> Result<Snapshot> {
    if address.engine == Engine::Metastore {
        return tokio::task::spawn_blocking(move || metastore::read(&address, &scope)).await?;
    }
    let connection = Connection::open(&address, secret.as_ref()).await?;
    sql_catalog::read(connection, &address, &scope).await
}
