//! What a script needs to be allowed, and the script with masks and row filters applied.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use catchment_model::{Catalog, Cause, Dataset, Definition, Diagnostic, Name};
use foldhash::HashSet;
use serde::Serialize;

use crate::problem::{Problem, Span};
use crate::text::{self, Piece, Scanner};
use crate::views::ViewText;
use crate::{Analyzer, Dialect, Script};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Select,
    Insert,
    Update,
    /// Also an overwrite and a truncation.
    Delete,
    Create,
    Alter,
    Drop,
}

/// An operation on a table or path. It has no columns where it names none, as `count(*)` does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Use {
    pub dataset: Dataset,
    pub operation: Operation,
    pub columns: Vec<Name>,
}

pub struct Accesses {
    /// With every column that is named in any clause, or that a star stands for.
    pub uses: Vec<Use>,
    /// Unless this is empty, `uses` may lack something, and the script must not be allowed.
    pub doubts: Vec<Diagnostic>,
    /// The functions that it calls and the engine does not bring.
    pub functions: Vec<Name>,
    text: String,
    dialect: Dialect,
    scans: Vec<Scan>,
    local_names: HashSet<Name>,
}

/// What a user may see of a table, as SQL over its columns.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    pub masks: BTreeMap<Name, String>,
    pub filter: Option<String>,
    /// A view's query, to be read in its place.
    pub query: Option<String>,
}

/// Why a guard can't be applied, so that the script must be denied.
#[derive(Debug, PartialEq, Eq)]
pub struct Unguardable {
    pub dataset: Dataset,
    pub reason: &'static str,
}

impl fmt::Display for Unguardable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the masks and row filters of `{}` can't be applied: {}",
            self.dataset, self.reason
        )
    }
}

impl std::error::Error for Unguardable {}

#[derive(Default)]
pub(crate) struct AccessLog {
    uses: BTreeMap<(Dataset, Operation), BTreeSet<Name>>,
    pub scans: Vec<Scan>,
    pub views: Vec<ViewText>,
    /// The names of CTEs and temporary tables.
    pub local_names: HashSet<Name>,
    /// Where the selects start that were resolved in the statement at hand.
    pub selects: HashSet<u32>,
}

pub(crate) struct Scan {
    pub dataset: Dataset,
    pub definition: Option<Arc<Definition>>,
    /// The bytes of the script that name it.
    pub name: Range<usize>,
    /// None where no subquery could stand.
    pub has_alias: Option<bool>,
}

impl AccessLog {
    pub fn add(&mut self, dataset: &Dataset, operation: Operation, column: Option<&Name>) {
        self.uses
            .entry((dataset.clone(), operation))
            .or_default()
            .extend(column.cloned());
    }

    pub fn has(&self, dataset: &Dataset, operation: Operation) -> bool {
        self.uses.contains_key(&(dataset.clone(), operation))
    }
}

/// Use it on a thread with [`STACK_SIZE`](crate::STACK_SIZE).
pub fn accesses(script: &Script, catalog: &dyn Catalog) -> Accesses {
    let mut analyzer = Analyzer::new(catalog);
    analyzer.job.access = Some(AccessLog::default());
    analyzer.run(&Script {
        mysql_source: None,
        ..*script
    });
    let log = analyzer.job.access.take().unwrap_or_default();
    let functions = std::mem::take(&mut analyzer.job.called)
        .into_iter()
        .collect();
    let mut doubts = analyzer.finish().diagnostics;
    doubts.extend(unchecked_text(script).map(|(bytes, what)| {
        Problem::warning(
            Cause::UnsupportedSql,
            Span::default(),
            format!("{what} is not checked"),
        )
        .at(bytes, script)
    }));
    let uses = log
        .uses
        .into_iter()
        .map(|((dataset, operation), columns)| Use {
            dataset,
            operation,
            columns: columns.into_iter().collect(),
        });
    Accesses {
        uses: uses.collect(),
        doubts,
        functions,
        text: script.text.to_owned(),
        dialect: script.dialect,
        scans: log.scans,
        local_names: log.local_names,
    }
}

/// The first text that an engine or its client may act on, though it is in no statement for us.
fn unchecked_text(script: &Script) -> Option<(Range<usize>, &'static str)> {
    if let Some(variable) = text::next_variable(script.text) {
        return Some((variable, "a variable"));
    }
    let mut statements = text::statements(script.text, script.dialect)
        .filter(|raw| !raw.starts_with("set"))
        .peekable();
    Scanner::new(script.text, script.dialect).find_map(|(piece, bytes)| {
        while statements
            .next_if(|raw| raw.bytes.end <= bytes.start)
            .is_some()
        {}
        let written = &script.text[bytes.clone()];
        let is_in_statement = statements
            .peek()
            .is_some_and(|raw| raw.bytes.start <= bytes.start);
        // Engines differ on where these end, and on whether they are comments at all.
        let is_doubtful_comment = written.starts_with("/*!")
            || written.starts_with("/*M!")
            || written.starts_with("/*") && written[2..].contains("/*")
            || written.starts_with('#') && !script.dialect.has_hash_comments()
            || written.starts_with("--")
                && script.dialect == Dialect::MySql
                && !written[2..].chars().next().is_none_or(char::is_whitespace)
            || written.starts_with(['-', '#', '/'])
                && (written.trim_end().contains('\r') || written.trim_end().ends_with('\\'));
        match piece {
            Piece::Gap if is_doubtful_comment => Some((bytes, "a comment of this form")),
            Piece::Code | Piece::Quoted if !is_in_statement => {
                Some((bytes, "a setting or a client's command"))
            }
            _ => None,
        }
    })
}

