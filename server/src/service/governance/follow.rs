//! Brings [`Governance`] to a revision: today's as the log goes on, or an earlier one on demand.

use std::collections::VecDeque;
use std::sync::Arc;

use catchment_graph::Graph;
use foldhash::HashSet;
use parking_lot::RwLock;
use tokio::task::block_in_place;

use super::state::{Governance, News};
use crate::api::Revision;
use crate::error::Result;
use crate::service::Service;
use crate::service::projections::Topology;
use crate::store::curation::{self, RecordKind};
use crate::store::{Db, assets, flows};

const FLOWS_PER_PAGE: usize = 2000;
/// A difference needs two.
const SNAPSHOTS_KEPT: usize = 2;

/// Follows the log, once the graph has reached `revision`.
pub async fn follow(
    db: &mut Db,
    topology: &RwLock<Topology>,
    governance: &RwLock<Governance>,
    revision: Revision,
) -> Result<()> {
    let (since, first_tagged) = {
        let governance = governance.read();
        (governance.revision, governance.first_tagged)
    };
    let news = news(db, since, revision).await?;
    let first_tagged = first_tagged.or(first_tagged_in(&news)?);
    let renames = governance.read().renames(&news);
    for (old, new) in renames {
        topology.write().graph.rename_past(&old, &new);
    }
    if let Some(first) = first_tagged {
        let add = |flow: &flows::PastFlow| flow.add_to(&mut topology.write().graph);
        each_past_flow(db, first.max(since), revision, add).await?;
    }
    let changed = topology.write().graph.take_changed();
    let update = || {
        let (topology, mut governance) = (topology.read(), governance.write());
        governance.first_tagged = first_tagged;
        governance.apply(news)?;
        governance.spread(&topology.graph, &changed);
        Ok(())
    };
    match first_tagged {
        Some(_) => block_in_place(update),
        None => update(),
    }
}

async fn news(db: &mut Db, since: Revision, revision: Revision) -> Result<News> {
    Ok(News {
        revision,
        unbound: assets::closed(db, since, revision).await?,
        bound: curation::bindings(db, since, revision).await?,
        closed: curation::closed(db, since, revision).await?,
        opened: curation::opened(db, since, revision).await?,
    })
}

fn first_tagged_in(news: &News) -> Result<Option<Revision>> {
    let mut revisions = Vec::new();
    for record in &news.opened {
        if matches!(record.key.kind, RecordKind::Tagging | RecordKind::Term) {
            revisions
                .extend(serde_json::from_str::<serde_json::Value>(&record.body)?["since"].as_i64());
        }
    }
    Ok(revisions.into_iter().min())
}

async fn each_past_flow(
    db: &mut Db,
    since: Revision,
    revision: Revision,
    mut visit: impl FnMut(&flows::PastFlow) -> Result<()>,
) -> Result<()> {
    let mut after = (since, i64::MAX);
    loop {
        let page = flows::retired_after(db, after, revision, FLOWS_PER_PAGE).await?;
        page.iter().try_for_each(&mut visit)?;
        match page.last() {
            Some(last) if page.len() == FLOWS_PER_PAGE => after = (last.valid_to, last.id),
            _ => return Ok(()),
        }
    }
}

/// Loads the flows of whatever tags reach, until that is no more.
async fn rebuild(db: &mut Db, revision: Revision) -> Result<Governance> {
    let (mut governance, mut graph) = (Governance::default(), Graph::default());
    let news = news(db, 0, revision).await?;
    if let Some(first) = first_tagged_in(&news)? {
        each_past_flow(db, first, revision, |flow| flow.add_to(&mut graph)).await?;
    }
    block_in_place(|| governance.apply(news))?;
    let mut loaded = HashSet::default();
    loop {
        let changed = graph.take_changed();
        block_in_place(|| governance.spread(&graph, &changed));
        let reached = governance.reached_datasets().map(ToString::to_string);
        let mut new: Vec<_> = reached.filter(|name| loaded.insert(name.clone())).collect();
        if new.is_empty() {
            return Ok(governance);
        }
        // Spreading again after each hop would take quadratic time on a long chain.
        while !new.is_empty() {
            let flows = flows::out_of(db, &new, revision).await?;
            flows.iter().try_for_each(|flow| flow.add_to(&mut graph))?;
            let targets = flows.into_iter().map(|flow| flow.target);
            new = targets.filter(|name| loaded.insert(name.clone())).collect();
        }
    }
}

/// The earlier states that were last asked for.
#[derive(Default)]
pub struct Snapshots(tokio::sync::Mutex<VecDeque<Arc<Governance>>>);

impl Service {
    /// Reads the state at `revision`, or today's.
    pub async fn with_governance<T>(
        &self,
        revision: Option<Revision>,
        read: impl FnOnce(&Governance) -> T,
    ) -> Result<T> {
        let revision = {
            let today = self.governance();
            match revision {
                Some(revision) if revision < today.revision => revision,
                _ => return Ok(read(&today)),
            }
        };
        let snapshot = {
            let mut kept = self.snapshots.0.lock().await;
            let snapshot = match kept.iter().position(|old| old.revision == revision) {
                Some(at) => kept.remove(at).unwrap_or_default(),
                None => Arc::new(rebuild(&mut self.store.read(), revision).await?),
            };
            kept.push_front(snapshot.clone());
            kept.truncate(SNAPSHOTS_KEPT);
            snapshot
        };
        Ok(read(&snapshot))
    }

    /// Like [`Self::with_governance`], for a revision or a time as a caller names it.
    pub(super) async fn with_governance_as_of<T>(
        &self,
        as_of: Option<&str>,
        read: impl FnOnce(&Governance) -> T,
    ) -> Result<T> {
        let revision = self.revision_as_of(as_of).await?;
        self.with_governance(as_of.map(|_| revision), read).await
    }
}
