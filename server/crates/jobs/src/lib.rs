//! Scripts and scheduler files in, jobs and their lineage out. Nothing here does IO or runs a script.
//!
//! [`read_jobs`] turns a project's files into self-contained [`Job`]s, which is what `ingest` sends
//! and the server stores. [`resolve`] gives one job's lineage, and the [`Linker`] keeps many jobs
//! resolved against each other's definitions.

mod checks;
mod coverage;
mod formats;
mod job;
mod kinds;
mod linker;
mod read;
mod resolve;
pub mod secrets;
mod settings;
mod shell;
mod text;
mod threads;
mod tools;
mod wordings;

pub use checks::{JobLint, LintSettings, LintSwitch, ReviewSettings};
pub use coverage::{Coverage, JobStatus, counted};
pub use job::{
    Declared, Field, Input, Job, JobId, JobKind, Matching, Output, SourceFile, SqlScript, Task,
    Transfer,
};
pub use linker::{Linked, Linker, Links, Relinked, Undo, Update};
pub use read::{JobText, MAX_FILE_BYTES, read_job, read_jobs};
pub use resolve::{resolve, view_query};
pub use settings::{SETTINGS_FILE, Settings, SettingsError};
pub use threads::{in_bulk, on_analysis_threads};
