//! What has been found of one job so far. Every reader adds to it.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use catchment_model::{
    Cause, DEFAULT_SOURCE, Dataset, DatasetKind, Diagnostic, Name, Place, Severity,
};
use catchment_sql::Dialect;
use foldhash::{HashMap, HashSet};

use super::project::Project;
use super::sql_text;
use crate::kinds::base_name;
use crate::settings::FileSettings;
use crate::text::{Text, is_known, unknowns};
use crate::tools::Connection;
use crate::{
    Declared, Input, Matching, Output, SourceFile, SqlScript, Task, Transfer, secrets, shell,
};

pub(crate) struct Work<'p> {
    pub project: &'p Project<'p>,
    pub name: String,
    pub settings: FileSettings,
    pub tasks: Vec<Task>,
    pub diagnostics: BTreeSet<Diagnostic>,
    pub files: Vec<SourceFile>,
    /// The files that are a part of this job, and so no jobs of their own.
    pub used: BTreeSet<Arc<str>>,
    /// The scripts that were followed with this job's arguments.
    pub told: BTreeSet<Arc<str>>,
    pub calls: BTreeSet<String>,
    pub waits_for: BTreeSet<Dataset>,
    pub aliases: Vec<String>,
    pub depends_on: Vec<String>,
    /// Values that were seen to be used as secrets, by the line that gives them.
    pub secrets: BTreeSet<(Place, String)>,
    /// The files that the script writes, by the path that it gives.
    pub written: HashMap<String, Text>,
    /// The scripts that have led here, this one last.
    pub callers: Vec<Arc<str>>,
    pub fuel: usize,
    pub has_given_up: bool,
    /// It only gathers all that a script may do, and so does not ask that of the scripts it calls.
    pub is_survey: bool,
    seen: HashSet<u64>,
}

impl<'p> Work<'p> {
    /// A job that stands in the file at `path`.
    pub fn new(project: &'p Project<'p>, name: impl Into<String>, path: &Arc<str>) -> Self {
        let name = name.into();
        Self {
            project,
            settings: project.settings.for_file(if name.starts_with(&**path) {
                &name
            } else {
                path
            }),
            name,
            tasks: Vec::new(),
            diagnostics: BTreeSet::new(),
            files: Vec::new(),
            used: BTreeSet::new(),
            told: BTreeSet::new(),
            calls: BTreeSet::new(),
            waits_for: BTreeSet::new(),
            aliases: Vec::new(),
            depends_on: Vec::new(),
            secrets: BTreeSet::new(),
            written: HashMap::default(),
            callers: vec![path.clone()],
            fuel: shell::MAX_STEPS,
            has_given_up: false,
            is_survey: false,
            seen: HashSet::default(),
        }
    }

    /// The job that a whole file is.
    pub fn of_file(project: &'p Project<'p>, file: &SourceFile) -> Self {
        Self {
            files: vec![file.clone()],
            ..Self::new(project, &*file.path, &file.path)
        }
    }

    pub fn for_callee(&self, file: &SourceFile) -> Self {
        let callers = self.callers.iter().chain([&file.path]).cloned().collect();
        Self {
            callers,
            fuel: self.fuel,
            is_survey: self.is_survey,
            ..Self::of_file(self.project, file)
        }
    }

    pub fn absorb(&mut self, callee: Self) {
        callee.tasks.into_iter().for_each(|task| self.push(task));
        callee.files.iter().for_each(|file| self.show(file));
        self.told
            .extend(callee.told.into_iter().chain([callee.name.into()]));
        self.diagnostics.extend(callee.diagnostics);
        self.used.extend(callee.used);
        self.calls.extend(callee.calls);
        self.waits_for.extend(callee.waits_for);
        self.secrets.extend(callee.secrets);
    }

    pub fn show(&mut self, file: &SourceFile) {
        if self.files.iter().all(|shown| shown.path != file.path) {
            self.files.push(file.clone());
        }
    }

    /// The text of a file that the job names, which becomes a part of it.
    pub fn contents(&mut self, path: &str, folder: &str) -> Option<Text> {
        if let Some(written) = self.written.get(path) {
            return Some(written.clone());
        }
        let file = self.project.find(path, folder)?;
        self.used.insert(file.path.clone());
        self.show(file);
        Some(Text::of_file(file))
    }

    /// Adds a task, unless another branch has led to the same.
    pub fn push(&mut self, task: Task) {
        let hasher = foldhash::quality::FixedState::default();
        let key = match &task {
            Task::Sql(script) => hasher.hash_one((
                &script.text,
                &script.source,
                &script.default_schema,
                &script.variables,
            )),
            other => hasher.hash_one(other.fingerprint()),
        };
        if self.seen.insert(key) {
            self.tasks.push(task);
        }
    }

