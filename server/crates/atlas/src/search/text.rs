//! The words of a basic, quick or full-text search.

use regex::Regex;
use serde_json::Value;

use super::pattern;
use crate::error::{Result, refuse};
use crate::json;
use crate::record::Record;

const MAX_WORDS: usize = 100;

/// Alternatives, which `OR` separates. Each needs all of its words.
pub struct Words(Vec<Vec<Word>>);

struct Word {
    /// Given as `attribute:word`.
    attribute: Option<String>,
    text: String,
    pattern: Regex,
    is_excluded: bool,
    /// Without its wildcards, in lower case.
    plain: String,
}

impl Words {
    /// None if it would match everything. `is_attribute` tells `name:x` from a word with a colon.
    pub fn parse(query: &str, is_attribute: impl Fn(&str) -> bool) -> Result<Option<Self>> {
        let token = pattern(r#"(?:[^\s"]|"[^"]*"?)+"#, false)?;
        let (mut alternatives, mut is_excluded) = (vec![Vec::new()], false);
        for (count, found) in token.find_iter(query).enumerate() {
            if count == MAX_WORDS {
                refuse!(INVALID_SEARCH, "a query may have {MAX_WORDS} words");
            }
            match found.as_str().trim_matches(['(', ')']) {
                "" | "*" | "AND" | "&&" => {}
                "OR" | "||" => alternatives.push(Vec::new()),
                "NOT" => is_excluded = true,
                text => {
                    let scoped = text.split_once(':').filter(|(name, _)| is_attribute(name));
                    let word = scoped.map_or(text, |pair| pair.1).replace(['"', '\\'], "");
                    let at = alternatives.len() - 1;
                    alternatives[at].push(Word {
                        attribute: scoped.map(|pair| pair.0.into()),
                        pattern: pattern(&wildcards(&word), true)?,
                        is_excluded: std::mem::take(&mut is_excluded),
                        plain: word.trim_matches('*').to_lowercase(),
                        text: word,
                    });
                }
            }
        }
        alternatives.retain(|words| !words.is_empty());
        Ok((!alternatives.is_empty()).then_some(Self(alternatives)))
    }

    pub fn match_in(&self, record: &Record, is_shown: &dyn Fn(&str) -> bool) -> bool {
        self.0.iter().any(|words| {
            words
                .iter()
                .all(|word| word.is_in(record, is_shown) != word.is_excluded)
        })
    }

    /// The words that every match holds.
    pub fn required(&self) -> impl Iterator<Item = &str> {
        let words = self.0.iter().flatten().filter(|_| self.0.len() == 1);
        words
            .filter(|word| !word.is_excluded)
            .map(|word| &*word.text)
    }

    pub fn only(&self) -> Option<&str> {
        self.required().next().filter(|_| self.0[0].len() == 1)
    }

    /// 0 if a word is its name, 1 if one is in its name, and otherwise 2.
    pub fn rank(&self, record: &Record) -> u8 {
        let name = record.text("name").unwrap_or_default().to_lowercase();
        let rank =
            |word: &Word| u8::from(word.plain != name) + u8::from(!word.pattern.is_match(&name));
        self.0.iter().flatten().map(rank).min().unwrap_or(2)
    }
}

impl Word {
    fn is_in(&self, record: &Record, is_shown: &dyn Fn(&str) -> bool) -> bool {
        let matches = |value: &Value| {
            json::items(value)
                .iter()
                .filter_map(Value::as_str)
                .any(|text| self.pattern.is_match(text))
        };
        if let Some(name) = &self.attribute {
            return is_shown(name) && record.attributes.get(name).is_some_and(matches);
        }
        let business = record.business.values().flat_map(|values| values.values());
        let tags = record
            .classifications
            .iter()
            .map(|one| one.type_name.as_str());
        let mut names = tags.chain(record.labels.iter().map(String::as_str));
        let shown = record.attributes.iter().filter(|(name, _)| is_shown(name));
        shown
            .map(|(_, value)| value)
            .chain(business)
            .chain(record.custom.values())
            .any(matches)
            || names.any(|name| self.pattern.is_match(name))
            || self.plain == record.type_name.as_str()
    }
}

/// `*` and `?` as a regular expression.
pub fn wildcards(text: &str) -> String {
    regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".")
}
