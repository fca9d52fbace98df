//! Reports of runs that wait on disk until the server has taken them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow};
use serde::de::IgnoredAny;

use super::client::{Client, ServerArgs};
use crate::api::RunReport;
use crate::hooks::digest;

/// The most that reporting adds to a job's time.
const PATIENCE: Duration = Duration::from_secs(2);
const REPORTS_AT_ONCE: usize = 200;

#[derive(Clone)]
pub struct Spool {
    client: Arc<Client>,
    /// Each server has its own.
    folder: PathBuf,
}

impl Spool {
    pub fn new(server: &ServerArgs) -> Result<Self> {
        let client = server.client().context("the run is not reported")?;
        let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from);
        let state = state.or_else(|| Some(env::home_dir()?.join(".local/state")));
        let folder = env::var_os("CATCHMENT_SPOOL").map(PathBuf::from);
        let folder = folder.unwrap_or_else(|| state.unwrap_or_default().join("catchment/spool"));
        Ok(Self {
            folder: folder.join(digest(&client.url())),
            client: Arc::new(client),
        })
    }

    pub fn send(&self, reports: &[RunReport]) -> Result<()> {
        self.client
            .post::<IgnoredAny>("/api/v1/runs/batch", &reports)
            .map(drop)
    }

    /// Keeps a report, then sends all that wait for as long as its patience lasts.
    pub fn deliver(self, report: RunReport) -> Result<()> {
        let kept = self.keep(&report);
        let (folder, is_kept) = (self.folder.clone(), kept.is_ok());
        let (sender, outcome) = mpsc::channel();
        thread::spawn(move || match is_kept {
            true => sender.send(self.send_all()),
            false => sender.send(self.send(&[report])),
        });
        let sent = outcome.recv_timeout(PATIENCE);
        sent.unwrap_or_else(|_| Err(anyhow!("the server is slow")))
            .with_context(|| match kept {
                Ok(()) => format!("reports wait in {} for the next run", folder.display()),
                Err(error) => format!(
                    "the report is lost, as {} is not writable ({error})",
                    folder.display()
                ),
            })
    }

    /// Several processes may do this at once: a report that arrives twice counts once.
    pub fn send_all(&self) -> Result<()> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let is_report = |file: &PathBuf| file.extension().is_some_and(|e| e == "json");
        let files: Vec<_> = entries
            .map(|entry| entry.path())
            .filter(is_report)
            .collect();
        for files in files.chunks(REPORTS_AT_ONCE) {
            let readable = files.iter().filter_map(|file| Some((file, read(file)?)));
            let (files, reports): (Vec<_>, Vec<_>) = readable.unzip();
            self.send(&reports)?;
            files
                .into_iter()
                .for_each(|file| drop(fs::remove_file(file)));
        }
        Ok(())
    }

    fn keep(&self, report: &RunReport) -> std::io::Result<()> {
        let draft = self.folder.join(&report.id);
        fs::create_dir_all(&self.folder)?;
        fs::write(&draft, serde_json::to_vec(report)?)?;
        fs::rename(&draft, draft.with_extension("json"))
    }
}

/// None for a file that another process has just sent, or that would hold up the others for ever.
fn read(file: &Path) -> Option<RunReport> {
    let report: RunReport = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
    report.check().ok().map(|()| report)
}
