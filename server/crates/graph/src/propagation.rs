//! Tags, and everywhere that they go along value edges.
//!
//! What is inherited is a function of the graph, the origins and the [`Setup`]. Each origin has a
//! spread of its own, which is made again only when something that it passes through changes.

use std::fmt;

use catchment_model::{Masking, Name};
use foldhash::{HashMap, HashSet};

use crate::spread::{Spreader, Step};
use crate::{Graph, Revision};

/// A column, or a dataset as a whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub dataset: Name,
    pub column: Option<Name>,
}

impl Spot {
    pub fn new(dataset: &str, column: Option<&str>) -> Self {
        let (dataset, column) = (dataset.into(), column.map(Name::from));
        Self { dataset, column }
    }

    fn holds(&self, other: &Self) -> bool {
        self.dataset == other.dataset && (self.column.is_none() || self.column == other.column)
    }
}

/// The asset's name.
impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.column {
            Some(column) => write!(f, "{}.{column}", self.dataset),
            None => f.write_str(&self.dataset),
        }
    }
}

/// A tag where a person has set it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub tag: Name,
    pub spot: Spot,
    /// The glossary term that brings it, if it was not set by itself.
    pub term: Option<Name>,
    /// JSON paths such as `$.common.mid`. Empty for the whole value.
    pub fields: Vec<Name>,
    pub propagates: bool,
    /// A sensitive tag stays where flows that are now retired took it, from `since` on.
    pub is_sensitive: bool,
    pub since: Revision,
}

/// A steward's word on the edges into a spot. A dataset stands for its columns too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// None for every edge.
    pub from: Option<Spot>,
    pub tag: Name,
    /// The least that the edge does to the value. None blocks the tag.
    pub form: Option<Masking>,
}

/// What stewards have decided about the ways that tags take.
#[derive(Clone, Default)]
pub struct Setup {
    pub rules: HashMap<Spot, Vec<Rule>>,
    /// For each tag, the spots that were cleared of what retired flows had left, and when.
    pub clearances: HashMap<Name, HashMap<Spot, Revision>>,
}

impl Setup {
    /// None if the tag is blocked.
    pub(crate) fn least_form(&self, tag: &Name, from: &Spot, to: &Spot) -> Option<Masking> {
        if self.rules.is_empty() {
            return Some(Masking::Raw);
        }
        let whole = Spot {
            dataset: to.dataset.clone(),
            column: None,
        };
        let rules = [to, &whole].into_iter().filter_map(|to| self.rules.get(to));
        let applies = |rule: &&Rule| {
            rule.tag == *tag && rule.from.as_ref().is_none_or(|spot| spot.holds(from))
        };
        let mut rules = rules.flatten().filter(applies);
        rules.try_fold(Masking::Raw, |least, rule| Some(least.max(rule.form?)))
    }

    pub(crate) fn cleared_at(&self, tag: &Name, spot: &Spot) -> Option<Revision> {
        self.clearances.get(tag)?.get(spot).copied()
    }

    /// The tags of which this says something that the other does not.
    fn tags_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Name> {
        let rules = self.rules.iter().flat_map(|(to, rules)| {
            let others = other.rules.get(to).map_or(&[][..], Vec::as_slice);
            rules.iter().filter(|rule| !others.contains(rule))
        });
        let cleared = self.clearances.iter();
        let cleared = cleared.filter(|(tag, spots)| other.clearances.get(*tag) != Some(spots));
        rules
            .map(|rule| &rule.tag)
            .chain(cleared.map(|pair| pair.0))
    }
}

struct Spread<T> {
    origin: Origin,
    note: T,
    steps: Vec<Step>,
}

/// A spread's number, and a position in its steps.
type Entry = (usize, usize);

/// `T` is whatever the caller wants to have at hand wherever an origin's tag arrives.
pub struct Propagation<T> {
    setup: Setup,
    spreads: HashMap<usize, Spread<T>>,
    last_number: usize,
    /// Each dataset's steps, in the order of [`Self::within`].
    entries: HashMap<Name, Vec<Entry>>,
    /// The spreads to make again, or to forget.
    stale: HashSet<usize>,
    removed: HashSet<usize>,
}

impl<T> Default for Propagation<T> {
    fn default() -> Self {
        Self {
            setup: Setup::default(),
            spreads: HashMap::default(),
            last_number: 0,
            entries: HashMap::default(),
            stale: HashSet::default(),
            removed: HashSet::default(),
        }
    }
}

impl<T> Propagation<T> {
    /// Replaces all origins and decisions, as of the next [`Self::refresh`].
    pub fn configure(&mut self, origins: impl IntoIterator<Item = (Origin, T)>, setup: Setup) {
        let mut origins: HashMap<_, _> = origins.into_iter().collect();
        let old = &self.setup;
        let affected: HashSet<_> = setup
            .tags_beyond(old)
            .chain(old.tags_beyond(&setup))
            .collect();
        for (&number, spread) in &mut self.spreads {
            let Some(note) = origins.remove(&spread.origin) else {
                self.removed.insert(number);
                continue;
            };
            spread.note = note;
            self.removed.remove(&number);
            if affected.contains(&spread.origin.tag) {
                self.stale.insert(number);
            }
        }
        for (origin, note) in origins {
            self.last_number += 1;
            let steps = Vec::new();
            let spread = Spread {
                origin,
                note,
                steps,
            };
            self.spreads.insert(self.last_number, spread);
            self.stale.insert(self.last_number);
        }
        self.setup = setup;
    }

