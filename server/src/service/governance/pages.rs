//! Tags and profiles as replies show them.

use std::collections::{BTreeMap, BTreeSet};

use catchment_graph::Spot;
use foldhash::HashMap;

use super::{Governance, Tagged};
use crate::api::*;

impl Tagged<'_> {
    pub fn badge(self) -> TagBadge {
        TagBadge {
            name: self.tag.name.to_string(),
            sensitive: self.tag.is_sensitive,
            form: self.at.form(),
            inherited: self.at.is_inherited(),
            residual: self.at.is_residual(),
        }
    }

    /// Whether a person set it here, and not through a term.
    pub fn is_own(self) -> bool {
        !self.at.is_inherited() && self.at.origin().term.is_none()
    }

    /// Whether it is the same tag at the same asset.
    pub(super) fn is_beside(&self, other: &Self) -> bool {
        self.at.spot() == other.at.spot() && self.tag.name == other.tag.name
    }
}

/// One tag's arrivals at one asset, told by the first.
pub(super) fn asset_tag(arrivals: &[Tagged]) -> AssetTag {
    let first = arrivals[0];
    let as_open = arrivals
        .iter()
        .filter(|other| other.at.form() == first.at.form());
    let fields: Option<BTreeSet<_>> = as_open.map(|one| one.at.field()).collect();
    let origins = BTreeSet::from_iter(arrivals.iter().map(|one| &one.at.origin().spot));
    AssetTag {
        badge: first.badge(),
        origin: first.at.origin().spot.to_string(),
        term: first.at.origin().term.as_ref().map(ToString::to_string),
        path: first.at.path().iter().map(ToString::to_string).collect(),
        fields: fields
            .into_iter()
            .flatten()
            .map(ToString::to_string)
            .collect(),
        attributes: first.tagging.attributes.clone(),
        origins: origins.len() as u32,
    }
}

/// For each tag, the arrival that shows most data.
pub fn badges<'a>(arrivals: impl IntoIterator<Item = Tagged<'a>>) -> Vec<TagBadge> {
    let rank = |one: &Tagged| (one.at.form(), one.at.is_inherited(), one.at.is_residual());
    let mut by_name = BTreeMap::new();
    for arrival in arrivals {
        let shown = by_name.entry(&arrival.tag.name).or_insert(arrival);
        if rank(&arrival) < rank(shown) {
            *shown = arrival;
        }
    }
    by_name.into_values().map(Tagged::badge).collect()
}

impl Governance {
    /// By asset and tag: those of one dataset and its columns, or all.
    pub(crate) fn badges_by_asset(
        &self,
        asset_id: Option<i64>,
    ) -> BTreeMap<(String, String), TagBadge> {
        let arrivals: Vec<_> = match asset_id {
            Some(id) => self
                .name_of(id)
                .into_iter()
                .flat_map(|name| self.tags_within(name))
                .collect(),
            None => self.all_tags().collect(),
        };
        let firsts = arrivals.chunk_by(Tagged::is_beside).map(|here| here[0]);
        firsts
            .map(|one| {
                (
                    (one.at.spot().to_string(), one.tag.name.to_string()),
                    one.badge(),
                )
            })
            .collect()
    }

    pub(crate) fn fill_hit(&self, hit: &mut SearchHit) {
        let dataset = &hit.asset.dataset;
        hit.profile = self.profile(dataset, None).cloned().unwrap_or_default();
        hit.tags = badges(self.tags_within(dataset));
    }

    pub(crate) fn fill_asset(&self, asset: &mut Asset) {
        let dataset = &asset.summary.dataset;
        let of = |column: Option<&str>| {
            let arrivals = Vec::from_iter(self.tags(dataset, column));
            let tags = arrivals
                .chunk_by(Tagged::is_beside)
                .map(asset_tag)
                .collect();
            (
                self.profile(dataset, column).cloned().unwrap_or_default(),
                tags,
            )
        };
        (asset.profile, asset.tags) = of(asset.summary.column.as_deref());
        for column in &mut asset.columns {
            (column.profile, column.tags) = of(Some(&column.name));
        }
    }

    pub(crate) fn fill_lineage(&self, lineage: &mut Lineage) {
        let mut carried: HashMap<(String, String), BTreeSet<&str>> = HashMap::default();
        for node in &mut lineage.nodes {
            let AssetSummary {
                dataset,
                column,
                name,
                ..
            } = &node.asset;
            let arrivals: Vec<_> = match column {
                Some(column) => self.tags(dataset, Some(column)).collect(),
                None => self.tags_within(dataset).collect(),
            };
            let node_of = |spot: &Spot| match column {
                Some(_) => spot.to_string(),
                None => spot.dataset.to_string(),
            };
            for arrival in &arrivals {
                if let Some(from) = arrival.at.previous() {
                    let tags = carried.entry((node_of(from), name.clone())).or_default();
                    tags.insert(&arrival.tag.name);
                }
            }
            node.tags = badges(arrivals);
        }
        if carried.is_empty() {
            return;
        }
        for edge in &mut lineage.edges {
            let tags = carried.get(&(edge.from.clone(), edge.to.clone()));
            edge.tags = tags
                .into_iter()
                .flatten()
                .map(ToString::to_string)
                .collect();
        }
    }
}
