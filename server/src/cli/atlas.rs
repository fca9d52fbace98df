//! `catchment atlas`: Atlas's export ZIP, into a server and out of one.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, ensure};
use catchment_atlas::{MAX_ZIP_BYTES, Report};

use super::client::{Client, ServerArgs};
use super::print::{printable, to_stdout};
use crate::service::ImportProgress;

const IMPORT: &str = "/api/atlas/admin/import";
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Imports ZIPs that Atlas has exported, each whole or not at all.
    Import {
        #[arg(required = true, value_name = "ZIP")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        server: ServerArgs,
    },
    /// Writes every entity, with its tags and the glossary, as a ZIP in Atlas's format.
    Export {
        #[arg(value_name = "ZIP")]
        file: PathBuf,
        #[command(flatten)]
        server: ServerArgs,
    },
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Import { files, server } => {
            let client = server.client()?;
            for file in files {
                let report = import(&client, &file)
                    .with_context(|| format!("cannot import {}", file.display()))?;
                to_stdout(|out| print_report(&file, &report, out))?;
            }
        }
        Command::Export { file, server } => {
            let zip = server
                .client()?
                .download("POST", "/api/atlas/admin/export", &[], b"{}")?;
            std::fs::write(&file, zip)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn import(client: &Client, file: &Path) -> anyhow::Result<Report> {
    let fits = std::fs::metadata(file)?.len() <= MAX_ZIP_BYTES as u64;
    ensure!(
        fits,
        "a ZIP may hold {} MiB: export a few databases at a time",
        MAX_ZIP_BYTES >> 20
    );
    let zip = std::fs::read(file)?;
    std::thread::scope(|scope| {
        let (_while_sending, end) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut shown = ImportProgress::default();
            while end.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Ok(progress) = client.get(&format!("{IMPORT}/progress"), &[]) {
                    show(&progress, &shown);
                    shown = progress;
                }
            }
        });
        client.post_bytes(IMPORT, &zip)
    })
}

/// A log gets one line for each phase.
fn show(now: &ImportProgress, before: &ImportProgress) {
    let is_news = now.phase != before.phase || now != before && io::stderr().is_terminal();
    match now.phase.as_str() {
        phase if phase.is_empty() || !is_news => {}
        "reading" => eprintln!("reading: {} of {} files", now.done, now.total),
        phase => eprintln!("{phase}: {} entities", now.total),
    }
}

fn print_report(file: &Path, report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let counts = report
        .metrics
        .iter()
        .filter_map(|(name, count)| Some((name.strip_prefix("entity:")?, count)));
    let total: usize = counts.clone().map(|(_, count)| count).sum();
    writeln!(out, "{}: {total} entities", file.display())?;
    for (name, count) in counts {
        writeln!(out, "  {count:>8} {}", printable(name).replace(':', " "))?;
    }
    for (what, loss) in &report.not_carried_over.0 {
        writeln!(
            out,
            "Not carried over: {} ({})",
            printable(what),
            loss.count
        )?;
        for example in &loss.examples {
            writeln!(out, "  {}", example.escape_debug())?;
        }
    }
    Ok(())
}
