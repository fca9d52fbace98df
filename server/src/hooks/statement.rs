//! One statement that an engine has finished: a plain query, or a run of a job that it makes up.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{DEFAULT_SOURCE, StepKind};
use jiff::Timestamp;

use super::facts::{Facts, Seen, Sql};
use super::{Observation, PlainQuery, Reported, Reports, digest};
use crate::api::{JobName, RunReport, RunState};

pub struct Statement {
    /// The project of its job.
    pub engine: &'static str,
    pub id: String,
    pub kind: StepKind,
    pub user: Option<String>,
    pub sql: Option<String>,
    pub started_at: Option<Timestamp>,
    pub ended_at: Timestamp,
    /// Every table that it reads, with the columns that it uses in any way.
    pub reads: BTreeMap<Reported, BTreeSet<String>>,
    pub outputs: Vec<Seen>,
}

impl Statement {
    /// Returns the run that it added, if it wrote something.
    pub fn add_to(self, reports: &mut Reports) -> Option<&mut RunReport> {
        let id = format!("{}:{}", self.engine, self.id);
        if self.outputs.is_empty() {
            reports
                .queries
                .extend((!self.reads.is_empty()).then(|| PlainQuery {
                    id,
                    user: self.user.unwrap_or_default(),
                    time: self.ended_at,
                    columns: self.reads,
                }));
            return None;
        }
        let job = JobName {
            project: self.engine.into(),
            name: self.job_name(),
        };
        reports.runs.push(RunReport {
            project: Some(job.project.clone()),
            started_at: self.started_at,
            ended_at: Some(self.ended_at),
            user: self.user,
            ..RunReport::new(id.clone(), job.name.clone(), RunState::Succeeded)
        });
        reports.observations.push(Observation {
            job,
            run: id,
            time: self.ended_at,
            is_complete: true,
            facts: Facts {
                statement: Some(self.kind),
                sql: self.sql.map(|text| Sql {
                    text,
                    ..Sql::default()
                }),
                inputs: self.reads.into_keys().map(Seen::named).collect(),
                outputs: self.outputs,
                described: Vec::new(),
            },
        });
        reports.runs.last_mut()
    }

    /// A table is created in one way at a time, but many statements may add to it. Those are told
    /// apart by their edges, so that other literals make no other job.
    fn job_name(&self) -> String {
        let Reported { namespace, parts } = &self.outputs[0].name;
        let target = match [self.engine, DEFAULT_SOURCE].contains(&namespace.as_str()) {
            true => parts.join("."),
            false => format!("{namespace}:{}", parts.join(".")),
        };
        if matches!(self.kind, StepKind::CreateTable | StepKind::CreateView) {
            return format!("create {target}");
        }
        let mut edges = BTreeSet::new();
        for output in &self.outputs {
            for (column, sources) in output.lineage.iter().flat_map(|flow| &flow.columns) {
                edges.extend(
                    sources
                        .iter()
                        .map(|s| (&output.name, column, &s.dataset, &s.column)),
                );
            }
        }
        let shape = digest(&(
            &self.outputs[0].name,
            Vec::from_iter(self.reads.keys()),
            edges,
        ));
        format!("write {target} {}", &shape[..8])
    }
}
