//! Which scheduled work has been taken on.

use super::{Db, sql};
use crate::error::Result;

/// False if this time or a later one was taken already.
pub async fn take(db: &mut Db, name: &str, due: i64) -> Result<bool> {
    let taken = sql("INSERT INTO claims (name, due) VALUES (")
        .bind(name)
        .push(", ")
        .bind(due)
        .push(") ON CONFLICT (name) DO UPDATE SET due = excluded.due")
        .push(" WHERE claims.due < excluded.due")
        .run(db)
        .await?;
    Ok(taken > 0)
}
