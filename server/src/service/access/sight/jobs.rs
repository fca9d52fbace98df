//! A job would copy a hidden table's columns into its own. A variable can spell the name, so the
//! search of the request does not find them all.

use std::collections::HashMap;

use catchment_jobs::{on_analysis_threads, resolve};
use catchment_model::DatasetKind;
use tokio::task::block_in_place;

use super::Sight;
use crate::api::Account;
use crate::error::Result;
use crate::service::Service;
use crate::service::catalog::{Edit, Edits};

impl Service {
    pub(in crate::service) async fn refuse_hidden_tables(
        &self,
        caller: &Account,
        edits: &Edits,
    ) -> Result<()> {
        let sight = self.sight(caller).await?;
        for edit in edits.values().filter(|_| !sight.sees_all()) {
            let Edit::Put(job) = edit else { continue };
            let lookups = || resolve(job, &HashMap::new()).lookups;
            for dataset in block_in_place(|| on_analysis_threads(lookups)) {
                let mut names = vec![dataset.to_string()];
                if dataset.kind == DatasetKind::Path {
                    names.extend(
                        self.tables_at(&dataset.name)
                            .await?
                            .iter()
                            .map(ToString::to_string),
                    );
                }
                if !names.iter().all(|name| sight.sees(name)) {
                    return Err(Sight::not_found());
                }
            }
        }
        Ok(())
    }
}
