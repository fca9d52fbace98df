//! Where a catalog is kept, for the commands that open it themselves.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::PathBuf;

use anyhow::{Context, bail};

#[derive(clap::Args)]
pub struct Storage {
    /// A TOML file with any options of `serve`. Flags and variables come before it.
    #[arg(long = "config", env = "CATCHMENT_CONFIG", value_name = "FILE")]
    settings_file: Option<PathBuf>,
    /// The folder for the search index and, without --database, the database.
    #[arg(
        long,
        env = "CATCHMENT_DATA",
        value_name = "DIR",
        default_value = "catchment-data"
    )]
    pub data: PathBuf,
    /// A postgres:// URL to use in place of SQLite.
    #[arg(
        long,
        env = "CATCHMENT_DATABASE",
        value_name = "URL",
        hide_env_values = true
    )]
    pub database: Option<String>,
}

impl Storage {
    /// Makes the folder, for its owner alone, and keeps other processes out of it.
    pub fn lock(&self) -> anyhow::Result<File> {
        let folder = &self.data;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(folder);
        let file = made.and_then(|()| File::create(folder.join("lock")));
        let file = file.with_context(|| format!("cannot write to {}", folder.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => {
                bail!("another process is serving from {}", folder.display())
            }
            Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder"),
        }
    }
}
