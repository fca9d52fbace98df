use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Cause, Origin, Resolution, Severity};
use serde::{Deserialize, Serialize};

/// How much of a job's lineage is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobStatus {
    Complete,
    Partial,
    /// It runs code that can't be read, and nothing else is known of it.
    Opaque,
    /// It has errors, and gave nothing.
    Failed,
}

impl JobStatus {
    pub fn of(resolution: &Resolution) -> Self {
        let gave_something = !resolution.steps.is_empty()
            || !resolution.alterations.is_empty()
            || resolution
                .definitions
                .iter()
                .any(|table| table.origin != Origin::Inferred);
        let mut problems = resolution
            .diagnostics
            .iter()
            .filter(|d| d.severity != Severity::Note);
        if resolution.is_complete() {
            Self::Complete
        } else if gave_something {
            Self::Partial
        } else if problems.all(|problem| problem.cause == Cause::OpaqueCode) {
            Self::Opaque
        } else {
            Self::Failed
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Partial => "partial",
            Self::Opaque => "opaque",
            Self::Failed => "failed",
        }
    }
}

/// How much of a set of jobs is understood, and what stands in the way of the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Coverage {
    pub complete: usize,
    pub partial: usize,
    pub opaque: usize,
    pub failed: usize,
    /// Errors and warnings, counted by cause.
    pub causes: BTreeMap<Cause, usize>,
    /// Each table that has no definition, and how many jobs use it.
    pub tables_without_ddl: BTreeMap<String, usize>,
}

impl Coverage {
    /// Counts one job. `is_defined` says whether a table has a definition that is not inferred.
    pub fn add(
        &mut self,
        resolution: &Resolution,
        is_defined: impl Fn(&catchment_model::Dataset) -> bool,
    ) {
        *match JobStatus::of(resolution) {
            JobStatus::Complete => &mut self.complete,
            JobStatus::Partial => &mut self.partial,
            JobStatus::Opaque => &mut self.opaque,
            JobStatus::Failed => &mut self.failed,
        } += 1;
        for problem in resolution
            .diagnostics
            .iter()
            .filter(|d| d.severity != Severity::Note)
        {
            *self.causes.entry(problem.cause).or_default() += 1;
        }
        let used = resolution.steps.iter().flat_map(|step| {
            let reads = step.reads.iter().map(|read| &read.dataset);
            reads.chain(step.writes.iter().map(|write| &write.dataset))
        });
        let tables: BTreeSet<_> = used
            .filter(|used| used.kind == catchment_model::DatasetKind::Table)
            .collect();
        for table in tables.into_iter().filter(|table| !is_defined(table)) {
            *self
                .tables_without_ddl
                .entry(table.to_string())
                .or_default() += 1;
        }
    }

    pub fn jobs(&self) -> usize {
        self.complete + self.partial + self.opaque + self.failed
    }
}

/// The counts, then the causes and the tables without DDL, the most frequent first.
impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const TABLES_SHOWN: usize = 10;
        let Self {
            complete,
            partial,
            opaque,
            failed,
            ..
        } = self;
        let jobs = counted(self.jobs(), "job");
        writeln!(
            f,
            "{jobs}: {complete} complete, {partial} partial, {opaque} opaque, {failed} failed"
        )?;
        for (cause, count) in most_frequent_first(&self.causes) {
            writeln!(f, "{count:>7}  {}", describe(*cause))?;
        }
        if !self.tables_without_ddl.is_empty() {
            writeln!(
                f,
                "{} without DDL:",
                counted(self.tables_without_ddl.len(), "table")
            )?;
        }
        for (table, jobs) in most_frequent_first(&self.tables_without_ddl)
            .into_iter()
            .take(TABLES_SHOWN)
        {
            writeln!(f, "  {table} ({})", counted(jobs, "job"))?;
        }
        match self.tables_without_ddl.len().saturating_sub(TABLES_SHOWN) {
            0 => Ok(()),
            more => writeln!(f, "  and {more} more"),
        }
    }
}

/// `1 job`, `2 jobs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn most_frequent_first<K>(counts: &BTreeMap<K, usize>) -> Vec<(&K, usize)> {
    let mut counts: Vec<_> = counts.iter().map(|(key, count)| (key, *count)).collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

fn describe(cause: Cause) -> String {
    let name = serde_json::to_string(&cause).unwrap_or_default();
    name.trim_matches('"')
        .replace('_', " ")
        .replace("sql", "SQL")
}