    /// The SQL of one session. The settings choose its source before its client does, and its
    /// client before its syntax.
    pub fn run_sql(&mut self, text: Text, client: &Connection, variables: Vec<(String, String)>) {
        if text.trim().is_empty() {
            return;
        }
        let file = self.project.settings.for_file(&text.place().file);
        let source = file.source.or_else(|| self.settings.source.clone());
        let dialect = file.dialect.or(self.settings.dialect);
        let is_chosen = source.is_some() || dialect.is_some() || client.source.is_some();
        let by_syntax = (!is_chosen).then(|| sql_text::engine_of(&text)).flatten();
        let client = by_syntax.as_ref().unwrap_or(client);
        let connection = Connection {
            dialect: dialect
                .or_else(|| source.as_ref().and_then(|source| self.dialect_of(source)))
                .or(client.dialect),
            source: source.or_else(|| client.source.clone()),
            schema: client.schema.clone().or(file.default_schema),
        };
        let mut script = self.script(text, &connection, variables);
        script.may_be_mysql = !is_chosen && by_syntax.is_none();
        for (name, value) in file.variables {
            if script.variables.iter().all(|(own, _)| *own != name)
                && script.text.contains(&format!("{name}}}"))
            {
                script.variables.push((name, value));
            }
        }
        self.push(Task::Sql(script));
    }

    fn dialect_of(&self, source: &str) -> Option<Dialect> {
        let listed = self
            .project
            .settings
            .sources
            .get(source)
            .and_then(|rule| rule.dialect);
        listed.or_else(|| source.parse().ok())
    }

    pub fn script(
        &mut self,
        text: Text,
        connection: &Connection,
        mut variables: Vec<(String, String)>,
    ) -> SqlScript {
        let (source, default_schema) = self.source_and_schema(connection);
        let listed = self
            .project
            .settings
            .sources
            .get(source.as_str())
            .and_then(|rule| rule.dialect);
        let dialect = self
            .settings
            .dialect
            .filter(|_| connection.dialect.is_none())
            .or(listed)
            .or(connection.dialect);
        let dialect = dialect
            .or(self.project.settings.dialect)
            .unwrap_or(Dialect::Hive);
        self.note_secrets(&text, secrets::find_in_sql(&text));
        // A value that its caller does not know either may still be settled from outside.
        variables.retain(|(name, value)| {
            text.contains(&format!("{name}}}")) && *value != format!("${{{name}}}")
                || name.contains('.')
        });
        for (name, value) in &self.settings.variables {
            if text.contains(&format!("{name}}}"))
                && variables
                    .iter()
                    .all(|(own, value)| own != name || !is_known(value))
            {
                variables.retain(|(own, _)| own != name);
                variables.push((name.clone(), value.clone()));
            }
        }
        let (text, pieces) = text.into_pieces();
        SqlScript {
            text,
            pieces,
            dialect,
            source,
            default_schema,
            variables,
            catalogs: self.project.settings.catalogs(),
            may_be_mysql: false,
        }
    }

    fn source_and_schema(&self, connection: &Connection) -> (Name, Name) {
        let source = connection
            .source
            .clone()
            .unwrap_or(Name::new_static(DEFAULT_SOURCE));
        let schema = connection
            .schema
            .clone()
            .or_else(|| self.settings.default_schema.clone());
        let schema = schema.unwrap_or_else(|| self.project.settings.default_schema_of(&source));
        (source, schema)
    }

    pub fn transfer(
        &mut self,
        tool: &str,
        place: &Place,
        input: Input,
        output: Output,
        matching: Matching,
    ) {
        self.push(Task::Transfer(Box::new(Transfer {
            tool: tool.into(),
            place: place.clone(),
            input,
            output,
            matching,
        })));
    }

    /// `table`, `schema.table` or `catalog.schema.table`. None, with a diagnostic, if it is not known.
    pub fn table(&mut self, name: &str, connection: &Connection, place: &Place) -> Option<Dataset> {
        let (source, schema) = self.source_and_schema(connection);
        let (name, schema) = (&self.with_variables(name), self.with_variables(&schema));
        self.require_known(name, place)?;
        let name = name.trim().replace(['`', '"', '[', ']'], "").to_lowercase();
        let mut parts = name.rsplit('.');
        let (table, schema) = (
            parts.next().filter(|table| !table.is_empty())?,
            parts.next().unwrap_or(&schema),
        );
        self.require_known(schema, place)?;
        Some(Dataset::table(source, schema.to_lowercase(), table))
    }

