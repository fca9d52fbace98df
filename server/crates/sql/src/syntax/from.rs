//! `FROM` and its joins.

use sqlparser::tokenizer::Token;

use super::ast::{Alias, Constraint, Expr, Factor, Join, JoinKind, Source};
use super::cursor::{Cursor, Parse};
use crate::problem::Span;
use crate::{Dialect, limits};

impl Cursor<'_, '_> {
    pub fn joins(&mut self) -> Parse<Vec<Join>> {
        if self.eat("uniquejoin") {
            return self.unique_join();
        }
        let first = Join::cross(self.factor()?);
        self.more_joins(vec![first])
    }

    pub fn more_joins(&mut self, mut joins: Vec<Join>) -> Parse<Vec<Join>> {
        let mut reshapes = 0;
        loop {
            let (operator, is_cross) = (self.span(), self.word(0) == "cross");
            if self.dialect == Dialect::Snowflake
                && self.is_at(&Token::Comma)
                && self.word(1) == "where"
            {
                self.advance(1);
            } else if self.eat_token(&Token::Comma) {
                let factor = self.factor()?;
                // Hive takes `FROM a, b ON …`.
                let constraint = if self.dialect == Dialect::Hive {
                    self.constraint(operator)?
                } else {
                    Constraint::Missing(operator)
                };
                joins.push(Join {
                    kind: JoinKind::Inner,
                    factor,
                    constraint,
                });
            } else if self.is_at_words(&["lateral", "view"]) {
                joins.push(self.lateral_view()?);
            } else if self.eat_all(&["array", "join"]) || self.eat_all(&["left", "array", "join"]) {
                joins.extend(self.list(Self::array_join)?.into_iter().flatten());
            } else if let Some((kind, is_natural, is_lateral)) = self.join_operator() {
                let factor = if is_lateral {
                    self.lateral_factor()?
                } else {
                    self.factor()?
                };
                let constraint = if is_natural {
                    Constraint::Natural
                } else {
                    match self.constraint(operator)? {
                        Constraint::Missing(_) if is_cross => Constraint::None,
                        constraint => constraint,
                    }
                };
                joins.push(Join {
                    kind,
                    factor,
                    constraint,
                });
            } else if self.word(0) == "on" && self.has_open_join(&joins) {
                self.late_constraint(&mut joins)?;
            } else if let Some(reshape) = self.reshape()? {
                reshapes += 1;
                if reshapes > limits::NESTING {
                    return Err(self.hooks.refuse(limits::NESTING, "pivots in a row"));
                }
                // Spark reshapes all that came before; the others, the last relation.
                let input = joins.split_off(if self.dialect == Dialect::Spark {
                    0
                } else {
                    joins.len() - 1
                });
                let source = Source::Reshape(input.into(), Box::new(reshape));
                joins.push(Join::cross(Factor {
                    source,
                    alias: self.table_alias()?,
                }));
            } else {
                return Ok(joins);
            }
        }
    }

    /// `a JOIN b JOIN c ON … ON …`, and not an upsert's or a merge's `ON`.
    fn has_open_join(&self, joins: &[Join]) -> bool {
        !matches!(self.word(1), "duplicate" | "conflict")
            && joins[1..]
                .iter()
                .any(|join| matches!(join.constraint, Constraint::None | Constraint::Missing(_)))
    }

    fn late_constraint(&mut self, joins: &mut [Join]) -> Parse<()> {
        let (Constraint::On(late), Some((last, earlier))) =
            (self.constraint(self.span())?, joins.split_last_mut())
        else {
            return Ok(());
        };
        let is_open = |join: &&mut Join| matches!(join.constraint, Constraint::Missing(_));
        if let Some(open) = earlier.iter_mut().rev().find(is_open) {
            open.constraint = Constraint::None;
        }
        last.constraint = match std::mem::replace(&mut last.constraint, Constraint::None) {
            Constraint::On(Expr::And(mut all)) => {
                all.push(late);
                Constraint::On(Expr::And(all))
            }
            Constraint::On(first) => Constraint::On(Expr::And(vec![first, late])),
            _ => Constraint::On(late),
        };
        Ok(())
    }

    /// The kind of join, and whether it is natural and whether it is lateral.
    fn join_operator(&mut self) -> Option<(JoinKind, bool, bool)> {
        let (mut kind, mut is_natural) = (JoinKind::Inner, false);
        for ahead in 0..6 {
            match self.word(ahead) {
                "left" => {
                    kind = if kind == JoinKind::LeftOnly {
                        kind
                    } else {
                        JoinKind::Left
                    }
                }
                "right" => kind = JoinKind::Right,
                "full" => kind = JoinKind::Full,
                // ClickHouse's still show the other side's columns.
                "semi" | "anti" if self.dialect == Dialect::ClickHouse => {}
                "semi" | "anti" => {
                    kind = if kind == JoinKind::Right {
                        JoinKind::RightOnly
                    } else {
                        JoinKind::LeftOnly
                    }
                }
                "natural" => is_natural = true,
                "inner" | "outer" | "cross" | "global" | "any" | "all" | "asof" | "hash"
                | "loop" | "remote" | "directed" | "paste" => {}
                "merge" if ahead > 0 => {}
                word @ ("join" | "straight_join" | "apply") => {
                    let is_lateral = word == "apply";
                    self.advance(ahead + 1);
                    if self.is_at(&Token::LBracket) {
                        self.skip();
                    }
                    return Some((kind, is_natural, is_lateral));
                }
                _ => break,
            }
        }
        None
    }

    fn constraint(&mut self, operator: Span) -> Parse<Constraint> {
        let mut conditions = Vec::new();
        if self.eat("match_condition") {
            conditions.push(self.in_brackets(Self::expr)?);
        }
        if self.word(0) == "using"
            && (*self.peek(1) == Token::LParen || self.dialect == Dialect::ClickHouse)
        {
            self.advance(1);
            let keys = if self.is_at(&Token::LParen) {
                self.bracketed_list(Self::path)?
            } else {
                self.list(Self::path)?
            };
            return Ok(Constraint::Using(keys));
        }
        if !matches!(self.word(1), "duplicate" | "conflict") && self.eat("on") {
            conditions.push(self.expr()?);
        }
        Ok(if conditions.is_empty() {
            Constraint::Missing(operator)
        } else {
            Constraint::On(Expr::And(conditions))
        })
    }

    fn unique_join(&mut self) -> Parse<Vec<Join>> {
        self.list(|c| {
            c.eat("preserve");
            let source = Source::Table(c.table_name()?);
            let factor = Factor {
                source,
                alias: Alias {
                    name: c.alias()?,
                    columns: Vec::new(),
                },
            };
            let keys = Expr::Tuple(c.bracketed_list(Self::expr)?);
            Ok(Join {
                kind: JoinKind::Full,
                factor,
                constraint: Constraint::On(keys),
            })
        })
    }
}
