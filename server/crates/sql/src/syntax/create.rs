//! `CREATE TABLE` and `CREATE VIEW`. Clauses that say nothing of columns, storage or lineage
//! are passed over, whichever engine they belong to.

use catchment_model::Name;
use sqlparser::tokenizer::Token;

use super::ast::{Create, Query, Source, Statement};
use super::cursor::{Cursor, Parse};
use super::tokens::{text_of, word_of};
use crate::Dialect;

impl Cursor<'_, '_> {
    pub fn create(&mut self) -> Parse<Statement> {
        let mut create = Create {
            is_temporary: self.word(0) == "cache",
            ..Create::default()
        };
        self.advance(1);
        loop {
            match self.word(0) {
                "table" | "view" if self.word(1) != "function" => break,
                "temporary" | "temp" | "volatile" => create.is_temporary = true,
                "function" | "procedure" | "proc" | "macro" | "task" | "event" | "scheduled"
                | "pipe" => {
                    return self.routine();
                }
                "trigger" if !self.dialect.is_hive_family() => return self.routine(),
                "routine" if self.word(1) == "load" => return self.routine_load(),

                "index" | "database" | "schema" | "role" | "user" | "catalog" | "sequence"
                | "type" | "trigger" | "resource" | "pool" | "stage" | "stream" | "policy"
                | "mapping" | "connector" | "dictionary" | "extension" | "synonym" | "domain"
                | "namespace" | "file" | "rule" | "publication" | "statistics" | "server"
                | "warehouse" | "tag" | "model" | "streamlit" | "share" | "alert" | "secret"
                | "tablespace" | "repository" | "aggregate" | "operator" => return Ok(self.inert()),
                _ if self.is_at_end() => {
                    return self.expected("TABLE, VIEW or another kind of object");
                }
                _ => {}
            }
            self.skip();
        }
        create.is_view = self.word(0) == "view";
        self.advance(1);
        self.eat_all(&["if", "not", "exists"]);
        create.table = self.table_name()?;
        self.definition(create)
    }

    /// What follows the name.
    pub fn definition(&mut self, mut create: Create) -> Parse<Statement> {
        create.is_temporary |= create.table.last().starts_with(['#', '@']);

        if self.dialect == Dialect::ClickHouse {
            self.skip_refresh();
            create.feeds = if self.eat("to") {
                Some(self.table_name()?)
            } else {
                None
            };
        }
        if self.is_at(&Token::LParen) && !self.starts_query(1) {
            (create.columns, create.like) = self.column_definitions()?;
        }
        while !self.is_at_end() && !self.is_at_next_statement() {
            if self.is_at_defining_query() {
                self.eat("as");
                let start = self.span();
                create.query = Some(self.query()?);
                create.query_span = self.since(start);
                self.after_defining_query(&mut create);
                break;
            }
            self.table_clause(&mut create)?;
        }
        Ok(Statement::Create(Box::new(create)))
    }

    fn skip_refresh(&mut self) {
        if self.word(0) == "refresh" {
            self.skip_until(|c| matches!(c.word(0), "to" | "as" | "engine"));
        }
    }

    /// So that a missing semicolon does not swallow a statement.
    pub fn is_at_next_statement(&self) -> bool {
        matches!(
            self.word(0),
            "create"
                | "insert"
                | "drop"
                | "alter"
                | "load"
                | "use"
                | "merge"
                | "truncate"
                | "declare"
                | "end"
        ) && !matches!(word_of(self.previous()), "commit" | "on")
            && *self.previous() != Token::Eq
            || self.dialect == Dialect::TSql
                && super::words::starts_statement(self.word(0))
                && *self.peek(1) != Token::LParen
                && !matches!(
                    self.word(1),
                    "schemabinding" | "encryption" | "view_metadata"
                )
    }

    fn is_at_defining_query(&self) -> bool {
        match self.word(0) {
            "as" => {
                self.starts_query(1) || *self.peek(1) == Token::LParen || self.word(1) == "table"
            }
            "select" => true,
            "with" => {
                self.word(2) == "as"
                    && *self.peek(3) == Token::LParen
                    && !matches!(self.word(1), "schemabinding" | "encryption")
            }
            _ => self.is_at(&Token::LParen) && self.word(1) == "select",
        }
    }

    fn after_defining_query(&mut self, create: &mut Create) {
        create.has_no_data = self.is_at_words(&["with", "no", "data"]) && !create.is_view;
        let is_option = self.word(0) == "with"
            && matches!(
                self.word(1),
                "no" | "data" | "check" | "cascaded" | "local" | "read"
            );
        if is_option || matches!(self.word(0), "distributed" | "comment") {
            self.skip_until(|_| false);
        }
    }

