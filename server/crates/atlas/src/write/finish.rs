//! Turns what a request did to the view into rows, and into marks on our assets and glossary.

use std::collections::BTreeMap;

use catchment_model::Name;
use serde_json::json;

use crate::error::{Code, Result};
use crate::guid::{self, Part};
use crate::json::{self, Object, difference};
use crate::record::{ASSIGNMENT, Anchor, Link, Record};
use crate::source::{Changes, Entry, Mark, Row, Tag};
use crate::view::{GLOSSARY, TERM, View, distinct, is_glossary_link, is_glossary_type};

impl View<'_> {
    pub fn finish(mut self) -> Result<Changes> {
        self.settle()?;
        Ok(self.changes)
    }

    pub(crate) fn settle(&mut self) -> Result<()> {
        if self.written.is_empty() && self.links.before.is_empty() {
            return Ok(());
        }
        let writers = std::mem::take(&mut self.writers);
        self.publish()?;
        self.relay()?;
        self.publish_glossary()?;
        let written = std::mem::take(&mut self.written);
        for guid in &written {
            let (old, new) = (self.before[guid].clone(), self.cached(guid));
            if let Some(new) = &new {
                self.mark(old.as_deref(), new)?;
            }
            self.record_entity(old.as_deref(), new.as_deref());
            self.changes
                .replaced
                .extend(old.is_some().then(|| guid.clone()));
            let writer = writers.get(guid).unwrap_or(&self.user);
            let row = new.map(|new| self.row(old.as_deref(), &new, writer));
            self.changes.rows.extend(row);
        }
        for (key, old) in std::mem::take(&mut self.links.before) {
            self.finish_link(old.as_deref(), self.links.get(&key).as_deref())?;
        }
        Ok(())
    }

    fn row(&self, old: Option<&Record>, new: &Record, writer: &Name) -> Row {
        let mut record = new.clone();
        if !self.is_import() {
            (record.stamps.updated_by, record.stamps.update_time) = (writer.clone(), self.now);
        }
        // A schema belongs to no asset, under which an addition to it could be found.
        record.is_derived &= record.anchor.is_none() || record.asset().is_some();
        if let Some(old) = old.filter(|_| record.is_derived) {
            let added = self
                .overlays
                .get(&new.guid)
                .map(|overlay| overlay.attributes.clone());
            record.attributes = added.unwrap_or_default();
            record
                .attributes
                .extend(difference(&new.attributes, &old.attributes));
            record.anchor = None;
        }
        let origin = guid::origin(self.source.instance(), &record.guid);
        Row {
            home: record.anchor.as_ref().map(Anchor::shelf),
            origin: origin
                .filter(|(part, _)| matches!(part, Part::Structure | Part::Inflow))
                .map(|one| one.1),
            keys: if record.is_derived {
                Vec::new()
            } else {
                record.keys(&self.type_of(&record))
            },
            record,
        }
    }

    fn finish_link(&mut self, old: Option<&Link>, new: Option<&Link>) -> Result<()> {
        let Some(link) = new.or(old) else {
            return Ok(());
        };
        let mut is_ours = is_glossary_link(&link.type_name);
        if link.type_name == ASSIGNMENT
            && let Some(asset) = self
                .find(&link.ends[1])?
                .and_then(|one| one.live_asset().cloned())
        {
            is_ours = true;
            let (term, is_bound) = (
                self.entry_id(&link.ends[0]),
                new.is_some_and(|link| !link.is_deleted),
            );
            if self.source.entry(&term).is_some()
                || self
                    .cached(&link.ends[0])
                    .is_some_and(|term| !term.is_deleted)
            {
                self.changes.marks.push(Mark::Bind {
                    asset,
                    term,
                    is_bound,
                });
            }
        }
        match new.filter(|link| !is_ours || !link.is_deleted) {
            Some(new) => self.changes.links.push(Link {
                is_derived: new.is_derived || is_ours,
                ..new.clone()
            }),
            None => self.changes.removed_links.push(link.guid.clone()),
        }
        Ok(())
    }

    /// Sets on our asset what has changed on its entity. An entity that arrives at an asset brings
    /// all that it has, and takes nothing away.
    fn mark(&mut self, old: Option<&Record>, new: &Record) -> Result<()> {
        let Some(asset) = new.live_asset() else {
            return Ok(());
        };
        let blank = Record::default();
        let known = old.filter(|old| old.live_asset() == Some(asset));
        if old.is_some() && known.is_none() {
            for term in self.active(new, "meanings")? {
                let term = self.entry_id(&term.guid);
                self.changes.marks.push(Mark::Bind {
                    asset: asset.clone(),
                    term,
                    is_bound: true,
                });
            }
        }
        let (old_tags, new_tags) = (tags(known.unwrap_or(&blank)), tags(new));
        let marks = &mut self.changes.marks;
        for name in old_tags.keys().filter(|name| !new_tags.contains_key(*name)) {
            marks.push(Mark::UnsetTag(asset.clone(), name.clone()));
        }
        for tag in new_tags
            .into_values()
            .filter(|tag| old_tags.get(&tag.name) != Some(tag))
        {
            marks.push(Mark::SetTag(asset.clone(), tag));
        }
        let mut patch = difference(&profile(new), &profile(known.unwrap_or(&blank)));
        if patch.contains_key("labels") && known.is_none() {
            let theirs = self.source.marks(asset).unwrap_or_default().labels;
            patch["labels"] = json!(&theirs | &new.labels);
        }
        let changed = difference(&properties(new), &properties(known.unwrap_or(&blank)));
        patch.extend((!changed.is_empty()).then(|| ("properties".into(), changed.into())));
        marks.extend((!patch.is_empty()).then(|| Mark::Describe(asset.clone(), patch)));
        Ok(())
    }

    fn publish_glossary(&mut self) -> Result<()> {
        let moved = self
            .links
            .before
            .keys()
            .filter(|key| is_glossary_link(&key.0));
        let guids = moved
            .map(|key| key.1[1].clone())
            .chain(self.written.iter().cloned());
        let guids = distinct(guids);
        self.load(&guids)?;
        for guid in guids {
            let (old, new) = (
                self.before.get(&guid).cloned().flatten(),
                self.cached(&guid),
            );
            let Some(record) = new
                .clone()
                .or(old)
                .filter(|one| is_glossary_type(&one.type_name))
            else {
                continue;
            };
            let mut entry = Entry {
                id: self.entry_id(&guid),
                is_term: record.type_name == TERM,
                name: record.text("name").unwrap_or(&guid).into(),
                description: record.description().1.into(),
                parents: Vec::new(),
                tags: tags(&record)
                    .into_values()
                    .filter(|tag| tag.propagates)
                    .map(|tag| tag.name)
                    .collect(),
                abbreviation: record.text("abbreviation").map(Into::into),
            };
            if new.is_none_or(|new| new.is_deleted) {
                let exists = self.source.entry(&entry.id).is_some();
                self.changes
                    .marks
                    .extend(exists.then_some(Mark::RemoveEntry(entry)));
                continue;
            }
            let mut parents = self.active(
                &record,
                if entry.is_term {
                    "categories"
                } else {
                    "parentCategory"
                },
            )?;
            if parents.is_empty() || record.type_name == GLOSSARY {
                parents = self.active(&record, "anchor")?;
            }
            if parents.is_empty() && record.type_name != GLOSSARY {
                let error = Code::MISSING_ANCHOR
                    .because(format!("{} needs a glossary as its anchor", entry.name));
                self.complain("terms and categories without their glossary", error)?;
            }
            entry.parents = parents
                .iter()
                .map(|parent| self.entry_id(&parent.guid))
                .collect();
            self.changes.marks.push(Mark::PutEntry(entry));
        }
        Ok(())
    }
}

/// One for each name. Its own gives the attributes, and any one makes it propagate.
fn tags(record: &Record) -> BTreeMap<Name, Tag> {
    let mut tags = BTreeMap::new();
    for one in &record.classifications {
        let source = record.own_classification(&one.type_name).unwrap_or(one);
        let (name, attributes) = (one.type_name.clone(), source.attributes.clone());
        let tag = tags.entry(name.clone()).or_insert(Tag {
            name,
            attributes,
            propagates: false,
        });
        tag.propagates |= one.propagates();
    }
    tags
}

fn profile(record: &Record) -> Object {
    let labels = Some(&record.labels).filter(|labels| !labels.is_empty());
    json::object([
        ("description", record.text("userDescription").into()),
        ("labels", json!(labels)),
    ])
}

/// Business metadata under names such as `finance.costCenter`.
fn properties(record: &Record) -> Object {
    let groups = record.business.iter();
    let values = groups.flat_map(|(group, values)| values.iter().map(move |one| (group, one)));
    values
        .map(|(group, (name, value))| (format!("{group}.{name}"), value.clone()))
        .collect()
}
