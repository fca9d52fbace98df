//! `v2/glossary`, whose objects are entities in another shape.

use std::sync::Arc;

use foldhash::HashSet;
use serde_json::{Value, json};

use super::{Reply, Request};
use crate::error::{Code, Result, refuse};
use crate::json::{self, Object};
use crate::present::{glossary_header, one_or_many, related_id};
use crate::record::{ASSIGNMENT, Link, QUALIFIED_NAME, Record, guids_of};
use crate::view::{CATEGORY, GLOSSARY, Reach, Related, TERM, View};
use crate::wire::{Entity, Reference};
use crate::write::Mode;

const ASSIGNED: &str = "assignedEntities";
const CHILDREN: &str = "childrenCategories";
const NOT_BETWEEN_TERMS: [&str; 3] = ["anchor", "categories", ASSIGNED];

/// The field in which a header gives the GUID of an object of this type.
fn guid_field(type_name: &str) -> &'static str {
    match type_name {
        GLOSSARY => "glossaryGuid",
        CATEGORY => "categoryGuid",
        _ => "termGuid",
    }
}

impl View<'_> {
    pub(super) fn glossary_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        let (type_name, is_plural, path) = match path {
            [kind @ ("term" | "terms"), rest @ ..] => (TERM, *kind == "terms", rest),
            [kind @ ("category" | "categories"), rest @ ..] => {
                (CATEGORY, *kind == "categories", rest)
            }
            ["import", ..] => return Err(request.not_served()),
            rest => (GLOSSARY, false, rest),
        };
        let Some((guid, path)) = path.split_first() else {
            return Ok(Reply::Json(match request.method.as_str() {
                "GET" if type_name == GLOSSARY => {
                    let mut all = Vec::from_iter(
                        self.load_glossary()?
                            .iter()
                            .filter_map(|guid| self.cached(guid)),
                    );
                    all.retain(|one| one.type_name == GLOSSARY);
                    self.objects(&page(request, all, |one| one)?)?
                }
                "POST" if is_plural => {
                    let given = request.json::<Vec<Object>>()?.into_iter();
                    let made = given
                        .map(|one| self.put_object(type_name, None, one))
                        .collect::<Result<Vec<_>>>()?;
                    self.objects(&made)?
                }
                "POST" => self
                    .put_object(type_name, None, request.json()?)
                    .and_then(|made| self.object(&made))?,
                _ => return Err(request.not_served()),
            }));
        };
        let record = self.get(guid)?;
        if record.type_name != type_name {
            refuse!(
                GUID_NOT_FOUND,
                "{guid} is a {}, not a {type_name}",
                record.type_name
            );
        }
        self.object_call(request, &record, path)
    }

    fn object_call(
        &mut self,
        request: &Request,
        record: &Arc<Record>,
        path: &[&str],
    ) -> Result<Reply> {
        let of = self.type_of(record);
        let listed = |view: &mut Self, attribute: &str| {
            page(request, view.members(record, attribute)?, |one| &one.entity)
        };
        let headers = |related: Vec<Related>| Value::from_iter(related.iter().map(header));
        Ok(Reply::Json(match (request.method.as_str(), path) {
            ("GET", []) => self.object(record)?,
            ("PUT", []) => self
                .put_object(&record.type_name, Some(record), request.json()?)
                .and_then(|new| self.object(&new))?,
            ("PUT", ["partial"]) => {
                // The Python client sends these in the query.
                let mut given = if request.body.is_empty() {
                    request.prefixed("")
                } else {
                    request.json()?
                };
                if let Some(name) = given.keys().find(|name| !of.attributes.contains_key(*name)) {
                    refuse!(
                        UNKNOWN_ATTRIBUTE,
                        "{name} is no plain attribute of {}",
                        record.type_name
                    );
                }
                let mut whole = json::parse::<Object>(self.object(record)?.to_string().as_bytes())?;
                whole.append(&mut given);
                self.put_object(&record.type_name, Some(record), whole)
                    .and_then(|new| self.object(&new))?
            }
            ("DELETE", []) => return self.delete(record).map(|()| Reply::Nothing),
            ("GET", ["detailed"]) => {
                let mut shown = self.object(record)?;
                for (attribute, field) in [("terms", "termInfo"), ("categories", "categoryInfo")] {
                    for member in self.active(record, attribute)? {
                        shown[field][member.guid.as_str()] = self.object(&member)?;
                    }
                }
                shown
            }
            ("GET", ["terms"]) if record.type_name == CATEGORY => headers(listed(self, "terms")?),
            ("GET", [attribute @ ("terms" | "categories"), "headers"]) => {
                headers(listed(self, attribute)?)
            }
            ("GET", [attribute @ ("terms" | "categories")]) => {
                let members =
                    Vec::from_iter(listed(self, attribute)?.into_iter().map(|one| one.entity));
                self.objects(&members)?
            }
            ("GET", ["related"]) => {
                let mut related = Object::new();
                for name in of
                    .ends
                    .keys()
                    .filter(|name| !NOT_BETWEEN_TERMS.contains(&name.as_str()) && *name != "terms")
                {
                    let members = listed(self, name)?;
                    related.extend(
                        (!members.is_empty()).then(|| (relation_name(name), headers(members))),
                    );
                }
                related.into()
            }
            ("GET", [ASSIGNED]) => listed(self, ASSIGNED)?
                .iter()
                .map(|one| related_id(one, record))
                .collect(),
            (method @ ("POST" | "PUT" | "DELETE"), [ASSIGNED]) if record.type_name == TERM => {
                return request
                    .json::<Vec<Reference>>()?
                    .into_iter()
                    .try_for_each(|one| self.assign(record, one, method == "POST"))
                    .map(|()| Reply::Nothing);
            }
            _ => return Err(request.not_served()),
        }))
    }

    fn objects(&mut self, records: &[Arc<Record>]) -> Result<Value> {
        self.load_links(&guids_of(records), Reach::Structure)?;
        records.iter().map(|record| self.object(record)).collect()
    }

    fn object(&mut self, record: &Record) -> Result<Value> {
        let mut shown = record.attributes.clone();
        shown.insert("guid".into(), record.guid.as_str().into());
        for (name, ends) in &self.type_of(record).ends {
            let mut members = self.members(record, name)?;
            members.sort_by(|a, b| a.entity.display_text().cmp(b.entity.display_text()));
            let each = members.iter().map(|one| {
                if name == ASSIGNED {
                    related_id(one, record)
                } else {
                    header(one)
                }
            });
            shown.extend(
                (!members.is_empty()).then(|| (name.clone(), one_or_many(ends[0].is_many, each))),
            );
        }
        let classifications = self.shown_classifications(record)?;
        shown.extend(
            (!classifications.is_empty())
                .then(|| ("classifications".into(), json!(classifications))),
        );
        Ok(shown.into())
    }

    /// Makes or replaces a glossary, a category or a term.
    fn put_object(
        &mut self,
        type_name: &str,
        old: Option<&Arc<Record>>,
        mut given: Object,
    ) -> Result<Arc<Record>> {
        let of = self.types.entity(type_name)?;
        let mut entity = Entity {
            guid: old.map_or("-1".into(), |old| old.guid.clone()),
            type_name: type_name.into(),
            classifications: serde_json::from_value(
                given.remove("classifications").unwrap_or_default(),
            )?,
            ..Entity::default()
        };
        let qualified_name = self.qualified_name(type_name, &given)?;
        let taken = self.all_named(type_name, QUALIFIED_NAME, &qualified_name.as_str().into())?;
        if taken.iter().any(|other| other.guid != entity.guid) {
            let code = match type_name {
                GLOSSARY => Code::GLOSSARY_EXISTS,
                TERM => Code::TERM_EXISTS,
                _ => Code::CATEGORY_EXISTS,
            };
            return Err(code.because(format!("{qualified_name} already exists")));
        }
        given.insert(QUALIFIED_NAME.into(), qualified_name.into());
        for name in of.attributes.keys() {
            entity
                .attributes
                .insert(name.clone(), given.remove(name).unwrap_or_default());
        }
        // A glossary's members name it themselves, and entities are assigned with a call of their own.
        for (name, ends) in of
            .ends
            .iter()
            .filter(|(name, _)| type_name != GLOSSARY && *name != ASSIGNED)
        {
            let field = guid_field(&ends[0].other_type);
            let reference = |one: &Value| json!({ "guid": one[field], "relationshipAttributes": { "attributes": one } });
            let references = json::items(given.get(name).unwrap_or(&Value::Null))
                .iter()
                .map(reference);
            entity
                .relationship_attributes
                .insert(name.clone(), references.collect());
        }
        let mut children = match old.filter(|_| type_name == CATEGORY) {
            Some(old) => self.active(old, CHILDREN)?,
            None => Vec::new(),
        };
        let guid = entity.guid.clone();
        let assigned = self.upsert(vec![entity], Mode::default())?;
        let new = self.get(&assigned[&guid])?;
        if type_name == GLOSSARY && old.is_some_and(|old| old.text("name") != new.text("name")) {
            self.rename_members(&new)?;
        }
        if type_name == CATEGORY {
            children.extend(self.active(&new, CHILDREN)?);
            self.requalify(children)?;
        }
        Ok(new)
    }

    /// Names these categories, and all below them, after the parents that they have now.
    fn requalify(&mut self, mut waiting: Vec<Arc<Record>>) -> Result<()> {
        let mut seen = HashSet::default();
        while let Some(category) = waiting.pop() {
            let (parent, joint) = match self.active(&category, "parentCategory")?.pop() {
                Some(parent) => (Some(parent), '.'),
                None => (self.active(&category, "anchor")?.pop(), '@'),
            };
            let Some(parent) = parent.filter(|_| seen.insert(category.guid.clone())) else {
                continue;
            };
            let [own, above] =
                [category.text("name"), parent.text(QUALIFIED_NAME)].map(Option::unwrap_or_default);
            let name = format!("{own}{joint}{above}");
            self.edit(&category.guid, |category| {
                drop(
                    category
                        .attributes
                        .insert(QUALIFIED_NAME.into(), name.into()),
                )
            })?;
            waiting.extend(self.active(&category, CHILDREN)?);
        }
        Ok(())
    }

    fn qualified_name(&mut self, type_name: &str, given: &Object) -> Result<String> {
        let field =
            |name: &str, inner: &str| given.get(name).and_then(|value| value[inner].as_str());
        let name = given
            .get("name")
            .and_then(Value::as_str)
            .unwrap_or_default();
        if name.trim().is_empty() || name.contains('@') {
            refuse!(
                INVALID_PARAMETERS,
                "a glossary, a category or a term needs a name, without an @"
            );
        }
        if type_name == GLOSSARY {
            return Ok(name.into());
        }
        let Some(anchor) = field("anchor", "glossaryGuid") else {
            refuse!(MISSING_ANCHOR, "{name} needs anchor.glossaryGuid");
        };
        let (parent, joint) =
            field("parentCategory", "categoryGuid").map_or((anchor, '@'), |parent| (parent, '.'));
        Ok(format!(
            "{name}{joint}{}",
            self.get(parent)?.text(QUALIFIED_NAME).unwrap_or_default()
        ))
    }

    fn rename_members(&mut self, glossary: &Arc<Record>) -> Result<()> {
        for member in self.parts(glossary)? {
            let own = crate::naming::split(member.text(QUALIFIED_NAME).unwrap_or_default()).0;
            let name = format!("{own}@{}", glossary.display_text());
            self.edit(&member.guid, |member| {
                drop(member.attributes.insert(QUALIFIED_NAME.into(), name.into()))
            })?;
        }
        Ok(())
    }

    fn assign(&mut self, term: &Record, reference: Reference, is_assigned: bool) -> Result<()> {
        let entity = self.get_referred(&reference)?;
        let guid = &entity.guid;
        let known = self
            .related(&entity, "meanings")?
            .into_iter()
            .find(|one| one.entity.guid == term.guid && !one.link.is_deleted);
        match (known, is_assigned) {
            (Some(_), true) => {}
            (Some(known), false) => {
                self.record_link("entity.unassign", &known.link);
                self.detach(&known.link);
            }
            (None, true)
                if entity.is_deleted || !self.types.is_a(&entity.type_name, "Referenceable") =>
            {
                refuse!(
                    INVALID_REFERENCE,
                    "a term can be assigned only to an active Referenceable, unlike {guid}"
                )
            }
            (None, true) => {
                let attributes = self.link_attributes(
                    ASSIGNMENT,
                    reference
                        .relationship_attributes
                        .unwrap_or_default()
                        .attributes,
                )?;
                let link = Link {
                    attributes,
                    ..Link::new(ASSIGNMENT, [term.guid.clone(), entity.guid.clone()])
                };
                self.record_link("entity.assign", &link);
                self.attach(link)?;
            }
            (None, false) => refuse!(
                INVALID_PARAMETERS,
                "{} is not assigned to {guid}",
                term.display_text()
            ),
        }
        Ok(())
    }
}

