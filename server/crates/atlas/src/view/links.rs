//! The relationships in a view.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::processes::Grain;
use super::{View, distinct};
use crate::error::{Code, Result};
use crate::guid::{self, Guid, Part};
use crate::record::{Link, LinkKey, Record, guids_of};
use crate::source::Links;
use crate::types::End;

/// How much of our own lineage to derive around an entity. Stored links always come along.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Structure,
    Upstream,
    All,
}

#[derive(Default)]
pub struct Cache {
    /// None for one that this request has removed.
    pub all: HashMap<LinkKey, Option<Arc<Link>>>,
    at: HashMap<Guid, Vec<LinkKey>>,
    /// What is stored for derived links that have not been derived yet, and may never be.
    overlays: HashMap<LinkKey, Link>,
    pub loaded: HashMap<Guid, Reach>,
    /// Those for which [`View::load_inward_links`] has left columns out.
    without_columns: HashSet<Guid>,
    /// Those that this request has written, as they were before.
    pub before: HashMap<LinkKey, Option<Arc<Link>>>,
}

impl Cache {
    fn insert(&mut self, link: Link) {
        let (key, [first, second]) = (link.key(), link.ends.clone());
        if self.all.insert(key.clone(), Some(Arc::new(link))).is_none() {
            if first != second {
                self.at.entry(second).or_default().push(key.clone());
            }
            self.at.entry(first).or_default().push(key);
        }
    }

    pub fn get(&self, key: &LinkKey) -> Option<Arc<Link>> {
        self.all.get(key)?.clone()
    }

    pub fn at(&self, guid: &str) -> Vec<Arc<Link>> {
        let keys = self.at.get(guid).into_iter().flatten();
        keys.filter_map(|key| self.get(key)).collect()
    }

    /// The caller has loaded the links of one of its ends.
    pub fn put(&mut self, link: Link) {
        let old = self.get(&link.key());
        if old.as_deref() != Some(&link) {
            self.before.entry(link.key()).or_insert(old);
            self.insert(link);
        }
    }

    pub fn remove(&mut self, link: &Link) {
        let old = self.all.insert(link.key(), None).flatten();
        self.before.entry(link.key()).or_insert(old);
    }
}

/// A link, and the entity at its far end.
#[derive(Clone)]
pub struct Related {
    pub link: Arc<Link>,
    pub entity: Arc<Record>,
}

impl Related {
    pub fn is_active(&self) -> bool {
        !self.link.is_deleted && !self.entity.is_deleted
    }
}

