//! Layers, names, comments and owners.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use catchment_jobs::JobLint;
use catchment_model::{DEFAULT_SOURCE, Dataset, DatasetKind, LAYERS, Origin, Resolution};
use foldhash::HashSet;
use globset::GlobSet;

use super::{Finding, Outline, Rule};
use crate::names::globs;

/// Each layer with its rank.
struct Layers<'s>(Vec<(&'s str, usize)>);

impl<'s> Layers<'s> {
    fn of(settings: &'s JobLint) -> Self {
        if settings.layers.is_empty() {
            // Dimensions and details are made from one another.
            let rank = |at: usize| at - usize::from(LAYERS[..at].contains(&"dim"));
            return Self((0..LAYERS.len()).map(|at| (LAYERS[at], rank(at))).collect());
        }
        let ranked = settings.layers.iter().enumerate();
        let ranked = ranked.flat_map(|(rank, peers)| peers.iter().map(move |name| (&**name, rank)));
        Self(ranked.collect())
    }

    fn find(&self, table: &Dataset) -> Option<(&'s str, usize)> {
        let layer = table.layer(self.0.iter().map(|(name, _)| *name))?;
        self.0.iter().copied().find(|(name, _)| *name == layer)
    }

    fn fault(&self, read: &Dataset, written: &Dataset) -> Option<(Rule, String)> {
        if read.source != written.source {
            return None;
        }
        let ((from, before), (to, after)) = (self.find(read)?, self.find(written)?);
        let last = self.0.last()?.1;
        let (rule, how) = if before > after {
            (Rule::LayerDirection, "from the later layer")
        } else if before == 0 && after == last && last > 1 {
            (Rule::LayerSkipped, "straight from the raw layer")
        } else {
            return None;
        };
        let (from, to) = (from.to_uppercase(), to.to_uppercase());
        let message = format!("`{written}` in {to} is made {how} {from}: it reads `{read}`");
        Some((rule, message))
    }
}

pub(super) fn of_job(job: &Outline, settings: &JobLint, resolution: &Resolution) -> Vec<Finding> {
    let (layers, mut findings) = (Layers::of(settings), Vec::new());
    for step in &resolution.steps {
        for write in &step.writes {
            let (reads, target) = (step.reads.iter(), &write.dataset);
            for (rule, message) in reads.filter_map(|read| layers.fault(&read.dataset, target)) {
                findings.extend(job.finding(rule, &step.place, Some(target), message));
            }
        }
    }
    let mut names = None;
    for table in &resolution.definitions {
        let dataset = &table.dataset;
        if !is_warehouse_table(dataset) || table.origin >= Origin::Markdown {
            continue;
        }
        let mut flag = |rule, what: &str| {
            let message = format!("`{dataset}` {what}");
            findings.extend(job.finding(rule, &table.place, Some(dataset), message));
        };
        if job.has_own_names {
            let names = names.get_or_insert_with(|| globs(&settings.names));
            if !names.is_match(&*dataset.name) && !names.is_match(dataset.to_string()) {
                let what = format!("matches none of {}", settings.names.join(", "));
                flag(Rule::TableName, &what);
            }
        }
        if dataset.is_scratch() {
            continue;
        }
        if table
            .comment
            .as_ref()
            .is_none_or(|text| text.trim().is_empty())
        {
            flag(Rule::NoComment, "has no comment");
        }
        flag(Rule::NoOwner, "has no owner");
    }
    findings
}

/// The tables of other sources follow the rules of other teams.
fn is_warehouse_table(dataset: &Dataset) -> bool {
    dataset.kind == DatasetKind::Table && dataset.source == DEFAULT_SOURCE
}

struct Convention {
    /// It is about the tables whose names begin so.
    start: &'static str,
    names: GlobSet,
    wording: &'static str,
}

static CONVENTIONS: LazyLock<[Convention; 2]> = LazyLock::new(|| {
    [
        Convention {
            start: "",
            names: globs(&LAYERS.map(|layer| format!("{layer}_*"))),
            wording: "begin with their layer, such as dwd_, or end in _tmp",
        },
        Convention {
            start: "dwd_",
            names: globs(&["dwd_dim_*", "dwd_fact_*", "dwd_*_log"]),
            wording: "in DWD begin with dwd_dim_ or dwd_fact_, or end in _log",
        },
    ]
});

/// Where the settings give no names, a usual convention holds in each schema where most keep it.
pub(super) fn names_off_the_usual(jobs: &[&Outline]) -> Vec<Finding> {
    let (mut schemas, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::default());
    for job in jobs.iter().filter(|job| !job.has_own_names) {
        for table in &job.tables {
            let name = &table.dataset;
            if is_warehouse_table(name) && !name.is_scratch() && seen.insert(name) {
                schemas.entry(&name.schema).or_default().push((job, table));
            }
        }
    }
    let mut findings = Vec::new();
    for (schema, tables) in &schemas {
        for convention in &*CONVENTIONS {
            let (kept, broken): (Vec<_>, Vec<_>) = tables
                .iter()
                .filter(|(_, table)| table.dataset.name.starts_with(convention.start))
                .partition(|(_, table)| convention.names.is_match(&*table.dataset.name));
            if kept.len() <= broken.len() {
                continue;
            }
            findings.extend(broken.into_iter().filter_map(|&(job, table)| {
                let (name, wording) = (&table.dataset, convention.wording);
                let message = format!("most of `{schema}`'s tables {wording}, unlike `{name}`");
                job.finding(Rule::TableName, &table.place, Some(name), message)
            }));
        }
    }
    findings
}