fn header(related: &Related) -> Value {
    glossary_header(related, guid_field(&related.entity.type_name))
}

/// `seeAlso` is `SEE_ALSO`, and a category's relatives are `parent` and `children`.
fn relation_name(attribute: &str) -> String {
    match attribute {
        "parentCategory" => "parent".into(),
        CHILDREN => "children".into(),
        _ => attribute
            .chars()
            .flat_map(|c| {
                c.is_uppercase()
                    .then_some('_')
                    .into_iter()
                    .chain(c.to_uppercase())
            })
            .collect(),
    }
}

/// In order of name. The glossary's lists have no limit unless one is given.
fn page<T>(
    request: &Request,
    mut all: Vec<T>,
    record: impl Fn(&T) -> &Arc<Record>,
) -> Result<Vec<T>> {
    all.sort_by_cached_key(|one| record(one).display_text().to_lowercase());
    if request
        .text("sort")
        .is_some_and(|sort| sort.eq_ignore_ascii_case("DESC"))
    {
        all.reverse();
    }
    let [offset, limit] =
        [request.number("offset")?, request.number("limit")?].map(|n| usize::try_from(n?).ok());
    Ok(all
        .into_iter()
        .skip(offset.unwrap_or(0))
        .take(limit.unwrap_or(usize::MAX))
        .collect())
}
