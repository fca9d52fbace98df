//! A job's steps, with their partitions as distances from the day for which it runs.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{DatasetKind, Name, PartitionFilter, Read, Step, StepKind, Write};
use jiff::civil::{Date, date};

use super::dates::{Base, Day};

#[derive(Debug)]
pub struct Routine {
    pub project: String,
    pub name: String,
    pub(super) outputs: Vec<Output>,
    /// What it reads in steps that write nothing.
    queries: Vec<Input>,
    /// Whether it is given its day, and does not have one written out. None if it names no day.
    pub(super) takes_date: Option<bool>,
}

/// One table that one step writes.
#[derive(Debug)]
pub(super) struct Output {
    pub table: Name,
    pub table_kind: DatasetKind,
    pub step: StepKind,
    pub overwrites: bool,
    pub placement: Placement,
    pub inputs: Vec<Input>,
}

#[derive(Debug)]
pub(super) enum Placement {
    /// The table has no partition for each day.
    Whole,
    Partition(Day),
    /// The rows choose their partitions. We take it to be the run's own day.
    Dynamic,
}

#[derive(Debug)]
pub(super) struct Input {
    pub table: Name,
    pub table_kind: DatasetKind,
    /// For each scan of a partitioned table, its conditions on days.
    pub scans: Vec<Vec<Bound>>,
    /// A column that is read, and the one that it goes into. None if it picks rows.
    pub links: Vec<(Name, Option<Name>)>,
    /// Whether `links` may lack some, so that any column may go anywhere.
    pub is_opaque: bool,
}

#[derive(Debug)]
pub(super) struct Bound {
    column: Name,
    operator: Name,
    days: Vec<Day>,
}

/// A table that must be there before a job runs.
#[derive(Debug, PartialEq)]
pub struct Need {
    pub table: String,
    /// The partition column, and the latest day that is read. None if no day is picked.
    pub partition: Option<(String, Date)>,
}

impl Routine {
    pub fn new(project: impl Into<String>, name: impl Into<String>, steps: &[Step]) -> Self {
        let outputs = steps
            .iter()
            .flat_map(|step| step.writes.iter().map(move |w| output(step, w)));
        let queries = steps.iter().filter(|step| step.writes.is_empty());
        let queries =
            queries.flat_map(|step| step.reads.iter().map(move |read| input(step, read, None)));
        let mut routine = Self {
            queries: queries.collect(),
            takes_date: None,
            project: project.into(),
            name: name.into(),
            outputs: outputs.collect(),
        };
        routine.anchor();
        routine
    }

    pub fn writes(&self, table: &str) -> bool {
        self.outputs.iter().any(|output| output.table == table)
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.outputs
            .iter()
            .flat_map(|output| &output.inputs)
            .chain(&self.queries)
    }

    /// The tables that it reads and does not itself write.
    pub fn needs(&self, run: Date) -> Vec<Need> {
        let mut latest = BTreeMap::new();
        for input in self
            .inputs()
            .filter(|i| i.table_kind == DatasetKind::Table && !self.writes(&i.table))
        {
            let ends = input.scans.iter().filter_map(|scan| {
                let end = window(scan, run).into_iter().map(|days| days.1).max()?;
                Some((end, scan.first()?.column.to_string()))
            });
            let known: &mut Option<_> = latest.entry(input.table.to_string()).or_default();
            *known = ends.chain(known.take()).max();
        }
        let need = |(table, end): (_, Option<_>)| Need {
            table,
            partition: end.map(|(day, column)| (column, day)),
        };
        latest.into_iter().map(need).collect()
    }

