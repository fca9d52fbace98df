use std::ops::Range;

use super::{Piece, Scanner, is_word_byte};
use crate::Dialect;

/// One statement of a script, as written.
#[derive(Clone, Debug)]
pub struct RawStatement<'a> {
    /// Without the comments around it and its semicolon.
    pub bytes: Range<usize>,
    first_word: &'a str,
}

impl RawStatement<'_> {
    pub fn starts_with(&self, word: &str) -> bool {
        self.first_word.eq_ignore_ascii_case(word)
    }
}

/// The statements of a script, without the commands that only its client sees.
pub fn statements(text: &str, dialect: Dialect) -> impl Iterator<Item = RawStatement<'_>> {
    let mut splitter = Splitter {
        text,
        dialect,
        scanner: Scanner::new(text, dialect),
        delimiter: None,
    };
    std::iter::from_fn(move || splitter.next())
}

struct Splitter<'a> {
    text: &'a str,
    dialect: Dialect,
    scanner: Scanner<'a>,
    /// What MySQL's `DELIMITER` has set.
    delimiter: Option<&'a str>,
}

impl<'a> Splitter<'a> {
    fn next(&mut self) -> Option<RawStatement<'a>> {
        let mut statement: Option<RawStatement> = None;
        while let Some((piece, mut bytes)) = self.scanner.next() {
            let mut ends = piece == Piece::Semicolon;
            if piece == Piece::Code {
                if statement.is_none() && self.skip_client_command(bytes.clone()) {
                    continue;
                }
                if statement.is_none()
                    && let Some(prose) = self.prose(bytes.start)
                {
                    return Some(prose);
                }
                if let Some(length) = self.terminator_length(bytes.clone()) {
                    bytes.end -= length;
                    ends = true;
                }
            }
            if matches!(piece, Piece::Code | Piece::Quoted) && !bytes.is_empty() {
                let first = || RawStatement {
                    bytes: bytes.clone(),
                    first_word: first_word(&self.text[bytes.clone()]),
                };
                statement.get_or_insert_with(first).bytes.end = bytes.end;
            }
            if ends && statement.is_some() {
                break;
            }
        }
        statement
    }

    /// A title or a note between statements has no semicolon, so it ends where a line begins one.
    fn prose(&mut self, start: usize) -> Option<RawStatement<'a>> {
        const OPENERS: [&str; 11] = [
            "create", "drop", "alter", "insert", "select", "with", "use", "set", "load",
            "truncate", "msck",
        ];
        let rest = &self.text[start..];
        let is_prose = rest.starts_with(|c: char| !c.is_ascii() || c.is_ascii_digit() || c == '[')
            || matches!(first_word(rest), "hadoop" | "hdfs");
        let end = is_prose.then(|| rest.find(';').unwrap_or(rest.len()))?;
        let opens = |(at, _): &(usize, _)| {
            let word = first_word(rest[at + 1..end].trim_start_matches([' ', '\t']));
            OPENERS
                .iter()
                .any(|opener| opener.eq_ignore_ascii_case(word))
        };
        let (length, _) = rest[..end].match_indices('\n').find(opens)?;
        self.scanner.skip_to(start + length);
        Some(RawStatement {
            bytes: start..start + rest[..length].trim_end().len(),
            first_word: "",
        })
    }

    /// These take paths and shell words, which would read as comments and strings.
    fn skip_client_command(&mut self, code: Range<usize>) -> bool {
        let (rest, word) = (&self.text[code.start..], &self.text[code.clone()]);
        let is = |name: &str| word.eq_ignore_ascii_case(name);
        let length = if word.starts_with(['!', '\\']) {
            rest.find([';', '\n'])
        } else if is("dfs") || is("add") {
            rest.find(';')
        } else if is("delimiter") {
            let line = rest.lines().next().unwrap_or(rest);
            self.delimiter = line
                .split_whitespace()
                .nth(1)
                .filter(|delimiter| *delimiter != ";");
            Some(line.len())
        } else {
            return false;
        };
        self.scanner
            .skip_to(code.start + length.unwrap_or(rest.len()));
        true
    }

    /// The length of the `GO`, `/` or `DELIMITER` mark that ends this code, and its statement.
    fn terminator_length(&self, code: Range<usize>) -> Option<usize> {
        let word = &self.text[code.clone()];
        let is_batch_end = match self.dialect {
            Dialect::TSql => word.eq_ignore_ascii_case("go"),
            Dialect::Oracle => word == "/",
            _ => {
                return self
                    .delimiter
                    .filter(|mark| word.ends_with(mark))
                    .map(str::len);
            }
        };
        if !is_batch_end {
            return None;
        }
        let before = self.text[..code.start].trim_end_matches([' ', '\t']);
        let after = self.text[code.end..].trim_start_matches([' ', '\t', '\r']);
        let is_alone = before.ends_with('\n') && (after.is_empty() || after.starts_with('\n'));
        is_alone.then_some(word.len())
    }
}

fn first_word(code: &str) -> &str {
    &code[..code.bytes().take_while(|b| is_word_byte(*b)).count()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, dialect: Dialect) -> Vec<&str> {
        statements(text, dialect)
            .map(|statement| &text[statement.bytes])
            .collect()
    }

    #[test]
    fn semicolons_in_comments_and_strings_end_nothing() {
        let text = "\u{feff}-- don't;\r\n# 说明; x\nselect 'it\\'s;' /* ; */ ;; select `a;b`";
        assert_eq!(
            split(text, Dialect::Hive),
            ["select 'it\\'s;'", "select `a;b`"]
        );
    }

    #[test]
    fn a_quote_that_is_never_closed_spoils_one_statement() {
        assert_eq!(
            split("select 'a; select 2", Dialect::Hive),
            ["select 'a", "select 2"]
        );
    }

    #[test]
    fn a_title_does_not_take_the_next_statement_with_it() {
        assert_eq!(
            split(
                "[12] 订单's\n报表\n\n  Drop table t; 1 + 1; select\n中文",
                Dialect::Hive
            ),
            ["[12] 订单's\n报表", "Drop table t", "1 + 1", "select\n中文"]
        );
    }

    #[test]
    fn client_commands_and_batch_marks_are_left_out() {
        assert_eq!(
            split("add jar /lib/*.jar; select /*+ x */ 1", Dialect::Hive),
            ["select /*+ x */ 1"]
        );
        assert_eq!(
            split("select 1\nGO\nselect 2", Dialect::TSql),
            ["select 1", "select 2"]
        );
        assert_eq!(
            split("delimiter $$\nselect 1$$ select 2", Dialect::MySql),
            ["select 1", "select 2"]
        );
        assert_eq!(
            split("do $x$ a; b $x$; select 2", Dialect::Postgres),
            ["do $x$ a; b $x$", "select 2"]
        );
    }
}
