//! Text to sqlparser's tokens. Nine tenths of SQL are plain words, commas and brackets, which are
//! the same in every dialect and are made here at a third of the cost. Its tokenizer gets the rest.

use std::ops::Range;
use std::sync::LazyLock;

use catchment_model::Cause;
use foldhash::HashMap;
use sqlparser::keywords::{ALL_KEYWORDS, ALL_KEYWORDS_INDEX, Keyword};
use sqlparser::tokenizer::{self, Location, Token, TokenWithSpan, Tokenizer, Word};

use super::hooks::Hooks;
use crate::problem::{Problem, Span};
use crate::text::{Piece, Prepared, Scanner, is_word_byte};

static KEYWORDS: LazyLock<HashMap<String, Keyword>> = LazyLock::new(|| {
    let words = ALL_KEYWORDS.iter().map(|word| word.to_ascii_lowercase());
    words.zip(ALL_KEYWORDS_INDEX.iter().copied()).collect()
});

pub fn tokenize(statement: &Prepared, hooks: &Hooks) -> Result<Vec<TokenWithSpan>, Problem> {
    let text = statement.with_variables_as_words(hooks.dialect);
    let mut lexer = Lexer::new(statement, &text, hooks);
    let mut scanner = Scanner::new(&text, hooks.dialect);
    let mut start = 0;
    while start < text.len() {
        let count = lexer.tokens.len();
        if let Some(next) = lexer.plain_run(start) {
            start = next;
            continue;
        }
        lexer.tokens.truncate(count);
        scanner.skip_to(start);
        let gap = scanner.find(|(piece, _)| *piece == Piece::Gap);
        let gap = gap.map_or(text.len()..text.len(), |(_, bytes)| bytes);
        if lexer.any_run(start..gap.start).is_err() {
            // The gap may lie in a kind of string that only the tokenizer knows.
            lexer.any_run(start..text.len())?;
            break;
        }
        start = gap.end;
    }
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    statement: &'a Prepared,
    /// With its unknown variables spelled as words.
    text: &'a str,
    hooks: &'a Hooks,
    tokens: Vec<TokenWithSpan>,
    unsorted: Vec<TokenWithSpan>,
}

impl<'a> Lexer<'a> {
    fn new(statement: &'a Prepared, text: &'a str, hooks: &'a Hooks) -> Self {
        Self {
            statement,
            text,
            hooks,
            tokens: Vec::with_capacity(text.len() / 3),
            unsorted: Vec::new(),
        }
    }

    fn push(&mut self, token: Token, bytes: Range<usize>) {
        let [start, end] =
            [bytes.start, bytes.end].map(|offset| Location::new(1, offset as u64 + 1));
        self.tokens
            .push(TokenWithSpan::new(token, tokenizer::Span::new(start, end)));
    }

    /// Takes the tokens up to the next space if all are plain, and gives the offset after it.
    fn plain_run(&mut self, mut at: usize) -> Option<usize> {
        let (text, written) = (self.text, self.statement.text.as_bytes());
        let end_of = |from: usize, goes_on: fn(u8) -> bool| {
            from + written[from..]
                .iter()
                .take_while(|byte| goes_on(**byte))
                .count()
        };
        let mut follows_word = false;
        loop {
            let (token, end) = match &written[at..] {
                [] | [b' ', ..] => return Some(at + 1),
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                    let end = end_of(at, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
                    let value = text[at..end].to_ascii_lowercase();
                    let keyword = KEYWORDS.get(&value).copied().unwrap_or(Keyword::NoKeyword);
                    (
                        Token::Word(Word {
                            value,
                            quote_style: None,
                            keyword,
                        }),
                        end,
                    )
                }
                [b',', ..] => (Token::Comma, at + 1),
                [b'(', ..] => (Token::LParen, at + 1),
                [b')', ..] => (Token::RParen, at + 1),
                [b'.', next, ..] if follows_word && next.is_ascii_alphabetic() => {
                    (Token::Period, at + 1)
                }
                [b'0'..=b'9', ..] => {
                    let end = end_of(at, |byte| byte.is_ascii_digit());
                    written
                        .get(end)
                        .is_none_or(|next| !is_word_byte(*next))
                        .then_some(())?;
                    (Token::Number(text[at..end].to_owned(), false), end)
                }
                [b'\'', ..] if !follows_word => {
                    let end = end_of(at + 1, |byte| !matches!(byte, b'\'' | b'\\'));
                    matches!(written[end..], [b'\''] | [b'\'', b' ' | b',' | b')', ..])
                        .then_some(())?;
                    (
                        Token::SingleQuotedString(text[at + 1..end].to_owned()),
                        end + 1,
                    )
                }
                _ => {
                    let end = end_of(at, |byte| {
                        byte.is_ascii_punctuation() && !b"(),'_".contains(&byte)
                    });
                    (plain_operator(&written[at..end])?, end)
                }
            };
            follows_word = matches!(token, Token::Word(_));
            self.push(token, at..end);
            at = end;
        }
    }

