//! Edges that a steward draws. Each is a job, so it has a job's history and follows renames.

use std::sync::Arc;

use catchment_jobs::{Job, JobKind, SourceFile, Task};
use catchment_model::{
    Certainty, ColumnLineage, Masking, Place, Read, Step, StepKind, ValueEdge, ValueKind, Write,
};

use crate::api::{Account, DrawnEdge, EdgeEnds, JobName, Written};
use crate::error::{Error, Result};
use crate::service::Service;
use crate::service::assets::Found;
use crate::service::catalog::{Edit, Edits};
use crate::service::write::Change;

/// Only stewards may write its jobs.
pub const DRAWN_PROJECT: &str = "drawn";

impl Service {
    pub async fn draw_edge(&self, caller: &Account, edge: DrawnEdge) -> Result<Written> {
        let (name, from, to) = self.find_ends(&edge.ends).await?;
        for end in [&from, &to] {
            if end.column.is_some() && end.dataset.is_defined && end.defined_column().is_none() {
                return Err(end.no_such_column());
            }
        }
        let (source, place) = (from.dataset.dataset(), Place::at(name.name.as_str(), 1));
        let columns = match (from.column, to.column) {
            (None, None) => Vec::new(),
            (Some(read), Some(written)) => vec![ColumnLineage {
                column: written.into(),
                sources: vec![ValueEdge {
                    source: source.column(read),
                    kind: ValueKind::Transformation,
                    masking: edge.masking.unwrap_or(Masking::Raw),
                    certainty: Certainty::Certain,
                    fields: Vec::new(),
                    expression: edge.note.as_str().into(),
                    place: place.clone(),
                }],
            }],
            _ => {
                return Err(Error::Invalid(
                    "an edge joins two datasets, or two columns".into(),
                ));
            }
        };
        let step = Step {
            kind: StepKind::Transfer,
            reads: vec![Read {
                dataset: source,
                partitions: Vec::new(),
            }],
            writes: vec![Write {
                dataset: to.dataset.dataset(),
                overwrites: false,
                partitions: Vec::new(),
                columns,
                rows: Vec::new(),
            }],
            joins: Vec::new(),
            functions: Vec::new(),
            is_complete: true,
            place,
        };
        let job = Job {
            name: name.name.clone(),
            // No scheduler runs it.
            kind: JobKind::AdHoc,
            tasks: vec![Task::Reported(step)],
            files: vec![SourceFile::new(name.name.as_str(), &edge.note)],
            ..Job::default()
        };
        let edits = Edits::from([(name, Edit::Put(Arc::new(job)))]);
        Ok(self.write(caller, Change::Jobs(edits)).await?.into())
    }

    pub async fn erase_edge(&self, caller: &Account, ends: EdgeEnds) -> Result<Written> {
        self.retire_job(caller, self.find_ends(&ends).await?.0)
            .await
    }

    /// With the name of the edge's job.
    async fn find_ends(&self, ends: &EdgeEnds) -> Result<(JobName, Found, Found)> {
        let revision = self.projections.revision();
        let from = self.find_asset(&ends.from, revision).await?;
        let to = self.find_asset(&ends.to, revision).await?;
        let [from_name, to_name] = [&from, &to]
            .map(|end| catchment_graph::Spot::new(&end.dataset.name, end.column.as_deref()));
        let name = JobName {
            project: DRAWN_PROJECT.into(),
            name: format!("{from_name} to {to_name}"),
        };
        Ok((name, from, to))
    }
}
