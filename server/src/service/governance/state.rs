//! The records in memory, and the tags that follow from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use catchment_graph::{Arrival, Graph, Origin, Propagation, Rule, Setup, Spot};
use catchment_model::{Masking, Name};
use foldhash::{HashMap, HashSet};

use super::records::{StoredClearance, StoredRule, StoredTagging, StoredTerm};
use crate::api::*;
use crate::error::Result;
use crate::store::curation::{Key, Record, RecordKind};

#[derive(Default)]
pub struct Governance {
    pub(super) revision: Revision,
    tags_revision: Revision,
    /// When a tag was first set. Only flows that were retired later are remembered.
    pub(super) first_tagged: Option<Revision>,
    /// Each asset's last name, and whether it still exists.
    names: HashMap<i64, (Name, bool)>,
    ids: HashMap<Name, i64>,
    definitions: BTreeMap<String, TagDefinition>,
    known: BTreeMap<Name, Arc<KnownTag>>,
    categories: BTreeMap<String, Category>,
    terms: BTreeMap<String, StoredTerm>,
    /// By asset and column. The dataset's own has the empty name.
    profiles: HashMap<i64, BTreeMap<String, Profile>>,
    taggings: BTreeMap<Key, (Arc<Tagging>, Revision)>,
    rules: BTreeMap<Key, StoredRule>,
    clearances: BTreeMap<Key, StoredClearance>,
    dismissals: HashSet<Key>,
    dropped: HashMap<i64, HashSet<String>>,
    propagation: Propagation<Note>,
}

pub struct KnownTag {
    pub name: Name,
    /// Whether it, or a tag above it, was declared so.
    pub is_sensitive: bool,
    /// Itself, then all tags above it.
    pub family: Vec<Name>,
    pub definition: TagDefinition,
}

pub struct Note(Arc<KnownTag>, Arc<Tagging>);

/// One origin's tag at one dataset or column.
#[derive(Clone, Copy)]
pub struct Tagged<'a> {
    pub tag: &'a KnownTag,
    /// As it was set at the origin.
    pub tagging: &'a Tagging,
    pub at: Arrival<'a, Note>,
}

