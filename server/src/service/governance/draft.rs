//! Records as a change edits them, merged field by field with what others wrote meanwhile.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde_json::{Value, json};

use super::edit::Seen;
use super::targets::Target;
use crate::api::Revision;
use crate::error::{Error, Result};
use crate::service::write::{Commit, Event};
use crate::store::curation::{self, Key, Record, RecordKind};

/// A description of a few pages, with room to spare.
const MAX_RECORD_BYTES: usize = 256 << 10;

/// A record that does not exist is null.
#[derive(Default)]
pub struct Draft(BTreeMap<Key, Slot>);

#[derive(Default)]
pub struct Slot {
    row: Option<i64>,
    stored: Value,
    stored_since: Revision,
    earlier: Vec<(Range<Revision>, Value)>,
    pub value: Value,
    pub target: Option<Target>,
}

impl Slot {
    pub fn is_changed(&self) -> bool {
        self.value != self.stored
    }

    /// Whether something that holds of it now did not hold of what is stored.
    pub fn adds(&self, holds: impl Fn(&Value) -> bool) -> bool {
        self.is_changed() && !holds(&self.stored)
    }

    fn at(&self, revision: Revision) -> &Value {
        let held = self.earlier.iter().find(|old| old.0.contains(&revision));
        match held {
            Some((_, value)) => value,
            None if revision >= self.stored_since => &self.stored,
            None => &Value::Null,
        }
    }
}

impl Draft {
    /// Comes before any change.
    pub fn load(&mut self, records: Vec<Record>) -> Result<()> {
        for record in records {
            let body: Value = serde_json::from_str(&record.body)?;
            let slot = self.0.entry(record.key).or_default();
            match record.valid_to {
                Some(end) => slot.earlier.push((record.valid_from..end, body)),
                None => {
                    (slot.row, slot.stored_since) = (Some(record.id), record.valid_from);
                    (slot.stored, slot.value) = (body.clone(), body);
                }
            }
        }
        Ok(())
    }

    /// The records that exist now.
    pub fn slots(&self) -> impl Iterator<Item = (&Key, &Slot)> {
        self.0.iter().filter(|(_, slot)| !slot.value.is_null())
    }

    pub fn get(&self, key: &Key) -> &Value {
        self.0.get(key).map_or(&Value::Null, |slot| &slot.value)
    }

    /// The assets whose profile has a new value in this field.
    pub fn changes_of(&self, field: &str) -> impl Iterator<Item = (i64, &Value)> {
        let profiles = self
            .0
            .iter()
            .filter(|(key, _)| key.kind == RecordKind::Profile);
        let changed = profiles.filter(move |(_, slot)| slot.value[field] != slot.stored[field]);
        changed.map(move |(key, slot)| (key.asset_id, &slot.value[field]))
    }

    pub fn is_deleted(&self, key: &Key) -> bool {
        let slot = self.0.get(key);
        slot.is_some_and(|slot| slot.row.is_some() && slot.value.is_null())
    }

    /// The names of an asset's records of one kind, deleted ones too.
    pub fn names(&self, target: &Target, kind: RecordKind) -> Vec<String> {
        let keys = self.0.range(target.key(kind, "")..).map(|pair| pair.0);
        let own = keys.take_while(|key| **key == target.key(kind, &key.name));
        own.map(|key| key.name.clone()).collect()
    }

    /// Does to the record what `edit` does to the version that its author has seen.
    pub fn change(
        &mut self,
        key: Key,
        target: Option<&Target>,
        seen: Seen,
        edit: impl FnOnce(&Value) -> Result<Value>,
    ) -> Result<()> {
        let subject = subject(&key, target);
        let is_profile = key.kind == RecordKind::Profile;
        let slot = self.0.entry(key).or_default();
        slot.target = target.cloned();
        let base = match seen {
            Seen::Revision(revision) => slot.at(revision),
            Seen::Anything | Seen::Nothing => &slot.value,
        };
        let wanted = edit(base)?;
        let changed = differences(base, &wanted);
        let clashes = changed.iter().filter(|cell| {
            let now = cell.of(&slot.value);
            let has_moved = now != cell.of(base) && now != cell.of(&wanted);
            has_moved || seen == Seen::Nothing && !is_blank(cell.of(&slot.stored))
        });
        let clashes: Vec<_> = clashes.map(Cell::to_string).collect();
        // A profile is only its fields, but other records are made and deleted as a whole.
        let is_whole = !is_profile && (wanted.is_null() || slot.value.is_null());
        if is_whole && !changed.is_empty() && slot.value != *base && slot.value != wanted {
            return Err(conflict(&subject, "it", seen));
        }
        if !clashes.is_empty() {
            return Err(conflict(&subject, &clashes.join(", "), seen));
        }
        for cell in changed {
            cell.set(&mut slot.value, cell.of(&wanted).clone());
        }
        Ok(())
    }

