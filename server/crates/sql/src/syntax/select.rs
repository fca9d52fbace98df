//! One `SELECT`: its items and clauses.

use std::rc::Rc;

use catchment_model::Name;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::ast::{Body, Expr, Item, ItemKind, Join, Path, Select, Source, Star, Target, Window};
use super::cursor::{Cursor, Parse};
use super::lower::Lowering;
use super::tokens::word_of;
use super::words;
use crate::Dialect;
use crate::problem::Span;

impl Cursor<'_, '_> {
    pub fn select(&mut self) -> Parse<Select> {
        self.select_from(Vec::new())
    }

    /// A select whose `FROM` came before it.
    pub fn select_from(&mut self, from: Vec<Join>) -> Parse<Select> {
        let outer_aliases = self.hooks.inner_aliases.take();
        let mut select = Select {
            from,
            keyword: self.span(),
            ..Select::default()
        };
        if self.eat_any(&["map", "reduce"]) {
            let start = self.span();
            let arguments = self.list(Self::script_argument)?;
            select.items.push(self.script(arguments, start)?);
        } else {
            self.expect("select")?;
            self.select_modifiers(&mut select)?;
            select.items = self.items()?;
        }
        self.select_clauses(&mut select)?;
        select.inner_aliases = self.hooks.inner_aliases.replace(outer_aliases);
        Ok(select)
    }

    /// Hive's `FROM t SELECT …` and `FROM t INSERT … INSERT …`.
    pub fn starting_with_from(&mut self) -> Parse<Body> {
        self.advance(1);
        let from = self.joins()?;
        if self.dialect != Dialect::Hive
            && (self.is_at(&super::pipes::PIPE)
                || matches!(self.peek(0), Token::EOF | Token::RParen))
        {
            return Ok(Body::Select(Box::new(Select::all_of(from, self.span()))));
        }
        if self.word(0) != "insert" {
            return Ok(Body::Select(Box::new(self.select_from(from)?)));
        }
        let from: Rc<[Join]> = from.into();
        let mut inserts = Vec::new();
        while self.word(0) == "insert" {
            inserts.push(self.insert_branch(shared(&from))?);
        }
        Ok(Body::Insert(inserts))
    }

    fn select_modifiers(&mut self, select: &mut Select) -> Parse<()> {
        loop {
            match self.word(0) {
                "distinct" if self.word(1) == "on" => {
                    self.advance(2);
                    select.group_by = self.bracketed_list(Self::expr)?;
                }
                "top"
                    if matches!(self.peek(1), Token::Number(..))
                        || *self.peek(1) == Token::LParen && self.dialect == Dialect::TSql =>
                {
                    self.advance(1);
                    self.skip();
                    self.eat("percent");
                    self.eat_all(&["with", "ties"]);
                }
                "as" if matches!(self.word(1), "struct" | "value") => {
                    select.is_of_value = self.word(1) == "value";
                    self.advance(2)
                }
                "all"
                | "distinct"
                | "distinctrow"
                | "straight_join"
                | "high_priority"
                | "sql_no_cache"
                | "sql_cache"
                | "sql_calc_found_rows"
                | "sql_big_result"
                | "sql_small_result"
                | "sql_buffer_result" => self.advance(1),
                "unique" if self.dialect == Dialect::Oracle => self.advance(1),
                _ => return Ok(()),
            }
        }
    }

    pub fn items(&mut self) -> Parse<Vec<Item>> {
        let allows_last_comma = matches!(
            self.dialect,
            Dialect::BigQuery | Dialect::Snowflake | Dialect::ClickHouse
        );
        let mut items = vec![self.item()?];
        while self.eat_token(&Token::Comma) && !(allows_last_comma && self.word(0) == "from") {
            items.push(self.item()?);
        }
        Ok(items)
    }

