//! Translates what schedulers and engines report. Nothing here does IO.

mod attach;
pub mod azkaban;
pub mod dolphinscheduler;
mod facts;
pub mod hive;
mod job;
pub mod kyuubi;
mod names;
pub mod openlineage;
mod partitions;
mod run;
mod statement;
pub mod trino;

use std::collections::{BTreeMap, BTreeSet};

use catchment_jobs::secrets;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::api::{JobName, RunReport, UnreadableEvent};
pub use attach::{attach, names_of, run_key};
pub use facts::Facts;
pub use job::{job_of, script_of};
pub use names::{Aliases, Reported, alias_key};

/// All that one request reports.
#[derive(Default)]
pub struct Reports {
    pub runs: Vec<RunReport>,
    pub observations: Vec<Observation>,
    pub queries: Vec<PlainQuery>,
    pub unreadable: Vec<UnreadableEvent>,
    /// The results of checks.
    pub results: Vec<catchment_quality::outside::Reported>,
}

/// What one event says about a job's lineage.
pub struct Observation {
    pub job: JobName,
    /// The facts of one run add up.
    pub run: String,
    pub time: Timestamp,
    /// Whether the run's facts are now whole, and so replace those of earlier runs.
    pub is_complete: bool,
    pub facts: Facts,
}

/// A query that wrote nothing.
pub struct PlainQuery {
    pub id: String,
    pub user: String,
    pub time: Timestamp,
    pub columns: BTreeMap<Reported, BTreeSet<String>>,
}

impl Reports {
    /// Takes secrets out, and refuses names that could not be stored.
    pub fn clean(&mut self) -> Result<(), String> {
        for run in &mut self.runs {
            run.check()?;
            run.clean();
        }
        for observation in &mut self.observations {
            observation.facts.check()?;
            observation.facts.remove_secrets();
            for name in [&mut observation.job.project, &mut observation.job.name] {
                *name = secrets::remove(name).into_owned();
            }
        }
        Ok(())
    }

    /// Reads the lines of a log that hold `mark`, each of which ends in a JSON object.
    fn from_log<T: DeserializeOwned>(
        log: &str,
        mark: &str,
        mut add: impl FnMut(T, &mut Self) -> Result<(), String>,
    ) -> Self {
        let mut reports = Self::default();
        // A body that is one object may spread it over many lines.
        if let Ok(event) = serde_json::from_str(log) {
            reports.note(1, |reports| add(event, reports));
            return reports;
        }
        for (line, text) in (1..).zip(log.lines()).filter(|(_, l)| l.contains(mark)) {
            let json = &text[text.find("{\"").unwrap_or(0)..];
            let event = serde_json::from_str(json).map_err(|error| error.to_string());
            reports.note(line, |reports| add(event?, reports));
        }
        reports
    }

    fn note(&mut self, line: usize, add: impl FnOnce(&mut Self) -> Result<(), String>) {
        if let Err(reason) = add(self) {
            let reason = secrets::remove(&reason).into_owned();
            self.unreadable.push(UnreadableEvent { line, reason });
        }
    }
}

/// 32 hexadecimal digits that stand for a value.
pub fn digest(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).unwrap_or_default();
    hex::encode(&Sha256::digest(json)[..16])
}
