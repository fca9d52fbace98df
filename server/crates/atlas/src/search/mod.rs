//! Searches. Each is a condition, tried on the fewest entities that can be named in advance.

mod basic;
mod condition;
mod dsl;
mod parser;
mod text;

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use catchment_model::Name;
use regex::{Regex, RegexBuilder};
use serde_json::Value;

use crate::error::{Code, Result, refuse};
use crate::guid::Guid;
use crate::record::{QUALIFIED_NAME, Record, guids_of};
use crate::source::Sieve;
use crate::types::Category;
use crate::view::{Reach, View, clue, distinct};
pub use basic::Parameters;
pub use condition::order;
use condition::{Condition, Field, Leaf, Test};
pub use parser::parse as parse_dsl;
use text::Words;

pub const DEFAULT_LIMIT: usize = 100;
pub const MAX_LIMIT: usize = 10_000;
/// Once its page is settled, a search counts on among this many entities.
const COUNTED_AHEAD: usize = 50_000;

pub fn pattern(expression: &str, ignores_case: bool) -> Result<Regex> {
    let built = RegexBuilder::new(expression)
        .case_insensitive(ignores_case)
        .dot_matches_new_line(true)
        .build();
    built.map_err(|error| Code::INVALID_SEARCH.because(format!("a pattern is wrong: {error}")))
}

#[derive(Clone, Copy)]
pub struct Page {
    pub offset: usize,
    pub limit: usize,
}

impl Page {
    /// As in Atlas, a limit below 1 is the default, and one above the most is the most.
    pub fn new(offset: Option<i64>, limit: Option<i64>) -> Self {
        let limit = limit
            .and_then(|limit| usize::try_from(limit).ok())
            .filter(|limit| *limit > 0);
        Self {
            offset: offset
                .and_then(|offset| u32::try_from(offset).ok())
                .unwrap_or(0) as usize,
            limit: limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT),
        }
    }

    pub fn of<T>(self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        all.into_iter().skip(self.offset).take(self.limit).collect()
    }
}

struct Search {
    types: BTreeSet<Name>,
    condition: Condition,
    words: Option<Words>,
    /// In the name of every match, and so of the dataset that it is, if it is derived.
    needle: String,
    /// With whether it descends.
    order: Option<(Field, bool)>,
}

