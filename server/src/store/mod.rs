//! The database, which is the truth. A module holds the queries of one group of tables, each
//! written once for SQLite and PostgreSQL with [`sql`].

pub mod access;
pub mod accounts;
pub mod assets;
pub mod atlas;
pub mod backup;
pub mod blob;
pub mod chain;
pub mod curation;
pub mod decisions;
pub mod differences;
pub mod events;
pub mod flows;
pub mod insight;
pub mod jobs;
pub mod log;
pub mod observations;
pub mod quality;
pub mod resolutions;
pub mod runs;
pub mod sight;
pub mod sources;
mod sql;
pub mod usage;
pub mod uses;
pub mod views;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, PgPool, SqlitePool};

use crate::error::Result;
pub use sql::{Db, Sql, Value, insert, sql};

const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(10);
pub const SQLITE_FILE: &str = "catchment.db";
const SQLITE_PAGE_SIZE: u32 = 8192;
static SQLITE_MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");
static POSTGRES_MIGRATIONS: Migrator = sqlx::migrate!("migrations/postgres");
/// A replica that freezes or is cut off while it holds the head must not keep it for good.
const BEGIN_POSTGRES: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '2min'";

#[derive(Clone)]
pub enum Store {
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
    },
    Postgres(PgPool),
}

impl Store {
    /// Opens the PostgreSQL database at `url`, or else the SQLite one in `folder`, and migrates it.
    pub async fn open(folder: &Path, url: Option<&str>) -> anyhow::Result<Self> {
        let store = Self::connect(folder, url).await?;
        migrated(match &store {
            Self::Sqlite { writer, .. } => SQLITE_MIGRATIONS.run(writer).await,
            Self::Postgres(pool) => POSTGRES_MIGRATIONS.run(pool).await,
        })?;
        log::create_head(store.begin().await?).await?;
        Ok(store)
    }

    /// Opens a database that holds a catalog, and neither makes nor migrates anything.
    pub async fn open_as_it_is(folder: &Path, url: Option<&str>) -> anyhow::Result<Self> {
        let advice = "give --data or --database as to `serve`";
        let is_there = url.is_some() || folder.join(SQLITE_FILE).exists();
        ensure!(is_there, "{} holds no database; {advice}", folder.display());
        let store = Self::connect(folder, url).await?;
        let head = log::head(&mut store.read()).await;
        head.with_context(|| format!("this database holds no catalog; {advice}"))?;
        Ok(store)
    }

    async fn connect(folder: &Path, url: Option<&str>) -> anyhow::Result<Self> {
        match url {
            Some(url) => Self::connect_postgres(url).await,
            None => Self::open_sqlite(&folder.join(SQLITE_FILE)).await,
        }
    }

    async fn open_sqlite(file: &Path) -> anyhow::Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(file)
            .create_if_missing(true)
            .page_size(SQLITE_PAGE_SIZE)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .disable_statement_logging();
        let pool = |connections| {
            SqlitePoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(ACQUIRE_TIMEOUT)
                .test_before_acquire(false)
        };
        let for_writing = (options.clone())
            .pragma("cache_size", "-65536")
            .pragma("wal_autocheckpoint", "4096")
            .pragma("journal_size_limit", "67108864");
        let writer = pool(1).connect_with(for_writing).await;
        Ok(Self::Sqlite {
            writer: writer.with_context(|| format!("cannot open {}", file.display()))?,
            readers: pool(8).connect_lazy_with(options.pragma("query_only", "on")),
        })
    }

    async fn connect_postgres(url: &str) -> anyhow::Result<Self> {
        let options = postgres_options(url).await?;
        let pool = PgPoolOptions::new()
            .max_connections(10)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            // A connection that has just answered need not cost another round trip.
            .test_before_acquire(false)
            .before_acquire(|connection, seen| {
                Box::pin(async move {
                    if seen.idle_for > Duration::from_millis(100) {
                        connection.ping().await?;
                    }
                    Ok(true)
                })
            });
        Ok(Self::Postgres(pool.connect_lazy_with(options)))
    }

    /// For reading. Facts carry their revisions, so reads at one revision agree with each other.
    pub fn read(&self) -> Db {
        match self {
            Self::Sqlite { readers, .. } => Db::Sqlite(readers.clone()),
            Self::Postgres(pool) => Db::Postgres(pool.clone()),
        }
    }

    /// Begins a write. It is rolled back unless [`Db::commit`] is called.
    pub async fn begin(&self) -> Result<Db> {
        Ok(match self {
            Self::Sqlite { writer, .. } => {
                Db::SqliteTransaction(writer.begin_with("BEGIN IMMEDIATE").await?)
            }
            Self::Postgres(pool) => Db::PostgresTransaction(pool.begin_with(BEGIN_POSTGRES).await?),
        })
    }

    /// Begins a write that takes no revision. It holds the head, so no other runs beside it.
    pub async fn begin_alone(&self) -> Result<Db> {
        let mut db = self.begin().await?;
        log::lock_head(&mut db).await?;
        Ok(db)
    }

    pub fn is_closed(&self) -> bool {
        match self {
            Self::Sqlite { readers, .. } => readers.is_closed(),
            Self::Postgres(pool) => pool.is_closed(),
        }
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

/// Reads the URL, and tries it once: a pool would retry until it times out, and hide the cause.
async fn postgres_options(url: &str) -> anyhow::Result<PgConnectOptions> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        bail!("--database takes a postgres:// URL; without it, SQLite is used");
    }
    let options: PgConnectOptions = url.parse().context("the database's URL is not valid")?;
    let options = options.disable_statement_logging();
    let first =
        async { anyhow::Ok(tokio::time::timeout(ACQUIRE_TIMEOUT, options.connect()).await??) };
    first
        .await
        .context("cannot connect to PostgreSQL")?
        .close()
        .await?;
    Ok(options)
}

fn migrated(outcome: Result<(), MigrateError>) -> anyhow::Result<()> {
    if let Err(MigrateError::VersionMissing(_) | MigrateError::VersionMismatch(_)) = outcome {
        bail!("the database was written by a version of Catchment that this one can't read");
    }
    outcome.context("cannot migrate the database")
}

/// Lets enums be bound, displayed, and read with `#[sqlx(try_from = "String")]`, by serde's names.
macro_rules! stored_as_text {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }

        impl From<$name> for Value {
            fn from(value: $name) -> Self {
                value.to_string().into()
            }
        }

        impl TryFrom<String> for $name {
            type Error = serde_json::Error;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                serde_json::from_value(text.into())
            }
        }
    )*};
}

stored_as_text!(
    access::Kind,
    crate::api::AssetKind,
    crate::api::IncidentState,
    crate::api::JobStatus,
    crate::api::Purpose,
    crate::api::QualityRunState,
    crate::api::Role,
    curation::RecordKind,
    log::Topic,
    uses::Access
);

/// Ends the facts that these jobs hold in `table`.
fn close_facts(table: &'static str, job_ids: &[i64], revision: crate::api::Revision) -> Sql {
    let update = sql("UPDATE ").push(table).push(" SET valid_to = ");
    let open = update.bind(revision).push(" WHERE valid_to IS NULL");
    open.push(" AND job_id").among(job_ids)
}
