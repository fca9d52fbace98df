//! Goes through all entities of some types, a page at a time, in an order that is always the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use catchment_model::Name;

use super::{View, is_glossary_type};
use crate::error::Result;
use crate::guid::Guid;
use crate::naming::{DERIVED_COLUMNS, DERIVED_DATASETS, FAMILIES};
use crate::record::{Record, guids_of};
use crate::source::{Assets, Records, Sieve};

const RECORDS_PER_PAGE: usize = 2000;
const ASSETS_PER_PAGE: usize = 100;
/// A view that has written nothing lets go of its entities beyond this many.
const MAX_CACHED: usize = 50_000;

impl View<'_> {
    /// `visit` returns whether to go on.
    pub(crate) fn scan(
        &mut self,
        types: &BTreeSet<Name>,
        visit: impl FnMut(&mut Self, Vec<Arc<Record>>) -> Result<bool>,
    ) -> Result<()> {
        self.sift(types, Sieve::default(), visit)
    }

    /// The same, but it may pass over the entities that are derived from what the sieve holds back.
    pub(crate) fn sift(
        &mut self,
        types: &BTreeSet<Name>,
        mut sieve: Sieve,
        mut visit: impl FnMut(&mut Self, Vec<Arc<Record>>) -> Result<bool>,
    ) -> Result<()> {
        let mut offer = |view: &mut Self, guids: Vec<Guid>, derived: bool| {
            let mut page = Vec::from_iter(guids.iter().filter_map(|guid| view.cached(guid)));
            page.retain(|one| one.is_derived == derived && types.contains(&one.type_name));
            let goes_on = visit(view, page)?;
            view.shed();
            Ok::<_, crate::Error>(goes_on)
        };
        let wants = |names: &[&str]| names.iter().any(|name| types.contains(*name));
        if types.iter().any(|name| is_glossary_type(name)) {
            let guids = self.load_glossary()?;
            if !offer(self, guids, false)? {
                return Ok(());
            }
        }
        for type_name in types.iter().filter(|name| !is_glossary_type(name)) {
            let mut after = Guid::default();
            loop {
                let page = self.admit(Records::Page {
                    type_name,
                    after: &after,
                    size: RECORDS_PER_PAGE,
                })?;
                let last = page.get(RECORDS_PER_PAGE - 1).cloned();
                if !offer(self, page, false)? {
                    return Ok(());
                }
                let Some(last) = last else { break };
                after = last;
            }
        }
        if wants(&FAMILIES.map(|family| family.db)) {
            let homes = self.load_schemas()?;
            let schemas = homes.iter().filter_map(|home| self.holder(home, &None));
            let guids = schemas.map(|schema| schema.guid.clone()).collect();
            if !offer(self, guids, true)? {
                return Ok(());
            }
        }
        let (columns, processes) = (
            wants(&DERIVED_COLUMNS),
            wants(&["hive_process", "hive_column_lineage"]),
        );
        sieve.or_in_flows = processes;
        let mut after =
            Some(Name::default()).filter(|_| columns || processes || wants(&DERIVED_DATASETS));
        while let Some(name) = after {
            let page = Assets::Page {
                after: &name,
                sieve,
                size: ASSETS_PER_PAGE,
            };
            let homes = if columns {
                self.load_assets(page)?
            } else {
                self.load_unreported(page)?
            };
            let mut guids = Vec::new();
            for home in &homes {
                guids.extend(self.holder(home, &None).map(|one| one.guid.clone()));
                if columns {
                    guids.extend(self.columns_at(home));
                }
            }
            if processes {
                // Those that an earlier page derived in passing must be met again.
                homes
                    .iter()
                    .for_each(|home| self.homes.entry(home.clone()).or_default().inflows = None);
                guids.extend(self.load_inflows(&homes)?);
            }
            let goes_on = offer(self, guids, true)?;
            after = homes.get(ASSETS_PER_PAGE - 1).cloned().filter(|_| goes_on);
        }
        Ok(())
    }

    /// The entities on which one of these classifications was set, and perhaps others.
    pub(crate) fn classified(&mut self, tags: &BTreeSet<Name>) -> Result<Vec<Guid>> {
        let mut guids = self.admit(Records::Classified)?;
        guids.extend(guids_of(&self.all_at(&self.source.tagged(tags))?));
        guids.extend(self.load_glossary()?);
        self.load(&guids)?;
        let has_one = |one: Arc<Record>| {
            one.classifications
                .iter()
                .any(|c| tags.contains(&c.type_name))
        };
        guids.retain(|guid| self.cached(guid).is_some_and(has_one));
        Ok(guids)
    }

    fn columns_at(&mut self, home: &str) -> Vec<Guid> {
        self.derive_columns(home);
        let asset = self.asset_at(home);
        let columns = asset
            .iter()
            .flat_map(|asset| &asset.definition)
            .flat_map(|table| &table.columns);
        let holders = columns.filter_map(|column| self.holder(home, &Some(column.name.clone())));
        holders.map(|one| one.guid.clone()).collect()
    }

    pub(crate) fn shed(&mut self) {
        let is_reading =
            self.before.is_empty() && self.links.before.is_empty() && self.changes.is_empty();
        if is_reading && self.entities.len() > MAX_CACHED {
            *self = Self::new(self.source, self.types.clone(), &self.user, self.now);
        }
    }
}