impl View<'_> {
    pub(crate) fn load_links(&mut self, guids: &[Guid], reach: Reach) -> Result<()> {
        let loaded = |guid: &Guid| self.links.loaded.get(guid).copied();
        let guids = distinct(
            guids
                .iter()
                .filter(|guid| loaded(guid) < Some(reach))
                .cloned(),
        );
        if guids.is_empty() {
            return Ok(());
        }
        let fresh = Vec::from_iter(guids.iter().filter(|guid| loaded(guid).is_none()).cloned());
        self.load(&guids)?;
        let records = Vec::from_iter(guids.iter().filter_map(|guid| self.cached(guid)));
        let homes = distinct(
            records
                .iter()
                .filter_map(|record| Some(record.asset()?.home())),
        );
        self.load_homes(&homes)?;
        homes.iter().for_each(|home| self.derive_columns(home));
        if !fresh.is_empty() {
            self.source
                .links(Links::At(&fresh))?
                .into_iter()
                .for_each(|link| self.admit_link(link));
        }
        for record in fresh
            .iter()
            .filter_map(|guid| self.cached(guid))
            .collect::<Vec<_>>()
        {
            self.derive_db_link(&record)?;
            self.derive_glossary_links(&record)?;
        }
        if reach >= Reach::Upstream {
            self.load_inflows(&homes)?;
        }
        if reach == Reach::All {
            self.load_outflows(&homes)?;
            let schemas = records.iter().filter(|record| record.asset().is_none());
            for schema in schemas.filter_map(|record| record.anchor.as_ref()) {
                self.derive_tables(&schema.dataset)?;
            }
        }
        self.links
            .loaded
            .extend(guids.into_iter().map(|guid| (guid, reach)));
        Ok(())
    }

    /// Loads the links over which classifications can come to these. None comes to a dataset from a
    /// column, unless a client has changed that link, so its upstream needs no columns.
    pub(crate) fn load_inward_links(&mut self, guids: &[Guid]) -> Result<()> {
        self.load(guids)?;
        let is_coarse = |record: &Arc<Record>| {
            let is_dataset = record.asset().is_some_and(|asset| asset.column.is_none());
            let is_loaded = self.links.loaded.contains_key(&record.guid);
            let is_new = !self.links.without_columns.contains(&record.guid);
            record.is_derived
                && (is_dataset || record.type_name == "hive_process")
                && is_new
                && !is_loaded
        };
        let records = guids.iter().filter_map(|guid| self.cached(guid));
        let mut coarse = Vec::from_iter(records.filter(is_coarse));
        if !coarse.is_empty() {
            let stored = self.source.links(Links::At(&guids_of(&coarse)))?;
            let linked = HashSet::from_iter(stored.into_iter().flat_map(|link| link.ends));
            self.load(&linked)?;
            coarse.retain(|record| !linked.contains(&record.guid));
        }
        let homes = coarse
            .iter()
            .filter_map(|record| Some(record.asset()?.home()));
        self.load_inflows_of(Grain::Datasets, &Vec::from_iter(homes))?;
        for record in coarse {
            self.derive_db_link(&record)?;
            self.derive_glossary_links(&record)?;
            self.links.without_columns.insert(record.guid.clone());
        }
        let rest = guids
            .iter()
            .filter(|guid| !self.links.without_columns.contains(*guid));
        self.load_links(&Vec::from_iter(rest.cloned()), Reach::Upstream)
    }

    pub(crate) fn links_of(&mut self, guid: &Guid, reach: Reach) -> Result<Vec<Arc<Link>>> {
        self.load_links(std::slice::from_ref(guid), reach)?;
        Ok(self.links.at(guid))
    }

    /// What an attribute leads to, deleted or not, in order.
    pub(crate) fn related(&mut self, record: &Record, attribute: &str) -> Result<Vec<Related>> {
        let of = self.type_of(record);
        let Some(ends) = of.ends.get(attribute) else {
            return Ok(Vec::new());
        };
        let reach = match attribute {
            "inputToProcesses" | "tables" => Reach::All,
            "outputFromProcesses" => Reach::Upstream,
            _ => Reach::Structure,
        };
        let mut far = Vec::new();
        for link in self.links_of(&record.guid, reach)? {
            let fits =
                |end: &&End| end.link == link.type_name && link.ends[end.side] == record.guid;
            far.extend(ends.iter().find(fits).map(|end| {
                let order = end.orders().then_some(link.order);
                (order, link.ends[1 - end.side].clone(), link.clone())
            }));
        }
        self.load(far.iter().map(|one| &one.1))?;
        far.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let found = far.into_iter().filter_map(|(_, guid, link)| {
            Some(Related {
                link,
                entity: self.cached(&guid)?,
            })
        });
        Ok(found.collect())
    }

    pub(crate) fn active(&mut self, record: &Record, attribute: &str) -> Result<Vec<Arc<Record>>> {
        let active = self
            .related(record, attribute)?
            .into_iter()
            .filter(Related::is_active);
        Ok(active.map(|related| related.entity).collect())
    }

    /// The entities that go when this one does, and theirs in turn, deleted ones too.
    pub(crate) fn parts(&mut self, record: &Arc<Record>) -> Result<Vec<Arc<Record>>> {
        let (mut parts, mut level) = (Vec::new(), vec![record.clone()]);
        let mut seen = HashSet::from_iter([record.guid.clone()]);
        while !level.is_empty() {
            let owns = |one: &Record| {
                self.type_of(one)
                    .ends
                    .values()
                    .flatten()
                    .any(|end| end.owns)
            };
            level.retain(|one| owns(one));
            self.load_links(&guids_of(&level), Reach::Structure)?;
            let mut next = Vec::new();
            for owner in level {
                for (name, ends) in &self.type_of(&owner).ends {
                    if ends.iter().any(|end| end.owns) {
                        let owned = self.related(&owner, name)?.into_iter();
                        let kept =
                            owned.filter(|part| !part.link.is_deleted || part.entity.is_deleted);
                        next.extend(kept.map(|part| part.entity));
                    }
                }
            }
            next.retain(|part| seen.insert(part.guid.clone()));
            parts.extend(next.iter().cloned());
            level = next;
        }
        Ok(parts)
    }

    pub(crate) fn get_link(&mut self, guid: &str) -> Result<Arc<Link>> {
        let mut ends = Vec::from_iter(
            self.source
                .links(Links::Guid(guid))?
                .into_iter()
                .flat_map(|l| l.ends),
        );
        match guid::origin(self.source.instance(), guid) {
            Some((Part::Glossary, _)) => ends.extend(self.load_glossary()?),
            Some(_) => {
                self.load_origin(&guid.into())?;
                ends.extend(
                    self.entities
                        .values()
                        .flatten()
                        .filter(|e| e.asset().is_some())
                        .map(|e| e.guid.clone()),
                );
            }
            None => {}
        }
        self.load_links(&ends, Reach::Structure)?;
        let found = self
            .links
            .all
            .values()
            .flatten()
            .find(|link| link.guid == guid)
            .cloned();
        let missing =
            || Code::RELATIONSHIP_NOT_FOUND.because(format!("no relationship has the GUID {guid}"));
        let found = found.ok_or_else(missing)?;
        self.load_links(&found.ends, Reach::Structure)?;
        for end in &found.ends {
            self.get(end).map_err(|error| {
                if error.code == Code::GUID_NOT_FOUND {
                    missing()
                } else {
                    error
                }
            })?;
        }
        self.links.get(&found.key()).ok_or_else(missing)
    }

    /// Takes in a link that our model has, unless one is known in its place.
    pub(super) fn derive_link(&mut self, part: Part, asset: i64, mut link: Link) {
        let key = link.key();
        if !self.links.all.contains_key(&key) {
            link.guid = guid::derived(self.source.instance(), part, asset, &["link", &link.guid]);
            link.is_derived = true;
            let link = self.links.overlays.remove(&key).unwrap_or(link);
            self.links.insert(link);
        }
    }

    fn admit_link(&mut self, link: Link) {
        let key = link.key();
        if self.links.before.contains_key(&key) || self.types.link(&link.type_name).is_none() {
            return;
        }
        if link.is_derived && !self.links.all.contains_key(&key) {
            self.links.overlays.insert(key, link);
        } else {
            self.links.insert(link);
        }
    }
}
