//! Our tags stand on assets, and Atlas's also on processes and on what is deleted. The first asset
//! that such a classification reaches gets a copy, from which our own propagation goes on.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::guid::Guid;
use crate::record::{Classification, Record};
use crate::view::{TERM, View};

/// A term's tags reach its assets by our own rules.
fn is_outside(record: &Record) -> bool {
    record.live_asset().is_none() && record.type_name != TERM
}

impl View<'_> {
    pub(super) fn relay(&mut self) -> Result<()> {
        if !self.types.has_classifications() {
            return Ok(());
        }
        let mut start = Vec::new();
        for guid in &self.written {
            let (old, new) = (self.before[guid].clone(), self.cached(guid));
            let states = [&old, &new].map(|one| {
                one.as_ref()
                    .map(|one| (one.is_deleted, &one.classifications))
            });
            let matters = [&old, &new].into_iter().flatten().any(|one| {
                one.live_asset().is_none() && (old.is_some() || !one.classifications.is_empty())
            });
            start.extend((matters && states[0] != states[1]).then(|| guid.clone()));
        }
        let changed = start.clone();
        for (key, old) in &self.links.before {
            for link in old.iter().cloned().chain(self.links.get(key)) {
                let flow = self.propagation(&link);
                let receivers = (0..2).filter(|side| flow.leaves(1 - side));
                start.extend(receivers.map(|side| link.ends[side].clone()));
            }
        }
        self.load(&start)?;
        let outside = |guid: &&Guid| {
            self.cached(guid)
                .is_some_and(|one| one.live_asset().is_none())
        };
        let passing = Vec::from_iter(start.iter().filter(outside).cloned().chain(changed));
        start.extend(self.spread(&passing, false, is_outside)?);
        let mut assets = crate::view::distinct(start);
        assets.retain(|guid| {
            self.cached(guid)
                .is_some_and(|one| one.live_asset().is_some())
        });
        self.spread(&assets, true, is_outside)?;
        assets.iter().try_for_each(|guid| self.relay_to(guid))
    }

    fn relay_to(&mut self, guid: &Guid) -> Result<()> {
        let near = self.spread(std::slice::from_ref(guid), true, is_outside)?;
        let near = near
            .iter()
            .filter_map(|guid| self.cached(guid))
            .filter(|one| is_outside(one));
        let mut offered = BTreeSet::new();
        for holder in near {
            // A table that was dropped here has kept its tags in our own model.
            let is_kept = |tag: &str| {
                holder
                    .asset()
                    .is_some_and(|asset| self.source.carries(asset, tag))
            };
            let lost = holder
                .classifications
                .iter()
                .filter(|one| !is_kept(&one.type_name));
            offered.extend(lost.map(|one| one.identity(&holder.guid)));
        }
        let Some(record) = self.cached(guid) else {
            return Ok(());
        };
        let mut copies = Vec::new();
        if !offered.is_empty() {
            copies = self.classifications(&record)?;
            copies.retain(|one| offered.contains(&one.identity(guid)));
        }
        self.edit(guid, |record| {
            let all = &mut record.classifications;
            all.retain(|one| !one.is_relayed);
            copies.retain(|copy| {
                all.iter()
                    .all(|one| one.identity(guid) != copy.identity(guid))
            });
            all.extend(copies.into_iter().map(|copy| Classification {
                is_relayed: true,
                ..copy
            }));
        })
    }
}