    /// Writes the records that changed, with an event for each.
    pub async fn write(self, commit: &mut Commit) -> Result<()> {
        let (mut closed, mut opened) = (Vec::new(), Vec::new());
        for (key, slot) in self.0.into_iter().filter(|(_, slot)| slot.is_changed()) {
            event(&key, &slot)
                .into_iter()
                .for_each(|event| commit.record(event));
            closed.extend(slot.row);
            if !slot.value.is_null() {
                let body = slot.value.to_string();
                if body.len() > MAX_RECORD_BYTES {
                    return Err(Error::TooLarge(format!(
                        "what is written about {} may hold {} KiB",
                        subject(&key, slot.target.as_ref()),
                        MAX_RECORD_BYTES >> 10
                    )));
                }
                opened.push((commit.new_id(), key, body));
            }
        }
        let revision = commit.revision();
        if !closed.is_empty() {
            curation::close(&mut commit.db, &closed, revision).await?;
        }
        curation::open(&mut commit.db, opened, revision).await
    }
}

fn subject(key: &Key, target: Option<&Target>) -> String {
    target.map_or_else(|| key.name.clone(), Target::name)
}

fn conflict(subject: &str, fields: &str, seen: Seen) -> Error {
    Error::Conflict(match seen {
        Seen::Revision(revision) => format!(
            "{subject}: {fields} changed after revision {revision}; read it again, and redo the edit"
        ),
        _ => format!(
            "{subject}: {fields} is already set; to replace it, send the revision at which you read it"
        ),
    })
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || [json!(""), json!([]), json!({})].contains(value)
}

const PROPERTIES: &str = "properties";

/// The unit in which two edits can clash.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Field(String),
    Property(String),
}

impl Cell {
    pub fn of<'a>(&self, record: &'a Value) -> &'a Value {
        match self {
            Self::Field(name) => &record[name],
            Self::Property(name) => &record[PROPERTIES][name],
        }
    }

    /// Null removes it, and whatever is then empty.
    pub fn set(&self, record: &mut Value, value: Value) {
        match self {
            Self::Field(name) => set_field(record, name, value),
            Self::Property(name) => {
                let mut properties = record[PROPERTIES].take();
                set_field(&mut properties, name, value);
                set_field(record, PROPERTIES, properties);
            }
        }
    }
}

fn set_field(record: &mut Value, name: &str, value: Value) {
    if !value.is_null() {
        record[name] = value;
    } else if let Some(fields) = record.as_object_mut() {
        fields.remove(name);
        if fields.is_empty() {
            *record = Value::Null;
        }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Field(name) => f.write_str(name),
            Self::Property(name) => write!(f, "{PROPERTIES}.{name}"),
        }
    }
}

pub fn differences(one: &Value, other: &Value) -> BTreeSet<Cell> {
    let keys = |value: &Value| {
        Vec::from_iter(
            value
                .as_object()
                .into_iter()
                .flat_map(|map| map.keys().cloned()),
        )
    };
    let cells = [one, other].into_iter().flat_map(|record| {
        let fields = keys(record).into_iter().filter(|name| name != PROPERTIES);
        let properties = keys(&record[PROPERTIES]).into_iter();
        fields
            .map(Cell::Field)
            .chain(properties.map(Cell::Property))
    });
    cells
        .filter(|cell| cell.of(one) != cell.of(other))
        .collect()
}

fn event(key: &Key, slot: &Slot) -> Option<Event> {
    let (put, delete) = match key.kind {
        RecordKind::Tag => ("tag.define", "tag.delete"),
        RecordKind::Category => ("category.define", "category.delete"),
        RecordKind::Term => ("term.define", "term.delete"),
        RecordKind::Profile => ("asset.describe", "asset.describe"),
        RecordKind::Tagging => ("tag.set", "tag.unset"),
        RecordKind::Rule => ("tag_rule.set", "tag_rule.delete"),
        RecordKind::Clearance => ("tag.clear", "tag.clear"),
        RecordKind::Dismissal => ("tag.dismiss", "tag.dismiss"),
        // The event of the new definition tells it.
        RecordKind::Dropped => return None,
    };
    let [before, after] = [&slot.stored, &slot.value].map(|record| {
        let mut shown = Value::Null;
        match key.kind {
            RecordKind::Profile => {
                for cell in differences(&slot.stored, &slot.value) {
                    cell.set(&mut shown, cell.of(record).clone());
                }
            }
            _ => shown.clone_from(record),
        }
        Some(shown).filter(|shown| !shown.is_null())
    });
    Some(Event {
        action: if slot.value.is_null() { delete } else { put },
        subject: subject(key, slot.target.as_ref()),
        assets: Vec::from_iter(slot.target.iter().map(|target| target.dataset.clone())),
        before,
        after,
    })
}
