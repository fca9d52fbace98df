//! Rules and their settings, results, the queue of runs, incidents and the outbox of alerts.
//!
//! All but rules and settings are written without a revision, by a transaction that holds the head.

pub mod alerts;
pub mod incidents;
pub mod results;
pub mod rules;
pub mod runs;
pub mod settings;

use serde::de::DeserializeOwned;

use super::{Db, Sql, sql};
use crate::error::Result;

/// The values of a query whose only column is JSON.
async fn bodies<T: DeserializeOwned>(query: Sql, db: &mut Db) -> Result<Vec<T>> {
    let bodies: Vec<String> = query.column(db).await?;
    bodies
        .iter()
        .map(|body| Ok(serde_json::from_str(body)?))
        .collect()
}

async fn next_id(db: &mut Db, table: &'static str) -> Result<i64> {
    let (id,) = sql("SELECT COALESCE(MAX(id), 0) + 1 FROM ")
        .push(table)
        .one(db)
        .await?;
    Ok(id)
}

/// Deletes the records from before `time` that no longer count. The last row of each table stays,
/// so that no id is used twice.
pub async fn expire(db: &mut Db, time: i64) -> Result<()> {
    for (table, is_spent) in [
        ("quality_results", "NOT is_current AND NOT is_open"),
        ("quality_runs", "state IN ('done', 'cancelled')"),
        ("quality_alerts", "TRUE"),
    ] {
        let old = sql("DELETE FROM ")
            .push(table)
            .push(" WHERE ")
            .push(is_spent)
            .and("time <", time);
        old.push(" AND id < (SELECT MAX(id) FROM ")
            .push(table)
            .push(")")
            .run(db)
            .await?;
    }
    let orphans =
        "DELETE FROM quality_deliveries WHERE alert_id < (SELECT MIN(id) FROM quality_alerts)";
    sql(orphans).run(db).await?;
    Ok(())
}
