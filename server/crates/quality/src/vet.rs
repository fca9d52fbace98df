//! What a rule reads, and whether its own SQL does nothing else.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Dataset, DatasetKind, Name, SourceMap};
use catchment_sql::{Accesses, Operation, Script, accesses};
use sqlparser::dialect::GenericDialect;
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::compile::written;
use crate::{Check, Context, Engine, Result, Rule, ensure, invalid, table_named};

/// The engine's own default may differ from any that we assumed, so a table must name its schema.
const NO_SCHEMA: &str = "?";

/// What may stand before a bracket in PostgreSQL, MySQL and SQLite. The analyser has no list of their
/// functions, and some of those read files or run queries that are given as text.
const HARMLESS: &str = include_str!("harmless.txt");

/// Hive's own functions that run any Java code, or read the server's files.
const UNSAFE_FUNCTIONS: [&str; 4] = ["reflect", "reflect2", "java_method", "in_file"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reads {
    /// With every column that is named, whatever for.
    pub tables: BTreeMap<Dataset, BTreeSet<Name>>,
    /// The functions that engines don't bring, of which we can't tell what they do.
    pub functions: BTreeSet<Name>,
    /// The columns that the condition of a completeness check names.
    pub tested: BTreeSet<Name>,
    /// The tables that the catalog lacks. If there are any, the rest may be incomplete.
    pub unknown: BTreeSet<Dataset>,
}

/// Refuses SQL that is not one read-only query or one condition. Use it on a thread with
/// [`catchment_sql::STACK_SIZE`].
pub fn vet(rule: &Rule, context: Context) -> Result<Reads> {
    let table = table_named(&rule.table)?;
    let mut vetter = Vetter {
        context,
        source: table.source.clone(),
        reads: Reads::default(),
    };
    match &rule.check {
        Check::Accuracy { columns, reference } | Check::References { columns, reference } => {
            let other = table_named(&reference.table)?;
            vetter.add(&other, reference.columns_for(columns));
            vetter.condition("the reference's partition", &reference.partition, &other)?;
        }
        Check::Completeness { condition, .. } => {
            vetter.condition("the condition", condition, &table)?;
            vetter.reads.tested = vetter.reads.tables.get(&table).cloned().unwrap_or_default();
        }
        Check::Sql { query, bad, .. } => {
            let query = written(query, context.date)?;
            vetter.query("the query", &query)?;
            vetter.query("the query", &format!("SELECT 1 FROM ({query}) checked"))?;
            vetter.fragment("`bad`", bad, &format!("({query}) checked"))?;
        }
        Check::Uniqueness { columns } | Check::Profiling { columns } if columns.is_empty() => {
            let known = context.catalog.definition(&table);
            vetter.add(
                &table,
                known
                    .iter()
                    .flat_map(|known| &known.columns)
                    .map(|column| &column.name),
            );
        }
        _ => {}
    }
    vetter.add(&table, rule.check.columns());
    vetter.condition("the partition", &rule.partition, &table)?;
    Ok(vetter.reads)
}

struct Vetter<'a> {
    context: Context<'a>,
    source: Name,
    reads: Reads,
}

