//! Our glossary as entities. Its names, its tree and its bindings are the truth, and a stored
//! record adds the fields that only Atlas has.

use std::sync::Arc;

use super::{View, follow_tags};
use crate::error::Result;
use crate::guid::{self, Guid, Part};
use crate::json;
use crate::record::{ASSIGNMENT, Link, QUALIFIED_NAME, Record};
use crate::source::{Entry, Tag};

pub const GLOSSARY: &str = "AtlasGlossary";
pub const TERM: &str = "AtlasGlossaryTerm";
pub const CATEGORY: &str = "AtlasGlossaryCategory";

const TERM_ANCHOR: &str = "AtlasGlossaryTermAnchor";
const CATEGORY_ANCHOR: &str = "AtlasGlossaryCategoryAnchor";
const HIERARCHY: &str = "AtlasGlossaryCategoryHierarchyLink";
const CATEGORIZATION: &str = "AtlasGlossaryTermCategorization";
const MAX_DEPTH: usize = 100;

pub fn is_glossary_type(name: &str) -> bool {
    [GLOSSARY, TERM, CATEGORY].contains(&name)
}

/// Whether it is a branch of the glossary's tree.
pub fn is_glossary_link(name: &str) -> bool {
    [TERM_ANCHOR, CATEGORY_ANCHOR, HIERARCHY, CATEGORIZATION].contains(&name)
}

