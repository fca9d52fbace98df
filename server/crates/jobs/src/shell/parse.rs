//! brush-parser, behind the limits that keep it quick and inside its stack.

use std::borrow::Cow;
use std::panic::catch_unwind;

use brush_parser::ast::{self, Word};
use brush_parser::{ParseError, ParserOptions, SourcePosition, Token, TokenizerError};
use catchment_model::{Cause, Diagnostic, Place, Severity};

use crate::text::Text;

const MAX_SCRIPT_BYTES: usize = 4 << 20;
const MAX_SUBSTITUTIONS: usize = 5_000;
const MAX_NESTING: usize = 40;
/// The parser may read the inside of a bracket or a `case` twice, so nested ones multiply.
const MAX_PARSER_STEPS: u64 = 20_000_000;
/// How many lines a broken script is cut back by, to keep the commands that a shell would run first.
const MAX_RETRIES: usize = 40;
/// Stands for an assignment's value while the parser, which would backtrack in it, runs.
const HIDDEN: char = '\u{e000}';

/// A parsed script.
pub(super) struct Source {
    pub program: Vec<ast::CompoundList>,
    pub text: Text,
    line_starts: Vec<usize>,
    hidden: Vec<String>,
}

struct Failure {
    cause: Cause,
    /// In the script's own lines.
    line: usize,
    message: String,
}

impl Source {
    /// Where there is an error, the commands before it still count, as they do in a shell.
    pub fn parse(mut text: Text) -> (Self, Option<Diagnostic>) {
        if !text.ends_with('\n') {
            text.push_str("\n");
        }
        let line_starts = [0]
            .into_iter()
            .chain(text.match_indices('\n').map(|(at, _)| at + 1))
            .collect();
        let mut source = Self {
            program: Vec::new(),
            text,
            line_starts,
            hidden: Vec::new(),
        };
        let Err(failure) = source.parse_lines(usize::MAX) else {
            return (source, None);
        };
        let start = source.line_start(failure.line);
        let mut error = Diagnostic::new(
            Severity::Error,
            failure.cause,
            source.text.place_at(start),
            failure.message,
        );
        error.excerpt = source.text[start..]
            .lines()
            .next()
            .unwrap_or_default()
            .chars()
            .take(200)
            .collect();
        let mut end = failure.line;
        for _ in 0..if failure.cause == Cause::ShellSyntax {
            MAX_RETRIES
        } else {
            0
        } {
            match source.parse_lines(end) {
                Err(failure) if failure.cause == Cause::ShellSyntax => {
                    end = source.last_outer_line(failure.line.min(end - 1) + 1)
                }
                _ => break,
            }
        }
        (source, Some(error))
    }

    /// The last line before `line` that is not indented, as the start of a top-level command is not.
    fn last_outer_line(&self, line: usize) -> usize {
        let is_outer = |line: &usize| {
            self.text[self.line_start(*line)..]
                .starts_with(|c: char| !c.is_whitespace() && c != '#')
        };
        (1..line).rev().find(is_outer).unwrap_or(1)
    }

    fn line_start(&self, line: usize) -> usize {
        self.line_starts
            .get(line.saturating_sub(1))
            .copied()
            .unwrap_or(self.text.len())
    }

    fn parse_lines(&mut self, end: usize) -> Result<(), Failure> {
        let script = &self.text[..self.line_start(end)];
        let last_line = script.trim_end().lines().count().max(1);
        check_text(script)?;
        let parsed = catch_unwind(|| {
            let options = ParserOptions::default();
            let tokens = brush_parser::uncached_tokenize_str(script, &options.tokenizer_options());
            let mut tokens = tokens.map_err(|error| tokenizer_failure(&error, last_line))?;
            check_tokens(&tokens)?;
            let hidden = hide_values(&mut tokens);
            match brush_parser::parse_tokens(&tokens, &options) {
                Ok(program) => Ok((program.complete_commands, hidden)),
                Err(ParseError::ParsingNear(position)) => Err(syntax(
                    position.line.min(last_line),
                    "the shell would stop here with a syntax error",
                )),
                Err(_) => Err(syntax(
                    last_line,
                    "the script ends inside an if, a case, a loop or a bracket",
                )),
            }
        });
        (self.program, self.hidden) =
            parsed.unwrap_or_else(|_| Err(syntax(1, "the shell parser can't read this script")))?;
        Ok(())
    }

