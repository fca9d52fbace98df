//! The jobs and days to rerun after a fault, in order.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{DatasetKind, StepKind};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::routine::{Output, Placement, Routine, window};
use super::spread::{Calendar, Days, in_order};
use super::{Fault, MAX_DAYS, Warehouse};
use crate::{Result, ensure};

const MAX_STEPS: usize = 200_000;

#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RerunPlan {
    /// Each job once, from upstream to downstream.
    pub jobs: Vec<RerunJob>,
    /// Every run, in the order in which to make them: day by day.
    pub steps: Vec<RerunStep>,
    pub warnings: Vec<RerunWarning>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RerunJob {
    pub project: String,
    pub name: String,
    pub dates: Vec<DateRange>,
    /// The tables that it mends.
    pub tables: Vec<String>,
}

/// Both days are included.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DateRange {
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = Date))]
    pub from: Date,
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = Date))]
    pub to: Date,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RerunStep {
    pub project: String,
    pub job: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = Date))]
    pub date: Date,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RerunWarning {
    pub kind: RerunWarningKind,
    pub table: String,
    pub job: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum RerunWarningKind {
    NoWriter,
    SourceMoved,
    ReadsItself,
    Appends,
    DynamicPartitions,
    ReadsLatest,
    Incomplete,
}

/// What one job has to do.
#[derive(Default)]
struct Work {
    runs: Days,
    /// The positions of the outputs that it mends.
    outputs: BTreeSet<usize>,
}

impl Output {
    /// Views and charts show whatever their tables hold.
    fn is_stored(&self) -> bool {
        self.step != StepKind::CreateView
            && !matches!(self.table_kind, DatasetKind::Chart | DatasetKind::Dashboard)
    }
}

impl Warehouse {
    /// `until` is the last day for which jobs have run. The warehouse holds only regular jobs.
    pub fn rerun_plan(&self, fault: &Fault, until: Date) -> Result<RerunPlan> {
        ensure!(fault.from <= fault.to, "`from` is after `to`");
        ensure!(
            (until.max(fault.to) - fault.from).get_days() <= MAX_DAYS,
            "a plan spans at most {MAX_DAYS} days, and `from` is longer before `until`"
        );
        let spread = self.spread(fault, until);
        let (calendar, mut runs) = (&spread.calendar, spread.runs.clone());
        let bad = calendar.days(fault.from, fault.to);
        let writers = self
            .tables
            .get(&*fault.table)
            .map_or(&[][..], |table| &table.writers);
        for &position in writers {
            let writes_bad = |run: &usize| match &self.output(position).placement {
                Placement::Partition(day) => match day.on(calendar.0[*run]) {
                    Some(day) => (fault.from..=fault.to).contains(&day),
                    None => bad.contains(*run),
                },
                _ => bad.contains(*run),
            };
            runs.entry(position)
                .or_default()
                .extend((0..calendar.0.len()).filter(writes_bad));
        }

        let mut works: BTreeMap<usize, Work> = BTreeMap::new();
        for (position, runs) in runs {
            if self.output(position).is_stored() && !runs.is_clear() {
                let work = works.entry(position.0).or_default();
                work.runs.union_with(&runs);
                work.outputs.insert(position.1);
            }
        }
        for (job, work) in &mut works {
            self.catch_up(&self.routines[*job], work, calendar);
        }
        let count: usize = works.values().map(|work| work.runs.count_ones(..)).sum();
        ensure!(
            count <= MAX_STEPS,
            "the plan has over {MAX_STEPS} runs: give an earlier `until`"
        );

        let mut plan = self.ordered(&works, calendar);
        let mut warnings = BTreeSet::new();
        for (job, work) in &works {
            self.warn(&self.routines[*job], work, &works, calendar, &mut warnings);
        }
        if !writers
            .iter()
            .any(|&position| self.output(position).is_stored())
        {
            warnings.insert(RerunWarning {
                kind: RerunWarningKind::NoWriter,
                table: fault.table.clone(),
                job: None,
                message: format!("No regular job writes {}: mend it first.", fault.table),
            });
        }
        plan.warnings = warnings.into_iter().collect();
        Ok(plan)
    }

    /// A rerun also writes the job's tables that keep no days apart, and must not leave them behind.
    fn catch_up(&self, routine: &Routine, work: &mut Work, calendar: &Calendar) {
        let Work {
            runs,
            outputs: mended,
        } = work;
        let (first, end) = (runs.minimum().unwrap_or(0), calendar.0.len());
        runs.grow(end);
        for (at, output) in routine.outputs.iter().enumerate() {
            // Scripts load such tables on their first day alone, and the files are gone since.
            if !self.keeps_one_state(output)
                || output.step == StepKind::Load && !mended.contains(&at)
            {
                continue;
            }
            if self.reads_itself(output) {
                runs.insert_range(first..end);
            } else if output.overwrites {
                runs.insert(end - 1);
            }
        }
    }

    fn keeps_one_state(&self, output: &Output) -> bool {
        output.is_stored()
            && output.table_kind == DatasetKind::Table
            && !self.tables[&output.table].is_daily
    }

    fn reads_itself(&self, output: &Output) -> bool {
        output
            .inputs
            .iter()
            .any(|input| self.is_cycle(input, output))
    }

    fn ordered(&self, works: &BTreeMap<usize, Work>, calendar: &Calendar) -> RerunPlan {
        // Jobs and tables feed each other. Views, which nobody reruns, lie on the way.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        enum Node<'a> {
            Job(usize),
            Table(&'a str),
        }
        let mut edges = Vec::new();
        for (job, routine) in self.routines.iter().enumerate() {
            for output in &routine.outputs {
                let table = Node::Table(&output.table);
                let maker = if output.is_stored() {
                    Node::Job(job)
                } else {
                    table
                };
                edges.push((maker, table));
                edges.extend(
                    output
                        .inputs
                        .iter()
                        .map(|input| (Node::Table(&input.table), maker)),
                );
            }
        }
        let mut order = Vec::new();
        for cycle in in_order(&edges) {
            let jobs = cycle.into_iter().filter_map(|node| match node {
                Node::Job(job) => works.get_key_value(&job),
                Node::Table(_) => None,
            });
            let jobs: Vec<_> = jobs.collect();
            let cycle = Vec::from_iter(jobs.iter().map(|(job, _)| **job));
            let places = self.order_in_cycle(&cycle, calendar);
            order.extend(places.into_iter().map(|at| jobs[at]));
        }

        let (mut plan, mut steps) = (RerunPlan::default(), Vec::new());
        // A job that reads the next day's partition waits for it, and so does all that follows.
        let mut lag = 0;
        for (place, (job, work)) in order.into_iter().enumerate() {
            let routine = &self.routines[*job];
            let dates = || work.runs.ones().map(|run| calendar.0[run]);
            lag += dates()
                .map(|date| lookahead(routine, date))
                .max()
                .unwrap_or(0);
            steps.extend(
                work.runs
                    .ones()
                    .map(|run| (run + lag, place, calendar.0[run], routine)),
            );
            let tables = work
                .outputs
                .iter()
                .map(|&at| routine.outputs[at].table.to_string());
            plan.jobs.push(RerunJob {
                project: routine.project.clone(),
                name: routine.name.clone(),
                dates: ranges(dates()),
                tables: Vec::from_iter(BTreeSet::from_iter(tables)),
            });
        }
        steps.sort_by_key(|step| (step.0, step.1));
        plan.steps
            .extend(steps.into_iter().map(|(_, _, date, routine)| RerunStep {
                project: routine.project.clone(),
                job: routine.name.clone(),
                date,
            }));
        plan
    }

    /// Of jobs that feed each other, the first is one that needs nothing of that day from those
    /// left. Failing that, it is one that brings in data from outside the cycle. Gives positions.
    fn order_in_cycle(&self, cycle: &[usize], calendar: &Calendar) -> Vec<usize> {
        let places: BTreeMap<usize, usize> = cycle.iter().copied().zip(0..).collect();
        let mut waiters = vec![Vec::new(); cycle.len()];
        let (mut waits, mut is_inner) = (vec![0_usize; cycle.len()], vec![true; cycle.len()]);
        for (at, job) in cycle.iter().enumerate() {
            let (day, mut awaited) = (calendar.0[0], BTreeSet::new());
            for input in self.routines[*job]
                .outputs
                .iter()
                .flat_map(|output| &output.inputs)
            {
                let table = &self.tables[&input.table];
                let writers = table
                    .writers
                    .iter()
                    .filter_map(|(job, _)| places.get(job).copied());
                is_inner[at] &= writers.clone().next().is_some();
                let days = input.days(table.is_daily, day);
                if days.is_none_or(|days| days.iter().any(|(_, last)| *last >= day)) {
                    awaited.extend(writers.filter(|writer| *writer != at));
                }
            }
            waits[at] = awaited.len();
            for writer in awaited {
                waiters[writer].push(at);
            }
        }
        let mut left =
            BTreeSet::from_iter((0..cycle.len()).map(|at| (waits[at] > 0, is_inner[at], at)));
        let mut order = Vec::new();
        while let Some((_, _, next)) = left.pop_first() {
            order.push(next);
            for &at in &waiters[next] {
                waits[at] -= 1;
                if waits[at] == 0 && left.remove(&(true, is_inner[at], at)) {
                    left.insert((false, is_inner[at], at));
                }
            }
        }
        order
    }

    fn warn(
        &self,
        routine: &Routine,
        work: &Work,
        works: &BTreeMap<usize, Work>,
        calendar: &Calendar,
        warnings: &mut BTreeSet<RerunWarning>,
    ) {
        use RerunWarningKind::*;
        let (job, first) = (&routine.name, calendar.0[work.runs.minimum().unwrap_or(0)]);
        let mut warn = |kind, table: &str, message| {
            let (table, job) = (table.to_owned(), Some(job.clone()));
            warnings.insert(RerunWarning {
                kind,
                table,
                job,
                message,
            });
        };
        for (at, output) in routine
            .outputs
            .iter()
            .enumerate()
            .filter(|(_, o)| o.is_stored())
        {
            let (table, is_mended) = (&output.table, work.outputs.contains(&at));
            if self.keeps_one_state(output) && self.reads_itself(output) {
                let message = format!(
                    "{table} is built on its own rows: restore it to how it was before {first}, or \
                    days may count twice."
                );
                warn(ReadsItself, table, message);
            } else if output.appends() {
                let message =
                    format!("{job} adds to {table}: first delete what the bad runs added.");
                warn(Appends, table, message);
            }
            if is_mended && matches!(output.placement, Placement::Dynamic) {
                let message = format!(
                    "The rows choose their partitions of {table}. The plan takes each run to write \
                    its own day: if it wrote earlier ones, plan for those too."
                );
                warn(DynamicPartitions, table, message);
            }
            for input in output.inputs.iter().filter(|_| is_mended) {
                let source = &self.tables[&input.table];
                let is_rerun = |(job, _): &(usize, usize)| {
                    works
                        .get(job)
                        .is_some_and(|other| work.runs.is_subset(&other.runs))
                };
                let is_rewritten =
                    |position: &(usize, usize)| self.keeps_one_state(self.output(*position));
                if output.step == StepKind::Load && input.table_kind == DatasetKind::Path {
                    let makers = source
                        .writers
                        .iter()
                        .map(|position| self.routines[position.0].name.as_str());
                    let makers = Vec::from_iter(BTreeSet::from_iter(makers)).join(" or ");
                    let remedy = if makers.is_empty() {
                        "put them back".into()
                    } else {
                        format!("run {makers}")
                    };
                    let message = format!(
                        "LOAD DATA, unless LOCAL, has moved its files out of {}: {remedy} first. The \
                        same goes for each load in {job}.",
                        input.table
                    );
                    warn(SourceMoved, table, message);
                } else if input.is_opaque && output.step != StepKind::Transfer {
                    let message = format!(
                        "The lineage of {table} is incomplete, so all of it is taken to be bad."
                    );
                    warn(Incomplete, table, message);
                }
                let is_past = Some(&first) != calendar.0.last();
                if is_past
                    && source.writers.iter().any(is_rewritten)
                    && !source.writers.iter().any(is_rerun)
                {
                    let message = format!(
                        "{} keeps no past days: {job} will read it as it is now.",
                        input.table
                    );
                    warn(ReadsLatest, &input.table, message);
                }
            }
        }
    }
}

/// How many days after its own the run reads.
fn lookahead(routine: &Routine, run: Date) -> usize {
    let windows = routine
        .inputs()
        .flat_map(|input| &input.scans)
        .flat_map(|scan| window(scan, run));
    windows
        .map(|(_, last)| (last - run).get_days().max(0) as usize)
        .max()
        .unwrap_or(0)
}

fn ranges(dates: impl Iterator<Item = Date>) -> Vec<DateRange> {
    let mut ranges: Vec<DateRange> = Vec::new();
    for date in dates {
        match ranges.last_mut() {
            Some(range) if range.to.tomorrow().ok() == Some(date) => range.to = date,
            _ => ranges.push(DateRange {
                from: date,
                to: date,
            }),
        }
    }
    ranges
}
