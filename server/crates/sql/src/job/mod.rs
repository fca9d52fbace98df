//! What a job's statements add up to.

mod rename;
mod tables;

use std::collections::BTreeSet;

use catchment_model::{Catalog, Diagnostic, Finding, Name, Place, Resolution, Step, StepKind};
use foldhash::{HashMap, HashSet};

use crate::access::AccessLog;
use crate::limits;
pub use tables::Tables;

pub struct Job<'c> {
    pub tables: Tables<'c>,
    /// The functions that it declares.
    pub functions: HashSet<Name>,
    /// Those that it calls, of all that the engine does not bring.
    pub called: BTreeSet<Name>,
    /// Kept only when permissions are being checked.
    pub access: Option<AccessLog>,
    pub findings: Vec<Finding>,
    /// The columns and edges of its steps and temporary tables.
    pub size: usize,
    pub work: usize,
    /// Whether it has hit a limit, so that no more statements are read.
    pub is_cut_off: bool,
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
            called: BTreeSet::new(),
            access: None,
            findings: Vec::new(),
            size: 0,
            work: 0,
            is_cut_off: false,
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
            for write in &step.writes {
                self.size += write.size();
            }
            self.size += step.joins.len() + step.reads.len();
            self.renames.note(self.steps.len(), &step);
            self.steps.push(step);
        }
    }

    /// `in_session` is the size of what the script at hand keeps for its temporary tables.
    pub fn limit_passed(&self, in_session: usize) -> Option<(usize, &'static str)> {
        let measures = [
            (
                self.size + self.tables.defined_columns + in_session,
                limits::JOB_SIZE,
                "columns and edges",
            ),
            (self.work, limits::JOB_WORK, "units of work"),
            (
                self.diagnostics.len() + self.findings.len(),
                limits::JOB_DIAGNOSTICS,
                "diagnostics",
            ),
        ];
        measures
            .into_iter()
            .find_map(|(used, limit, of_what)| (used > limit).then_some((limit, of_what)))
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn finish(mut self) -> Resolution {
        self.settle_renames();
        self.diagnostics.sort();
        self.diagnostics.dedup();
        self.findings.sort();
        self.findings.dedup();
        Resolution {
            dropped: self.dropped_for_good(),
            steps: self.steps,
            diagnostics: self.diagnostics,
            findings: self.findings,
            ..self.tables.finish()
        }
    }
}

/// Keeps a script that is all on one line from taking quadratic time.
const STEPS_COMPARED: usize = 64;
