//! `UPDATE`, `DELETE` and `MERGE`.

use sqlparser::tokenizer::Token;

use super::ast::{
    Action, ActionKind, Assignment, Constraint, Expr, Factor, Item, Join, JoinKind, Modify, Path,
    Returning, Sides, Source, Target,
};
use super::cursor::{Cursor, Parse};
use crate::Dialect;

impl Cursor<'_, '_> {
    pub fn update(&mut self) -> Parse<Modify> {
        self.after_verb();
        let mut modify = Modify {
            from: self.joins()?,
            ..Modify::default()
        };
        if !self.dialect.is_mysql_family() || modify.from.len() == 1 {
            modify
                .targets
                .extend(modify.from.first().map(|join| name_of(&join.factor)));
        }
        self.expect("set")?;
        modify
            .actions
            .push(always(ActionKind::Assign(self.assignments()?)));
        self.modified_rows(modify)
    }

    pub fn delete(&mut self) -> Parse<Modify> {
        self.after_verb();
        self.eat("from");
        let from = self.list(|c| {
            let factor = c.factor()?;
            if c.eat_token(&Token::Period) {
                c.expect_token(&Token::Mul)?;
            }
            Ok(Join::cross(factor))
        })?;
        let targets = from.iter().map(|join| name_of(&join.factor)).collect();
        self.modified_rows(Modify {
            targets,
            from,
            actions: vec![always(ActionKind::Delete)],
            ..Modify::default()
        })
    }

    fn after_verb(&mut self) {
        self.advance(1);
        while self.eat_any(&["low_priority", "quick", "ignore"]) {}
        if self.word(0) == "top" && *self.peek(1) == Token::LParen {
            self.advance(1);
            self.skip();
        }
    }

    /// The clauses that choose the rows.
    pub fn modified_rows(&mut self, mut modify: Modify) -> Parse<Modify> {
        self.returning(&mut modify.returning)?;
        if self.eat_any(&["from", "using"]) {
            let joins = self.joins()?;
            // In `UPDATE w SET … FROM wallet w` the first name only points into the second list.
            let points_into_joins =
                |join: &Join| match (&join.factor.source, &join.factor.alias.name) {
                    (Source::Table(name), None) => mentions(&joins, name, self.dialect),
                    _ => false,
                };
            modify.from.retain(|join| !points_into_joins(join));
            modify.from.extend(joins);
        }
        modify.conditions.extend(self.where_clause()?);
        self.query_tail(&mut modify.conditions)?;
        self.returning(&mut modify.returning)?;
        Ok(modify)
    }

    pub fn where_clause(&mut self) -> Parse<Option<Expr>> {
        if self.eat("where") {
            self.expr().map(Some)
        } else {
            Ok(None)
        }
    }

    /// Engines put the clause in different places, so it is looked for in each.
    pub fn returning(&mut self, returning: &mut Returning) -> Parse<()> {
        while self.eat_any(&["returning", "output"]) {
            let items = self.items()?;
            if returning.into.is_none() {
                returning.items = items;
            }
            if self.dialect == Dialect::TSql && self.eat("into") {
                let mut target = Target {
                    table: self.table_name()?,
                    ..Target::default()
                };
                self.target_clauses(&mut target)?;
                returning.into = Some(Box::new(target));
            } else if self.eat("into") {
                self.skip_until(|_| false);
            }
        }
        Ok(())
    }

    pub fn assignments(&mut self) -> Parse<Vec<Assignment>> {
        self.list(|c| {
            let columns = c.one_or_list(Self::path)?;
            let is_compound = matches!(
                c.peek(0),
                Token::Plus | Token::Minus | Token::Mul | Token::Div | Token::Mod
            );
            c.advance(usize::from(is_compound));
            c.expect_token(&Token::Eq)?;
            if columns.len() > 1 {
                c.eat("row");
            }
            let start = if is_compound {
                columns[0].span
            } else {
                c.span()
            };
            let mut value = c.expr()?;
            if is_compound {
                value = Expr::Operation(vec![Expr::Column(columns[0].clone()), value]);
            }
            Ok(Assignment {
                columns,
                value: Item::value(value, c.since(start)),
            })
        })
    }

