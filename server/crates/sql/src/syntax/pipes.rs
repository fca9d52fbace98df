//! Spark's and BigQuery's `query |> operator`, as the nested selects that it stands for.

use sqlparser::tokenizer::Token;

use super::ast::{Body, Expr, Factor, Item, ItemKind, Join, Query, Select, Source, Star};
use super::cursor::{Cursor, Parse};
use crate::limits;
use crate::problem::Span;

pub const PIPE: Token = Token::VerticalBarRightAngleBracket;

impl Cursor<'_, '_> {
    pub fn pipes(&mut self, mut query: Query) -> Parse<Query> {
        while self.eat_token(&PIPE) {
            self.hooks.pipes.update(|count| count + 1);
            if self.hooks.pipes.get() > limits::NESTING {
                return Err(self.hooks.refuse(limits::NESTING, "pipe operators"));
            }
            let span = self.span();
            query = Query::of(if self.is_at_set_operator() {
                self.more_set_operations(Body::Nested(Box::new(query)), &[].into())?
            } else {
                Body::Select(Box::new(self.pipe_operator(all_of(query, span))?))
            });
        }
        Ok(query)
    }

    /// `select` gives all columns of the operator's input.
    fn pipe_operator(&mut self, mut select: Select) -> Parse<Select> {
        let span = self.span();
        let mut star = Star::default();
        if self.word(0) == "select" {
            let chosen = self.select()?;
            return Ok(Select {
                from: select.from,
                conditions: select.conditions,
                ..chosen
            });
        } else if self.eat("aggregate") {
            return self.aggregate(select);
        } else if self.eat("where") {
            select.conditions.push(self.expr()?);
        } else if self.eat_any(&["extend", "window"]) {
            select.items.extend(self.items()?);
        } else if self.eat("set") {
            let replacement = |(column, value): (&super::ast::Path, Item)| match value.kind {
                ItemKind::Value(expr, _) => Item {
                    kind: ItemKind::Value(expr, Some(column.last())),
                    ..value
                },
                _ => value,
            };
            let assignments = self.assignments()?.into_iter();
            star.replace = assignments
                .filter_map(|set| Some(replacement((set.columns.first()?, set.value))))
                .collect();
        } else if self.eat("drop") {
            star.except = self.list(Self::name)?;
        } else if self.eat("rename") {
            star.rename = self.list(|c| Ok((c.name()?, c.alias()?.unwrap_or_default())))?;
        } else if self.word(0) == "as" {
            let source = Source::Query(Box::new(Query::of(Body::Select(Box::new(select)))));
            let from = vec![Join::cross(Factor {
                source,
                alias: self.table_alias()?,
            })];
            select = Select::all_of(from, span);
        } else if !self.eat("distinct") {
            let start = self.index();
            self.table_modifiers()?;
            self.query_tail(&mut select.order_by)?;
            select.from = self.more_joins(select.from)?;
            if self.index() == start {
                return self.expected("a pipe operator");
            }
        }
        select.items[0] = Item {
            kind: ItemKind::Star(Box::new(star)),
            span,
        };
        Ok(select)
    }

    /// The keys come first in its result.
    fn aggregate(&mut self, mut select: Select) -> Parse<Select> {
        let value = |c: &mut Self| {
            let item = c.aliased_value()?;
            c.eat_any(&["asc", "desc"]);
            Ok(item)
        };
        let aggregates = if self.word(0) == "group" {
            Vec::new()
        } else {
            self.list(value)?
        };
        select.items.clear();
        if self.eat("group") {
            self.eat_all(&["and", "order"]);
            self.expect("by")?;
            select.items = self.list(value)?;
        }
        select.group_by = (1..).take(select.items.len()).map(Expr::Integer).collect();
        select.items.extend(aggregates);
        Ok(select)
    }
}

/// `SELECT * FROM (query)`. A query that already is no more keeps its relations' names in reach.
fn all_of(query: Query, span: Span) -> Select {
    let is_plain = |select: &Select| {
        matches!(&select.items[..], [Item { kind: ItemKind::Star(star), .. }] if star.is_plain())
            && select.keyword == Span::default()
    };
    match query.body {
        Body::Select(select) if is_plain(&select) => *select,
        _ => Select::all_of(vec![Join::of(Source::Query(Box::new(query)))], span),
    }
}
