//! Finds where a query matches in the texts of one hit.

use std::cmp::Reverse;
use std::ops::Range;

use memchr::memmem::Finder;

use crate::score::Pattern;
use crate::text::{Unit, fold_into, plain_name, units};
use crate::{ColumnText, Document, Hit};

/// A text and the parts of it that match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marked {
    pub text: String,
    /// Ascending and apart. They count UTF-16 code units, as JavaScript's strings do.
    pub marks: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnHit {
    pub name: Marked,
    pub comment: Marked,
}

pub struct Highlighter<'a> {
    pattern: &'a Pattern,
    /// Unless it has a typo, a text that matches has one of these.
    needles: Vec<Finder<'static>>,
}

impl<'a> Highlighter<'a> {
    pub fn new(pattern: &'a Pattern) -> Self {
        let units = &pattern.units;
        let needle = |at: usize| match pattern.runs_on(at) {
            true => Some(format!("{}{}", units[at].text, units[at + 1].text)),
            false => (!pattern.is_in_run(at)).then(|| units[at].text.clone()),
        };
        let needles = (0..units.len()).filter_map(needle);
        let needles = needles
            .map(|text| Finder::new(&text).into_owned())
            .collect();
        Self { pattern, needles }
    }

    pub fn hit(&self, document: Document, score: u32) -> Hit {
        let mut found = vec![false; self.pattern.units.len()];
        let name = self.mark(document.name, &mut found);
        let comment = self.mark(document.comment, &mut found);
        let columns = document.columns.into_iter();
        let mut columns: Vec<_> = columns.filter_map(|c| self.column(c, &found)).collect();
        columns.sort_by_key(|(merit, _)| Reverse(*merit));
        // A column that has all of the query makes those with a part of it beside the point.
        if columns.first().is_some_and(|(merit, _)| merit.has_all) {
            columns.retain(|(merit, _)| merit.has_all);
        }
        Hit {
            id: document.id,
            name,
            comment,
            columns: columns.into_iter().map(|(_, column)| column).collect(),
            facets: document.facets,
            score,
        }
    }

    /// A column counts if it has all of the query, or a part that the table's own texts lack.
    fn column(&self, column: ColumnText, in_table: &[bool]) -> Option<(Merit, ColumnHit)> {
        let mut found = vec![false; in_table.len()];
        let name = self.mark(column.name, &mut found);
        let comment = self.mark(column.comment, &mut found);
        let matched = found.iter().filter(|&&found| found).count();
        if matched == 0 {
            return None;
        }
        let asked = self.pattern.name.rsplit('.').next();
        let is_named = asked == Some(&plain_name(&name.text));
        let merit = Merit {
            is_named,
            has_all: is_named || matched == found.len(),
            matched,
            brevity: Reverse(name.text.len() + comment.text.len()),
        };
        let adds = found
            .iter()
            .zip(in_table)
            .any(|(&here, &known)| here && !known);
        (merit.has_all || adds).then_some((merit, ColumnHit { name, comment }))
    }

    /// Marks `text`, and sets `found` for each unit of the query that it has.
    fn mark(&self, text: String, found: &mut [bool]) -> Marked {
        if !self.may_match(&text) {
            let marks = Vec::new();
            return Marked { text, marks };
        }
        let units = units(&text);
        let mut is_marked = vec![false; units.len()];
        for (wanted_at, wanted) in self.pattern.units.iter().enumerate() {
            let length = match self.pattern.runs_on(wanted_at) {
                true => 2,
                false if self.pattern.is_in_run(wanted_at) => continue,
                false => 1,
            };
            for (at, here) in units.windows(length).enumerate() {
                let matches = self.matches(wanted, &here[0])
                    && (length == 1 || here[1].text == self.pattern.units[wanted_at + 1].text);
                if matches {
                    is_marked[at..at + length].fill(true);
                    found[wanted_at..wanted_at + length].fill(true);
                }
            }
        }
        let marked = units.iter().zip(is_marked).filter(|(_, marked)| *marked);
        let marks = merge(&text, marked.map(|(unit, _)| unit.bytes.clone()));
        Marked { text, marks }
    }

    fn may_match(&self, text: &str) -> bool {
        let mut folded = String::with_capacity(text.len());
        fold_into(&mut folded, text);
        let is_there = |needle: &Finder| needle.find(folded.as_bytes()).is_some();
        self.pattern.allows_typo || self.needles.iter().any(is_there)
    }

    fn matches(&self, wanted: &Unit, unit: &Unit) -> bool {
        unit.text.starts_with(&wanted.text)
            || (self.pattern.allows_typo
                && wanted.may_have_typo()
                && strsim::osa_distance(&wanted.text, &unit.text) <= 1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_named: bool,
    has_all: bool,
    matched: usize,
    brevity: Reverse<usize>,
}

/// Turns ascending byte ranges into marks, joining those that touch or have `_` between them.
fn merge(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut marks: Vec<Range<usize>> = Vec::new();
    let mut done = 0;
    for range in ranges {
        let gap = &text[done..range.start];
        let start = marks.last().map_or(0, |mark| mark.end) + gap.encode_utf16().count();
        let end = start + text[range.clone()].encode_utf16().count();
        match marks.last_mut() {
            Some(mark) if matches!(gap, "" | "_") => mark.end = end,
            _ => marks.push(start..end),
        }
        done = range.end;
    }
    marks
}
