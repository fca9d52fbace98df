//! Makes a job of what was reported, so that it is stored and resolved as any other.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use catchment_jobs::{
    Input, Job, JobKind, Matching, Output, SourceFile, SqlScript, Task, Transfer, resolve,
};
use catchment_model::{
    Cause, Certainty, ColumnLineage, DEFAULT_SOURCE, Dataset, DatasetKind, Definition, Diagnostic,
    Masking, Name, Origin, Place, Read, RowEdge, Severity, Step, StepKind, ValueEdge, Write,
};
use catchment_sql::Dialect;

use super::facts::{Facts, Flow, Seen, Sql};
use super::{Aliases, Reported};

/// It analyses SQL, so call it on the analysis threads.
pub fn job_of(name: &str, facts: &Facts, aliases: &Aliases) -> Job {
    let tables = facts.datasets().filter(|seen| seen.link.is_some());
    let maker = Maker {
        facts,
        aliases,
        tables: tables
            .map(|seen| (&seen.name, seen.table_or_name()))
            .collect(),
        place: Place::at(name, 1),
    };
    let mut job = Job {
        name: name.to_owned(),
        kind: facts.statement.map_or(JobKind::Regular, |_| JobKind::AdHoc),
        ..Job::default()
    };
    let sql = facts.sql.as_ref().filter(|sql| !sql.text.trim().is_empty());
    job.files
        .extend(sql.map(|sql| SourceFile::new(name, &sql.text)));
    let has_columns = |seen: &Seen| seen.lineage.as_ref().is_some_and(|f| !f.columns.is_empty());
    let has_columns = facts.outputs.iter().any(has_columns);
    let sql = sql.filter(|sql| facts.statement.is_none() && (sql.is_model || !has_columns));
    let mut analysed = sql.map_or_else(Analysed::default, |sql| maker.analyse(sql, &mut job));
    if has_columns && !maker.agrees_with(&analysed) {
        job.tasks.clear();
        analysed = Analysed::default();
    }
    job.tasks.extend(
        facts
            .datasets()
            .filter_map(|seen| maker.definition(seen))
            .map(Task::Define),
    );
    maker.add_steps(&mut job, &analysed);
    job
}

/// The SQL of one file that is a whole session.
pub fn script_of(file: &SourceFile, dialect: Dialect, source: &str, schema: &str) -> SqlScript {
    SqlScript {
        text: file.text.to_string(),
        pieces: vec![(0, file.path.clone(), 1)],
        dialect,
        source: source.into(),
        default_schema: schema.into(),
        variables: Vec::new(),
        catalogs: Vec::new(),
        may_be_mysql: false,
    }
}

struct Maker<'a> {
    facts: &'a Facts,
    aliases: &'a Aliases,
    /// Column lineage names a table by the path under which the event lists it.
    tables: HashMap<&'a Reported, &'a Reported>,
    place: Place,
}

/// The datasets that the job's SQL accounts for.
#[derive(Default)]
struct Analysed {
    reads: BTreeSet<Dataset>,
    writes: BTreeSet<Dataset>,
}

