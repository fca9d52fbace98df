//! Splits a word into its quoted parts and its substitutions, in one pass.
//!
//! brush-parser has a grammar for this, but it backtracks exponentially on unbalanced brackets,
//! which SQL inside a word often has.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub(super) enum Piece {
    Literal(Range<usize>),
    /// The inside of `$'…'`.
    Escaped(Range<usize>),
    /// A name, a digit or a sign, with or without braces.
    Variable(Range<usize>),
    /// The whole of a `${…}` that does more than name a variable.
    Parameter(Range<usize>),
    Command(Range<usize>),
    Backquoted(Range<usize>),
    Arithmetic(Range<usize>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Word,
    HereDocument,
}

/// Each piece, and whether it is quoted.
pub(super) fn split(word: &str, quoting: Quoting) -> Vec<(Piece, bool)> {
    let bytes = word.as_bytes();
    let is_word = quoting == Quoting::Word;
    let (mut pieces, mut at, mut is_quoted) = (Vec::new(), 0, !is_word);
    while at < bytes.len() {
        let (piece, end, quotes) = match (bytes[at], bytes.get(at + 1)) {
            (b'"', _) if is_word => {
                is_quoted = !is_quoted;
                // `"$@"` gives no word where there are no arguments, but `""` gives one.
                if !is_quoted || bytes.get(at + 1) != Some(&b'"') {
                    at += 1;
                    continue;
                }
                (Piece::Literal(at..at), at + 1, true)
            }
            (b'\'', _) if !is_quoted => {
                let end = word[at + 1..]
                    .find('\'')
                    .map_or(bytes.len(), |length| at + 1 + length);
                (Piece::Literal(at + 1..end), end + 1, true)
            }
            (b'\\', Some(b'\n')) => (Piece::Literal(at..at), at + 2, false),
            (b'\\', Some(next))
                if !is_quoted
                    || matches!(next, b'$' | b'`' | b'\\')
                    || (*next == b'"' && is_word) =>
            {
                let end = word.ceil_char_boundary(at + 2);
                (Piece::Literal(at + 1..end), end, true)
            }
            (b'`', _) => {
                let end = closing(bytes, at + 1, b'`');
                (Piece::Backquoted(at + 1..end), end + 1, false)
            }
            (b'$', Some(b'\'')) if !is_quoted => {
                let end = closing(bytes, at + 2, b'\'');
                (Piece::Escaped(at + 2..end), end + 1, true)
            }
            (b'$', _) => {
                let (piece, end) = after_dollar(bytes, at);
                (piece, end, false)
            }
            _ => {
                let is_special = |byte: &u8| {
                    matches!(byte, b'$' | b'`' | b'\\' | b'"') || (*byte == b'\'' && !is_quoted)
                };
                let end = bytes[at + 1..]
                    .iter()
                    .position(is_special)
                    .map_or(bytes.len(), |length| at + 1 + length);
                (Piece::Literal(at..end), end, false)
            }
        };
        pieces.push((piece, is_quoted || quotes));
        at = end;
    }
    pieces
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn after_dollar(bytes: &[u8], dollar: usize) -> (Piece, usize) {
    let start = dollar + 1;
    match bytes.get(start) {
        Some(b'(') => {
            let end = closing_bracket(bytes, start + 1, b')');
            let is_sum = bytes.get(start + 1) == Some(&b'(')
                && closing_bracket(bytes, start + 2, b')') + 1 == end;
            (
                if is_sum {
                    Piece::Arithmetic(start + 2..end - 1)
                } else {
                    Piece::Command(start + 1..end)
                },
                end + 1,
            )
        }
        Some(b'[') => {
            let end = closing_bracket(bytes, start + 1, b']');
            (Piece::Arithmetic(start + 1..end), end + 1)
        }
        Some(b'{') => {
            let end = closing_bracket(bytes, start + 1, b'}');
            match &bytes[start + 1..end] {
                name if name.iter().all(is_in_name) || matches!(name, b"@" | b"*") => {
                    (Piece::Variable(start + 1..end), end + 1)
                }
                _ => (Piece::Parameter(dollar..bytes.len().min(end + 1)), end + 1),
            }
        }
        Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'$' | b'!') => {
            (Piece::Variable(start..start + 1), start + 1)
        }
        Some(first) if is_in_name(first) => {
            let end = start
                + bytes[start..]
                    .iter()
                    .take_while(|byte| is_in_name(byte))
                    .count();
            (Piece::Variable(start..end), end)
        }
        _ => (Piece::Literal(dollar..start), start),
    }
}

/// The next `quote` that is not escaped, or the end.
fn closing(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    while at < bytes.len() && bytes[at] != quote {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

/// The bracket that closes one which opened just before `at`, or the end.
fn closing_bracket(bytes: &[u8], mut at: usize, closer: u8) -> usize {
    let mut awaited = vec![closer];
    let mut here_tag: Option<&[u8]> = None;
    while let (Some(&byte), Some(&innermost)) = (bytes.get(at), awaited.last()) {
        let follows_dollar = at > 0 && bytes[at - 1] == b'$';
        match byte {
            _ if byte == innermost => {
                awaited.pop();
                if awaited.is_empty() {
                    return at;
                }
            }
            b'\\' => at += 1,
            b'`' => at = closing(bytes, at + 1, b'`'),
            b'(' if follows_dollar || innermost == b')' => awaited.push(b')'),
            b'{' if follows_dollar => awaited.push(b'}'),
            b'[' if innermost == b']' => awaited.push(b']'),
            _ if innermost == b'"' => {}
            b'"' => awaited.push(b'"'),
            b'\'' => {
                at += 1 + bytes[at + 1..]
                    .iter()
                    .position(|byte| *byte == b'\'')
                    .unwrap_or(bytes.len())
            }
            b'<' if bytes[at..].starts_with(b"<<") && bytes[at - 1] != b'<' => {
                here_tag = tag_at(&bytes[at + 2..])
            }
            b'\n' => {
                at += here_tag
                    .take()
                    .map_or(0, |tag| here_document_length(&bytes[at..], tag))
            }
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

fn tag_at(bytes: &[u8]) -> Option<&[u8]> {
    let start = bytes
        .iter()
        .position(|byte| !matches!(byte, b'-' | b' ' | b'\'' | b'"' | b'\\'))?;
    let length = bytes[start..]
        .iter()
        .take_while(|byte| is_in_name(byte))
        .count();
    bytes[start]
        .is_ascii_alphabetic()
        .then_some(&bytes[start..start + length])
}

fn here_document_length(bytes: &[u8], tag: &[u8]) -> usize {
    let mut length = 0;
    for line in bytes.split(|byte| *byte == b'\n').skip(1) {
        length += line.len() + 1;
        if line.trim_ascii() == tag {
            break;
        }
    }
    length
}
