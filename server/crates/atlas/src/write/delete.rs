//! Deletion, which only marks an entity, and purging, which removes it.

use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::record::Record;
use crate::view::{Reach, View, is_glossary_type};

impl View<'_> {
    /// Deletes it with its parts. Our glossary keeps nothing that is deleted.
    pub(crate) fn delete(&mut self, record: &Arc<Record>) -> Result<()> {
        if record.is_derived {
            let name = record.display_text();
            refuse!(
                CONFLICT,
                "{name} comes from a job or a catalog, and lasts as long as they name it"
            );
        }
        let mut doomed = self.parts(record)?;
        doomed.insert(0, record.clone());
        for one in doomed
            .into_iter()
            .filter(|one| !one.is_deleted && !one.is_derived)
        {
            if one.type_name == crate::view::TERM
                && !self.active(&one, "assignedEntities")?.is_empty()
            {
                refuse!(
                    TERM_IN_USE,
                    "the term {} is still assigned to entities",
                    one.display_text()
                );
            }
            let is_of_glossary = is_glossary_type(&one.type_name);
            self.changes.is_curation |= is_of_glossary;
            match is_of_glossary {
                true => self.erase(&one)?,
                false => self.edit(&one.guid, |one| one.is_deleted = true)?,
            }
        }
        Ok(())
    }

    /// Removes it for good with its parts, if it is deleted.
    pub(crate) fn purge(&mut self, record: &Arc<Record>) -> Result<()> {
        if record.is_deleted {
            let parts = self
                .parts(record)?
                .into_iter()
                .filter(|part| part.is_deleted);
            for one in [record.clone()].into_iter().chain(parts) {
                self.erase(&one)?;
            }
        }
        Ok(())
    }

    pub(crate) fn erase(&mut self, record: &Record) -> Result<()> {
        for link in self.links_of(&record.guid, Reach::Structure)? {
            self.links.remove(&link);
        }
        self.remove(&record.guid);
        Ok(())
    }

    /// Deletes the parts that this request has taken from their owner and given to no other.
    pub(super) fn delete_orphans(&mut self) -> Result<()> {
        let owner_of = |view: &Self, link_type: &str| view.types.link(link_type)?.owner;
        let mut cut = Vec::new();
        for (key, old) in self.links.before.iter().filter(|_| !self.is_import()) {
            let is_cut = old.is_some() && self.links.get(key).is_none_or(|link| link.is_deleted);
            cut.extend(
                owner_of(self, &key.0)
                    .filter(|_| is_cut)
                    .map(|owner| key.1[1 - owner].clone()),
            );
        }
        cut.sort();
        self.load_links(&cut, Reach::Structure)?;
        for guid in cut {
            let mut links = self
                .links
                .at(&guid)
                .into_iter()
                .filter(|link| !link.is_deleted);
            let is_owned = links.any(|link| {
                owner_of(self, &link.type_name).is_some_and(|side| link.ends[1 - side] == guid)
            });
            if let Some(part) = self
                .cached(&guid)
                .filter(|part| !is_owned && !part.is_derived)
            {
                self.delete(&part)?;
            }
        }
        Ok(())
    }
}
