//! Relationships that a client writes on their own, and not as an entity's attributes.

use std::sync::Arc;

use super::links::UNPLACED;
use crate::error::{Code, Result, refuse};
use crate::record::{self, Link, Record, is_lineage};
use crate::types::Propagation;
use crate::view::{Reach, View};
use crate::wire::{Reference, Relationship};

impl View<'_> {
    pub(crate) fn create_relationship(&mut self, given: Relationship) -> Result<Arc<Link>> {
        let of = self
            .types
            .link(&given.type_name)
            .filter(|_| !given.type_name.starts_with("__"));
        let Some(defs) = of.map(|of| of.ends.clone()) else {
            refuse!(WRONG_TYPE, "{:?} is no relationship type", given.type_name);
        };
        let mut ends = Vec::new();
        for reference in [&given.end1, &given.end2] {
            match self.resolve_visible(reference)? {
                Some(end) if end.is_deleted => refuse!(ENTITY_DELETED, "{} is deleted", end.guid),
                Some(end) => ends.push(end),
                None => refuse!(
                    REFERENCE_NOT_FOUND,
                    "the entity {} is not found",
                    reference.describe()
                ),
            }
        }
        let fits = |ends: &[Arc<Record>]| {
            (0..2).all(|at| self.types.is_a(&ends[at].type_name, &defs[at].type_name))
        };
        if !fits(&ends) {
            ends.reverse();
        }
        if !fits(&ends) {
            refuse!(
                INVALID_REFERENCE,
                "{} joins a {} and a {}",
                given.type_name,
                defs[0].type_name,
                defs[1].type_name
            );
        }
        let mut link = Link::new(
            &given.type_name,
            [ends[0].guid.clone(), ends[1].guid.clone()],
        );
        let known = self.links_of(&link.ends[1].clone(), Reach::All)?;
        if known
            .iter()
            .any(|one| one.key() == link.key() && !one.is_deleted)
        {
            refuse!(
                RELATIONSHIP_EXISTS,
                "{} already joins these two",
                link.type_name
            );
        }
        link.order = UNPLACED;
        let attributes = Some(given.attributes.clone().unwrap_or_default());
        self.change_relationship(
            link,
            Relationship {
                attributes,
                ..given
            },
        )
    }

    pub(crate) fn update_relationship(&mut self, given: Relationship) -> Result<Arc<Link>> {
        let link = self.get_link(&given.guid)?;
        let is_moved =
            |at: usize, end: &Reference| !end.guid.is_empty() && end.guid != link.ends[at];
        let is_retyped = !given.type_name.is_empty() && given.type_name != link.type_name;
        if is_moved(0, &given.end1) || is_moved(1, &given.end2) || is_retyped {
            refuse!(
                BAD_REQUEST,
                "a relationship's type and ends can't be changed"
            );
        }
        self.change_relationship(Link::clone(&link), given)
    }

    fn change_relationship(&mut self, mut link: Link, given: Relationship) -> Result<Arc<Link>> {
        if let Some(attributes) = given.attributes {
            link.attributes = self.link_attributes(&link.type_name, attributes)?;
        }
        if let Some(flow) = given.propagate_tags {
            let usual = self.propagation(&Link {
                propagation: None,
                ..link.clone()
            });
            if is_lineage(&link.type_name) && flow != usual && flow != Propagation::None {
                refuse!(
                    INVALID_PROPAGATION,
                    "classifications can't go against lineage"
                );
            }
            link.propagation = Some(flow).filter(|flow| *flow != usual);
        }
        if let Some(blocked) = given.blocked_propagated_classifications {
            let identity = |one: record::Classification| Some((one.type_name, one.entity_guid?));
            let blocked: Option<_> = blocked.into_iter().map(identity).collect();
            link.blocked = blocked.ok_or_else(|| {
                Code::INVALID_BLOCK.because("a blocked classification needs its entityGuid")
            })?;
        }
        if self.links.get(&link.key()).as_deref() != Some(&link) {
            self.record_link("entity.relate", &link);
            self.attach(link.clone())?;
        }
        Ok(Arc::new(link))
    }

    pub(crate) fn delete_relationship(&mut self, guid: &str) -> Result<()> {
        let link = self.get_link(guid)?;
        if link.is_derived && !link.type_name.starts_with("AtlasGlossary") {
            refuse!(
                CONFLICT,
                "{guid} comes from a job's SQL: change or retire the job"
            );
        }
        if !link.is_deleted {
            self.record_link("entity.unrelate", &link);
            self.detach(&link);
        }
        Ok(())
    }
}
