//! `INSERT`, in each engine's forms.

use std::rc::Rc;

use catchment_model::PartitionFilter;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::ast::{
    Body, Expr, Insert, Item, Join, Query, Returning, Select, Source, Target, Upsert,
};
use super::cursor::{Cursor, Parse};
use super::hooks::spelled;
use super::lower::Lowering;
use super::lower_call::INSERTED_ROW;
use super::select::shared;
use crate::Dialect;

impl Cursor<'_, '_> {
    pub fn insert(&mut self) -> Parse<Vec<Insert>> {
        let all_ahead = if self.word(1) == "overwrite" { 2 } else { 1 };
        if matches!(self.word(all_ahead), "all" | "first")
            && matches!(self.word(all_ahead + 1), "into" | "when")
        {
            self.advance(all_ahead + 1);
            return self.insert_all();
        }
        let mut target = self.insert_target()?;
        let mut returning = Returning::default();
        self.returning(&mut returning)?;
        let query = self.inserted_rows(&mut target)?;
        let upsert = self.upsert()?;
        self.returning(&mut returning)?;
        Ok(vec![Insert {
            target,
            query,
            upsert,
            returning,
        }])
    }

    /// One branch of Hive's multi-insert.
    pub fn insert_branch(&mut self, from: Vec<Join>) -> Parse<Insert> {
        let target = self.insert_target()?;
        let body = if self.word(0) == "values" {
            self.values()?
        } else {
            Body::Select(Box::new(self.select_from(from)?))
        };
        Ok(Insert::new(target, Query::of(body)))
    }

    fn insert_target(&mut self) -> Parse<Target> {
        self.advance(1);
        while self.eat_any(&["low_priority", "high_priority", "delayed", "ignore"]) {}
        let mut target = Target {
            overwrites: self.eat("overwrite"),
            ..Target::default()
        };
        self.eat("into");
        if self.eat_all(&["local", "directory"])
            || self.word(0) == "directory"
                && (self.is_at_text(1) || self.word(1) == "using")
                && self.eat("directory")
        {
            return self.directory(target);
        }
        self.eat("table");
        if self.dialect == Dialect::ClickHouse
            && *self.peek(2) == Token::LParen
            && self.eat("function")
        {
            if self.word(0).starts_with("remote") || self.word(0) == "cluster" {
                self.advance(1);
                target.table = self.in_brackets(Self::table_elsewhere)?;
            } else {
                self.advance(2);
                let location = self.text()?;
                self.skip_until(|_| false);
                self.advance(1);
                target.directory = Some(location);
            }
        } else {
            target.table = self.table_name()?;
        }
        self.target_clauses(&mut target)?;
        Ok(target)
    }

    fn directory(&mut self, mut target: Target) -> Parse<Target> {
        let start = self.span();
        target.directory = Some(if self.is_at_text(0) {
            self.text()?
        } else {
            String::new()
        });
        target.table.span = self.since(start);
        while !self.is_at_end() && !self.is_at_inserted_query() {
            if self.eat("options") {
                let path = self
                    .properties()?
                    .into_iter()
                    .find(|(key, _)| key == "path");
                target.directory = path.map(|(_, location)| location).or(target.directory);
            } else {
                self.skip();
            }
        }
        Ok(target)
    }

    fn is_at_inserted_query(&self) -> bool {
        self.starts_query(0) && self.word(1) != "serdeproperties"
            || matches!(self.word(0), "map" | "reduce") && self.word(1) != "keys"
    }

