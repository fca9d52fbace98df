//! sqlparser's tokens, made ready for parsing.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::hooks::Hooks;
use crate::problem::{Problem, Span};
use crate::text::Prepared;
use crate::{Dialect, limits};

/// The statement's tokens, without white space. Words are in lower case, and a token's "column"
/// is its byte offset plus one, so that sqlparser's own errors and names carry offsets too.
pub fn read(
    statement: &Prepared,
    hooks: &mut Hooks,
    left_out: &[Span],
) -> Result<Vec<TokenWithSpan>, Problem> {
    let mut tokens = super::lexer::tokenize(statement, hooks)?;
    if !left_out.is_empty() {
        tokens.retain(|token| !left_out.contains(&span_of(token.span)));
    }
    drop_idle_words(&mut tokens, hooks.dialect);
    hooks.closers = match_brackets(&tokens)?;
    hooks.allow_for(tokens.len());
    respell(&mut tokens);
    if hooks.dialect != Dialect::Postgres {
        part_variables(&mut tokens);
    }
    Ok(tokens)
}

pub fn span_of(span: sqlparser::tokenizer::Span) -> Span {
    Span::new(
        span.start.column.saturating_sub(1) as usize..span.end.column.saturating_sub(1) as usize,
    )
}

/// The cause and the byte offset in one of sqlparser's messages.
pub fn split_location(message: &str) -> (&str, Option<usize>) {
    match message.rsplit_once(" at Line: 1, Column: ") {
        Some((cause, column)) => (
            cause,
            column.parse::<usize>().ok().map(|n| n.saturating_sub(1)),
        ),
        None => (message, None),
    }
}

/// The word that a token is, unless it is quoted.
pub fn word_of(token: &Token) -> &str {
    match token {
        Token::Word(word) if word.quote_style.is_none() => &word.value,
        _ => "",
    }
}

pub fn text_of(token: &Token) -> Option<&str> {
    match token {
        Token::SingleQuotedString(text)
        | Token::DoubleQuotedString(text)
        | Token::NationalStringLiteral(text)
        | Token::SingleQuotedRawStringLiteral(text)
        | Token::DoubleQuotedRawStringLiteral(text)
        | Token::TripleSingleQuotedString(text)
        | Token::TripleDoubleQuotedString(text) => Some(text),
        _ => None,
    }
}

/// Takes out or replaces what sqlparser does not know and lineage does not need.
fn drop_idle_words(tokens: &mut Vec<TokenWithSpan>, dialect: Dialect) {
    let (mut open_conditionals, mut has_dropped) = (0, false);
    for index in 0..tokens.len() {
        let word = |ahead: usize| {
            tokens
                .get(index + ahead)
                .map_or("", |token| word_of(&token.token))
        };
        let is_last = |ahead: usize| {
            tokens
                .get(index + ahead + 1)
                .is_some_and(|token| token.token == Token::RParen)
        };
        let idle = match word(0) {
            "exclude" if matches!(word(1), "group" | "ties") && is_last(1) => 2,
            "exclude" if matches!((word(1), word(2)), ("current", "row") | ("no", "others")) => 3,
            "bulk" if word(1) == "collect" => 2,
            "sounds" if word(1) == "like" => 1,
            "isnull"
                if dialect == Dialect::Postgres
                    && index > 0
                    && ends_operand(&tokens[index - 1].token) =>
            {
                1
            }
            "on" if word(1) == "cluster"
                && dialect == Dialect::ClickHouse
                && index + 3 <= tokens.len() =>
            {
                3
            }

            "global" if word(1) == "in" || word(1) == "not" && word(2) == "in" => 1,
            _ => 0,
        };
        has_dropped |= idle > 0;
        tokens[index..index + idle]
            .iter_mut()
            .for_each(|token| token.token = Token::EOF);
        // ClickHouse's `a ? b : c` depends on all three, as `a | b | c` does.
        match &tokens[index].token {
            Token::Placeholder(mark) if dialect == Dialect::ClickHouse && mark == "?" => {
                open_conditionals += 1
            }
            Token::Colon if open_conditionals > 0 => open_conditionals -= 1,
            _ => continue,
        }
        tokens[index].token = Token::Pipe;
    }
    if has_dropped {
        tokens.retain(|token| token.token != Token::EOF);
    }
}

/// For each opening bracket, the index of the one that closes it.
fn match_brackets(tokens: &[TokenWithSpan]) -> Result<Vec<u32>, Problem> {
    let mut closers = vec![tokens.len() as u32; tokens.len()];
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.token {
            Token::LParen | Token::LBracket | Token::LBrace => open.push(index),
            Token::RParen | Token::RBracket | Token::RBrace => {
                if let Some(opener) = open.pop() {
                    closers[opener] = index as u32;
                }
            }
            _ => {}
        }
        if open.len() > limits::NESTING {
            return Err(Problem::limit(
                span_of(token.span),
                limits::NESTING,
                "nested brackets",
            ));
        }
    }
    Ok(closers)
}

/// Makes sqlparser read some words as others that it knows. Our grammar goes by their spelling.
fn respell(tokens: &mut [TokenWithSpan]) {
    for index in 1..tokens.len() {
        let (before, rest) = tokens.split_at_mut(index);
        let Some((this, after)) = rest.split_first_mut() else {
            break;
        };
        let (previous, next) = (
            &before[index - 1].token,
            after.first().map_or(&Token::EOF, |t| &t.token),
        );
        let keyword = match word_of(&this.token) {
            // It then takes a subquery for an expression, which brings it to our hook.
            "select" | "with" | "values" | "from" if *previous == Token::LParen => {
                Keyword::NoKeyword
            }
            "distribute" | "cluster" if word_of(next) == "by" => Keyword::PARTITION,
            "sort" if word_of(next) == "by" => Keyword::ORDER,
            "div" | "mod" if ends_operand(previous) && starts_operand(next) => {
                this.token = Token::Div;
                continue;
            }
            "div" => Keyword::NoKeyword,
            _ => continue,
        };
        if let Token::Word(word) = &mut this.token {
            word.keyword = keyword;
        }
    }
}

/// `a<@v` compares with a variable, where PostgreSQL has the operator `<@`.
fn part_variables(tokens: &mut [TokenWithSpan]) {
    for index in 1..tokens.len() {
        let [sign, next] = &mut tokens[index - 1..=index] else {
            continue;
        };
        if let (Token::ArrowAt, Token::Word(word)) = (&sign.token, &mut next.token)
            && sign.span.end == next.span.start
        {
            word.value.insert(0, '@');
            word.keyword = Keyword::NoKeyword;
            sign.token = Token::Lt;
        }
    }
}

fn ends_operand(token: &Token) -> bool {
    match token {
        Token::Word(_) => !super::words::precedes_operand(word_of(token)),
        Token::Number(..) | Token::RParen | Token::RBracket => true,
        _ => text_of(token).is_some(),
    }
}

fn starts_operand(token: &Token) -> bool {
    match token {
        Token::Word(_) => !super::words::is_reserved(word_of(token)),
        Token::Number(..) | Token::LParen | Token::Minus => true,
        _ => text_of(token).is_some(),
    }
}