    fn item(&mut self) -> Parse<Item> {
        let start = self.span();
        if let Some(star) = self.star()? {
            return Ok(Item {
                kind: ItemKind::Star(Box::new(star)),
                span: self.since(start),
            });
        }
        if self.word(0) == "transform"
            && matches!(
                self.word(self.after_group(1)),
                "using" | "row" | "recordwriter"
            )
        {
            self.advance(1);
            let arguments = self.bracketed_list(Self::script_argument)?;
            return self.script(arguments, start);
        }
        if self.dialect == Dialect::TSql && *self.peek(1) == Token::Eq {
            let alias = self.name()?;
            if alias.starts_with('@') {
                self.hooks.assigned.borrow_mut().push(alias.clone());
            }
            self.advance(1);
            let start = self.span();
            return Ok(Item {
                kind: ItemKind::Value(self.expr()?, Some(alias)),
                span: self.since(start),
            });
        }
        let first = self.index();
        let expr = self.expr()?;
        let span = self.since(start);
        let kind = if self.word(0) == "as" && *self.peek(1) == Token::LParen {
            self.advance(1);
            ItemKind::Generator(expr, self.bracketed_list(Self::name)?)
        } else if self.is_at(&Token::Period) && *self.peek(1) == Token::Mul {
            self.advance(2);
            ItemKind::Generator(expr, Vec::new())
        } else {
            // In `a + 1 days` the unit may as well be the alias, and is a better name than none.
            let unit = word_of(self.previous());
            let unit = (self.index() > first + 2
                && words::is_time_unit(unit)
                && !matches!(expr, Expr::Column(_)))
            .then(|| Name::new(unit));
            let string_alias = self.is_at_text(0).then(|| self.name()).transpose()?;
            ItemKind::Value(
                expr,
                string_alias
                    .map_or_else(|| self.alias(), |name| Ok(Some(name)))?
                    .or(unit),
            )
        };
        Ok(Item { kind, span })
    }

    /// `*`, `t.*`, `` `(dt)?+.+` `` or `COLUMNS('pattern')`, with what follows it.
    fn star(&mut self) -> Parse<Option<Star>> {
        let mut ahead = 0;
        while matches!(self.peek(ahead), Token::Word(_)) && *self.peek(ahead + 1) == Token::Period {
            ahead += 2;
        }
        let pattern = match self.peek(ahead) {
            Token::Mul => None,
            Token::Word(word)
                if word.quote_style == Some('`')
                    && self.dialect.is_hive_family()
                    && is_pattern(&word.value)
                    && (*self.peek(ahead + 1) == Token::Comma
                        || self.word(ahead + 1) == "from") =>
            {
                Some(Name::new(&word.value))
            }
            _ if self.dialect == Dialect::ClickHouse
                && self.word(0) == "columns"
                && self.is_at_text(2) =>
            {
                self.advance(2);
                Some(format!(".*(?:{}).*", self.text()?).into())
            }
            _ => return Ok(None),
        };
        let qualifier = self.qualifier(ahead / 2)?;
        self.advance(1);
        let mut star = Star {
            qualifier,
            pattern,
            ..Star::default()
        };
        self.star_modifiers(&mut star)?;
        Ok(Some(star))
    }

    fn qualifier(&mut self, parts: usize) -> Parse<Path> {
        let mut qualifier = Path {
            span: self.span(),
            ..Path::default()
        };
        for _ in 0..parts {
            qualifier.parts.push(self.name()?);
            self.advance(1);
        }
        Ok(qualifier)
    }

    fn star_modifiers(&mut self, star: &mut Star) -> Parse<()> {
        loop {
            match self.word(0) {
                "except" | "exclude"
                    if !self.starts_query(1) && !matches!(self.word(1), "all" | "distinct") =>
                {
                    self.advance(1);
                    // Leaving out a struct's field leaves its column in.
                    let left_out = self.one_or_list(Self::path)?.into_iter();
                    star.except.extend(
                        left_out
                            .filter(|path| path.parts.len() <= 2)
                            .map(|path| path.parts.join(".").into()),
                    );
                }
                "replace" => {
                    self.advance(1);
                    star.replace = self.one_or_list(Self::aliased_value)?;
                }
                "rename" => {
                    self.advance(1);
                    star.rename =
                        self.one_or_list(|c| Ok((c.name()?, c.alias()?.unwrap_or_default())))?;
                }
                "as" if *self.peek(1) == Token::LParen => {
                    self.advance(1);
                    star.names = self.bracketed_list(Self::name)?;
                }
                "apply" => {
                    self.advance(1);
                    self.skip();
                    star.is_transformed = true;
                }
                "ilike" => {
                    self.advance(1);
                    let like = fancy_regex::escape(&self.text()?.to_lowercase())
                        .replace('%', ".*")
                        .replace('_', ".");
                    star.pattern = Some(like.into());
                }
                _ => return Ok(()),
            }
        }
    }

    fn script_argument(&mut self) -> Parse<Expr> {
        if let Some(star) = self.star()? {
            return Ok(Expr::Star(star.qualifier));
        }
        let argument = self.expr()?;
        if self.word(0) != "row" {
            self.alias()?;
        }
        Ok(argument)
    }

