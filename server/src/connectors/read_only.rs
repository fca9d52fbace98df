//! Running one query that may change nothing, and stopping it in the engine if it is given up.

use std::time::Duration;

use anyhow::{Error, Result, anyhow, bail};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::database::{self, Database};
use super::trino::Trino;
use super::{Address, CONNECT_TIMEOUT, Engine, Row, Secret, hive_server};

/// How long after our own limit an engine gives up by itself, should our word not reach it.
const GRACE: Duration = Duration::from_secs(2);

/// The engine is well, and says that the query is at fault. Its words may quote data.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// It returns at once when `limit` has passed or `stop` is cancelled, and tidies up afterwards.
/// `secret` is the name of one.
pub async fn read_only(
    address: &Address,
    secret: Option<&str>,
    sql: String,
    limit: Duration,
    stop: &CancellationToken,
) -> Result<Vec<Row>> {
    let (secret, given_up) = (secret.map(Secret::read).transpose()?, stop.child_token());
    let work = tokio::spawn(run(
        address.clone(),
        secret,
        sql,
        limit + GRACE,
        given_up.clone(),
    ));
    let _give_up = given_up.drop_guard();
    match stop.run_until_cancelled(timeout(limit, work)).await {
        Some(Ok(done)) => done?,
        Some(Err(_)) => bail!(
            "{} did not answer within the time limit",
            address.authority()
        ),
        None => bail!("it was cancelled"),
    }
}

async fn run(
    address: Address,
    secret: Option<Secret>,
    sql: String,
    limit: Duration,
    stop: CancellationToken,
) -> Result<Vec<Row>> {
    match address.engine {
        Engine::Metastore => bail!("a Hive Metastore runs no SQL"),
        Engine::Trino => {
            let trino = Trino::new(&address, secret.as_ref())?;
            spawn_blocking(move || trino.query(&sql, limit, &stop)).await?
        }
        Engine::HiveServer => {
            spawn_blocking(move || {
                hive_server::query(&address, secret.as_ref(), &sql, limit, &stop)
            })
            .await?
        }
        Engine::Sqlite => {
            let mut connection = database::sqlite(&address).await?;
            let goes_on = move || !stop.is_cancelled();
            connection
                .lock_handle()
                .await?
                .set_progress_handler(100_000, goes_on);
            Database::Sqlite(connection)
                .query(sql, limit)
                .await
                .map_err(classified)
        }
        Engine::Postgres | Engine::MySql => {
            let open = async || match address.engine {
                Engine::Postgres => database::postgres(&address, secret.as_ref()).await,
                _ => database::mysql(&address, secret.as_ref()).await,
            };
            let mut session = open().await?;
            let cancellation = begin(&mut session, limit).await?;
            match stop.run_until_cancelled(session.query(sql, limit)).await {
                Some(rows) => {
                    tokio::spawn(session.close());
                    rows.map_err(classified)
                }
                None => open().await?.query(cancellation, CONNECT_TIMEOUT).await,
            }
        }
    }
}

/// Makes the session read only, and read quotes as we write them. Gives the SQL that stops it.
async fn begin(session: &mut Database, limit: Duration) -> Result<String> {
    let is_postgres = matches!(session, Database::Postgres(_));
    let mut run = async |sql: String| session.query(sql, CONNECT_TIMEOUT).await;
    let rows = if is_postgres {
        let timeout = limit.as_millis();
        run(format!(
            "BEGIN READ ONLY; SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; \
            SET LOCAL statement_timeout = {timeout}; SELECT pg_backend_pid()"
        ))
        .await?
    } else {
        run("SET SESSION sql_mode = ''".into()).await?;
        // Doris and StarRocks may not know it.
        let _ = run("SET SESSION TRANSACTION READ ONLY".into()).await;
        run("SELECT CONNECTION_ID()".into()).await?
    };
    let id = rows
        .first()
        .and_then(|row| row.first()?.as_ref()?.parse::<u64>().ok());
    let id = id.ok_or_else(|| anyhow!("the server does not name the session"))?;
    Ok(match is_postgres {
        true => format!("SELECT pg_cancel_backend({id})"),
        false => format!("KILL QUERY {id}"),
    })
}

fn classified(error: Error) -> Error {
    // These SQLSTATE classes are of connections, and of queries that an operator has stopped.
    let is_outage =
        |code: &str| code.len() == 5 && ["08", "57", "70"].iter().any(|c| code.starts_with(c));
    match error.downcast_ref() {
        Some(sqlx::Error::Database(cause))
            if !cause.code().is_some_and(|code| is_outage(&code)) =>
        {
            Refusal(cause.message().into()).into()
        }
        Some(cause) => anyhow!("the connection broke off: {cause}"),
        None => error,
    }
}
