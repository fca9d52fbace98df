use serde::{Deserialize, Serialize};

use crate::{Alteration, Dataset, Definition, Diagnostic, Finding, Severity, Step};

/// All that one job says about the warehouse, given the definitions that it looked up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Resolution {
    /// The tables that it creates, as it leaves them, and those whose columns it only infers.
    pub definitions: Vec<Definition>,
    pub alterations: Vec<Alteration>,
    /// The tables of others that it drops. They keep their definitions. Sorted.
    pub dropped: Vec<Dataset>,
    /// In the order in which they run, each once however many branches reach it.
    pub steps: Vec<Step>,
    /// Every table and path that it asked the catalog for, misses too. Sorted.
    pub lookups: Vec<Dataset>,
    pub diagnostics: Vec<Diagnostic>,
    /// What lint reports of its statements. Sorted.
    pub findings: Vec<Finding>,
}

impl Resolution {
    /// The columns that it defines and the edges that it writes, which is what takes memory.
    pub fn size(&self) -> usize {
        let columns = self.definitions.iter().map(|table| table.columns.len());
        let writes = self.steps.iter().flat_map(|step| &step.writes);
        columns.chain(writes.map(|write| write.size())).sum()
    }

    /// Whether no lineage is missing or uncertain.
    pub fn is_complete(&self) -> bool {
        self.diagnostics
            .iter()
            .all(|d| d.severity == Severity::Note)
    }
}
