//! Renames and swaps. A job that fills `x_new` and renames it to `x` is the job that writes `x`.

use catchment_model::{
    Alteration, Certainty, ColumnLineage, Dataset, Masking, Place, Read, Step, StepKind,
    TableChange, ValueEdge, ValueKind, Write,
};
use foldhash::{HashMap, HashSet};

use super::Job;

#[derive(Default)]
pub struct Renames {
    /// The steps that name each table which the job has written, from the first write on.
    steps_naming: HashMap<Dataset, Vec<usize>>,
    /// Renames of tables that the job did not fill: from, to and where.
    of_others: Vec<(Dataset, Dataset, Place)>,
    dropped: HashSet<Dataset>,
}

impl Renames {
    pub fn note(&mut self, index: usize, step: &Step) {
        for write in &step.writes {
            self.steps_naming
                .entry(write.dataset.clone())
                .or_default()
                .push(index);
        }
        for read in &step.reads {
            if let Some(steps) = self.steps_naming.get_mut(&read.dataset) {
                steps.push(index);
            }
        }
    }
}

impl Job<'_> {
    /// A rename rewrites every step that names the table, so many of them must meet a limit.
    pub fn work_to_rename(&self, table: &Dataset) -> usize {
        const WORK_PER_EDGE: usize = 8;
        let indices = self.renames.steps_naming.get(table).into_iter().flatten();
        let sizes = indices.map(|index| {
            let step = &self.steps[*index];
            let written: usize = step.writes.iter().map(Write::size).sum();
            1 + written + step.reads.len() + step.joins.len()
        });
        WORK_PER_EDGE * sizes.sum::<usize>()
    }

    pub fn rename(&mut self, from: &Dataset, to: &Dataset, place: Place) {
        let staged = self.renames.steps_naming.remove(from);
        if staged.is_none() && !self.tables.is_own(from) {
            // `a` to `b` and then `b` to `c` is one rename.
            match self
                .renames
                .of_others
                .iter_mut()
                .rev()
                .take(64)
                .find(|earlier| earlier.1 == *from)
            {
                Some(earlier) => earlier.1 = to.clone(),
                None => self
                    .renames
                    .of_others
                    .push((from.clone(), to.clone(), place)),
            }
        }
        for index in staged.iter().flatten() {
            rename_in(&mut self.steps[*index], from, to);
        }
        if let Some(staged) = staged {
            self.renames
                .steps_naming
                .entry(to.clone())
                .or_default()
                .extend(staged);
        }
        self.renames.dropped.remove(to);
        self.tables.rename(from, to);
    }

    pub fn swap(&mut self, a: &Dataset, b: &Dataset, place: Place) {
        let aside = Dataset {
            name: format!("{} swapped", a.name).into(),
            ..a.clone()
        };
        // Only the staged side moves: the rows that it takes in exchange are yesterday's of the other.
        match [a, b].map(|table| self.renames.steps_naming.contains_key(table)) {
            [true, false] => self.rename(a, b, place),
            [false, true] => self.rename(b, a, place),
            [true, true] => [(a, &aside), (b, a), (&aside, b)]
                .into_iter()
                .for_each(|(from, to)| self.rename(from, to, place.clone())),
            [false, false] => self.renames.of_others.extend([
                (a.clone(), b.clone(), place.clone()),
                (b.clone(), a.clone(), place),
            ]),
        }
    }

    pub fn note_drop(&mut self, table: Dataset) {
        self.renames.dropped.insert(table);
    }

    /// The tables that it drops, and neither makes nor fills.
    pub(super) fn dropped_for_good(&self) -> Vec<Dataset> {
        let is_remade = |table: &Dataset| {
            self.tables.is_own(table) || self.renames.steps_naming.contains_key(table)
        };
        let dropped = self.renames.dropped.iter();
        let mut tables: Vec<_> = dropped.filter(|table| !is_remade(table)).cloned().collect();
        tables.sort();
        tables
    }

    /// A name that is given up and then taken again stays the same asset. What was moved out of
    /// the way is a copy of it, if the job keeps that.
    pub(super) fn settle_renames(&mut self) {
        let renames = std::mem::take(&mut self.renames.of_others);
        let taken: HashSet<&Dataset> = renames.iter().map(|rename| &rename.1).collect();
        for (from, to, place) in renames.iter().filter(|rename| rename.0 != rename.1) {
            let is_taken_again = taken.contains(from)
                || self.tables.is_own(from)
                || self.renames.steps_naming.contains_key(from);
            if !is_taken_again {
                self.tables.record(Alteration {
                    dataset: from.clone(),
                    change: TableChange::Rename { to: to.clone() },
                    place: place.clone(),
                });
            } else if !self.renames.dropped.contains(to) {
                let step = self.copy(from, to, place);
                self.steps.push(step);
            }
        }
    }

    fn copy(&mut self, from: &Dataset, to: &Dataset, place: &Place) -> Step {
        let definition = self.tables.definition(from);
        let columns = definition
            .iter()
            .flat_map(|definition| &definition.columns)
            .map(|column| ColumnLineage {
                column: column.name.clone(),
                sources: vec![ValueEdge {
                    source: from.column(column.name.clone()),
                    kind: ValueKind::Identity,
                    masking: Masking::Raw,
                    certainty: Certainty::Certain,
                    fields: Vec::new(),
                    expression: column.name.as_str().into(),
                    place: place.clone(),
                }],
            });
        Step {
            kind: StepKind::Insert,
            place: place.clone(),
            reads: vec![Read {
                dataset: from.clone(),
                partitions: Vec::new(),
            }],
            writes: vec![Write {
                dataset: to.clone(),
                overwrites: true,
                partitions: Vec::new(),
                columns: columns.collect(),
                rows: Vec::new(),
            }],
            joins: Vec::new(),
            functions: Vec::new(),
            is_complete: definition.is_some(),
        }
    }
}

fn rename_in(step: &mut Step, from: &Dataset, to: &Dataset) {
    let rename = |dataset: &mut Dataset| {
        if dataset == from {
            *dataset = to.clone();
        }
    };
    step.reads
        .iter_mut()
        .for_each(|read| rename(&mut read.dataset));
    step.reads.sort_by(|a, b| a.dataset.cmp(&b.dataset));
    step.reads.dedup_by(|a, b| a.dataset == b.dataset);
    for key in &mut step.joins {
        rename(&mut key.left.dataset);
        rename(&mut key.right.dataset);
        if key.right < key.left {
            std::mem::swap(&mut key.left, &mut key.right);
        }
    }
    for write in &mut step.writes {
        rename(&mut write.dataset);
        write
            .rows
            .iter_mut()
            .for_each(|edge| rename(&mut edge.source.dataset));
        write.rows.sort();
        write.rows.dedup();
        for column in &mut write.columns {
            column
                .sources
                .iter_mut()
                .for_each(|edge| rename(&mut edge.source.dataset));
            column
                .sources
                .sort_by(|a, b| (&a.source, a.masking).cmp(&(&b.source, b.masking)));
            column.sources.dedup_by(|a, b| a.source == b.source);
        }
    }
}
