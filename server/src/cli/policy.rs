//! `catchment policy`: policies, with no server.

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Decides requests by Ranger policies, with no server.
    Eval {
        /// Read one suite of policies and requests from each line, and answer each with a line.
        #[arg(long, required = true)]
        batch: bool,
    },
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    let Command::Eval { .. } = command;
    super::print::unless_unheard(answer_each_line()).map(|()| ExitCode::SUCCESS)
}

fn answer_each_line() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let line = line?;
        if !line.trim().is_empty() {
            writeln!(io::stdout(), "{}", catchment_policy::cases::answer(&line))?;
        }
    }
    Ok(())
}