impl Vetter<'_> {
    fn add(&mut self, table: &Dataset, columns: impl IntoIterator<Item = impl AsRef<str>>) {
        if self.context.catalog.definition(table).is_none() {
            self.reads.unknown.insert(table.clone());
        }
        let folded = columns
            .into_iter()
            .map(|c| Name::from(c.as_ref().trim().to_lowercase()));
        self.reads
            .tables
            .entry(table.clone())
            .or_default()
            .extend(folded);
    }

    fn condition(&mut self, what: &str, sql: &Option<String>, table: &Dataset) -> Result<()> {
        let engine = match self.context.engine {
            Engine::Sqlite => Engine::Postgres,
            engine => engine,
        };
        self.fragment(what, sql, &engine.table(table))
    }

    /// Only a whole expression parses both in brackets and without, and so stays in its own.
    fn fragment(&mut self, what: &str, sql: &Option<String>, from: &str) -> Result<()> {
        let Some(sql) = sql else {
            return Ok(());
        };
        let sql = written(sql, self.context.date)?;
        self.query(what, &format!("SELECT 1 FROM {from} WHERE {sql}"))?;
        self.query(what, &format!("SELECT 1 FROM {from} WHERE ({sql})"))
    }

    fn query(&mut self, what: &str, sql: &str) -> Result<()> {
        let engine = self.context.engine;
        let map = SourceMap::of_file(&what.into(), sql);
        let script = Script {
            source: &self.source,
            default_schema: NO_SCHEMA,
            ..Script::new(sql, &map, engine.dialect())
        };
        let Accesses {
            uses,
            doubts,
            functions,
            ..
        } = accesses(&script, self.context.catalog);
        for used in &uses {
            let table = &used.dataset;
            ensure!(
                used.operation == Operation::Select && table.kind == DatasetKind::Table,
                "{what} may only read tables"
            );
            ensure!(
                table.schema != NO_SCHEMA,
                "{what} must name `{}` with its schema",
                table.name
            );
            self.add(table, &used.columns);
        }
        self.reads.functions.extend(functions);
        if !self.reads.unknown.is_empty() {
            return Ok(());
        }
        if let Some(doubt) = doubts.first() {
            return Err(invalid!("{what} can't be checked: {}", doubt.message));
        }
        self.check_tokens(what, sql)
    }

    /// What the engine would read in another way than the analyser does.
    fn check_tokens(&mut self, what: &str, sql: &str) -> Result<()> {
        use sqlparser::dialect::{MySqlDialect, PostgreSqlDialect};
        let engine = self.context.engine;
        let dialect: &dyn sqlparser::dialect::Dialect = match engine {
            Engine::Hive | Engine::MySql => &MySqlDialect {},
            Engine::Postgres | Engine::Sqlite => &PostgreSqlDialect {},
            Engine::Trino => &GenericDialect,
        };
        let tokens = Tokenizer::new(dialect, sql).tokenize();
        let mut tokens = tokens.map_err(|error| invalid!("{what} can't be read: {error}"))?;
        tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
        ensure!(
            !tokens.contains(&Token::SemiColon),
            "{what} must be one statement"
        );
        let is_foreign_to_sqlite = |token: &Token| match token {
            Token::LBracket | Token::DollarQuotedString(_) | Token::EscapedStringLiteral(_) => true,
            Token::SingleQuotedString(_) => false,
            other => other.to_string().contains('`'),
        };
        ensure!(
            engine != Engine::Sqlite || !tokens.iter().any(is_foreign_to_sqlite),
            "in {what}, SQLite takes names in \"double quotes\" and text in 'single quotes'"
        );
        let is = |token: &Token, name: &str| matches!(token, Token::Word(word) if word.value.to_lowercase() == name);
        for pair in tokens.windows(2) {
            let (word, next) = (&pair[0], &pair[1]);
            let is_text = matches!(
                next,
                Token::SingleQuotedString(_) | Token::DoubleQuotedString(_)
            );
            let runs_code = is(word, "using") && is_text
                || *next == Token::LParen && UNSAFE_FUNCTIONS.iter().any(|name| is(word, name));
            let locks = is(word, "for") && (is(next, "update") || is(next, "share"));
            ensure!(
                !runs_code && !locks && !is(word, "into"),
                "{what} may only read tables, and has `{word}`"
            );
        }
        for three in tokens.windows(3) {
            let [before, Token::Word(word), Token::LParen] = three else {
                continue;
            };
            let name = word.value.to_lowercase();
            let names_columns = ["with", "recursive", "as"]
                .iter()
                .any(|word| is(before, word));
            let is_harmless = HARMLESS.split_whitespace().any(|known| known == name);
            if !matches!(engine, Engine::Hive | Engine::Trino) && !names_columns && !is_harmless {
                self.reads.functions.insert(name.into());
            }
        }
        for table in self.reads.tables.keys() {
            let has_catalog = tokens.windows(4).any(|four| {
                four[0] == Token::Period && is(&four[1], &table.schema) && is(&four[3], &table.name)
            });
            ensure!(
                !has_catalog,
                "{what} may name no catalog: write {}.{}",
                table.schema,
                table.name
            );
        }
        Ok(())
    }
}