    pub fn merge(&mut self) -> Parse<Modify> {
        self.after_verb();
        self.eat_all(&["with", "schema", "evolution"]);
        self.eat("into");
        let target = self.factor()?;
        let mut modify = Modify {
            is_merge: true,
            targets: vec![name_of(&target)],
            ..Modify::default()
        };
        self.expect("using")?;
        let source = self.factor()?;
        self.expect("on")?;
        let constraint = Constraint::On(self.expr()?);
        modify.from = vec![
            Join::cross(target),
            Join {
                kind: JoinKind::Full,
                factor: source,
                constraint,
            },
        ];
        while self.eat("when") {
            modify.actions.extend(self.merge_action()?);
        }
        self.returning(&mut modify.returning)?;
        Ok(modify)
    }

    fn merge_action(&mut self) -> Parse<Option<Action>> {
        let is_matched = !self.eat("not");
        self.expect("matched")?;
        let sees = match () {
            () if is_matched => Sides::Both,
            () if self.eat_all(&["by", "source"]) => Sides::Target,
            () => Sides::Source,
        };
        self.eat_all(&["by", "target"]);
        let mut conditions = if self.eat("and") {
            vec![self.expr()?]
        } else {
            Vec::new()
        };
        self.expect("then")?;
        let start = self.span();
        let kind = if self.eat_all(&["do", "nothing"]) {
            return Ok(None);
        } else if self.eat("delete") {
            ActionKind::Delete
        } else if self.eat("insert") {
            self.merge_insert()?
        } else {
            self.expect("update")?;
            self.eat("set");
            if self.eat_token(&Token::Mul) || self.eat_all(&["all", "by", "name"]) {
                ActionKind::CopyByName(self.since(start))
            } else {
                ActionKind::Assign(self.assignments()?)
            }
        };
        // Oracle puts conditions after the action.
        conditions.extend(self.where_clause()?);
        if self.is_at_words(&["delete", "where"]) {
            self.advance(1);
            conditions.extend(self.where_clause()?);
        }
        Ok(Some(Action {
            sees,
            conditions,
            kind,
        }))
    }

    fn merge_insert(&mut self) -> Parse<ActionKind> {
        let start = self.span();
        if self.eat_token(&Token::Mul) || self.eat_all(&["all", "by", "name"]) {
            return Ok(ActionKind::CopyByName(start));
        }
        let columns = if self.is_at(&Token::LParen) {
            self.bracketed_list(|c| Ok(c.path()?.last()))?
        } else {
            Vec::new()
        };
        if self.eat("row") {
            return Ok(ActionKind::Insert(
                columns,
                vec![Item::star(self.since(start))],
            ));
        }
        self.expect("values")?;
        Ok(ActionKind::Insert(
            columns,
            self.bracketed_list(Self::value)?,
        ))
    }
}

pub fn always(kind: ActionKind) -> Action {
    Action {
        sees: Sides::Both,
        conditions: Vec::new(),
        kind,
    }
}

/// What a statement calls a relation that it changes.
fn name_of(factor: &Factor) -> Path {
    match (&factor.alias.name, &factor.source) {
        (None, Source::Table(table)) => table.clone(),
        (alias, _) => Path {
            parts: [alias.clone().unwrap_or_default()].into_iter().collect(),
            ..Path::default()
        },
    }
}

fn mentions(joins: &[Join], name: &Path, dialect: Dialect) -> bool {
    joins.iter().any(
        |join| match (&join.factor.source, &join.factor.alias.name) {
            (_, Some(alias)) if name.parts[..] == [alias.clone()] => true,
            (Source::Table(table), alias) => {
                (alias.is_none() || dialect == Dialect::TSql) && table.parts.ends_with(&name.parts)
            }
            (Source::Joins(inner), _) => mentions(inner, name, dialect),
            _ => false,
        },
    )
}
