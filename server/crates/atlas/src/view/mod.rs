//! One request's view of all entities: those that were reported, and those derived from our model.
//!
//! It loads what it is asked for, in batches where the caller names many, and holds the request's
//! own writes until [`View::finish`].

mod assets;
mod clue;
mod glossary;
mod links;
mod processes;
mod scan;
mod sight;

use std::collections::BTreeSet;
use std::sync::Arc;

use catchment_model::Name;
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use crate::error::Result;
use crate::guid::{self, Guid, Part};
use crate::json::{self, Object};
use crate::naming;
use crate::record::{self, Classification, QUALIFIED_NAME, Record, Stamps};
use crate::source::{Assets, Changes, Marks, Records, Source, Tag};
use crate::transfer::Losses;
use crate::types::{Category, Type, Types};
use crate::wire::Reference;
pub use clue::clue;
pub use glossary::{CATEGORY, GLOSSARY, TERM, is_glossary_link, is_glossary_type};
pub use links::{Reach, Related};

pub const SAVED_SEARCH: &str = "__AtlasUserSavedSearch";

pub struct View<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) types: Arc<Types>,
    pub(crate) user: Name,
    /// In milliseconds.
    pub(crate) now: i64,
    /// None where it is known that there is none.
    entities: HashMap<Guid, Option<Arc<Record>>>,
    /// What is stored for derived entities.
    pub(crate) overlays: HashMap<Guid, Record>,
    /// The reported entity that stands in place of a derived one.
    aliases: HashMap<Guid, Guid>,
    keys: HashMap<i64, Vec<Guid>>,
    loaded_keys: HashSet<i64>,
    homes: HashMap<Name, assets::Home>,
    entry_ids: HashMap<Guid, String>,
    has_tree: bool,
    pub(crate) links: links::Cache,
    /// The entities that this request has written, in order, and each as it was before.
    pub(crate) written: Vec<Guid>,
    pub(crate) before: HashMap<Guid, Option<Arc<Record>>>,
    /// Who wrote each of them last, since each of a hook's messages has its own user.
    pub(crate) writers: HashMap<Guid, Name>,
    pub(crate) changes: Changes,
    /// Only an import has these. It notes what it can't take, where any other write fails.
    pub(crate) losses: Option<Losses>,
}

impl<'a> View<'a> {
    pub fn new(source: &'a dyn Source, types: Arc<Types>, user: &str, now: i64) -> Self {
        Self {
            source,
            types,
            user: user.into(),
            now,
            entities: HashMap::default(),
            overlays: HashMap::default(),
            aliases: HashMap::default(),
            keys: HashMap::default(),
            loaded_keys: HashSet::default(),
            homes: HashMap::default(),
            entry_ids: HashMap::default(),
            has_tree: false,
            links: links::Cache::default(),
            written: Vec::new(),
            before: HashMap::default(),
            writers: HashMap::default(),
            changes: Changes::default(),
            losses: None,
        }
    }

    pub(crate) fn type_of(&self, record: &Record) -> Arc<Type> {
        self.types
            .get(&record.type_name)
            .cloned()
            .unwrap_or_default()
    }