    pub fn target_clauses(&mut self, target: &mut Target) -> Parse<()> {
        loop {
            match (self.word(0), self.word(1)) {
                ("temporary", "partition") | ("with", "auto_name") => self.advance(1),
                ("partition", _) if self.dialect.has_partition_columns() => {
                    self.advance(1);
                    target.partitions = self.bracketed_list(Self::partition_value)?;
                }
                ("partition" | "with", _)
                    if *self.peek(1) == Token::LParen && self.dialect != Dialect::ClickHouse =>
                {
                    self.advance(1);
                    self.skip();
                }
                ("if", "not") | ("with", "label") | ("overriding", _) => self.advance(3),
                ("by", "name") => {
                    self.advance(2);
                    target.by_name = true;
                }
                ("replace", "using") => {
                    self.advance(2);
                    self.skip();
                    target.overwrites = true;
                }
                ("replace", "where") => {
                    self.advance(2);
                    self.expr()?;
                    target.overwrites = true;
                }
                ("settings", _) => self.skip_until(|c| c.starts_query(0) || c.word(0) == "format"),
                ("as", "select" | "with") => self.advance(1),
                ("as", _) if *self.peek(1) == Token::LParen => self.advance(1),
                ("as", _) => {
                    self.advance(1);
                    target.alias = Some(self.name()?);
                }
                _ if self.is_at(&Token::LBracket) => self.skip(),
                _ if self.is_at(&Token::LParen)
                    && !self.starts_query(1)
                    && *self.peek(1) != Token::LParen =>
                {
                    target.columns = self.bracketed_list(|c| Ok(c.path()?.last()))?;
                }
                _ if self.dialect == Dialect::Oracle
                    && target.alias.is_none()
                    && !self.starts_query(0) =>
                {
                    let Some(alias) = self.alias()? else {
                        return Ok(());
                    };
                    target.alias = Some(alias);
                }
                _ => return Ok(()),
            }
        }
    }

    pub fn partition_value(&mut self) -> Parse<PartitionFilter> {
        let column = self.name()?;
        let is_static = self.eat_token(&Token::Eq) || self.eat_token(&Token::DoubleEq);
        let value = if is_static {
            let value = self.with_sqlparser(Parser::parse_expr)?;
            // For the functions that it calls.
            Lowering::new(self.hooks).expr(&value)?;
            Some(spelled(&value))
        } else {
            None
        };
        Ok(PartitionFilter {
            column,
            operator: "=".into(),
            value,
        })
    }

    fn inserted_rows(&mut self, target: &mut Target) -> Parse<Query> {
        if self.eat_all(&["default", "values"]) || self.word(0) == "format" {
            self.skip_until(|c| c.word(0) == "returning");
            return Ok(Query::of(Body::Values(Vec::new())));
        }
        if self.eat("set") {
            let assignments = self.assignments()?;
            target.columns = assignments
                .iter()
                .filter_map(|a| Some(a.columns.first()?.last()))
                .collect();
            return Ok(Query::of(Body::Values(vec![
                assignments.into_iter().map(|a| a.value).collect(),
            ])));
        }
        if matches!(
            self.word(0),
            "insert" | "replace" | "upsert" | "update" | "delete" | "merge"
        ) {
            return self.expected("a query");
        }
        self.query()
    }

    fn upsert(&mut self) -> Parse<Option<Upsert>> {
        let mut row_alias = INSERTED_ROW.into();
        if self.dialect.is_mysql_family() && self.eat("as") {
            row_alias = self.name()?;
        }
        if self.eat_all(&["on", "conflict"]) {
            self.skip_until(|c| c.word(0) == "do");
            if self.eat_all(&["do", "nothing"]) {
                return Ok(None);
            }
            self.advance(3);
        } else if !self.eat_all(&["on", "duplicate", "key", "update"]) {
            return Ok(None);
        }
        Ok(Some(Upsert {
            row_alias,
            assignments: self.assignments()?,
            condition: self.where_clause()?,
        }))
    }

    /// Oracle's and Snowflake's `INSERT ALL`: each `INTO` selects from the one query at the end.
    fn insert_all(&mut self) -> Parse<Vec<Insert>> {
        let mut branches: Vec<(Target, Vec<Item>, Option<Expr>)> = Vec::new();
        while matches!(self.word(0), "into" | "when" | "else") {
            let condition = if self.eat("when") {
                Some(self.expr()?)
            } else {
                None
            };
            self.eat_any(&["then", "else"]);
            self.expect("into")?;
            let mut target = Target {
                table: self.table_name()?,
                ..Target::default()
            };
            if self.is_at(&Token::LParen) && !self.starts_query(1) {
                target.columns = self.bracketed_list(Self::name)?;
            }
            let items = if self.eat("values") {
                self.bracketed_list(Self::value)?
            } else {
                vec![Item::star(target.table.span)]
            };
            branches.push((target, items, condition));
        }
        let source = Source::Query(Box::new(self.query()?));
        let from: Rc<[Join]> = Rc::new([Join::of(source)]);
        let insert = |(target, items, condition): (Target, Vec<Item>, Option<Expr>)| {
            let select = Select {
                items,
                from: shared(&from),
                conditions: Vec::from_iter(condition),
                ..Select::default()
            };
            Insert::new(target, Query::of(Body::Select(Box::new(select))))
        };
        Ok(branches.into_iter().map(insert).collect())
    }
}
