//! Column definitions and their types.

use catchment_model::{Column, Name};
use sqlparser::tokenizer::Token;

use super::ast::Path;
use super::cursor::{Cursor, Parse};
use super::tokens::word_of;
use super::words;
use crate::Dialect;

impl Cursor<'_, '_> {
    /// The brackets of `CREATE TABLE`: its columns, and the table that `LIKE` names among them.
    pub fn column_definitions(&mut self) -> Parse<(Vec<Column>, Option<Path>)> {
        let mut like = None;
        let entries = self.bracketed_list(|c| {
            if c.word(0) == "like" && !words::is_type(c.word(1)) {
                c.advance(1);
                like = Some(c.table_name()?);
            } else if !c.is_at_constraint()
                && (!c.is_at(&Token::RParen) || c.dialect.is_hive_family())
            {
                return c.column_definition().map(Some);
            }
            c.skip_until(|c| c.is_at(&Token::Comma));
            Ok(None)
        })?;
        Ok((entries.into_iter().flatten().collect(), like))
    }

    /// `key string` is a column. `KEY by_day (day)` is none, nor is MySQL's `KEY date (date)`.
    pub fn is_at_constraint(&self) -> bool {
        let lists_columns = self.dialect.is_mysql_family()
            && *self.peek(2) == Token::LParen
            && matches!(self.peek(3), Token::Word(_));
        let is_column = words::is_type(self.word(1)) && !lists_columns
            || matches!(self.peek(1), Token::Comma | Token::RParen)
            || self.word(1) == "comment";
        match self.word(0) {
            "primary" | "foreign" => self.word(1) == "key",
            "watermark" | "period" => self.word(1) == "for",
            "key" | "index" => {
                !is_column
                    && (self.word(2) == "using"
                        || self.dialect == Dialect::ClickHouse && self.word(0) == "index"
                        || [1, 2]
                            .iter()
                            .any(|ahead| *self.peek(*ahead) == Token::LParen))
            }
            "constraint" | "unique" | "check" | "fulltext" | "spatial" | "projection"
            | "exclude" => !is_column,
            _ => false,
        }
    }

    pub fn column_definition(&mut self) -> Parse<Column> {
        let mut column = Column {
            name: self.name()?,
            ..Column::default()
        };
        if matches!(self.peek(0), Token::Word(_))
            && !matches!(
                self.word(0),
                "comment"
                    | "as"
                    | "options"
                    | "first"
                    | "after"
                    | "default"
                    | "materialized"
                    | "alias"
            )
        {
            column.data_type = self.data_type()?;
        }
        self.column_options(&mut column)?;
        Ok(column)
    }

    fn column_options(&mut self, column: &mut Column) -> Parse<()> {
        loop {
            match self.word(0) {
                _ if matches!(self.peek(0), Token::Comma | Token::RParen | Token::EOF) => {
                    return Ok(());
                }
                "first" | "after" | "cascade" | "restrict"
                    if !matches!(word_of(self.previous()), "delete" | "update") =>
                {
                    return Ok(());
                }
                "comment" if self.is_at_text(1) => {
                    self.advance(1);
                    column.comment = Some(self.text()?);
                }
                "options" if *self.peek(1) == Token::LParen => {
                    self.advance(1);
                    column.comment = self
                        .properties()?
                        .into_iter()
                        .find(|(key, _)| key == "description")
                        .map(|(_, text)| text);
                }
                "as" | "virtual" | "materialized" | "alias" | "identity"
                    if word_of(self.previous()) != "default" =>
                {
                    // Where the standard's forms are used, an insert still lists the column.
                    column.is_generated |= matches!(
                        self.dialect,
                        Dialect::Flink
                            | Dialect::TSql
                            | Dialect::ClickHouse
                            | Dialect::StarRocks
                            | Dialect::Doris
                    );
                    self.advance(1);
                }
                word if self.is_at_next_column(word) => {
                    return self.expected("a comma before the next column");
                }
                _ if matches!(self.peek(0), Token::Char(_)) => return self.expected("`,` or `)`"),
                _ => self.skip(),
            }
        }
    }

    /// A missing comma would otherwise lose a column, and shift all that follow it.
    fn is_at_next_column(&self, word: &str) -> bool {
        matches!(self.peek(0), Token::Word(_))
            && words::is_type(self.word(1))
            && !matches!(self.word(1), "character" | "binary" | "row" | "char")
            && !matches!(
                word,
                "default"
                    | "set"
                    | "collate"
                    | "with"
                    | "references"
                    | "constraint"
                    | "using"
                    | "from"
                    | "type"
            )
            && !self.is_at_text(2)
    }

    /// A type of any engine, as text.
    pub fn data_type(&mut self) -> Parse<Name> {
        if !matches!(self.peek(0), Token::Word(_)) {
            return self.expected("a type");
        }
        let mut text = String::new();
        self.copy_type_token(&mut text);
        loop {
            let is_last_word = |word: &str| text.rsplit(' ').next() == Some(word);
            let tokens = match (self.peek(0), self.word(0)) {
                (Token::Lt | Token::Neq, _)
                    if matches!(
                        &*text,
                        "array" | "map" | "struct" | "uniontype" | "row" | "multiset" | "range"
                    ) =>
                {
                    self.angle_bracket_length()?
                }
                (Token::LParen, _) => self.after_group(0),
                (Token::LBracket, _) if *self.peek(1) == Token::RBracket => 2,
                (Token::Period, _) if matches!(self.peek(1), Token::Word(_)) => 2,
                (_, "with" | "without") if matches!(self.word(1), "time" | "local") => {
                    3 + usize::from(self.word(1) == "local")
                }
                (_, "unsigned" | "signed" | "zerofill" | "precision" | "varying") => 1,
                (_, "integer" | "int") if is_last_word("unsigned") || is_last_word("signed") => 1,
                (_, "to") if text.starts_with("interval") => 2,
                (_, word) if is_last_word("interval") && words::is_time_unit(word) => 1,
                _ => return Ok(text.into()),
            };
            let end = self.index() + tokens;
            while self.index() < end && !self.is_at_end() {
                self.copy_type_token(&mut text);
            }
        }
    }

    fn angle_bracket_length(&self) -> Parse<usize> {
        let mut depth = 0;
        for ahead in 0.. {
            depth += match self.peek(ahead) {
                Token::Lt => 1,
                Token::Gt => -1,
                Token::ShiftRight => -2,
                Token::EOF => break,
                _ => 0,
            };
            if depth <= 0 {
                return Ok(ahead + 1);
            }
        }
        self.expected("a type whose `<` is closed")
    }

    fn copy_type_token(&mut self, text: &mut String) {
        if self.word(0) == "comment" && self.is_at_text(1) {
            return self.advance(2);
        }
        match self.peek(0) {
            Token::Word(word) => {
                if text.ends_with(|last: char| {
                    last.is_alphanumeric() || matches!(last, '_' | ')' | '>')
                }) {
                    text.push(' ');
                }
                text.push_str(&word.value);
            }
            other => text.push_str(&other.to_string()),
        }
        self.advance(1);
    }
}
