//! Which tables keep their rows under a path. It is only built once a statement names a path.

use catchment_model::{Dataset, Name};
use foldhash::HashMap;

use crate::api::Revision;
use crate::error::Result;
use crate::service::Service;
use crate::store::assets::{self, AssetRow};

const ASSETS_AT_ONCE: usize = 2000;

#[derive(Default)]
pub struct Locations(tokio::sync::Mutex<Known>);

#[derive(Default)]
struct Known {
    revision: Revision,
    /// The folder and the name of each table, by its id.
    tables: HashMap<i64, (Name, Dataset)>,
}

impl Service {
    /// The tables whose location is exactly this folder.
    pub(in crate::service) async fn tables_at(&self, path: &str) -> Result<Vec<Dataset>> {
        let around = self.tables_around(path).await?.into_iter();
        Ok(around
            .filter(|(folder, _)| folder == path)
            .map(|(_, table)| table)
            .collect())
    }

    /// The tables whose folder is the path, holds it or lies in it, each with its folder.
    pub(in crate::service) async fn tables_around(
        &self,
        path: &str,
    ) -> Result<Vec<(Name, Dataset)>> {
        let known = &mut *self.access.locations.0.lock().await;
        let revision = self.projections.progress().catalog;
        if known.revision < revision {
            for id in assets::closed(&mut self.store.read(), known.revision, revision).await? {
                known.tables.remove(&id);
            }
            let add = |asset: AssetRow| {
                if let Some(table) = asset.definition()?
                    && let Some(location) = &table.location
                {
                    known
                        .tables
                        .insert(asset.id, (Dataset::path(location).name, table.dataset));
                }
                Ok(())
            };
            self.each_asset(known.revision, revision, add).await?;
            known.revision = revision;
        }
        let overlaps = |(folder, _): &&(Name, Dataset)| holds(folder, path) || holds(path, folder);
        let mut tables: Vec<_> = known.tables.values().filter(overlaps).cloned().collect();
        tables.sort();
        Ok(tables)
    }

    /// Visits the assets that held at `revision` and not yet at `since`.
    pub(super) async fn each_asset(
        &self,
        since: Revision,
        revision: Revision,
        mut visit: impl FnMut(AssetRow) -> Result<()>,
    ) -> Result<()> {
        let (mut db, mut after) = (self.store.read(), (since, i64::MAX));
        loop {
            let page = assets::opened_after(&mut db, after, revision, ASSETS_AT_ONCE).await?;
            let Some(last) = page.last() else {
                return Ok(());
            };
            after = (last.valid_from, last.id);
            page.into_iter().try_for_each(&mut visit)?;
        }
    }
}

fn holds(folder: &str, path: &str) -> bool {
    let rest = path.strip_prefix(folder.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
