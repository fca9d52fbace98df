//! Decides each table's inputs and columns.

use std::collections::HashSet;
use std::ops::Range;

use fastrand::Rng;

use crate::vocabulary::{DOMAINS, ENTITIES, Term, Word, skewed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Ods,
    Dim,
    Dwd,
    Dws,
    Dwt,
    Ads,
}

/// Each layer, and the percentage of all tables that it and those before it hold.
const LAYERS: [(Layer, usize); 6] = [
    (Layer::Ods, 24),
    (Layer::Dim, 30),
    (Layer::Dwd, 55),
    (Layer::Dws, 77),
    (Layer::Dwt, 83),
    (Layer::Ads, 100),
];

pub struct Table {
    pub layer: Layer,
    pub domain: Word,
    pub entity: Word,
    /// The tables that its job reads: the main one, then those that it joins.
    pub inputs: Vec<usize>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub term: Term,
    pub value: Value,
}

#[derive(Clone, Copy)]
pub enum Value {
    Loaded,
    Copied(Source),
    Cleaned(Source),
    Combined(Source, Source),
}

/// A column of one of a table's inputs.
#[derive(Clone, Copy)]
pub struct Source {
    pub input: u8,
    pub term: Term,
}

pub fn plan(count: usize, seed: u64) -> Vec<Table> {
    let mut planner = Planner {
        random: Rng::with_seed(seed),
        tables: Vec::with_capacity(count),
        layers: Default::default(),
    };
    for (layer, percentage) in LAYERS {
        let start = planner.tables.len();
        let end = (count * percentage).div_ceil(100);
        planner.layers[layer as usize] = start..end;
        (start..end).for_each(|_| planner.add_table(layer));
    }
    for summary in planner.layers[Layer::Dws as usize].clone().step_by(50) {
        planner.feed_back(summary);
    }
    planner.tables
}

struct Planner {
    random: Rng,
    tables: Vec<Table>,
    layers: [Range<usize>; 6],
}

impl Planner {
    fn add_table(&mut self, layer: Layer) {
        let inputs = self.inputs(layer);
        let columns = self.columns(&inputs);
        let domain = match inputs.first() {
            Some(&main) => self.tables[main].domain,
            None => DOMAINS[self.below(DOMAINS.len())],
        };
        let mut table = Table {
            layer,
            domain,
            entity: ENTITIES[self.below(ENTITIES.len())],
            inputs,
            columns,
        };
        if layer == Layer::Dwt || (layer == Layer::Dim && self.below(3) == 0) {
            read_own_rows(&mut table, self.tables.len());
        }
        self.tables.push(table);
    }

    fn inputs(&mut self, layer: Layer) -> Vec<usize> {
        use Layer::*;
        let (main, joined): (&[Layer], &[Layer]) = match layer {
            Ods => return Vec::new(),
            Dim => (&[Ods], &[Ods]),
            Dwd => (&[Ods, Ods, Ods, Dwd], &[Ods, Dim, Dim]),
            Dws => (&[Dwd, Dwd, Dws], &[Dwd, Dim, Dim]),
            Dwt => (&[Dws], &[Dws, Dim]),
            Ads => (&[Dws, Dws, Dwt], &[Dws, Dwt, Dim]),
        };
        let candidates = self.planned(main);
        let mut inputs = vec![candidates.start + self.below(candidates.len())];
        for _ in 0..self.below(5) {
            let candidates = self.planned(joined);
            let hub = candidates.start + skewed(&mut self.random, candidates.len());
            if !inputs.contains(&hub) {
                inputs.push(hub);
            }
        }
        inputs
    }

    /// The tables planned so far in one of `layers`, or in all if that has none yet.
    fn planned(&mut self, layers: &[Layer]) -> Range<usize> {
        let layer = layers[self.below(layers.len())];
        let layer = &self.layers[layer as usize];
        let planned = layer.start..layer.end.min(self.tables.len());
        match planned.is_empty() {
            true => 0..self.tables.len(),
            false => planned,
        }
    }

    fn columns(&mut self, inputs: &[usize]) -> Vec<Column> {
        let width = match self.below(100) {
            0..2 => 200 + self.below(400),
            2..22 => 60 + self.below(80),
            _ => 8 + self.below(42),
        };
        let value = match inputs {
            [] => Value::Loaded,
            _ => Value::Copied(Source {
                input: 0,
                term: Term::KEY,
            }),
        };
        let term = Term::KEY;
        let mut columns = vec![Column { term, value }];
        let mut taken = HashSet::from([term]);
        while columns.len() < width {
            let mut column = self.column(inputs);
            // An attribute has only so many variants, so a wide table may have to pick again.
            if taken.contains(&column.term) {
                column.term = column.term.variant(&mut self.random);
            }
            if taken.insert(column.term) {
                columns.push(column);
            }
        }
        columns
    }

    fn column(&mut self, inputs: &[usize]) -> Column {
        if inputs.is_empty() {
            return Column {
                term: Term::random(&mut self.random),
                value: Value::Loaded,
            };
        }
        let (first, second) = (self.source(inputs), self.source(inputs));
        let are_alike = first.term.is_measure() == second.term.is_measure();
        let (term, value) = match self.below(10) {
            0..3 if are_alike => (
                first.term.variant(&mut self.random),
                Value::Combined(first, second),
            ),
            3..5 => (first.term, Value::Cleaned(first)),
            _ => (first.term, Value::Copied(first)),
        };
        Column { term, value }
    }

    fn source(&mut self, inputs: &[usize]) -> Source {
        let input = skewed(&mut self.random, inputs.len());
        let at = self.below(self.tables[inputs[input]].columns.len());
        Source {
            input: input as u8,
            term: self.tables[inputs[input]].columns[at].term,
        }
    }

    /// Makes the main input of `summary` fall back on a column that `summary` copies from it.
    fn feed_back(&mut self, summary: usize) {
        let mut columns = self.tables[summary].columns.iter().skip(1);
        let copy = columns.find_map(|column| match column.value {
            Value::Copied(Source { input: 0, term }) => Some((term, column.term)),
            _ => None,
        });
        let Some((original, term)) = copy else { return };
        let main = self.tables[summary].inputs[0];
        let detail = &mut self.tables[main];
        let input = detail.inputs.len() as u8;
        let column = detail.columns.iter_mut().find(|c| c.term == original);
        if let Some(column) = column
            && let Value::Copied(own) | Value::Cleaned(own) = column.value
        {
            column.value = Value::Combined(own, Source { input, term });
            detail.inputs.push(summary);
        }
    }

    /// The same on 32-bit and 64-bit machines.
    fn below(&mut self, count: usize) -> usize {
        self.random.u32(..count as u32) as usize
    }
}

/// Makes each copied column of table number `at` build on its own value of the day before.
fn read_own_rows(table: &mut Table, at: usize) {
    let input = table.inputs.len() as u8;
    table.inputs.push(at);
    for Column { term, value } in table.columns.iter_mut().skip(1) {
        if let Value::Copied(new) = *value {
            *value = Value::Combined(new, Source { input, term: *term });
        }
    }
}
