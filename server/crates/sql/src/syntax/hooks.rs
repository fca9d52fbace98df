//! Our dialects, as sqlparser sees them.

use std::any::TypeId;
use std::cell::{Cell, RefCell};

use catchment_model::Name;
use sqlparser::ast::{self as sql, DataType, Ident, ObjectName};
use sqlparser::dialect::{GenericDialect, PostgreSqlDialect};
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

use super::ast::{Expr, Item};
use super::cursor::{Cursor, Parse};
use crate::problem::Span;
use crate::{Dialect, limits};

/// A dialect for sqlparser, with the state of the one statement that it is parsing.
#[derive(Debug)]
pub struct Hooks {
    pub dialect: Dialect,
    /// For each opening bracket, the index of the one that closes it.
    pub closers: Vec<u32>,
    /// What we parsed inside one of sqlparser's expressions, which holds a stand-in for it.
    set_aside: RefCell<Vec<Option<Expr>>>,
    /// The `expression AS name` met inside the expressions of the selects that are open.
    pub inner_aliases: RefCell<Vec<Item>>,
    /// The tables that stand in a `FROM` where a subquery could, and whether each has an alias.
    pub plain_tables: RefCell<Vec<(Span, bool)>>,
    /// Each `ORDER BY` that no `LIMIT` follows.
    pub whole_sorts: RefCell<Vec<Span>>,
    /// Each function that is called, even in an expression that lineage has no use for.
    pub calls: RefCell<Vec<(Span, Name)>>,
    /// The variables that the statement at hand selects into.
    pub assigned: RefCell<Vec<Name>>,
    /// How many more operands may be tried. Backtracking on bad input could otherwise take hours.
    attempts: Cell<usize>,
    /// The operators of the expression being parsed. Their tree is dropped recursively.
    pub operators: Cell<usize>,
    /// The pipe operators so far. Each nests a query.
    pub pipes: Cell<usize>,
    limit_hit: Cell<(usize, &'static str)>,
}

const ATTEMPTS_A_TOKEN: usize = 8;
/// The quote style that marks a stand-in. No token has it.
const STAND_IN: char = '\0';

impl Hooks {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            closers: Vec::new(),
            set_aside: RefCell::default(),
            inner_aliases: RefCell::default(),
            plain_tables: RefCell::default(),
            whole_sorts: RefCell::default(),
            calls: RefCell::default(),
            assigned: RefCell::default(),
            attempts: Cell::new(0),
            operators: Cell::new(0),
            pipes: Cell::new(0),
            limit_hit: Cell::new((limits::EXPRESSION_DEPTH, "nested expressions")),
        }
    }

    pub fn allow_for(&self, tokens: usize) {
        self.attempts.set(ATTEMPTS_A_TOKEN * tokens + 1000);
    }

    pub fn stand_in(&self, expr: Expr) -> sql::Expr {
        let mut set_aside = self.set_aside.borrow_mut();
        set_aside.push(Some(expr));
        sql::Expr::Identifier(Ident {
            quote_style: Some(STAND_IN),
            ..Ident::new((set_aside.len() - 1).to_string())
        })
    }

    /// What a name stands in for, if it is a stand-in.
    pub fn take(&self, name: &Ident) -> Option<Expr> {
        let index: usize = name
            .quote_style
            .filter(|quote| *quote == STAND_IN)
            .and_then(|_| name.value.parse().ok())?;
        self.set_aside.borrow_mut().get_mut(index)?.take()
    }

    /// The one error that sqlparser does not backtrack from.
    pub fn refuse(&self, limit: usize, of_what: &'static str) -> ParserError {
        self.limit_hit.set((limit, of_what));
        ParserError::RecursionLimitExceeded
    }

    pub fn limit_hit(&self) -> (usize, &'static str) {
        self.limit_hit.get()
    }
}

/// Syntax that is accepted in every dialect, since it can mean nothing else in any.
macro_rules! always {
    ($($flag:ident),* $(,)?) => { $(fn $flag(&self) -> bool { true })* };
}

impl sqlparser::dialect::Dialect for Hooks {
    fn dialect(&self) -> TypeId {
        match self.dialect {
            Dialect::Postgres => TypeId::of::<PostgreSqlDialect>(),
            _ => TypeId::of::<GenericDialect>(),
        }
    }

    fn is_identifier_start(&self, c: char) -> bool {
        match c {
            'a'..='z' | 'A'..='Z' | '_' => true,
            '#' => self.dialect == Dialect::TSql,
            '@' => self.dialect != Dialect::Postgres,
            _ => !c.is_ascii() && c.is_alphabetic(),
        }
    }

