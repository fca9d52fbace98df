//! Splits text into units, and spells the terms that are made of them.
//!
//! A unit is a word, or one character of a script that is written without spaces. Indexing each
//! unit and each pair of neighbours finds Chinese words and substrings with no dictionary.

use std::ops::Range;

use smol_str::{SmolStr, SmolStrBuilder};

/// A longer word is cut to this many bytes, in documents and queries alike.
const MAX_WORD_BYTES: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// In lower case.
    pub text: SmolStr,
    pub bytes: Range<usize>,
    pub is_ideograph: bool,
}

impl Unit {
    /// Whether the two are ideographs with nothing between them.
    pub fn runs_into(&self, next: &Unit) -> bool {
        self.is_ideograph && next.is_ideograph && self.bytes.end == next.bytes.start
    }

    /// Short words and numbers have too many neighbours for a typo to be told from another word.
    pub fn may_have_typo(&self) -> bool {
        self.text.chars().filter(|c| c.is_alphabetic()).count() >= 4
    }
}

pub fn units(text: &str) -> Vec<Unit> {
    let mut units = Vec::with_capacity(text.len().min(64) / 3 + 1);
    let mut letters = text.char_indices().peekable();
    let is_in_word = |c: char| !is_ideograph(c) && narrow(c).is_alphanumeric();
    while let Some((start, first)) = letters.next() {
        let (mut end, is_ideograph) = (start + first.len_utf8(), is_ideograph(first));
        if !is_ideograph && !is_in_word(first) {
            continue;
        }
        while let Some((at, next)) = letters.next_if(|(_, c)| !is_ideograph && is_in_word(*c)) {
            end = at + next.len_utf8();
        }
        let written = &text[start..end];
        let written = &written[..written.floor_char_boundary(MAX_WORD_BYTES)];
        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        units.push(Unit {
            text: match is_ideograph || written.bytes().all(is_plain) {
                true => written.into(),
                false => written
                    .chars()
                    .map(narrow)
                    .flat_map(char::to_lowercase)
                    .collect(),
            },
            bytes: start..end,
            is_ideograph,
        });
    }
    units
}

/// The texts of all the units, run together. It is far cheaper than [`units`].
pub fn fold_into(folded: &mut String, text: &str) {
    for letter in text.chars().map(narrow) {
        if letter.is_ascii_alphanumeric() || is_ideograph(letter) {
            folded.push(letter.to_ascii_lowercase());
        } else if !letter.is_ascii() && letter.is_alphanumeric() {
            folded.extend(letter.to_lowercase());
        }
    }
}

/// Chinese keyboards type full-width letters and digits.
fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        _ => c,
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(c as u32,
        0x3040..=0x30FF | 0x3400..=0x9FFF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

/// The term of two neighbours. Its sign keeps it out of the range that a prefix scans.
pub fn pair_term(pair: &[Unit]) -> SmolStr {
    joined('+', pair)
}

/// The term of a whole text, whatever separates its units.
pub fn whole_term(units: &[Unit]) -> SmolStr {
    joined('=', units)
}

fn joined(sign: char, units: &[Unit]) -> SmolStr {
    let mut term = SmolStrBuilder::new();
    term.push(sign);
    let mut after_word = false;
    for unit in units {
        if after_word && !unit.is_ideograph {
            term.push('_');
        }
        term.push_str(&unit.text);
        after_word = !unit.is_ideograph;
    }
    term.finish()
}

/// A name as people paste it, without its quotes and letter case.
pub fn plain_name(name: &str) -> String {
    plain_letters(name).collect()
}

pub fn plain_letters(name: &str) -> impl Iterator<Item = char> {
    let letters = name.trim().chars().map(narrow);
    let unquoted = letters.filter(|c| !matches!(c, '`' | '"'));
    unquoted.flat_map(char::to_lowercase)
}

/// Splits a full name into its source and schema, and its own name. A path is all its own name.
pub fn split_name(name: &str) -> (&str, &str) {
    match name.find('.') {
        Some(dot) if !name[..dot].contains('/') => (&name[..dot], &name[dot + 1..]),
        _ if name.contains('/') => ("", name),
        _ => name.split_once(':').unwrap_or(("", name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_ideographs_are_units() {
        let found = units("SKU编号, order_１d");
        let texts: Vec<_> = found.iter().map(|unit| unit.text.as_str()).collect();
        assert_eq!(texts, ["sku", "编", "号", "order", "1d"]);
        assert_eq!(whole_term(&found), "=sku编号order_1d");
    }

    #[test]
    fn a_name_is_split_after_its_schema() {
        assert_eq!(split_name("mysql:shop.orders"), ("mysql:shop", "orders"));
        assert_eq!(split_name("kafka:clicks"), ("kafka", "clicks"));
        assert_eq!(split_name("s3://lake/a.csv"), ("", "s3://lake/a.csv"));
    }
}
