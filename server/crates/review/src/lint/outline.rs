//! What lint keeps of a job: its own findings, and the little that is compared with other jobs.

use catchment_jobs::{Job, JobId, JobKind};
use catchment_model::{
    Cause, Dataset, DatasetKind, Origin, PartitionFilter, Place, Resolution, Severity, StepKind,
};
use foldhash::HashSet;

use super::switches::Switches;
use super::{Finding, Rule, structure};

pub struct Outline {
    pub(super) id: JobId,
    pub(super) is_regular: bool,
    /// The flows that run it. A `.job` file's has no name.
    pub(super) flows: Vec<String>,
    pub(super) depends_on: Vec<String>,
    pub(super) calls: Vec<String>,
    pub(super) waits_for: Vec<Dataset>,
    /// Whether all the datasets that it reads and writes are known.
    pub(super) is_transparent: bool,
    pub(super) place: Place,
    pub(super) reads: Vec<Scan>,
    pub(super) writes: Vec<Output>,
    pub(super) tables: Vec<Table>,
    pub(super) has_own_names: bool,
    pub(super) findings: Vec<Finding>,
    switches: Switches,
}

pub(super) struct Scan {
    pub dataset: Dataset,
    pub partitions: Vec<Vec<PartitionFilter>>,
    pub place: Place,
    /// The first dataset that its statement writes.
    pub target: Option<Dataset>,
}

pub(super) struct Output {
    pub dataset: Dataset,
    pub partitions: Vec<PartitionFilter>,
    pub place: Place,
    /// Whether it overwrites with rows that owe nothing to those that were there.
    pub discards: bool,
}

/// A table that the job defines.
pub(super) struct Table {
    pub dataset: Dataset,
    pub place: Place,
    pub is_partitioned: bool,
    /// Whether it yields to another job's definition, which has other columns.
    pub is_overruled: bool,
}

impl Outline {
    pub fn of(id: JobId, job: &Job, resolution: &Resolution) -> Self {
        let flow = |alias: &String| alias.split_once('/').map_or("", |(flow, _)| flow).into();
        let own_file = job.files.first().map_or(&*job.name, |file| &file.path);
        // A node of a flow shows only its own lines of the file.
        let text = job.files.first().map_or("", |file| &file.text);
        let first_line = 1 + text.bytes().take_while(|byte| *byte == b'\n').count() as u32;
        let hides_tables = |problem: &catchment_model::Diagnostic| match problem.cause {
            Cause::OpaqueCode | Cause::UnsupportedShell => problem.severity != Severity::Note,
            _ => problem.severity == Severity::Error,
        };
        let mut outline = Self {
            id,
            is_regular: job.kind == JobKind::Regular,
            flows: job.aliases.iter().map(flow).collect(),
            depends_on: job.depends_on.clone(),
            calls: job.calls.clone(),
            waits_for: job.waits_for.clone(),
            is_transparent: !resolution.diagnostics.iter().any(hides_tables),
            place: Place::at(own_file, first_line),
            reads: Vec::new(),
            writes: Vec::new(),
            tables: Vec::new(),
            has_own_names: !job.lint.names.is_empty(),
            findings: Vec::new(),
            switches: Switches::of(job, resolution),
        };
        outline.note_datasets(resolution);
        outline.findings = outline.statement_findings(resolution);
        let structure = structure::of_job(&outline, &job.lint, resolution);
        outline.findings.extend(structure);
        // A server keeps one for each job.
        outline.reads.shrink_to_fit();
        outline.writes.shrink_to_fit();
        outline.tables.shrink_to_fit();
        outline.findings.shrink_to_fit();
        outline
    }

