//! Finding terms in one field of a segment, and the documents that have them.

use std::sync::Arc;

use tantivy::postings::{Postings, TermInfo};
use tantivy::query::FuzzyTermQuery;
use tantivy::schema::{Field, IndexRecordOption::WithFreqs};
use tantivy::{DocId, DocSet, InvertedIndexReader, SegmentReader, Term};

use crate::Error;
use crate::schema::IMPORTANCE;

/// About how many postings can be read in the time of one seek.
const SEEK_COST: usize = 12;

#[derive(Clone, Copy)]
pub enum Terms<'a> {
    Equal(&'a str),
    /// Those that begin with it and go on.
    LongerThan(&'a str),
    OneTypoFrom(&'a str),
}

/// Terms, each with how close it is to what was asked.
pub type Found = Vec<(TermInfo, u8)>;

pub struct Dictionary {
    field: Field,
    index: Arc<InvertedIndexReader>,
    documents: usize,
}

impl Dictionary {
    pub fn of(segment: &SegmentReader, field: Field) -> Result<Self, Error> {
        Ok(Self {
            field,
            index: segment.inverted_index(field)?,
            documents: segment.max_doc() as usize,
        })
    }

    pub fn find(&self, terms: Terms, closeness: u8) -> Result<Found, Error> {
        let (dictionary, mut found) = (self.index.terms(), Vec::new());
        match terms {
            Terms::Equal(term) => found.extend(dictionary.get(term)?.map(|term| (term, closeness))),
            Terms::LongerThan(prefix) => {
                // No UTF-8 has the byte 0xFF.
                let past = [prefix.as_bytes(), &[0xFF]].concat();
                let mut terms = dictionary.range().gt(prefix).lt(past).into_stream()?;
                while terms.advance() {
                    found.push((terms.value().clone(), closeness));
                }
            }
            Terms::OneTypoFrom(term) => {
                let query = FuzzyTermQuery::new(Term::from_field_text(self.field, term), 1, true);
                let mut terms = dictionary.search(query.automaton()?).into_stream()?;
                while terms.advance() {
                    found.push((terms.value().clone(), closeness));
                }
            }
        }
        Ok(found)
    }

    /// The documents that have any of the terms, in order, each with its best weight. Deleted ones
    /// are among them.
    pub fn documents(&self, terms: &Found) -> Result<Vec<(DocId, u8)>, Error> {
        let mut found = Vec::with_capacity(postings_in(terms).min(self.documents));
        if terms.len() > 1 {
            let mut weights = vec![0; self.documents];
            for term in terms {
                self.visit(term, |at, weight| raise(&mut weights[at as usize], weight))?;
            }
            found.extend((0..).zip(weights).filter(|(_, weight)| *weight > 0));
        } else if let Some(term) = terms.first() {
            self.visit(term, |at, weight| found.push((at, weight)))?;
        }
        Ok(found)
    }

    /// The best weight of each of these documents, which are in order. It is 0 without a term.
    pub fn weigh(&self, terms: &Found, among: &[(DocId, u32)]) -> Result<Vec<u8>, Error> {
        let (mut weights, mut of_all) = (vec![0; among.len()], Vec::new());
        for term @ (info, closeness) in terms.iter().filter(|_| !among.is_empty()) {
            if among.len() * SEEK_COST >= info.doc_freq as usize {
                of_all.resize(self.documents, 0);
                self.visit(term, |at, weight| raise(&mut of_all[at as usize], weight))?;
                continue;
            }
            let mut postings = self.index.read_postings_from_terminfo(info, WithFreqs)?;
            for (weight, &(at, _)) in weights.iter_mut().zip(among) {
                if postings.doc() <= at && postings.seek(at) == at {
                    raise(weight, weight_of(postings.term_freq(), *closeness));
                }
            }
        }
        if !of_all.is_empty() {
            for (weight, &(at, _)) in weights.iter_mut().zip(among) {
                raise(weight, of_all[at as usize]);
            }
        }
        Ok(weights)
    }

    fn visit(
        &self,
        (info, closeness): &(TermInfo, u8),
        mut visit: impl FnMut(DocId, u8),
    ) -> Result<(), Error> {
        let mut blocks = self
            .index
            .read_block_postings_from_terminfo(info, WithFreqs)?;
        while !blocks.docs().is_empty() {
            for (&at, &frequency) in blocks.docs().iter().zip(blocks.freqs()) {
                visit(at, weight_of(frequency, *closeness));
            }
            blocks.advance();
        }
        Ok(())
    }
}

pub fn postings_in(terms: &Found) -> usize {
    terms.iter().map(|(info, _)| info.doc_freq as usize).sum()
}

fn weight_of(frequency: u32, closeness: u8) -> u8 {
    IMPORTANCE[(frequency as usize).min(IMPORTANCE.len() - 1)] * closeness
}

fn raise(weight: &mut u8, other: u8) {
    *weight = other.max(*weight);
}