    fn any_run(&mut self, run: Range<usize>) -> Result<(), Problem> {
        let text = &self.text[run.clone()];
        let mut offsets = Offsets::new(text);
        let mut unsorted = std::mem::take(&mut self.unsorted);
        if let Err(error) =
            Tokenizer::new(self.hooks, text).tokenize_with_location_into_buf(&mut unsorted)
        {
            let message = format!(
                "not valid {} SQL: {}",
                self.hooks.dialect,
                error.message.to_lowercase()
            );
            let span = Span::new(run.start + offsets.of(error.location)..run.end);
            return Err(Problem::error(Cause::SqlSyntax, span, message));
        }
        for TokenWithSpan { mut token, span } in unsorted.drain(..) {
            let bytes = run.start + offsets.of(span.start)..run.start + offsets.of(span.end);
            match &mut token {
                Token::Whitespace(_) => continue,
                Token::Word(word) => fold(word, self.statement.at(Span::new(bytes.clone()))),
                _ => {}
            }
            self.push(token, bytes);
        }
        self.unsorted = unsorted;
        Ok(())
    }
}

fn plain_operator(spelling: &[u8]) -> Option<Token> {
    Some(match spelling {
        b"=" => Token::Eq,
        b"*" => Token::Mul,
        b"+" => Token::Plus,
        b"-" => Token::Minus,
        b"/" => Token::Div,
        b">" => Token::Gt,
        b"<" => Token::Lt,
        b">=" => Token::GtEq,
        b"<=" => Token::LtEq,
        b"<>" | b"!=" => Token::Neq,
        _ => return None,
    })
}

fn fold(word: &mut Word, written: &str) {
    if word.quote_style.is_none() && written.contains("${") {
        written.clone_into(&mut word.value);
    } else if word.quote_style.is_none() || !keeps_case(&word.value) {
        word.value = word.value.to_lowercase();
    }
}

/// Turns ascending lines and columns into byte offsets.
struct Offsets<'a> {
    text: &'a str,
    is_one_ascii_line: bool,
    reached: Location,
    offset: usize,
}

impl<'a> Offsets<'a> {
    fn new(text: &'a str) -> Self {
        let is_one_ascii_line = text.is_ascii() && !text.contains('\n');
        Self {
            text,
            is_one_ascii_line,
            reached: Location::new(1, 1),
            offset: 0,
        }
    }

    fn of(&mut self, location: Location) -> usize {
        if self.is_one_ascii_line {
            return (location.column.saturating_sub(1) as usize).min(self.text.len());
        }
        let mut rest = self.text[self.offset..].chars();
        while self.reached < location
            && let Some(next) = rest.next()
        {
            self.offset += next.len_utf8();
            self.reached = match next {
                '\n' => Location::new(self.reached.line + 1, 1),
                _ => Location::new(self.reached.line, self.reached.column + 1),
            };
        }
        self.offset
    }
}

/// Variables and the paths that Spark quotes like names.
fn keeps_case(quoted: &str) -> bool {
    quoted.starts_with('/') || quoted.contains("://") || quoted.contains("${")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dialect;
    use crate::text::{Variables, statements};

    #[test]
    fn plain_tokens_are_the_tokenizers() {
        let fixtures = [
            include_str!("../../tests/fixtures/dialects.sql"),
            include_str!("../../tests/fixtures/hive.sql"),
        ];
        let odd = "a.b._c 1.e2 1e3 0x1F t.1a 1L x'0' N'a' U&'a' 'a''b' '''' '' a=-1 a<->b (a).1 a$b 名a a名 1-2 ${x}y y${x} '${x}' a<=>b";
        let mut compared = 0;
        for (script, dialect) in fixtures
            .iter()
            .flat_map(|file| file.lines())
            .chain([odd])
            .flat_map(|line| Dialect::ALL.map(|dialect| (line, dialect)))
        {
            for raw in statements(script, dialect) {
                let statement =
                    Prepared::new(script, &raw, dialect, &Variables::default()).unwrap();
                let (hooks, text) = (
                    Hooks::new(dialect),
                    statement.with_variables_as_words(dialect),
                );
                let mut whole = Lexer::new(&statement, &text, &hooks);
                let expected = whole.any_run(0..text.len()).ok().map(|()| whole.tokens);
                assert_eq!(
                    format!("{:?}", tokenize(&statement, &hooks).ok()),
                    format!("{expected:?}"),
                    "{dialect}: {script}"
                );
                compared += 1;
            }
        }
        assert!(compared > 1_000);
    }
}
