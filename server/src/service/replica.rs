//! This process as one of several on a database: how far it has followed the log.

use std::time::Duration;

use super::Service;
use crate::api::Revision;
use crate::error::Result;

pub struct Vitals {
    pub revision: Revision,
    pub index_lag: Revision,
    pub writes_waiting: usize,
    pub column_edges: usize,
    /// How long ago the database last answered.
    pub silence: Duration,
}

impl Service {
    /// Catches up, if need be, with a revision that another replica gave out.
    pub async fn reach(&self, revision: Revision) -> Result<()> {
        if revision > self.projections.revision() {
            self.projections.confirm().await?;
        }
        Ok(())
    }

    /// Waits until searches see a revision that was reached.
    pub async fn reach_in_index(&self, revision: Revision) -> Result<()> {
        self.indexer.wait_until(revision).await
    }

    pub fn vitals(&self) -> Vitals {
        Vitals {
            revision: self.projections.revision(),
            index_lag: self.indexer.lag(),
            writes_waiting: self.writer.waiting(),
            column_edges: self.projections.topology().graph.value_link_count(),
            silence: self.projections.silence(),
        }
    }
}