    pub(crate) fn load<'g>(&mut self, guids: impl IntoIterator<Item = &'g Guid>) -> Result<()> {
        let unknown = guids
            .into_iter()
            .filter(|guid| !self.entities.contains_key(*guid));
        let unknown = distinct(
            unknown
                .filter(|guid| !self.aliases.contains_key(*guid))
                .cloned(),
        );
        if unknown.is_empty() {
            return Ok(());
        }
        self.admit(Records::Guids(&unknown))?;
        for guid in unknown {
            if !self.entities.contains_key(&guid) && !self.aliases.contains_key(&guid) {
                self.load_origin(&guid)?;
                self.entities.entry(guid).or_insert(None);
            }
        }
        Ok(())
    }

    /// Derives all that stands where a GUID points.
    fn load_origin(&mut self, guid: &Guid) -> Result<()> {
        match guid::origin(self.source.instance(), guid) {
            Some((Part::Schema, _)) => drop(self.load_schemas()?),
            Some((Part::Glossary, _)) => drop(self.load_glossary()?),
            Some((part, id)) => {
                let homes = self.load_assets(Assets::Ids(&[id]))?;
                homes.iter().for_each(|home| self.derive_columns(home));
                if part == Part::Inflow {
                    self.load_inflows(&homes)?;
                }
            }
            None => self.derive_entry(guid),
        }
        Ok(())
    }

    pub(crate) fn cached(&self, guid: &str) -> Option<Arc<Record>> {
        let own = self.entities.get(guid).cloned().flatten();
        own.or_else(|| self.entities.get(self.aliases.get(guid)?)?.clone())
    }

    pub(crate) fn find(&mut self, guid: &Guid) -> Result<Option<Arc<Record>>> {
        self.load([guid])?;
        Ok(self.cached(guid))
    }

    /// Loads the reported entities that have these keys.
    pub(crate) fn load_keys(&mut self, keys: impl IntoIterator<Item = i64>) -> Result<()> {
        let keys = Vec::from_iter(keys.into_iter().filter(|key| self.loaded_keys.insert(*key)));
        if !keys.is_empty() {
            self.admit(Records::Keys(&keys))?;
        }
        Ok(())
    }

    /// The active entities of a type or below it with this value of a unique attribute, among
    /// those that are loaded. The type's own come first, and the reported before the derived.
    pub(crate) fn with_key(&self, of: &str, attribute: &str, value: &Value) -> Vec<Arc<Record>> {
        let text = json::text(value);
        let has_it = |one: &Record| {
            one.attributes
                .get(attribute)
                .is_some_and(|v| json::text(v) == text)
        };
        let guids = self
            .keys
            .get(&record::key(attribute, value))
            .into_iter()
            .flatten();
        let mut found = Vec::from_iter(guids.filter_map(|guid| self.cached(guid)));
        found.retain(|one| !one.is_deleted && has_it(one) && self.types.is_a(&one.type_name, of));
        found.sort_by_key(|one| (one.type_name != of, one.is_derived, one.guid.clone()));
        found
    }

    /// The active entity that has one of the unique attributes among `given`.
    pub(crate) fn find_named(&mut self, of: &Type, given: &Object) -> Result<Option<Arc<Record>>> {
        for attribute in of.unique_attributes() {
            if let Some(value) = given.get(attribute).filter(|value| !value.is_null()) {
                let found = self.all_named(&of.def.name, attribute, value)?;
                if let Some(first) = found.into_iter().next() {
                    return Ok(Some(first));
                }
            }
        }
        Ok(None)
    }

    pub(crate) fn all_named(
        &mut self,
        of: &str,
        attribute: &str,
        value: &Value,
    ) -> Result<Vec<Arc<Record>>> {
        self.load_keys([record::key(attribute, value)])?;
        let found = self.with_key(of, attribute, value);
        let Some(name) = value
            .as_str()
            .filter(|_| found.is_empty() && attribute == QUALIFIED_NAME)
        else {
            return Ok(found);
        };
        if is_glossary_type(of) {
            self.load_glossary()?;
        } else {
            let homes = naming::likely_homes(name);
            self.load_homes(&homes)?;
            homes.iter().for_each(|home| self.derive_columns(home));
            if homes.iter().any(|home| home.ends_with('.')) && self.may_be_schema(of) {
                self.load_schemas()?;
            }
            if name.contains("@primary:") {
                self.load_inflows(&homes)?;
            }
        }
        Ok(self.with_key(of, attribute, value))
    }

    pub(crate) fn resolve(&mut self, reference: &Reference) -> Result<Option<Arc<Record>>> {
        if !guid::is_placeholder(&reference.guid)
            && let Some(found) = self.find(&reference.guid)?
        {
            return Ok(Some(found));
        }
        match self.types.get(&reference.type_name).cloned() {
            Some(of) => self.find_named(&of, reference.names()),
            None => Ok(None),
        }
    }

    /// Writes an entity. The caller has loaded any that had its GUID.
    pub(crate) fn put(&mut self, record: Record) -> Arc<Record> {
        let record = Arc::new(record);
        self.note_write(&record.guid);
        self.index(record.clone());
        record
    }

    pub(crate) fn edit(&mut self, guid: &Guid, change: impl FnOnce(&mut Record)) -> Result<()> {
        if let Some(old) = self.find(guid)? {
            let mut new = Record::clone(&old);
            change(&mut new);
            if new != *old {
                self.put(new);
            }
        }
        Ok(())
    }

    pub(crate) fn remove(&mut self, guid: &Guid) {
        self.note_write(guid);
        self.entities.insert(guid.clone(), None);
    }

    /// Notes that a new GUID has nothing to load.
    pub(crate) fn reserve(&mut self, guid: &Guid) {
        self.entities.entry(guid.clone()).or_insert(None);
        self.links.loaded.insert(guid.clone(), Reach::All);
    }

    pub(crate) fn derived_guids(&self) -> Vec<Guid> {
        let derived = self
            .entities
            .values()
            .flatten()
            .filter(|one| one.is_derived);
        derived.map(|one| one.guid.clone()).collect()
    }

    pub(crate) fn stamps(&self) -> Stamps {
        Stamps {
            created_by: self.user.clone(),
            updated_by: self.user.clone(),
            create_time: self.now,
            update_time: self.now,
        }
    }

    fn note_write(&mut self, guid: &Guid) {
        self.writers.insert(guid.clone(), self.user.clone());
        if !self.before.contains_key(guid) {
            let old = self.entities.get(guid).cloned().flatten();
            self.before.insert(guid.clone(), old);
            self.written.push(guid.clone());
        }
    }

    /// Takes in stored records that are not known yet. Returns the GUIDs of all that were found.
    fn admit(&mut self, wanted: Records) -> Result<Vec<Guid>> {
        let mut guids = Vec::new();
        for mut record in self.source.records(wanted)? {
            guids.push(record.guid.clone());
            if record.is_derived {
                self.overlays.insert(record.guid.clone(), record);
            } else if !self.entities.contains_key(&record.guid) && self.follow_glossary(&mut record)
            {
                self.follow_marks(&mut record);
                self.index(Arc::new(record));
            }
        }
        Ok(guids)
    }

    /// Takes in an entity that was made from our model, with what is stored for it.
    fn derive(&mut self, mut record: Record) {
        if self.cached(&record.guid).is_some() || self.before.contains_key(&record.guid) {
            return;
        }
        record.is_derived = true;
        if let Some(mut overlay) = self.overlays.get(&record.guid).cloned() {
            record.attributes.append(&mut overlay.attributes);
            record.attributes.retain(|_, value| !value.is_null());
            let (attributes, anchor, type_name) =
                (record.attributes, record.anchor, record.type_name);
            record = Record {
                attributes,
                anchor,
                type_name,
                ..overlay
            };
        }
        self.follow_marks(&mut record);
        self.index(Arc::new(record));
    }

    fn index(&mut self, record: Arc<Record>) {
        let add = |guids: &mut Vec<Guid>| {
            if !guids.contains(&record.guid) {
                guids.push(record.guid.clone());
            }
        };
        for key in record.keys(&self.type_of(&record)) {
            add(self.keys.entry(key).or_default());
        }
        if let Some(anchor) = &record.anchor {
            let home = self.homes.entry(anchor.home()).or_default();
            add(home.holders.entry(anchor.column.clone()).or_default());
        }
        self.entities.insert(record.guid.clone(), Some(record));
    }

    /// An asset's tags, labels and properties are ours, and a record only adds Atlas's details.
    fn follow_marks(&self, record: &mut Record) {
        let is_tag = |name: &str| self.types.of(Category::Classification, name).is_some();
        record.classifications.retain(|one| is_tag(&one.type_name));
        let Some(marks) = record
            .live_asset()
            .and_then(|asset| self.source.marks(asset))
        else {
            return;
        };
        let Marks {
            tags,
            labels,
            properties,
            description,
            owner,
            ..
        } = marks;
        follow_tags(record, tags);
        record.labels = labels;
        record.business.clear();
        for (name, value) in properties {
            if let Some((group, attribute)) = name.rsplit_once('.')
                && self.types.of(Category::BusinessMetadata, group).is_some()
            {
                let group = record.business.entry(group.into()).or_default();
                group.insert(attribute.into(), value);
            }
        }
        if self.types.is_a(&record.type_name, "Asset") {
            record.attributes.remove("userDescription");
            let said = [
                ("userDescription", description.into()),
                ("owner", owner.into()),
            ];
            record.attributes.append(&mut json::object(said));
        }
    }
}

fn follow_tags(record: &mut Record, tags: Vec<Tag>) {
    let all = &mut record.classifications;
    all.retain(|one| tags.iter().any(|tag| tag.name == one.type_name));
    for tag in tags {
        if all.iter().all(|one| one.type_name != tag.name) {
            all.push(Classification {
                type_name: tag.name.clone(),
                ..Classification::default()
            });
        }
        let is_own =
            |one: &&mut Classification| one.type_name == tag.name && one.entity_guid.is_none();
        let is_alone = all.iter().filter(|one| one.type_name == tag.name).count() == 1;
        if let Some(own) = all.iter_mut().find(is_own) {
            own.attributes = tag.attributes;
            if is_alone {
                own.propagate = Some(tag.propagates);
            }
        }
    }
}

pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    BTreeSet::from_iter(items).into_iter().collect()
}
