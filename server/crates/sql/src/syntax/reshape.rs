//! Operators that take a whole relation: pivots, pattern matching, and functions of a table.

use catchment_model::Name;
use sqlparser::tokenizer::Token;

use super::ast::{Body, Expr, Item, ItemKind, Join, Path, Query, Reshape, Select, Source, Star};
use super::cursor::{Cursor, Parse};
use super::tokens::text_of;
use crate::Dialect;

impl Cursor<'_, '_> {
    pub fn reshape(&mut self) -> Parse<Option<Reshape>> {
        let inner = match self.word(0) {
            "pivot" => Self::pivot,
            "unpivot" => Self::unpivot,
            "match_recognize" => Self::match_recognize,
            _ => return Ok(None),
        };
        self.advance(if self.word(2) == "nulls" { 3 } else { 1 });
        self.in_brackets(inner).map(Some)
    }

    fn pivot(&mut self) -> Parse<Reshape> {
        let aggregates = self.list(Self::aliased_value)?;
        self.expect("for")?;
        let keys = self.one_or_list(|c| c.path().map(Expr::Column))?;
        self.expect("in")?;
        let values = if self.word(1) == "any" || self.starts_query(1) {
            Vec::new()
        } else {
            self.bracketed_list(Self::pivot_value)?
        };
        self.skip_until(|_| false);
        Ok(Reshape::Pivot {
            aggregates,
            keys,
            values,
        })
    }

    fn pivot_value(&mut self) -> Parse<Name> {
        let spelled = match self.peek(0) {
            Token::Word(word) => word.value.clone(),
            // There the quotes are part of the column's name.
            other if matches!(self.dialect, Dialect::Snowflake | Dialect::Oracle) => {
                other.to_string().to_lowercase()
            }
            other => text_of(other).map_or_else(|| other.to_string(), str::to_lowercase),
        };
        self.expr()?;
        Ok(self.alias()?.unwrap_or(spelled.into()))
    }

    fn unpivot(&mut self) -> Parse<Reshape> {
        let start = self.span();
        let values = self.one_or_list(Self::name)?;
        self.expect("for")?;
        let label = self.name()?;
        self.expect("in")?;
        let groups = self.bracketed_list(|c| {
            let columns = c.one_or_list(Self::path)?;
            c.skip_until(|c| c.is_at(&Token::Comma));
            Ok(columns)
        })?;
        Ok(Reshape::Unpivot {
            values,
            label,
            groups,
            span: self.since(start),
        })
    }

    fn match_recognize(&mut self) -> Parse<Reshape> {
        let (mut partition_by, mut conditions, mut measures) = (Vec::new(), Vec::new(), Vec::new());
        let mut keeps_columns = false;
        while !matches!(self.peek(0), Token::RParen | Token::EOF) {
            if self.eat_all(&["partition", "by"]) {
                partition_by = self.list(Self::value)?;
            } else if self.eat_all(&["order", "by"]) {
                conditions.extend(self.sort_keys()?);
            } else if self.eat("measures") {
                measures = self.list(|c| {
                    c.eat_any(&["running", "final"]);
                    c.aliased_value()
                })?;
            } else if self.eat("define") {
                conditions.extend(self.list(|c| {
                    c.advance(2);
                    c.expr()
                })?);
            } else {
                keeps_columns |= self.is_at_words(&["all", "rows"]);
                self.skip();
            }
        }
        Ok(Reshape::MatchRecognize {
            partition_by,
            conditions,
            measures,
            keeps_columns,
        })
    }

    /// `TUMBLE(TABLE t, DESCRIPTOR(ts), …)`, `f(input => TABLE(t))` or Hive's `noop(ON t …)`.
    pub fn function_of_table(&mut self) -> Parse<Option<Source>> {
        let open = if *self.peek(1) == Token::Period { 3 } else { 1 };
        let takes_table = |ahead: usize| {
            self.word(ahead) == "table"
                || matches!(self.word(ahead), "on" | "model")
                    && ahead == open + 1
                    && *self.peek(ahead + 1) != Token::Comma
        };
        if *self.peek(open) != Token::LParen || !self.group_members(open).any(takes_table) {
            return Ok(None);
        }
        let start = self.span();
        let name: Name = self.path()?.parts.join(".").into();
        let (mut input, mut columns, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        self.expect_token(&Token::LParen)?;
        while !self.eat_token(&Token::RParen) {
            match self.word(0) {
                _ if *self.peek(1) == Token::RArrow => self.advance(2),
                "table" if *self.peek(1) != Token::LParen => {
                    self.advance(1);
                    input.push(Join::of(Source::Table(self.table_name()?)));
                }
                "model" => {
                    self.advance(1);
                    self.table_name()?;
                }
                "" if self.is_at(&Token::LParen) && self.starts_query(1) => {
                    input.push(Join::cross(self.factor()?))
                }
                "table" | "on" => {
                    self.eat("on");
                    input.push(Join::cross(self.factor()?));
                }
                "descriptor" => {
                    self.advance(1);
                    columns = self.bracketed_list(Self::path)?;
                }
                "asc" | "desc" => self.advance(1),
                word if word == "nulls" || self.word(1) == "by" => self.advance(2),
                _ if self.is_at(&Token::Comma) => self.advance(1),
                _ => arguments.push(self.expr()?),
            }
        }
        let span = self.since(start);
        if name == "exclude_columns" {
            let star = Star {
                except: columns.iter().map(Path::last).collect(),
                ..Star::default()
            };
            let items = vec![Item {
                kind: ItemKind::Star(Box::new(star)),
                span,
            }];
            let select = Select {
                items,
                from: input,
                ..Select::default()
            };
            return Ok(Some(Source::Query(Box::new(Query::of(Body::Select(
                Box::new(select),
            ))))));
        }
        let reshape = match columns.pop() {
            Some(time) if matches!(&*name, "tumble" | "hop" | "cumulate" | "session") => {
                Reshape::TimeWindows { time, span }
            }
            _ => {
                self.hooks.calls.borrow_mut().push((start, name.clone()));
                Reshape::Function {
                    name,
                    arguments,
                    span,
                }
            }
        };
        Ok(Some(Source::Reshape(input.into(), Box::new(reshape))))
    }
}
