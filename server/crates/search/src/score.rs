//! Scores the documents of a segment against a query's text. Its rarest unit names the
//! candidates, and the others only narrow them down.

use std::iter::zip;

use tantivy::{DocId, SegmentReader};

use crate::Error;
use crate::postings::{Dictionary, Found, Terms, postings_in};
use crate::schema::Fields;
use crate::text::{Unit, pair_term, plain_name, units, whole_term};

/// Each is more than a lesser match can reach with the greatest boost.
const FULL_NAME: u32 = 1 << 26;
const SHORT_NAME: u32 = 1 << 22;
const NAME_WITH_TYPO: u32 = 1 << 18;

/// A query's text, ready to be matched.
pub struct Pattern {
    pub name: String,
    pub units: Vec<Unit>,
    pub allows_typo: bool,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self {
            name: plain_name(text),
            units: units(text),
            allows_typo: false,
        }
    }

    /// Whether the text is long enough for a typo in it to be recognised.
    pub fn may_have_typo(&self) -> bool {
        self.units.iter().any(Unit::may_have_typo) || (self.units.len() > 1 && self.letters() >= 4)
    }

    fn letters(&self) -> usize {
        self.name.chars().filter(|c| c.is_alphabetic()).count()
    }

    /// Whether unit `at` is an ideograph beside another, and so matches only as part of a pair.
    pub fn is_in_run(&self, at: usize) -> bool {
        self.runs_on(at) || (at > 0 && self.runs_on(at - 1))
    }

    pub fn runs_on(&self, at: usize) -> bool {
        let next = self.units.get(at + 1);
        next.is_some_and(|next| self.units[at].runs_into(next))
    }
}

/// Documents in order, each with its score.
type Scores = Vec<(DocId, u32)>;

pub struct Scorer {
    documents: DocId,
    words: Dictionary,
    /// Each with the score of being named so.
    names: [(Dictionary, u32); 2],
}

impl Scorer {
    pub fn new(segment: &SegmentReader, fields: &Fields) -> Result<Self, Error> {
        Ok(Self {
            documents: segment.max_doc(),
            words: Dictionary::of(segment, fields.words)?,
            names: [
                (Dictionary::of(segment, fields.full_name)?, FULL_NAME),
                (Dictionary::of(segment, fields.short_name)?, SHORT_NAME),
            ],
        })
    }

    /// Those that match every unit, or whose name matches.
    pub fn scores(&self, pattern: &Pattern) -> Result<Scores, Error> {
        if pattern.name.is_empty() {
            return Ok((0..self.documents).map(|at| (at, 1)).collect());
        }
        let pair = |units| self.words.find(Terms::Equal(&pair_term(units)), 4);
        let pairs: Vec<_> = pattern
            .units
            .windows(2)
            .map(pair)
            .collect::<Result<_, _>>()?;
        let mut scores = self.with_every_unit(pattern, &pairs)?;
        self.add_whole_texts(&mut scores, pattern)?;
        self.add_names(&mut scores, pattern)?;
        Ok(scores)
    }

    /// Scores the units and their pairs. Each list of postings is read once, beside the rarest.
    fn with_every_unit(&self, pattern: &Pattern, pairs: &[Found]) -> Result<Scores, Error> {
        let runs_of = |at: usize| (at.saturating_sub(1)..=at).filter(|&at| pattern.runs_on(at));
        let mut units = Vec::new();
        for (at, unit) in pattern.units.iter().enumerate() {
            let terms = match pattern.is_in_run(at) {
                true => runs_of(at).flat_map(|at| pairs[at].clone()).collect(),
                false => self.terms_of(unit, pattern.allows_typo)?,
            };
            if terms.is_empty() {
                return Ok(Vec::new());
            }
            units.push((at, terms));
        }
        units.sort_by_cached_key(|(_, terms)| postings_in(terms));
        let Some(((_, rarest), others)) = units.split_first() else {
            return Ok(Vec::new());
        };
        let candidates = self.words.documents(rarest)?.into_iter();
        let mut scores = Vec::from_iter(candidates.map(|(at, weight)| (at, 1 + u32::from(weight))));
        let (in_runs, words): (Vec<_>, Vec<_>) =
            others.iter().partition(|(at, _)| pattern.is_in_run(*at));
        for (_, terms) in words {
            let weights = self.words.weigh(terms, &scores)?;
            add_weights(&mut scores, &weights, 1);
            keep(&mut scores, &weights);
        }

        let (mut of_pairs, mut least) = (Vec::new(), vec![u8::MAX; scores.len()]);
        for pair in pairs {
            let weights = self.words.weigh(pair, &scores)?;
            add_weights(&mut scores, &weights, 2);
            of_pairs.push(weights);
        }
        for (at, _) in in_runs {
            let mut weights = vec![0; scores.len()];
            for of_pair in runs_of(*at).map(|at| &of_pairs[at]) {
                zip(&mut weights, of_pair).for_each(|(best, other)| *best = *other.max(best));
            }
            add_weights(&mut scores, &weights, 1);
            zip(&mut least, weights).for_each(|(least, other)| *least = other.min(*least));
        }
        keep(&mut scores, &least);
        Ok(scores)
    }

