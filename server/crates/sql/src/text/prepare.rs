use std::borrow::Cow;
use std::ops::Range;

use super::{Piece, RawStatement, Scanner, Variables, is_word_byte, next_variable};
use crate::problem::{Problem, Span};
use crate::{Dialect, limits};

/// A statement as the tokenizer gets it: variables put in, comments out, and single spaces.
/// The tokenizer makes a token of every space, and indentation is half of most warehouse SQL.
#[derive(Debug)]
pub struct Prepared {
    pub text: String,
    /// Where each run that was copied whole starts, here and in the script.
    runs: Vec<(u32, usize)>,
    /// The statement's bytes in the script.
    pub bytes: Range<usize>,
}

/// Below this size an insert's rows are cheap enough to parse.
const BULK_INSERT_BYTES: usize = 4096;

impl Prepared {
    pub fn new(
        script: &str,
        raw: &RawStatement,
        dialect: Dialect,
        variables: &Variables,
    ) -> Result<Self, Problem> {
        let mut written = &script[raw.bytes.clone()];
        if written.len() > BULK_INSERT_BYTES
            && (raw.starts_with("insert") || raw.starts_with("replace"))
        {
            written = &written[..end_of_first_row(written, dialect).unwrap_or(written.len())];
        }
        let mut prepared = Self {
            text: String::with_capacity(written.len().min(limits::STATEMENT_BYTES)),
            runs: Vec::new(),
            bytes: raw.bytes.clone(),
        };
        let has_variables = written.contains("${");
        for (piece, bytes) in Scanner::new(written, dialect) {
            let origin = raw.bytes.start + bytes.start;
            match piece {
                Piece::Gap if prepared.text.ends_with(' ') => {}
                Piece::Gap => prepared.text.push(' '),
                _ if has_variables => prepared.expand(&written[bytes], origin, variables),
                _ => prepared.copy(&written[bytes], origin),
            }
            if prepared.text.len() > limits::STATEMENT_BYTES {
                return Err(Problem::limit(
                    Span::default(),
                    limits::STATEMENT_BYTES,
                    "bytes",
                ));
            }
        }
        Ok(prepared)
    }

    fn copy(&mut self, piece: &str, origin: usize) {
        let here = self.text.len();
        let continues = |(start, from): &(u32, usize)| from + (here - *start as usize) == origin;
        if !self.runs.last().is_some_and(continues) {
            self.runs.push((here as u32, origin));
        }
        self.text.push_str(piece);
    }

    fn expand(&mut self, mut piece: &str, mut origin: usize, variables: &Variables) {
        while let Some(reference) = next_variable(piece) {
            self.copy(&piece[..reference.start], origin);
            variables.expand(&piece[reference.clone()], &mut self.text);
            (piece, origin) = (&piece[reference.end..], origin + reference.end);
        }
        self.copy(piece, origin);
    }

    pub fn at(&self, span: Span) -> &str {
        self.text.get(span.bytes()).unwrap_or("")
    }

    /// The bytes of the script that a span was made from.
    pub fn in_script(&self, span: Span, script: &str) -> Range<usize> {
        let origin = |offset: u32| {
            let next = self.runs.partition_point(|run| run.0 <= offset);
            let Some((start, from)) = next.checked_sub(1).map(|run| self.runs[run]) else {
                return self.bytes.start;
            };
            // A variable's value may be longer than its name.
            let latest = self.runs.get(next).map_or(self.bytes.end, |run| run.1);
            script.floor_char_boundary(latest.min(from + (offset - start) as usize))
        };
        let start = origin(span.start);
        start..origin(span.end).max(start)
    }

    /// The text with each `${name}` that is left in its code spelled as a plain word of one length.
    pub fn with_variables_as_words(&self, dialect: Dialect) -> Cow<'_, str> {
        if !self.text.contains("${") {
            return Cow::Borrowed(&self.text);
        }
        let mut masked = String::with_capacity(self.text.len());
        for (piece, bytes) in Scanner::new(&self.text, dialect) {
            let mut rest = &self.text[bytes];
            while let Some(reference) = next_variable(rest).filter(|_| piece == Piece::Code) {
                masked.push_str(&rest[..reference.start]);
                masked.extend(std::iter::repeat_n('v', reference.len()));
                rest = &rest[reference.end..];
            }
            masked.push_str(rest);
        }
        Cow::Owned(masked)
    }
}

/// Where the first row of an insert ends, if only plain rows follow: a dump's say nothing more.
fn end_of_first_row(insert: &str, dialect: Dialect) -> Option<usize> {
    let (mut in_rows, mut depth, mut end) = (false, 0_usize, None);
    for (_, bytes) in Scanner::new(insert, dialect).filter(|(piece, _)| *piece == Piece::Code) {
        let mut at = bytes.start;
        for word in insert.as_bytes()[bytes].chunk_by(|a, b| is_word_byte(*a) && is_word_byte(*b)) {
            at += word.len();
            match word {
                // A call, a subquery or a variable.
                b"(" | b"@" if end.is_some() && depth > 0 => return None,
                b"(" => depth += 1,
                b")" => {
                    depth = depth.saturating_sub(1);
                    end = end.or((in_rows && depth == 0).then_some(at));
                }
                b"," => {}
                // A clause, or a statement that needs no semicolon before it.
                _ if end.is_some() && depth == 0 => return None,
                _ if word.eq_ignore_ascii_case(b"select") => return None,
                _ => in_rows |= depth == 0 && word.eq_ignore_ascii_case(b"values"),
            }
        }
    }
    end
}
