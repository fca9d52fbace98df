//! Following a fault downstream.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use catchment_model::{DatasetKind, Name};
use fixedbitset::FixedBitSet;
use jiff::ToSpan;
use jiff::civil::Date;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::routine::{Input, Output, Placement, Routine, window};

/// How many days a fault is followed.
pub const MAX_DAYS: i32 = 1100;
/// How far before a fault a run may lie and still have read it.
const LOOKAHEAD: i32 = 31;

/// Bad data in a table, on some days.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub table: String,
    /// Without any, its rows are wrong: missing, repeated or out of place.
    pub columns: Vec<String>,
    pub from: Date,
    pub to: Date,
}

/// The positions of a routine and of one of its outputs.
pub(super) type Position = (usize, usize);

/// Some jobs, and how they feed each other.
#[derive(Default)]
pub struct Warehouse {
    pub(super) routines: Vec<Arc<Routine>>,
    pub(super) tables: HashMap<Name, Table>,
}

#[derive(Default)]
pub(super) struct Table {
    /// Greater downstream, and equal for the tables of a cycle.
    pub rank: usize,
    /// Whether it has a partition for each day.
    pub is_daily: bool,
    pub readers: Vec<Position>,
    pub writers: Vec<Position>,
}

impl Warehouse {
    pub fn new(mut routines: Vec<Arc<Routine>>) -> Self {
        routines.sort_by(|a, b| (&a.project, &a.name).cmp(&(&b.project, &b.name)));
        let mut tables: HashMap<Name, Table> = HashMap::new();
        let mut edges = Vec::new();
        let nightly = routines
            .iter()
            .filter(|routine| routine.takes_date == Some(true));
        let nightly: BTreeSet<&Name> = nightly
            .flat_map(|routine| &routine.outputs)
            .map(|output| &output.table)
            .collect();
        for (job, routine) in routines.iter().enumerate() {
            for (at, output) in routine.outputs.iter().enumerate() {
                // With its date written out beside a job that takes one, it is a first load or a trial.
                let is_one_off =
                    routine.takes_date == Some(false) && nightly.contains(&output.table);
                let position = (!is_one_off).then_some((job, at));
                let target = tables.entry(output.table.clone()).or_default();
                target.writers.extend(position);
                target.is_daily |= !matches!(output.placement, Placement::Whole);
                for input in &output.inputs {
                    let source = tables.entry(input.table.clone()).or_default();
                    source.readers.extend(position);
                    source.is_daily |= input.scans.iter().any(|scan| !scan.is_empty());
                    edges.push((&input.table, &output.table));
                }
            }
        }
        for (rank, cycle) in in_order(&edges).into_iter().enumerate() {
            for name in cycle {
                tables.entry(name.clone()).or_default().rank = rank;
            }
        }
        // Where no job says how a table is partitioned, it is safer to take it to be by day.
        for input in routines.iter().flat_map(|routine| routine.inputs()) {
            if let Some(table) = tables
                .get_mut(&input.table)
                .filter(|table| table.writers.is_empty())
            {
                table.is_daily |= !input.scans.is_empty();
            }
        }
        Self { routines, tables }
    }

    pub(super) fn output(&self, (job, at): Position) -> &Output {
        &self.routines[job].outputs[at]
    }

    pub(super) fn rank(&self, table: &str) -> usize {
        self.tables.get(table).map_or(0, |table| table.rank)
    }

    /// Whether the input comes, however indirectly, from the output itself.
    pub(super) fn is_cycle(&self, input: &Input, output: &Output) -> bool {
        self.rank(&input.table) == self.rank(&output.table)
    }

