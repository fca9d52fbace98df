//! Reading the audit log.

use super::history::Moment;
use super::{MAX_PAGE, Service, end_page, page_size};
use crate::api::*;
use crate::error::{Error, Result};
use crate::spreadsheet;
use crate::store::events::{self, EventRow, Filter};
use crate::store::{chain, differences, log};

const EVENT_COLUMNS: [&str; 10] = [
    "sequence", "revision", "time", "actor", "action", "subject", "assets", "before", "after",
    "hash",
];
const DECISION_COLUMNS: [&str; 11] = [
    "number",
    "time",
    "actor",
    "user",
    "action",
    "asset",
    "allowed",
    "reason",
    "policy_id",
    "mask",
    "is_filtered",
];

impl Service {
    pub async fn audit(&self, query: AuditQuery) -> Result<AuditPage> {
        let size = page_size(query.limit)?;
        let from = query.from.as_deref().map(Moment::parse).transpose()?;
        let just_before = from.map(|from| match from {
            Moment::Revision(revision) => Moment::Revision(revision - 1),
            Moment::Microseconds(time) => Moment::Microseconds(time - 1),
        });
        let to = query.to.as_deref().map(Moment::parse).transpose()?;
        let asset = match query.asset {
            Some(name) => Some(self.names_of(name).await?),
            None => None,
        };
        let filter = Filter {
            asset: asset.as_deref(),
            actor: query.actor.as_deref(),
            action: query.action.as_deref(),
            after: self.last_sequence(just_before).await?,
            up_to: self.last_sequence(to).await?,
            before: query.before,
        };
        let mut rows = events::find(&mut self.store.read(), filter, size + 1).await?;
        Ok(AuditPage {
            next: end_page(&mut rows, size).map(|last| last.sequence),
            events: rows.into_iter().map(event).collect::<Result<_>>()?,
        })
    }

    /// A piece of the file, and the cursor of the next.
    pub async fn export_events(
        &self,
        query: AuditQuery,
        format: ExportFormat,
        before: Option<i64>,
    ) -> Result<(Vec<u8>, Option<i64>)> {
        let query = AuditQuery {
            before: before.or(query.before),
            limit: Some(MAX_PAGE),
            ..query
        };
        let AuditPage { events, next } = self.audit(query).await?;
        Ok((
            export(&events, &EVENT_COLUMNS, format, before.is_none())?,
            next,
        ))
    }

    /// The same for the decision log.
    pub async fn export_decisions(
        &self,
        query: DecisionQuery,
        format: ExportFormat,
        before: Option<i64>,
    ) -> Result<(Vec<u8>, Option<i64>)> {
        let query = DecisionQuery {
            before: before.or(query.before),
            limit: Some(MAX_PAGE),
            ..query
        };
        let DecisionPage { decisions, next } = self.decisions(query).await?;
        Ok((
            export(&decisions, &DECISION_COLUMNS, format, before.is_none())?,
            next,
        ))
    }

    pub async fn verify_events(&self, query: VerifyQuery) -> Result<AuditVerdict> {
        chain::verify(&mut self.store.read(), query.head.as_deref()).await
    }

    /// A name that is gone still has its events.
    async fn names_of(&self, name: String) -> Result<Vec<String>> {
        match self.find_asset(&name, self.projections.revision()).await {
            Ok(found) => differences::names_of(&mut self.store.read(), found.dataset.id).await,
            Err(Error::NotFound(_)) => Ok(vec![name]),
            Err(error) => Err(error),
        }
    }

    async fn last_sequence(&self, moment: Option<Moment>) -> Result<Option<i64>> {
        let Some(moment) = moment else {
            return Ok(None);
        };
        let revision = self.revision_at(moment).await?;
        Ok(Some(
            events::last_sequence(&mut self.store.read(), revision).await?,
        ))
    }
}

fn event(row: EventRow) -> Result<AuditEvent> {
    let parse = |state: Option<String>| state.as_deref().map(serde_json::from_str).transpose();
    Ok(AuditEvent {
        sequence: row.sequence,
        revision: row.revision,
        time: log::timestamp(row.time)?,
        actor: row.actor,
        action: row.action,
        subject: row.subject,
        assets: serde_json::from_str(&row.assets)?,
        before: parse(row.state_before)?,
        after: parse(row.state_after)?,
        hash: row.hash,
    })
}

/// In CSV, a value that is no text is written as JSON.
fn export(
    items: &[impl serde::Serialize],
    columns: &[&str],
    format: ExportFormat,
    is_first: bool,
) -> Result<Vec<u8>> {
    if let ExportFormat::Jsonl = format {
        let mut file = Vec::new();
        for item in items {
            serde_json::to_writer(&mut file, item)?;
            file.push(b'\n');
        }
        return Ok(file);
    }
    let rows = items.iter().map(|item| {
        let item = serde_json::json!(item);
        columns.iter().map(move |column| match &item[column] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.clone(),
            other => other.to_string(),
        })
    });
    spreadsheet::piece(is_first.then_some(columns), rows).map_err(Error::internal)
}
