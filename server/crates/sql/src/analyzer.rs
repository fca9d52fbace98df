use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use catchment_model::{Catalog, Cause, Dataset, Definition, Diagnostic, Resolution, Step};

use crate::job::Job;
use crate::problem::{Problem, Span};
use crate::resolve::{Resolver, Session};
use crate::syntax::ast::Statement;
use crate::text::{self, Piece, Prepared, RawStatement, Scanner, Variables};
use crate::{Dialect, Script, syntax};

const FAULT: &str = "the analyser failed on this statement, which is a fault in Catchment";

/// Resolves one job. The tables that one of its scripts makes are seen by the next.
///
/// Use it on a thread with [`STACK_SIZE`](crate::STACK_SIZE).
pub struct Analyzer<'c> {
    pub(crate) job: Job<'c>,
}

impl<'c> Analyzer<'c> {
    pub fn new(catalog: &'c dyn Catalog) -> Self {
        Self {
            job: Job::new(catalog),
        }
    }

    /// Takes a script's statements in order. One that can't be read is a diagnostic, and no more.
    pub fn run(&mut self, script: &Script) {
        self.for_each_statement(script, |resolver, statement| resolver.statement(statement));
    }

    /// The step that copying a script's last query into `target` would be, with the query's
    /// columns in their order. It is not added to the job. With it comes whether those are all
    /// of its columns, as they are not after `*` of a table without a definition.
    pub fn query(&mut self, script: &Script, target: Dataset) -> Option<(Step, bool)> {
        let mut step = None;
        self.for_each_statement(script, |resolver, statement| match statement {
            Statement::Query(query) => step = resolver.transfer(query, target.clone()),
            other => resolver.statement(other),
        });
        step
    }

    /// A table's definition, the job's own first. It counts as a lookup.
    pub fn definition(&mut self, table: &Dataset) -> Option<Arc<Definition>> {
        self.job.tables.definition(table)
    }

    /// The tables that keep their rows in a path. It counts as a lookup.
    pub fn tables_at(&mut self, path: &Dataset) -> Vec<Arc<Definition>> {
        self.job.tables.tables_at(path)
    }

    pub fn push_step(&mut self, step: Step) {
        self.job.push_step(step);
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.job.report(diagnostic);
    }

    pub fn finish(self) -> Resolution {
        self.job.finish()
    }

    /// Whether the job has hit a limit before the statement at these bytes. It is reported once.
    fn is_cut_off(&mut self, session: &Session, bytes: Range<usize>, script: &Script) -> bool {
        if !self.job.is_cut_off
            && let Some((limit, of_what)) = self.job.limit_passed(session.size())
        {
            let message = format!(
                "the job is over the limit of {limit} {of_what}, so it is not read from here on"
            );
            self.job.report(
                Problem::error(Cause::LimitExceeded, Span::default(), message).at(bytes, script),
            );
            self.job.is_cut_off = true;
        }
        self.job.is_cut_off
    }

    fn for_each_statement(&mut self, script: &Script, mut take: impl FnMut(Resolver, &Statement)) {
        let mysql = script
            .mysql_source
            .filter(|_| script.dialect.is_hive_family() && defines_mysql_tables(script.text));
        let mysql = mysql.map(|source| Script {
            dialect: Dialect::MySql,
            source,
            ..*script
        });
        let mut session = Session::new(script.default_schema);
        let mut variables = Variables::new(script.variables);
        for raw in text::statements(script.text, mysql.unwrap_or(*script).dialect) {
            if self.is_cut_off(&session, raw.bytes.clone(), script) {
                return;
            }
            let script = mysql
                .as_ref()
                .filter(|_| !has_hive_syntax(script.text, &raw))
                .unwrap_or(script);
            let prepared = match Prepared::new(script.text, &raw, script.dialect, &variables) {
                Ok(prepared) => prepared,
                Err(problem) => {
                    self.job.report(problem.at(raw.bytes, script));
                    continue;
                }
            };
            self.job.work += prepared.text.len();
            if raw.starts_with("set") && is_setting(&prepared.text, script.dialect) {
                variables.assign(&prepared.text["set".len()..]);
                continue;
            }
            let work = || {
                let parsed = syntax::parse(&prepared, script.dialect);
                for (statement, span) in &parsed.statements {
                    if self.is_cut_off(&session, prepared.in_script(*span, script.text), script) {
                        return;
                    }
                    take(
                        Resolver::new(
                            &mut self.job,
                            &mut session,
                            script,
                            &prepared,
                            &parsed,
                            *span,
                        ),
                        statement,
                    );
                }
                for problem in parsed.problems {
                    self.job.report(problem.locate(&prepared, script));
                }
            };
            // A fault of ours must cost one statement, and not the process.
            if catch_unwind(AssertUnwindSafe(work)).is_err() {
                session.forget_flow();
                self.job.report(
                    Problem::error(Cause::UnsupportedSql, Span::default(), FAULT)
                        .at(raw.bytes, script),
                );
            }
        }
    }
}

/// The words of some SQL that stand outside strings and comments.
fn words(sql: &str) -> impl Iterator<Item = &str> {
    let code = Scanner::new(sql, Dialect::MySql).filter(|(piece, _)| *piece == Piece::Code);
    code.flat_map(|(_, bytes)| sql[bytes].split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|word| !word.is_empty())
}

/// Whether a `SET` takes any text for its value, as Hive's does, and not an expression.
fn is_setting(statement: &str, dialect: Dialect) -> bool {
    let second = statement.split_whitespace().nth(1).unwrap_or_default();
    match dialect {
        Dialect::TSql | Dialect::BigQuery | Dialect::Snowflake => false,
        Dialect::Hive | Dialect::Impala | Dialect::Flink => true,
        _ => {
            let name = second.split('=').next().unwrap_or_default();
            !(second.starts_with('@') && !second.starts_with("@@")
                || is_one_of(name, &["var", "variable", "search_path", "schema"]))
        }
    }
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

fn defines_mysql_tables(script: &str) -> bool {
    let marks = ["innodb", "myisam", "auto_increment"];
    let mut creates =
        text::statements(script, Dialect::MySql).filter(|raw| raw.starts_with("create"));
    creates.any(|raw| words(&script[raw.bytes]).any(|word| is_one_of(word, &marks)))
}

/// Some files hold a MySQL table's DDL beside that of its copy in Hive.
fn has_hive_syntax(script: &str, raw: &RawStatement) -> bool {
    let marks = [
        "string",
        "overwrite",
        "partitioned",
        "external",
        "inpath",
        "columns",
        "tblproperties",
    ];
    let words = words(&script[raw.bytes.clone()]);
    words
        .take(if raw.starts_with("create") || raw.starts_with("alter") {
            usize::MAX
        } else {
            4
        })
        .any(|word| is_one_of(word, &marks))
}
