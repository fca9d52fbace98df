//! Alerts are written with the change that they tell of, and sent from the outbox until they arrive.

use std::time::Duration;

use catchment_quality::Severity;
use jiff::Timestamp;
use tokio::task::spawn_blocking;

use super::settings::webhooks;
use super::{after, log_failure, now};
use crate::api::*;
use crate::connectors::webhook;
use crate::error::Result;
use crate::service::{Service, end_page, page_size};
use crate::store::Db;
use crate::store::quality::alerts;

/// With pauses that double from two seconds to an hour, about a day.
const MAX_ATTEMPTS: i64 = 36;
const MAX_PAUSE_SECONDS: u64 = 3600;
const MAX_NAMED: usize = 5;

pub(super) async fn of_incident(db: &mut Db, kind: AlertKind, incident: &Incident) -> Result<()> {
    let Incident {
        id, table, date, ..
    } = incident;
    let (title, mut lines) = match kind {
        AlertKind::Resolved => (
            format!("Resolved: {table} for {date}"),
            vec!["None of its checks fails any longer.".into()],
        ),
        _ => {
            let failures = incident
                .failures
                .iter()
                .map(|f| format!("{} on {}: {}", f.rule, f.table, f.message));
            let mut lines = vec![some_of(failures.collect(), incident.failures.len(), "\n")];
            let lists = [
                (
                    "Dashboards",
                    &incident.dashboards,
                    incident.dashboards.len(),
                ),
                ("Owners", &incident.owners, incident.owners.len()),
                ("At risk", &incident.at_risk, incident.at_risk_count),
            ];
            for (label, names, count) in lists.into_iter().filter(|list| list.2 > 0) {
                lines.push(format!("{label}: {}", some_of(names.clone(), count, ", ")));
            }
            let word = if incident.severity == Severity::Error {
                "Failed"
            } else {
                "Warning"
            };
            (format!("{word}: {table} for {date}"), lines)
        }
    };
    lines.push(format!("Incident {id}"));
    let alert = Alert {
        id: 0,
        kind,
        severity: incident.severity,
        time: Timestamp::now(),
        incident: Some(*id),
        table: table.clone(),
        title,
        text: lines.join("\n"),
    };
    add(db, alert).await
}

/// One alert for all the checks of a run that have stopped working.
pub(super) async fn cannot_run(db: &mut Db, errors: &[&QualityResult]) -> Result<()> {
    let Some(worst) = errors.iter().max_by_key(|result| result.severity) else {
        return Ok(());
    };
    let lines = errors
        .iter()
        .map(|result| format!("{} on {}: {}", result.rule, result.table, result.message));
    let alert = Alert {
        id: 0,
        kind: AlertKind::CannotRun,
        severity: worst.severity,
        time: Timestamp::now(),
        incident: None,
        table: worst.table.clone(),
        title: format!("Checks could not run for {}", worst.date),
        text: some_of(lines.take(MAX_NAMED).collect(), errors.len(), "\n"),
    };
    add(db, alert).await
}

fn some_of(mut items: Vec<String>, count: usize, join: &str) -> String {
    items.truncate(MAX_NAMED);
    items.extend((count > MAX_NAMED).then(|| format!("and {} more", count - MAX_NAMED)));
    items.join(join)
}

async fn add(db: &mut Db, alert: Alert) -> Result<()> {
    let wants =
        |webhook: &Webhook| alert.severity == Severity::Error || !webhook.settings.errors_only;
    let names = webhooks(db)
        .await?
        .into_iter()
        .filter(wants)
        .map(|webhook| webhook.name)
        .collect();
    alerts::add(db, alert, names).await
}

impl Service {
    pub async fn alerts(&self, query: LatestFirst) -> Result<AlertList> {
        let (size, mut db) = (page_size(query.limit)?, self.store.read());
        self.reconcile().await?;
        let mut found = alerts::list(&mut db, query.before, size + 1).await?;
        let next = end_page(&mut found, size).map(|alert| alert.id);
        let mut deliveries =
            alerts::deliveries(&mut db, &Vec::from_iter(found.iter().map(|alert| alert.id)))
                .await?;
        let with_deliveries = |alert: Alert| AlertWithDeliveries {
            deliveries: deliveries
                .extract_if(.., |delivery| delivery.alert_id == alert.id)
                .collect(),
            alert,
        };
        Ok(AlertList {
            alerts: found.into_iter().map(with_deliveries).collect(),
            next,
        })
    }

    pub(super) async fn send_due_alerts(&self) -> Result<()> {
        for delivery in alerts::due(&mut self.store.read(), now()).await? {
            let mut db = self.store.begin().await?;
            let is_ours = alerts::claim(&mut db, &delivery, after(webhook::TIMEOUT * 3)).await?;
            db.commit().await?;
            if is_ours {
                let service = self.clone();
                tokio::spawn(async move { log_failure(service.deliver(delivery).await) });
            }
        }
        Ok(())
    }

    async fn deliver(&self, mut delivery: Delivery) -> Result<()> {
        let mut db = self.store.read();
        let webhook = webhooks(&mut db)
            .await?
            .into_iter()
            .find(|webhook| webhook.name == delivery.webhook);
        let alert = alerts::list(&mut db, Some(delivery.alert_id + 1), 1)
            .await?
            .pop();
        let attempts = delivery.attempts + 1;
        let (state, error) = match webhook.zip(alert) {
            None => ("given_up", Some("the webhook was deleted".into())),
            Some((webhook, alert)) => {
                match spawn_blocking(move || webhook::post(&webhook.settings, &alert)).await? {
                    Ok(()) => ("sent", None),
                    Err(error) => (
                        if attempts < MAX_ATTEMPTS {
                            "waiting"
                        } else {
                            "given_up"
                        },
                        Some(format!("{error:#}")),
                    ),
                }
            }
        };
        (delivery.state, delivery.error) = (state.into(), error);
        let pause = Duration::from_secs(MAX_PAUSE_SECONDS.min(1 << attempts.min(16)));
        let mut db = self.store.begin().await?;
        alerts::note(&mut db, &delivery, after(pause)).await?;
        db.commit().await
    }
}
