//! The command line. Each command is a module with its `Args` and a `run`.

mod analyze;
mod client;
mod demo;
pub mod folder;
mod ingest;
#[cfg(unix)]
mod run;
mod serve;
#[cfg(unix)]
mod spool;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The exit status when a command could not do its work. Status 1 is kept for the answer "no".
const FAILURE: u8 = 2;

#[derive(Parser)]
#[command(name = "catchment", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs the service and its explorer.
    Serve(serve::Args),
    /// Runs the service with an example warehouse loaded.
    Demo(demo::Args),
    /// Sends SQL files, scripts and scheduler projects to a server.
    Ingest(ingest::Args),
    /// Prints the lineage of SQL files, scripts and scheduler projects, with no server.
    Analyze(analyze::Args),
    /// Runs a command, reports the run, and exits as the command did.
    #[cfg(unix)]
    Run(run::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(args) => serve::run(args),
            Self::Demo(args) => demo::run(args),
            Self::Ingest(args) => ingest::run(args),
            Self::Analyze(args) => analyze::run(&args),
            #[cfg(unix)]
            Self::Run(args) => run::run(args),
        }
    }
}

pub fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(FAILURE)
    })
}