    /// Follows the fault through the runs up to `until`.
    pub fn spread(&self, fault: &Fault, until: Date) -> Spread {
        let first = fault.from.saturating_sub(LOOKAHEAD.days());
        let last = until
            .max(fault.to)
            .min(fault.from.saturating_add(MAX_DAYS.days()));
        let calendar = Calendar(
            first
                .series(1.day())
                .take_while(|day| *day <= last)
                .collect(),
        );
        let days = calendar.days(fault.from, fault.to);
        let mut origin = Taint::default();
        for column in &fault.columns {
            origin.add(Some(&column.into()), &days);
        }
        if fault.columns.is_empty() {
            origin.add(None, &days);
        }
        let mut spread = Spread {
            calendar,
            origin: fault.table.as_str().into(),
            tables: HashMap::from([(fault.table.as_str().into(), origin)]),
            kinds: HashMap::new(),
            runs: BTreeMap::new(),
        };

        let readers = |table: &str| {
            let positions = self
                .tables
                .get(table)
                .into_iter()
                .flat_map(|table| &table.readers);
            positions.map(|&position| (self.rank(&self.output(position).table), position))
        };
        let mut waiting = BTreeSet::from_iter(readers(&fault.table));
        let mut windows = HashMap::new();
        while let Some((_, position)) = waiting.pop_first() {
            let output = self.output(position);
            let mut found = Vec::new();
            for (at, input) in output.inputs.iter().enumerate() {
                let reached = spread
                    .tables
                    .get(&input.table)
                    .map(|taint| taint.through(input));
                for (column, days) in reached.unwrap_or_default() {
                    let read = || self.windows(input, output, &spread.calendar);
                    let windows = windows.entry((position, at)).or_insert_with(read);
                    let reads_bad = |(_, range): &&(usize, Range<usize>)| {
                        days.contains_any_in_range(range.clone())
                    };
                    let runs: Days = windows
                        .iter()
                        .filter(reads_bad)
                        .map(|window| window.0)
                        .collect();
                    found.extend((!runs.is_clear()).then_some((column, runs)));
                }
            }
            let mut has_grown = false;
            for (column, runs) in found {
                let written = self.written(output, &runs, &spread.calendar);
                spread.kinds.insert(output.table.clone(), output.table_kind);
                has_grown |= spread
                    .tables
                    .entry(output.table.clone())
                    .or_default()
                    .add(column, &written);
                spread.runs.entry(position).or_default().union_with(&runs);
            }
            if has_grown {
                waiting.extend(readers(&output.table));
            }
        }
        spread
    }

    /// Each run, with the days of the input that it reads.
    fn windows(
        &self,
        input: &Input,
        output: &Output,
        calendar: &Calendar,
    ) -> Vec<(usize, Range<usize>)> {
        let is_daily = self.tables[&input.table].is_daily;
        let mut windows = Vec::new();
        for (run, &day) in calendar.0.iter().enumerate() {
            if let Some(days) = input.days(is_daily, day) {
                windows.extend(
                    days.into_iter()
                        .map(|(first, last)| (run, calendar.range(first, last))),
                );
            } else {
                // What a table reads of itself stays in it.
                let first = if self.is_cycle(input, output) { 0 } else { run };
                windows.push((run, first..run + 1));
            }
        }
        windows
    }

    /// The days of the output that these runs write.
    pub(super) fn written(&self, output: &Output, runs: &Days, calendar: &Calendar) -> Days {
        let mut days = Days::with_capacity(calendar.0.len());
        for run in runs.ones() {
            days.insert_range(match &output.placement {
                Placement::Partition(partition) => match partition.on(calendar.0[run]) {
                    Some(day) => calendar.range(day, day),
                    None => run..run + 1,
                },
                Placement::Whole if output.appends() && !self.tables[&output.table].is_daily => {
                    run..calendar.0.len()
                }
                Placement::Whole | Placement::Dynamic => run..run + 1,
            });
        }
        days
    }
}

impl Input {
    /// The partitions that a run reads. None if the table keeps no days apart.
    pub(super) fn days(&self, is_daily: bool, run: Date) -> Option<Vec<(Date, Date)>> {
        let has_days = self.scans.iter().any(|scan| is_daily || !scan.is_empty());
        has_days.then(|| {
            self.scans
                .iter()
                .flat_map(|scan| window(scan, run))
                .collect()
        })
    }
}

impl Output {
    pub(super) fn appends(&self) -> bool {
        use catchment_model::StepKind::{Insert, Load};
        !self.overwrites && matches!(self.step, Insert | Load)
    }
}

/// The nodes from upstream to downstream, those of a cycle together.
pub(super) fn in_order<N: Copy + Ord>(edges: &[(N, N)]) -> Vec<Vec<N>> {
    let mut graph = DiGraph::<N, ()>::new();
    let mut nodes = BTreeMap::new();
    for &(from, to) in edges {
        let [from, to] = [from, to].map(|n| *nodes.entry(n).or_insert_with(|| graph.add_node(n)));
        graph.add_edge(from, to, ());
    }
    let cycles = kosaraju_scc(&graph).into_iter().rev();
    cycles
        .map(|cycle| cycle.into_iter().map(|node| graph[node]).collect())
        .collect()
}