    fn terms_of(&self, unit: &Unit, allows_typo: bool) -> Result<Found, Error> {
        let mut terms = self.words.find(Terms::Equal(&unit.text), 4)?;
        if !unit.is_ideograph {
            terms.extend(self.words.find(Terms::LongerThan(&unit.text), 2)?);
        }
        if allows_typo && unit.may_have_typo() {
            terms.extend(self.words.find(Terms::OneTypoFrom(&unit.text), 1)?);
        }
        Ok(terms)
    }

    /// Favours a comment or column that is all of the query, and nothing more.
    fn add_whole_texts(&self, scores: &mut Scores, pattern: &Pattern) -> Result<(), Error> {
        let whole = whole_term(&pattern.units);
        let mut terms = self.words.find(Terms::Equal(&whole), 4)?;
        if pattern.allows_typo {
            terms.extend(self.words.find(Terms::OneTypoFrom(&whole), 3)?);
            admit(scores, &self.words.documents(&terms)?);
        }
        let weights = self.words.weigh(&terms, scores)?;
        add_weights(scores, &weights, pattern.units.len() as u32);
        Ok(())
    }

    fn add_names(&self, scores: &mut Scores, pattern: &Pattern) -> Result<(), Error> {
        let name = pattern.name.as_str();
        for (names, bonus) in &self.names {
            let named = |terms| names.documents(&names.find(terms, 1)?);
            let exactly = named(Terms::Equal(name))?;
            admit(scores, &exactly);
            change(scores, &exactly, |score| score + bonus);
            if pattern.allows_typo {
                let nearly = named(Terms::OneTypoFrom(name))?;
                admit(scores, &nearly);
                change(scores, &nearly, |score| score | NAME_WITH_TYPO);
            }
            // `schema.table.column` means that table, if the column's words match too.
            if let Some((table, _)) = name.rsplit_once('.') {
                change(scores, &named(Terms::Equal(table))?, |score| {
                    score + bonus / 4
                });
            }
        }
        Ok(())
    }
}

fn add_weights(scores: &mut Scores, weights: &[u8], times: u32) {
    zip(scores, weights).for_each(|((_, score), weight)| *score += times * u32::from(*weight));
}

/// Keeps those that have a weight, with no branch, which would be mispredicted as often as not.
fn keep(scores: &mut Scores, weights: &[u8]) {
    let mut kept = 0;
    for (index, &weight) in weights.iter().enumerate() {
        scores[kept] = scores[index];
        kept += usize::from(weight > 0);
    }
    scores.truncate(kept);
}

/// Adds those of the documents that are not there yet.
fn admit(scores: &mut Scores, documents: &[(DocId, u8)]) {
    if !documents.is_empty() {
        scores.extend(documents.iter().map(|&(at, _)| (at, 0)));
        scores.sort_by_key(|(at, _)| *at);
        scores.dedup_by_key(|(at, _)| *at);
    }
}

/// Changes the scores of those of the documents that are there.
fn change(scores: &mut Scores, documents: &[(DocId, u8)], new: impl Fn(u32) -> u32) {
    for (wanted, _) in documents {
        if let Ok(index) = scores.binary_search_by_key(wanted, |(at, _)| *at) {
            scores[index].1 = new(scores[index].1);
        }
    }
}
