//! Who can read data where lineage has taken it.

use std::collections::BTreeMap;

use catchment_graph::Spot;
use catchment_model::Masking;
use catchment_policy::Principal;
use jiff::Timestamp;

use super::rulebook::Engines;
use super::shape::People;
use super::subject::Subject;
use crate::api::*;
use crate::error::Result;
use crate::service::{Service, page_size};

/// The most columns that the readers of copies are listed for.
const MAX_COPIES: u32 = 1000;

/// Sensitive data that has arrived raw.
struct Arrival {
    tag: String,
    is_residual: bool,
    /// The origin first.
    path: Vec<Spot>,
}

impl Service {
    pub async fn exposure(&self, query: ExposureQuery) -> Result<ExposureReport> {
        let (size, rulebook) = (page_size(query.limit)?, self.rulebook().await?);
        let engines = rulebook.engines()?;
        let people = self.people(&rulebook.documents, engines).await?;
        tokio::task::block_in_place(|| {
            let arrivals = self.raw_arrivals(query.tag.as_deref());
            let (mut exposures, now) = (Vec::new(), Timestamp::now());
            for (at, arrival) in arrivals
                .into_iter()
                .enumerate()
                .skip(query.after.unwrap_or(0))
            {
                let mut exposure = self.exposure_of(arrival, engines, &people, now);
                exposure
                    .readers
                    .retain(|reader| query.user.as_ref().is_none_or(|user| *user == reader.user));
                if !exposure.readers.is_empty() {
                    if exposures.len() == size {
                        return Ok(ExposureReport {
                            exposures,
                            next: Some(at),
                        });
                    }
                    exposures.push(exposure);
                }
            }
            Ok(ExposureReport {
                exposures,
                next: None,
            })
        })
    }

    /// Once for each place, tag and origin.
    fn raw_arrivals(&self, tag: Option<&str>) -> Vec<Arrival> {
        let (governance, mut arrivals) = (self.governance(), BTreeMap::new());
        for tagged in governance.all_tags() {
            let (known, at) = (tagged.tag, tagged.at);
            if known.is_sensitive
                && at.is_inherited()
                && at.form() == Masking::Raw
                && tag.is_none_or(|tag| known.is_a(tag))
            {
                arrivals
                    .entry((at.spot(), &known.name, &at.origin().spot))
                    .or_insert_with(|| Arrival {
                        tag: known.name.to_string(),
                        is_residual: at.is_residual(),
                        path: at.path().into_iter().cloned().collect(),
                    });
            }
        }
        arrivals.into_values().collect()
    }

    fn exposure_of(
        &self,
        arrival: Arrival,
        engines: &Engines,
        people: &People,
        now: Timestamp,
    ) -> Exposure {
        let subject = |spot: &Spot| self.stored_subject(&spot.dataset, spot.column.as_ref());
        // Where no policy governs, as in a production database, nothing says who is meant to read.
        let governed = arrival
            .path
            .iter()
            .map(subject)
            .find(|subject| subject.engine(engines).is_some());
        let mut exposure = Exposure {
            asset: arrival.path.last().map(Spot::to_string).unwrap_or_default(),
            tag: arrival.tag,
            origin: governed.as_ref().map(Subject::name).unwrap_or_default(),
            path: arrival.path.iter().map(Spot::to_string).collect(),
            residual: arrival.is_residual,
            readers: Vec::new(),
        };
        let Some((origin, copy)) = governed.zip(arrival.path.last().map(subject)) else {
            return exposure;
        };
        for (who, here) in
            readers(&copy, engines, people, now).filter(|(_, here)| here.mask.is_none())
        {
            let there = origin.decide(engines, who, origin.usual_access(), now);
            let (at_origin, origin_policy) = match (there.allowed, there.mask, there.row_filter) {
                (false, ..) => (Restriction::Denied, there.policy),
                (_, Some(mask), _) => (Restriction::Masked, Some(mask.policy)),
                (_, _, Some(filter)) if here.row_filter.is_none() => {
                    (Restriction::Filtered, Some(filter.policy))
                }
                _ => continue,
            };
            let (user, policy) = (who.user.clone(), here.policy);
            exposure.readers.push(ExposedReader {
                user,
                policy,
                at_origin,
                origin_policy,
            });
        }
        exposure
    }

    pub async fn readers(&self, query: ReadersQuery) -> Result<Readers> {
        let walk = LineageQuery {
            asset: query.asset,
            direction: Some(Direction::Downstream),
            depth: None,
            rows: None,
            limit: Some(MAX_COPIES),
            as_of: None,
        };
        let (lineage, rulebook) = (self.lineage(walk).await?, self.rulebook().await?);
        let engines = rulebook.engines()?;
        let people = self.people(&rulebook.documents, engines).await?;
        let (forms, now) = (forms(&lineage), Timestamp::now());
        let place = |node: &LineageNode| {
            let column = node.asset.column.as_deref().map(Into::into);
            let subject = self.stored_subject(&node.asset.dataset, column.as_ref());
            let reader = |(who, decision): (&Principal, AccessDecision)| DataReader {
                user: who.user.clone(),
                policy: decision.policy,
                mask: decision.mask,
                row_filter: decision.row_filter,
            };
            PlaceReaders {
                asset: node.asset.name.clone(),
                depth: node.depth,
                form: forms
                    .get(&*node.asset.name)
                    .copied()
                    .unwrap_or(Masking::Raw),
                is_governed: subject.engine(engines).is_some(),
                readers: readers(&subject, engines, &people, now)
                    .map(reader)
                    .collect(),
            }
        };
        Ok(Readers {
            places: tokio::task::block_in_place(|| lineage.nodes.iter().map(place).collect()),
            complete: lineage.complete,
        })
    }
}

fn readers<'a>(
    subject: &'a Subject,
    engines: &'a Engines,
    people: &'a People,
    now: Timestamp,
) -> impl Iterator<Item = (&'a Principal, AccessDecision)> {
    let concerned = subject
        .engine(engines)
        .map(|engine| people.concerned(engine, &subject.policies(&[engine], false)));
    let decide = move |who| {
        (
            who,
            subject.decide(engines, who, subject.usual_access(), now),
        )
    };
    concerned
        .into_iter()
        .flatten()
        .map(decide)
        .filter(|(_, decision)| decision.allowed)
}

/// A path is as masked as its most masked hop, and a copy as its least masked path.
fn forms(lineage: &Lineage) -> BTreeMap<&str, Masking> {
    let mut forms = BTreeMap::from_iter(
        lineage
            .nodes
            .first()
            .map(|start| (&*start.asset.name, Masking::Raw)),
    );
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for edge in &lineage.edges {
            let hop = edge
                .hops
                .iter()
                .map(|hop| hop.masking.unwrap_or(Masking::Raw))
                .min();
            if let Some(form) = forms
                .get(&*edge.from)
                .map(|&before| before.max(hop.unwrap_or(Masking::Raw)))
                && forms.get(&*edge.to).is_none_or(|&known| form < known)
            {
                forms.insert(&edge.to, form);
                has_changed = true;
            }
        }
    }
    forms
}