    fn note_datasets(&mut self, resolution: &Resolution) {
        let mut read_so_far = HashSet::default();
        for step in &resolution.steps {
            read_so_far.extend(step.reads.iter().map(|read| &read.dataset));
            let target = step.writes.first().map(|write| &write.dataset);
            self.reads.extend(step.reads.iter().map(|read| Scan {
                dataset: read.dataset.clone(),
                partitions: read.partitions.clone(),
                place: step.place.clone(),
                target: target.cloned(),
            }));
            for write in &step.writes {
                let is_read = read_so_far.contains(&write.dataset);
                self.writes.push(Output {
                    dataset: write.dataset.clone(),
                    partitions: write.partitions.clone(),
                    place: step.place.clone(),
                    discards: write.overwrites && !is_read && step.kind != StepKind::CreateView,
                });
            }
        }
        let tables = resolution.definitions.iter().filter(|table| {
            table.dataset.kind == DatasetKind::Table && table.origin != Origin::Inferred
        });
        let problems = resolution.diagnostics.iter();
        let conflicts = problems.filter(|problem| problem.cause == Cause::ConflictingDefinitions);
        let conflicts: HashSet<_> = conflicts.map(|problem| &problem.place).collect();
        self.tables.extend(tables.map(|table| Table {
            is_overruled: conflicts.contains(&table.place),
            dataset: table.dataset.clone(),
            place: table.place.clone(),
            is_partitioned: table.columns.iter().any(|column| column.is_partition),
        }));
    }

    /// What the resolver saw.
    fn statement_findings(&self, resolution: &Resolution) -> Vec<Finding> {
        let diagnosed = resolution.diagnostics.iter().filter_map(|seen| {
            let rule = match seen.cause {
                Cause::UnknownColumn => Rule::UnknownColumn,
                Cause::ColumnCount => Rule::ColumnCount,
                Cause::ConflictingDefinitions => Rule::ConflictingDdl,
                _ => return None,
            };
            Some((
                rule,
                &seen.place,
                &seen.message,
                &seen.excerpt,
                seen.highlight,
            ))
        });
        let flagged = resolution.findings.iter().map(|seen| {
            let rule = seen.flaw.into();
            (
                rule,
                &seen.place,
                &seen.message,
                &seen.excerpt,
                seen.highlight,
            )
        });
        let seen = diagnosed.chain(flagged);
        seen.filter_map(|(rule, place, message, excerpt, highlight)| {
            let around = self.writes.iter().find(|write| write.place.contains(place));
            let defined = || self.tables.iter().find(|table| table.place.contains(place));
            let target = around.map(|write| &write.dataset);
            let target = target.or_else(|| Some(&defined()?.dataset));
            Some(Finding {
                excerpt: excerpt.clone(),
                highlight,
                ..self.finding(rule, place, target, message.clone())?
            })
        })
        .collect()
    }

    /// Whether a finding may only come of the wrong one of two definitions being used.
    pub(super) fn is_in_doubt(&self, found: &Finding, disputed: &HashSet<&Dataset>) -> bool {
        let reads = self.reads.iter().map(|read| (&read.dataset, &read.place));
        let mut uses = reads.chain(
            self.writes
                .iter()
                .map(|write| (&write.dataset, &write.place)),
        );
        let is_own = |dataset: &Dataset| self.tables.iter().any(|table| table.dataset == *dataset);
        matches!(
            found.rule,
            Rule::UnknownColumn | Rule::ColumnCount | Rule::ShuffledColumns
        ) && uses.any(|(dataset, statement)| {
            statement.contains(&found.place) && disputed.contains(dataset) && !is_own(dataset)
        })
    }

    /// None if the rule is switched off there.
    pub(super) fn finding(
        &self,
        rule: Rule,
        place: &Place,
        asset: Option<&Dataset>,
        message: String,
    ) -> Option<Finding> {
        self.switches.is_on(rule, place).then(|| Finding {
            rule,
            category: rule.category(),
            message,
            remedy: rule.remedy(),
            place: place.clone(),
            excerpt: String::new(),
            highlight: None,
            project: self.id.project.to_string(),
            job: self.id.name.to_string(),
            asset: asset.map(Dataset::to_string),
        })
    }
}
