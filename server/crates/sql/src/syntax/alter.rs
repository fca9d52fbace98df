//! `ALTER`, `RENAME` and `COMMENT ON`.

use catchment_model::{Column, Name, StepKind, TableChange};
use sqlparser::tokenizer::Token;

use super::ast::{
    ActionKind, AlterAction, Body, Create, Insert, Join, Modify, Path, Query, Source, Statement,
    Target,
};
use super::cursor::{Cursor, Parse};
use super::modify::always;
use super::tokens::word_of;
use super::words;
use crate::Dialect;

impl Cursor<'_, '_> {
    pub fn alter(&mut self) -> Parse<Statement> {
        self.advance(1);
        self.eat_any(&["materialized", "external", "foreign", "dynamic"]);
        let is_view = match self.word(0) {
            "table" => false,
            "view" => true,
            "procedure" | "proc" => return self.routine(),
            _ => return Ok(self.inert()),
        };
        self.advance(1);
        self.eat_all(&["if", "exists"]);
        self.eat("only");
        let table = self.table_name()?;

        match self.word(0) {
            "as" | "" if is_view => self.definition(Create {
                table,
                is_view,
                ..Create::default()
            }),
            "update" | "delete" if self.dialect == Dialect::ClickHouse => self.mutation(table),
            "exchange" | "replace" | "attach" | "move" if self.word(1) == "partition" => {
                self.partition_move(table)
            }
            // What follows changes one partition only.
            "partition" => Ok(self.inert()),
            _ => Ok(Statement::Alter(table, self.alter_actions()?)),
        }
    }

    fn alter_actions(&mut self) -> Parse<Vec<AlterAction>> {
        let mut actions = Vec::new();
        let mut verb = Name::default();
        loop {
            // T-SQL and Snowflake say `ADD a INT, b INT`.
            if is_alter_verb(self.word(0)) || verb.is_empty() {
                verb = self.name()?;
            }
            self.alter_action(&verb, &mut actions)?;
            self.skip_until(|c| c.is_at(&Token::Comma) || c.is_at_next_statement());
            if !self.eat_token(&Token::Comma) {
                return Ok(actions);
            }
        }
    }

    fn alter_action(&mut self, verb: &str, actions: &mut Vec<AlterAction>) -> Parse<()> {
        let names_column = self.eat_any(&["column", "columns"]);
        let _ = self.eat_all(&["if", "not", "exists"]) || self.eat_all(&["if", "exists"]);
        let is_other = || self.is_at_constraint() || is_other_object(self.word(0), self.dialect);
        if !names_column && verb != "change" && is_other() {
            return Ok(());
        }
        let changes = match verb {
            "add" => self.one_or_list(|c| {
                Ok(TableChange::AddColumn {
                    column: c.column_definition()?,
                    after: c.position()?,
                })
            })?,
            "drop" => self.one_or_list(|c| {
                Ok(TableChange::DropColumn {
                    name: c.path()?.parts.join(".").into(),
                })
            })?,
            "replace" if names_column => vec![TableChange::ReplaceColumns {
                columns: self.column_definitions()?.0,
            }],
            "modify" | "comment"
                if !names_column
                    && (self.word(0) == "comment" && self.is_at_text(1)
                        || self.is_at_text(0)
                        || self.is_at(&Token::Eq)) =>
            {
                self.skip_until(|c| c.is_at_text(0));
                vec![TableChange::SetComment {
                    comment: self.text()?,
                }]
            }
            "change" | "modify" | "alter" => {
                self.one_or_list(|c| c.column_change(verb == "change"))?
            }
            "rename" if names_column || self.word(1) == "to" => {
                let old_name = self.name()?;
                self.eat("to");
                vec![TableChange::ChangeColumn {
                    old_name,
                    column: Column {
                        name: self.name()?,
                        ..Column::default()
                    },
                    after: None,
                }]
            }
            "rename" => {
                self.eat_any(&["to", "as"]);
                actions.push(AlterAction::RenameTo(self.table_name()?));
                Vec::new()
            }
            "swap" | "replace" if self.eat("with") => {
                self.eat("table");
                actions.push(AlterAction::SwapWith(self.table_name()?));
                Vec::new()
            }
            "set" => self.setting()?,
            _ => Vec::new(),
        };
        actions.extend(changes.into_iter().map(AlterAction::Change));
        Ok(())
    }

    fn column_change(&mut self, may_rename: bool) -> Parse<TableChange> {
        let old_name: Name = self.path()?.parts.join(".").into();
        let mut column = Column {
            name: old_name.clone(),
            ..Column::default()
        };
        // `CHANGE a bigint COMMENT …` has left out the new name.
        let keeps_name = !may_rename
            || words::is_type(self.word(0)) && self.word(1) == "comment"
            || self.dialect == Dialect::Spark
                && matches!(self.word(0), "type" | "comment")
                && !words::is_type(self.word(1));
        if !keeps_name {
            column = self.column_definition()?;
        } else if self.eat("type")
            || self.eat_all(&["set", "data", "type"])
            || words::is_type(self.word(0))
        {
            column.data_type = self.data_type()?;
        }
        self.skip_until(|c| {
            matches!(c.word(0), "comment" | "first" | "after") || c.is_at(&Token::Comma)
        });
        if self.eat("comment") {
            column.comment = Some(self.text()?);
        }
        Ok(TableChange::ChangeColumn {
            old_name,
            column,
            after: self.position()?,
        })
    }