fn tagged(at: Arrival<'_, Note>) -> Tagged<'_> {
    let Note(tag, tagging) = at.note();
    Tagged { tag, tagging, at }
}

/// Datasets and columns are named exactly as they are stored.
impl Governance {
    /// The tags of a column, or those on the dataset as a whole, which its columns don't repeat.
    /// Of one tag's arrivals, that which shows most data comes first.
    pub fn tags<'a>(
        &'a self,
        dataset: &str,
        column: Option<&str>,
    ) -> impl Iterator<Item = Tagged<'a>> + use<'a> {
        self.propagation.at(dataset, column).map(tagged)
    }

    /// The tags of a dataset and of its columns, by column and tag.
    pub fn tags_within<'a>(&'a self, dataset: &str) -> impl Iterator<Item = Tagged<'a>> + use<'a> {
        let dropped = self.id_of(dataset).and_then(|id| self.dropped.get(&id));
        let arrivals = self.propagation.within(dataset);
        let present = arrivals.filter(move |at| {
            let both = dropped.zip(at.spot().column.as_deref());
            both.is_none_or(|(dropped, column)| !dropped.contains(column))
        });
        present.map(tagged)
    }

    /// The names of the tags that were set here, each once.
    pub fn own_tags(&self, dataset: &str, column: Option<&str>) -> Vec<String> {
        let own = self.tags(dataset, column).filter(|one| one.is_own());
        let mut names: Vec<_> = own.map(|one| one.tag.name.to_string()).collect();
        names.dedup();
        names
    }

    pub(super) fn is_dismissed(&self, asset_id: i64, column: &str, tag: &str) -> bool {
        self.dismissals.contains(&Key {
            kind: RecordKind::Dismissal,
            asset_id,
            column_name: column.into(),
            name: tag.into(),
        })
    }

    /// Every tag at every asset that exists, by dataset, column and tag.
    pub fn all_tags(&self) -> impl Iterator<Item = Tagged<'_>> {
        let mut datasets: Vec<_> = self.tagged_datasets().collect();
        datasets.sort_unstable();
        datasets.into_iter().flat_map(|name| self.tags_within(name))
    }

    pub(super) fn tagged_datasets(&self) -> impl Iterator<Item = &Name> {
        let datasets = self.propagation.datasets();
        datasets.filter(|name| {
            self.id_of(name)
                .is_some_and(|id| self.name_of(id).is_some())
        })
    }

    /// Users' names and `group:NAME`: a column's own, or else its dataset's.
    pub fn owners(&self, dataset: &str, column: Option<&str>) -> &[String] {
        let profiles = [column, None].map(|column| self.profile(dataset, column));
        let mut owners = profiles
            .into_iter()
            .flatten()
            .map(|profile| &profile.owners[..]);
        owners.find(|owners| !owners.is_empty()).unwrap_or_default()
    }

    pub fn profile(&self, dataset: &str, column: Option<&str>) -> Option<&Profile> {
        let profiles = self.profiles.get(&self.id_of(dataset)?)?;
        profiles.get(column.unwrap_or_default())
    }

    /// By column. The dataset's own has the empty name.
    pub fn profiles_of(&self, asset_id: i64) -> Option<&BTreeMap<String, Profile>> {
        self.profiles.get(&asset_id)
    }

    /// Those of all assets that exist, in no order.
    pub fn profiles(&self) -> impl Iterator<Item = (Spot, &Profile)> {
        let present = self
            .profiles
            .iter()
            .filter(|(id, _)| self.name_of(**id).is_some());
        present.flat_map(move |(&id, profiles)| {
            let dropped = self.dropped.get(&id);
            let profiles = profiles.iter().filter(move |(column, _)| {
                dropped.is_none_or(|dropped| !dropped.contains(*column))
            });
            profiles.filter_map(move |(column, profile)| Some((self.spot(id, column)?, profile)))
        })
    }

    pub fn tag(&self, name: &str) -> Option<&KnownTag> {
        self.known.get(name).map(|tag| &**tag)
    }

    pub fn known_tags(&self) -> impl Iterator<Item = &KnownTag> {
        self.known.values().map(|tag| &**tag)
    }

    pub fn term(&self, id: &str) -> Option<&Term> {
        self.terms.get(id).map(|stored| &stored.term)
    }

    pub fn terms(&self) -> impl Iterator<Item = (&String, &Term)> {
        self.terms.iter().map(|(id, stored)| (id, &stored.term))
    }

    pub fn categories(&self) -> &BTreeMap<String, Category> {
        &self.categories
    }

    pub fn rules(&self) -> impl Iterator<Item = TagRule> {
        self.rules.iter().filter_map(|(key, rule)| {
            let (from, to) = self.ends(key, rule)?;
            let scope = TagRuleScope {
                from: from.map(|from| from.to_string()),
                to: to.to_string(),
                tag: rule.tag.clone(),
            };
            let effect = rule.effect;
            Some(TagRule { scope, effect })
        })
    }

    /// The id that a dataset has, or had when it went.
    pub fn id_of(&self, dataset: &str) -> Option<i64> {
        self.ids.get(dataset).copied()
    }

    /// None if the dataset is gone.
    pub fn name_of(&self, asset_id: i64) -> Option<&Name> {
        let (name, exists) = self.names.get(&asset_id)?;
        exists.then_some(name)
    }

    /// The last revision of the catalog that it has seen.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The last revision that may have changed a tag, where it arrives, or an owner.
    pub fn tags_revision(&self) -> Revision {
        self.tags_revision
    }

    fn spot(&self, asset_id: i64, column: &str) -> Option<Spot> {
        let column = Some(column).filter(|column| !column.is_empty());
        Some(Spot::new(&self.names.get(&asset_id)?.0, column))
    }

    fn ends(&self, key: &Key, rule: &StoredRule) -> Option<(Option<Spot>, Spot)> {
        let from = match &rule.from {
            Some(from) => Some(self.spot(from.asset_id, &from.column)?),
            None => None,
        };
        Some((from, self.spot(key.asset_id, &key.column_name)?))
    }
}

