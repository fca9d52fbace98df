//! Filters the scored documents, counts their facets and picks one page of the best.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use tantivy::DocAddress;

use crate::highlight::Highlighter;
use crate::index::View;
use crate::schema::{Fields, boost_of};
use crate::score::{Pattern, Scorer};
use crate::stored::Stored;
use crate::{Error, FacetCount, Query, Results};

/// The lesser comes first in the results.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    merit: Reverse<(u64, u16)>,
    /// Empty, unless all assets are listed.
    listing: &'a str,
    id: u64,
    address: DocAddress,
    facets: &'a [(String, String)],
}

#[derive(Default)]
struct Matches<'a> {
    best: BinaryHeap<Candidate<'a>>,
    total: usize,
    facets: BTreeMap<(&'a str, &'a str), usize>,
}

pub fn search(view: &View, fields: &Fields, query: &Query) -> Result<Results, Error> {
    let mut pattern = Pattern::new(query.text);
    let mut matches = Matches::find(view, fields, query, &pattern)?;
    if matches.total == 0 && pattern.may_have_typo() {
        pattern.allows_typo = true;
        matches = Matches::find(view, fields, query, &pattern)?;
    }

    let highlighter = Highlighter::new(&pattern);
    let mut hits = Vec::new();
    for candidate in matches.best.into_sorted_vec().iter().skip(query.offset) {
        let DocAddress {
            segment_ord,
            doc_id,
        } = candidate.address;
        let segment = &view.segments[&view.searcher.segment_reader(segment_ord).segment_id()];
        let document = segment.store.get_document_bytes(doc_id)?;
        let (name, comment, columns) = highlighter.mark_all(&Stored::decode(&document)?);
        hits.push(crate::Hit {
            id: candidate.id,
            facets: candidate.facets.to_vec(),
            score: (candidate.merit.0.0 / 100) as u32,
            name,
            comment,
            columns,
        });
    }
    let count = |((key, value), count): ((&str, &str), _)| FacetCount {
        key: key.into(),
        value: value.into(),
        count,
    };
    let mut facets = Vec::from_iter(matches.facets.into_iter().map(count));
    facets.sort_by(|a, b| a.key.cmp(&b.key).then(b.count.cmp(&a.count)));
    Ok(Results {
        hits,
        total: matches.total,
        facets,
        has_typo: pattern.allows_typo && matches.total > 0,
    })
}

impl<'a> Matches<'a> {
    fn find(
        view: &'a View,
        fields: &Fields,
        query: &Query,
        pattern: &Pattern,
    ) -> Result<Self, Error> {
        let mut matches = Self::default();
        let wanted = query.offset.saturating_add(query.limit);
        let is_listing = pattern.name.is_empty();
        for (ordinal, reader) in (0..).zip(view.searcher.segment_readers()) {
            let scores = Scorer::new(reader, fields)?.scores(pattern)?;
            let segment = &view.segments[&reader.segment_id()];
            let passing = segment.facets.iter().map(|own| passes(own, query.filters));
            let mut counts = Vec::from_iter(passing.map(|passes| passes.then_some(0)));
            for (at, score) in scores {
                let row = &segment.rows[at as usize];
                let Some(count) = &mut counts[row.facets as usize] else {
                    continue;
                };
                if reader.is_deleted(at) || query.is_visible.is_some_and(|test| !test(row.id)) {
                    continue;
                }
                *count += 1;
                let boost = boost_of(row.standing) + query.boost.map_or(0, |of| of(row.id).into());
                let boosted = u64::from(score) * u64::from(100 + boost);
                let merit = Reverse((boosted, if is_listing { 0 } else { row.standing }));
                let is_full = matches.best.len() >= wanted;
                if is_full && matches.best.peek().is_none_or(|worst| worst.merit < merit) {
                    continue;
                }
                let candidate = Candidate {
                    merit,
                    listing: if is_listing {
                        &segment.listings[row.listing as usize]
                    } else {
                        ""
                    },
                    id: row.id,
                    address: DocAddress::new(ordinal, at),
                    facets: &segment.facets[row.facets as usize],
                };
                if !is_full {
                    matches.best.push(candidate);
                } else if let Some(mut worst) = matches.best.peek_mut().filter(|w| candidate < **w)
                {
                    *worst = candidate;
                }
            }
            for (own, count) in segment.facets.iter().zip(counts) {
                matches.count(own, count.unwrap_or(0), query);
            }
        }
        Ok(matches)
    }

    fn count(&mut self, own: &'a [(String, String)], documents: usize, query: &Query) {
        self.total += documents;
        for (key, value) in own.iter().filter(|_| documents > 0) {
            if query.facets.contains(&key.as_str()) {
                *self.facets.entry((key, value)).or_default() += documents;
            }
        }
    }
}

fn passes(own: &[(String, String)], filters: &[(String, String)]) -> bool {
    let has_one_of = |key: &str| own.iter().any(|one| one.0 == key && filters.contains(one));
    filters.iter().all(|(key, _)| has_one_of(key))
}
