//! The lineage and the diagnostics, for a terminal.

use std::io::{self, Write};

use catchment_model::{Certainty, ColumnLineage, Diagnostic, Step, ValueKind};
use unicode_width::UnicodeWidthStr;

use super::Analysis;
use crate::cli::print::{Remark, lines, printable, shortened};
use crate::spreadsheet::word;

pub(super) fn print(
    analysis: &Analysis,
    wants_columns: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let moves_data = |step: &&Step| !step.writes.is_empty() || !step.reads.is_empty();
    let busy: Vec<_> = analysis
        .jobs
        .iter()
        .filter(|job| job.resolution.steps.iter().any(|step| moves_data(&step)))
        .collect();
    let shows_columns = wants_columns || busy.len() <= 1;
    for job in busy {
        writeln!(out, "{}", printable(&job.id.name))?;
        for step in job.resolution.steps.iter().filter(moves_data) {
            print_step(step, &job.id.name, shows_columns, out)?;
        }
        writeln!(out)?;
    }
    for diagnostic in analysis.diagnostics() {
        print_diagnostic(diagnostic, out)?;
    }
    lines(&analysis.coverage.to_string(), out)?;
    if !shows_columns {
        writeln!(out, "Add --columns to see where each column comes from.")?;
    }
    Ok(())
}

fn print_step(step: &Step, job: &str, shows_columns: bool, out: &mut impl Write) -> io::Result<()> {
    let reads: Vec<_> = step
        .reads
        .iter()
        .map(|read| read.dataset.to_string())
        .collect();
    let reads = if reads.is_empty() {
        "constants".to_owned()
    } else {
        reads.join(", ")
    };
    let place = if *step.place.file == *job {
        format!("line {}", step.place.line)
    } else {
        step.place.to_string()
    };
    let caveat = if step.is_complete { "" } else { ", incomplete" };
    if step.writes.is_empty() {
        writeln!(
            out,
            "  {}",
            printable(&format!("a query reads {reads}  ({place}{caveat})"))
        )?;
    }
    for write in &step.writes {
        writeln!(
            out,
            "  {}",
            printable(&format!("{} <- {reads}  ({place}{caveat})", write.dataset))
        )?;
        let columns = if shows_columns {
            &write.columns[..]
        } else {
            &[]
        };
        let width = columns
            .iter()
            .map(|column| column.column.width())
            .max()
            .unwrap_or(0);
        for column in columns {
            let padding = " ".repeat(width - column.column.width());
            writeln!(
                out,
                "      {}",
                printable(&format!(
                    "{}{padding} <- {}",
                    column.column,
                    sources(column)
                ))
            )?;
        }
    }
    Ok(())
}

fn sources(column: &ColumnLineage) -> String {
    let names = column.sources.iter().map(|edge| {
        let fields = if edge.fields.is_empty() {
            String::new()
        } else {
            format!(" {}", edge.fields.join(" "))
        };
        let doubt = if edge.certainty == Certainty::Certain {
            String::new()
        } else {
            format!(" ({})", word(edge.certainty))
        };
        format!("{}{fields}{doubt}", edge.source)
    });
    let names = names.collect::<Vec<_>>().join(", ");
    let Some(edge) = column
        .sources
        .iter()
        .find(|edge| edge.kind != ValueKind::Identity)
    else {
        return if names.is_empty() {
            "no column".to_owned()
        } else {
            names
        };
    };
    format!("{names}  = {}", shortened(&edge.expression))
}

fn print_diagnostic(diagnostic: &Diagnostic, out: &mut impl Write) -> io::Result<()> {
    let remark = Remark {
        level: &word(diagnostic.severity),
        rule: "",
        message: &diagnostic.message,
        place: &diagnostic.place,
        excerpt: &diagnostic.excerpt,
        highlight: diagnostic.highlight,
        remedy: "",
    };
    remark.print(out)
}
