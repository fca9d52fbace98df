//! What lineage replies say of datasets and flows. It is on disk, and the part in use is cached.

use std::sync::Arc;

use catchment_graph::FlowId;
use catchment_model::Name;
use foldhash::{HashMap, HashMapExt};
use parking_lot::RwLock;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use serde::Deserialize;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::Service;
use crate::api::{AssetSummary, JobName, Revision};
use crate::error::{Error, Result};
use crate::store::assets::{self, AssetRow};
use crate::store::blob;
use crate::store::flows::{self, IndexedBody};

/// Of each of the two caches.
const CACHE_BYTES: u64 = 96 << 20;
/// Between so many rows, other requests get their turn.
const ROWS_AT_ONCE: usize = 500;
/// How many nodes and edges all walks together may be describing. Each takes about 1 KiB.
const ROOM: usize = 200_000;

pub struct Details {
    /// A flow never changes.
    flows: Cache<FlowId, Arc<Flow>, Size>,
    datasets: Cache<Name, Arc<Dataset>, Size>,
    /// All of `datasets` hold at this revision.
    checked: RwLock<Revision>,
    room: Semaphore,
}

pub struct Flow {
    pub job: JobName,
    pub body: IndexedBody,
}

pub struct Dataset {
    pub summary: AssetSummary,
    valid_from: Revision,
    /// By column.
    comments: HashMap<Name, Name>,
}

/// The part of a stored definition that is needed here.
#[derive(Default, Deserialize)]
struct Definition {
    #[serde(default)]
    columns: Vec<Column>,
}

#[derive(Deserialize)]
struct Column {
    name: Name,
    comment: Option<Name>,
}

#[derive(Clone)]
struct Size;

impl Weighter<FlowId, Arc<Flow>> for Size {
    fn weight(&self, _: &FlowId, flow: &Arc<Flow>) -> u64 {
        (200 + flow.body.size()) as u64
    }
}

impl Weighter<Name, Arc<Dataset>> for Size {
    fn weight(&self, _: &Name, dataset: &Arc<Dataset>) -> u64 {
        let text: usize = dataset.comments.values().map(|comment| comment.len()).sum();
        (500 + dataset.comments.capacity() * size_of::<(Name, Name)>() + text) as u64
    }
}

impl Default for Details {
    fn default() -> Self {
        Self {
            flows: Cache::with_weighter(4096, CACHE_BYTES, Size),
            datasets: Cache::with_weighter(4096, CACHE_BYTES, Size),
            checked: RwLock::default(),
            room: Semaphore::new(ROOM),
        }
    }
}

impl Details {
    /// Waits until so many more nodes and edges may be described.
    pub async fn room_for(&self, size: usize) -> Result<SemaphorePermit<'_>> {
        let permit = self.room.acquire_many(size.min(ROOM) as u32).await;
        permit.map_err(Error::internal)
    }
}

impl Dataset {
    pub fn read(row: &AssetRow) -> Result<Self> {
        let definition = row.definition.as_deref().map(blob::decode::<Definition>);
        let columns = definition.transpose()?.unwrap_or_default().columns;
        let mut comments = HashMap::with_capacity(columns.len());
        comments.extend(
            columns
                .into_iter()
                .filter_map(|column| Some((column.name, column.comment?))),
        );
        Ok(Self {
            summary: row.summary(),
            valid_from: row.valid_from,
            comments,
        })
    }

    pub fn comment_of(&self, name: &str) -> Option<String> {
        self.comments
            .get(name)
            .map(|comment| comment.as_str().into())
    }
}

impl Service {
    pub(super) async fn flow_details(
        &self,
        ids: Vec<FlowId>,
    ) -> Result<HashMap<FlowId, Arc<Flow>>> {
        let (cache, mut found, mut missing) = (&self.details.flows, HashMap::default(), Vec::new());
        for id in ids {
            match cache.get(&id) {
                Some(flow) => drop(found.insert(id, flow)),
                None => missing.push(id),
            }
        }
        for ids in missing.chunks(ROWS_AT_ONCE) {
            for row in flows::details(&mut self.store.read(), ids).await? {
                let (job, body) = (row.job, IndexedBody::new(&blob::decompress(&row.body)?)?);
                let flow = Arc::new(Flow { job, body });
                cache.insert(row.id, flow.clone());
                found.insert(row.id, flow);
            }
        }
        Ok(found)
    }

    pub(super) async fn dataset_details(
        &self,
        names: Vec<Name>,
        revision: Revision,
    ) -> Result<HashMap<Name, Arc<Dataset>>> {
        self.evict_changed_datasets().await?;
        let (cache, mut found, mut missing) =
            (&self.details.datasets, HashMap::default(), Vec::new());
        for name in names {
            match cache.get(&name).filter(|held| held.valid_from <= revision) {
                Some(dataset) => drop(found.insert(name, dataset)),
                None => missing.push(name.to_string()),
            }
        }
        for names in missing.chunks(ROWS_AT_ONCE) {
            for row in assets::by_name(&mut self.store.read(), names, revision).await? {
                let (name, dataset) = (Name::from(&row.name), Arc::new(Dataset::read(&row)?));
                // Under the lock, no eviction comes between the test and the insertion.
                let checked = self.details.checked.read();
                if *checked <= revision {
                    cache.insert(name.clone(), dataset.clone());
                }
                found.insert(name, dataset);
            }
        }
        Ok(found)
    }

    async fn evict_changed_datasets(&self) -> Result<()> {
        let latest = self.projections.progress().catalog;
        let since = *self.details.checked.read();
        if since < latest {
            let changed = assets::closed_names(&mut self.store.read(), since, latest).await?;
            let mut checked = self.details.checked.write();
            for name in changed {
                self.details.datasets.remove(name.as_str());
            }
            *checked = latest.max(*checked);
        }
        Ok(())
    }
}
