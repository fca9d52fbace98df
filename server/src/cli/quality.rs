//! `catchment quality`: sending rules, running them, and planning reruns.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use catchment_quality::lineage::RerunPlan;
use catchment_quality::{Severity, Status};
use jiff::civil::Date;

use super::FAILURE;
use super::client::{Client, ServerArgs};
use super::print::{printable, to_stdout};
use crate::api::*;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Sends files of rules: YAML, or Griffin's measure JSON.
    Apply {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Delete the rules that a file, under the same path, had before and has no longer.
        #[arg(long)]
        prune: bool,
        /// Griffin goes on running these measures, and sends their results.
        #[arg(long)]
        external: bool,
        #[command(flatten)]
        server: ServerArgs,
    },
    /// Runs rules: exits with 1 if one of the severity `error` fails, and 2 if one can't run.
    Run {
        /// Without tables or rules, all are run.
        tables: Vec<String>,
        #[arg(long = "rule", value_name = "NAME")]
        rules: Vec<String>,
        /// [default: yesterday]
        #[arg(long)]
        date: Option<Date>,
        #[command(flatten)]
        server: ServerArgs,
    },
    /// Prints the days and jobs to rerun, in order, once a table or a column is known to be bad.
    Rerun {
        table: String,
        /// The first bad day.
        #[arg(long)]
        from: Date,
        /// The last bad day [default: the first].
        #[arg(long)]
        to: Option<Date>,
        /// The last day for which jobs have run [default: yesterday].
        #[arg(long)]
        until: Option<Date>,
        #[command(flatten)]
        server: ServerArgs,
    },
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        Command::Apply {
            files,
            prune,
            external,
            server,
        } => apply(&server.client()?, &files, prune, external),
        Command::Run {
            tables,
            rules,
            date,
            server,
        } => {
            let request = QualityRunRequest {
                rules,
                tables,
                date,
                wait_seconds: None,
            };
            report(&server.client()?, &request)
        }
        Command::Rerun {
            table,
            from,
            to,
            until,
            server,
        } => {
            let days = [("from", Some(from)), ("to", to), ("until", until)];
            let days = Vec::from_iter(
                days.iter()
                    .filter_map(|(name, day)| Some((*name, day.as_ref()?.to_string()))),
            );
            let days = days.iter().map(|(name, day)| (*name, day.as_str()));
            let query = Vec::from_iter(days.chain([("table", table.as_str())]));
            let plan: RerunPlan = server.client()?.get("/api/v1/quality/rerun-plan", &query)?;
            for warning in plan.warnings {
                eprintln!("warning: {}", printable(&warning.message));
            }
            let mut steps = plan.steps.iter();
            to_stdout(|out| {
                steps.try_for_each(|step| writeln!(out, "{} {}", step.date, printable(&step.job)))
            })?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn apply(
    client: &Client,
    files: &[PathBuf],
    prune: bool,
    external: bool,
) -> anyhow::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for file in files {
        let name = file.to_string_lossy().replace('\\', "/");
        let bytes = std::fs::read(file).with_context(|| format!("cannot read {name}"))?;
        let (prune, external) = (prune.to_string(), external.to_string());
        let query = [
            ("set", name.trim_start_matches("./")),
            ("prune", &prune),
            ("external", &external),
        ];
        let import: RuleImport = client
            .send_bytes("POST", "/api/v1/quality/rules", &query, &bytes)
            .context(name.clone())?;
        to_stdout(|out| writeln!(out, "{name}: {} saved", import.rules.len()))?;
        for LeftOut { name, reason } in import.left_out {
            eprintln!("{}", printable(&format!("{name} is left out: {reason}")));
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// Runs rules, however long they take.
pub fn run_rules(client: &Client, request: &QualityRunRequest) -> anyhow::Result<QualityRun> {
    let mut run: QualityRun = client.post("/api/v1/quality/runs", request)?;
    loop {
        match run.state {
            QualityRunState::Done => return Ok(run),
            QualityRunState::Cancelled => bail!("run {} was cancelled", run.id),
            QualityRunState::Queued | QualityRunState::Running => {
                std::thread::sleep(Duration::from_secs(1))
            }
        }
        run = client.get(&format!("/api/v1/quality/runs/{}", run.id), &[])?;
    }
}

fn report(client: &Client, request: &QualityRunRequest) -> anyhow::Result<ExitCode> {
    let run = run_rules(client, request)?;
    let (mut results, mut before) = (Vec::new(), Some(i64::MAX));
    while let Some(id) = before {
        let query = [
            ("run", &*run.id.to_string()),
            ("before", &id.to_string()),
            ("limit", "1000"),
        ];
        let page: QualityResultList = client.get("/api/v1/quality/results", &query)?;
        results.extend(page.results);
        before = page.next;
    }
    results.sort_by(|a, b| (&a.table, &a.rule).cmp(&(&b.table, &b.rule)));
    let mut text = String::new();
    for result in &results {
        let mark = match (result.status, result.severity) {
            (Status::Passed, _) => "passed",
            (Status::Failed, Severity::Error) => "FAILED",
            (Status::Failed, Severity::Warning) => "warning",
            (Status::Error, _) => "ERROR",
        };
        let detail = result
            .detail
            .as_ref()
            .map(|detail| format!(": {detail}"))
            .unwrap_or_default();
        let line = format!(
            "{} {}: {}{detail}",
            result.table, result.rule, result.message
        );
        text += &format!("{mark:8}{}\n", printable(&line));
    }
    let RunTally {
        passed,
        failed,
        errors,
        ..
    } = run.tally;
    to_stdout(|out| {
        writeln!(
            out,
            "{text}{}: {passed} passed, {failed} failed, {errors} could not run",
            run.date
        )
    })?;
    let is_stop = |result: &QualityResult| {
        result.status == Status::Failed && result.severity == Severity::Error
    };
    Ok(match errors {
        _ if results.iter().any(is_stop) => ExitCode::FAILURE,
        0 => ExitCode::SUCCESS,
        _ => ExitCode::from(FAILURE),
    })
}
