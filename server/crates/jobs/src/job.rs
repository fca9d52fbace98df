use std::collections::BTreeMap;
use std::fmt::{self, Write as _};
use std::sync::Arc;

use catchment_model::{
    Cause, Dataset, Definition, Diagnostic, Name, Place, Severity, SourceMap, Step,
};
use catchment_sql::Dialect;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::JobLint;

/// A file of a project, or a script that a scheduler's export holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// From the project's root, with `/` between folders.
    pub path: Arc<str>,
    pub text: Arc<str>,
}

impl SourceFile {
    /// Drops a byte order mark, and ends lines with `\n` alone.
    pub fn new(path: impl Into<Arc<str>>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            false => text.into(),
        };
        Self {
            path: path.into(),
            text,
        }
    }
}

/// A job is known by its project and its name. Of equal definitions, the least job's counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId {
    pub name: Name,
    pub project: Name,
}

impl JobId {
    pub fn new(project: impl Into<Name>, name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            project: project.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    #[default]
    Regular,
    /// It runs once, to fill tables for the first time.
    Initial,
    Backfill,
    AdHoc,
}

impl JobKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Regular => "regular",
            Self::Initial => "initial",
            Self::Backfill => "backfill",
            Self::AdHoc => "ad_hoc",
        }
    }
}

impl fmt::Display for JobKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A job as it was read: all that resolving it needs, without its folder and without its secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    pub name: String,
    pub kind: JobKind,
    /// The names under which schedulers report it: `flow/node` or `workflow/task`.
    pub aliases: Vec<String>,
    /// What it does, in order.
    pub tasks: Vec<Task>,
    /// The text that its places point into, for display. Its own file is the first.
    pub files: Vec<SourceFile>,
    /// The jobs of its project that its scheduler runs before it.
    pub depends_on: Vec<String>,
    /// The jobs of its project that it starts.
    pub calls: Vec<String>,
    /// The tables that it waits for before it starts.
    pub waits_for: Vec<Dataset>,
    /// Read from Markdown, so that its definitions yield to all others.
    pub is_documentation: bool,
    pub lint: JobLint,
    /// What could not be read. [`crate::resolve`] repeats these among its own.
    pub diagnostics: Vec<Diagnostic>,
}

impl Job {
    /// The job of a file whose text could not be had.
    pub fn unreadable(path: &str, why: &str) -> Self {
        let error = Diagnostic::new(
            Severity::Error,
            Cause::UnreadableFile,
            Place::at(path, 1),
            why,
        );
        Self {
            name: path.to_owned(),
            diagnostics: vec![error],
            ..Self::default()
        }
    }

    /// A hash, in hex, of what the job does. Layout, comments, letter case and dates leave it as it is.
    pub fn version(&self) -> String {
        let mut hash = Sha256::new();
        for task in &self.tasks {
            let fingerprint = task.fingerprint();
            hash.update((fingerprint.len() as u64).to_le_bytes());
            hash.update(fingerprint);
        }
        hash.finalize()[..16]
            .iter()
            .fold(String::new(), |mut hex, byte| {
                let _ = write!(hex, "{byte:02x}");
                hex
            })
    }

    /// About the bytes that it takes when serialised, to bound a batch.
    pub fn size(&self) -> usize {
        let files = self.files.iter().map(|file| file.text.len());
        let scripts = self.tasks.iter().filter_map(Task::script);
        let scripts = scripts.map(|script| script.text.len() + 64 * script.pieces.len());
        files.chain(scripts).sum::<usize>() + 512 * (1 + self.tasks.len() + self.diagnostics.len())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Sql(SqlScript),
    Transfer(Box<Transfer>),
    Declared(Declared),
    /// A definition that a live catalog or an engine gave.
    Define(Definition),
    /// Lineage that an engine has worked out itself.
    Reported(Step),
}

impl Task {
    pub(crate) fn script(&self) -> Option<&SqlScript> {
        match self {
            Self::Sql(script) => Some(script),
            Self::Transfer(transfer) => match &transfer.input {
                Input::Query(script) => Some(script),
                _ => None,
            },
            _ => None,
        }
    }

