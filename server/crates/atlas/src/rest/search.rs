//! `v2/search`. A saved search is an entity of an internal type, as in Atlas.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Reply, Request};
use crate::error::{Result, refuse};
use crate::json;
use crate::record::Record;
use crate::search::{Page, Parameters};
use crate::view::{SAVED_SEARCH, View, distinct};
use crate::wire::Entity;
use crate::write::Mode;

const MAX_SAVED_BYTES: usize = 1 << 16;

impl View<'_> {
    pub(super) fn search_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        let mut given = parameters(request)?;
        Ok(Reply::Json(match (request.method.as_str(), path) {
            ("GET", ["basic"]) => self.basic_search(&given)?,
            ("GET", ["quick"]) => self.quick_search(&given)?,
            ("POST", ["basic"]) => {
                let mut result = self.basic_search(&request.json()?)?;
                result["searchParameters"] = json::without_nulls(request.json()?);
                result
            }
            ("POST", ["quick"]) => self.quick_search(&request.json()?)?,
            ("GET", ["fulltext"]) => {
                let found = self.basic_search(&given)?;
                let scored = json::items(&found["entities"])
                    .iter()
                    .map(|one| json!({ "entity": one, "score": 1.0 }));
                json!({ "queryType": "FULL_TEXT", "queryText": given.query, "fullTextResult": Value::from_iter(scored) })
            }
            ("GET", ["attribute"]) => {
                let prefix = request.text("attrValuePrefix").unwrap_or_default();
                let mut result =
                    self.basic_search(&given.with_prefix(request.text("attrName"), prefix))?;
                result["queryType"] = "ATTRIBUTE".into();
                result
            }
            ("GET", ["suggestions"]) => {
                let (prefix, field) = (
                    request.text("prefixString").unwrap_or_default(),
                    request.text("fieldName"),
                );
                let attribute = field.unwrap_or("name");
                (given.type_name, given.attributes) =
                    ("_ALL_ENTITY_TYPES".into(), vec![attribute.into()]);
                let found = self.basic_search(&given.with_prefix(field, prefix))?;
                let values = json::items(&found["entities"])
                    .iter()
                    .filter_map(|one| one["attributes"][attribute].as_str());
                json!({ "prefixString": prefix, "fieldName": field, "suggestions": Page::new(None, Some(5)).of(distinct(values)) })
            }
            ("GET", ["dsl"]) => {
                let text = [given.type_name, given.classification].map(|name| {
                    if name.is_empty() {
                        name
                    } else {
                        format!("`{name}`")
                    }
                });
                self.dsl_search(
                    format!("{} {}", text.join(" "), given.query).trim(),
                    given.offset,
                    given.limit,
                )?
            }
            ("GET", ["relationship"]) => self.relationship_search(request, &given)?,
            (_, ["saved", rest @ ..]) => return self.saved_call(request, rest),
            _ => return Err(request.not_served()),
        }))
    }

    fn relationship_search(&mut self, request: &Request, given: &Parameters) -> Result<Value> {
        let record = self.get(request.text("guid").unwrap_or_default())?;
        let relation = request.text("relation").unwrap_or_default();
        let of = self.type_of(&record);
        let is_meant = |(name, ends): &(&String, &Vec<crate::types::End>)| {
            *name == relation
                || ends
                    .iter()
                    .any(|end| end.link == relation.trim_start_matches("r:"))
        };
        let Some((attribute, _)) = of.ends.iter().find(is_meant) else {
            refuse!(
                UNKNOWN_ATTRIBUTE,
                "{relation:?} is no relationship of {}",
                record.type_name
            );
        };
        let mut related = self.visible(&record, attribute)?;
        related.retain(|one| one.is_active() || given.exclude_deleted_entities != Some(true));
        let by = Some(given.sort_by.as_str())
            .filter(|name| !name.is_empty())
            .unwrap_or("name");
        let key = |one: &Record| one.attributes.get(by).cloned().unwrap_or_default();
        related.sort_by(|a, b| crate::search::order(&key(&a.entity), &key(&b.entity)));
        if given.sort_order.contains("DESC") {
            related.reverse();
        }
        let page =
            Page::new(given.offset, given.limit).of(related.iter().map(|one| one.entity.clone()));
        let entities = self.headers(&page, &given.attributes)?;
        Ok(
            json!({ "queryType": "RELATIONSHIP", "approximateCount": related.len(), "entities": entities }),
        )
    }

    fn saved_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        if request.text("user").is_some_and(|user| user != self.user) {
            refuse!(FORBIDDEN, "saved searches are their owner's alone");
        }
        let mut own = Vec::new();
        self.scan(&BTreeSet::from([SAVED_SEARCH.into()]), |view, page| {
            own.extend(
                page.into_iter()
                    .filter(|one| one.text("ownerName") == Some(&view.user)),
            );
            Ok(true)
        })?;
        let find = |wanted: &str| match own
            .iter()
            .find(|one| one.guid == wanted || one.text("name") == Some(wanted))
        {
            Some(found) => Ok(found.clone()),
            None => refuse!(NOT_FOUND, "you have no saved search {wanted:?}"),
        };
        Ok(Reply::Json(match (request.method.as_str(), path) {
            ("GET", []) => own.iter().map(|one| saved(one)).collect(),
            ("GET", [name]) => saved(&*find(name)?),
            ("GET", ["execute", name] | ["execute", "guid", name]) => {
                let search = saved(&*find(name)?);
                let given: Parameters = serde_json::from_value(search["searchParameters"].clone())?;
                match search["searchType"].as_str() {
                    Some("ADVANCED") => self.dsl_search(
                        &format!("{} {}", given.type_name, given.query),
                        given.offset,
                        given.limit,
                    )?,
                    _ => self.basic_search(&given)?,
                }
            }
            ("DELETE", [guid]) => return self.erase(&*find(guid)?).map(|()| Reply::Nothing),
            (method @ ("POST" | "PUT"), []) => {
                let given = json::without_nulls(request.json()?);
                let name = given["name"].as_str().unwrap_or_default();
                if name.is_empty() || request.body.len() > MAX_SAVED_BYTES {
                    refuse!(
                        INVALID_PARAMETERS,
                        "a saved search needs a name, and may have {MAX_SAVED_BYTES} bytes"
                    );
                }
                let old = match (method, find(given["guid"].as_str().unwrap_or(name))) {
                    ("PUT", old) => Some(old?),
                    _ if find(name).is_ok() => refuse!(
                        SAVED_SEARCH_EXISTS,
                        "you already have a saved search {name:?}"
                    ),
                    _ => None,
                };
                saved(&*self.save(old, &given)?)
            }
            _ => return Err(request.not_served()),
        }))
    }

    fn save(&mut self, old: Option<Arc<Record>>, given: &Value) -> Result<Arc<Record>> {
        let guid = old.map_or("-1".into(), |old| old.guid.clone());
        let attributes = json::object([
            (
                "uniqueName",
                json!([self.user, given["name"]]).to_string().into(),
            ),
            ("name", given["name"].clone()),
            ("ownerName", json!(self.user)),
            ("searchType", given["searchType"].clone()),
            (
                "searchParameters",
                given["searchParameters"].to_string().into(),
            ),
            ("uiParameters", given["uiParameters"].clone()),
        ]);
        let entity = Entity {
            guid: guid.clone(),
            type_name: SAVED_SEARCH.into(),
            attributes,
            ..Entity::default()
        };
        let assigned = self.upsert(vec![entity], Mode::default())?;
        self.get(&assigned[&guid])
    }
}

fn saved(record: &Record) -> Value {
    let mut shown = Value::from(record.attributes.clone());
    shown["guid"] = record.guid.as_str().into();
    shown["searchParameters"] = record
        .text("searchParameters")
        .and_then(|text| text.parse().ok())
        .unwrap_or_default();
    shown
}

fn parameters(request: &Request) -> Result<Parameters> {
    let text = |name| request.text(name).unwrap_or_default().to_owned();
    Ok(Parameters {
        query: text("query"),
        type_name: text("typeName"),
        classification: text("classification"),
        exclude_deleted_entities: Some(request.flag("excludeDeletedEntities")),
        attributes: request.all("attributes").map(Into::into).collect(),
        sort_by: text("sortBy"),
        sort_order: text("sortOrder"),
        offset: request.number("offset")?,
        limit: request.number("limit")?,
        marker: text("marker"),
        ..Parameters::default()
    })
}
