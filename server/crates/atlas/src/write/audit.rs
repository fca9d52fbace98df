//! The audit events of entities and of their links.

use serde_json::{Value, json};

use crate::guid::Guid;
use crate::json::{Object, difference};
use crate::record::{Anchor, Link, QUALIFIED_NAME, Record};
use crate::source::Event;
use crate::view::View;

impl View<'_> {
    pub(super) fn record_entity(&mut self, old: Option<&Record>, new: Option<&Record>) {
        let Some(record) = new.or(old) else {
            return;
        };
        // The events of a table stand for those of its columns, of which an import has very many.
        if self.is_import()
            && record
                .anchor
                .as_ref()
                .is_some_and(|anchor| anchor.column.is_some())
        {
            return;
        }
        let [was, is] = [old, new].map(|one| one.map(state).unwrap_or_default());
        let shown = |this: &Object, other: &Object| {
            let mut changed = difference(this, other);
            changed.retain(|name, _| old.is_some() && new.is_some() || !name.contains('.'));
            changed.insert("typeName".into(), record.type_name.as_str().into());
            changed.insert(
                QUALIFIED_NAME.into(),
                record
                    .text(QUALIFIED_NAME)
                    .unwrap_or(record.display_text())
                    .into(),
            );
            Value::from(changed)
        };
        self.changes.events.push(Event {
            action: self.action(old, new),
            subject: record.guid.to_string(),
            dataset: record.asset().map(Anchor::home),
            before: old.map(|_| shown(&was, &is)),
            after: new.map(|_| shown(&is, &was)),
        });
    }

    fn action(&self, old: Option<&Record>, new: Option<&Record>) -> &'static str {
        let (Some(old), Some(new)) = (old, new) else {
            return match new {
                Some(_) if self.is_import() => "entity.import",
                Some(_) => "entity.create",
                None => "entity.purge",
            };
        };
        let growth = new.classifications.len().cmp(&old.classifications.len());
        match (old.is_deleted, new.is_deleted) {
            (false, true) => "entity.delete",
            (true, false) => "entity.create",
            _ if old.attributes != new.attributes => "entity.update",
            _ if growth.is_gt() => "entity.classify",
            _ if growth.is_lt() => "entity.declassify",
            _ if old.classifications != new.classifications => "entity.reclassify",
            _ if !new.labels.is_subset(&old.labels) => "entity.label",
            _ if old.labels != new.labels => "entity.unlabel",
            _ if old.business != new.business => "entity.annotate",
            _ => "entity.update",
        }
    }

    /// A link that is changed on its own is in the history of its second end.
    pub(crate) fn record_link(&mut self, action: &'static str, link: &Link) {
        let subject: &Guid = &link.ends[1];
        self.changes.events.push(Event {
            action,
            subject: subject.to_string(),
            dataset: self
                .cached(subject)
                .and_then(|end| Some(end.asset()?.home())),
            before: None,
            after: Some(json!(link)),
        });
    }
}

fn state(record: &Record) -> Object {
    let attributes = record
        .attributes
        .iter()
        .map(|(name, value)| (format!("attributes.{name}"), value.clone()));
    let mut state = Object::from_iter(attributes);
    state.insert("status".into(), record.status().into());
    for (name, value) in [
        ("classifications", json!(record.classifications)),
        ("labels", json!(record.labels)),
        ("businessAttributes", json!(record.business)),
        ("customAttributes", json!(record.custom)),
    ] {
        state.extend((value != json!([]) && value != json!({})).then(|| (name.into(), value)));
    }
    state
}