impl View<'_> {
    /// A page of the matches, and how many were counted.
    fn search(&mut self, search: &Search, page: Page) -> Result<(Vec<Arc<Record>>, usize)> {
        let wanted = page.offset + page.limit;
        let descends = search.order.as_ref().is_some_and(|order| order.1);
        let sort = |best: &mut Vec<(Value, Arc<Record>)>| {
            best.sort_by(|a, b| {
                if descends {
                    condition::order(&b.0, &a.0)
                } else {
                    condition::order(&a.0, &b.0)
                }
            });
            best.truncate(wanted);
        };
        let words = search.words.as_ref().filter(|_| search.order.is_none());
        // Those whose name is the only word can be looked for apart, so the rest need not be waited for.
        let only_word = words.and_then(Words::only);
        let good_enough = u8::from(only_word.is_some());
        let (mut best, mut count, mut good) = (Vec::new(), 0, 0);
        let is_whole = self.each_match(search, self.sieve(search), |view, record| {
            let rank = words.map_or(0, |words| words.rank(&record));
            let key = match &search.order {
                Some((field, _)) => view.values(field, &record, None)?.pop().unwrap_or_default(),
                None => rank.into(),
            };
            best.push((key, record));
            if best.len() > 2 * wanted {
                sort(&mut best);
            }
            count += 1;
            good += usize::from(search.order.is_none() && rank <= good_enough);
            // One more than the page tells that there is a next.
            Ok(good > wanted)
        })?;
        if let (Some(words), Some(word), false) = (words, only_word, is_whole) {
            best.retain(|(rank, _)| rank != 0);
            let sieve = Sieve {
                in_texts: clue([word]),
                is_whole_word: true,
                ..Sieve::default()
            };
            let enough = best.len() + wanted;
            self.each_match(search, sieve, |_, record| {
                if words.rank(&record) == 0 {
                    best.push((0.into(), record));
                }
                Ok(best.len() >= enough)
            })?;
        }
        sort(&mut best);
        Ok((page.of(best.into_iter().map(|one| one.1)), count))
    }

    fn sieve<'s>(&self, search: &'s Search) -> Sieve<'s> {
        let is_table = |name: &Name| {
            ["hive_table", "rdbms_table"]
                .iter()
                .any(|of| self.types.is_a(name, of))
        };
        let words = search.words.iter().flat_map(Words::required);
        Sieve {
            in_name: if search.types.iter().all(is_table) {
                &search.needle
            } else {
                ""
            },
            in_texts: clue(words.chain([search.needle.as_str()])),
            ..Sieve::default()
        }
    }

    /// `visit` returns whether it has enough, after which only a few more pages are looked through.
    /// Says whether that was all of them.
    fn each_match(
        &mut self,
        search: &Search,
        sieve: Sieve,
        mut visit: impl FnMut(&mut Self, Arc<Record>) -> Result<bool>,
    ) -> Result<bool> {
        let (needs_links, needs_classifications) = search.condition.needs();
        let (mut has_enough, mut beyond) = (false, 0);
        let mut try_page = |view: &mut Self, mut page: Vec<Arc<Record>>| {
            beyond += if has_enough { page.len() } else { 0 };
            page.retain(|one| {
                search
                    .words
                    .as_ref()
                    .is_none_or(|words| words.match_in(one, &|name| !view.withholds(one, name)))
            });
            if needs_classifications {
                view.prepare(&page)?;
            } else if needs_links {
                view.load_links(&guids_of(&page), Reach::Structure)?;
            }
            for record in page {
                if view.holds(&search.condition, &record, None)? && view.sees(&record)? {
                    has_enough = visit(view, record)?;
                }
            }
            Ok(beyond < COUNTED_AHEAD)
        };
        let Some(guids) = self.candidates(search)? else {
            self.sift(&search.types, sieve, try_page)?;
            return Ok(beyond < COUNTED_AHEAD);
        };
        let mut page = Vec::from_iter(distinct(guids).iter().filter_map(|guid| self.cached(guid)));
        page.retain(|one| search.types.contains(&one.type_name));
        try_page(self, page)
    }

    /// The only entities that can match, if the condition names them.
    fn candidates(&mut self, search: &Search) -> Result<Option<Vec<Guid>>> {
        let required = search.condition.required();
        let is_active = |one: &&Condition| {
            matches!(one, Condition::Test(field, Test::Compare([Ordering::Equal], states))
                if field.leaf == Leaf::System("__state") && field.hops.is_empty() && states == &["ACTIVE"])
        };
        for one in &required {
            let mut guids = Vec::new();
            match one {
                Condition::Test(field, Test::Compare([Ordering::Equal], operands))
                    if field.hops.is_empty() =>
                {
                    match &field.leaf {
                        Leaf::System("__guid") => guids.extend(operands.iter().map(Guid::from)),
                        // Deleted entities give up their keys.
                        Leaf::Attribute(name)
                            if name == QUALIFIED_NAME && required.iter().any(is_active) =>
                        {
                            if !search
                                .types
                                .iter()
                                .all(|name| self.types.is_a(name, "Referenceable"))
                            {
                                continue;
                            }
                            for operand in operands {
                                let found = self.all_named(
                                    "Referenceable",
                                    name,
                                    &operand.as_str().into(),
                                )?;
                                guids.extend(guids_of(&found));
                            }
                        }
                        _ => continue,
                    }
                }
                Condition::Classified(hops, Some((names, _))) if hops.is_empty() => {
                    let holders = self.classified(names)?;
                    guids = self.spread(&holders, false, |_| true)?;
                }
                Condition::HasTerm(hops, name) if hops.is_empty() => {
                    for guid in self.load_glossary()? {
                        if let Some(term) = self
                            .cached(&guid)
                            .filter(|term| condition::is_term_named(term, name))
                        {
                            guids.extend(guids_of(&self.active(&term, "assignedEntities")?));
                        }
                    }
                }
                _ => continue,
            }
            self.load(&guids)?;
            return Ok(Some(guids));
        }
        Ok(None)
    }

    /// The classifications that a name stands for, which may have wildcards. None for `_NOT_CLASSIFIED`.
    fn classification_names(
        &self,
        name: &str,
        with_subtypes: bool,
    ) -> Result<Option<BTreeSet<Name>>> {
        let all = self.types.names(Category::Classification);
        Ok(Some(match name {
            "_NOT_CLASSIFIED" => return Ok(None),
            "_CLASSIFIED" | "_ALL_CLASSIFICATION_TYPES" => all.collect(),
            _ if name.contains('*') => {
                let test = pattern(&format!("^{}$", text::wildcards(name)), true)?;
                all.filter(|name| test.is_match(name)).collect()
            }
            _ if self.types.of(Category::Classification, name).is_none() => {
                refuse!(
                    UNKNOWN_CLASSIFICATION,
                    "there is no classification {name:?}"
                )
            }
            _ if with_subtypes => self.types.family(name),
            _ => BTreeSet::from([name.into()]),
        }))
    }
}

/// The longest piece that a table's own name must hold if its `attribute` holds `text`.
fn needle(attribute: &Leaf, text: &str) -> String {
    let body = text.split('@').next().unwrap_or_default();
    let is_known = match attribute {
        Leaf::Attribute(name) if name == "name" => true,
        // Without a dot or an @, it could be a piece of the cluster's name.
        Leaf::Attribute(name) => {
            name == QUALIFIED_NAME && (body.contains('.') || text.contains('@'))
        }
        _ => false,
    };
    let pieces = body
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|_| is_known);
    pieces
        .max_by_key(|piece| piece.len())
        .unwrap_or_default()
        .to_owned()
}
