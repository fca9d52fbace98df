//! Keeps the search index following the log. Writes never wait for it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::Duration;

use catchment_search::SearchIndex;
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::projections::{Progress, Projections};
use crate::api::{Account, Revision};
use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::assets::{self, AssetRow};
use crate::store::curation::{self, Key, RecordKind};

/// How long changes gather before a commit of the index, unless a search waits for them.
const GATHERING: Duration = Duration::from_millis(200);
const MAX_WAIT: Duration = Duration::from_secs(60);
const ASSETS_PER_PAGE: usize = 500;

pub struct Indexer {
    pub index: SearchIndex,
    store: Store,
    projections: Weak<Projections>,
    progress: watch::Receiver<Progress>,
    indexed: watch::Sender<Revision>,
    /// Whether the last attempt to update the index failed.
    is_failing: watch::Sender<bool>,
    hurry: Notify,
    /// No search is answered from an index older than this.
    started_at: Revision,
    last_writes: Mutex<HashMap<String, Revision>>,
}

impl Indexer {
    pub fn start(folder: &Path, store: Store, projections: &Arc<Projections>) -> Result<Arc<Self>> {
        let started_at = projections.progress().catalog;
        let index = match SearchIndex::open(folder) {
            // An index that is ahead belongs to a database that was since restored from a backup.
            Ok(index) if index.revision() as Revision <= started_at => index,
            Err(error) if !error.needs_rebuild() => return Err(error.into()),
            unusable => {
                drop(unusable);
                if started_at > 0 {
                    tracing::info!("building the search index");
                }
                SearchIndex::create(folder)?
            }
        };
        let indexer = Arc::new(Self {
            indexed: watch::Sender::new(index.revision() as Revision),
            progress: projections.subscribe(),
            is_failing: watch::Sender::new(false),
            projections: Arc::downgrade(projections),
            hurry: Notify::new(),
            last_writes: Mutex::default(),
            index,
            store,
            started_at,
        });
        tokio::spawn(indexer.clone().run());
        Ok(indexer)
    }

    pub fn check_ready(&self) -> Result<()> {
        if *self.is_failing.borrow() {
            return Err(failing());
        }
        (*self.indexed.borrow() >= self.started_at)
            .then_some(())
            .ok_or_else(still_indexing)
    }

    pub fn note_write(&self, caller: &Account, revision: Revision) {
        let mut last_writes = self.last_writes.lock();
        let last = last_writes.entry(caller.name.clone()).or_default();
        *last = revision.max(*last);
    }

    /// Waits until all that the caller has written can be found.
    pub async fn wait_for(&self, caller: &Account) -> Result<()> {
        let written = self.last_writes.lock().get(&caller.name).copied();
        self.wait_until(written.unwrap_or(0)).await
    }

    pub fn lag(&self) -> Revision {
        let indexed = *self.indexed.borrow();
        self.progress.borrow().catalog - indexed
    }

    pub async fn wait_until(&self, revision: Revision) -> Result<()> {
        let latest = self.progress.borrow().catalog;
        let needed = revision.clamp(self.started_at, latest);
        let mut indexed = self.indexed.subscribe();
        if *indexed.borrow() < needed {
            self.hurry.notify_one();
            let mut is_failing = self.is_failing.subscribe();
            tokio::select! {
                biased;
                _ = indexed.wait_for(|&at| at >= needed) => {}
                _ = is_failing.wait_for(|&is| is) => return Err(failing()),
                () = tokio::time::sleep(MAX_WAIT) => return Err(still_indexing()),
            }
        }
        Ok(())
    }

    async fn run(self: Arc<Self>) {
        let mut progress = self.progress.clone();
        let mut uncommitted = Vec::new();
        let is_news = |progress: &Progress| progress.catalog > self.index.revision() as Revision;
        while progress.wait_for(is_news).await.is_ok() {
            let _ = timeout(GATHERING, self.hurry.notified()).await;
            let revision = progress.borrow().catalog;
            if let Err(error) = self.follow(revision, &mut uncommitted).await {
                if self.store.is_closed() {
                    return;
                }
                tracing::error!(%error, "cannot update the search index");
                let is_the_database = matches!(error, Error::Unavailable(_));
                self.is_failing.send_replace(!is_the_database);
                tokio::time::sleep(Duration::from_secs(2)).await;
                let this = self.clone();
                let _ = spawn_blocking(move || this.index.roll_back()).await;
            }
        }
    }

    /// `uncommitted` holds the ids that an attempt which failed may have added.
    async fn follow(
        self: &Arc<Self>,
        revision: Revision,
        uncommitted: &mut Vec<i64>,
    ) -> Result<()> {
        let (since, mut db) = (self.index.revision() as Revision, self.store.read());
        let closed = assets::closed(&mut db, since, revision).await?;
        for id in uncommitted.drain(..).chain(closed) {
            self.index.remove(id as u64);
        }
        let mut after = (since, i64::MAX);
        loop {
            let page = assets::opened_after(&mut db, after, revision, ASSETS_PER_PAGE).await?;
            let Some(last) = page.last() else { break };
            after = (last.valid_from, last.id);
            uncommitted.extend(page.iter().map(|asset| asset.id));
            self.upsert(page).await?;
        }
        if since > 0 {
            let edited = self.assets_of(curation::touched_since(&mut db, since).await?)?;
            for ids in edited.chunks(ASSETS_PER_PAGE) {
                self.upsert(assets::by_id(&mut db, ids, revision).await?)
                    .await?;
            }
        }
        let this = self.clone();
        spawn_blocking(move || this.index.commit(revision as u64)).await??;
        uncommitted.clear();
        self.is_failing.send_replace(false);
        self.indexed.send_replace(revision);
        Ok(())
    }

    async fn upsert(self: &Arc<Self>, assets: Vec<AssetRow>) -> Result<()> {
        let (this, projections) = (
            self.clone(),
            self.projections.upgrade().ok_or_else(still_indexing)?,
        );
        let upsert = move |asset| {
            Ok::<_, Error>(
                this.index
                    .upsert(&super::search::document(asset, &projections)?)?,
            )
        };
        spawn_blocking(|| assets.into_iter().try_for_each(upsert)).await?
    }

    /// The assets whose words these records give.
    fn assets_of(&self, records: Vec<Key>) -> Result<Vec<i64>> {
        let (mut ids, mut terms) = (BTreeSet::new(), BTreeSet::new());
        for key in records {
            match key.kind {
                RecordKind::Profile | RecordKind::Tagging => drop(ids.insert(key.asset_id)),
                RecordKind::Term => drop(terms.insert(key.name)),
                _ => {}
            }
        }
        if !terms.is_empty() {
            let projections = self.projections.upgrade().ok_or_else(still_indexing)?;
            let governance = projections.governance();
            let profiles = governance.profiles();
            let bound =
                profiles.filter(|(_, profile)| profile.terms.iter().any(|id| terms.contains(id)));
            ids.extend(bound.filter_map(|(spot, _)| governance.id_of(&spot.dataset)));
        }
        Ok(Vec::from_iter(ids))
    }
}

fn failing() -> Error {
    Error::Unavailable("the search index cannot be written; the server's log has the cause".into())
}

fn still_indexing() -> Error {
    Error::Unavailable("the search index is still being built".into())
}

impl From<catchment_search::Error> for Error {
    fn from(error: catchment_search::Error) -> Self {
        match error {
            catchment_search::Error::QueryTooLong => Self::Invalid(error.to_string()),
            _ => Self::internal(error),
        }
    }
}
