//! What search needs of the records. Words go into the index. Facets and boosts stay in memory,
//! since inherited tags and usage change without any edit of the asset.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::Governance;
use crate::api::{Count, Profile, Revision};
use crate::service::Service;
use crate::spreadsheet::word;

/// `property` only filters: its values are too many to count.
const COUNTED: [&str; 8] = [
    "tag",
    "sensitive",
    "owner",
    "domain",
    "term",
    "table_kind",
    "mark",
    "label",
];
const MAX_VALUES_COUNTED: usize = 100;
/// In percent of a score. What is deprecated has no boost at all.
const USUAL_BOOST: u8 = 10;
const CERTIFIED_BOOST: u8 = 30;
const MAX_USAGE_BOOST: u32 = 60;
const BOOST_PER_DOUBLING: u32 = 6;

pub type Usage = Arc<std::collections::HashMap<String, u32>>;

#[derive(Default)]
pub struct FacetCache(Mutex<Option<Arc<Facets>>>);

#[derive(Default)]
pub struct Facets {
    /// What it was made from.
    revision: Revision,
    usage: Usage,
    numbers: HashMap<(&'static str, String), usize>,
    values: HashMap<i64, BTreeSet<usize>>,
    boosts: HashMap<i64, u8>,
}

impl Service {
    pub(in crate::service) fn facets(&self) -> Arc<Facets> {
        let (mut cached, usage) = (self.facets.0.lock(), self.recent_reads());
        let governance = self.governance();
        let is_fresh = |old: &Arc<Facets>| {
            old.revision == governance.tags_revision() && Arc::ptr_eq(&old.usage, &usage)
        };
        let facets = cached.take().filter(is_fresh);
        cached
            .insert(facets.unwrap_or_else(|| Arc::new(Facets::of(&governance, usage))))
            .clone()
    }
}

impl Facets {
    fn of(governance: &Governance, usage: Usage) -> Self {
        let mut facets = Self::default();
        for (name, reads) in usage.iter() {
            let boost = (reads.saturating_add(1).ilog2() * BOOST_PER_DOUBLING).min(MAX_USAGE_BOOST);
            facets.boosts.extend(
                governance
                    .id_of(name)
                    .map(|id| (id, USUAL_BOOST + boost as u8)),
            );
        }
        for (spot, profile) in governance.profiles() {
            if let Some(id) = governance.id_of(&spot.dataset) {
                facets.add_profile(id, profile, spot.column.is_none());
            }
        }
        for dataset in governance.tagged_datasets() {
            let id = governance.id_of(dataset).unwrap_or_default();
            let tags = governance
                .tags_within(dataset)
                .map(|one| (&one.tag.name, (one.tag, one.at.form())));
            let distinct = BTreeMap::from_iter(tags.map(|(name, (tag, form))| ((name, form), tag)));
            for ((_, form), tag) in distinct {
                tag.family
                    .iter()
                    .for_each(|name| facets.add(id, "tag", name));
                if tag.is_sensitive {
                    facets.add(id, "sensitive", &word(form));
                }
            }
        }
        (facets.revision, facets.usage) = (governance.tags_revision(), usage);
        facets
    }

    fn add_profile(&mut self, id: i64, profile: &Profile, is_dataset: bool) {
        for (key, values) in [
            ("owner", &profile.owners),
            ("term", &profile.terms),
            ("label", &profile.labels),
        ] {
            values.iter().for_each(|value| self.add(id, key, value));
        }
        for (name, value) in &profile.properties {
            let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
            self.add(id, "property", &format!("{name}={text}"));
        }
        if !profile.domain.is_empty() {
            self.add(id, "domain", &profile.domain);
        }
        if let Some(kind) = profile.table_kind {
            self.add(id, "table_kind", &word(kind));
        }
        if is_dataset && profile.certified {
            self.add(id, "mark", "certified");
            *self.boosts.entry(id).or_insert(USUAL_BOOST) += CERTIFIED_BOOST;
        }
        if is_dataset && profile.deprecated {
            self.add(id, "mark", "deprecated");
            self.boosts.insert(id, 0);
        }
    }

    fn add(&mut self, id: i64, key: &'static str, value: &str) {
        let next = self.numbers.len();
        let number = *self.numbers.entry((key, value.into())).or_insert(next);
        self.values.entry(id).or_default().insert(number);
    }

    pub fn boost(&self, id: u64) -> u8 {
        self.boosts
            .get(&(id as i64))
            .copied()
            .unwrap_or(USUAL_BOOST)
    }

    pub fn tally(&self, filters: impl IntoIterator<Item = (&'static str, String)>) -> Tally<'_> {
        Tally {
            wanted: filters
                .into_iter()
                .map(|filter| self.numbers.get(&filter).copied())
                .collect(),
            counts: RefCell::new(vec![0; self.numbers.len()]),
            facets: self,
        }
    }
}

/// Filters one search's matches, and counts those that pass.
pub struct Tally<'a> {
    facets: &'a Facets,
    /// None for a value that nothing has.
    wanted: Vec<Option<usize>>,
    counts: RefCell<Vec<i64>>,
}

impl Tally<'_> {
    pub fn admit(&self, id: u64) -> bool {
        let Some(values) = self.facets.values.get(&(id as i64)) else {
            return self.wanted.is_empty();
        };
        let passes = self
            .wanted
            .iter()
            .all(|wanted| wanted.is_some_and(|number| values.contains(&number)));
        if passes {
            let mut counts = self.counts.borrow_mut();
            values.iter().for_each(|&number| counts[number] += 1);
        }
        passes
    }

    pub fn counts(&self) -> BTreeMap<String, Vec<Count>> {
        let (mut found, counts) = (
            BTreeMap::from(COUNTED.map(|key| (key.to_owned(), Vec::new()))),
            self.counts.borrow(),
        );
        for ((key, value), &number) in &self.facets.numbers {
            if let Some(list) = found.get_mut(*key).filter(|_| counts[number] > 0) {
                list.push(Count {
                    name: value.clone(),
                    count: counts[number],
                });
            }
        }
        for list in found.values_mut() {
            list.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.name.cmp(&b.name)));
            list.truncate(MAX_VALUES_COUNTED);
        }
        found
    }
}

impl Governance {
    /// The texts by which search finds a dataset or column, beside its name and comment.
    pub(in crate::service) fn search_words(
        &self,
        dataset: &str,
        column: Option<&str>,
    ) -> Vec<String> {
        let mut words = self.own_tags(dataset, column);
        if let Some(profile) = self.profile(dataset, column) {
            let terms = profile.terms.iter().filter_map(|id| self.term(id));
            let terms = terms.flat_map(|term| [&term.name].into_iter().chain(&term.synonyms));
            let texts = [&profile.description, &profile.grain, &profile.domain].into_iter();
            let texts = texts
                .chain(terms)
                .chain(&profile.labels)
                .chain(&profile.owners);
            words.splice(..0, texts.filter(|text| !text.is_empty()).cloned());
        }
        words
    }
}
