//! The lineage for programs and spreadsheets.

use std::collections::BTreeMap;
use std::io::{self, Write};

use catchment_jobs::{Coverage, JobStatus};
use catchment_model::{Diagnostic, Place, Summary};
use serde::Serialize;

use super::{Analysis, word};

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
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

pub(super) fn print_csv(analysis: &Analysis, out: &mut impl Write) -> io::Result<()> {
    // Without a byte order mark, Excel takes UTF-8 for the local encoding.
    out.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::Writer::from_writer(out);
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
    csv.write_record(header).map_err(io_error)?;
    for job in &analysis.jobs {
        let mut row = |edge: [&str; 7], place: &Place| {
            let line = place.line.to_string();
            let cells = edge
                .into_iter()
                .chain([job.id.name.as_str(), &place.file, &line]);
            csv.write_record(cells.map(as_text)).map_err(io_error)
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
    csv.flush()
}

/// A spreadsheet would run a cell that begins like a formula.
fn as_text(cell: &str) -> String {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

/// Keeps the kind of the error, by which a closed pipe is told.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
