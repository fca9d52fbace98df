//! The lineage for programs and spreadsheets.

use std::collections::BTreeMap;
use std::io::{self, Write};

use catchment_jobs::{Coverage, JobStatus};
use catchment_model::{Diagnostic, Place, Summary};
use serde::Serialize;

use super::Analysis;
use crate::spreadsheet::{Sheet, word};

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    summary: Summary,
    diagnostics: Vec<&'a Diagnostic>,
    jobs: BTreeMap<&'a str, JobStatus>,
    coverage: &'a Coverage,
}

pub(super) fn print_json(analysis: &Analysis, out: &mut impl Write) -> io::Result<()> {
    let report = Report {
        summary: Summary::of(analysis.steps()),
        diagnostics: analysis.diagnostics(),
        jobs: analysis
            .jobs
            .iter()
            .map(|job| (job.id.name.as_str(), JobStatus::of(&job.resolution)))
            .collect(),
        coverage: &analysis.coverage,
    };
    crate::cli::print::json(&report, out)
}

pub(super) fn print_csv(analysis: &Analysis, out: &mut impl Write) -> io::Result<()> {
    let header = [
        "target",
        "target_column",
        "source",
        "source_column",
        "kind",
        "certainty",
        "expression",
        "job",
        "file",
        "line",
    ];
    let mut csv = Sheet::new(out, &header)?;
    for job in &analysis.jobs {
        let mut row = |edge: [&str; 7], place: &Place| {
            let line = place.line.to_string();
            let cells = edge
                .into_iter()
                .chain([job.id.name.as_str(), &place.file, &line]);
            csv.row(cells)
        };
        for (step, write) in job
            .resolution
            .steps
            .iter()
            .flat_map(|step| step.writes.iter().map(move |write| (step, write)))
        {
            let target = write.dataset.to_string();
            for read in &step.reads {
                row(
                    [
                        &target,
                        "",
                        &read.dataset.to_string(),
                        "",
                        "table",
                        "certain",
                        "",
                    ],
                    &step.place,
                )?;
            }
            for (column, edge) in write
                .columns
                .iter()
                .flat_map(|column| column.sources.iter().map(move |edge| (column, edge)))
            {
                let source = edge.source.dataset.to_string();
                row(
                    [
                        &target,
                        &column.column,
                        &source,
                        &edge.source.column,
                        &word(edge.kind),
                        &word(edge.certainty),
                        &edge.expression,
                    ],
                    &edge.place,
                )?;
            }
            for edge in &write.rows {
                row(
                    [
                        &target,
                        "",
                        &edge.source.dataset.to_string(),
                        &edge.source.column,
                        &word(edge.kind),
                        &word(edge.certainty),
                        "",
                    ],
                    &step.place,
                )?;
            }
        }
    }
    csv.finish().map(drop)
}
