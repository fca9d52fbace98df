//! The databases, as tests reach them behind a server's back.

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tokio::runtime::{Builder, Runtime};

/// A database of its own on the server that `CATCHMENT_TEST_POSTGRES` names.
pub struct Postgres {
    server: String,
    name: String,
    pub url: String,
}

impl Postgres {
    pub fn create() -> Option<Self> {
        let server = std::env::var("CATCHMENT_TEST_POSTGRES").ok()?;
        let name = format!("catchment_test_{}", fastrand::u64(..));
        Session::open(&server).execute(&format!("CREATE DATABASE {name}"));
        let separator = if server.contains('?') { '&' } else { '?' };
        let url = format!("{server}{separator}dbname={name}");
        Some(Self { server, name, url })
    }

    /// It also ends the connections that there are.
    pub fn allow_connections(&self, is_allowed: bool) {
        let (mut session, name) = (Session::open(&self.server), &self.name);
        session.execute(&format!(
            "ALTER DATABASE {name} ALLOW_CONNECTIONS {is_allowed}"
        ));
        session.execute(&format!(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '{name}'"
        ));
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        Session::open(&self.server).execute(&format!("DROP DATABASE {} WITH (FORCE)", self.name));
    }
}

pub struct Session {
    link: Link,
    runtime: Runtime,
}

enum Link {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

impl Session {
    pub fn open(url: &str) -> Self {
        let runtime = runtime();
        let link = match url.starts_with("sqlite:") {
            true => Link::Sqlite(runtime.block_on(SqliteConnection::connect(url)).unwrap()),
            false => Link::Postgres(runtime.block_on(PgConnection::connect(url)).unwrap()),
        };
        Self { link, runtime }
    }

    pub fn execute(&mut self, statement: &str) {
        let (query, runtime) = (sqlx::raw_sql(AssertSqlSafe(statement)), &self.runtime);
        let done = match &mut self.link {
            Link::Sqlite(connection) => runtime.block_on(query.execute(connection)).map(drop),
            Link::Postgres(connection) => runtime.block_on(query.execute(connection)).map(drop),
        };
        done.unwrap();
    }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    runtime().block_on(work)
}

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}
