//! Making and removing the links that an entity's attributes name.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Assigned, Mode};
use crate::error::{Code, Result};
use crate::guid::{self, Guid};
use crate::json::Object;
use crate::record::{self, ASSIGNMENT, Link, Record, is_lineage};
use crate::types::{Category, End};
use crate::view::{View, is_glossary_link};
use crate::wire::Reference;

/// The order of a link that no list has placed, which comes last.
pub const UNPLACED: usize = 1 << 30;

/// What a request says that one attribute leads to.
pub struct Wanted {
    pub name: String,
    pub references: Vec<Reference>,
    pub owns: bool,
}

impl Wanted {
    /// An attribute may also be given among the plain ones, where it says less but is in order.
    pub fn merge(&mut self, plain: Vec<Reference>) {
        let order: HashMap<Guid, usize> =
            plain.iter().map(|one| one.guid.clone()).zip(0..).collect();
        match self.references.is_empty() {
            true => self.references = plain,
            false => self
                .references
                .sort_by_key(|one| order.get(&one.guid).copied().unwrap_or(usize::MAX)),
        }
    }
}

impl View<'_> {
    pub(super) fn load_targets(
        &mut self,
        links: &[(Guid, Wanted)],
        assigned: &Assigned,
    ) -> Result<()> {
        let references = links.iter().flat_map(|one| &one.1.references);
        let outside = Vec::from_iter(references.filter(|one| !assigned.contains_key(&one.guid)));
        self.load(
            outside
                .iter()
                .map(|one| &one.guid)
                .filter(|guid| !guid::is_placeholder(guid)),
        )?;
        let names = outside.iter().flat_map(|one| &one.unique_attributes);
        self.load_keys(names.map(|(name, value)| record::key(name, value)))
    }

    /// Makes an attribute lead to these entities and no others. An import only adds.
    pub(super) fn set_links(
        &mut self,
        guid: &Guid,
        wanted: Wanted,
        assigned: &Assigned,
        mode: Mode,
    ) -> Result<()> {
        let Some(record) = self.cached(guid) else {
            return Ok(());
        };
        let Wanted {
            name, references, ..
        } = wanted;
        let of = self.type_of(&record);
        let ends = &of.ends[&name];
        if references.len() > 1 && !ends[0].is_many {
            let error =
                Code::INVALID_ENTITY.because(format!("{}.{name} holds one entity", of.def.name));
            return self.complain("references that don't fit their type", error);
        }
        if references.is_empty() && self.is_import() {
            return Ok(());
        }
        let existing = self.related(&record, &name)?.into_iter();
        // A client that sends back what it has read has left out what is hidden from it.
        let may_have_read = !mode.is_hook && self.sees(&record)?;
        let mut old: HashMap<Guid, _> = HashMap::default();
        for one in existing.rev() {
            if !old.contains_key(&one.entity.guid) || !one.link.is_deleted {
                old.insert(one.entity.guid.clone(), one);
            }
        }
        let (mut kept, mut is_changed) = (BTreeSet::new(), false);
        for (order, reference) in references.into_iter().enumerate() {
            let Some(target) = self.target(&reference, assigned, mode)? else {
                continue;
            };
            let fitting = Vec::from_iter(
                ends.iter()
                    .filter(|end| self.types.is_a(&target.type_name, &end.other_type)),
            );
            let named = fitting
                .iter()
                .find(|end| reference.link_type() == Some(&end.link));
            let Some(end) = named.or(fitting.first()) else {
                let why = format!("{}.{name} can't hold a {}", of.def.name, target.type_name);
                self.complain(
                    "references that don't fit their type",
                    Code::INVALID_REFERENCE.because(why),
                )?;
                continue;
            };
            let known = old.get(&target.guid).map(|one| one.link.clone());
            let mut link = known
                .as_deref()
                .cloned()
                .unwrap_or_else(|| new_link(end, &record, &target));
            if ends[0].is_many && end.orders() && !(link.is_derived && record.is_derived) {
                link.order = order;
            }
            if let Err(error) =
                self.describe_link(&mut link, reference, known.is_none(), [&record, &target])
            {
                self.complain("values that don't fit their type", error)?;
            }
            if kept.insert(target.guid.clone()) && known.as_deref() != Some(&link) {
                self.attach(link)?;
                is_changed = true;
            }
        }
        for (target, one) in old
            .into_iter()
            .filter(|_| !self.is_import())
            .collect::<Vec<_>>()
        {
            // What our own jobs say is not for a client to take back.
            let is_ours = one.link.is_derived && is_lineage(&one.link.type_name);
            let is_left_out = one.is_active() && !kept.contains(&target) && !is_ours;
            if is_left_out && (!may_have_read || self.sees(&one.entity)?) {
                self.detach(&one.link);
                is_changed = true;
            }
        }
        if is_changed && !self.before.contains_key(guid) {
            self.put(Record::clone(&record));
        }
        Ok(())
    }

    fn target(
        &mut self,
        reference: &Reference,
        assigned: &Assigned,
        mode: Mode,
    ) -> Result<Option<Arc<Record>>> {
        let mut found = match assigned.get(&reference.guid) {
            Some(guid) => self.cached(guid),
            None => self.resolve(reference)?,
        };
        if found.is_none() && mode.is_hook {
            found = self.stub(reference)?;
        }
        if found.is_none() {
            let why = format!(
                "the referenced entity {} is not found",
                reference.describe()
            );
            self.complain(
                "references to entities that the export lacks",
                Code::REFERENCE_NOT_FOUND.because(why),
            )?;
        }
        Ok(found)
    }

    /// Takes over what a reference says of the link to it.
    fn describe_link(
        &self,
        link: &mut Link,
        reference: Reference,
        is_new: bool,
        ends: [&Record; 2],
    ) -> Result<()> {
        // A client that sends back what it has read sends its deleted links too.
        let is_gone = reference.relationship_status.as_deref() == Some("DELETED");
        if ends.iter().all(|end| !end.is_deleted)
            && (reference.relationship_status.is_some() || is_new || !self.is_import())
        {
            link.is_deleted = is_gone && (self.is_import() || link.is_deleted);
        }
        if self.is_import() {
            let given = reference
                .relationship_guid
                .filter(|guid| is_new && guid.len() == 36);
            link.guid = given.unwrap_or(link.guid.clone());
            link.propagation = reference.propagate_tags.or(link.propagation);
            link.blocked.extend(reference.blocked_classifications);
        }
        let attributes = reference
            .relationship_attributes
            .map(|given| given.attributes);
        if let Some(attributes) = attributes.filter(|given| !given.is_empty()) {
            link.attributes = self.link_attributes(&link.type_name, attributes)?;
        }
        Ok(())
    }

    pub(crate) fn link_attributes(&self, type_name: &str, given: Object) -> Result<Object> {
        let Some(of) = self.types.of(Category::Relationship, type_name) else {
            return Ok(Object::new());
        };
        self.types
            .check_attributes(of, given)
            .map_err(|why| Code::BAD_REQUEST.because(why))
    }

    /// Writes a link, in place of any other at an end that holds only one.
    pub(crate) fn attach(&mut self, link: Link) -> Result<()> {
        let ends = self.types.link(&link.type_name).map(|of| of.ends.clone());
        let is_placed = self
            .links
            .get(&link.key())
            .is_some_and(|old| !old.is_deleted);
        for (side, def) in ends.iter().flatten().enumerate() {
            let Some(holder) = self
                .cached(&link.ends[side])
                .filter(|_| !is_placed && !link.is_deleted)
            else {
                continue;
            };
            let of = self.type_of(&holder);
            if of.ends.get(&def.name).is_some_and(|ends| !ends[0].is_many) {
                for rival in self.related(&holder, &def.name)? {
                    // An export may still show the link to what was dropped and made again.
                    let is_replaced =
                        !self.is_import() || rival.is_active() && self.is_active(&link);
                    if !rival.link.is_deleted && is_replaced {
                        self.detach(&rival.link);
                    }
                }
            }
        }
        self.note_curation(&link);
        self.links.put(link);
        Ok(())
    }

    fn is_active(&self, link: &Link) -> bool {
        link.ends
            .iter()
            .all(|end| self.cached(end).is_some_and(|end| !end.is_deleted))
    }

    pub(crate) fn detach(&mut self, link: &Link) {
        self.note_curation(link);
        match link.is_derived || link.type_name == ASSIGNMENT || is_glossary_link(&link.type_name) {
            true => self.links.remove(link),
            false => self.links.put(Link {
                is_deleted: true,
                ..link.clone()
            }),
        }
    }

    fn note_curation(&mut self, link: &Link) {
        self.changes.is_curation |= link.type_name.starts_with("AtlasGlossary");
    }
}

fn new_link(end: &End, from: &Record, to: &Record) -> Link {
    let mut ends = [from.guid.clone(), to.guid.clone()];
    ends.rotate_left(end.side);
    Link {
        order: UNPLACED,
        ..Link::new(&end.link, ends)
    }
}
