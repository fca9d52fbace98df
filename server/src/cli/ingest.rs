//! `catchment ingest`: sends a project's jobs to a server.

use std::collections::{HashSet, VecDeque};
use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::{Context, bail};
use catchment_jobs::{Coverage, Job};
use ureq::http::StatusCode;

use super::client::{Client, ServerArgs, is_refusal};
use super::folder::{self, Folder, FolderArgs};
use super::order::definitions_first;
use super::print::say;
use crate::api::{BatchReceipt, DEFAULT_PROJECT, JobBatch, JobList};

const BATCH_PATH: &str = "/api/v1/jobs/batch";
const BATCH_JOBS: usize = 500;
const BATCH_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: FolderArgs,
    /// The project that the jobs belong to [default: that of catchment.toml, or `default`].
    #[arg(long)]
    project: Option<String>,
    /// Retire the project's jobs under these paths whose files are gone.
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let client = args.server.client()?;
    // A wrong address or token is told before a large folder is read.
    client.get::<serde_json::Value>("/api/v1/me", &[])?;
    let folder = folder::read(&args.folder)?;
    if folder.jobs.is_empty() {
        bail!("these paths hold no jobs, so nothing was sent or retired");
    }
    let project = args.project.as_ref().or(folder.project.as_ref());
    let project = project.map_or(DEFAULT_PROJECT, String::as_str).to_owned();
    let gone = match args.prune {
        true => jobs_without_files(&client, &project, &folder)?,
        false => Vec::new(),
    };

    let sent = send(&client, &project, folder.jobs, gone)?;
    say(&format!(
        "Project {project} at revision {}: {} new, {} changed, {} unchanged, {} retired",
        sent.revision, sent.created, sent.updated, sent.unchanged, sent.retired
    ))?;
    match coverage(&client, &project) {
        Err(error) if is_refusal(&error, StatusCode::FORBIDDEN) => {
            say("This token's role may not read coverage.")?;
        }
        coverage => say(&coverage?.to_string())?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Sends the jobs in batches, then retires those that are `gone`, and sums the receipts.
pub fn send(
    client: &Client,
    project: &str,
    jobs: Vec<Job>,
    gone: Vec<String>,
) -> anyhow::Result<BatchReceipt> {
    let total = jobs.len() + gone.len();
    let batch = |jobs, retire| JobBatch {
        project: project.into(),
        jobs,
        retire,
    };
    let puts = batches(definitions_first(jobs))
        .into_iter()
        .map(|jobs| batch(jobs, Vec::new()));
    let retirements = gone
        .chunks(BATCH_JOBS)
        .map(|names| batch(Vec::new(), names.to_vec()));
    let mut waiting = VecDeque::from_iter(puts.chain(retirements));
    let (mut sum, mut done) = (BatchReceipt::default(), 0);
    while let Some(mut next) = waiting.pop_front() {
        let receipt: BatchReceipt = match client.post(BATCH_PATH, &next) {
            // How many edges jobs have shows only once they are resolved.
            Err(error)
                if is_refusal(&error, StatusCode::PAYLOAD_TOO_LARGE) && next.jobs.len() > 1 =>
            {
                waiting.push_front(batch(next.jobs.split_off(next.jobs.len() / 2), Vec::new()));
                waiting.push_front(next);
                continue;
            }
            sent => sent.with_context(|| {
                let mut names = next.jobs.iter().map(|job| &job.name).chain(&next.retire);
                let first = names.next().map_or("", String::as_str);
                format!("stopped at {first}, with {done} of {total} jobs stored")
            })?,
        };
        sum.revision = receipt.revision;
        sum.created += receipt.created;
        sum.updated += receipt.updated;
        sum.unchanged += receipt.unchanged;
        sum.retired += receipt.retired;
        done += next.jobs.len() + next.retire.len();
        show_progress(done, total);
    }
    Ok(sum)
}

pub fn coverage(client: &Client, project: &str) -> anyhow::Result<Coverage> {
    client.get("/api/v1/coverage", &[("project", project)])
}

fn batches(jobs: Vec<Job>) -> Vec<Vec<Job>> {
    let (mut batches, mut bytes) = (Vec::<Vec<Job>>::new(), 0);
    for job in jobs {
        bytes += job.size();
        match batches.last_mut() {
            Some(batch) if batch.len() < BATCH_JOBS && bytes <= BATCH_BYTES => batch.push(job),
            _ => {
                bytes = job.size();
                batches.push(vec![job]);
            }
        }
    }
    batches
}

fn show_progress(done: usize, total: usize) {
    match (std::io::stderr().is_terminal(), done == total) {
        (true, false) => eprint!("\r{done} of {total} jobs stored"),
        (true, true) => eprint!("\r\x1b[K"),
        (false, false) => eprintln!("{done} of {total} jobs stored"),
        (false, true) => {}
    }
}

fn jobs_without_files(
    client: &Client,
    project: &str,
    folder: &Folder,
) -> anyhow::Result<Vec<String>> {
    let present: HashSet<_> = folder.jobs.iter().map(|job| &job.name).collect();
    let (mut gone, mut after) = (Vec::new(), None);
    loop {
        let mut query = vec![("project", project), ("limit", "1000")];
        query.extend(after.as_deref().map(|after| ("after", after)));
        let page: JobList = client.get("/api/v1/jobs", &query)?;
        let names = page.jobs.into_iter().map(|summary| summary.job.name);
        gone.extend(names.filter(|name| folder.covers(name) && !present.contains(name)));
        after = page.next;
        if after.is_none() {
            return Ok(gone);
        }
    }
}
