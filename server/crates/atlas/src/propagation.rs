//! Which classifications reach an entity, as Atlas tells it: each with the entity that it came from.

use std::collections::BTreeMap;
use std::sync::Arc;

use catchment_model::Name;
use foldhash::{HashMap, HashSet};

use crate::error::Result;
use crate::guid::Guid;
use crate::record::{Classification, Link, OUTPUTS, Record, guids_of, status};
use crate::types::Propagation;
use crate::view::{Reach, View};

impl View<'_> {
    pub(crate) fn propagation(&self, link: &Link) -> Propagation {
        let of_type = || Some(self.types.link(&link.type_name)?.propagation);
        link.propagation.or_else(of_type).unwrap_or_default()
    }

    /// The links over which classifications come to an entity, or else leave it, each with its
    /// other end. Needs the entity's links to be loaded.
    pub(crate) fn channels(&self, guid: &Guid, inwards: bool) -> Vec<(Arc<Link>, Guid)> {
        let mut channels = Vec::new();
        for link in self
            .links
            .at(guid)
            .into_iter()
            .filter(|link| !link.is_deleted)
        {
            let flow = self.propagation(&link);
            for side in (0..2).filter(|&side| link.ends[side] == *guid) {
                if flow.leaves(if inwards { 1 - side } else { side }) {
                    channels.push((link.clone(), link.ends[1 - side].clone()));
                }
            }
        }
        channels
    }

    /// These entities, and all that classifications can come to them from, or else go on to.
    /// It goes on only from the entities that `passes`.
    pub(crate) fn spread(
        &mut self,
        start: &[Guid],
        inwards: bool,
        passes: impl Fn(&Record) -> bool,
    ) -> Result<Vec<Guid>> {
        let mut seen = HashSet::default();
        let mut reached =
            Vec::from_iter(start.iter().filter(|g| seen.insert((*g).clone())).cloned());
        let mut level = reached.clone();
        while !level.is_empty() {
            match inwards {
                true => self.load_inward_links(&level)?,
                false => self.load_links(&level, Reach::All)?,
            }
            let next = level.iter().flat_map(|guid| self.channels(guid, inwards));
            level = next
                .map(|channel| channel.1)
                .filter(|guid| seen.insert(guid.clone()))
                .collect();
            self.load(&level)?;
            reached.extend(level.iter().cloned());
            // Nothing flows into a term, and its links may be very many.
            let is_source = |one: &Record| inwards && one.type_name == crate::view::TERM;
            level.retain(|guid| {
                self.cached(guid)
                    .is_some_and(|one| passes(&one) && !is_source(&one))
            });
        }
        Ok(reached)
    }

    /// Loads in a few queries what [`Self::classifications`] needs for many entities.
    pub(crate) fn prepare(&mut self, records: &[Arc<Record>]) -> Result<()> {
        let guids = guids_of(records);
        match self.types.has_classifications() {
            true => self.spread(&guids, true, |_| true).map(drop),
            false => self.load_links(&guids, Reach::Structure),
        }
    }

    /// Its own, and then those that reach it. Each names its origin.
    pub(crate) fn classifications(&mut self, record: &Record) -> Result<Vec<Classification>> {
        let mut found = BTreeMap::new();
        let mut add = |one: &Classification, holder: &Record| {
            let (name, origin) = one.identity(&holder.guid);
            let shown = Classification {
                entity_guid: Some(origin.clone()),
                entity_status: one
                    .entity_status
                    .clone()
                    .or(Some(status(holder.is_deleted).into())),
                propagate: Some(one.propagates()),
                remove_propagations_on_entity_delete: Some(one.ends_with_deletion()),
                is_relayed: false,
                ..one.clone()
            };
            found
                .entry((origin != record.guid, name, origin))
                .or_insert(shown);
        };
        record
            .classifications
            .iter()
            .filter(|one| !one.is_relayed)
            .for_each(|one| add(one, record));
        if self.types.has_classifications() {
            let upstream = self.spread(std::slice::from_ref(&record.guid), true, |_| true)?;
            let mut downhill = None;
            for holder in upstream[1..].iter().filter_map(|guid| self.cached(guid)) {
                for one in holder
                    .classifications
                    .iter()
                    .filter(|one| one.propagates() && !one.is_relayed)
                {
                    let downhill = downhill.get_or_insert_with(|| self.downhill(&upstream));
                    if self.arrives(one, &holder, &record.guid, downhill) {
                        add(one, &holder);
                    }
                }
            }
        }
        Ok(found.into_values().collect())
    }

    /// Those that the caller may know of. A hidden origin is not named.
    pub(crate) fn shown_classifications(&mut self, record: &Record) -> Result<Vec<Classification>> {
        let mut all = self.classifications(record)?;
        if self.source.sees(None) {
            return Ok(all);
        }
        for one in &mut all {
            if let Some(origin) = self.find(&one.identity(&record.guid).1)?
                && !self.sees(&origin)?
            {
                one.entity_guid = None;
            }
        }
        Ok(all)
    }

    /// The channels that lead into these entities, by where they begin.
    fn downhill(&self, entities: &[Guid]) -> HashMap<Guid, Vec<(Arc<Link>, Guid)>> {
        let mut channels: HashMap<Guid, Vec<_>> = HashMap::default();
        for to in entities {
            for (link, from) in self.channels(to, true) {
                channels.entry(from).or_default().push((link, to.clone()));
            }
        }
        channels
    }

    /// Whether any path is open to it.
    fn arrives(
        &self,
        classification: &Classification,
        holder: &Arc<Record>,
        target: &Guid,
        downhill: &HashMap<Guid, Vec<(Arc<Link>, Guid)>>,
    ) -> bool {
        let identity: (Name, Guid) = classification.identity(&holder.guid);
        let (mut waiting, mut seen) = (vec![holder.clone()], HashSet::default());
        while let Some(from) = waiting.pop() {
            if from.is_deleted && classification.ends_with_deletion() {
                continue;
            }
            if from.guid == *target {
                return true;
            }
            for (link, to) in downhill.get(&from.guid).into_iter().flatten() {
                let Some(to) = self
                    .cached(to)
                    .filter(|_| !link.blocked.contains(&identity))
                else {
                    continue;
                };
                // Across our own lineage, our own rules say what a column inherits.
                let column = to.live_asset().filter(|asset| asset.column.is_some());
                let column = column.filter(|_| link.is_derived && link.type_name == OUTPUTS);
                let is_stopped = self.before.is_empty()
                    && column.is_some_and(|column| !self.source.carries(column, &identity.0));
                // An export has said which deleted entities had one whose origin it lacks.
                let is_past = classification.entity_guid.is_some() && to.is_deleted;
                if !is_stopped && !is_past && seen.insert(to.guid.clone()) {
                    waiting.push(to);
                }
            }
        }
        false
    }
}