    /// What it does, without where it was written.
    pub(crate) fn fingerprint(&self) -> Vec<u8> {
        fn bytes(value: &impl Serialize) -> Vec<u8> {
            serde_json::to_vec(value).unwrap_or_default()
        }
        match self {
            Self::Sql(script) => script.fingerprint(),
            Self::Transfer(transfer) => {
                let input = match &transfer.input {
                    Input::Query(script) => script.fingerprint(),
                    other => bytes(other),
                };
                [input, bytes(&(&transfer.output, transfer.matching))].concat()
            }
            Self::Define(table) => bytes(&(&table.dataset, &table.columns)),
            Self::Reported(step) => crate::resolve::reported::fingerprint(step),
            Self::Declared(declared) => bytes(&(&declared.reads, &declared.writes)),
        }
    }
}

/// The SQL of one client session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SqlScript {
    pub text: String,
    /// The offset, file and line of each piece of `text` that was written in one go. Ascending.
    pub pieces: Vec<(u32, Arc<str>, u32)>,
    pub dialect: Dialect,
    pub source: Name,
    pub default_schema: Name,
    pub variables: Vec<(String, String)>,
    /// The source that each catalog of `catalog.schema.table` stands for, if not `source`.
    pub catalogs: Vec<(String, String)>,
    /// Whether DDL in MySQL's syntax may move it to the MySQL source, since nothing chose its own.
    pub may_be_mysql: bool,
}

impl SqlScript {
    pub(crate) fn source_map(&self) -> SourceMap {
        let mut map = SourceMap::default();
        let ends = self.pieces.iter().skip(1).map(|piece| piece.0 as usize);
        for ((start, file, line), end) in self.pieces.iter().zip(ends.chain([self.text.len()])) {
            let start = *start as usize;
            let piece = self.text.get(start..end).unwrap_or_default();
            map.push(start, piece, file, (*line).min(u32::MAX / 2));
        }
        map
    }

    fn fingerprint(&self) -> Vec<u8> {
        let mut bytes =
            format!("{} {} {} ", self.dialect, self.source, self.default_schema).into_bytes();
        bytes.extend(catchment_sql::fingerprint(&self.text, self.dialect));
        let variables: BTreeMap<_, _> = self
            .variables
            .iter()
            .map(|(name, value)| (name, value))
            .collect();
        for (name, value) in variables {
            bytes.extend(format!(" {name}=").bytes());
            let literal = format!("'{}'", value.replace(['\'', '\\'], "\""));
            bytes.extend(catchment_sql::fingerprint(&literal, self.dialect));
        }
        bytes
    }
}

/// A copy that a tool such as Sqoop makes, or a chart's or a cube's use of tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    pub tool: Name,
    pub place: Place,
    pub input: Input,
    pub output: Output,
    pub matching: Matching,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Every column of a table, path or topic.
    Whole(Dataset),
    Fields(Dataset, Vec<Field>),
    Query(SqlScript),
}

/// One value that a transfer takes from its input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Named(Name),
    /// Counted from 0.
    At(usize),
    Computed {
        name: Name,
        expression: String,
        uses: Vec<Field>,
        aggregates: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    pub dataset: Dataset,
    /// Empty for all of them.
    pub columns: Vec<Name>,
    pub overwrites: bool,
    /// Each partition column that is given a fixed value.
    pub partitions: Vec<(Name, String)>,
    /// Whether the tool makes the dataset, with the columns that it writes, if it is not there.
    pub creates: bool,
}

impl Output {
    pub fn to(dataset: Dataset) -> Self {
        Self {
            dataset,
            columns: Vec::new(),
            overwrites: false,
            partitions: Vec::new(),
            creates: false,
        }
    }
}

/// How the values that a transfer takes find their columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matching {
    ByPosition,
    ByName,
    /// Whole records move, and their columns are not looked for.
    Records,
}

/// Inputs and outputs without columns: those declared for code that can't be read, or a dashboard's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declared {
    pub place: Place,
    pub reads: Vec<Dataset>,
    pub writes: Vec<Dataset>,
    pub is_opaque: bool,
}
