//! Filters the scored documents, counts their facets and picks one page of the best.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use tantivy::schema::{IndexRecordOption, Value};
use tantivy::{DocAddress, DocSet, Searcher, TantivyDocument};

use crate::highlight::Highlighter;
use crate::schema::{Fields, ID, STANDING, boost_of, facet_term};
use crate::score::{Pattern, Scorer, Terms, past, visit_postings};
use crate::{Document, Error, FacetCount, Query, Results};

/// About how many postings can be read in the time of one seek.
const SEEK_COST: usize = 32;

/// The lesser comes first in the results.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    merit: Reverse<(u64, u64)>,
    id: u64,
    address: DocAddress,
}

#[derive(Default)]
struct Matches {
    best: BinaryHeap<Candidate>,
    total: usize,
    facets: BTreeMap<(String, String), usize>,
}

pub fn search(searcher: &Searcher, fields: &Fields, query: &Query) -> Result<Results, Error> {
    let mut pattern = Pattern::new(query.text);
    let mut matches = Matches::find(searcher, fields, query, &pattern)?;
    if matches.total == 0 && pattern.may_have_typo() {
        pattern.allows_typo = true;
        matches = Matches::find(searcher, fields, query, &pattern)?;
    }

    let highlighter = Highlighter::new(&pattern);
    let mut hits = Vec::new();
    for candidate in matches.best.into_sorted_vec().iter().skip(query.offset) {
        let document = load(searcher, fields, candidate.address)?;
        hits.push(highlighter.hit(document, (candidate.merit.0.0 / 100) as u32));
    }
    let counts = matches.facets.into_iter();
    let mut facets: Vec<_> = counts
        .map(|((key, value), count)| FacetCount { key, value, count })
        .collect();
    facets.sort_by(|a, b| a.key.cmp(&b.key).then(b.count.cmp(&a.count)));
    Ok(Results {
        hits,
        total: matches.total,
        facets,
        has_typo: pattern.allows_typo && matches.total > 0,
    })
}

fn load(searcher: &Searcher, fields: &Fields, address: DocAddress) -> Result<Document, Error> {
    let stored: TantivyDocument = searcher.doc(address)?;
    let json = stored.get_first(fields.stored).and_then(|v| v.as_str());
    serde_json::from_str(json.unwrap_or_default()).map_err(|e| Error::Corrupt(e.to_string()))
}

impl Matches {
    fn find(
        searcher: &Searcher,
        fields: &Fields,
        query: &Query,
        pattern: &Pattern,
    ) -> Result<Self, Error> {
        let mut matches = Self::default();
        for (ordinal, segment) in (0..).zip(searcher.segment_readers()) {
            let scorer = Scorer { segment, fields };
            let mut scores = scorer.scores(pattern)?;
            filter(&scorer, query.filters, &mut scores)?;
            let found = matches.collect(&scorer, ordinal, query, &mut scores)?;
            for key in BTreeSet::from_iter(query.facets.iter().filter(|_| !found.is_empty())) {
                matches.count(&scorer, key, &scores, &found)?;
            }
        }
        Ok(matches)
    }

    /// Keeps the best documents, and clears the scores of those that are deleted or hidden.
    /// Returns all that are left.
    fn collect(
        &mut self,
        scorer: &Scorer,
        ordinal: u32,
        query: &Query,
        scores: &mut [u32],
    ) -> Result<Vec<u32>, Error> {
        let mut found = Vec::new();
        let columns = scorer.segment.fast_fields();
        let ids = columns.u64(ID)?.first_or_default_col(0);
        let standings = columns.u64(STANDING)?.first_or_default_col(0);
        let wanted = query.offset.saturating_add(query.limit);
        for (at, score) in (0..).zip(scores).filter(|(_, score)| **score > 0) {
            let is_hidden = || query.is_visible.is_some_and(|test| !test(ids.get_val(at)));
            if scorer.segment.is_deleted(at) || is_hidden() {
                *score = 0;
                continue;
            }
            self.total += 1;
            found.push(at);
            let standing = standings.get_val(at);
            let boost =
                boost_of(standing) + query.boost.map_or(0, |of| u32::from(of(ids.get_val(at))));
            let boosted = u64::from(*score) * u64::from(100 + boost);
            let merit = Reverse((boosted, standing));
            let is_full = self.best.len() >= wanted;
            if is_full && self.best.peek().is_none_or(|worst| worst.merit < merit) {
                continue;
            }
            self.best.push(Candidate {
                merit,
                id: ids.get_val(at),
                address: DocAddress::new(ordinal, at),
            });
            if is_full {
                self.best.pop();
            }
        }
        Ok(found)
    }

    fn count(
        &mut self,
        scorer: &Scorer,
        key: &str,
        scores: &[u32],
        found: &[u32],
    ) -> Result<(), Error> {
        let index = scorer.segment.inverted_index(scorer.fields.facet)?;
        let prefix = facet_term(key, "");
        let range = index.terms().range().ge(&prefix).lt(past(&prefix));
        let mut terms = range.into_stream()?;
        while terms.advance() {
            let mut count = 0;
            if found.len() * SEEK_COST < terms.value().doc_freq as usize {
                let basic = IndexRecordOption::Basic;
                let mut postings = index.read_postings_from_terminfo(terms.value(), basic)?;
                let has = |at: &&u32| postings.doc() <= **at && postings.seek(**at) == **at;
                count = found.iter().filter(has).count();
            } else {
                visit_postings(&index, terms.value(), &mut |at| {
                    count += usize::from(scores[at] > 0);
                })?;
            }
            if count > 0 {
                let value = String::from_utf8_lossy(&terms.key()[prefix.len()..]);
                *self.facets.entry((key.into(), value.into())).or_default() += count;
            }
        }
        Ok(())
    }
}

fn filter(scorer: &Scorer, filters: &[(String, String)], scores: &mut [u32]) -> Result<(), Error> {
    for key in BTreeSet::from_iter(filters.iter().map(|(key, _)| key)) {
        let mut passes = vec![false; scores.len()];
        for (_, value) in filters.iter().filter(|(other, _)| other == key) {
            let term = facet_term(key, value);
            let facet = scorer.fields.facet;
            scorer.visit(facet, Terms::Equal(&term), |at| passes[at] = true)?;
        }
        for (score, passes) in scores.iter_mut().zip(passes) {
            *score *= u32::from(passes);
        }
    }
    Ok(())
}
