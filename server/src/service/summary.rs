//! The catalog in figures.

use std::collections::BTreeMap;

use super::catalog::LAYERS;
use super::{Service, Sight};
use crate::api::*;
use crate::error::Result;
use crate::store::{assets, flows, jobs};

/// Counting reads every asset, so it is done once for each state of the catalog.
#[derive(Default)]
pub struct Cache(tokio::sync::Mutex<Option<Summary>>);

impl Service {
    pub async fn summary(&self, sight: &Sight) -> Result<Summary> {
        if !sight.hidden().is_empty() {
            return self.count(sight.hidden()).await;
        }
        let progress = self.projections.progress();
        let mut cache = self.summary.0.lock().await;
        let summary = match cache.take().filter(|old| old.revision >= progress.catalog) {
            Some(summary) => summary,
            None => self.count(&[]).await?,
        };
        Ok(Summary {
            revision: progress.revision,
            ..cache.insert(summary).clone()
        })
    }

    async fn count(&self, hidden: &[String]) -> Result<Summary> {
        let (revision, mut db) = (self.projections.revision(), self.store.read());
        let (assets, jobs) = (
            assets::counts(&mut db, hidden).await?,
            jobs::counts(&mut db, None).await?,
        );

        let mut unseen = catchment_graph::Graph::default();
        if !hidden.is_empty() {
            let mut flows = flows::into(&mut db, hidden, revision).await?;
            flows.extend(flows::out_of(&mut db, hidden, revision).await?);
            flows.iter().try_for_each(|flow| flow.add_to(&mut unseen))?;
        }

        let mut layers = tally(
            assets
                .iter()
                .filter_map(|a| Some((a.layer.as_ref()?, a.datasets))),
        );
        layers.sort_by_key(|layer| LAYERS.iter().position(|name| *name == layer.name));
        let source = |source: Count| {
            let own = assets.iter().filter(|asset| asset.source == source.name);
            SourceSummary {
                schemas: tally(own.map(|asset| (&asset.schema_name, asset.datasets))),
                name: source.name,
            }
        };
        let sources = tally(assets.iter().map(|asset| (&asset.source, asset.datasets)));
        let with_status = |status| {
            jobs.iter()
                .filter(|j| j.status == status)
                .map(|j| j.count)
                .sum()
        };
        Ok(Summary {
            revision,
            datasets: assets.iter().map(|asset| asset.datasets).sum(),
            columns: assets.iter().map(|asset| asset.columns).sum(),
            column_edges: self
                .projections
                .topology()
                .graph
                .value_link_count()
                .saturating_sub(unseen.value_link_count()) as i64,
            jobs: JobCounts {
                complete: with_status(JobStatus::Complete),
                partial: with_status(JobStatus::Partial),
                opaque: with_status(JobStatus::Opaque),
                failed: with_status(JobStatus::Failed),
            },
            kinds: tally(assets.iter().map(|asset| (&asset.kind, asset.datasets))),
            layers,
            sources: sources.into_iter().map(source).collect(),
            projects: tally(jobs.iter().map(|job| (&job.project, job.count))),
        })
    }
}

/// Sums by name, in order of name.
fn tally<'a>(counts: impl Iterator<Item = (&'a String, i64)>) -> Vec<Count> {
    let mut sums = BTreeMap::new();
    for (name, count) in counts {
        *sums.entry(name.clone()).or_default() += count;
    }
    sums.into_iter()
        .map(|(name, count)| Count { name, count })
        .collect()
}
