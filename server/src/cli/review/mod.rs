//! `catchment review`: what a change does, and what it breaks.

mod git;
mod report;
mod server;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use catchment_review::{Sensitive, Warehouse, review};

use super::client::ServerArgs;
use super::folder::{self, Folder, FolderArgs, ReadArgs};
use super::print;
use crate::api::DEFAULT_PROJECT;

#[derive(clap::Args)]
pub struct Args {
    /// The folder before the change, or a Git ref such as origin/main. Of a ref, the commit from
    /// which HEAD branched off is taken.
    #[arg(long, value_name = "DIR|REF")]
    base: String,
    /// The folder after the change [default: the project around the working folder].
    #[arg(long, value_name = "DIR")]
    head: Option<PathBuf>,
    /// How to print the review.
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    server: ServerArgs,
    /// The project that these files are on the server, which is asked if there is a token
    /// [default: that of catchment.toml, or `default`].
    #[arg(long)]
    project: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For people.
    #[default]
    Text,
    Json,
    /// For a comment on a pull request.
    Markdown,
    /// For code scanning.
    Sarif,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let head_root = match &args.head {
        Some(folder) => folder.clone(),
        None => folder::find_root(&[folder::absolute(Path::new("."))?]),
    };
    if !head_root.is_dir() {
        bail!("{} is not a folder", head_root.display());
    }
    let read_base = || match Path::new(&args.base) {
        folder if folder.is_dir() => read(folder, args),
        _ => read(git::check_out(&args.base, &head_root)?.path(), args),
    };
    let (base, head) =
        catchment_jobs::on_analysis_threads(|| rayon::join(read_base, || read(&head_root, args)));
    let (base, head) = (base.context("can't read the base")?, head?);
    if base.jobs.is_empty() && head.jobs.is_empty() {
        bail!("neither side holds SQL, or a script or scheduler file that moves data");
    }
    let project = args
        .project
        .as_deref()
        .or(head.project.as_deref())
        .unwrap_or(DEFAULT_PROJECT);
    let client = args
        .server
        .has_token()
        .then(|| args.server.client())
        .transpose()?;
    let tagged = client
        .as_ref()
        .map_or(Ok(Vec::new()), server::sensitive_columns);
    let names = tagged.iter().flatten().cloned();
    let sensitive = Sensitive::new(head.sensitive.as_deref(), names);

    let link = || rayon::join(|| Warehouse::new(base.jobs), || Warehouse::new(head.jobs));
    let (before, after) = catchment_jobs::on_analysis_threads(link);
    let mut found = review(&before, &after, &sensitive);
    // The process is about to end, and need not spend time on freeing each edge.
    std::mem::forget((before, after));
    if let Some(client) = &client
        && let Err(error) = tagged.and_then(|_| server::complete(&mut found, client, project))
    {
        eprintln!("warning: the files are reviewed alone: {error:#}");
        found.server_error = Some(format!("{error:#}"));
    }
    print::to_stdout(|out| match args.format {
        Format::Text => report::text(&found, out),
        Format::Json => print::json(&found, out),
        Format::Markdown => out.write_all(report::markdown(&found).as_bytes()),
        Format::Sarif => report::sarif(&found, &folder::place_in_repository(&head.root), out),
    })?;
    Ok(ExitCode::from(u8::from(!found.breaks.is_empty())))
}

fn read(root: &Path, args: &Args) -> anyhow::Result<Folder> {
    folder::read(&FolderArgs {
        paths: vec![root.into()],
        root: Some(root.into()),
        reading: args.reading.clone(),
    })
}
