//! `catchment analyze`: lineage with no server.

mod batch;
mod diagram;
mod human;
mod tables;

use std::io::{self, Write};
use std::process::ExitCode;

use catchment_jobs::{Coverage, Linker, Relinked};
use catchment_model::{Diagnostic, Step};

use super::folder::{self, FolderArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: FolderArgs,
    /// How to print the lineage.
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// In text, give each written column's sources [default: when there is one job]. In Mermaid and
    /// DOT, draw columns.
    #[arg(long)]
    columns: bool,
    /// Answer cases from standard input, one JSON object a line, instead of reading files.
    #[arg(long, exclusive = true)]
    batch: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people.
    #[default]
    Text,
    Json,
    /// A row for each edge.
    Csv,
    Mermaid,
    /// For Graphviz.
    Dot,
}

/// Every job that was read, resolved against all the others.
struct Analysis {
    jobs: Vec<Relinked>,
    coverage: Coverage,
}

impl Analysis {
    /// Each once, though several jobs may run the file that it is about.
    fn diagnostics(&self) -> Vec<&Diagnostic> {
        let mut diagnostics: Vec<_> = self
            .jobs
            .iter()
            .flat_map(|job| &job.resolution.diagnostics)
            .collect();
        diagnostics.sort();
        diagnostics.dedup();
        diagnostics
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.jobs.iter().flat_map(|job| &job.resolution.steps)
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.batch {
        return super::print::unless_unheard(batch::run()).map(|()| ExitCode::SUCCESS);
    }
    let jobs = folder::read(&args.folder)?.jobs;
    if jobs.is_empty() {
        eprintln!(
            "warning: these paths hold no SQL, and no script or scheduler file that moves data"
        );
    }
    let (linker, jobs) = Linker::link_all(jobs);
    let mut coverage = Coverage::default();
    for job in &jobs {
        coverage.add(&job.resolution, |table| linker.is_defined(table));
    }
    let analysis = Analysis { jobs, coverage };
    if !matches!(args.format, Format::Text | Format::Json)
        && analysis.coverage.complete < analysis.coverage.jobs()
    {
        eprintln!("warning: some lineage is missing; run without --format to see where");
        super::print::lines(&analysis.coverage.to_string(), &mut io::stderr())?;
    }
    let printed = super::print::to_stdout(|mut out| print(&analysis, args, &mut out));
    // The process is about to end, and freeing each edge would take a tenth of its time.
    std::mem::forget((linker, analysis));
    printed.map(|()| ExitCode::SUCCESS)
}

fn print(analysis: &Analysis, args: &Args, out: &mut impl Write) -> io::Result<()> {
    match args.format {
        Format::Text => human::print(analysis, args.columns, out)?,
        Format::Json => tables::print_json(analysis, out)?,
        Format::Csv => tables::print_csv(analysis, out)?,
        Format::Mermaid => diagram::Diagram::of(analysis, args.columns).print_mermaid(out)?,
        Format::Dot => diagram::Diagram::of(analysis, args.columns).print_dot(out)?,
    }
    out.flush()
}
