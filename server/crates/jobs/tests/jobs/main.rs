//! Small projects in, their jobs and lineage out.

mod consumers;
mod limits;
mod linker;
mod projects;
mod schedulers;
mod secrets;
mod shell;
mod transfers;

use std::collections::BTreeSet;

use catchment_jobs::{Job, Linker, Relinked, Settings, SourceFile, Task, read_jobs};
use catchment_model::{Cause, Diagnostic, Step};

struct Project {
    jobs: Vec<Job>,
    resolved: Vec<Relinked>,
}

/// A `catchment.toml` among the files is used.
fn project(files: &[(&str, &str)]) -> Project {
    let toml = files.iter().find(|(path, _)| *path == "catchment.toml");
    let settings = Settings::parse(toml.map_or("", |(_, text)| text)).unwrap();
    let jobs = read_jobs(
        files
            .iter()
            .map(|(path, text)| SourceFile::new(*path, text))
            .collect(),
        &settings,
    );
    // As the server gets them.
    let sent = serde_json::from_str(&serde_json::to_string(&jobs).unwrap()).unwrap();
    Project {
        jobs,
        resolved: Linker::link_all(sent).1,
    }
}

impl Project {
    fn job(&self, name: &str) -> &Job {
        self.jobs
            .iter()
            .find(|job| job.name == name)
            .unwrap_or_else(|| panic!("no {name} in {:?}", self.names()))
    }

    fn names(&self) -> Vec<&str> {
        self.jobs.iter().map(|job| job.name.as_str()).collect()
    }

    /// The text of every session.
    fn sql(&self) -> Vec<String> {
        let sessions = self
            .jobs
            .iter()
            .flat_map(|job| &job.tasks)
            .filter_map(|task| match task {
                Task::Sql(script) => {
                    Some(script.text.split_whitespace().collect::<Vec<_>>().join(" "))
                }
                _ => None,
            });
        sessions.collect()
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.resolved.iter().flat_map(|job| &job.resolution.steps)
    }

    /// `target <- source`, for tables.
    fn flows(&self) -> Vec<String> {
        let pairs = self.steps().flat_map(|step| {
            step.writes.iter().flat_map(|write| {
                step.reads
                    .iter()
                    .map(|read| format!("{} <- {}", write.dataset, read.dataset))
            })
        });
        pairs.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// `target <- source`, for columns.
    fn edges(&self) -> Vec<String> {
        let mut edges = BTreeSet::new();
        for write in self.steps().flat_map(|step| &step.writes) {
            for column in &write.columns {
                edges.extend(
                    column.sources.iter().map(|edge| {
                        format!("{}.{} <- {}", write.dataset, column.column, edge.source)
                    }),
                );
            }
        }
        edges.into_iter().collect()
    }

    fn diagnostics(&self) -> Vec<&Diagnostic> {
        self.resolved
            .iter()
            .flat_map(|job| &job.resolution.diagnostics)
            .collect()
    }

    fn causes(&self) -> Vec<Cause> {
        self.diagnostics()
            .iter()
            .map(|diagnostic| diagnostic.cause)
            .collect()
    }
}
