//! `WITH`, set operations, `VALUES`, and what may follow a query.

use std::rc::Rc;

use sqlparser::tokenizer::Token;

use super::ast::{
    Alias, Body, Cte, Expr, Factor, Item, ItemKind, Join, Query, Select, SetBranch, Source,
};
use super::cursor::{Cursor, Parse};
use super::words;
use crate::Dialect;

impl Cursor<'_, '_> {
    /// Whether a query starts so far ahead. `((SELECT 1) + 2)` and `((SELECT …) t JOIN u)` are none.
    pub fn starts_query(&self, mut ahead: usize) -> bool {
        while *self.peek(ahead) == Token::LParen {
            let after = self.after_group(ahead);
            let goes_on_as_query = matches!(self.peek(after), Token::RParen | Token::EOF)
                || matches!(
                    self.word(after),
                    "order"
                        | "limit"
                        | "offset"
                        | "fetch"
                        | "sort"
                        | "distribute"
                        | "cluster"
                        | "with"
                        | "insert"
                        | "returning"
                        | "on"
                )
                || matches!(self.peek(after), Token::VerticalBarRightAngleBracket)
                || self.is_set_operator(after);
            if !goes_on_as_query {
                return false;
            }
            ahead += 1;
        }
        match self.word(ahead) {
            "select" | "from" => true,
            "with" => {
                matches!(self.peek(ahead + 1), Token::Word(_))
                    || self.dialect == Dialect::ClickHouse
            }
            "values" => !matches!(
                self.peek(ahead + 1),
                Token::Comma | Token::RParen | Token::Period | Token::LBracket
            ),
            _ => false,
        }
    }

    pub fn query(&mut self) -> Parse<Query> {
        let (with, definitions) = self.with_clause()?;
        let mut body = match self.word(0) {
            "insert" | "replace" | "upsert" => Body::Insert(self.insert()?),
            "update" => Body::Modify(Box::new(self.update()?)),
            "delete" => Body::Modify(Box::new(self.delete()?)),
            "merge" => Body::Modify(Box::new(self.merge()?)),
            _ => self.set_operations(&definitions.into())?,
        };
        let mut order_by = Vec::new();
        match &mut body {
            Body::Select(select) => self.query_tail(&mut select.order_by)?,
            Body::Set(_, branches) => {
                // The last select has taken the keys that are meant for all branches.
                if let Some(Body::Select(last)) = branches.last_mut().map(|last| &mut last.body)
                    && last
                        .order_by
                        .iter()
                        .all(|key| matches!(key, Expr::Column(name) if name.parts.len() == 1))
                {
                    order_by.append(&mut last.order_by);
                }
                self.query_tail(&mut order_by)?
            }
            _ => self.query_tail(&mut order_by)?,
        }
        let query = Query {
            with: Vec::new(),
            body,
            order_by,
        };
        Ok(Query {
            with,
            ..self.pipes(query)?
        })
    }

    /// Also gives ClickHouse's `WITH expression AS name`.
    fn with_clause(&mut self) -> Parse<(Vec<Rc<Cte>>, Vec<Item>)> {
        let (mut with, mut definitions) = (Vec::new(), Vec::new());
        if self.eat("with") {
            while self.word(0) == "function"
                && self.dialect == Dialect::Trino
                && self.word(1) != "as"
            {
                // A function of Trino's can read no table.
                self.skip_until(|c| {
                    c.is_at(&Token::Comma)
                        || matches!(c.word(0), "select" | "values")
                        || c.word(0) == "with" && c.word(2) == "as"
                });
                if !self.eat_token(&Token::Comma) && !self.eat("with") {
                    return Ok((with, definitions));
                }
            }
            let is_recursive = self.word(1) != "as" && self.eat("recursive");
            self.list(|c| {
                if c.dialect == Dialect::ClickHouse
                    && !(c.word(1) == "as" && *c.peek(2) == Token::LParen)
                {
                    definitions.push(c.aliased_value()?);
                } else {
                    with.push(Rc::new(c.cte(is_recursive)?));
                }
                Ok(())
            })?;
        }
        Ok((with, definitions))
    }

    fn cte(&mut self, is_recursive: bool) -> Parse<Cte> {
        let mut alias = Alias {
            name: Some(self.name()?),
            columns: Vec::new(),
        };
        if self.is_at(&Token::LParen) && !self.starts_query(1) {
            alias.columns = self.bracketed_list(Self::name)?;
        }
        self.eat("as");
        self.eat("not");
        self.eat("materialized");
        let query = self.in_brackets(Self::query)?;
        while self.eat_any(&["search", "cycle"]) {
            self.skip_until(|c| c.word(0) == "set");
            self.skip_until(|c| {
                c.is_at(&Token::Comma) || matches!(c.word(0), "select" | "cycle" | "insert")
            });
        }
        Ok(Cte {
            is_recursive,
            alias,
            query,
        })
    }

    fn set_operations(&mut self, definitions: &Rc<[Item]>) -> Parse<Body> {
        let first = self.set_operand(definitions)?;
        self.more_set_operations(first, definitions)
    }

    pub fn more_set_operations(&mut self, first: Body, definitions: &Rc<[Item]>) -> Parse<Body> {
        let mut branches: Vec<SetBranch> = Vec::new();
        while self.is_at_set_operator() {
            let span = self.span();
            self.advance(self.words_before_set_operator(0));
            let binds_tighter = self.word(0) == "intersect"
                && !matches!(self.dialect, Dialect::Hive | Dialect::Oracle);
            let gives_values = match branches.last() {
                Some(before) if binds_tighter => before.gives_values,
                _ => !matches!(self.word(0), "except" | "minus"),
            };
            self.advance(1);
            self.eat_any(&["all", "distinct"]);
            self.eat("strict");
            let by_name = self.eat_all(&["by", "name"]) || self.eat("corresponding");
            if by_name && self.eat_any(&["by", "on"]) {
                self.skip();
            }
            branches.push(SetBranch {
                gives_values,
                by_name,
                body: self.set_operand(definitions)?,
                span,
            });
        }
        Ok(if branches.is_empty() {
            first
        } else {
            Body::Set(Box::new(first), branches)
        })
    }

