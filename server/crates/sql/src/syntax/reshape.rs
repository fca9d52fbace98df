//! Operators that take a whole relation: pivots, pattern matching, and functions of a table.

use catchment_model::Name;
use sqlparser::tokenizer::Token;

use super::ast::{Alias, Expr, Factor, Join, Reshape, Source};
use super::cursor::{Cursor, Parse};
use super::tokens::text_of;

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
        let takes_table =
            |ahead: usize| self.word(ahead) == "table" || self.word(ahead) == "on" && ahead == 2;
        if *self.peek(1) != Token::LParen || !self.group_members(1).any(takes_table) {
            return Ok(None);
        }
        let start = self.span();
        let name = self.name()?;
        let (mut input, mut time, mut arguments) = (Vec::new(), None, Vec::new());
        self.expect_token(&Token::LParen)?;
        while !self.eat_token(&Token::RParen) {
            match self.word(0) {
                _ if *self.peek(1) == Token::RArrow => self.advance(2),
                "table" if *self.peek(1) != Token::LParen => {
                    self.advance(1);
                    input.push(Join::cross(Factor {
                        source: Source::Table(self.table_name()?),
                        alias: Alias::default(),
                    }));
                }
                "table" | "on" => {
                    self.eat("on");
                    input.push(Join::cross(self.factor()?));
                }
                "descriptor" => {
                    self.advance(1);
                    time = self.bracketed_list(Self::path)?.pop();
                }
                "asc" | "desc" => self.advance(1),
                word if word == "nulls" || self.word(1) == "by" => self.advance(2),
                _ if self.is_at(&Token::Comma) => self.advance(1),
                _ => arguments.push(self.expr()?),
            }
        }
        let span = self.since(start);
        let reshape = match time {
            Some(time) if matches!(&*name, "tumble" | "hop" | "cumulate" | "session") => {
                Reshape::TimeWindows { time, span }
            }
            _ => Reshape::Function {
                name,
                arguments,
                span,
            },
        };
        Ok(Some(Source::Reshape(input.into(), Box::new(reshape))))
    }
}
