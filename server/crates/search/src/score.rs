//! Scores the documents of a segment against a query's text. Its rarest unit names the
//! candidates, and the others only narrow them down.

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
        for pair in &pairs {
            self.add(&mut scores, pair, 2)?;
        }
        self.add_whole_texts(&mut scores, pattern)?;
        self.add_names(&mut scores, pattern)?;
        Ok(scores)
    }

    fn with_every_unit(&self, pattern: &Pattern, pairs: &[Found]) -> Result<Scores, Error> {
        let mut wanted = Vec::new();
        for (at, unit) in pattern.units.iter().enumerate() {
            let mut terms = Vec::new();
            if !pattern.is_in_run(at) {
                terms = self.terms_of(unit, pattern.allows_typo)?;
            }
            for first in (at.saturating_sub(1)..=at).filter(|&first| pattern.runs_on(first)) {
                terms.extend_from_slice(&pairs[first]);
            }
            if terms.is_empty() {
                return Ok(Vec::new());
            }
            wanted.push(terms);
        }
        wanted.sort_by_cached_key(postings_in);
        let Some((rarest, others)) = wanted.split_first() else {
            return Ok(Vec::new());
        };
        let candidates = self.words.documents(rarest)?.into_iter();
        let mut scores = Vec::from_iter(candidates.map(|(at, weight)| (at, 1 + u32::from(weight))));
        for terms in others {
            let mut kept = 0;
            for (index, weight) in self.words.weigh(terms, &scores)?.into_iter().enumerate() {
                let (at, score) = scores[index];
                // Written without a branch, which would be mispredicted as often as not.
                scores[kept] = (at, score + u32::from(weight));
                kept += usize::from(weight > 0);
            }
            scores.truncate(kept);
        }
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

    fn add(&self, scores: &mut Scores, terms: &Found, times: u32) -> Result<(), Error> {
        if !scores.is_empty() && !terms.is_empty() {
            let weights = self.words.weigh(terms, scores)?;
            for ((_, score), weight) in scores.iter_mut().zip(weights) {
                *score += times * u32::from(weight);
            }
        }
        Ok(())
    }

    /// Favours a comment or column that is all of the query, and nothing more.
    fn add_whole_texts(&self, scores: &mut Scores, pattern: &Pattern) -> Result<(), Error> {
        let whole = whole_term(&pattern.units);
        let mut terms = self.words.find(Terms::Equal(&whole), 4)?;
        if pattern.allows_typo {
            terms.extend(self.words.find(Terms::OneTypoFrom(&whole), 3)?);
            admit(scores, &self.words.documents(&terms)?);
        }
        self.add(scores, &terms, pattern.units.len() as u32)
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
