//! What SQL says, whichever way it is laid out.

use std::ops::Range;

use crate::Dialect;
use crate::text::{self, Piece, Scanner};

/// The bytes of each statement of a script.
pub fn statement_ranges(script: &str, dialect: Dialect) -> impl Iterator<Item = Range<usize>> {
    text::statements(script, dialect).map(|statement| statement.bytes)
}

/// Its tokens with one space between them, without comments, letter case, quotes around names, and
/// the words that a formatter may add or drop. Unlike a fingerprint, it keeps dates.
pub fn wording(sql: &str, dialect: Dialect) -> String {
    let mut words = String::with_capacity(sql.len());
    let mut push = |parts: &[&str], is_folded: bool| {
        let start = words.len();
        words.extend(parts.iter().copied().chain([" "]));
        if is_folded {
            words[start..].make_ascii_lowercase();
        }
    };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_optional = |word: &str| {
        let optional = ["as", "inner", "asc"];
        optional
            .iter()
            .any(|other| other.eq_ignore_ascii_case(word))
    };
    for (piece, bytes) in Scanner::new(sql, dialect) {
        let mut rest = &sql[bytes];
        match piece {
            Piece::Gap | Piece::Semicolon => {}
            Piece::Quoted if rest.starts_with('`') => push(&[rest.trim_matches('`')], true),
            Piece::Quoted if rest.starts_with('"') && dialect.has_double_quoted_strings() => {
                push(&["'", rest.trim_matches('"'), "'"], false);
            }
            Piece::Quoted => push(&[rest], false),
            Piece::Code => {
                while let Some(first) = rest.chars().next() {
                    let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
                    let token;
                    (token, rest) = rest.split_at(length.max(first.len_utf8()));
                    if !is_optional(token) {
                        push(&[token], true);
                    }
                }
            }
        }
    }
    words.pop();
    let spellings = [(" outer join ", " join "), (" ! = ", " < > ")];
    spellings
        .iter()
        .fold(words, |words, (from, to)| words.replace(from, to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_goes_and_meaning_stays() {
        let says = |sql| wording(sql, Dialect::Hive);
        assert_eq!(
            says("SELECT `A`AS x -- 1\nFROM t LEFT OUTER JOIN u WHERE d!=\"2024-05-01 A\";"),
            "select a x from t left join u where d < > '2024-05-01 A'"
        );
    }
}
