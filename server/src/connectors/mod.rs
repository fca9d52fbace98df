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

use anyhow::Result;

pub use address::{Address, Engine};
pub use catalog::{CatalogTable, Scope, Snapshot, View};
pub use read_only::{Refusal, read_only};
pub use secret::Secret;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// How long one statement or call may take while a catalog is read.
const CATALOG_TIMEOUT: Duration = Duration::from_secs(300);

/// One row of a result, each value as the engine prints it.
pub type Row = Vec<Option<String>>;

/// Reads every table in `scope`, or fails: there is no partial result.
pub async fn read_catalog(
    address: Address,
    secret: Option<Secret>,
    scope: Scope,
) -> Result<Snapshot> {
    if address.engine == Engine::Metastore {
        return tokio::task::spawn_blocking(move || metastore::read(&address, &scope)).await?;
    }
    sql_catalog::read(&address, secret.as_ref(), &scope).await
}
