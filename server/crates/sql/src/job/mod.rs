//! What a job's statements add up to.

mod rename;
mod tables;

use catchment_model::{Catalog, Diagnostic, Name, Place, Resolution, Step, StepKind};
use foldhash::{HashMap, HashSet};

pub use tables::Tables;

pub struct Job<'c> {
    pub tables: Tables<'c>,
    /// The functions that it declares.
    pub functions: HashSet<Name>,
    steps: Vec<Step>,
    /// The steps that may equal a new one.
    steps_at: HashMap<Place, Vec<usize>>,
    diagnostics: Vec<Diagnostic>,
    renames: rename::Renames,
}

impl<'c> Job<'c> {
    pub fn new(catalog: &'c dyn Catalog) -> Self {
        Self {
            tables: Tables::new(catalog),
            functions: HashSet::default(),
            steps: Vec::new(),
            steps_at: HashMap::default(),
            diagnostics: Vec::new(),
            renames: rename::Renames::default(),
        }
    }

    /// Adds a step, unless another branch of the job has already reached it.
    pub fn push_step(&mut self, step: Step) {
        // A dump is thousands of inserts of plain rows, which all say the same.
        let is_same_rows = |last: &Step| {
            last.kind == StepKind::Insert && last.reads.is_empty() && last.writes == step.writes
        };
        if step.reads.is_empty() && self.steps.last().is_some_and(is_same_rows) {
            return;
        }
        let here = self.steps_at.entry(step.place.clone()).or_default();
        if here
            .iter()
            .rev()
            .take(STEPS_COMPARED)
            .all(|index| self.steps[*index] != step)
        {
            here.push(self.steps.len());
            self.renames.note(self.steps.len(), &step);
            self.steps.push(step);
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn finish(mut self) -> Resolution {
        self.settle_renames();
        self.diagnostics.sort();
        self.diagnostics.dedup();
        Resolution {
            steps: self.steps,
            diagnostics: self.diagnostics,
            ..self.tables.finish()
        }
    }
}

/// Keeps a script that is all on one line from taking quadratic time.
const STEPS_COMPARED: usize = 64;