    fn offset(&self, position: &SourcePosition) -> usize {
        let start = self.line_start(position.line);
        let line = &self.text[start..self.line_start(position.line + 1)];
        start
            + line
                .char_indices()
                .nth(position.column.saturating_sub(1))
                .map_or(line.len(), |(at, _)| at)
    }

    pub fn place(&self, word: &Word) -> Place {
        self.text.place_at(self.line_offset(word))
    }

    pub fn line_offset(&self, word: &Word) -> usize {
        word.loc
            .as_ref()
            .map_or(0, |span| self.line_start(span.start.line))
    }

    /// An element of a list, for which the parser keeps no place, looked for after `from`.
    pub fn next_text(&self, element: &str, from: &mut usize) -> Text {
        let ahead = &self.text[*from..self.text.ceil_char_boundary(*from + element.len() + 4_096)];
        *from += ahead.find(element).unwrap_or(0);
        Text::starting_at(&self.text.place_at(*from), &self.shown(element))
    }

    fn shown<'w>(&self, word: &'w str) -> Cow<'w, str> {
        let value = |number: &str| self.hidden.get(number.parse::<usize>().ok()?);
        let shown = word
            .split_once(HIDDEN)
            .and_then(|(name, number)| Some(format!("{name}{}", value(number)?)));
        shown.map_or(word.into(), Cow::Owned)
    }

    /// A word as it was written. `at` is the token that holds it.
    pub fn text_of(&self, word: &str, at: &Word) -> Text {
        let word = &*self.shown(word);
        let Some(span) = &at.loc else {
            return Text::made_at(&self.text.place(), word);
        };
        if span.start.line == span.end.line {
            return Text::made_at(&self.text.place_at(self.line_start(span.start.line)), word);
        }
        let end = self.offset(&span.end);
        let start = self.offset(&span.start).min(end);
        if self.text[start..end].ends_with(word) {
            return self.text.slice(end - word.len()..end);
        }
        self.align(word, start, end)
    }

    /// The tokenizer drops continued lines, comments and tabs: finds each line of the word again.
    fn align(&self, word: &str, mut at: usize, end: usize) -> Text {
        let mut text = Text::default();
        let written = self.text.as_bytes();
        for line in word.split_inclusive('\n') {
            let (mut done, mut place) = (0, None);
            for (index, byte) in line
                .bytes()
                .enumerate()
                .filter(|(_, byte)| !matches!(byte, b' ' | b'\t'))
            {
                let skipped = written[at..end]
                    .iter()
                    .position(|other| *other == byte)
                    .unwrap_or(end - at);
                if place.is_none()
                    || (written[at..at + skipped].contains(&b'\n') && line.is_char_boundary(index))
                {
                    if let Some(place) = &place {
                        text.push(&Text::made_at(place, &line[done..index]));
                        done = index;
                    }
                    place = Some(self.text.place_at(at + skipped));
                }
                at = end.min(at + skipped + 1);
            }
            text.push(&Text::made_at(
                &place.unwrap_or_else(|| self.text.place_at(at)),
                &line[done..],
            ));
        }
        text
    }
}

fn syntax(line: usize, message: &str) -> Failure {
    Failure {
        cause: Cause::ShellSyntax,
        line,
        message: message.to_owned(),
    }
}

fn limit(line: usize, message: String) -> Failure {
    Failure {
        cause: Cause::LimitExceeded,
        line,
        message,
    }
}

