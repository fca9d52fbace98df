//! Creating and updating entities: first each one's own attributes, then the links between them.

use std::sync::Arc;

use foldhash::HashSet;
use serde_json::Value;

use super::links::Wanted;
use super::{Assigned, Mode};
use crate::error::{Code, Result, refuse};
use crate::guid::{self, Guid};
use crate::json::{self, Object};
use crate::naming::{self, Family};
use crate::record::{QUALIFIED_NAME, Record, Stamps};
use crate::source::Mark;
use crate::types::{Category, Shape, Type, milliseconds};
use crate::view::{Reach, SAVED_SEARCH, View, is_glossary_type};
use crate::wire::{Entity, Reference};

const MAX_GUID_BYTES: usize = 128;

/// An entity of a request, with its attributes checked.
struct Given {
    /// A null clears an attribute.
    record: Record,
    of: Arc<Type>,
    links: Vec<Wanted>,
    rest: Entity,
}

impl View<'_> {
    pub(crate) fn upsert(&mut self, entities: Vec<Entity>, mode: Mode) -> Result<Assigned> {
        let mut batch = Vec::with_capacity(entities.len());
        for entity in entities {
            // A client that sends back what it has read sends dropped columns too.
            if entity.status.as_deref() == Some("DELETED") && !self.is_import() {
                continue;
            }
            match self.check_entity(entity) {
                Ok(given) => batch.push(given),
                Err(error) => self.complain("entities that are not valid", error)?,
            }
        }
        // What an export says is deleted must give up its name first.
        batch.sort_by_key(|given| !given.record.is_deleted);
        let in_use = self.load_candidates(&Vec::from_iter(batch.iter().map(|one| &one.record)))?;
        let lists_columns = |given: &Given| {
            let is_named = guid::is_placeholder(&given.record.guid);
            is_named
                && Family::of_table(&given.of).is_some()
                && given.links.iter().any(|l| l.name == "columns")
        };
        let is_report = mode.is_hook || self.is_import() || batch.iter().any(lists_columns);

        let (mut assigned, mut links, mut marks) = (Assigned::new(), Vec::new(), Vec::new());
        for Given {
            record,
            of,
            links: wanted,
            rest,
        } in batch
        {
            let given_guid = record.guid.clone();
            match self.write_entity(record, &of, mode, is_report, &in_use) {
                Ok((guid, is_fresh)) => {
                    assigned.extend((!given_guid.is_empty()).then(|| (given_guid, guid.clone())));
                    links.extend(wanted.into_iter().map(|wanted| (guid.clone(), wanted)));
                    marks.push((guid, is_fresh, rest));
                }
                Err(error) => self.complain("entities that are not valid", error)?,
            }
        }

        self.load_links(
            &Vec::from_iter(links.iter().map(|one| one.0.clone())),
            Reach::Structure,
        )?;
        self.load_targets(&links, &assigned)?;
        // An owner says which kind of link holds a part, and the part may only name its owner.
        links.sort_by_key(|(_, wanted)| !wanted.owns);
        for (guid, wanted) in links {
            self.set_links(&guid, wanted, &assigned, mode)?;
        }
        self.delete_orphans()?;
        for (guid, is_fresh, rest) in marks {
            self.finish_entity(&guid, is_fresh && !mode.is_partial, &assigned)?;
            self.write_marks(&guid, rest, is_fresh, mode, &assigned)?;
        }
        Ok(assigned)
    }

    /// Changes the given attributes of an entity that exists.
    pub(crate) fn update(
        &mut self,
        target: &Record,
        mut entities: Vec<Entity>,
        mode: Mode,
    ) -> Result<Assigned> {
        let Some(first) = entities.first_mut() else {
            refuse!(INVALID_PARAMETERS, "the body names no entity");
        };
        (first.guid, first.type_name) = (target.guid.clone(), target.type_name.clone());
        self.upsert(
            entities,
            Mode {
                is_partial: true,
                ..mode
            },
        )
    }

    /// Makes an incomplete entity of a hook's reference to one that it has not reported.
    pub(super) fn stub(&mut self, reference: &Reference) -> Result<Option<Arc<Record>>> {
        let mut attributes = reference.names().clone();
        let Some(Value::String(name)) = attributes.get(QUALIFIED_NAME) else {
            return Ok(None);
        };
        let short = naming::split(name)
            .0
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_owned();
        attributes.entry("name").or_insert(short.into());
        let type_name = reference.type_name.clone();
        let given = self.check_entity(Entity {
            type_name,
            attributes,
            ..Entity::default()
        })?;
        let in_use = self.load_candidates(&[&given.record])?;
        let known = self.identify(&given.record, &given.of, &in_use)?;
        if let Some(ours) = known.filter(|known| known.is_derived) {
            return Ok(Some(ours));
        }
        let record = Record {
            is_incomplete: true,
            ..given.record
        };
        let mode = Mode {
            is_partial: true,
            ..Mode::default()
        };
        let (guid, _) = self.write_entity(record, &given.of, mode, true, &in_use)?;
        Ok(self.cached(&guid))
    }

    fn check_entity(&mut self, mut entity: Entity) -> Result<Given> {
        let of = self.types.entity(&entity.type_name)?;
        if entity.guid.len() > MAX_GUID_BYTES || entity.guid.contains('\0') {
            refuse!(
                INVALID_PARAMETERS,
                "a GUID has at most {MAX_GUID_BYTES} bytes and no NUL"
            );
        }
        let (mut attributes, mut links) = (Object::new(), Vec::<Wanted>::new());
        let relationships = std::mem::take(&mut entity.relationship_attributes);
        for (name, value) in relationships
            .into_iter()
            .chain(std::mem::take(&mut entity.attributes))
        {
            if let Some(ends) = of.ends.get(&name) {
                let references = json::items(&value)
                    .iter()
                    .map(Reference::read)
                    .collect::<Result<_>>()?;
                match links.iter_mut().find(|wanted| wanted.name == name) {
                    Some(wanted) => wanted.merge(references),
                    None => links.push(Wanted {
                        name,
                        references,
                        owns: ends[0].owns,
                    }),
                }
            } else if let Some(def) = of.attributes.get(&name) {
                match self.types.check_value(&def.type_name, value) {
                    Ok(mut value) => {
                        self.remove_secrets(&name, &mut value);
                        attributes.insert(name, value);
                    }
                    Err(why) => {
                        let error =
                            Code::INVALID_ENTITY.because(format!("{}.{name}: {why}", of.def.name));
                        self.complain("values that don't fit their type", error)?;
                    }
                }
            } else if !json::items(&value).is_empty() {
                self.note_loss("attributes that their type lacks", || {
                    format!("{}.{name}", of.def.name)
                });
            }
        }
        let mut record = Record {
            guid: entity.guid.clone(),
            type_name: entity.type_name.clone(),
            attributes,
            stamps: self.stamps(),
            ..Record::default()
        };
        if self.is_import() {
            record.is_deleted = entity.status.as_deref() == Some("DELETED");
            record.is_incomplete = entity.is_incomplete == Some(true);
            let time = |given| milliseconds(&json::text(given)).unwrap_or(self.now);
            record.stamps = Stamps {
                created_by: entity.created_by.take().unwrap_or(record.stamps.created_by),
                updated_by: entity.updated_by.take().unwrap_or(record.stamps.updated_by),
                create_time: time(&entity.create_time),
                update_time: time(&entity.update_time),
            };
        }
        Ok(Given {
            record,
            of,
            links,
            rest: entity,
        })
    }

    pub(crate) fn remove_secrets(&self, name: &str, value: &mut Value) {
        match value {
            Value::String(_)
                if ["name", QUALIFIED_NAME].contains(&name) && !needs_a_look(value) => {}
            Value::String(text) => self.source.remove_secrets(name, text),
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| self.remove_secrets(name, item)),
            Value::Object(fields) => fields
                .iter_mut()
                .for_each(|(name, item)| self.remove_secrets(name, item)),
            _ => {}
        }
    }

    /// Returns its GUID, and whether this is the first that anybody has reported of it.
    fn write_entity(
        &mut self,
        given: Record,
        of: &Type,
        mode: Mode,
        is_report: bool,
        in_use: &HashSet<Guid>,
    ) -> Result<(Guid, bool)> {
        let old = self.identify(&given, of, in_use)?;
        if let Some(old) = &old
            && !self.sees(old)?
        {
            return Err(not_found(&given));
        }
        let by_guid = old.as_ref().is_some_and(|old| old.guid == given.guid);
        let mut new = match &old {
            Some(old) if old.is_deleted && by_guid && !self.is_import() => {
                refuse!(ENTITY_DELETED, "{} is deleted", old.guid)
            }
            Some(old) => Record::clone(old),
            None => {
                let guid = match guid::is_placeholder(&given.guid) {
                    true => guid::random(),
                    false if self.is_import() => given.guid.clone(),
                    false => refuse!(GUID_NOT_FOUND, "no entity has the GUID {}", given.guid),
                };
                self.reserve(&guid);
                Record {
                    guid,
                    type_name: given.type_name.clone(),
                    ..Record::default()
                }
            }
        };
        let is_fresh = old
            .as_ref()
            .is_none_or(|old| old.is_deleted || old.is_incomplete || old.is_derived && !by_guid);
        // An export brings its own, unless it has none and was given the time of the import.
        if old.is_none() || given.stamps.update_time != self.now {
            new.stamps = given.stamps;
        }
        if old.is_none() || !mode.is_partial {
            new.is_incomplete = given.is_incomplete;
        }
        new.is_deleted = given.is_deleted;
        let mut attributes = given.attributes;
        self.redirect_owner(&new, &mut attributes, is_report);
        set_attributes(&mut new, attributes, is_report);
        let described = |one: &Record| one.attributes.get("userDescription").cloned();
        self.changes.is_curation |= is_glossary_type(&new.type_name)
            || described(&new) != old.as_deref().and_then(described);
        self.check_mandatory(&mut new, of, is_fresh, mode)?;

        let is_renamed = old
            .as_ref()
            .is_some_and(|old| !old.is_deleted && old.keys(of) != new.keys(of));
        if is_renamed {
            self.check_name_is_free(&new, of)?;
        }
        let is_process = new.anchor.is_none();
        if new.is_derived && is_process && is_renamed {
            refuse!(
                CONFLICT,
                "{} comes from a job, and has that job's name",
                new.guid
            );
        }
        new.is_derived &= is_process || !is_renamed && (!is_report || mode.is_partial);
        if !new.is_derived && (old.is_none() || is_renamed || Family::of_column(of).is_none()) {
            let keeps_place = old.is_some()
                && !is_renamed
                && new
                    .anchor
                    .as_ref()
                    .is_some_and(|at| !at.dataset.schema.is_empty());
            if !keeps_place {
                new.anchor = self.anchor_for(&new, of)?;
            }
        }
        // Under another type or cluster, it would still be the hidden asset.
        if new
            .asset()
            .is_some_and(|asset| !self.source.sees(Some(&asset.name())))
        {
            return Err(not_found(&new));
        }
        // A hook's message names its own user, which proves nothing.
        if new.type_name == SAVED_SEARCH
            && !self.is_import()
            && (mode.is_hook || !self.sees(&new)?)
        {
            refuse!(FORBIDDEN, "saved searches are their owner's alone");
        }
        let guid = new.guid.clone();
        if old.as_deref() != Some(&new) {
            self.put(new);
        }
        Ok((guid, is_fresh))
    }

    /// Once people have named an asset's owner, only they can name another.
    fn redirect_owner(&mut self, record: &Record, given: &mut Object, is_report: bool) {
        let asset = record.live_asset().filter(|_| given.contains_key("owner"));
        let Some((asset, owner)) =
            asset.and_then(|asset| Some((asset, self.source.marks(asset)?.owner?)))
        else {
            return;
        };
        if is_report {
            given.remove("owner");
        } else if given["owner"] != owner {
            let patch = json::object([("owners", json::items(&given["owner"]).into())]);
            self.changes
                .marks
                .push(Mark::Describe(asset.clone(), patch));
            self.changes.is_curation = true;
        }
    }

    fn check_mandatory(
        &self,
        record: &mut Record,
        of: &Type,
        is_fresh: bool,
        mode: Mode,
    ) -> Result<()> {
        for (name, def) in of
            .attributes
            .iter()
            .filter(|_| !self.is_import() && !record.is_incomplete)
        {
            if record.attributes.contains_key(name) {
                continue;
            }
            match self
                .types
                .default_of(def)
                .filter(|_| is_fresh || !def.is_optional)
            {
                Some(value) => drop(record.attributes.insert(name.clone(), value)),
                None if def.is_optional || mode.is_partial && !def.is_unique => {}
                None => refuse!(INVALID_ENTITY, "{}.{name} is mandatory", of.def.name),
            }
        }
        Ok(())
    }

    fn check_name_is_free(&mut self, record: &Record, of: &Type) -> Result<()> {
        self.load_keys(record.keys(of))?;
        let mut others = self.namesakes(record, of).into_iter();
        match others.find(|other| other.guid != record.guid && !other.is_derived) {
            Some(other) if !self.is_import() => {
                refuse!(
                    CONFLICT,
                    "another {} is named {}",
                    other.type_name,
                    naming::unique_name(&other, of)
                )
            }
            _ => Ok(()),
        }
    }

    /// What has to wait until every entity of the request has its GUID and its links.
    fn finish_entity(&mut self, guid: &Guid, needs_links: bool, assigned: &Assigned) -> Result<()> {
        let Some(record) = self.cached(guid) else {
            return Ok(());
        };
        let of = self.type_of(&record);
        for (name, ends) in of.ends.iter().filter(|_| needs_links) {
            if ends[0].is_required
                && !ends[0].is_many
                && !self.is_import()
                && self.related(&record, name)?.is_empty()
            {
                refuse!(INVALID_ENTITY, "{}.{name} is mandatory", of.def.name);
            }
        }
        for (name, def) in &of.attributes {
            let held = self.types.get(Shape::innermost(&def.type_name));
            if held.is_some_and(|held| held.def.category != Category::Enum)
                && record.attributes.contains_key(name)
            {
                self.edit(guid, |record| {
                    record
                        .attributes
                        .get_mut(name)
                        .into_iter()
                        .for_each(|v| reassign(v, assigned))
                })?;
            }
        }
        Ok(())
    }
}

