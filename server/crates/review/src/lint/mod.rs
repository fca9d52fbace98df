//! Lint has two stages, so that a server can keep the first: each job's [`Outline`], and then the
//! rules that compare jobs.

mod outline;
mod overwrites;
mod partitions;
mod rules;
mod schedule;
mod structure;
mod switches;

use catchment_model::Place;
use serde::Serialize;

pub use outline::Outline;
pub use rules::{Category, Rule};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = LintFinding))]
pub struct Finding {
    pub rule: Rule,
    pub category: Category,
    /// The reason.
    pub message: String,
    pub remedy: &'static str,
    pub place: Place,
    /// The line of source text that it is about. May be empty.
    pub excerpt: String,
    /// The bytes of `excerpt` to point at.
    pub highlight: Option<(u32, u32)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub project: String,
    pub job: String,
    /// The dataset that the statement defines or writes.
    pub asset: Option<String>,
}

/// All findings that are not switched off, by category and then by place.
pub fn lint(jobs: &[&Outline]) -> Vec<Finding> {
    let mut jobs = jobs.to_vec();
    jobs.sort_by_key(|job| &job.id);
    let schedule = schedule::Schedule::of(&jobs);
    let overruled = jobs
        .iter()
        .flat_map(|job| &job.tables)
        .filter(|table| table.is_overruled);
    let disputed = &overruled.map(|table| &table.dataset).collect();
    let own = jobs.iter().flat_map(|job| {
        let is_sure = move |found: &&Finding| !job.is_in_doubt(found, disputed);
        job.findings.iter().filter(is_sure).cloned()
    });
    let mut findings: Vec<_> = own
        .chain(structure::names_off_the_usual(&jobs))
        .chain(overwrites::doubles(&schedule))
        .chain(schedule.faults())
        .collect();
    // Several jobs may run one file.
    fn key(found: &Finding) -> impl Ord {
        let Finding { place, message, .. } = found;
        (found.category, &found.project, place, found.rule, message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|a, b| key(a) == key(b));
    findings
}
