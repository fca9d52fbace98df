//! Finds where a query matches in the texts of one hit.

use std::cmp::Reverse;
use std::ops::Range;

use memchr::memmem::Finder;

use crate::score::Pattern;
use crate::stored::Stored;
use crate::text::{Unit, plain_letters, units};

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
    /// Unless there is a typo, a text has these units of the query only if it has this needle.
    needles: Vec<(Finder<'static>, Range<usize>)>,
}

impl<'a> Highlighter<'a> {
    pub fn new(pattern: &'a Pattern) -> Self {
        let needle = |at: usize| {
            let units = match pattern.runs_on(at) {
                true => at..at + 2,
                false if pattern.is_in_run(at) => return None,
                false => at..at + 1,
            };
            let text = String::from_iter(pattern.units[units.clone()].iter().map(|u| &*u.text));
            Some((Finder::new(&text).into_owned(), units))
        };
        let needles = (0..pattern.units.len()).filter_map(needle).collect();
        Self { pattern, needles }
    }

    /// The name, the comment, and the columns that match, best first.
    pub fn mark_all(&self, stored: &Stored) -> (Marked, Marked, Vec<ColumnHit>) {
        let mut found = vec![false; self.pattern.units.len()];
        let name = self.mark(stored.name, &mut found);
        let comment = self.mark(stored.comment, &mut found);
        let possible = self.possible_units(stored);
        let columns = |is_worth: &dyn Fn(usize, &[bool]) -> bool| {
            let each = possible.chunks(found.len().max(1)).enumerate();
            let worth = each.filter(|(at, units)| units.contains(&true) && is_worth(*at, units));
            Vec::from_iter(worth.filter_map(|(at, _)| self.column(stored.column(at), &found)))
        };
        // A column that has all of the query makes those with a part of it beside the point.
        let is_dotted = self.pattern.name.contains('.');
        let is_named = |at| is_dotted && self.is_named(stored.column(at)[0]);
        let mut best = columns(&|at, units| !units.contains(&false) || is_named(at));
        best.retain(|(merit, _)| merit.has_all);
        if best.is_empty() {
            best = columns(&|_, units| adds_to(units, &found));
        }
        best.sort_by_key(|(merit, _)| Reverse(*merit));
        (
            name,
            comment,
            best.into_iter().map(|(_, column)| column).collect(),
        )
    }

    /// Column by column, whether it may have each unit of the query. Marking is far dearer.
    fn possible_units(&self, stored: &Stored) -> Vec<bool> {
        let width = self.pattern.units.len();
        let mut possible = vec![self.pattern.allows_typo; stored.column_count() * width];
        for (needle, units) in &self.needles {
            for byte in needle.find_iter(stored.folded) {
                possible[stored.column_at(byte) * width..][units.clone()].fill(true);
            }
        }
        possible
    }

    fn is_named(&self, column: &str) -> bool {
        let asked = self.pattern.name.rsplit('.').next().unwrap_or_default();
        plain_letters(column).eq(asked.chars())
    }

    /// A column counts if it has all of the query, or a part that the table's own texts lack.
    fn column(&self, texts: [&str; 2], in_table: &[bool]) -> Option<(Merit, ColumnHit)> {
        let mut found = vec![false; in_table.len()];
        let [name, comment] = texts.map(|text| self.mark(text, &mut found));
        let matched = found.iter().filter(|&&found| found).count();
        if matched == 0 {
            return None;
        }
        let is_named = self.is_named(&name.text);
        let merit = Merit {
            is_named,
            has_all: is_named || matched == found.len(),
            matched,
            brevity: Reverse(name.text.len() + comment.text.len()),
        };
        (merit.has_all || adds_to(&found, in_table)).then_some((merit, ColumnHit { name, comment }))
    }

    /// Marks `text`, and sets `found` for each unit of the query that it has.
    fn mark(&self, text: &str, found: &mut [bool]) -> Marked {
        let units = units(text);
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
        let marks = merge(text, marked.map(|(unit, _)| unit.bytes.clone()));
        let text = text.into();
        Marked { text, marks }
    }

    fn matches(&self, wanted: &Unit, unit: &Unit) -> bool {
        unit.text.starts_with(&*wanted.text)
            || (self.pattern.allows_typo
                && wanted.may_have_typo()
                && strsim::osa_distance(&wanted.text, &unit.text) <= 1)
    }
}

fn adds_to(units: &[bool], known: &[bool]) -> bool {
    units
        .iter()
        .zip(known)
        .any(|(&here, &known)| here && !known)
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