/// All that changed between two revisions.
pub(super) struct News {
    pub revision: Revision,
    pub unbound: Vec<i64>,
    pub bound: Vec<(i64, String, bool)>,
    pub closed: Vec<Record>,
    pub opened: Vec<Record>,
}

impl Governance {
    /// The old and new names of the assets that the news renames.
    pub(super) fn renames(&self, news: &News) -> Vec<(Name, Name)> {
        let last: HashMap<_, _> = news.bound.iter().map(|row| (row.0, &row.1)).collect();
        let rename = |(id, new): (i64, &String)| {
            let old = &self.names.get(&id)?.0;
            (old != new).then(|| (old.clone(), new.into()))
        };
        last.into_iter().filter_map(rename).collect()
    }

    /// [`Self::spread`] must follow.
    pub(super) fn apply(&mut self, news: News) -> Result<()> {
        let mut moves_tags = false;
        for id in news.unbound {
            self.names.entry(id).and_modify(|name| name.1 = false);
        }
        for (id, name, exists) in news.bound {
            let name = Name::from(name);
            if let Some((old, _)) = self.names.insert(id, (name.clone(), exists))
                && old != name
            {
                moves_tags = true;
                if self.id_of(&old) == Some(id) {
                    self.ids.remove(&old);
                }
            }
            self.ids.insert(name, id);
        }
        if !news.closed.is_empty() || !news.opened.is_empty() {
            self.tags_revision = news.revision;
        }
        for record in news.closed {
            moves_tags |= self.put(record.key, None)?;
        }
        for record in news.opened {
            moves_tags |= self.put(record.key, Some(&record.body))?;
        }
        if moves_tags {
            self.tags_revision = news.revision;
            self.known = known_tags(&self.definitions);
            self.propagation.configure(self.origins(), self.setup());
        }
        self.revision = news.revision;
        Ok(())
    }

    pub(super) fn spread(&mut self, graph: &Graph, changed: &[Name]) {
        if self.propagation.refresh(graph, changed) {
            self.tags_revision = self.revision;
        }
    }

    /// Also those that are gone, through which tags still pass.
    pub(super) fn reached_datasets(&self) -> impl Iterator<Item = &Name> {
        self.propagation.datasets()
    }

    /// Sets or removes a record, and says whether tags may go elsewhere now.
    fn put(&mut self, key: Key, body: Option<&str>) -> Result<bool> {
        match key.kind {
            RecordKind::Tag => put(&mut self.definitions, key.name, body)?,
            RecordKind::Category => put(&mut self.categories, key.name, body)?,
            RecordKind::Term => put(&mut self.terms, key.name, body)?,
            RecordKind::Rule => put(&mut self.rules, key, body)?,
            RecordKind::Clearance => put(&mut self.clearances, key, body)?,
            RecordKind::Tagging => match body.map(serde_json::from_str).transpose()? {
                Some(StoredTagging { tagging, since, .. }) => {
                    self.taggings.insert(key, (Arc::new(tagging), since));
                }
                None => drop(self.taggings.remove(&key)),
            },
            RecordKind::Dismissal => {
                match body {
                    Some(_) => self.dismissals.insert(key),
                    None => self.dismissals.remove(&key),
                };
                return Ok(false);
            }
            RecordKind::Dropped => {
                let columns = self.dropped.entry(key.asset_id).or_default();
                match body {
                    Some(_) => columns.insert(key.column_name),
                    None => columns.remove(&key.column_name),
                };
                return Ok(false);
            }
            RecordKind::Profile => {
                let profiles = self.profiles.entry(key.asset_id).or_default();
                let has_terms = |all: &BTreeMap<String, Profile>| {
                    all.get(&key.column_name)
                        .is_some_and(|own| !own.terms.is_empty())
                };
                let had_terms = has_terms(profiles);
                put(profiles, key.column_name.clone(), body)?;
                return Ok(had_terms || has_terms(profiles));
            }
        }
        Ok(true)
    }

