//! One statement's text to its tree.
//!
//! sqlparser makes the tokens and parses every expression. It has no hooks for a query's clauses,
//! where the engines differ most, so statements and clauses are parsed here on its `Parser`.

mod alter;
pub mod ast;
mod columns;
mod create;
mod cursor;
mod factor;
mod from;
mod generator;
mod hooks;
mod insert;
mod lexer;
mod lower;
mod lower_call;
mod modify;
mod pipes;
mod primary;
mod query;
mod reshape;
mod select;
mod statement;
mod tokens;
mod transfer;
mod variables;
mod words;

use catchment_model::{Cause, Name};
use sqlparser::parser::{Parser, ParserError};

use crate::problem::{Problem, Span};
use crate::text::Prepared;
use crate::{Dialect, limits};
use ast::Statement;
use cursor::Cursor;
use hooks::Hooks;

/// Its lists are in the order of the text.
#[derive(Default)]
pub struct Parsed {
    /// Several where a dialect needs no semicolons.
    pub statements: Vec<(Statement, Span)>,
    pub problems: Vec<Problem>,
    /// The tables that stand in a `FROM` where a subquery could, and whether each has an alias.
    pub plain_tables: Vec<(Span, bool)>,
    /// Each `ORDER BY` that no `LIMIT` follows.
    pub whole_sorts: Vec<Span>,
    /// Each `SELECT` among the tokens, even in a clause that is passed over.
    pub selects: Vec<Span>,
    /// Each function that is called, even in an expression that lineage has no use for.
    pub calls: Vec<(Span, Name)>,
}

/// How many variables that stand for whole clauses one statement may have.
const CLAUSE_VARIABLES: usize = 16;

/// Parses a statement. One that only parses without some of its unknown variables, as when
/// `${extra_filter}` stands for a clause, is read without them and warned of.
pub fn parse(text: &Prepared, dialect: Dialect) -> Parsed {
    let mut left_out: Vec<Span> = Vec::new();
    let mut first_try = None;
    loop {
        let (mut parsed, suspect) = parse_without(text, dialect, &left_out);
        if parsed.problems.is_empty() {
            parsed.problems.extend(left_out.iter().map(|span| {
                let message = format!(
                    "{} has no value, so the statement is read without it",
                    text.at(*span)
                );
                Problem::warning(Cause::UnknownVariable, *span, message)
            }));
            return parsed;
        }
        match suspect {
            Some(variable) if left_out.len() < CLAUSE_VARIABLES => left_out.push(variable),
            _ => return first_try.unwrap_or(parsed),
        }
        first_try.get_or_insert(parsed);
    }
}

/// Also gives the unknown variable, if any, that a syntax error may be due to.
fn parse_without(text: &Prepared, dialect: Dialect, left_out: &[Span]) -> (Parsed, Option<Span>) {
    let mut parsed = Parsed::default();
    let mut hooks = Hooks::new(dialect);
    let tokens = match tokens::read(text, &mut hooks, left_out) {
        Ok(tokens) => tokens,
        Err(problem) => {
            parsed.problems.push(problem);
            return (parsed, None);
        }
    };
    parsed.selects = tokens
        .iter()
        .filter(|token| tokens::word_of(&token.token) == "select")
        .map(|token| tokens::span_of(token.span))
        .collect();
    let mut parser = Parser::new(&hooks)
        .with_recursion_limit(limits::EXPRESSION_DEPTH)
        .with_tokens_with_locations(tokens);
    let mut cursor = Cursor::new(&mut parser, &hooks);
    let outcome = cursor.statements(&mut parsed.statements);
    parsed.calls = hooks.calls.take();
    parsed.calls.sort_unstable_by_key(|call| call.0.start);
    let Err(error) = outcome else {
        parsed.whole_sorts = hooks.whole_sorts.take();
        parsed.whole_sorts.sort_by_key(|sort| sort.start);
        parsed.plain_tables = hooks.plain_tables.take();
        parsed.plain_tables.sort_by_key(|table| table.0.start);
        return (parsed, None);
    };
    let (problem, suspect) = match error {
        ParserError::RecursionLimitExceeded => {
            let (limit, of_what) = hooks.limit_hit();
            (Problem::limit(cursor.span(), limit, of_what), None)
        }
        ParserError::ParserError(message) | ParserError::TokenizerError(message) => {
            let (cause, offset) = tokens::split_location(&message);
            let at = cursor.index_at(offset.unwrap_or(text.text.len()));
            let problem = Problem::error(
                Cause::SqlSyntax,
                cursor.span_of(at),
                describe(cause, dialect),
            );
            (problem, cursor.variable_near(at))
        }
    };
    parsed.problems.push(problem);
    (parsed, suspect)
}

fn describe(cause: &str, dialect: Dialect) -> String {
    // sqlparser would show its token as Rust prints it.
    let is_stray = cause.starts_with("No infix parser");
    let cause = if is_stray {
        "this is no operator"
    } else {
        cause
    };
    let cause = cause
        .replace("Expected: ", "expected ")
        .replace("found: EOF", "found the end");
    let (expected, found) = cause.split_once("found: ").unwrap_or((&cause, ""));
    let found = match &found[..found.floor_char_boundary(40)] {
        "" => String::new(),
        found => format!("found `{found}`"),
    };
    format!("not valid {dialect} SQL: {expected}{found}")
}