impl Accesses {
    /// The script with each scan of a guarded table replaced by a subquery that applies the guard,
    /// so that conditions and joins see only what the user may.
    pub fn rewrite(
        &self,
        mut guard_of: impl FnMut(&Dataset) -> Option<Guard>,
    ) -> Result<String, Unguardable> {
        let mut scans: Vec<&Scan> = self.scans.iter().collect();
        scans.sort_by_key(|scan| scan.name.start);
        scans.dedup_by(|a, b| a.name == b.name && a.dataset == b.dataset);
        let (mut rewritten, mut copied) = (String::new(), 0);
        for scan in scans {
            let Some(guard) = guard_of(&scan.dataset).filter(|guard| {
                guard.filter.is_some() || guard.query.is_some() || !guard.masks.is_empty()
            }) else {
                continue;
            };
            let guarded = self.guarded(scan, &guard).map_err(|reason| Unguardable {
                dataset: scan.dataset.clone(),
                reason,
            })?;
            rewritten.push_str(&self.text[copied..scan.name.start]);
            rewritten.push_str(&guarded);
            copied = scan.name.end;
        }
        Ok(rewritten + &self.text[copied..])
    }

    fn guarded(&self, scan: &Scan, guard: &Guard) -> Result<String, &'static str> {
        if !self.doubts.is_empty() {
            return Err("the statement is not resolved in full");
        }
        let definition = scan
            .definition
            .as_ref()
            .ok_or("its columns are not known")?;
        let is_changed = |used: &Use| {
            used.dataset == scan.dataset
                && !matches!(used.operation, Operation::Select | Operation::Insert)
        };
        if self.uses.iter().any(is_changed) {
            return Err("the statement also changes it");
        }
        let has_alias = scan
            .has_alias
            .ok_or("it is read in a place where no subquery can stand")?;
        // A CTE named like a table in a filter's subquery would answer in its place.
        let words = guard
            .masks
            .values()
            .chain(&guard.filter)
            .chain(&guard.query)
            .flat_map(|sql| sql.split(|c: char| !c.is_alphanumeric() && c != '_'));
        if words.into_iter().any(|word| {
            self.local_names.contains(word.to_lowercase().as_str())
                && definition.position(&word.to_lowercase()).is_none()
        }) {
            return Err("a CTE or temporary table has a name that they use");
        }
        let column = |column: &catchment_model::Column| match (
            guard.masks.get(&column.name),
            self.quoted(&column.name),
        ) {
            (Some(mask), name) => format!("({}) AS {name}", closed(mask)),
            (None, name) => name,
        };
        let columns: Vec<_> = definition.columns.iter().map(column).collect();
        let filter = guard.filter.as_ref().map_or(String::new(), |filter| {
            format!(" WHERE ({})", closed(filter))
        });
        let alias = if has_alias {
            String::new()
        } else {
            format!(" {}", self.quoted(&scan.dataset.name))
        };
        let from = match &guard.query {
            Some(query) => format!("({}) {}", closed(query), self.quoted(&scan.dataset.name)),
            None => self.text[scan.name.clone()].trim_end().to_owned(),
        };
        Ok(format!(
            "(SELECT {} FROM {from}{filter}){alias}",
            columns.join(", ")
        ))
    }

    /// A column's name as the script's dialect quotes it.
    pub fn quoted(&self, name: &str) -> String {
        quoted(self.dialect, name)
    }
}

pub(crate) fn quoted(dialect: Dialect, name: &str) -> String {
    let uses_backticks = dialect.has_double_quoted_strings()
        || matches!(dialect, Dialect::Flink | Dialect::ClickHouse);
    let quote = if uses_backticks { "`" } else { "\"" };
    let name = if matches!(dialect, Dialect::Oracle | Dialect::Snowflake) {
        name.to_uppercase()
    } else {
        name.to_owned()
    };
    format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2)))
}

/// Some SQL that can be followed by more, though it may end in a comment.
fn closed(sql: &str) -> String {
    if sql.contains("--") || sql.contains('#') {
        format!("{sql}\n")
    } else {
        sql.to_owned()
    }
}