    fn table_clause(&mut self, create: &mut Create) -> Parse<()> {
        let value_ahead = if *self.peek(1) == Token::Eq { 2 } else { 1 };
        match (self.word(0), self.word(1)) {
            ("comment", _) if self.is_at_text(value_ahead) => {
                self.advance(value_ahead);
                create.comment = Some(self.text()?);
            }
            ("location", _) if self.is_at_text(value_ahead) => {
                self.advance(value_ahead);
                create.location = Some(self.text()?);
            }
            ("partitioned", "by" | "on") if *self.peek(2) == Token::LParen => {
                self.partitioning(create)?
            }
            ("stored", "as" | "by") | ("format", "serde") if self.word(2) != "directories" => {
                self.storage(create, 2)?
            }
            ("using" | "engine", _) => self.storage(create, value_ahead)?,
            ("tblproperties" | "serdeproperties" | "properties" | "options" | "with", _)
                if *self.peek(1) == Token::LParen =>
            {
                self.advance(1);
                self.table_properties(create)?;
            }
            ("like", "file" | "parquet" | "orc")
                if *self.peek(2) != Token::Period && (self.is_at_text(2) || self.is_at_text(3)) =>
            {
                self.advance(2)
            }
            ("like" | "as", _) | ("partition", "of") if self.is_at_model_table() => {
                self.advance(if self.word(0) == "partition" { 2 } else { 1 });
                create.like = Some(self.table_name()?);
            }
            ("clone" | "copy", next) if next != "grants" => {
                self.advance(1);
                let table = self.table_name()?;
                let span = table.span;
                create.query = Some(Query::all_of(Source::Table(table), span));
            }
            _ if matches!(self.peek(0), Token::Char(_) | Token::RParen) => {
                return self.expected("a table's option or the end of the statement");
            }
            _ => self.skip(),
        }
        Ok(())
    }

    /// `AS other` copies a table's columns in ClickHouse only.
    fn is_at_model_table(&self) -> bool {
        self.word(0) != "as"
            || self.dialect == Dialect::ClickHouse && *self.peek(2) != Token::LParen
    }

    fn partitioning(&mut self, create: &mut Create) -> Parse<()> {
        self.advance(2);
        let keys = self.bracketed_list(|c| {
            if *c.peek(1) == Token::LParen {
                // A transform, such as `days(ts)`, adds no column.
                c.skip_until(|c| c.is_at(&Token::Comma));
                return Ok(None);
            }
            c.column_definition().map(Some)
        })?;
        for mut key in keys.into_iter().flatten() {
            if key.data_type.is_empty() {
                create.partitioned_by.push(key.name);
            } else {
                key.is_partition = true;
                create.columns.push(key);
            }
        }
        Ok(())
    }

    fn storage(&mut self, create: &mut Create, name_ahead: usize) -> Parse<()> {
        self.advance(name_ahead);
        let is_input_format = self.eat("inputformat");
        if !matches!(self.peek(0), Token::Word(_)) && !self.is_at_text(0) {
            return Ok(());
        }
        let format = format_named(&self.name()?);
        // A JSON SerDe or a storage handler says more than the file format beside it.
        if create.format.is_none() || !is_input_format && format != "textfile" {
            create.format = Some(format);
        }
        Ok(())
    }

    fn table_properties(&mut self, create: &mut Create) -> Parse<()> {
        for (key, value) in self.properties()? {
            match key.to_ascii_lowercase().as_str() {
                "comment" | "description" => create.comment = Some(value),
                "external_location" | "location" | "path" => create.location = Some(value),
                "partitioned_by" => {
                    create.partitioned_by = value
                        .split(',')
                        .map(|key| key.trim().to_lowercase().into())
                        .collect()
                }
                name => {
                    if name == "connector" || name == "format" && create.format.is_none() {
                        create.format = Some(format_named(&value.to_lowercase()));
                    }
                    create.properties.push((key, value));
                }
            }
        }
        Ok(())
    }

    /// `('a' = 'b', c 'd', e = ARRAY['f', 'g'])`. The strings of one value are joined by commas.
    pub fn properties(&mut self) -> Parse<Vec<(String, String)>> {
        let spelled = |token: &Token| {
            text_of(token).map_or_else(
                || token.to_string().trim_matches(['"', '`']).to_owned(),
                str::to_owned,
            )
        };
        self.bracketed_list(|c| {
            let mut key = String::new();
            while !matches!(
                c.peek(0),
                Token::Eq | Token::Comma | Token::RParen | Token::EOF
            ) && (key.is_empty() || key.ends_with('.') || c.is_at(&Token::Period))
            {
                key.push_str(&spelled(c.peek(0)));
                c.skip();
            }
            c.eat_token(&Token::Eq);
            let start = c.index();
            c.skip_until(|c| c.is_at(&Token::Comma));
            let tokens = (start..c.index()).map(|index| &c.parser.token_at(index).token);
            let value = match c.index() - start {
                1 => tokens.map(spelled).collect(),
                _ => tokens.filter_map(text_of).collect::<Vec<_>>().join(","),
            };
            Ok((key, value))
        })
    }
}

/// The short name of a format, SerDe or storage handler.
fn format_named(name: &str) -> Name {
    if !name.contains('.') {
        return name.into();
    }
    let known = [
        "json", "hbase", "kafka", "kudu", "iceberg", "hudi", "druid", "jdbc", "parquet", "avro",
        "csv", "regex", "orc",
    ];
    known
        .into_iter()
        .find(|format| name.contains(format))
        .unwrap_or("textfile")
        .into()
}
