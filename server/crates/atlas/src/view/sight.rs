//! What of a view its caller may see.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Reach, Related, SAVED_SEARCH, View};
use crate::error::{Code, Result, refuse};
use crate::record::{Record, is_lineage};
use crate::wire::Reference;

/// The attributes that hold SQL, which may name any table.
const QUERIES: [&str; 8] = [
    "queryText",
    "recentQueries",
    "queryPlan",
    "viewOriginalText",
    "viewExpandedText",
    "expression",
    "details",
    "sparkPlanDescription",
];

impl View<'_> {
    /// One that the caller may see.
    pub(crate) fn get(&mut self, guid: &str) -> Result<Arc<Record>> {
        match self.find(&guid.into())? {
            Some(found) if self.sees(&found)? => Ok(found),
            _ => Err(Code::GUID_NOT_FOUND.because(format!("no entity has the GUID {guid}"))),
        }
    }

    pub(crate) fn resolve_visible(&mut self, reference: &Reference) -> Result<Option<Arc<Record>>> {
        match self.resolve(reference)? {
            Some(found) if self.sees(&found)? => Ok(Some(found)),
            _ => Ok(None),
        }
    }

    /// As [`Self::get`], by its GUID or by a unique attribute.
    pub(crate) fn get_referred(&mut self, reference: &Reference) -> Result<Arc<Record>> {
        match self.resolve_visible(reference)? {
            Some(found) => Ok(found),
            None => self.get(&reference.guid),
        }
    }

    pub(crate) fn visible(&mut self, record: &Record, attribute: &str) -> Result<Vec<Related>> {
        let mut shown = Vec::new();
        for related in self.related(record, attribute)? {
            if self.sees(&related.entity)? {
                shown.push(related);
            }
        }
        Ok(shown)
    }

    /// Those of [`Self::visible`] that are active.
    pub(crate) fn members(&mut self, record: &Record, attribute: &str) -> Result<Vec<Related>> {
        Ok(self
            .visible(record, attribute)?
            .into_iter()
            .filter(Related::is_active)
            .collect())
    }

    /// Something that is no asset is hidden with its owner, and a process with any of its datasets.
    pub(crate) fn sees(&mut self, record: &Record) -> Result<bool> {
        if record.type_name == SAVED_SEARCH {
            return Ok(record.text("ownerName") == Some(&self.user));
        }
        if self.source.sees(None) {
            return Ok(true);
        }
        let (mut waiting, mut seen) = (vec![record.guid.clone()], HashSet::default());
        while let Some(guid) = waiting.pop() {
            let Some(record) = self.find(&guid)?.filter(|_| seen.insert(guid.clone())) else {
                continue;
            };
            match record.asset() {
                Some(asset) if !self.source.sees(Some(&asset.name())) => return Ok(false),
                Some(_) => {}
                None => {
                    for link in self.links_of(&guid, Reach::Structure)? {
                        let side = usize::from(link.ends[0] != guid);
                        let owner = self.types.link(&link.type_name).and_then(|of| of.owner);
                        let is_storage = link.type_name == "spark_table_storagedesc";
                        if owner == Some(1 - side) || is_lineage(&link.type_name) || is_storage {
                            waiting.push(link.ends[1 - side].clone());
                        }
                    }
                }
            }
        }
        Ok(true)
    }

    pub(crate) fn refuse_hidden_parts(&mut self, record: &Arc<Record>) -> Result<()> {
        for part in self.parts(record)? {
            if !part.is_deleted && !self.sees(&part)? {
                refuse!(
                    FORBIDDEN,
                    "{} has parts that are hidden from you",
                    record.guid
                );
            }
        }
        Ok(())
    }

    /// Reported SQL is not shown to a caller from whom anything is hidden.
    pub(crate) fn withholds(&self, record: &Record, attribute: &str) -> bool {
        !self.source.sees(None) && !record.is_derived && QUERIES.contains(&attribute)
    }
}