/// Positions in a [`Calendar`].
pub(super) type Days = FixedBitSet;

/// Days in a row.
pub(super) struct Calendar(pub Vec<Date>);

impl Calendar {
    pub fn range(&self, first: Date, last: Date) -> Range<usize> {
        let start = self.0.partition_point(|day| *day < first);
        start..self.0.partition_point(|day| *day <= last).max(start)
    }

    pub fn days(&self, first: Date, last: Date) -> Days {
        let mut days = Days::with_capacity(self.0.len());
        days.insert_range(self.range(first, last));
        days
    }
}

/// The bad days of a table's columns and, under None, of its rows.
#[derive(Default)]
struct Taint(BTreeMap<Option<Name>, Days>);

impl Taint {
    /// Whether there was a new day among them.
    fn add(&mut self, column: Option<&Name>, days: &Days) -> bool {
        let known = self.0.entry(column.cloned()).or_default();
        let is_new = !days.is_subset(known);
        known.union_with(days);
        is_new
    }

    /// The output's columns or rows that take in something bad, with the input's bad days.
    fn through<'a>(&self, input: &'a Input) -> BTreeMap<Option<&'a Name>, Days> {
        let mut reached: BTreeMap<_, Days> = BTreeMap::new();
        for (column, days) in &self.0 {
            if column.is_none() || input.is_opaque {
                reached.entry(None).or_default().union_with(days);
            }
        }
        for (from, to) in &input.links {
            if let Some(days) = self.0.get(&Some(from.clone())) {
                reached.entry(to.as_ref()).or_default().union_with(days);
            }
        }
        reached
    }
}

pub struct Spread {
    pub(super) calendar: Calendar,
    origin: Name,
    tables: HashMap<Name, Taint>,
    /// Of the tables that it reaches.
    kinds: HashMap<Name, DatasetKind>,
    /// The runs in which an output takes in something bad.
    pub(super) runs: BTreeMap<Position, Days>,
}

/// What is bad in one table.
#[derive(Debug, Default, PartialEq)]
pub struct Spoiled<'a> {
    /// If so, no column can be trusted.
    pub rows: bool,
    pub columns: Vec<&'a str>,
}

impl Spread {
    /// On `day`, or on any. None if nothing is.
    pub fn spoiled(&self, table: &str, day: Option<Date>) -> Option<Spoiled<'_>> {
        let is_bad = |days: &Days| match day {
            Some(day) => self.calendar.range(day, day).any(|at| days.contains(at)),
            None => !days.is_clear(),
        };
        let mut spoiled = Spoiled::default();
        for (column, _) in self
            .tables
            .get(table)?
            .0
            .iter()
            .filter(|(_, days)| is_bad(days))
        {
            spoiled.rows |= column.is_none();
            spoiled.columns.extend(column.as_deref());
        }
        (spoiled != Spoiled::default()).then_some(spoiled)
    }

    /// The datasets downstream that it reaches, in no order.
    pub fn reached(&self) -> impl Iterator<Item = (&str, DatasetKind)> {
        let others = self.kinds.iter().filter(|(name, _)| **name != self.origin);
        others.map(|(name, kind)| (name.as_str(), *kind))
    }

    /// The tables from which the job, run for `day`, takes in something bad.
    pub fn bad_inputs<'a>(
        &self,
        warehouse: &Warehouse,
        job: &'a Routine,
        day: Date,
    ) -> BTreeSet<&'a str> {
        let is_bad = |input: &&Input| {
            let Some(taint) = self.tables.get(&input.table) else {
                return false;
            };
            let is_daily = warehouse
                .tables
                .get(&input.table)
                .is_some_and(|table| table.is_daily);
            let read = input
                .days(is_daily, day)
                .unwrap_or_else(|| vec![(day, day)]);
            taint.through(input).values().any(|days| {
                read.iter().any(|&(first, last)| {
                    days.contains_any_in_range(self.calendar.range(first, last))
                })
            })
        };
        job.inputs()
            .filter(is_bad)
            .map(|input| input.table.as_str())
            .collect()
    }
}
