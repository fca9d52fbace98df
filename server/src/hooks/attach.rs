//! Which jobs a run's reported name means.

use catchment_jobs::Job;

use crate::api::{JobName, RunReport};

/// Ends the name of a run that stands for every task of a workflow.
const WHOLE_WORKFLOW: &str = "/*";

/// The part of a name that a run and its job must share.
pub fn run_key(name: &str) -> &str {
    match name.ends_with(WHOLE_WORKFLOW) {
        true => name,
        false => name.rsplit('/').next().unwrap_or(name),
    }
}

/// Every name under which a job's runs may be reported.
pub fn names_of(job: &Job) -> Vec<String> {
    let workflows = job.aliases.iter().filter_map(|alias| alias.split_once('/'));
    let workflows = workflows.map(|(workflow, _)| format!("{workflow}{WHOLE_WORKFLOW}"));
    let names = job.aliases.iter().chain([&job.name]).cloned();
    names.chain(workflows).collect()
}

/// Of the jobs that have a name with the run's key, those that it is a run of.
///
/// An equal name is best, then the run's own project, then the longest equal end of a path. A tie
/// attaches to none, unless jobs of one project share the very name, as a workflow's tasks do.
pub fn attach<'a>(
    run: &RunReport,
    candidates: impl Iterator<Item = (&'a JobName, &'a str)>,
) -> Vec<&'a JobName> {
    let merit = |(job, known_as): (&'a JobName, &'a str)| {
        let ends = run.job.rsplit('/').zip(known_as.rsplit('/'));
        let shared = ends.clone().take_while(|(a, b)| a == b).count();
        // A script may be deployed in another folder. A task of another flow is another task.
        let is_file = known_as == job.name && run_key(known_as).contains('.');
        let is_own_project = run.project.as_ref() == Some(&job.project);
        let merit = (known_as == run.job, is_own_project, shared);
        (is_file || shared == ends.count()).then_some((merit, job, known_as))
    };
    let mut matches: Vec<_> = candidates.filter_map(merit).collect();
    let Some((best, first, name)) = matches.iter().max().copied() else {
        return Vec::new();
    };
    matches.retain(|(merit, ..)| *merit == best);
    matches.dedup_by_key(|(_, job, _)| *job);
    let is_alike = |job: &JobName, known_as| job.project == first.project && known_as == name;
    match matches
        .iter()
        .all(|&(_, job, known_as)| job == first || is_alike(job, known_as))
    {
        true => matches.into_iter().map(|(_, job, _)| job).collect(),
        false => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::RunState;

    #[test]
    fn a_run_finds_its_job_or_none() {
        let known = [
            ("dw", "ods/load.sh", "ods/load.sh"),
            ("dw", "dwd/load.sh", "dwd/load.sh"),
            ("dw", "bin/ads.sh", "bin/ads.sh"),
            ("dw", "a.job", "daily/a"),
            ("dw", "a.job", "daily/*"),
            ("dw", "b.job", "daily/*"),
            ("dw", "same", "same"),
            ("bi", "same", "same"),
        ]
        .map(|(project, name, known_as)| {
            let (project, name) = (project.into(), name.into());
            (JobName { project, name }, known_as)
        });
        let cases: &[(&str, Option<&str>, &[&str])] = &[
            ("/opt/etl/dwd/load.sh", None, &["dwd/load.sh"]),
            ("/home/etl/load.sh", None, &[]),
            ("/home/etl/ads.sh", None, &["bin/ads.sh"]),
            ("daily/a", Some("azkaban"), &["a.job"]),
            ("hourly/a", None, &[]),
            ("daily/*", None, &["a.job", "b.job"]),
            ("same", None, &[]),
            ("same", Some("bi"), &["same"]),
        ];
        for &(name, project, expected) in cases {
            let mut run = RunReport::new("1".into(), name.into(), RunState::Running);
            run.project = project.map(String::from);
            let candidates = known
                .iter()
                .filter(|(_, known)| run_key(known) == run_key(name));
            let jobs = attach(&run, candidates.map(|(job, known)| (job, *known)));
            assert_eq!(
                Vec::from_iter(jobs.iter().map(|j| &*j.name)),
                expected,
                "{name}"
            );
        }
    }
}