    /// What follows the arguments of `TRANSFORM`, `MAP` or `REDUCE`.
    fn script(&mut self, arguments: Vec<Expr>, start: Span) -> Parse<Item> {
        self.skip_until(|c| c.word(0) == "using");
        self.expect("using")?;
        self.text()?;
        let span = self.since(start);
        let column = |c: &mut Self| {
            let name = c.name()?;
            if words::is_type(c.word(0)) && c.word(1) != "format" {
                c.data_type()?;
            }
            Ok(name)
        };
        let names = match self.eat("as") {
            true if self.is_at(&Token::LParen) => self.bracketed_list(column)?,
            true => self.list(column)?,
            false => vec!["key".into(), "value".into()],
        };
        if matches!(self.word(0), "row" | "recordreader") {
            self.skip_until(|c| {
                matches!(c.word(0), "from" | "where" | "insert" | "union" | "limit")
                    || c.word(1) == "by" && c.word(0) != "terminated" && c.word(0) != "escaped"
            });
        }
        Ok(Item {
            kind: ItemKind::Script(arguments, names),
            span,
        })
    }

    /// Engines differ on the order of clauses, and it changes no lineage.
    fn select_clauses(&mut self, select: &mut Select) -> Parse<()> {
        loop {
            match self.word(0) {
                "into" if select.into.is_none() => select.into = self.select_target()?,
                "from" if select.from.is_empty() => {
                    self.advance(1);
                    select.from = self.joins()?;
                }
                "lateral" => select.from.push(self.lateral_view()?),
                "where" | "prewhere"
                    if select.conditions.is_empty() || self.dialect == Dialect::ClickHouse =>
                {
                    self.advance(1);
                    select.conditions.push(self.expr()?);
                }
                "start" | "connect" => {
                    self.advance(2);
                    self.eat("nocycle");
                    select.late_conditions.push(self.expr()?);
                }
                "group" => self.group_by(&mut select.group_by)?,
                "having" | "qualify" => {
                    self.advance(1);
                    select.late_conditions.push(self.expr()?);
                }
                "window" => {
                    self.advance(1);
                    select.windows = self.list(Self::named_window)?;
                }
                "order" | "sort" | "cluster" | "distribute" | "limit" => {
                    self.query_tail(&mut select.order_by)?
                }
                _ => return Ok(()),
            }
        }
    }

    /// None where rows go to variables.
    fn select_target(&mut self) -> Parse<Option<Box<Target>>> {
        self.advance(1);
        let mut target = Target::default();
        if self.eat_any(&["outfile", "dumpfile"]) {
            target.directory = Some(self.text()?);
            self.skip_until(|c| c.word(0) == "from");
        } else if matches!(self.dialect, Dialect::TSql | Dialect::Postgres) {
            target.is_temporary = self.eat_any(&["temp", "temporary"]);
            self.eat("unlogged");
            self.eat("table");
            target.table = self.table_name()?;
        } else {
            let variables = self.list(Self::variable_name)?;
            self.hooks.assigned.replace(variables);
            return Ok(None);
        }
        Ok(Some(Box::new(target)))
    }

    fn group_by(&mut self, keys: &mut Vec<Expr>) -> Parse<()> {
        self.advance(1);
        self.expect("by")?;
        if self.word(0) == "all" && !matches!(self.word(1), "rollup" | "cube" | "grouping") {
            self.advance(1);
            return Ok(());
        }
        self.eat_any(&["all", "distinct"]);
        keys.extend(self.list(Self::group_key)?);
        while self.word(0) == "with" && matches!(self.word(1), "rollup" | "cube" | "totals") {
            self.advance(2);
        }
        while self.is_at_words(&["grouping", "sets"]) {
            keys.push(self.group_key()?);
        }
        Ok(())
    }

    fn group_key(&mut self) -> Parse<Expr> {
        if self.eat_all(&["grouping", "sets"])
            || *self.peek(1) == Token::LParen && self.eat_any(&["rollup", "cube"])
        {
            return Ok(Expr::Tuple(self.bracketed_list(Self::group_key)?));
        }
        let key = self.expr()?;
        self.eat_any(&["asc", "desc"]);
        Ok(key)
    }

    fn named_window(&mut self) -> Parse<(Name, Window)> {
        let name = self.name()?;
        self.expect("as")?;
        if !self.eat_token(&Token::LParen) {
            return Ok((
                name,
                Window {
                    extends: Some(self.name()?),
                    keys: Vec::new(),
                },
            ));
        }
        let spec = self.with_sqlparser(Parser::parse_window_spec)?;
        Ok((name, Lowering::new(self.hooks).window(&spec)?))
    }
}

/// A `FROM` that several selects have in common.
pub fn shared(from: &Rc<[Join]>) -> Vec<Join> {
    vec![Join::of(Source::Joins(from.clone()))]
}

/// Backticks also quote names such as `金额(元)`, so brackets alone make no pattern.
fn is_pattern(name: &str) -> bool {
    name.contains(".+")
        || name.contains(".*")
        || name.contains(")?")
        || name.contains("..")
        || name.contains('|') && name.starts_with('(')
}