/// A report knows nothing of what people have written here, and a person who describes one of our
/// own tables means the description that we show.
fn set_attributes(record: &mut Record, mut given: Object, is_report: bool) {
    const OURS: &str = "userDescription";
    let description = given.get("description").filter(|text| !text.is_null());
    if is_report && given.get(OURS).is_some_and(Value::is_null) {
        given.remove(OURS);
    } else if !is_report && record.is_derived && description != record.attributes.get("description")
    {
        given.extend(description.cloned().map(|text| (OURS.into(), text)));
    }
    record.attributes.append(&mut given);
    record.attributes.retain(|_, value| !value.is_null());
}

/// A plain name holds no password, and most of an import's text is names.
fn needs_a_look(name: &Value) -> bool {
    name.as_str()
        .is_some_and(|name| name.contains([' ', '=', '/']))
}

fn not_found(given: &Record) -> crate::error::Error {
    let name = given.text(QUALIFIED_NAME).unwrap_or(given.display_text());
    Code::NOT_FOUND.because(format!("there is no {} {name}", given.type_name))
}

/// References inside maps and structs are no links, but their placeholders must still be replaced.
fn reassign(value: &mut Value, assigned: &Assigned) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| reassign(item, assigned)),
        Value::Object(fields) => {
            if let Some(own) = fields
                .get("guid")
                .and_then(|guid| assigned.get(guid.as_str()?))
            {
                fields.insert("guid".into(), own.as_str().into());
            }
            fields
                .values_mut()
                .for_each(|field| reassign(field, assigned));
        }
        _ => {}
    }
}
