//! Which kind of statement starts here.

use catchment_model::StepKind;
use sqlparser::tokenizer::Token;

use super::ast::{ActionKind, Body, Create, Query, Statement};
use super::cursor::{Cursor, Parse};
use super::tokens::text_of;
use super::words;
use crate::Dialect;
use crate::problem::Span;

impl Cursor<'_, '_> {
    pub fn statements(&mut self, statements: &mut Vec<(Statement, Span)>) -> Parse<()> {
        while !self.is_at_end() {
            let start = self.span();
            let passed = match self.word(0) {
                "execute" | "begin" | "end" => Statement::Inert,
                _ => Statement::Branch,
            };
            if self.pass_control_flow() {
                // A condition may hold a subquery, which a check of permissions must not miss.
                statements.push((passed, self.since(start)));
                continue;
            }
            let is_routine = self.is_at_routine();
            let statement = self.statement()?;
            let may_go_on = is_routine
                || self.dialect == Dialect::TSql
                    && (words::starts_statement(self.word(0))
                        || matches!(self.word(0), "end" | "else" | "use"));
            if !self.is_at_end() && !may_go_on && !self.eat_token(&Token::SemiColon) {
                return self.expected("the end of the statement");
            }
            statements.push((statement, self.since(start)));
        }
        Ok(())
    }

    fn statement(&mut self) -> Parse<Statement> {
        match (self.word(0), self.word(1)) {
            ("create" | "cache", _) | ("submit", "task") | ("replace", "table") => self.create(),
            ("replace", "active" | "resource")
            | ("delete", "jar" | "file" | "archive" | "jars" | "files")
            | ("update", "statistics") => Ok(self.inert()),
            (
                "select" | "with" | "from" | "values" | "table" | "insert" | "replace" | "upsert"
                | "update" | "delete" | "merge",
                _,
            ) => {
                let query = self.query()?;
                Ok(match self.hooks.assigned.take() {
                    names if names.is_empty() => classify(query),
                    names => Statement::Assign(names, query),
                })
            }
            _ if self.is_at(&Token::LParen) => self.query().map(classify),
            ("alter", "session") => {
                self.advance(2);
                self.assignment()
            }
            ("alter", _) => self.alter(),
            ("drop", _) => self.drop_statement(),
            ("truncate", _) => self.truncate(),
            ("rename", _) => self.rename(),
            ("exchange", _) => self.exchange(),
            ("comment", "on") => self.comment_on(),
            ("load", _) => self.load(),
            ("import", _) => self.import(),
            ("export", _) => self.export(),
            ("copy", _) => self.copy(),
            ("use", _) => self.use_statement(),
            ("declare", _) if self.word(2) == "table" => self.table_variable(),
            ("declare" | "set", _) => self.assignment(),
            ("call" | "exec" | "execute" | "do" | "source", _) => {
                self.inert();
                Ok(Statement::Unread("the code that this runs"))
            }
            (word, _) if words::is_inert_statement(word) || *self.peek(1) == Token::Assignment => {
                Ok(self.inert())
            }
            _ => self.expected("a statement"),
        }
    }

    /// Passes over the rest of a statement that says nothing more.
    pub fn inert(&mut self) -> Statement {
        self.advance(usize::from(
            self.dialect == Dialect::TSql && words::starts_statement(self.word(0)),
        ));
        while !(self.is_at_end() || self.dialect == Dialect::TSql && self.is_at_next_statement()) {
            self.skip();
        }
        Statement::Inert
    }

    /// Every branch of a procedure may run, so the words around its statements are passed over.
    fn pass_control_flow(&mut self) -> bool {
        let is_procedural = !self.dialect.is_hive_family() && self.dialect != Dialect::Trino;
        match (self.word(0), self.word(1)) {
            ("execute" | "begin", "statement") => self.advance(3),
            ("begin" | "end", _) => {
                self.advance(1);
                self.skip_until(|c| {
                    words::starts_statement(c.word(0))
                        || matches!(c.word(0), "with" | "call" | "for") && !c.word(1).is_empty()
                });
                self.eat_token(&Token::RParen);
            }
            ("else" | "loop", _) if is_procedural => self.advance(1),
            ("if" | "elsif" | "elseif" | "while" | "for" | "exception" | "when", _)
                if is_procedural =>
            {
                self.advance(1);
                let is_tsql = self.dialect == Dialect::TSql;
                self.skip_until(|c| {
                    matches!(c.word(0), "then" | "loop" | "do")
                        || is_tsql && words::starts_statement(c.word(0))
                });
                self.eat_any(&["then", "loop", "do"]);
            }
            _ => return false,
        }
        true
    }

