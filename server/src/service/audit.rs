//! Reading the audit log.

use super::history::Moment;
use super::{Service, end_page, page_size};
use crate::api::{AuditEvent, AuditPage, AuditQuery};
use crate::error::{Error, Result};
use crate::store::events::{self, EventRow, Filter};
use crate::store::log;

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
            Some(name) => Some(self.dataset_of(name).await?),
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

    /// A name that is gone still has its events.
    async fn dataset_of(&self, name: String) -> Result<String> {
        match self.find_asset(&name, self.projections.revision()).await {
            Ok(found) => Ok(found.dataset.name),
            Err(Error::NotFound(_)) => Ok(name),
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
