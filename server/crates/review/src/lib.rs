//! Judges resolved jobs. Nothing here does IO.
//!
//! [`lint`] looks at one state of a warehouse, and [`review`] at the difference between two.

mod change;
mod lint;
mod names;

use catchment_jobs::{Coverage, Job, JobId, Linker, Settings, on_analysis_threads};
use catchment_model::Resolution;
use rayon::prelude::*;

pub use change::{Action, Change, Concern, ConcernKind, Reached, Review, Sensitive, review};
pub use lint::{Category, Finding, Outline, Rule, lint};

/// A project's jobs, resolved against one another.
pub struct Warehouse {
    /// In order of name.
    jobs: Vec<(Job, Resolution)>,
    linker: Linker,
}

impl Warehouse {
    /// No two of the jobs have one name.
    pub fn new(mut jobs: Vec<Job>) -> Self {
        jobs.sort_by(|a, b| a.name.cmp(&b.name));
        let (linker, resolved) = Linker::link_all(jobs.clone());
        let resolutions = resolved.into_iter().map(|job| job.resolution);
        Self {
            jobs: jobs.into_iter().zip(resolutions).collect(),
            linker,
        }
    }

    /// Of the jobs with these names.
    pub fn coverage(&self, is_counted: impl Fn(&str) -> bool) -> Coverage {
        let mut coverage = Coverage::default();
        for (_, resolution) in self.jobs.iter().filter(|(job, _)| is_counted(&job.name)) {
            coverage.add(resolution, |table| self.linker.is_defined(table));
        }
        coverage
    }

    /// Files don't say who owns a table, so that rule is left to a server.
    pub fn lint(&self) -> Vec<Finding> {
        let outline = |(job, resolution): &(Job, Resolution)| {
            Outline::of(JobId::new("", &job.name), job, resolution)
        };
        let outlines: Vec<_> = on_analysis_threads(|| self.jobs.par_iter().map(outline).collect());
        let mut findings = lint(&outlines.iter().collect::<Vec<_>>());
        findings.retain(|finding| finding.rule != Rule::NoOwner);
        findings
    }
}

/// Refuses settings that name a rule which does not exist, or hold a broken pattern.
pub fn check_settings(settings: &Settings) -> Result<(), String> {
    if let Some(unknown) = settings.lint_rules().find(|name| !Rule::is_known(name)) {
        let rules: Vec<_> = Rule::ALL.iter().map(|rule| rule.name()).collect();
        return Err(format!(
            "{unknown} is no lint rule; the rules are {}",
            rules.join(", ")
        ));
    }
    let sensitive = settings.review.sensitive.iter().flatten();
    let mut patterns = settings.lint.names.iter().chain(sensitive);
    patterns.try_for_each(|pattern| names::glob(pattern).map(drop).map_err(|e| e.to_string()))
}
