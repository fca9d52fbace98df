//! Alerts, and their outbox: a delivery for each webhook.

use super::{bodies, next_id};
use crate::api::{Alert, Delivery};
use crate::error::Result;
use crate::store::{Db, insert, sql};

pub async fn add(db: &mut Db, mut alert: Alert, webhooks: Vec<String>) -> Result<()> {
    alert.id = next_id(db, "quality_alerts").await?;
    let row = [
        alert.id.into(),
        alert.time.as_microsecond().into(),
        serde_json::to_string(&alert)?.into(),
    ];
    insert(db, "quality_alerts (id, time, body)", vec![row], "").await?;
    let rows = webhooks
        .into_iter()
        .map(|webhook| [alert.id.into(), webhook.into()]);
    insert(
        db,
        "quality_deliveries (alert_id, webhook)",
        rows.collect(),
        "",
    )
    .await
}

/// The latest first.
pub async fn list(db: &mut Db, before: Option<i64>, limit: usize) -> Result<Vec<Alert>> {
    let query = sql("SELECT body FROM quality_alerts WHERE TRUE").and_if("id <", before);
    bodies(query.first(limit, "id DESC"), db).await
}

pub async fn deliveries(db: &mut Db, alert_ids: &[i64]) -> Result<Vec<Delivery>> {
    let query = sql(
        "SELECT alert_id, webhook, state, attempts, error FROM quality_deliveries WHERE alert_id",
    );
    query
        .among(alert_ids)
        .push(" ORDER BY webhook")
        .all(db)
        .await
}

/// For each webhook, its oldest waiting delivery if that is due: its alerts go out in order.
pub async fn due(db: &mut Db, now: i64) -> Result<Vec<Delivery>> {
    sql(
        "SELECT alert_id, webhook, state, attempts, error FROM quality_deliveries \
        WHERE (webhook, alert_id) IN (SELECT webhook, MIN(alert_id) FROM quality_deliveries \
        WHERE state = 'waiting' GROUP BY webhook)",
    )
    .and("due_at <=", now)
    .all(db)
    .await
}

/// Counts an attempt and moves the next to `due_at`. False if another replica has just done so.
pub async fn claim(db: &mut Db, delivery: &Delivery, due_at: i64) -> Result<bool> {
    let update =
        sql("UPDATE quality_deliveries SET attempts = attempts + 1, due_at = ").bind(due_at);
    let own = update
        .push(" WHERE state = 'waiting'")
        .and("alert_id =", delivery.alert_id)
        .and("webhook =", &delivery.webhook);
    Ok(own.and("attempts =", delivery.attempts).run(db).await? > 0)
}

pub async fn note(db: &mut Db, delivery: &Delivery, due_at: i64) -> Result<()> {
    sql("UPDATE quality_deliveries SET state = ")
        .bind(&delivery.state)
        .push(", error = ")
        .bind(delivery.error.as_deref())
        .push(", due_at = ")
        .bind(due_at)
        .push(" WHERE alert_id = ")
        .bind(delivery.alert_id)
        .and("webhook =", &delivery.webhook)
        .run(db)
        .await?;
    Ok(())
}
