//! `v2/entity`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Reply, Request};
use crate::error::{Code, Result, refuse};
use crate::guid::Guid;
use crate::json::{self, Object, or_default};
use crate::present::Detail;
use crate::record::{Classification, Record};
use crate::search::{DEFAULT_LIMIT, MAX_LIMIT};
use crate::source::PastEvent;
use crate::view::View;
use crate::wire::{Entities, Entity, Reference};
use crate::write::{Assigned, Mode, Update};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BulkClassification {
    classification: Classification,
    #[serde(default, deserialize_with = "or_default")]
    entity_guids: Vec<Guid>,
    #[serde(default, deserialize_with = "or_default")]
    entity_type_name: String,
    #[serde(default, deserialize_with = "or_default")]
    entities_unique_attributes: Vec<Object>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Headers {
    guid_header_map: BTreeMap<Guid, Entity>,
}

impl View<'_> {
    pub(super) fn entity_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        match (request.method.as_str(), path) {
            ("POST", [] | ["bulk"]) => {
                let mode = Mode {
                    replaces_classifications: request.flag("replaceClassifications"),
                    replaces_business: request.flag("replaceBusinessAttributes"),
                    ..Mode::default()
                };
                let entities = request.json::<Entities>()?.into_list();
                if entities.is_empty() {
                    refuse!(
                        INVALID_PARAMETERS,
                        "the body holds neither an entity nor entities"
                    );
                }
                let assigned = self.upsert(entities, mode)?;
                Ok(Reply::Json(self.mutations(&assigned, false)))
            }
            (_, ["bulk", rest @ ..]) => self.bulk_call(request, rest),
            ("GET", [guid, "audit"]) => self.audit(request, guid).map(Reply::Json),
            (_, ["guid", guid, rest @ ..]) => {
                let record = self.get(guid)?;
                self.one_entity_call(request, &record, rest)
            }
            (_, ["uniqueAttribute", "type", type_name, rest @ ..]) => {
                let record = self.get_named(type_name, &request.prefixed("attr:"))?;
                self.one_entity_call(request, &record, rest)
            }
            _ => Err(request.not_served()),
        }
    }

    pub(super) fn get_named(&mut self, type_name: &str, names: &Object) -> Result<Arc<Record>> {
        let of = self.types.entity(type_name)?;
        if !of.unique_attributes().any(|name| names.contains_key(name)) {
            refuse!(
                INVALID_PARAMETERS,
                "name a unique attribute of {type_name}, as in attr:qualifiedName=…"
            );
        }
        match self.find_named(&of, names)? {
            Some(found) if self.sees(&found)? => Ok(found),
            _ => refuse!(
                NAME_NOT_FOUND,
                "no {type_name} has the unique attributes {}",
                json!(names)
            ),
        }
    }

    fn bulk_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        let guids = Vec::from_iter(request.all("guid").map(Guid::from));
        self.load(&guids)?;
        let mut records = Vec::new();
        match (request.method.as_str(), path) {
            ("GET", []) => {
                records = guids
                    .iter()
                    .map(|guid| self.get(guid))
                    .collect::<Result<_>>()?
            }
            ("GET", ["uniqueAttribute", "type", type_name]) => {
                let mut numbered: BTreeMap<u32, Object> = BTreeMap::new();
                for (key, value) in request.prefixed("attr_") {
                    if let Some((Ok(number), name)) = key
                        .split_once(':')
                        .map(|(number, name)| (number.parse(), name))
                    {
                        numbered
                            .entry(number)
                            .or_default()
                            .insert(name.into(), value);
                    }
                }
                for names in numbered.values() {
                    match self.get_named(type_name, names) {
                        Err(error) if error.code == Code::NAME_NOT_FOUND => {}
                        found => records.push(found?),
                    }
                }
            }
            ("DELETE", []) => return self.remove_all(&guids, Self::delete),
            ("POST", ["classification"]) => {
                return self.classify_all(request.json()?).map(|()| Reply::Nothing);
            }
            ("POST", ["setClassifications"]) => {
                return self
                    .set_all(request.json()?)
                    .map(|()| Reply::Json("".into()));
            }
            _ => return Err(request.not_served()),
        }
        let (entities, referred) = self.with_parts(&records, detail(request))?;
        Ok(Reply::Json(
            json::object([
                ("entities", entities.into()),
                ("referredEntities", referred.into()),
            ])
            .into(),
        ))
    }

    /// Those that are not there are passed over.
    pub(super) fn remove_all(
        &mut self,
        guids: &[Guid],
        remove: fn(&mut Self, &Arc<Record>) -> Result<()>,
    ) -> Result<Reply> {
        self.load(guids)?;
        for guid in guids {
            if let Some(record) = self.cached(guid)
                && self.sees(&record)?
            {
                self.refuse_hidden_parts(&record)?;
                remove(self, &record)?;
            }
        }
        Ok(Reply::Json(self.mutations(&Assigned::new(), false)))
    }

    fn classify_all(&mut self, given: BulkClassification) -> Result<()> {
        let mut guids = given.entity_guids;
        for names in &given.entities_unique_attributes {
            guids.push(self.get_named(&given.entity_type_name, names)?.guid.clone());
        }
        if guids.is_empty() {
            refuse!(INVALID_PARAMETERS, "entityGuids is empty");
        }
        self.load(&guids)?;
        for guid in guids {
            let record = self.get(&guid)?;
            if record
                .own_classification(&given.classification.type_name)
                .is_none()
            {
                self.set_classification(&record.guid, given.classification.clone())?;
            }
        }
        Ok(())
    }

    fn set_all(&mut self, given: Headers) -> Result<()> {
        for (
            guid,
            Entity {
                type_name,
                attributes,
                classifications,
                ..
            },
        ) in given.guid_header_map
        {
            let reference = Reference {
                type_name,
                attributes,
                ..Reference::to(&guid)
            };
            let record = self.get_referred(&reference)?;
            let mut wanted = classifications.unwrap_or_default();
            wanted.retain(|one| {
                one.entity_guid
                    .as_ref()
                    .is_none_or(|origin| *origin == guid)
            });
            self.keep_classifications(&record.guid, &wanted)?;
            wanted
                .into_iter()
                .try_for_each(|one| self.set_classification(&record.guid, one))?;
        }
        Ok(())
    }

    fn one_entity_call(
        &mut self,
        request: &Request,
        record: &Arc<Record>,
        path: &[&str],
    ) -> Result<Reply> {
        let guid = &record.guid;
        Ok(Reply::Json(match (request.method.as_str(), path) {
            ("GET", []) => {
                let (mut entities, referred) =
                    self.with_parts(std::slice::from_ref(record), detail(request))?;
                json::object([
                    ("entity", entities.remove(0)),
                    ("referredEntities", referred.into()),
                ])
                .into()
            }
            ("GET", ["header"]) => self.header(record, &[])?,
            ("PUT", []) => {
                let entities = match request.text("name") {
                    Some(name) => {
                        let of = self.type_of(record);
                        if !of.attributes.contains_key(name) && !of.ends.contains_key(name) {
                            refuse!(
                                UNKNOWN_ATTRIBUTE,
                                "{name} is no attribute of {}",
                                record.type_name
                            );
                        }
                        vec![Entity {
                            attributes: Object::from_iter([(name.into(), request.json()?)]),
                            ..Entity::default()
                        }]
                    }
                    None => request.json::<Entities>()?.into_list(),
                };
                let assigned = self.update(record, entities, Mode::default())?;
                self.mutations(&assigned, true)
            }
            ("DELETE", []) => return self.remove_all(std::slice::from_ref(guid), Self::delete),
            ("GET", ["classifications"]) => {
                let list = self.shown_classifications(record)?;
                json!({ "startIndex": 0, "pageSize": list.len(), "totalCount": list.len(), "sortType": "NONE", "list": list })
            }
            ("GET", ["classification", name]) => {
                let found = self
                    .shown_classifications(record)?
                    .into_iter()
                    .find(|one| one.type_name == *name);
                json!(found.ok_or_else(|| {
                    Code::CLASSIFICATION_NOT_FOUND.because(format!("{guid} does not have {name}"))
                })?)
            }
            _ => {
                return self
                    .mark_call(request, record, path)
                    .map(|()| Reply::Nothing);
            }
        }))
    }

    fn mark_call(&mut self, request: &Request, record: &Record, path: &[&str]) -> Result<()> {
        let guid = &record.guid;
        match (request.method.as_str(), path) {
            (method @ ("POST" | "PUT"), ["classifications"]) => {
                for one in request.json::<Vec<Classification>>()? {
                    let name = &one.type_name;
                    match (method, record.own_classification(name)) {
                        ("POST", Some(_)) => refuse!(
                            INVALID_PARAMETERS,
                            "{guid} is already associated with classification {name}"
                        ),
                        ("PUT", None) => refuse!(NOT_CLASSIFIED, "{name} was not set on {guid}"),
                        _ => self.set_classification(guid, one)?,
                    }
                }
                Ok(())
            }
            ("DELETE", ["classification", name]) => {
                self.remove_classification(record, name, request.text("associatedEntityGuid"))
            }
            (method @ ("PUT" | "POST" | "DELETE"), ["labels"]) => {
                let update = match method {
                    "PUT" => Update::Add,
                    "POST" => Update::Replace,
                    _ => Update::Remove,
                };
                self.update_labels(guid, request.json()?, update)
            }
            (method @ ("POST" | "DELETE"), ["businessmetadata", named @ ..]) if named.len() < 2 => {
                let given = match named {
                    [group] => BTreeMap::from([((*group).to_owned(), request.json()?)]),
                    _ => request.json()?,
                };
                let update = match method {
                    "DELETE" => Update::Remove,
                    _ if request.flag("isOverwrite") && named.is_empty() => Update::Replace,
                    _ => Update::Add,
                };
                self.update_business(guid, given, update)
            }
            _ => Err(request.not_served()),
        }
    }

    /// From our own audit log. An entity that was purged still has its events.
    fn audit(&mut self, request: &Request, guid: &str) -> Result<Value> {
        let record = self.get(guid);
        if record.is_err() && !self.source.sees(None) {
            return record.map(|_| Value::Null);
        }
        let guid = record.as_ref().map_or(guid, |record| &record.guid);
        let asset = record.as_ref().ok().and_then(|record| record.asset());
        let count = request.number("count")?.map_or(DEFAULT_LIMIT, |count| {
            count.clamp(0, MAX_LIMIT as i64) as usize
        });
        let start = request
            .text("startKey")
            .and_then(|key| key.rsplit(':').next()?.parse().ok());
        let wanted = request.text("auditAction");
        let events = self.source.events(
            guid,
            asset,
            start,
            if wanted.is_some() { MAX_LIMIT } else { count },
        )?;
        if events.is_empty() && start.is_none() {
            record.as_ref().map_err(Clone::clone)?;
        }
        let fitting = events
            .iter()
            .filter(|event| wanted.is_none_or(|wanted| wanted == audit_action(event)));
        let shown = fitting.take(count).map(|event| {
            json!({
                "entityId": guid,
                "timestamp": event.time,
                "user": event.actor,
                "action": audit_action(event),
                "details": format!("{}: {}", event.action, event.state),
                "eventKey": format!("{guid}:{}", event.sequence),
            })
        });
        Ok(shown.collect())
    }
}

fn detail(request: &Request) -> Detail {
    Detail {
        is_minimal: request.flag("minExtInfo"),
        ignores_relationships: request.flag("ignoreRelationships"),
    }
}

fn audit_action(event: &PastEvent) -> &'static str {
    match event.action.as_str() {
        "entity.create" | "asset.create" => "ENTITY_CREATE",
        "entity.import" => "ENTITY_IMPORT_CREATE",
        "entity.delete" | "asset.retire" => "ENTITY_DELETE",
        "entity.purge" => "ENTITY_PURGE",
        "entity.classify" | "tag.set" => "CLASSIFICATION_ADD",
        "entity.declassify" | "tag.unset" => "CLASSIFICATION_DELETE",
        "entity.reclassify" => "CLASSIFICATION_UPDATE",
        "entity.label" => "LABEL_ADD",
        "entity.unlabel" => "LABEL_DELETE",
        "entity.annotate" => "BUSINESS_ATTRIBUTE_UPDATE",
        "entity.assign" => "TERM_ADD",
        "entity.unassign" => "TERM_DELETE",
        _ => "ENTITY_UPDATE",
    }
}
