//! One relation of a `FROM`, with its alias and modifiers.

use sqlparser::tokenizer::Token;

use super::ast::{Alias, Factor, Path, Query, Source};
use super::cursor::{Cursor, Parse};
use super::words;
use crate::Dialect;

impl Cursor<'_, '_> {
    pub fn factor(&mut self) -> Parse<Factor> {
        if self.word(0) == "lateral" && self.word(1) != "view" {
            self.advance(1);
            return self.lateral_factor();
        }
        let start = self.span();
        let mut source = self.source()?;
        let name_end = self.index();
        self.table_modifiers()?;
        let is_plain = self.index() == name_end;
        let mut alias = self.table_alias()?;
        if let Source::Generator(generator) = &mut source
            && self.eat_all(&["with", "offset"])
        {
            generator.ordinal = Some(self.alias()?.unwrap_or("offset".into()));
        }
        let alias_end = self.index();
        self.table_modifiers()?;
        if let Source::Table(name) = &source
            && is_plain
            && self.index() == alias_end
            && name.span.start == start.start
        {
            self.hooks
                .plain_tables
                .borrow_mut()
                .push((name.span, alias.name.is_some()));
        }
        if alias.name.is_none() && alias.columns.is_empty() {
            alias = self.table_alias()?;
        }
        Ok(Factor { source, alias })
    }

    pub fn lateral_factor(&mut self) -> Parse<Factor> {
        if self.word(0) == "lateral" {
            return self.expected("a subquery or a function");
        }
        let mut factor = self.factor()?;
        if let Source::Query(query) = factor.source {
            factor.source = Source::Lateral(query);
        }
        Ok(factor)
    }

    fn source(&mut self) -> Parse<Source> {
        if self.is_at(&Token::LParen) {
            if self.starts_query(1) || self.word(1) == "table" && *self.peek(2) != Token::LParen {
                return Ok(Source::Query(Box::new(self.in_brackets(Self::query)?)));
            }
            return Ok(Source::Joins(self.in_brackets(Self::joins)?.into()));
        }
        let is_call = *self.peek(1) == Token::LParen;
        match self.word(0) {
            "values" => return Ok(Source::Query(Box::new(Query::of(self.values()?)))),
            "table" | "only" if is_call && !self.is_at_text(2) => {
                self.advance(1);
                return self.in_brackets(Self::table_argument);
            }
            "cluster" | "clusterallreplicas" | "remote" | "remotesecure"
                if is_call && self.dialect == Dialect::ClickHouse =>
            {
                self.advance(1);
                return self.in_brackets(Self::table_elsewhere).map(Source::Table);
            }
            "view" if is_call && self.starts_query(2) => {
                self.advance(1);
                return Ok(Source::Query(Box::new(self.in_brackets(Self::query)?)));
            }
            "rows" if self.word(1) == "from" => {
                let span = self.span();
                self.advance(2);
                let functions = Source::Joins(self.in_brackets(Self::joins)?.into());
                return Ok(Source::Lateral(Box::new(Query::all_of(functions, span))));
            }
            "only"
                if matches!(self.peek(1), Token::Word(_)) && self.dialect == Dialect::Postgres =>
            {
                self.advance(1)
            }
            word if word.starts_with('@') && self.dialect == Dialect::Snowflake => {
                return Ok(Source::Files(self.stage()));
            }
            _ => {}
        }
        if let Some(files) = self.files() {
            return Ok(Source::Files(files));
        }
        if self.is_at_function() {
            return self.table_function();
        }
        let mut table = self.table_name()?;
        // BigQuery's `events_*` stands for all its shards, and PostgreSQL's `t*` for `t` and its heirs.
        if self.eat_token(&Token::Mul)
            && self.dialect == Dialect::BigQuery
            && let Some(prefix) = table.parts.last_mut()
        {
            *prefix = format!("{prefix}*").into();
        }
        Ok(Source::Table(table))
    }

    /// What stands in `TABLE(…)`.
    fn table_argument(&mut self) -> Parse<Source> {
        if self.starts_query(0) {
            return Ok(Source::Query(Box::new(self.query()?)));
        }
        if self.dialect == Dialect::Oracle && !self.is_at_function() {
            return self.elements();
        }
        self.source()
    }

    /// The arguments of ClickHouse's `remote(hosts, db.table, …)` or `cluster(name, db, table)`.
    pub fn table_elsewhere(&mut self) -> Parse<Path> {
        self.skip_until(|c| c.is_at(&Token::Comma));
        self.advance(1);
        let mut table = self.table_name()?;
        if table.parts.len() == 1 && self.eat_token(&Token::Comma) {
            table.parts.push(self.name()?);
        }
        self.skip_until(|_| false);
        Ok(table)
    }

