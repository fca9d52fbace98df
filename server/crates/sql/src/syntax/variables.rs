//! `DECLARE` and `SET`, where they give a variable a value or choose the schema.

use catchment_model::Name;
use sqlparser::tokenizer::Token;

use super::ast::{Body, Expr, Item, Query, Statement};
use super::cursor::{Cursor, Parse};

impl Cursor<'_, '_> {
    pub fn assignment(&mut self) -> Parse<Statement> {
        let is_declaration = self.word(0) == "declare";
        self.advance(1);
        self.eat_all(&["or", "replace"]);
        self.eat_any(&["var", "variable", "session", "local"]);
        if !is_declaration && self.eat_any(&["search_path", "schema", "current_schema"]) {
            self.advance(usize::from(self.word(0) == "to" || self.is_at(&Token::Eq)));
            return self.first_schema();
        }
        if self.is_at(&Token::LParen) && self.starts_query(self.after_group(0) + 1) {
            let names = self.bracketed_list(Self::variable_name)?;
            self.advance(1);
            return Ok(Statement::Assign(names, self.query()?));
        }
        let (mut names, mut values) = (Vec::new(), Vec::new());
        while matches!(self.peek(0), Token::Word(_)) {
            let name = self.variable_name()?;
            let is_at_value = |c: &Self| {
                matches!(c.peek(0), Token::Eq | Token::Assignment) || c.word(0) == "default"
            };
            self.skip_until(|c| {
                is_at_value(c)
                    || c.is_at(&Token::Comma)
                    || c.is_at_next_statement()
                    || c.starts_query(0)
            });
            // A setting's value need not be an expression.
            let value = if is_at_value(self) {
                self.advance(1);
                self.value_if_any()?
            } else {
                None
            };
            names.push(name);
            values.push(value.unwrap_or(Item::value(Expr::Constant, self.span())));
            if !self.eat_token(&Token::Comma) {
                break;
            }
        }
        if !self.is_at_next_statement() {
            self.inert();
        }
        Ok(Statement::Assign(
            names,
            Query::of(Body::Values(vec![values])),
        ))
    }

    fn value_if_any(&mut self) -> Parse<Option<Item>> {
        let is_setting =
            matches!(self.peek(1), Token::EOF | Token::Comma) && !self.word(0).starts_with('@');
        if is_setting {
            self.advance(1);
            return Ok(None);
        }
        self.value().map(Some)
    }

    pub fn variable_name(&mut self) -> Parse<Name> {
        self.eat_token(&Token::Colon);
        Ok(self.path()?.last())
    }

    fn first_schema(&mut self) -> Parse<Statement> {
        let schemas = self.list(Self::table_name)?;
        let first = schemas.into_iter().find(|schema| {
            !matches!(
                &*schema.last(),
                "$user" | "pg_catalog" | "pg_temp" | "default" | ""
            )
        });
        Ok(first.map_or(Statement::Inert, Statement::Use))
    }
}