fn tokenizer_failure(error: &TokenizerError, last_line: usize) -> Failure {
    match error {
        TokenizerError::UnterminatedSingleQuote(start)
        | TokenizerError::UnterminatedDoubleQuote(start)
        | TokenizerError::UnterminatedAnsiCQuote(start)
        | TokenizerError::UnterminatedBackquote(start) => {
            syntax(start.line, "a quote opens here and is never closed")
        }
        TokenizerError::UnterminatedHereDocuments(tag, start) => {
            let line = start.split(',').next().and_then(|line| line.parse().ok());
            syntax(
                line.unwrap_or(last_line),
                &format!("no line holds only {tag}, to end this here-document"),
            )
        }
        other => syntax(last_line, &other.to_string()),
    }
}

fn check_text(script: &str) -> Result<(), Failure> {
    if script.len() > MAX_SCRIPT_BYTES {
        return Err(limit(
            1,
            format!(
                "the script is larger than the limit of {} MiB",
                MAX_SCRIPT_BYTES >> 20
            ),
        ));
    }
    let is_plain = |rest: &str| {
        rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
            .starts_with('}')
    };
    let opens = |rest: &&str| {
        rest.starts_with(['(', '[']) || rest.strip_prefix('{').is_some_and(|rest| !is_plain(rest))
    };
    if script.split('$').filter(opens).count() > MAX_SUBSTITUTIONS {
        return Err(limit(
            1,
            format!("the script has more than the limit of {MAX_SUBSTITUTIONS} substitutions"),
        ));
    }
    Ok(())
}

fn check_tokens(tokens: &[Token]) -> Result<(), Failure> {
    let (mut open, mut steps, mut starts_command) = (Vec::new(), 0_u64, true);
    let (mut doubled, mut chained) = (0, 0);
    for token in tokens {
        let (text, is_operator) = (token.to_str(), matches!(token, Token::Operator(..)));
        let closer = match text {
            "(" if is_operator => Some(")"),
            _ if !starts_command => None,
            "if" => Some("fi"),
            "case" => Some("esac"),
            "for" | "while" | "until" | "select" => Some("done"),
            "{" => Some("}"),
            _ => None,
        };
        if let Some(closer) = closer {
            doubled += u32::from(matches!(closer, ")" | "esac"));
            open.push(closer);
        } else if (is_operator || starts_command) && open.last() == Some(&text) {
            doubled -= u32::from(matches!(open.pop(), Some(")" | "esac")));
        }
        chained = if matches!(text, "\n" | ";") {
            0
        } else {
            chained + usize::from(matches!(text, "!" | "&&" | "||" | "coproc"))
        };
        starts_command = is_operator
            || matches!(
                text,
                "if" | "then"
                    | "else"
                    | "elif"
                    | "while"
                    | "until"
                    | "do"
                    | "{"
                    | "!"
                    | "time"
                    | "coproc"
                    | "fi"
                    | "done"
                    | "esac"
                    | "}"
            );
        steps += 1 << (2 * doubled).min(32);
        if open.len() > MAX_NESTING || steps > MAX_PARSER_STEPS || chained > 1_000 {
            let message = format!(
                "commands are nested past the limit: {MAX_NESTING} levels, and fewer for brackets and case"
            );
            return Err(limit(token.location().start.line, message));
        }
    }
    Ok(())
}

fn hide_values(tokens: &mut [Token]) -> Vec<String> {
    let mut hidden = Vec::new();
    for token in tokens {
        let Token::Word(word, _) = token else {
            continue;
        };
        let Some(equals) = word.find('=') else {
            continue;
        };
        if word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && word[equals..].contains(['"', '\'', '$', '`'])
        {
            let value = word.split_off(equals + 1);
            word.push(HIDDEN);
            word.push_str(&hidden.len().to_string());
            hidden.push(value);
        }
    }
    hidden
}
