//! `catchment run`: runs the user's command and reports it. Reporting never changes its outcome.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::path::{self, Path};
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::{env, io, thread};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use jiff::civil::Date;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::client::ServerArgs;
use super::spool::Spool;
use crate::api::{RunReport, RunState};
use crate::secret::random_hex;

const SCRIPT_EXTENSIONS: [&str; 5] = ["sh", "bash", "sql", "hql", "py"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: ServerArgs,
    /// The job's name or alias [default: the path of the command's script]
    #[arg(long)]
    job: Option<String>,
    /// The job's project, where several have a job of that name
    #[arg(long)]
    project: Option<String>,
    /// The day whose data it works on [default: the first argument that is a date]
    #[arg(long)]
    date: Option<String>,
    /// The command and its arguments. Without one, the reports that wait are sent
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Some((program, arguments)) = args.command.split_first() else {
        Spool::new(&args.server)?.send_all()?;
        return Ok(ExitCode::SUCCESS);
    };
    let mut report = start_of(&args);
    report.clean();
    let child = Command::new(program).args(arguments).spawn();
    // Not before, or the command would not inherit what `nohup` has set.
    let signals = Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM]).ok();
    let spool = Spool::new(&args.server).and_then(|spool| {
        report.check().map_err(|problem| anyhow!(problem))?;
        Ok(spool)
    });
    if let Ok(spool) = &spool {
        // If this fails, so will the end's report, which says all that this one does.
        let (spool, report) = (spool.clone(), report.clone());
        thread::spawn(move || spool.send(&[report]));
    }

    let (state, status) = outcome(child.and_then(|child| wait(child, signals)), program);
    report.state = state;
    report.ended_at = Some(Timestamp::now());
    report.message = (status != 0).then(|| format!("exit status {status}"));
    if let Err(error) = spool.and_then(|spool| spool.deliver(report)) {
        eprintln!("catchment: {error:#}");
    }
    Ok(ExitCode::from(status))
}

/// The arguments themselves are never sent: they may hold passwords.
fn start_of(args: &Args) -> RunReport {
    let words = args.command.iter().filter_map(|word| word.to_str());
    let job = args.job.clone().unwrap_or_else(|| script(&args.command));
    RunReport {
        project: args.project.clone(),
        started_at: Some(Timestamp::now()),
        date: args.date.as_deref().into_iter().chain(words).find_map(date),
        user: env::var("USER").or_else(|_| env::var("LOGNAME")).ok(),
        ..RunReport::new(random_hex::<16>(), job, RunState::Running)
    }
}

/// The script in `bash job.sh` or `hive -f job.sql`, or else the program.
fn script(command: &[OsString]) -> String {
    let program = Path::new(&command[0]);
    let is_script = |path: &&Path| {
        let extension = path.extension().and_then(|extension| extension.to_str());
        extension.is_some_and(|extension| SCRIPT_EXTENSIONS.contains(&extension))
    };
    let files = command
        .iter()
        .map(Path::new)
        .filter(|p| *p == program || p.is_file());
    let script = files.into_iter().find(is_script).unwrap_or(program);
    let whole = path::absolute(script).ok().filter(|path| path.is_file());
    whole
        .as_deref()
        .unwrap_or(script)
        .to_string_lossy()
        .into_owned()
}

/// `2024-05-01`, `20240501` or `2024/05/01`, alone or after `name=`.
fn date(word: &str) -> Option<Date> {
    let value = word.rsplit('=').next()?.replace('/', "-");
    let date: Date = value.parse().ok()?;
    (1970..2100).contains(&date.year()).then_some(date)
}

/// Passes on the signals with which a scheduler stops a job.
fn wait(mut child: Child, signals: Option<Signals>) -> io::Result<ExitStatus> {
    let Some(mut signals) = signals else {
        return child.wait();
    };
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for signal in signals.wait().filter(|&signal| signal != SIGCHLD) {
            // The standard library can send only SIGKILL.
            let kill = format!("kill -{signal} {}", child.id());
            let _ = Command::new("/bin/sh").args(["-c", &kill]).output();
        }
    }
}

/// The statuses are those that a shell would give.
fn outcome(result: io::Result<ExitStatus>, program: &OsString) -> (RunState, u8) {
    match result.map(|status| (status.code(), status.signal())) {
        Ok((Some(0), _)) => (RunState::Succeeded, 0),
        Ok((Some(code), _)) => (RunState::Failed, code as u8),
        Ok((None, signal)) => (RunState::Killed, 128 + signal.unwrap_or_default() as u8),
        Err(error) => {
            eprintln!("catchment: cannot run {}: {error}", program.display());
            let is_missing = error.kind() == ErrorKind::NotFound;
            (RunState::Failed, if is_missing { 127 } else { 126 })
        }
    }
}
