//! Scores every document of a segment against a query's text, one term at a time.

use tantivy::postings::TermInfo;
use tantivy::query::FuzzyTermQuery;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{InvertedIndexReader, SegmentReader, Term};

use crate::Error;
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

#[derive(Clone, Copy)]
pub enum Terms<'a> {
    Equal(&'a str),
    /// Those that begin with it and go on.
    LongerThan(&'a str),
    OneTypoFrom(&'a str),
}

pub struct Scorer<'a> {
    pub segment: &'a SegmentReader,
    pub fields: &'a Fields,
}

impl Scorer<'_> {
    /// A score for each document: zero unless it matches every unit, or its name matches.
    pub fn scores(&self, pattern: &Pattern) -> Result<Vec<u32>, Error> {
        let documents = self.segment.max_doc() as usize;
        if pattern.name.is_empty() {
            return Ok(vec![1; documents]);
        }
        let mut scores = vec![u32::from(!pattern.units.is_empty()); documents];
        let mut pair_before = vec![0; documents];
        for (at, unit) in pattern.units.iter().enumerate() {
            let mut pair = vec![0; documents];
            if let Some(neighbours) = pattern.units.get(at..at + 2) {
                self.raise(&mut pair, Terms::Equal(&pair_term(neighbours)), 4)?;
            }
            let mut weights = vec![0; documents];
            if !pattern.is_in_run(at) {
                self.weigh_unit(&mut weights, unit, pattern.allows_typo)?;
            }
            if pattern.runs_on(at) {
                keep_greater(&mut weights, &pair);
            }
            if at > 0 && pattern.runs_on(at - 1) {
                keep_greater(&mut weights, &pair_before);
            }
            for ((score, &weight), &pair) in scores.iter_mut().zip(&weights).zip(&pair) {
                let sum = *score + u32::from(weight) + 2 * u32::from(pair);
                *score = if *score > 0 && weight > 0 { sum } else { 0 };
            }
            pair_before = pair;
        }
        self.add_whole_texts(&mut scores, pattern)?;
        self.add_names(&mut scores, pattern)?;
        Ok(scores)
    }

    fn weigh_unit(&self, weights: &mut [u8], unit: &Unit, allows_typo: bool) -> Result<(), Error> {
        self.raise(weights, Terms::Equal(&unit.text), 4)?;
        if !unit.is_ideograph {
            self.raise(weights, Terms::LongerThan(&unit.text), 2)?;
        }
        if allows_typo && unit.may_have_typo() {
            self.raise(weights, Terms::OneTypoFrom(&unit.text), 1)?;
        }
        Ok(())
    }

    /// Favours a comment or column that is all of the query, and nothing more.
    fn add_whole_texts(&self, scores: &mut [u32], pattern: &Pattern) -> Result<(), Error> {
        let whole = whole_term(&pattern.units);
        let mut weights = vec![0; scores.len()];
        self.raise(&mut weights, Terms::Equal(&whole), 4)?;
        if pattern.allows_typo {
            self.raise(&mut weights, Terms::OneTypoFrom(&whole), 3)?;
        }
        for (score, weight) in scores.iter_mut().zip(weights) {
            *score += u32::from(weight) * pattern.units.len() as u32;
        }
        Ok(())
    }

    fn add_names(&self, scores: &mut [u32], pattern: &Pattern) -> Result<(), Error> {
        let name = pattern.name.as_str();
        for (field, bonus) in [
            (self.fields.full_name, FULL_NAME),
            (self.fields.short_name, SHORT_NAME),
        ] {
            self.visit(field, Terms::Equal(name), |at| scores[at] += bonus)?;
            if pattern.allows_typo {
                let near = Terms::OneTypoFrom(name);
                self.visit(field, near, |at| scores[at] |= NAME_WITH_TYPO)?;
            }
            // `schema.table.column` means that table, if the column's words match too.
            if let Some((table, _)) = name.rsplit_once('.') {
                self.visit(field, Terms::Equal(table), |at| {
                    scores[at] += if scores[at] > 0 { bonus / 4 } else { 0 };
                })?;
            }
        }
        Ok(())
    }

    /// Raises each document's weight to that of the best field in which it has one of `terms`.
    fn raise(&self, weights: &mut [u8], terms: Terms, closeness: u8) -> Result<(), Error> {
        for (field, importance) in [
            (self.fields.name, 14),
            (self.fields.comment, 10),
            (self.fields.column_name, 4),
            (self.fields.schema, 3),
            (self.fields.column_comment, 3),
        ] {
            let weight = importance * closeness;
            self.visit(field, terms, |at| weights[at] = weights[at].max(weight))?;
        }
        Ok(())
    }

    /// Calls `visit` with each document that has one of `terms`, deleted ones too.
    pub fn visit(
        &self,
        field: Field,
        terms: Terms,
        mut visit: impl FnMut(usize),
    ) -> Result<(), Error> {
        let index = self.segment.inverted_index(field)?;
        match terms {
            Terms::Equal(term) => {
                if let Some(term) = index.terms().get(term)? {
                    visit_postings(&index, &term, &mut visit)?;
                }
            }
            Terms::LongerThan(prefix) => {
                let range = index.terms().range().gt(prefix).lt(past(prefix));
                let mut terms = range.into_stream()?;
                while terms.advance() {
                    visit_postings(&index, terms.value(), &mut visit)?;
                }
            }
            Terms::OneTypoFrom(term) => {
                let query = FuzzyTermQuery::new(Term::from_field_text(field, term), 1, true);
                let mut terms = index.terms().search(query.automaton()?).into_stream()?;
                while terms.advance() {
                    visit_postings(&index, terms.value(), &mut visit)?;
                }
            }
        }
        Ok(())
    }
}

/// A key that sorts after all text that starts with `prefix`: no UTF-8 has the byte 0xFF.
pub fn past(prefix: &str) -> Vec<u8> {
    [prefix.as_bytes(), &[0xFF]].concat()
}

pub fn visit_postings(
    index: &InvertedIndexReader,
    term: &TermInfo,
    visit: &mut impl FnMut(usize),
) -> Result<(), Error> {
    let mut blocks = index.read_block_postings_from_terminfo(term, IndexRecordOption::Basic)?;
    while !blocks.docs().is_empty() {
        blocks.docs().iter().for_each(|&at| visit(at as usize));
        blocks.advance();
    }
    Ok(())
}

fn keep_greater(weights: &mut [u8], others: &[u8]) {
    for (weight, &other) in weights.iter_mut().zip(others) {
        *weight = (*weight).max(other);
    }
}
