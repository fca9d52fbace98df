//! The one error type of the store, the use cases and the routes.

use sqlx::postgres::{PgDatabaseError, PgSeverity};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is shown to the caller, except that of `Internal`, which is logged.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Unauthenticated(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    TooManyRequests(String),
    /// Trying again later may work.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => {
                Self::Unavailable(format!("the database does not answer: {error}"))
            }
            sqlx::Error::Database(ref refusal) => match passing_cause(&**refusal) {
                Some(cause) => Self::Unavailable(format!("{cause}: {}", refusal.message())),
                None => Self::internal(error),
            },
            _ => Self::internal(error),
        }
    }
}

/// What is wrong with the database, if it is not the statement.
fn passing_cause(error: &dyn sqlx::error::DatabaseError) -> Option<&'static str> {
    const FULL: &str = "the database's disk is full";
    const FAILING: &str = "the database cannot use its disk, which may be full";
    const BUSY: &str = "the database is busy";
    let code = error.code()?;
    if error
        .try_downcast_ref::<sqlx::sqlite::SqliteError>()
        .is_some()
    {
        // The low byte of an extended result code is the primary one.
        return match code.parse::<u32>().ok()? & 0xff {
            5 => Some(BUSY),
            10 => Some(FAILING),
            13 => Some(FULL),
            _ => None,
        };
    }
    let severity = error.try_downcast_ref::<PgDatabaseError>()?.severity();
    match (&*code, code.get(..2)?) {
        _ if matches!(severity, PgSeverity::Fatal | PgSeverity::Panic) => {
            Some("the database refused or ended the connection")
        }
        ("53100", _) => Some(FULL),
        ("25006", _) => Some("the database is read-only"),
        ("55P03", _) | (_, "53" | "57") => Some(BUSY),
        (_, "58") => Some(FAILING),
        _ => None,
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(error)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}
