//! `catchment demo`: the service, with the example warehouse loaded through its API.

mod access;
mod activity;
mod governance;
mod quality;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use catchment_jobs::{SETTINGS_FILE, Settings, SourceFile};
use rust_embed::Embed;

use super::client::Client;
use super::{ingest, serve};
use crate::service::ADMIN;

const PROJECT: &str = "shop";

#[derive(Embed)]
#[folder = "examples/shop"]
#[allow_missing = true]
struct Example;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to keep the data in [default: a temporary one].
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The address and port to listen on.
    #[arg(long, value_name = "ADDR", default_value = serve::DEFAULT_ADDRESS)]
    listen: String,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let temporary = tempfile::tempdir()?;
    let mut settings = serve::Args::defaults()?;
    settings.storage.data = args.data.unwrap_or_else(|| temporary.path().into());
    settings.listen = args.listen;
    let folder = settings.storage.data.clone();
    serve::serve(settings, async |service, url| {
        let client = Client::new(url, &service.session_of(ADMIN).await?.token);
        tokio::task::spawn_blocking(move || load(&client, &folder)).await?
    })
}

/// Loads the example as a user would. Loading it again changes nothing.
fn load(client: &Client, folder: &Path) -> anyhow::Result<()> {
    let text = |path: &str| Some(String::from_utf8_lossy(&Example::get(path)?.data).into_owned());
    let settings = Settings::parse(&text(SETTINGS_FILE).unwrap_or_default())?;
    let paths = Example::iter().filter(|path| !settings.skips(path));
    let files = paths.filter_map(|path| Some(SourceFile::new(&*path, &text(&path)?)));
    let jobs = catchment_jobs::read_jobs(files.collect(), &settings);
    ingest::send(client, PROJECT, jobs, Vec::new())?;
    governance::load(client)?;
    activity::load(client, PROJECT)?;
    access::load(client, PROJECT)?;
    print!(
        "Loaded the example warehouse. {}",
        ingest::coverage(client, PROJECT)?
    );
    quality::load(client, folder)
}