    fn is_identifier_part(&self, c: char) -> bool {
        match c {
            'a'..='z' | '_' | 'A'..='Z' | '0'..='9' | '$' => true,
            '#' => matches!(self.dialect, Dialect::TSql | Dialect::Oracle),
            '@' => self.dialect != Dialect::Postgres,
            _ => !c.is_ascii() && c.is_alphanumeric(),
        }
    }

    fn is_delimited_identifier_start(&self, c: char) -> bool {
        match c {
            '`' => true,
            '"' => !self.dialect.has_double_quoted_strings(),
            '[' => self.dialect == Dialect::TSql,
            _ => false,
        }
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        self.dialect.has_backslash_escapes()
    }

    fn supports_triple_quoted_string(&self) -> bool {
        self.dialect == Dialect::BigQuery
    }

    fn supports_quote_delimited_string(&self) -> bool {
        self.dialect == Dialect::Oracle
    }

    fn supports_numeric_prefix(&self) -> bool {
        self.dialect.is_hive_family() || self.dialect.is_mysql_family()
    }

    fn supports_tuple_element_access(&self) -> bool {
        self.dialect == Dialect::ClickHouse
    }

    fn supports_geometric_types(&self) -> bool {
        self.dialect == Dialect::Postgres
    }

    fn supports_pipe_operator(&self) -> bool {
        matches!(self.dialect, Dialect::Spark | Dialect::BigQuery)
    }

    fn supports_lambda_functions(&self) -> bool {
        self.dialect.has_lambdas()
    }

    fn supports_struct_literal(&self) -> bool {
        self.dialect == Dialect::BigQuery
    }

    fn supports_match_against(&self) -> bool {
        self.dialect.is_mysql_family()
    }

    fn supports_binary_kw_as_cast(&self) -> bool {
        self.dialect.is_mysql_family()
    }

    fn convert_type_before_value(&self) -> bool {
        self.dialect == Dialect::TSql
    }

    fn supports_try_convert(&self) -> bool {
        self.dialect == Dialect::TSql
    }

    fn supports_in_table_expression(&self) -> bool {
        self.dialect == Dialect::ClickHouse
    }

    fn supports_named_fn_args_with_colon_operator(&self) -> bool {
        matches!(
            self.dialect,
            Dialect::Trino | Dialect::TSql | Dialect::Oracle
        )
    }

    fn supports_double_ampersand_operator(&self) -> bool {
        self.dialect.is_mysql_family()
    }

    always! {
        supports_filter_during_aggregation, supports_window_function_null_treatment_arg,
        supports_in_empty_list, supports_in_unparenthesized_expr,
        supports_bang_not_operator, supports_bitwise_shift_operators, supports_dictionary_syntax,
        support_map_literal_syntax, supports_aliased_function_args, supports_comma_separated_trim,
        supports_extract_comma_syntax, allow_extract_custom, allow_extract_single_quotes,
        supports_named_fn_args_with_assignment_operator, supports_string_escape_constant,
        supports_unicode_string_literal, supports_notnull_operator, supports_select_wildcard_except, supports_select_wildcard_exclude, supports_select_wildcard_ilike,
        supports_array_typedef_with_brackets, supports_literal_prefix_in_qualified_name,
        supports_tilde_like_match_operator,
    }

    fn parse_prefix(&self, parser: &mut Parser) -> Option<Parse<sql::Expr>> {
        let Some(left) = self.attempts.get().checked_sub(1) else {
            return Some(Err(
                self.refuse(ATTEMPTS_A_TOKEN, "attempts a token to parse it")
            ));
        };
        self.attempts.set(left);
        Cursor::new(parser, self).primary().transpose()
    }

    fn parse_infix(&self, _: &mut Parser, _: &sql::Expr, _: u8) -> Option<Parse<sql::Expr>> {
        self.operators.set(self.operators.get() + 1);
        (self.operators.get() > limits::OPERATORS)
            .then(|| Err(self.refuse(limits::OPERATORS, "operators in one expression")))
    }

    /// The type of a cast is only text to us, and each engine has types of its own.
    fn parse_data_type(&self, parser: &mut Parser) -> Option<Parse<DataType>> {
        let mut cursor = Cursor::new(parser, self);
        let previous = cursor.previous();
        let is_cast = *previous == Token::DoubleColon || super::tokens::word_of(previous) == "as";
        is_cast.then(|| cursor.data_type().map(named_type))
    }
}

pub fn named_type(text: Name) -> DataType {
    DataType::Custom(ObjectName::from(vec![Ident::new(text)]), Vec::new())
}

/// An expression as SQL. What a stand-in holds shows as a variable that has no value.
pub fn spelled(expr: &sql::Expr) -> String {
    let text = expr.to_string();
    if !text.contains(STAND_IN) {
        return text;
    }
    Vec::from_iter(text.split(STAND_IN).step_by(2)).join("${value}")
}
