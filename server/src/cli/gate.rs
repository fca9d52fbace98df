//! `catchment gate`: whether a job should run.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use jiff::civil::Date;

use super::FAILURE;
use super::client::ServerArgs;
use super::print::{printable, to_stdout};
use crate::api::{Gate, GateAnswer};

const PAUSE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// The job's path in its project, its file's name, or its name in the scheduler.
    job: String,
    /// The day for which it is to run [default: yesterday].
    #[arg(long)]
    date: Option<Date>,
    /// Decides between jobs of one name.
    #[arg(long)]
    project: Option<String>,
    /// Whom it runs as [default: the user of its last run].
    #[arg(long)]
    user: Option<String>,
    /// How long to keep asking while the answer is "could not tell", as when checks are still running.
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    wait: u32,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (client, date) = (
        args.server.client()?,
        args.date.map(|date| date.to_string()),
    );
    let query = [
        ("job", &Some(args.job.clone())),
        ("date", &date),
        ("project", &args.project),
        ("user", &args.user),
    ];
    let query = Vec::from_iter(
        query
            .iter()
            .filter_map(|(name, value)| Some((*name, value.as_deref()?))),
    );
    let deadline = Instant::now() + Duration::from_secs(args.wait.into());
    let gate = loop {
        let gate: Gate = client.get("/api/v1/gate", &query)?;
        if gate.answer != GateAnswer::Unknown || Instant::now() >= deadline {
            break gate;
        }
        std::thread::sleep(PAUSE);
    };

    let (verdict, status) = match gate.answer {
        GateAnswer::Open => ("may run", 0),
        GateAnswer::Closed => ("should not run", 1),
        GateAnswer::Unknown => ("could not be cleared", FAILURE),
    };
    let mut text = format!("{} {verdict} for {}\n", printable(&args.job), gate.date);
    for finding in gate.findings {
        let mark = match finding.answer {
            GateAnswer::Open => "ok",
            GateAnswer::Closed => "no",
            GateAnswer::Unknown => "??",
        };
        let subject = finding.asset.map(|asset| asset + ": ").unwrap_or_default();
        text += &format!("  {mark}  {}\n", printable(&(subject + &finding.message)));
    }
    to_stdout(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::from(status))
}
