//! Entities and relationships as clients read them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::error::Result;
use crate::json::{self, Object};
use crate::record::{Link, QUALIFIED_NAME, Record, guids_of, status};
use crate::view::{Reach, Related, View};

const IN_HEADERS: [&str; 5] = ["name", "description", "owner", "createTime", "displayName"];

#[derive(Clone, Copy, Default)]
pub struct Detail {
    /// Referred entities come with few attributes and no relationships.
    pub is_minimal: bool,
    pub ignores_relationships: bool,
}

impl View<'_> {
    pub(crate) fn header(&mut self, record: &Record, wanted: &[String]) -> Result<Value> {
        let of = self.type_of(record);
        let mut attributes = Object::new();
        let usual = of.unique_attributes().map(String::as_str).chain(IN_HEADERS);
        for name in usual.chain(wanted.iter().map(String::as_str)) {
            let business = || {
                name.rsplit_once('.')
                    .and_then(|(g, a)| record.business.get(g)?.get(a))
            };
            if let Some(value) = record.attributes.get(name).or_else(business) {
                attributes.insert(name.into(), value.clone());
            } else if let Some(ends) = of.ends.get(name) {
                let related = self.members(record, name)?.into_iter();
                let ids = related.map(|one| self.object_id(&one.entity));
                attributes.insert(name.into(), one_or_many(ends[0].is_many, ids));
            }
        }
        attributes.retain(|name, _| !self.withholds(record, name));
        let classifications = self.shown_classifications(record)?;
        let names = Value::from_iter(classifications.iter().map(|one| one.type_name.as_str()));
        let meanings = self.meanings(record)?;
        Ok(json!({
            "guid": record.guid,
            "typeName": record.type_name,
            "status": record.status(),
            "displayText": record.display_text(),
            "isIncomplete": record.is_incomplete,
            "attributes": attributes,
            "classificationNames": names,
            "classifications": classifications,
            "meaningNames": Value::from_iter(meanings.iter().map(|one| one["displayText"].clone())),
            "meanings": meanings,
            "labels": record.labels,
        }))
    }

    pub(crate) fn headers(
        &mut self,
        records: &[Arc<Record>],
        wanted: &[String],
    ) -> Result<Vec<Value>> {
        self.prepare(records)?;
        records
            .iter()
            .map(|record| self.header(record, wanted))
            .collect()
    }

    /// A header that needs nothing to be loaded, for the reply to a write.
    pub(crate) fn short_header(&self, record: &Record) -> Value {
        let mut header = self.object_id(record);
        header["attributes"] = header["uniqueAttributes"].take();
        if let Some(name) = record.attributes.get("name") {
            header["attributes"]["name"] = name.clone();
        }
        header["status"] = record.status().into();
        header["displayText"] = record.display_text().into();
        json::without_nulls(header)
    }

    pub(crate) fn object_id(&self, record: &Record) -> Value {
        let of = self.type_of(record);
        let unique = of
            .unique_attributes()
            .filter_map(|name| record.attributes.get_key_value(name));
        let unique = Object::from_iter(unique.map(|(name, value)| (name.clone(), value.clone())));
        json!({ "guid": record.guid, "typeName": record.type_name, "uniqueAttributes": unique })
    }

    /// The entities, and by GUID all that they own.
    pub(crate) fn with_parts(
        &mut self,
        records: &[Arc<Record>],
        detail: Detail,
    ) -> Result<(Vec<Value>, Object)> {
        let mut parts = Vec::new();
        for record in records.iter().filter(|_| !detail.ignores_relationships) {
            for part in self.parts(record)? {
                if self.sees(&part)? {
                    parts.push(part);
                }
            }
        }
        let all = [records, &parts].concat();
        self.prepare(&all)?;
        if !detail.ignores_relationships {
            let linked = if detail.is_minimal { records } else { &all };
            let guids = guids_of(linked);
            self.load_links(&guids, Reach::All)?;
            let links = guids.iter().flat_map(|guid| self.links.at(guid));
            self.load(&Vec::from_iter(links.flat_map(|link| link.ends.clone())))?;
        }
        let (mut entities, mut referred) = (Vec::new(), Object::new());
        for record in records {
            entities.push(self.entity(record, !detail.ignores_relationships)?);
        }
        for part in parts {
            referred.insert(
                part.guid.to_string(),
                self.entity(&part, !detail.is_minimal)?,
            );
        }
        Ok((entities, referred))
    }

    pub(crate) fn entity(&mut self, record: &Record, with_relationships: bool) -> Result<Value> {
        let of = self.type_of(record);
        let unset = of.attributes.keys().map(|name| (name.clone(), Value::Null));
        let mut attributes = Object::from_iter(unset.chain(record.attributes.clone()));
        attributes.retain(|name, _| !self.withholds(record, name));
        let mut relationships = Object::new();
        for (name, ends) in of.ends.iter().filter(|_| with_relationships) {
            let mut related = self.visible(record, name)?;
            related.sort_by_key(|one| !one.is_active());
            if ends.iter().any(|end| end.is_attribute || end.owns) {
                let is_held = |one: &&Related| {
                    !one.link.is_deleted
                        && (!one.entity.is_deleted || !ends[0].owns || record.is_deleted)
                };
                let ids = related
                    .iter()
                    .filter(is_held)
                    .map(|one| self.object_id(&one.entity));
                attributes.insert(name.clone(), one_or_many(ends[0].is_many, ids));
            }
            if !ends[0].link.starts_with("__") {
                let ids = related.iter().map(|one| related_id(one, record));
                relationships.insert(name.clone(), one_or_many(ends[0].is_many, ids));
            }
        }
        let mut entity = json!({
            "guid": record.guid,
            "typeName": record.type_name,
            "status": record.status(),
            "isIncomplete": record.is_incomplete,
            "createdBy": record.stamps.created_by,
            "updatedBy": record.stamps.updated_by,
            "createTime": record.stamps.create_time,
            "updateTime": record.stamps.update_time,
            "version": 0,
            "labels": record.labels,
        });
        entity["attributes"] = attributes.into();
        for (name, value) in [
            ("relationshipAttributes", relationships.into()),
            (
                "classifications",
                json!(self.shown_classifications(record)?),
            ),
            ("meanings", self.meanings(record)?.into()),
            ("businessAttributes", json!(record.business)),
            ("customAttributes", json!(record.custom)),
        ] {
            if value != json!([]) && value != json!({}) {
                entity[name] = value;
            }
        }
        Ok(entity)
    }

    fn meanings(&mut self, record: &Record) -> Result<Vec<Value>> {
        let terms = self
            .related(record, "meanings")?
            .into_iter()
            .filter(Related::is_active);
        Ok(terms
            .map(|term| glossary_header(&term, "termGuid"))
            .collect())
    }

    pub(crate) fn relationship(&mut self, link: &Link) -> Result<Value> {
        let ends = [self.get(&link.ends[0])?, self.get(&link.ends[1])?];
        let (mut passing, mut blocked, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let flow = self.propagation(link);
        for end in (0..2)
            .filter(|&side| flow.leaves(side))
            .map(|side| &ends[side])
        {
            for one in self.shown_classifications(end)? {
                let identity = one.identity(&end.guid);
                let list = if link.blocked.contains(&identity) {
                    &mut blocked
                } else {
                    &mut passing
                };
                list.extend((one.propagates() && seen.insert(identity)).then_some(one));
            }
        }
        Ok(json!({
            "guid": link.guid,
            "typeName": link.type_name,
            "label": format!("r:{}", link.type_name),
            "attributes": link.attributes,
            "end1": self.object_id(&ends[0]),
            "end2": self.object_id(&ends[1]),
            "status": status(link.is_deleted || ends.iter().any(|end| end.is_deleted)),
            "propagateTags": flow,
            "propagatedClassifications": passing,
            "blockedPropagatedClassifications": blocked,
            "version": 0,
        }))
    }
}

