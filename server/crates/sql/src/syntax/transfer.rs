//! Statements that move rows between a table and files or a topic.

use catchment_model::{Name, StepKind};
use sqlparser::tokenizer::Token;

use super::ast::{Body, Insert, Load, LoadSource, Query, Source, Statement, Target};
use super::cursor::{Cursor, Parse};
use super::tokens::word_of;

impl Cursor<'_, '_> {
    pub fn load(&mut self) -> Parse<Statement> {
        self.advance(1);
        match self.word(0) {
            "data" | "xml" => self.load_data(),
            "label" => {
                self.skip_until(|c| c.is_at(&Token::LParen));
                let loads = self.broker_loads()?;
                self.inert();
                Ok(Statement::Load(loads))
            }
            _ => Ok(self.inert()),
        }
    }

    /// Hive's `LOAD DATA INPATH` and MySQL's `LOAD DATA INFILE`.
    fn load_data(&mut self) -> Parse<Statement> {
        self.skip_until(|c| matches!(c.word(0), "inpath" | "infile"));
        if !self.eat_any(&["inpath", "infile"]) {
            return self.expected("INPATH");
        }
        let from = vec![LoadSource::Files(self.text()?)];
        let overwrites = self.eat("overwrite");
        self.eat_any(&["replace", "ignore"]);
        let mut target = self.loaded_table(overwrites)?;
        target.columns = self.loaded_columns(Self::is_at_next_statement)?;
        Ok(Statement::Load(vec![Load { from, target }]))
    }

    fn loaded_table(&mut self, overwrites: bool) -> Parse<Target> {
        self.expect("into")?;
        self.expect("table")?;
        let mut target = Target {
            table: self.table_name()?,
            overwrites,
            ..Target::default()
        };
        if self.dialect.has_partition_columns() && self.eat("partition") {
            target.partitions = self.bracketed_list(Self::partition_value)?;
        }
        Ok(target)
    }

    /// The names of the files' fields, if the options before `ends` list them.
    fn loaded_columns(&mut self, ends: impl Fn(&Self) -> bool) -> Parse<Vec<Name>> {
        let is_list = |c: &Self| {
            c.is_at(&Token::LParen)
                && !matches!(
                    word_of(c.previous()),
                    "partition" | "partitions" | "set" | "as" | "properties" | "in"
                )
        };
        self.skip_until(|c| ends(c) || is_list(c) || matches!(c.word(0), "set" | "where"));
        let field = |c: &mut Self| {
            let name = c.name()?;
            let is_computed = c.is_at(&Token::Eq);
            c.skip_until(|c| c.is_at(&Token::Comma));
            Ok((!is_computed).then_some(name))
        };
        let fields = if is_list(self) {
            self.bracketed_list(field)?
        } else {
            Vec::new()
        };
        self.skip_until(ends);
        Ok(fields.into_iter().flatten().collect())
    }

    /// The `DATA INFILE (…) INTO TABLE …` list of Doris and StarRocks.
    fn broker_loads(&mut self) -> Parse<Vec<Load>> {
        self.bracketed_list(|c| {
            c.skip_until(|c| c.word(0) == "infile");
            c.expect("infile")?;
            let from = c.bracketed_list(|c| c.text().map(LoadSource::Files))?;
            c.eat("negative");
            let mut target = c.loaded_table(false)?;
            target.columns = c.loaded_columns(|c| c.is_at(&Token::Comma))?;
            Ok(Load { from, target })
        })
    }