    pub fn is_at_set_operator(&self) -> bool {
        self.is_set_operator(0)
    }

    fn is_set_operator(&self, ahead: usize) -> bool {
        matches!(
            self.word(ahead + self.words_before_set_operator(ahead)),
            "union" | "intersect" | "except" | "minus"
        )
    }

    /// BigQuery's `FULL OUTER UNION ALL BY NAME`.
    fn words_before_set_operator(&self, start: usize) -> usize {
        (0..2)
            .take_while(|ahead| {
                matches!(
                    self.word(start + ahead),
                    "full" | "left" | "inner" | "outer"
                )
            })
            .count()
    }

    fn set_operand(&mut self, definitions: &Rc<[Item]>) -> Parse<Body> {
        match self.word(0) {
            "select" | "map" | "reduce" => {
                let mut select = self.select()?;
                select.definitions = definitions.clone();
                Ok(Body::Select(Box::new(select)))
            }
            "from" => self.starting_with_from(),
            "values" | "value" => {
                let values = self.values()?;
                let has_names = self.dialect != Dialect::MySql
                    && *self.peek(1 + usize::from(self.word(0) == "as")) == Token::LParen
                    && !self.is_at_set_operator();
                let alias = if has_names {
                    self.table_alias()?
                } else {
                    Alias::default()
                };
                if alias.name.is_none() {
                    return Ok(values);
                }
                let from = vec![Join::cross(Factor {
                    source: Source::Query(Box::new(Query::of(values))),
                    alias,
                })];
                Ok(Body::Select(Box::new(Select::all_of(from, self.span()))))
            }
            "with" => Ok(Body::Nested(Box::new(self.query()?))),
            "table" => {
                self.advance(1);
                let table = self.table_name()?;
                let span = table.span;
                Ok(Query::all_of(Source::Table(table), span).body)
            }
            _ if self.is_at(&Token::LParen) => {
                Ok(Body::Nested(Box::new(self.in_brackets(Self::query)?)))
            }
            _ => self.expected("a query"),
        }
    }

    pub fn values(&mut self) -> Parse<Body> {
        self.advance(1);
        Ok(Body::Values(self.list(|c| {
            if *c.peek(1) == Token::LParen {
                c.eat("row");
            }
            if c.is_at(&Token::LParen) {
                c.bracketed_list(Self::aliased_value)
            } else {
                Ok(vec![c.value()?])
            }
        })?))
    }

    pub fn aliased_value(&mut self) -> Parse<Item> {
        let start = self.span();
        let expr = self.expr()?;
        let span = self.since(start);
        Ok(Item {
            kind: ItemKind::Value(expr, self.alias()?),
            span,
        })
    }

    /// The clauses that order, cut or send a query's rows, in any order.
    pub fn query_tail(&mut self, order_by: &mut Vec<Expr>) -> Parse<()> {
        let mut whole_sort = None;
        loop {
            match self.word(0) {
                "order" => whole_sort = Some(self.span()),
                "limit" | "fetch" => whole_sort = None,
                _ => {}
            }
            match self.word(0) {
                "order" | "sort" | "cluster" | "distribute" => {
                    self.advance(1);
                    self.eat("siblings");
                    self.expect("by")?;
                    order_by.extend(self.sort_keys()?);
                }
                "limit" | "offset" => {
                    self.advance(1);
                    self.list(Self::expr)?;
                    self.eat_any(&["rows", "row"]);
                    self.eat_all(&["with", "ties"]);
                    if self.eat("by") {
                        order_by.extend(self.list(Self::expr)?);
                    }
                }
                "fetch" => {
                    self.skip_until(|c| matches!(c.word(0), "only" | "ties"));
                    self.advance(1);
                }
                "for" | "lock" | "option" | "settings" | "format" => {
                    self.advance(1);
                    self.skip();
                    self.skip_until(|c| {
                        c.is_at_set_operator()
                            || words::starts_statement(c.word(0))
                            || matches!(c.word(0), "on" | "returning")
                    });
                }
                _ => break,
            }
        }
        self.hooks.whole_sorts.borrow_mut().extend(whole_sort);
        Ok(())
    }

    pub fn sort_keys(&mut self) -> Parse<Vec<Expr>> {
        let keys = self.list(|c| {
            if c.is_at_bracketed_sort_keys() {
                return c.in_brackets(Self::sort_keys);
            }
            let key = if c.eat("all") {
                Expr::Constant
            } else {
                c.expr()?
            };
            c.eat_any(&["asc", "desc"]);
            if c.eat("nulls") {
                c.advance(1);
            }
            if c.eat_all(&["with", "fill"]) {
                while c.eat_any(&["from", "to", "step"]) {
                    c.expr()?;
                }
                if c.eat("interpolate") {
                    c.skip_group();
                }
            }
            Ok(vec![key])
        })?;
        Ok(keys.into_iter().flatten().collect())
    }

    /// Hive takes `ORDER BY (a ASC, b DESC)`.
    fn is_at_bracketed_sort_keys(&self) -> bool {
        self.dialect == Dialect::Hive
            && self.is_at(&Token::LParen)
            && !self.starts_query(1)
            && self
                .group_members(0)
                .any(|ahead| matches!(self.word(ahead), "asc" | "desc"))
    }
}