    /// Spark's ``parquet.`/path` ``.
    fn files(&mut self) -> Option<String> {
        let (Token::Period, Token::Word(location)) = (self.peek(1), self.peek(2)) else {
            return None;
        };
        let is_format = matches!(
            self.word(0),
            "parquet"
                | "orc"
                | "json"
                | "csv"
                | "text"
                | "avro"
                | "delta"
                | "hudi"
                | "iceberg"
                | "binaryfile"
        );
        let location =
            (is_format && location.value.contains('/')).then(|| location.value.clone())?;
        self.advance(3);
        Some(location)
    }

    /// Snowflake's `@stage/folder`.
    pub fn stage(&mut self) -> String {
        let mut location = String::new();
        loop {
            location.push_str(&self.peek(0).to_string());
            let end = self.span().end;
            self.advance(1);
            if self.is_at_end()
                || self.span().start != end
                || matches!(self.peek(0), Token::LParen | Token::RParen | Token::Comma)
            {
                return location;
            }
        }
    }

    fn is_at_function(&self) -> bool {
        let mut ahead = 0;
        while *self.peek(ahead + 1) == Token::Period {
            ahead += 2;
        }
        // `t (NOLOCK)` is a hint, and Hive's `t ('key'='value')` sets properties.
        *self.peek(ahead + 1) == Token::LParen
            && self.word(0) != "identifier"
            && self.word(ahead + 2) != "nolock"
            && !(self.is_at_text(ahead + 2) && *self.peek(ahead + 3) == Token::Eq)
    }

    pub fn table_alias(&mut self) -> Parse<Alias> {
        let is_next_clause = matches!(self.word(0), "map" | "reduce")
            && self.dialect.is_hive_family()
            && !words::is_reserved(self.word(1))
            && matches!(self.peek(1), Token::Word(_) | Token::Mul | Token::LParen);
        let has_only_columns =
            self.word(0) == "as" && *self.peek(1) == Token::LParen && self.eat("as");
        let name = if is_next_clause { None } else { self.alias()? };
        let has_columns =
            self.is_at(&Token::LParen) && self.word(1) != "nolock" && !self.starts_query(1);
        let column = |c: &mut Self| {
            let name = c.name()?;
            c.skip_until(|c| c.is_at(&Token::Comma));
            Ok(name)
        };
        let columns = if (name.is_some() || has_only_columns) && has_columns {
            self.bracketed_list(column)?
        } else {
            Vec::new()
        };
        Ok(Alias { name, columns })
    }

    /// Samples, versions, hints and partitions, which choose rows but name no column of lineage.
    pub fn table_modifiers(&mut self) -> Parse<()> {
        loop {
            let is_call = *self.peek(1) == Token::LParen;
            match (self.word(0), self.word(1)) {
                ("tablesample" | "sample", _)
                    if is_call
                        || *self.peek(2) == Token::LParen
                            && self.word(1) != "join"
                            && !words::is_reserved(self.word(1)) =>
                {
                    self.skip_until(|c| c.is_at(&Token::LParen));
                    self.skip();
                }
                ("sample", _) if matches!(self.peek(1), Token::Number(..)) => {
                    self.advance(1);
                    while matches!(self.peek(0), Token::Number(..) | Token::Div)
                        || self.word(0) == "offset"
                    {
                        self.advance(1);
                    }
                }
                (
                    "with" | "partition" | "partitions" | "subpartition" | "tablet" | "repeatable"
                    | "seed" | "at" | "before" | "changes",
                    _,
                ) if is_call => {
                    self.advance(1);
                    self.skip();
                }
                ("use" | "force" | "ignore", "index" | "key") => {
                    self.skip_until(|c| c.is_at(&Token::LParen));
                    self.skip();
                }
                ("final", _) if self.dialect == Dialect::ClickHouse => self.advance(1),
                ("for", "system_time" | "system_version" | "timestamp" | "version")
                | ("timestamp" | "version" | "system_time", "as")
                | ("as", "of") => self.version()?,
                _ if self.is_at(&Token::LParen)
                    && (self.word(1) == "nolock"
                        || self.is_at_text(1)
                        || *self.peek(2) == Token::RArrow) =>
                {
                    self.skip()
                }
                _ => return Ok(()),
            }
        }
    }

    fn version(&mut self) -> Parse<()> {
        self.skip_until(|c| matches!(c.word(0), "of" | "all"));
        if self.eat("of") {
            self.eat_any(&["timestamp", "scn"]);
            self.expr()?;
        } else {
            self.advance(1);
        }
        Ok(())
    }
}