pub fn one_or_many(is_many: bool, mut values: impl Iterator<Item = Value>) -> Value {
    match is_many {
        true => values.collect(),
        false => values.next().unwrap_or_default(),
    }
}

pub fn related_id(related: &Related, from: &Record) -> Value {
    let Related { link, entity } = related;
    let mut id = json!({
        "guid": entity.guid,
        "typeName": entity.type_name,
        "entityStatus": entity.status(),
        "displayText": entity.display_text(),
        "qualifiedName": entity.text(QUALIFIED_NAME),
        "relationshipType": link.type_name,
        "relationshipGuid": link.guid,
        "relationshipStatus": status(!related.is_active() || from.is_deleted),
        "relationshipAttributes": { "typeName": link.type_name, "attributes": link.attributes },
    });
    if let Some(flow) = link.propagation {
        id["propagateTags"] = json!(flow);
    }
    if !link.blocked.is_empty() {
        id["blockedClassifications"] = json!(link.blocked);
    }
    id
}

/// How the glossary's calls name a related glossary, category or term.
pub fn glossary_header(related: &Related, guid_field: &str) -> Value {
    let mut header = related.link.attributes.clone();
    header.append(&mut json::object([
        (guid_field, related.entity.guid.as_str().into()),
        ("relationGuid", related.link.guid.as_str().into()),
        ("displayText", related.entity.display_text().into()),
        (QUALIFIED_NAME, related.entity.text(QUALIFIED_NAME).into()),
    ]));
    header.into()
}
