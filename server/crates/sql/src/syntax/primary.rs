//! The start of an expression: sqlparser's gaps, and a short way for the commonest operands.

use sqlparser::ast::{self as sql, CastKind, DateTimeField, Ident, ObjectName, Value};
use sqlparser::dialect::{Dialect as _, Precedence};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::ast::Expr;
use super::cursor::{Cursor, Parse};
use super::lower::Lowering;
use super::tokens::word_of;
use super::words;
use crate::Dialect;

impl<'p> Cursor<'_, 'p> {
    /// None leaves the operand to sqlparser, which first tries each as a type and formats an error.
    pub fn primary(&mut self) -> Parse<Option<sql::Expr>> {
        if *self.previous() == Token::LParen && self.starts_subquery() {
            let query = self.query()?;
            return Ok(Some(self.hooks.stand_in(Expr::Subquery(Box::new(query)))));
        }
        let follows_sign = matches!(self.previous(), Token::Plus | Token::Minus);
        let operand = match self.peek(0) {
            Token::Word(_) => return self.starting_with_word(),
            Token::Number(..) => sql::Expr::Value(self.parser.parse_value()?),
            Token::SingleQuotedString(_) | Token::DoubleQuotedString(_) => string(self.text()?),
            Token::LParen
                if *self.peek(self.after_group(0)) == Token::Arrow
                    && self.is_at_lambda_parameters() =>
            {
                return Ok(None);
            }
            Token::LParen => {
                let inner = self.bracketed()?;
                if self.dialect == Dialect::Oracle
                    && self.is_at_unit()
                    && (self.word(1) == "to" || *self.peek(1) == Token::LParen)
                {
                    self.interval_of(inner)?
                } else {
                    inner
                }
            }
            _ => return Ok(None),
        };
        // Hive's `day + 14 days`.
        if follows_sign && self.dialect.is_hive_family() && self.is_at_unit() {
            return self.interval_of(operand).map(Some);
        }
        Ok(Some(operand))
    }

    fn starts_subquery(&self) -> bool {
        // `values(x)` is also a function of MySQL's upserts.
        self.starts_query(0)
            && !(self.word(0) == "values"
                && self.dialect.is_mysql_family()
                && self.word(1) != "row")
    }

    fn is_at_lambda_parameters(&self) -> bool {
        self.dialect.has_lambdas() && !self.starts_query(1)
    }

    fn bracketed(&mut self) -> Parse<sql::Expr> {
        let mut members = self.bracketed_list(|c| {
            let expr = c.parser.parse_expr()?;
            if c.eat("as") {
                return Ok(sql::Expr::Named {
                    expr: Box::new(expr),
                    name: Ident::new(c.name()?),
                });
            }
            Ok(expr)
        })?;
        Ok(match members.len() {
            1 => sql::Expr::Nested(Box::new(members.remove(0))),
            _ => sql::Expr::Tuple(members),
        })
    }

    fn starting_with_word(&mut self) -> Parse<Option<sql::Expr>> {
        let is_call = *self.peek(1) == Token::LParen;
        if *self.previous() == Token::Period {
            return self.name_or_call().map(Some);
        }
        let parsed = match self.word(0) {
            "case" => self.after_word(Parser::parse_case_expr)?,
            "cast" | "try_cast" | "safe_cast" if is_call => self.cast()?,
            "and" | "or" if is_call && self.dialect == Dialect::ClickHouse => {
                self.name_or_call()?
            }
            "struct" if is_call && *self.peek(2) == Token::RParen => self.name_or_call()?,
            "not" => {
                let precedence = self.hooks.prec_value(Precedence::UnaryNot);
                let expr = Box::new(self.after_word(|p| p.parse_subexpr(precedence))?);
                sql::Expr::UnaryOp {
                    op: sql::UnaryOperator::Not,
                    expr,
                }
            }
            "null" | "true" | "false" if *self.peek(1) != Token::Period => {
                sql::Expr::Value(self.parser.parse_value()?)
            }
            "interval" if self.is_at_interval() => self.interval()?,
            "prior" | "connect_by_root" | "variadic"
                if self.is_at_text(1)
                    || matches!(self.peek(1), Token::Word(_))
                        && !words::is_reserved(self.word(1)) =>
            {
                let precedence = self.hooks.prec_value(Precedence::PlusMinus);
                self.after_word(|p| p.parse_subexpr(precedence))?
            }
            "next" if self.word(1) == "value" && self.word(2) == "for" => {
                self.advance(3);
                self.path()?;
                if self.eat("over") {
                    self.skip();
                }
                sql::Expr::value(Value::Null)
            }
            "array" if *self.peek(1) == Token::Lt && words::is_type(self.word(2)) => {
                self.data_type()?;
                if *self.previous() != Token::RBracket {
                    return Ok(None);
                }
                sql::Expr::value(Value::Null)
            }
            "json_object" | "json_objectagg" | "json_array" | "json_arrayagg" | "json_value"
            | "json_query" | "json_exists" | "xmlelement" | "xmlforest" | "xmlserialize"
            | "xmlagg" | "xmlparse" | "treat" | "translate" | "char" | "weight_string"
                if is_call && self.has_keyword_arguments() =>
            {
                self.call_with_keywords()?
            }
            "to_number" | "to_date" | "to_timestamp" | "chr"
                if self.dialect == Dialect::Oracle && is_call && self.has_keyword_arguments() =>
            {
                self.call_with_keywords()?
            }
            "date_part" if is_call && self.word(3) == "from" => self.call_with_keywords()?,
            word if words::is_reserved(word) => return self.expected("an expression"),
            _ if self.is_for_sqlparser() => return Ok(None),
            _ => self.name_or_call()?,
        };
        Ok(Some(parsed))
    }

    /// What follows the type, such as a format or a collation, names no column.
    fn cast(&mut self) -> Parse<sql::Expr> {
        self.advance(1);
        self.in_brackets(|c| {
            let expr = Box::new(c.parser.parse_expr()?);
            let data_type = if c.eat_token(&Token::Comma) {
                c.text()?.into()
            } else {
                c.expect("as")?;
                c.data_type()?
            };
            if !matches!(c.word(0), "" | "from" | "as") {
                c.skip_until(|_| false);
            }
            Ok(sql::Expr::Cast {
                kind: CastKind::Cast,
                expr,
                data_type: super::hooks::named_type(data_type),

                format: None,
            })
        })
    }

    fn after_word(
        &mut self,
        parse: impl FnOnce(&mut Parser<'p>) -> Parse<sql::Expr>,
    ) -> Parse<sql::Expr> {
        self.advance(1);
        parse(self.parser)
    }

    /// Whether the word here starts one of the forms that have a grammar of their own.
    fn is_for_sqlparser(&self) -> bool {
        let word = self.word(0);
        match self.peek(1) {
            Token::LParen => match word {
                "extract" | "position" | "substring" | "substr" | "overlay" | "trim" | "ceil"
                | "floor" | "convert" | "try_convert" => true,
                "struct" => self.dialect == Dialect::BigQuery,
                "match" => self.dialect.is_mysql_family(),
                _ => false,
            },
            Token::Arrow => {
                self.dialect.has_lambdas()
                    && !(self.dialect.is_mysql_family() && self.is_at_text(2))
            }
            Token::LBracket => word == "array",
            Token::LBrace => word == "map",
            Token::Lt => word == "struct" && self.dialect == Dialect::BigQuery,
            Token::Word(_) => {
                word == "binary" || matches!(word, "timestamp" | "time") && self.word(2) == "time"
            }
            Token::HexStringLiteral(_) => word.starts_with('_'),
            _ => false,
        }
    }

    fn name_or_call(&mut self) -> Parse<sql::Expr> {
        let name = self.parser.parse_identifier()?;
        if self.is_at_text(0) && name.quote_style.is_none() && is_literal_prefix(&name.value) {
            let text = self.text()?;
            return Ok(sql::Expr::Prefixed {
                prefix: name,
                value: Box::new(string(text)),
            });
        }
        if name.value == "map" && self.dialect == Dialect::Flink && self.is_at(&Token::LBracket) {
            return self.after_word(|p| p.parse_array_expr(true));
        }
        // Oracle's outer join mark.
        if [self.peek(0), self.peek(1), self.peek(2)]
            == [&Token::LParen, &Token::Plus, &Token::RParen]
        {
            self.advance(3);
        }
        if !self.is_at(&Token::LParen) {
            return Ok(sql::Expr::Identifier(name));
        }
        let mut call = self.parser.parse_function(ObjectName::from(vec![name]))?;
        if let sql::Expr::Function(function) = &mut call {
            self.call_suffixes(function)?;
        }
        Ok(call)
    }

    /// Oracle's `KEEP (DENSE_RANK FIRST ORDER BY …)` and `FROM LAST`, and the window after them.
    fn call_suffixes(&mut self, function: &mut sql::Function) -> Parse<()> {
        if self.word(0) == "keep" && *self.peek(1) == Token::LParen {
            self.advance(1);
            function.within_group = self.in_brackets(|c| {
                c.skip_until(|c| c.word(0) == "by");
                c.expect("by")?;
                c.parser.parse_comma_separated(Parser::parse_order_by_expr)
            })?;
        } else if self.word(0) == "from"
            && matches!(self.word(1), "first" | "last")
            && matches!(self.word(2), "over" | "ignore" | "respect")
        {
            self.skip_until(|c| c.word(0) == "over");
        }
        if self.eat("over") {
            self.expect_token(&Token::LParen)?;
            function.over = Some(sql::WindowType::WindowSpec(
                self.parser.parse_window_spec()?,
            ));
        } else if function.over.is_some() && self.word(1) == "nulls" {
            self.advance(2);
        }
        Ok(())
    }

    /// Whether the call here has words between its arguments, as SQL/JSON and SQL/XML have.
    fn has_keyword_arguments(&self) -> bool {
        self.group_members(1).any(|ahead| {
            *self.peek(ahead) == Token::Colon
                || is_argument_keyword(self.word(ahead)) && !self.is_column(ahead)
        })
    }

    /// Whether a word such as `key` starts an argument's expression, and is no keyword.
    fn is_column(&self, ahead: usize) -> bool {
        let starts_argument = matches!(
            self.parser.token_at(self.index() + ahead - 1).token,
            Token::Comma | Token::LParen | Token::Period
        );
        starts_argument
            && !self.is_at_text(ahead + 1)
            && !matches!(
                self.peek(ahead + 1),
                Token::Word(_) | Token::Number(..) | Token::LParen
            )
    }

    /// Keeps the expressions of such a call, and passes over the words that only give options.
    fn call_with_keywords(&mut self) -> Parse<sql::Expr> {
        let name = self.name()?;
        let mut arguments = Vec::new();
        self.expect_token(&Token::LParen)?;
        while !self.eat_token(&Token::RParen) {
            match self.word(0) {
                "key" | "value" | "passing" | "default" | "content" | "document" | "from"
                    if !self.is_column(0) =>
                {
                    self.advance(1)
                }
                _ if name == "date_part" && self.word(1) == "from" => self.advance(1),
                "name" if name == "xmlelement" && arguments.is_empty() => self.advance(2),
                "order" => self.advance(2),
                word if is_argument_keyword(word)
                    && !self.is_column(0)
                    && !self.is_null_value() =>
                {
                    self.skip_until(|c| c.is_at(&Token::Comma) || c.word(0) == "default");
                }
                _ if matches!(self.peek(0), Token::Comma | Token::Colon) => self.advance(1),
                _ if self.is_at_text(0) && *self.peek(1) == Token::Colon => self.advance(2),
                _ => arguments.push(self.parser.parse_expr()?),
            }
        }
        let call = Lowering::new(self.hooks).plain_call(&name, &arguments)?;
        Ok(self.hooks.stand_in(call))
    }

    fn is_null_value(&self) -> bool {
        self.word(0) == "null" && self.word(1) != "on"
    }

    fn is_at_interval(&self) -> bool {
        match self.peek(1) {
            Token::Number(..) => true,
            Token::LParen => words::is_time_unit(self.word(self.after_group(1))),
            Token::Minus | Token::Plus | Token::Word(_) => {
                !words::is_reserved(self.word(1))
                    && (2..8).any(|ahead| {
                        words::is_time_unit(self.word(ahead)) || *self.peek(ahead) == Token::LParen
                    })
            }
            _ => self.is_at_text(1),
        }
    }

    fn is_at_unit(&self) -> bool {
        let word = self.word(0);
        words::is_time_unit(word)
            && (!word.contains('_') || word.split('_').all(words::is_time_unit))
    }

    /// `INTERVAL '1' DAY TO SECOND`, `INTERVAL n + 1 DAY`, `INTERVAL 1 DAY 2 HOURS`.
    fn interval(&mut self) -> Parse<sql::Expr> {
        self.advance(1);
        let amount = if self.is_at_text(0) {
            string(self.text()?)
        } else {
            self.parser
                .parse_subexpr(self.hooks.prec_value(Precedence::Between))?
        };
        let interval = self.interval_of(amount)?;
        while matches!(
            self.peek(0),
            Token::Number(..) | Token::SingleQuotedString(_)
        ) && words::is_time_unit(self.word(1))
        {
            self.advance(2);
        }
        Ok(interval)
    }

    fn interval_of(&mut self, amount: sql::Expr) -> Parse<sql::Expr> {
        let unit = self.is_at_unit().then(|| Ident::new(word_of(self.peek(0))));
        if unit.is_some() {
            self.advance(1);
            self.skip_group();
            if self.eat("to") {
                self.advance(1);
                self.skip_group();
            }
        }
        Ok(sql::Expr::Interval(sql::Interval {
            value: Box::new(amount),
            leading_field: unit.map(DateTimeField::Custom),
            leading_precision: None,
            last_field: None,
            fractional_seconds_precision: None,
        }))
    }
}

/// `DATE '2024-05-01'`, `_utf8 'text'`.
fn is_literal_prefix(word: &str) -> bool {
    word.starts_with('_')
        || word.starts_with("timestamp")
        || words::is_type(word)
        || matches!(
            word,
            "uuid"
                | "jsonb"
                | "ipaddress"
                | "bignumeric"
                | "precision"
                | "point"
                | "inet"
                | "bit"
                | "bool"
                | "regclass"
        )
}

fn is_argument_keyword(word: &str) -> bool {
    matches!(
        word,
        "key"
            | "value"
            | "passing"
            | "default"
            | "returning"
            | "format"
            | "null"
            | "absent"
            | "error"
            | "empty"
            | "on"
            | "with"
            | "without"
            | "keep"
            | "omit"
            | "true"
            | "false"
            | "unknown"
            | "as"
            | "using"
            | "name"
            | "content"
            | "document"
            | "order"
            | "asc"
            | "desc"
            | "wellformed"
    )
}

fn string(text: String) -> sql::Expr {
    sql::Expr::value(Value::SingleQuotedString(text))
}