    /// `CREATE ROUTINE LOAD db.job ON table … FROM KAFKA (…)`.
    pub fn routine_load(&mut self) -> Parse<Statement> {
        self.advance(2);
        let job = self.path()?;
        self.expect("on")?;
        let mut table = self.table_name()?;
        if let ([schema, _], 1) = (&job.parts[..], table.parts.len()) {
            table.parts.insert(0, schema.clone());
        }
        let columns = self.loaded_columns(|c| c.word(0) == "from")?;
        self.advance(2);
        let topics = self
            .properties()?
            .into_iter()
            .filter(|(key, _)| key.ends_with("_topic"));
        let from = topics.map(|(_, topic)| LoadSource::Topic(topic)).collect();
        self.inert();
        Ok(Statement::Load(vec![Load {
            from,
            target: Target {
                table,
                columns,
                ..Target::default()
            },
        }]))
    }

    /// Hive's `IMPORT TABLE t FROM 'folder'`. Without a name, only the export knows the table.
    pub fn import(&mut self) -> Parse<Statement> {
        self.advance(1);
        self.eat("external");
        if !self.eat("table") {
            self.inert();
            return Ok(Statement::Unread("an IMPORT that names no table"));
        }
        let mut target = Target {
            table: self.table_name()?,
            ..Target::default()
        };
        self.target_clauses(&mut target)?;
        self.expect("from")?;
        let from = vec![LoadSource::Files(self.text()?)];
        self.inert();
        Ok(Statement::Load(vec![Load { from, target }]))
    }

    /// `EXPORT TABLE t TO 'folder'`.
    pub fn export(&mut self) -> Parse<Statement> {
        let start = self.span();
        self.advance(1);
        if !self.eat("table") {
            self.inert();
            return Ok(Statement::Unread("EXPORT DATA"));
        }
        let query = Query::all_of(Source::Table(self.table_name()?), self.since(start));
        self.skip_until(|c| c.word(0) == "to");
        self.expect("to")?;
        let location = self.text()?;
        Ok(self.unload(query, location))
    }

    /// PostgreSQL's `COPY` and Snowflake's `COPY INTO`, in both directions.
    pub fn copy(&mut self) -> Parse<Statement> {
        self.advance(1);
        let is_into = self.eat("into");
        if is_into && let Some(location) = self.location() {
            self.expect("from")?;
            let query = self.copied_rows()?;
            return Ok(self.unload(query, location));
        }
        if !is_into && !self.is_copy_into_table() {
            let query = self.copied_rows()?;
            self.skip_group();
            self.expect("to")?;
            return Ok(match self.location() {
                Some(location) => self.unload(query, location),
                None => {
                    self.inert();
                    Statement::Query(query)
                }
            });
        }
        let target = Target {
            table: self.table_name()?,
            ..Target::default()
        };
        self.skip_group();
        self.expect("from")?;
        if self.eat_token(&Token::LParen) {
            self.skip_until(|c| c.word(0) == "from");
            self.advance(1);
        }
        let from = Vec::from_iter(self.location().map(LoadSource::Files));
        self.inert();
        Ok(Statement::Load(vec![Load { from, target }]))
    }

    fn is_copy_into_table(&self) -> bool {
        let mut ahead = 0;
        while !matches!(self.word(ahead), "from" | "to") && *self.peek(ahead) != Token::EOF {
            ahead = if *self.peek(ahead) == Token::LParen {
                self.after_group(ahead)
            } else {
                ahead + 1
            };
        }
        self.word(ahead) == "from"
    }

    fn copied_rows(&mut self) -> Parse<Query> {
        if self.is_at(&Token::LParen) {
            return self.in_brackets(Self::query);
        }
        let table = self.table_name()?;
        let span = table.span;
        Ok(Query::all_of(Source::Table(table), span))
    }

    fn location(&mut self) -> Option<String> {
        if self.word(0).starts_with('@') {
            Some(self.stage())
        } else {
            self.text().ok()
        }
    }

    fn unload(&mut self, query: Query, location: String) -> Statement {
        self.inert();
        let target = Target {
            directory: Some(location),
            overwrites: true,
            ..Target::default()
        };
        Statement::Change(
            StepKind::Insert,
            Query::of(Body::Insert(vec![Insert::new(target, query)])),
        )
    }
}