impl View<'_> {
    /// Returns the GUID of each glossary, category and term.
    pub(crate) fn load_glossary(&mut self) -> Result<Vec<Guid>> {
        let ids = self.source.entries().into_iter().map(|entry| entry.id);
        self.load_entries(ids.collect())
    }

    fn load_entries(&mut self, ids: Vec<String>) -> Result<Vec<Guid>> {
        let guids = Vec::from_iter(ids.iter().map(|id| self.entry_guid(id)));
        let unknown = Vec::from_iter(
            guids
                .iter()
                .filter(|g| !self.entities.contains_key(*g))
                .cloned(),
        );
        if !unknown.is_empty() {
            self.admit(crate::source::Records::Guids(&unknown))?;
            unknown.iter().for_each(|guid| self.derive_entry(guid));
        }
        Ok(guids)
    }

    /// An id that Atlas gave is a GUID already.
    fn entry_guid(&mut self, id: &str) -> Guid {
        if id.len() == 36 && id.chars().all(|c| c.is_ascii_hexdigit() || c == '-') {
            return id.into();
        }
        let guid = guid::derived(self.source.instance(), Part::Glossary, 0, &[id]);
        self.entry_ids.insert(guid.clone(), id.into());
        guid
    }

    pub(crate) fn entry_id(&mut self, guid: &Guid) -> String {
        let origin = guid::origin(self.source.instance(), guid);
        if origin.is_some_and(|origin| origin.0 == Part::Glossary)
            && !self.entry_ids.contains_key(guid)
        {
            for entry in self.source.entries() {
                self.entry_guid(&entry.id);
            }
        }
        self.entry_ids
            .get(guid)
            .cloned()
            .unwrap_or_else(|| guid.to_string())
    }

    pub(super) fn derive_entry(&mut self, guid: &Guid) {
        let id = self.entry_id(guid);
        if let Some(entry) = self
            .source
            .entry(&id)
            .filter(|_| !self.entities.contains_key(guid))
        {
            let mut record = Record {
                guid: guid.clone(),
                ..Record::default()
            };
            self.follow_entry(&mut record, entry);
            self.index(Arc::new(record));
        }
    }

    /// Brings a stored record into line with our glossary. False if that no longer has it.
    pub(super) fn follow_glossary(&mut self, record: &mut Record) -> bool {
        if record.is_deleted || !is_glossary_type(&record.type_name) {
            return true;
        }
        let id = self.entry_id(&record.guid);
        let entry = self.source.entry(&id);
        entry
            .map(|entry| self.follow_entry(record, entry))
            .is_some()
    }

    fn follow_entry(&self, record: &mut Record, entry: Entry) {
        let line = self.line_of(&entry);
        record.type_name = match (entry.is_term, line.is_empty()) {
            (true, _) => TERM.into(),
            (false, true) => GLOSSARY.into(),
            (false, false) => CATEGORY.into(),
        };
        if record.text("name") != Some(&entry.name) {
            let name = match line.split_last() {
                Some((root, _)) if entry.is_term => format!("{}@{}", entry.name, root.name),
                Some((root, between)) => {
                    let names = [&entry]
                        .into_iter()
                        .chain(between)
                        .map(|one| one.name.as_str());
                    format!("{}@{}", Vec::from_iter(names).join("."), root.name)
                }
                None => entry.name.clone(),
            };
            let names = [
                (QUALIFIED_NAME, name.into()),
                ("name", entry.name.as_str().into()),
            ];
            record.attributes.append(&mut json::object(names));
        }
        let (attribute, known) = record.description();
        if known != entry.description {
            record
                .attributes
                .insert(attribute.into(), entry.description.into());
        }
        if entry.is_term {
            // Our terms hold only the tags that go on to their assets.
            let (held, local) = std::mem::take(&mut record.classifications)
                .into_iter()
                .partition(|one| one.propagates() || entry.tags.contains(&one.type_name));
            record.classifications = held;
            let tag = |name: catchment_model::Name| {
                let attributes = record
                    .own_classification(&name)
                    .map(|own| own.attributes.clone());
                Tag {
                    name,
                    attributes: attributes.unwrap_or_default(),
                    propagates: true,
                }
            };
            let tags = entry.tags.into_iter().map(tag).collect();
            follow_tags(record, tags);
            record.classifications.extend::<Vec<_>>(local);
        }
    }

    /// Its first parent, and so on up to its glossary.
    fn line_of(&self, entry: &Entry) -> Vec<Entry> {
        let parent = |entry: &Entry| self.source.entry(entry.parents.first()?);
        std::iter::successors(parent(entry), parent)
            .take(MAX_DEPTH)
            .collect()
    }

    pub(super) fn derive_glossary_links(&mut self, record: &Record) -> Result<()> {
        let mut links = Vec::new();
        if let Some(marks) = record
            .live_asset()
            .and_then(|asset| self.source.marks(asset))
        {
            let terms = self.load_entries(marks.terms)?.into_iter();
            links.extend(terms.map(|term| Link::new(ASSIGNMENT, [term, record.guid.clone()])));
        } else if record.type_name == TERM {
            let id = self.entry_id(&record.guid);
            let assets = self.all_at(&self.source.bound(&id))?.into_iter();
            let ends = assets
                .filter(|one| !one.is_deleted)
                .map(|one| [record.guid.clone(), one.guid.clone()]);
            links.extend(ends.map(|ends| Link::new(ASSIGNMENT, ends)));
            if let Some(entry) = self.source.entry(&id) {
                links.extend(self.branches(&entry));
            }
        } else if is_glossary_type(&record.type_name)
            && !std::mem::replace(&mut self.has_tree, true)
        {
            for entry in self.source.entries() {
                links.extend(self.branches(&entry));
            }
        }
        links
            .into_iter()
            .for_each(|link| self.derive_link(Part::Glossary, 0, link));
        Ok(())
    }

    /// The links from an entry's glossary and from its categories.
    fn branches(&mut self, entry: &Entry) -> Vec<Link> {
        let Some(root) = self.line_of(entry).pop() else {
            return Vec::new();
        };
        let (anchor, member) = match entry.is_term {
            true => (TERM_ANCHOR, CATEGORIZATION),
            false => (CATEGORY_ANCHOR, HIERARCHY),
        };
        let is_category = |id: &&String| {
            self.source
                .entry(id)
                .is_some_and(|one| !one.parents.is_empty())
        };
        let categories = entry
            .parents
            .iter()
            .filter(is_category)
            .map(|id| (member, id));
        let parents = Vec::from_iter(categories.chain([(anchor, &root.id)]));
        let own = self.entry_guid(&entry.id);
        let link = |(link_type, id): (&str, &String)| {
            Link::new(link_type, [self.entry_guid(id), own.clone()])
        };
        parents.into_iter().map(link).collect()
    }
}

impl Record {
    /// The attribute that holds a glossary entry's definition, and its text.
    pub(crate) fn description(&self) -> (&'static str, &str) {
        match self.text("longDescription") {
            Some(long) => ("longDescription", long),
            None => (
                "shortDescription",
                self.text("shortDescription").unwrap_or_default(),
            ),
        }
    }
}