    pub fn path(&mut self, location: &str, place: &Place) -> Option<Dataset> {
        let path = Dataset::path(&self.with_variables(location));
        self.require_known(&path.name, place)?;
        Some(path)
    }

    pub fn topic(&mut self, name: &str, place: &Place) -> Option<Dataset> {
        self.require_known(name, place)?;
        Some(Dataset {
            source: Name::new_static("kafka"),
            schema: Name::default(),
            name: name.trim().into(),
            kind: DatasetKind::Topic,
        })
    }

    /// A name as `catchment.toml` writes it: a path, `schema.table` or `source:schema.table`.
    pub fn declared_name(&mut self, name: &str, place: &Place) -> Option<Dataset> {
        match name.split_once(':') {
            _ if name.starts_with('/') || name.contains("://") => self.path(name, place),
            Some(("kafka", topic)) => self.topic(topic, place),
            Some((source, table)) if is_known(source) => {
                self.table(table, &Connection::to(source, None), place)
            }
            _ => self.table(name, &Connection::default(), place),
        }
    }

    pub fn with_variables(&self, text: &str) -> String {
        let settle = |text: String, (name, value): (&String, &String)| {
            text.replace(&format!("${{{name}}}"), value)
        };
        self.settings.variables.iter().fold(text.to_owned(), settle)
    }

    pub fn require_known(&mut self, name: &str, place: &Place) -> Option<()> {
        let Some(unknown) = unknowns(name).next() else {
            return Some(());
        };
        let message = match unknown {
            "?" => format!("the name {name} depends on a command's output"),
            _ => format!(
                "the name {name} depends on a value that is not known: settle it with --var {unknown}=…"
            ),
        };
        self.report(Severity::Error, Cause::UnknownVariable, place, message);
        None
    }

    pub fn declare(&mut self, reads: &[String], writes: &[String], place: &Place) {
        let mut datasets = |names: &[String]| {
            names
                .iter()
                .filter_map(|name| self.declared_name(name, place))
                .collect::<Vec<_>>()
        };
        let (reads, writes) = (datasets(reads), datasets(writes));
        if !reads.is_empty() || !writes.is_empty() {
            self.push(Task::Declared(Declared {
                place: place.clone(),
                reads,
                writes,
                is_opaque: true,
            }));
        }
    }

    /// Whether the settings say what this command does.
    pub fn is_declared(&self, command: &str) -> bool {
        self.project
            .settings
            .commands
            .contains_key(base_name(command))
    }

    pub fn opaque(&mut self, what: &str, place: &Place) {
        let (severity, advice) = match !self.settings.effects.names_tables() {
            true => (
                Severity::Warning,
                "declare what it reads and writes in catchment.toml",
            ),
            false => (
                Severity::Note,
                "its tables are those that catchment.toml declares",
            ),
        };
        self.report(
            severity,
            Cause::OpaqueCode,
            place,
            format!("{what}: {advice}"),
        );
    }

    pub fn missing_file(&mut self, path: &str, place: &Place) {
        let path = path.trim_start_matches(super::ROOT).replace("${?}", "…");
        match unknowns(base_name(&path)).next() {
            Some(name) => self.opaque(
                &format!("the file {path} depends on a value that --var {name}=… would settle"),
                place,
            ),
            None if self.project.is_ambiguous(&path) => {
                let why = "deployed_at does not say which of its namesakes is meant";
                self.opaque(&format!("{path} is not among the files, and {why}"), place);
            }
            None => self.opaque(&format!("{path} is not among the files"), place),
        }
    }

    pub fn report(&mut self, severity: Severity, cause: Cause, place: &Place, message: String) {
        self.push_diagnostic(Diagnostic::new(severity, cause, place.clone(), message));
    }

    pub fn push_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.insert(diagnostic);
    }

    /// A variable of any name may hold a password: it shows when the variable is used as one.
    pub fn note_secrets_in_command(&mut self, words: &[Text]) {
        const LONGEST_OPTION: usize = 1_000;
        let may_hold_one = |word: &Text| word.contains(['-', '=', ':']);
        if words.iter().skip(1).any(may_hold_one) && words[0].as_str() != "[" {
            let line = Text::join(
                words
                    .iter()
                    .filter(|word| word.len() < LONGEST_OPTION && !word.contains('\n')),
                " ",
            );
            self.note_secrets(&line, secrets::find(&line));
        }
    }

    pub fn note_secrets(&mut self, text: &Text, found: Vec<std::ops::Range<usize>>) {
        for secret in found.into_iter().map(|range| text.slice(range)) {
            let values = secret
                .stretches()
                .filter(|(_, value)| is_known(value) && !value.trim().is_empty());
            self.secrets
                .extend(values.map(|(place, value)| (place, value.trim().to_owned())));
        }
    }
}