    /// Makes the run's day the latest that it writes or, failing that, reads. A script may call that
    /// day `${date-1d}` or `${do_date}`, or have been sent with one day's dates written out.
    fn anchor(&mut self) {
        let (mut written, mut read) = (Vec::new(), Vec::new());
        let mut inputs = Vec::from_iter(&mut self.queries);
        for output in &mut self.outputs {
            if let Placement::Partition(day) = &mut output.placement {
                written.push(day);
            }
            inputs.extend(&mut output.inputs);
        }
        for bound in inputs
            .into_iter()
            .flat_map(|input| &mut input.scans)
            .flatten()
        {
            let is_end = ["=", "in", "<="].contains(&bound.operator.as_str());
            read.extend(bound.days.iter_mut().map(|day| (day, is_end)));
        }
        let ends = read.iter().filter(|day| day.1).map(|day| &*day.0);
        let candidates: Vec<&Day> = match written.is_empty() {
            true => ends.collect(),
            false => written.iter().map(|day| &**day).collect(),
        };
        let own = candidates.iter().map(|day| day.base.clone()).min();
        let variables = BTreeSet::from_iter(candidates.iter().map(|day| &day.base));
        let own = own.filter(|own| !matches!(own, Base::Variable(_)) || variables.len() == 1);
        self.takes_date = own.as_ref().map(|own| !matches!(own, Base::Fixed(_)));
        let is_own = |day: &Day| match (&own, &day.base) {
            (Some(Base::Fixed(_)), Base::Fixed(_)) | (None, Base::Run) => true,
            (own, base) => own.as_ref() == Some(base),
        };
        let any_day = date(2000, 1, 1);
        let distance = |day: &Day| {
            let mut day = day.clone();
            if let Base::Variable(_) = day.base {
                day.rebase(0);
            }
            Some((day.on(any_day)? - any_day).get_days())
        };
        let shifts = candidates
            .iter()
            .filter(|day| is_own(day) && day.is_shift());
        let latest = shifts.filter_map(|day| distance(day)).max();
        for day in written.into_iter().chain(read.into_iter().map(|day| day.0)) {
            match (&day.base, latest) {
                _ if !is_own(day) => {}
                (Base::Fixed(date), Some(latest)) => {
                    day.rebase((*date - any_day).get_days() - latest)
                }
                (Base::Fixed(_), None) => {}
                _ => day.rebase(-latest.unwrap_or(0)),
            }
        }
    }
}

fn output(step: &Step, write: &Write) -> Output {
    let values = || {
        write
            .partitions
            .iter()
            .map(|partition| partition.value.as_deref())
    };
    let placement = match values()
        .flatten()
        .find_map(|value| Day::parse(value)?.pop())
    {
        Some(day) => Placement::Partition(day),
        None if values().any(|value| value.is_none()) => Placement::Dynamic,
        None => Placement::Whole,
    };
    Output {
        table: write.dataset.to_string().into(),
        table_kind: write.dataset.kind,
        step: step.kind,
        overwrites: write.overwrites,
        placement,
        inputs: step
            .reads
            .iter()
            .map(|read| input(step, read, Some(write)))
            .collect(),
    }
}

fn input(step: &Step, read: &Read, write: Option<&Write>) -> Input {
    let values = write
        .into_iter()
        .flat_map(|write| &write.columns)
        .flat_map(|column| {
            let sources = column.sources.iter();
            sources.map(|edge| (&edge.source, Some(column.column.clone())))
        });
    let rows = write
        .into_iter()
        .flat_map(|write| &write.rows)
        .map(|edge| (&edge.source, None));
    let links = values
        .chain(rows)
        .filter(|(source, _)| source.dataset == read.dataset);
    let links: Vec<_> = links
        .map(|(source, to)| (source.column.clone(), to))
        .collect();
    let moves_records =
        matches!(step.kind, StepKind::Load | StepKind::Transfer) && links.is_empty();
    let bounds = |scan: &Vec<PartitionFilter>| scan.iter().filter_map(bound).collect();
    Input {
        table: read.dataset.to_string().into(),
        table_kind: read.dataset.kind,
        scans: read.partitions.iter().map(bounds).collect(),
        is_opaque: !step.is_complete
            || step.kind == StepKind::Opaque
            || moves_records
            || write.is_none(),
        links,
    }
}

fn bound(filter: &PartitionFilter) -> Option<Bound> {
    let value = filter
        .value
        .as_deref()
        .filter(|_| !["<>", "like"].contains(&&*filter.operator))?;
    Some(Bound {
        column: filter.column.clone(),
        operator: filter.operator.clone(),
        days: Day::parse(value)?,
    })
}

/// The first and last days of each run of partitions that a scan reads. Those after the run's own
/// day were not there yet, unless the scan asks for them.
pub(super) fn window(scan: &[Bound], run: Date) -> Vec<(Date, Date)> {
    let (mut first, mut last, mut members) = (Date::MIN, None::<Date>, None);
    for bound in scan {
        let days: Option<Vec<_>> = bound.days.iter().map(|day| day.on(run)).collect();
        let Some(days @ [day, ..]) = days.as_deref() else {
            continue;
        };
        match bound.operator.as_str() {
            ">=" => first = first.max(*day),
            ">" => first = first.max(day.tomorrow().unwrap_or(*day)),
            "<=" => last = last.into_iter().chain([*day]).min(),
            "<" => last = last.into_iter().chain(day.yesterday().ok()).min(),
            _ => members = Some(days.to_vec()),
        }
    }
    let ranges = match members {
        Some(days) => days
            .into_iter()
            .map(|day| (day.max(first), last.map_or(day, |last| last.min(day))))
            .collect(),
        None => vec![(first, last.unwrap_or(run))],
    };
    ranges
        .into_iter()
        .filter(|(first, last)| first <= last)
        .collect()
}
