use std::ops::Range;

use crate::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// A run of anything else, with no space in it.
    Code,
    /// A string or a quoted name, with its quotes.
    Quoted,
    /// White space or a comment.
    Gap,
    Semicolon,
}

/// Tells code from strings and comments, without making tokens. It takes any text: a quote or
/// comment that is never closed counts as code, so that it spoils one statement and not the rest.
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    /// Openers known to have no closer, which are not searched for again.
    unclosed: Vec<u8>,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

/// The bytes at which a run of code may end.
static MAY_END_CODE: [bool; 256] = {
    let mut table = [false; 256];
    let enders = b" \t\r\n\x0c;'\"`[-/#$\xc2\xe3\xef";
    let mut i = 0;
    while i < enders.len() {
        table[enders[i] as usize] = true;
        i += 1;
    }
    table
};

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Self {
            text,
            at: 0,
            dialect,
            unclosed: Vec::new(),
        }
    }

    pub fn skip_to(&mut self, offset: usize) {
        self.at = offset;
    }

    /// The piece that starts at `at` and its length, unless it is code.
    fn piece_at(&mut self, at: usize) -> Option<(Piece, usize)> {
        let rest = &self.text.as_bytes()[at..];
        let dialect = self.dialect;
        let gap = |length: usize| Some((Piece::Gap, length));
        let line = || rest.iter().position(|b| *b == b'\n').unwrap_or(rest.len());
        match rest {
            [b' ' | b'\t' | b'\r' | b'\n' | b'\x0c', ..] => {
                gap(rest.iter().take_while(|b| b.is_ascii_whitespace()).count())
            }
            [b';', ..] => Some((Piece::Semicolon, 1)),
            // No-break space, ideographic space and byte order mark, as pasted text has them.
            [0xc2, 0xa0, ..] => gap(2),
            [0xe3, 0x80, 0x80, ..] | [0xef, 0xbb, 0xbf, ..] => gap(3),
            [b'-', b'-', ..] => gap(line()),
            [b'/', b'/', ..] if dialect == Dialect::Snowflake => gap(line()),
            [b'#', ..] if dialect.has_hash_comments() => gap(line()),
            [b'#', ..] if dialect.is_hive_family() && self.starts_line(at) => gap(line()),
            [b'/', b'*', ..] => self.closed(at, Piece::Gap, Self::comment_length),
            [b'\'' | b'"' | b'`', ..] => self.closed(at, Piece::Quoted, Self::quoted_length),
            [b'[', ..] if dialect == Dialect::TSql => {
                self.closed(at, Piece::Quoted, Self::quoted_length)
            }
            [b'$', ..] if dialect.has_dollar_quotes() => self.dollar_quoted(at),
            _ => None,
        }
    }

    fn starts_line(&self, at: usize) -> bool {
        let before = self.text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with('\n')
    }

    fn closed(
        &mut self,
        at: usize,
        piece: Piece,
        measure: fn(&Self, usize) -> Option<usize>,
    ) -> Option<(Piece, usize)> {
        let opener = self.text.as_bytes()[at];
        if self.unclosed.contains(&opener) {
            return None;
        }
        let length = measure(self, at);
        if length.is_none() {
            self.unclosed.push(opener);
        }
        Some((piece, length?))
    }

    fn comment_length(&self, at: usize) -> Option<usize> {
        let nests = matches!(
            self.dialect,
            Dialect::Spark | Dialect::Postgres | Dialect::TSql
        );
        let rest = &self.text.as_bytes()[at..];
        let (mut depth, mut i) = (1, 2);
        while depth > 0 {
            match rest.get(i..i + 2)? {
                b"*/" => (depth, i) = (depth - 1, i + 2),
                b"/*" if nests => (depth, i) = (depth + 1, i + 2),
                _ => i += 1,
            }
        }
        Some(i)
    }

    fn quoted_length(&self, at: usize) -> Option<usize> {
        let (before, rest) = self.text.as_bytes().split_at(at);
        let prefix = match before {
            [.., earlier, _] if is_word_byte(*earlier) => 0,
            [.., letter] => letter.to_ascii_lowercase(),
            [] => 0,
        };
        let is_string =
            rest[0] == b'\'' || rest[0] == b'"' && self.dialect.has_double_quoted_strings();
        let escapes =
            is_string && prefix != b'r' && (self.dialect.has_backslash_escapes() || prefix == b'e');
        let closer: &[u8] = match rest {
            [b'[', ..] => b"]",
            [b'\'', b'\'', b'\'', ..] | [b'"', b'"', b'"', ..]
                if self.dialect == Dialect::BigQuery =>
            {
                &rest[..3]
            }
            _ => &rest[..1],
        };
        let mut i = closer.len();
        loop {
            match *rest.get(i)? {
                b'\\' if escapes => i += 2,
                byte if byte == closer[0] && rest[i..].starts_with(closer) => {
                    return Some(i + closer.len());
                }
                _ => i += 1,
            }
        }
    }

    /// `$$ … $$` or `$tag$ … $tag$`.
    fn dollar_quoted(&mut self, at: usize) -> Option<(Piece, usize)> {
        let (before, rest) = self.text.as_bytes().split_at(at);
        let tag = rest[1..]
            .iter()
            .take_while(|b| b.is_ascii_alphabetic() || **b == b'_')
            .count();
        if rest.get(tag + 1) != Some(&b'$') || before.last().is_some_and(|b| is_word_byte(*b)) {
            return None;
        }
        self.closed(at, Piece::Quoted, |scanner, at| {
            let rest = &scanner.text[at..];
            let (opener, body) = rest.split_at(rest[1..].find('$')? + 2);
            Some(body.find(opener)? + 2 * opener.len())
        })
    }
}

impl Iterator for Scanner<'_> {
    type Item = (Piece, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        if start >= bytes.len() {
            return None;
        }
        if let Some((piece, length)) = self.piece_at(start) {
            self.at += length;
            return Some((piece, start..self.at));
        }
        let mut end = start + 1;
        while let Some(&byte) = bytes.get(end) {
            if MAY_END_CODE[byte as usize] && (byte == b' ' || self.piece_at(end).is_some()) {
                break;
            }
            end += 1;
        }
        self.at = end;
        Some((Piece::Code, start..end))
    }
}
