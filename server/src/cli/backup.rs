//! `catchment backup` and `catchment restore`.

use std::path::PathBuf;
use std::process::ExitCode;

use tokio::runtime::Runtime;

use super::print::say;
use super::storage::Storage;
use crate::store::backup;

#[derive(clap::Args)]
pub struct Args {
    /// The backup's file.
    file: PathBuf,
    #[command(flatten)]
    storage: Storage,
}

pub fn back_up(Args { file, storage }: Args) -> anyhow::Result<ExitCode> {
    let work = backup::back_up(&storage.data, storage.database.as_deref(), &file);
    let revision = Runtime::new()?.block_on(work)?;
    say(&format!(
        "Backed up revision {revision} to {}",
        file.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}

pub fn restore(Args { file, storage }: Args) -> anyhow::Result<ExitCode> {
    let _lock = storage.lock()?;
    let work = backup::restore(&file, &storage.data, storage.database.as_deref());
    let revision = Runtime::new()?.block_on(work)?;
    say(&format!("Restored revision {revision}"))?;
    Ok(ExitCode::SUCCESS)
}
