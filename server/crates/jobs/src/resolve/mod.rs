//! A job and a catalog in, the job's lineage out.

mod columns;
mod files;
mod hbase;
pub(crate) mod reported;
mod transfer;

use std::sync::Arc;

use catchment_model::{
    Catalog, Dataset, DatasetKind, Definition, Origin, Place, Read, Resolution, SourceMap, Step,
    StepKind, Write,
};
use catchment_sql::{Analyzer, Script};

pub(crate) use self::hbase::hbase_table;
use crate::{Declared, Input, Job, SqlScript, Task, secrets};

/// The source of MySQL's tables, unless the settings name another.
pub(crate) const MYSQL_SOURCE: &str = "mysql";

/// Resolves one job. Call it inside [`crate::on_analysis_threads`].
pub fn resolve(job: &Job, catalog: &dyn Catalog) -> Resolution {
    let resolution = resolve_with(job, catalog, Vec::new());
    // The columns of a folder that the job's SQL writes are known only now, and it may export them.
    let is_exported = |folder: &&Definition| {
        let takes_it = |input: &Input| matches!(input, Input::Whole(from) | Input::Fields(from, _) if *from == folder.dataset);
        folder.dataset.kind == DatasetKind::Path
            && job
                .tasks
                .iter()
                .any(|task| matches!(task, Task::Transfer(transfer) if takes_it(&transfer.input)))
    };
    let folders: Vec<_> = resolution
        .definitions
        .iter()
        .filter(is_exported)
        .cloned()
        .collect();
    if folders.is_empty() {
        resolution
    } else {
        resolve_with(job, catalog, folders)
    }
}

fn resolve_with(job: &Job, catalog: &dyn Catalog, mut made: Vec<Definition>) -> Resolution {
    let mut analyzer = Analyzer::new(catalog);
    for diagnostic in &job.diagnostics {
        analyzer.report(diagnostic.clone());
    }
    for task in &job.tasks {
        match task {
            Task::Sql(script) => analyzer.run(&for_analyzer(script, &script.source_map())),
            Task::Transfer(transfer) => transfer::resolve(transfer, &mut analyzer, &mut made),
            Task::Define(table) => made.push(table.clone()),
            Task::Reported(step) => {
                let step = reported::resolve(step, &mut analyzer, &mut made);
                analyzer.push_step(step);
            }
            Task::Declared(declared) => {
                let step = declared_step(declared, &mut analyzer);
                analyzer.push_step(step);
            }
        }
    }
    let mut resolution = analyzer.finish();
    files::define(&mut resolution, made);
    files::join_paths_to_tables(&mut resolution, catalog);
    resolution
        .steps
        .extend(resolution.definitions.iter().filter_map(hbase::view_of));
    for table in &mut resolution.definitions {
        if job.is_documentation {
            table.origin = table.origin.max(Origin::Markdown);
        }
        for (name, value) in &mut table.properties {
            secrets::remove_from_property(name, value);
        }
    }
    resolution
}

/// The query by which a job made a view, with its dialect. See [`catchment_sql::view_query`].
pub fn view_query(
    job: &Job,
    catalog: &dyn Catalog,
    view: &Definition,
) -> Option<(String, catchment_sql::Dialect)> {
    job.tasks
        .iter()
        .filter_map(Task::script)
        .find_map(|script| {
            let query = catchment_sql::view_query(
                &for_analyzer(script, &script.source_map()),
                catalog,
                view,
            )?;
            Some((query, script.dialect))
        })
}

fn for_analyzer<'s>(script: &'s SqlScript, map: &'s SourceMap) -> Script<'s> {
    Script {
        text: &script.text,
        map,
        dialect: script.dialect,
        source: &script.source,
        default_schema: &script.default_schema,
        variables: &script.variables,
        catalogs: &script.catalogs,
        mysql_source: script.may_be_mysql.then_some(MYSQL_SOURCE),
    }
}

fn declared_step(declared: &Declared, analyzer: &mut Analyzer<'_>) -> Step {
    let mut holders = |datasets: &[Dataset]| -> Vec<Dataset> {
        datasets
            .iter()
            .flat_map(|dataset| files::holders(dataset, analyzer))
            .map(|holder| holder.dataset)
            .collect()
    };
    let kind = if declared.is_opaque {
        StepKind::Opaque
    } else {
        StepKind::Transfer
    };
    let mut step = empty_step(kind, &declared.place, holders(&declared.reads));
    step.writes = holders(&declared.writes)
        .into_iter()
        .map(empty_write)
        .collect();
    step.is_complete = !declared.is_opaque;
    step
}

fn empty_step(kind: StepKind, place: &Place, mut reads: Vec<Dataset>) -> Step {
    reads.sort();
    reads.dedup();
    Step {
        kind,
        place: place.clone(),
        reads: reads
            .into_iter()
            .map(|dataset| Read {
                dataset,
                partitions: Vec::new(),
            })
            .collect(),
        writes: Vec::new(),
        joins: Vec::new(),
        functions: Vec::new(),
        is_complete: true,
    }
}

fn empty_write(dataset: Dataset) -> Write {
    Write {
        dataset,
        overwrites: false,
        partitions: Vec::new(),
        columns: Vec::new(),
        rows: Vec::new(),
    }
}

/// The definitions that a job can see. Asking is recorded, so that the job hears of a change.
trait Lookup {
    fn definition(&mut self, dataset: &Dataset) -> Option<Arc<Definition>>;
    fn tables_at(&mut self, path: &Dataset) -> Vec<Arc<Definition>>;
}

impl Lookup for Analyzer<'_> {
    fn definition(&mut self, dataset: &Dataset) -> Option<Arc<Definition>> {
        Analyzer::definition(self, dataset)
    }

    fn tables_at(&mut self, path: &Dataset) -> Vec<Arc<Definition>> {
        Analyzer::tables_at(self, path)
    }
}