    fn origins(&self) -> Vec<(Origin, Note)> {
        let origin =
            |spot: Spot, tag: &str, term: Option<&String>, tagging: Arc<Tagging>, since| {
                let tag = self.known.get(tag)?;
                let fields = tagging.fields.iter().filter(|_| spot.column.is_some());
                let origin = Origin {
                    tag: tag.name.clone(),
                    term: term.map(Name::from),
                    fields: fields.map(Name::from).collect(),
                    propagates: tagging.propagate,
                    is_sensitive: tag.is_sensitive,
                    spot,
                    since,
                };
                Some((origin, Note(tag.clone(), tagging)))
            };
        let mut origins = Vec::new();
        for (key, (tagging, since)) in &self.taggings {
            let spot = self.spot(key.asset_id, &key.column_name);
            origins
                .extend(spot.and_then(|at| origin(at, &key.name, None, tagging.clone(), *since)));
        }
        for (&asset_id, profiles) in &self.profiles {
            for (column, profile) in profiles {
                let terms = profile.terms.iter();
                for (id, stored) in terms.filter_map(|id| self.terms.get_key_value(id)) {
                    origins.extend(stored.term.tags.iter().filter_map(|(tag, tagging)| {
                        let (spot, tagging) = (self.spot(asset_id, column)?, tagging.clone());
                        origin(spot, tag, Some(id), Arc::new(tagging), stored.since?)
                    }));
                }
            }
        }
        origins
    }

    fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        for (key, rule) in &self.rules {
            let Some((from, to)) = self.ends(key, rule) else {
                continue;
            };
            let form = match rule.effect {
                TagEffect::Block => None,
                TagEffect::Masked => Some(Masking::Masked),
                TagEffect::Hashed => Some(Masking::Hashed),
                TagEffect::Aggregated => Some(Masking::Aggregated),
                TagEffect::Derived => Some(Masking::Derived),
            };
            let tags = self.known_tags();
            let tags = tags.filter(|tag| rule.tag.as_ref().is_none_or(|name| tag.is_a(name)));
            setup
                .rules
                .entry(to)
                .or_default()
                .extend(tags.map(|tag| Rule {
                    from: from.clone(),
                    tag: tag.name.clone(),
                    form,
                }));
        }
        for (key, cleared) in &self.clearances {
            let spots = setup
                .clearances
                .entry(cleared.tag.as_str().into())
                .or_default();
            spots.extend(
                self.spot(key.asset_id, &key.column_name)
                    .zip(Some(cleared.revision)),
            );
        }
        setup
    }
}

impl KnownTag {
    /// Whether it is this tag, or one below it.
    pub fn is_a(&self, name: &str) -> bool {
        self.family.iter().any(|member| member == name)
    }
}

fn put<K: Ord, V: serde::de::DeserializeOwned>(
    records: &mut BTreeMap<K, V>,
    key: K,
    body: Option<&str>,
) -> Result<()> {
    match body {
        Some(body) => records.insert(key, serde_json::from_str(body)?),
        None => records.remove(&key),
    };
    Ok(())
}

fn known_tags(definitions: &BTreeMap<String, TagDefinition>) -> BTreeMap<Name, Arc<KnownTag>> {
    let known = |(name, definition): (&String, &TagDefinition)| {
        let (mut family, mut is_sensitive, mut at) = (vec![Name::from(name)], false, 0);
        while let Some(member) = family
            .get(at)
            .and_then(|name| definitions.get(name.as_str()))
        {
            is_sensitive |= member.sensitive;
            for parent in member.parents.iter().map(Name::from) {
                if !family.contains(&parent) {
                    family.push(parent);
                }
            }
            at += 1;
        }
        let tag = KnownTag {
            name: name.into(),
            definition: definition.clone(),
            is_sensitive,
            family,
        };
        (tag.name.clone(), Arc::new(tag))
    };
    definitions.iter().map(known).collect()
}