    /// Catches up with the graph, given [`Graph::take_changed`]. Says whether there was work.
    pub fn refresh(&mut self, graph: &Graph, changed: &[Name]) -> bool {
        let mut stale = std::mem::take(&mut self.stale);
        let passing = changed.iter().filter_map(|name| self.entries.get(name));
        stale.extend(passing.flatten().map(|entry| entry.0));
        stale.extend(&self.removed);

        let old_steps = stale.iter().flat_map(|number| &self.spreads[number].steps);
        let mut touched: HashSet<Name> = old_steps.map(|step| step.spot.dataset.clone()).collect();
        for dataset in &touched {
            if let Some(entries) = self.entries.get_mut(dataset) {
                entries.retain(|entry| !stale.contains(&entry.0));
            }
        }
        for number in self.removed.drain() {
            self.spreads.remove(&number);
        }
        let mut spreader = Spreader::new(graph, &self.setup);
        for number in &stale {
            let Some(spread) = self.spreads.get_mut(number) else {
                continue;
            };
            spread.steps = spreader.spread(&spread.origin);
            for (at, step) in spread.steps.iter().enumerate() {
                let dataset = &step.spot.dataset;
                touched.insert(dataset.clone());
                let entries = self.entries.entry(dataset.clone()).or_default();
                entries.push((*number, at));
            }
        }
        for dataset in touched {
            let mut entries = self.entries.remove(&dataset).unwrap_or_default();
            entries.sort_by_cached_key(|&entry| self.arrival(entry).rank());
            if !entries.is_empty() {
                self.entries.insert(dataset, entries);
            }
        }
        !stale.is_empty()
    }

    /// The tags of one column, or those on the dataset as a whole.
    pub fn at<'a>(
        &'a self,
        dataset: &str,
        column: Option<&str>,
    ) -> impl Iterator<Item = Arrival<'a, T>> + use<'a, T> {
        let entries = self.entries_of(dataset);
        let column_of = |entry: &Entry| self.arrival(*entry).spot().column.as_deref();
        let start = entries.partition_point(|entry| column_of(entry) < column);
        let length = entries[start..].partition_point(|entry| column_of(entry) == column);
        self.shown(&entries[start..start + length])
    }

    /// The tags of a dataset and of its columns, by column and tag. Of one tag's arrivals at a
    /// spot, the one that shows most of the data comes first.
    pub fn within<'a>(
        &'a self,
        dataset: &str,
    ) -> impl Iterator<Item = Arrival<'a, T>> + use<'a, T> {
        self.shown(self.entries_of(dataset))
    }

    /// The datasets that tags reach or pass through, in no order.
    pub fn datasets(&self) -> impl Iterator<Item = &Name> {
        self.entries.keys()
    }

    fn entries_of(&self, dataset: &str) -> &[Entry] {
        self.entries.get(dataset).map_or(&[], Vec::as_slice)
    }

    fn shown<'a>(
        &'a self,
        entries: &'a [Entry],
    ) -> impl Iterator<Item = Arrival<'a, T>> + use<'a, T> {
        let arrivals = entries.iter().map(|&entry| self.arrival(entry));
        arrivals.filter(|arrival| arrival.step.is_shown)
    }

    fn arrival(&self, (number, at): Entry) -> Arrival<'_, T> {
        let spread = &self.spreads[&number];
        let step = &spread.steps[at];
        Arrival { spread, step }
    }
}

/// One origin's tag at one spot.
pub struct Arrival<'a, T> {
    spread: &'a Spread<T>,
    step: &'a Step,
}

impl<T> Clone for Arrival<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Arrival<'_, T> {}

impl<'a, T> Arrival<'a, T> {
    pub fn spot(self) -> &'a Spot {
        &self.step.spot
    }

    pub fn origin(self) -> &'a Origin {
        &self.spread.origin
    }

    pub fn note(self) -> &'a T {
        &self.spread.note
    }

    /// The most that any edge on the way does to hide the value.
    pub fn form(self) -> Masking {
        self.step.state.form
    }

    /// The JSON path of the tagged part. None for the whole value.
    pub fn field(self) -> Option<&'a Name> {
        self.step.state.field.map(|at| &self.origin().fields[at])
    }

    pub fn is_inherited(self) -> bool {
        self.step.previous.is_some()
    }

    /// Whether an edge of its path is retired.
    pub fn is_residual(self) -> bool {
        self.step.state.is_residual
    }

    /// For a residual tag, where the last retired edge of its path left it.
    pub fn left_at(self) -> Option<&'a Spot> {
        let step = self.steps_back().find(|step| step.state.is_cut_off)?;
        Some(&step.spot)
    }

    /// The spot before this one on its path.
    pub fn previous(self) -> Option<&'a Spot> {
        self.steps_back().nth(1).map(|step| &step.spot)
    }

    /// From the origin to here: a shortest of the paths that give this form.
    pub fn path(self) -> Vec<&'a Spot> {
        let mut path: Vec<_> = self.steps_back().map(|step| &step.spot).collect();
        path.reverse();
        path
    }

    fn steps_back(self) -> impl Iterator<Item = &'a Step> {
        let steps = &self.spread.steps;
        std::iter::successors(Some(self.step), |step| Some(&steps[step.previous?]))
    }

    fn rank(self) -> impl Ord + use<'a, T> {
        let exposure = (self.form(), self.is_inherited(), self.is_residual());
        let (column, origin) = (&self.spot().column, self.origin());
        (column, &origin.tag, exposure, self.field(), origin)
    }
}