    fn is_at_routine(&self) -> bool {
        let precedes_name = |ahead: &usize| {
            !matches!(self.word(*ahead), "table" | "view") || self.word(ahead + 1) == "function"
        };
        matches!(self.word(0), "create" | "alter" | "submit")
            && (1..10).take_while(precedes_name).any(|ahead| {
                matches!(
                    self.word(ahead),
                    "procedure"
                        | "proc"
                        | "function"
                        | "trigger"
                        | "task"
                        | "event"
                        | "scheduled"
                        | "pipe"
                )
            })
    }

    /// The head of a function or procedure. The statements of its body follow as the script's own.
    pub fn routine(&mut self) -> Parse<Statement> {
        let is_function = matches!(self.word(0), "function" | "macro");
        self.advance(1);
        self.eat_all(&["if", "not", "exists"]);
        let name = self.path()?.last();
        while !self.is_at_end() && self.word(0) != "begin" {
            if matches!(self.word(0), "as" | "do")
                && !is_function
                && (words::starts_statement(self.word(1))
                    || matches!(self.word(1), "copy" | "call"))
            {
                self.advance(1);
                break;
            }
            let body = match self.peek(0) {
                Token::DollarQuotedString(body) => Some(body.value.as_str()),
                other => text_of(other),
            };
            let writes = |body: &str| {
                body.split_whitespace().any(|word| {
                    ["insert", "update", "merge", "create"]
                        .iter()
                        .any(|verb| word.eq_ignore_ascii_case(verb))
                })
            };
            if body.is_some_and(writes) {
                self.inert();
                return Ok(Statement::Unread("a body that is given as a string"));
            }
            self.skip();
        }
        Ok(if is_function {
            Statement::CreateFunction(name)
        } else {
            Statement::Inert
        })
    }

    /// T-SQL's `DECLARE @rows TABLE (…)` is a temporary table.
    fn table_variable(&mut self) -> Parse<Statement> {
        self.advance(1);
        let table = self.table_name()?;
        self.advance(1);
        self.definition(Create {
            table,
            ..Create::default()
        })
    }

    fn truncate(&mut self) -> Parse<Statement> {
        self.advance(1);
        self.eat("table");
        self.eat_all(&["if", "exists"]);
        let tables = self.list(Self::table_name)?;
        let is_whole = !matches!(self.word(0), "partition" | "subpartition" | "columns")
            && (self.word(0), self.word(2)) != ("with", "partitions");
        self.skip_until(Self::is_at_next_statement);
        Ok(Statement::Truncate { tables, is_whole })
    }

    fn drop_statement(&mut self) -> Parse<Statement> {
        self.advance(1);
        self.eat_any(&["temporary", "materialized", "external"]);
        if !self.eat_any(&["table", "view"]) {
            return Ok(self.inert());
        }
        self.eat_all(&["if", "exists"]);
        let tables = self.list(Self::table_name)?;
        self.skip_until(|c| c.is_at_next_statement() || words::starts_statement(c.word(0)));
        Ok(Statement::Drop(tables))
    }

    fn use_statement(&mut self) -> Parse<Statement> {
        self.advance(1);
        if matches!(self.peek(1), Token::Word(_)) && self.dialect != Dialect::TSql {
            let is_schema = matches!(self.word(0), "schema" | "namespace")
                || self.word(0) == "database" && self.dialect != Dialect::Snowflake;
            if matches!(
                self.word(0),
                "catalog" | "role" | "warehouse" | "modules" | "database" | "secondary"
            ) && !is_schema
            {
                return Ok(self.inert());
            }
            self.advance(usize::from(is_schema));
        }
        let schema = self.table_name()?;
        // T-SQL's `USE` chooses a database, which holds the schemas.
        Ok(if self.dialect == Dialect::TSql {
            Statement::Inert
        } else {
            Statement::Use(schema)
        })
    }
}

fn classify(query: Query) -> Statement {
    let kind = match &query.body {
        Body::Insert(_) => StepKind::Insert,
        Body::Modify(modify) => match &modify.actions[..] {
            _ if modify.is_merge => StepKind::Merge,
            [action] if matches!(action.kind, ActionKind::Delete) => StepKind::Delete,
            _ => StepKind::Update,
        },
        _ => return Statement::Query(query),
    };
    Statement::Change(kind, query)
}