impl Maker<'_> {
    fn dataset(&self, name: &Reported) -> Dataset {
        self.aliases.dataset(self.tables.get(name).unwrap_or(&name))
    }

    /// Adds the SQL as a task, unless it would write a table that the event does not name.
    fn analyse(&self, sql: &Sql, job: &mut Job) -> Analysed {
        let names = self.facts.datasets().map(Seen::table_or_name);
        let home = names
            .into_iter()
            .find(|name| name.kind() == DatasetKind::Table);
        let dialects = sql
            .dialect
            .clone()
            .into_iter()
            .chain(home.map(Reported::scheme));
        let dialect = dialects.into_iter().find_map(|name| name.parse().ok());
        let namespace = home.map_or(String::new(), |name| name.namespace.clone());
        let home = home.map_or(Dataset::table(DEFAULT_SOURCE, "default", ""), |h| {
            self.dataset(h)
        });
        let dialect = dialect.unwrap_or(Dialect::Spark);
        let script = SqlScript {
            catalogs: self.aliases.catalogs(&namespace, &sql.text),
            ..script_of(&job.files[0], dialect, &home.source, &home.schema)
        };

        job.tasks.push(Task::Sql(script.clone()));
        let steps = resolve(job, &HashMap::new()).steps;
        let mut analysed = Analysed::default();
        for step in &steps {
            analysed
                .reads
                .extend(step.reads.iter().map(|read| read.dataset.clone()));
            analysed
                .writes
                .extend(step.writes.iter().map(|write| write.dataset.clone()));
        }
        let outputs = BTreeSet::from_iter(self.facts.outputs.iter().map(|o| self.dataset(&o.name)));
        match (&steps[..], outputs.first()) {
            // A dbt model is a bare query, whose result is the job's one output.
            ([_], Some(output)) if analysed.writes.is_empty() && outputs.len() == 1 => {
                analysed.writes.insert(output.clone());
                job.tasks = vec![self.model(script, output.clone())];
            }
            (_, Some(_)) if !analysed.writes.is_subset(&outputs) => {
                job.tasks.clear();
                return Analysed::default();
            }
            _ => {}
        }
        analysed
    }

    /// Whether the SQL was understood, and reads no table that the event does not name.
    fn agrees_with(&self, analysed: &Analysed) -> bool {
        let named = self.facts.datasets().map(|seen| self.dataset(&seen.name));
        !analysed.writes.is_empty() && analysed.reads.is_subset(&named.collect())
    }

    fn model(&self, query: SqlScript, dataset: Dataset) -> Task {
        Task::Transfer(Box::new(Transfer {
            tool: "openlineage".into(),
            place: self.place.clone(),
            input: Input::Query(query),
            output: Output {
                dataset,
                columns: Vec::new(),
                overwrites: true,
                partitions: Vec::new(),
                creates: true,
            },
            matching: Matching::ByName,
        }))
    }

    /// A step for each output, with what the SQL has not accounted for.
    fn add_steps(&self, job: &mut Job, analysed: &Analysed) {
        let inputs = Vec::from_iter(self.facts.inputs.iter().map(|seen| seen.name.clone()));
        let datasets =
            |names: &[Reported]| BTreeSet::from_iter(names.iter().map(|n| self.dataset(n)));
        if self.facts.outputs.is_empty() {
            let reads = &datasets(&inputs) - &analysed.reads;
            job.tasks
                .extend((!reads.is_empty()).then(|| self.step(reads, None, true)));
        }
        for output in &self.facts.outputs {
            let flow = output.lineage.clone().unwrap_or_default();
            let write = self.write(output, &flow);
            let mut reads = datasets(flow.datasets.as_ref().unwrap_or(&inputs));
            if analysed.writes.contains(&write.dataset) {
                reads = &reads - &analysed.reads;
                if reads.is_empty() {
                    continue;
                }
            }
            let values = write
                .columns
                .iter()
                .flat_map(|c| &c.sources)
                .map(|edge| &edge.source);
            let sources = values.chain(write.rows.iter().map(|edge| &edge.source));
            reads.extend(sources.map(|source| source.dataset.clone()));
            let has_edges = reads.is_empty()
                || !write.columns.is_empty()
                || self.facts.statement == Some(StepKind::Delete);
            let is_complete = has_edges && !flow.has_gaps;
            if !is_complete {
                let amount = if has_edges { "only some" } else { "no" };
                let message = format!("{amount} column lineage was reported for {}", write.dataset);
                let place = self.place.clone();
                let gap = Diagnostic::new(Severity::Warning, Cause::OpaqueCode, place, message);
                job.diagnostics.push(gap);
            }
            job.tasks.push(self.step(reads, Some(write), is_complete));
        }
    }

    fn step(&self, reads: BTreeSet<Dataset>, write: Option<Write>, is_complete: bool) -> Task {
        let read = |dataset| Read {
            dataset,
            partitions: Vec::new(),
        };
        let kind = write
            .as_ref()
            .map_or(StepKind::Query, |_| StepKind::Transfer);
        Task::Reported(Step {
            kind: self.facts.statement.unwrap_or(kind),
            place: self.place.clone(),
            reads: reads.into_iter().map(read).collect(),
            writes: write.into_iter().collect(),
            joins: Vec::new(),
            functions: Vec::new(),
            is_complete,
        })
    }

    fn write(&self, output: &Seen, flow: &Flow) -> Write {
        let mut columns: BTreeMap<Name, Vec<ValueEdge>> = BTreeMap::new();
        for (column, sources) in &flow.columns {
            let edges = sources.iter().map(|source| ValueEdge {
                source: self
                    .dataset(&source.dataset)
                    .column(source.column.to_lowercase()),
                kind: source.kind,
                // Only our own analysis may say that a value is masked.
                masking: Masking::Raw,
                certainty: source.certainty,
                fields: Vec::new(),
                expression: source.expression.as_str().into(),
                place: self.place.clone(),
            });
            columns
                .entry(column.to_lowercase().into())
                .or_default()
                .extend(edges);
        }
        let lineage = |(column, mut sources): (Name, Vec<ValueEdge>)| {
            sources.sort_by(|a, b| a.source.cmp(&b.source).then(b.kind.cmp(&a.kind)));
            sources.dedup_by(|a, b| a.source == b.source);
            ColumnLineage { column, sources }
        };
        let rows = flow.rows.iter().map(|(dataset, column, kind)| RowEdge {
            source: self.dataset(dataset).column(column.to_lowercase()),
            kind: *kind,
            certainty: Certainty::Certain,
        });
        Write {
            dataset: self.dataset(&output.name),
            overwrites: output.overwrites,
            partitions: Vec::new(),
            columns: columns.into_iter().map(lineage).collect(),
            rows: Vec::from_iter(BTreeSet::from_iter(rows)),
        }
    }

    fn definition(&self, seen: &Seen) -> Option<Definition> {
        let (origin, mut columns) = seen.schema.clone().filter(|(_, all)| !all.is_empty())?;
        let mut names = BTreeSet::new();
        columns.retain(|column| names.insert(column.name.clone()));
        // A schema that lacks a written column is not the whole table.
        let mut written = seen.lineage.iter().flat_map(|flow| &flow.columns);
        let is_whole = written.all(|(column, _)| names.contains(column.to_lowercase().as_str()));
        let origin = if is_whole { origin } else { Origin::Inferred };
        let dataset = self.dataset(&seen.name);
        let path = seen.path().filter(|_| dataset.kind == DatasetKind::Table);
        Some(Definition {
            is_view: self.facts.statement == Some(StepKind::CreateView),
            comment: seen.comment.clone().filter(|comment| !comment.is_empty()),
            location: path.map(Reported::location),
            ..Definition::new(dataset, origin, columns, self.place.clone())
        })
    }
}