    fn position(&mut self) -> Parse<Option<Name>> {
        if self.eat("first") {
            return Ok(Some(Name::default()));
        }
        if self.eat("after") {
            self.name().map(Some)
        } else {
            Ok(None)
        }
    }

    fn setting(&mut self) -> Parse<Vec<TableChange>> {
        if self.eat("location") {
            return Ok(vec![TableChange::SetLocation {
                location: self.text()?,
            }]);
        }
        let properties = if self.eat("tblproperties") {
            self.properties()?
        } else {
            Vec::new()
        };
        let comments = properties.into_iter().filter(|(key, _)| key == "comment");
        Ok(comments
            .map(|(_, comment)| TableChange::SetComment { comment })
            .collect())
    }

    /// ClickHouse's `ALTER TABLE t UPDATE …` and `ALTER TABLE t DELETE …`.
    fn mutation(&mut self, table: Path) -> Parse<Statement> {
        let (kind, action) = match self.name()?.as_str() {
            "update" => (StepKind::Update, ActionKind::Assign(self.assignments()?)),
            _ => (StepKind::Delete, ActionKind::Delete),
        };
        let from = vec![Join::of(Source::Table(table.clone()))];
        let modify = self.modified_rows(Modify {
            targets: vec![table],
            from,
            actions: vec![always(action)],
            ..Modify::default()
        })?;
        Ok(Statement::Change(
            kind,
            Query::of(Body::Modify(Box::new(modify))),
        ))
    }

    /// A partition that goes from one table to another takes its rows along.
    fn partition_move(&mut self, table: Path) -> Parse<Statement> {
        let start = self.span();
        self.skip_until(|c| matches!(c.word(0), "table" | "from"));
        if !self.eat_any(&["table", "from"]) || self.is_at(&Token::LParen) {
            return Ok(self.inert());
        }
        let is_outward = word_of(&self.parser.token_at(self.index() - 2).token) == "to";
        let other = self.table_name()?;
        self.inert();
        let (from, to) = if is_outward {
            (table, other)
        } else {
            (other, table)
        };
        let target = Target {
            table: to,
            by_name: true,
            ..Target::default()
        };
        let insert = Insert::new(
            target,
            Query::all_of(Source::Table(from), self.since(start)),
        );
        Ok(Statement::Change(
            StepKind::Insert,
            Query::of(Body::Insert(vec![insert])),
        ))
    }

    /// `RENAME TABLE a TO b, c TO d`.
    pub fn rename(&mut self) -> Parse<Statement> {
        self.advance(1);
        if !self.eat("table") && self.dialect != Dialect::Oracle {
            return Ok(self.inert());
        }
        let pairs = self.list(|c| {
            let from = c.table_name()?;
            c.expect("to")?;
            Ok((from, c.table_name()?))
        })?;
        self.inert();
        Ok(Statement::Rename(pairs))
    }

    /// ClickHouse's `EXCHANGE TABLES a AND b`.
    pub fn exchange(&mut self) -> Parse<Statement> {
        self.advance(2);
        let table = self.table_name()?;
        self.expect("and")?;
        let swap = AlterAction::SwapWith(self.table_name()?);
        self.inert();
        Ok(Statement::Alter(table, vec![swap]))
    }

    pub fn comment_on(&mut self) -> Parse<Statement> {
        self.advance(2);
        let is_column = self.word(0) == "column";
        if !self.eat_any(&["table", "view", "column"]) {
            return Ok(self.inert());
        }
        let mut table = self.table_name()?;
        self.expect("is")?;
        let comment = if self.eat("null") {
            String::new()
        } else {
            self.text()?
        };
        let change = match table.parts.len() {
            2.. if is_column => {
                let name = table.parts.pop().unwrap_or_default();
                let column = Column {
                    name: name.clone(),
                    comment: Some(comment),
                    ..Column::default()
                };
                TableChange::ChangeColumn {
                    old_name: name,
                    column,
                    after: None,
                }
            }
            _ => TableChange::SetComment { comment },
        };
        Ok(Statement::Alter(table, vec![AlterAction::Change(change)]))
    }
}

fn is_alter_verb(word: &str) -> bool {
    matches!(
        word,
        "add"
            | "drop"
            | "replace"
            | "change"
            | "modify"
            | "alter"
            | "rename"
            | "swap"
            | "set"
            | "comment"
            | "engine"
            | "algorithm"
            | "lock"
            | "auto_increment"
            | "convert"
            | "default"
            | "enable"
            | "disable"
            | "owner"
            | "order"
    )
}

fn is_other_object(word: &str, dialect: Dialect) -> bool {
    match word {
        "partition" | "partitions" | "subpartition" | "index" | "key" | "constraint"
        | "primary" | "foreign" | "order" | "row" | "clustering" | "default" => true,
        // These engines have no such objects, and need no `COLUMN` before a column's name.
        "temporary" | "range" | "rollup" | "branch" | "tag" | "watermark" | "ttl" | "setting"
        | "query" | "search" | "distribution" | "identifier" => !matches!(
            dialect,
            Dialect::MySql | Dialect::Postgres | Dialect::Oracle | Dialect::TSql
        ),
        _ => false,
    }
}
