//! Which entity a write is about, and which asset that is.

use std::sync::Arc;

use catchment_model::{Dataset, DatasetKind, Name};
use foldhash::HashSet;

use crate::error::{Result, refuse};
use crate::guid::{self, Guid};
use crate::naming::{self, Family};
use crate::record::{Anchor, QUALIFIED_NAME, Record};
use crate::source::Links;
use crate::types::Type;
use crate::view::View;

impl View<'_> {
    /// Loads in a few queries all that [`Self::identify`] will look at. Returns the derived
    /// entities among it to which something stored refers.
    pub(super) fn load_candidates(&mut self, given: &[&Record]) -> Result<HashSet<Guid>> {
        self.load(
            given
                .iter()
                .map(|one| &one.guid)
                .filter(|guid| !guid::is_placeholder(guid)),
        )?;
        let keys = Vec::from_iter(given.iter().flat_map(|one| one.keys(&self.type_of(one))));
        self.load_keys(keys)?;
        let anchors = given
            .iter()
            .map(|one| self.plain_anchor(one, &self.type_of(one)));
        let anchors = anchors.collect::<Result<Vec<_>>>()?;
        let homes = crate::view::distinct(anchors.iter().flatten().map(Anchor::home));
        self.load_homes(&homes)?;
        homes.iter().for_each(|home| self.derive_columns(home));
        if given
            .iter()
            .any(|one| crate::view::is_glossary_type(&one.type_name))
        {
            self.load_glossary()?;
        }
        if given.iter().any(|one| self.may_be_schema(&one.type_name)) {
            self.load_schemas()?;
        }
        let mut in_use = HashSet::from_iter(self.overlays.keys().cloned());
        if self.is_import() {
            let links = self.source.links(Links::At(&self.derived_guids()))?;
            in_use.extend(links.into_iter().flat_map(|link| link.ends));
        }
        Ok(in_use)
    }

    /// The entity that `given` names by its GUID, by a unique attribute, or as the same asset.
    pub(super) fn identify(
        &mut self,
        given: &Record,
        of: &Type,
        in_use: &HashSet<Guid>,
    ) -> Result<Option<Arc<Record>>> {
        if !guid::is_placeholder(&given.guid)
            && let Some(found) = self.cached(&given.guid)
        {
            if !self.sees(&found)? {
                refuse!(GUID_NOT_FOUND, "no entity has the GUID {}", given.guid);
            }
            if found.type_name != given.type_name {
                refuse!(
                    WRONG_TYPE,
                    "{} is a {}, not a {}",
                    found.guid,
                    found.type_name,
                    given.type_name
                );
            }
            return Ok(Some(found));
        }
        if given.is_deleted {
            return Ok(None);
        }
        let mut candidates = self.namesakes(given, of);
        if candidates.is_empty()
            && let Some(anchor) = self.anchor_for(given, of)?
        {
            // A table that comes back, or that our own jobs know under another cluster's name.
            let name = naming::unique_name(given, of);
            let is_back = |one: &Record| one.is_deleted && naming::unique_name(one, of) == name;
            self.derive_columns(&anchor.home());
            candidates = self.holders(&anchor.home(), &anchor.column);
            candidates.retain(|one| one.is_derived || is_back(one) && !self.is_import());
        }
        // An import keeps its GUIDs where it can, and keeps apart what Atlas kept apart.
        let yields = |one: &Record| match one.is_derived {
            true => !in_use.contains(&one.guid),
            false => self.before.contains_key(&one.guid),
        };
        let mut fitting = candidates
            .into_iter()
            .filter(|one| one.type_name == given.type_name);
        Ok(fitting.find(|one| !self.is_import() || !yields(one)))
    }

    /// The active entities of its very type that share a unique attribute with it.
    pub(super) fn namesakes(&self, record: &Record, of: &Type) -> Vec<Arc<Record>> {
        let unique = of
            .unique_attributes()
            .filter_map(|name| record.attributes.get_key_value(name));
        let found = unique.flat_map(|(name, value)| self.with_key(&record.type_name, name, value));
        found
            .filter(|one| one.type_name == record.type_name)
            .collect()
    }

    fn plain_anchor(&self, record: &Record, of: &Type) -> Result<Option<Anchor>> {
        let cluster = record
            .text(QUALIFIED_NAME)
            .map(|name| naming::split(name).1);
        let source = cluster
            .map(|name| self.source.source_named(name))
            .transpose()?;
        Ok(naming::anchor_of(record, of, source.flatten()))
    }

    /// A table whose name another cluster's table holds goes to a source named for its own.
    pub(super) fn anchor_for(&mut self, record: &Record, of: &Type) -> Result<Option<Anchor>> {
        let Some(mut anchor) = self.plain_anchor(record, of)? else {
            return Ok(None);
        };
        self.load_homes(&[anchor.home()])?;
        let cluster = |one: &Record| {
            Name::from(naming::split(one.text(QUALIFIED_NAME).unwrap_or_default()).1)
        };
        let is_rival = |one: &Arc<Record>| {
            !one.is_derived
                && !one.is_deleted
                && one.guid != record.guid
                && Family::of_table(&self.type_of(one)).is_some()
                && cluster(one) != cluster(record)
        };
        if anchor.dataset.kind == DatasetKind::Table
            && self.holders(&anchor.home(), &None).iter().any(is_rival)
        {
            anchor.dataset = Dataset {
                source: naming::source_name(&cluster(record)),
                ..anchor.dataset
            };
            self.load_homes(&[anchor.home()])?;
        }
        Ok(Some(anchor))
    }
}
