//! Writes. They change the view, and [`View::finish`] turns them into [`crate::Changes`].

mod audit;
mod delete;
mod entities;
mod finish;
mod identity;
mod links;
mod marks;
mod publish;
mod relationships;
mod relay;
mod typedefs;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::guid::Guid;
use crate::view::View;
pub use marks::Update;

#[derive(Clone, Copy, Default)]
pub struct Mode {
    /// Mandatory attributes may be left out.
    pub is_partial: bool,
    /// A reference to an unknown name makes an incomplete entity.
    pub is_hook: bool,
    pub replaces_classifications: bool,
    pub replaces_business: bool,
}

/// The GUID that each one in a request came to stand for.
pub type Assigned = BTreeMap<Guid, Guid>;

impl View<'_> {
    pub(crate) fn is_import(&self) -> bool {
        self.losses.is_some()
    }

    /// Fails, unless this is an import, which notes `what` was left out and goes on.
    pub(crate) fn complain(&mut self, what: &str, error: Error) -> Result<()> {
        match &mut self.losses {
            Some(losses) if error.code.status() < 500 => losses.add(what, error.message),
            _ => return Err(error),
        }
        Ok(())
    }

    /// Notes what only an import reports.
    pub(crate) fn note_loss(&mut self, what: &str, example: impl FnOnce() -> String) {
        if let Some(losses) = &mut self.losses {
            losses.add(what, example());
        }
    }

    /// The reply to a write of entities.
    pub(crate) fn mutations(&self, assigned: &Assigned, is_partial: bool) -> Value {
        let mut mutated: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for guid in &self.written {
            let (operation, record) = match (self.before[guid].clone(), self.cached(guid)) {
                (None, None) => continue,
                (Some(old), None) => ("PURGE", old),
                (_, Some(new)) if new.is_deleted => ("DELETE", new),
                (Some(old), Some(new)) if !old.is_deleted && is_partial => ("PARTIAL_UPDATE", new),
                (Some(old), Some(new)) if !old.is_deleted => ("UPDATE", new),
                (_, Some(new)) => ("CREATE", new),
            };
            mutated
                .entry(operation)
                .or_default()
                .push(self.short_header(&record));
        }
        let placeholders = BTreeMap::from_iter(assigned.iter().filter(|(given, own)| given != own));
        let mut reply = json!({ "guidAssignments": placeholders });
        if !mutated.is_empty() {
            reply["mutatedEntities"] = json!(mutated);
        }
        reply
    }
}
