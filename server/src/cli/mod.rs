//! The command line. Each command is a module with its `Args` and a `run`.

mod analyze;
mod atlas;
mod audit;
mod backup;
mod client;
mod config;
mod demo;
mod folder;
mod gate;
mod ingest;
mod lint;
mod logging;
mod order;
mod policy;
mod print;
mod quality;
mod review;
#[cfg(unix)]
mod run;
mod serve;
#[cfg(unix)]
mod spool;
mod storage;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    /// Writes the catalog to a file, also while it is being served.
    Backup(backup::Args),
    /// Fills a new data folder or PostgreSQL database from a backup.
    Restore(backup::Args),
    /// Prints a script that completes commands and options in a shell.
    Completions { shell: clap_complete::Shell },
    /// Sends SQL files, scripts and scheduler projects to a server.
    Ingest(ingest::Args),
    /// Prints the lineage of SQL files, scripts and scheduler projects, with no server.
    Analyze(analyze::Args),
    /// Finds mistakes, schedule faults and waste in them, with no server.
    Lint(lint::Args),
    /// Says what a change to them does downstream, and exits with 1 if it breaks something.
    Review(review::Args),
    /// Checks the audit log.
    Audit(audit::Args),
    /// Tells whether a job should run: exits with 0 for yes, 1 for no, and 2 if it can't tell.
    Gate(gate::Args),
    /// Sends quality rules to a server, runs them, and plans reruns.
    Quality(quality::Args),
    /// Imports or exports ZIPs in Apache Atlas's format.
    #[command(subcommand)]
    Atlas(atlas::Command),
    /// Runs a command, reports the run, and exits as the command did.
    #[cfg(unix)]
    Run(run::Args),
    /// Works with access policies.
    #[command(subcommand)]
    Policy(policy::Command),
}

impl Command {
    fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(args) => serve::run(args),
            Self::Audit(args) => audit::run(args),
            Self::Demo(args) => demo::run(args),
            Self::Backup(args) => backup::back_up(args),
            Self::Restore(args) => backup::restore(args),
            Self::Completions { shell } => print_completions(shell),
            Self::Gate(args) => gate::run(args),
            Self::Quality(args) => quality::run(args),
            Self::Ingest(args) => ingest::run(args),
            Self::Atlas(command) => atlas::run(command),
            Self::Analyze(args) => analyze::run(&args),
            Self::Lint(args) => lint::run(&args),
            Self::Review(args) => review::run(&args),
            #[cfg(unix)]
            Self::Run(args) => run::run(args),
            Self::Policy(command) => policy::run(command),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "catchment", &mut script);
    print::to_stdout(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}

pub fn main() -> ExitCode {
    let arguments = config::arguments(&Cli::command());
    let outcome = arguments.and_then(|arguments| Cli::parse_from(arguments).command.run());
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(FAILURE)
    })
}
