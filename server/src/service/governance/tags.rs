//! Listing tags and where they arrive, and taking them off.

use std::collections::BTreeMap;

use catchment_model::Masking;

use super::pages::{asset_tag, badges};
use super::{Edit, Governance, KnownTag, Seen, Tagged};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::{Service, Sight, page_size};

impl Service {
    pub fn tags(&self, sight: &Sight) -> TagList {
        let governance = self.governance();
        TagList {
            tags: counted(&governance, sight).into_values().collect(),
            revision: governance.revision(),
        }
    }

    pub fn tag(&self, sight: &Sight, name: &str) -> Result<Tag> {
        let tag = counted(&self.governance(), sight).remove(name);
        tag.ok_or_else(|| no_tag(name))
    }

    pub async fn delete_tag(&self, caller: &Account, name: String, seen: Seen) -> Result<Written> {
        self.governance().tag(&name).ok_or_else(|| no_tag(&name))?;
        self.curate_one(caller, Edit::DeleteTag { name }, seen)
            .await
    }

    /// The assets that have a tag or one below it.
    pub async fn tagged_assets(
        &self,
        sight: &Sight,
        tag: &str,
        query: TaggedQuery,
    ) -> Result<TaggedList> {
        let (size, offset) = (page_size(query.limit)?, query.offset.unwrap_or(0) as usize);
        let is_wanted = |arrivals: &&[Tagged]| {
            let at = arrivals[0].at;
            query.form.is_none_or(|form| form == at.form())
                && query.inherited.is_none_or(|is| is == at.is_inherited())
                && query.residual.is_none_or(|is| is == at.is_residual())
        };
        let list = |governance: &Governance| {
            governance.tag(tag).ok_or_else(|| no_tag(tag))?;
            let arrivals =
                Vec::from_iter(seen_tags(governance, sight).filter(|one| one.tag.is_a(tag)));
            let found = Vec::from_iter(arrivals.chunk_by(Tagged::is_beside).filter(is_wanted));
            let page = found.iter().skip(offset).take(size);
            Ok(TaggedList {
                assets: page.map(|arrivals| tagged_asset(arrivals)).collect(),
                total: found.len() as u64,
                next: (found.len() > offset + size).then_some((offset + size) as u64),
            })
        };
        self.with_governance_as_of(query.as_of.as_deref(), list)
            .await?
    }

    /// Each way by which a tag comes to an asset.
    pub async fn tag_arrivals(
        &self,
        asset: &str,
        tag: &str,
        query: AssetQuery,
    ) -> Result<TagArrivals> {
        let revision = self.revision_as_of(query.as_of.as_deref()).await?;
        let found = self.find_asset(asset, revision).await?;
        let list = |governance: &Governance| {
            let tags = governance.tags(&found.dataset.name, found.column.as_deref());
            let tags = tags.filter(|one| one.tag.is_a(tag));
            tags.map(|one| asset_tag(&[one])).collect()
        };
        let arrivals = self
            .with_governance(query.as_of.map(|_| revision), list)
            .await?;
        Ok(TagArrivals { arrivals })
    }

    pub async fn tag_overlay(&self, request: TagOverlayRequest) -> Result<TagOverlay> {
        let overlay = |governance: &Governance| {
            let mut assets = BTreeMap::new();
            for dataset in std::collections::BTreeSet::from_iter(&request.assets) {
                let arrivals = Vec::from_iter(governance.tags_within(dataset));
                for here in arrivals.chunk_by(|a, b| a.at.spot() == b.at.spot()) {
                    assets.insert(here[0].at.spot().to_string(), badges(here.iter().copied()));
                }
                if !arrivals.is_empty() {
                    assets.insert(dataset.clone(), badges(arrivals));
                }
            }
            TagOverlay { assets }
        };
        self.with_governance_as_of(request.as_of.as_deref(), overlay)
            .await
    }

    /// Takes off a tag that was set here, or else clears what a retired flow left of it.
    pub async fn remove_tag(
        &self,
        caller: &Account,
        asset: String,
        tag: String,
        seen: Seen,
    ) -> Result<Written> {
        self.projections.catch_up().await?;
        let is_residual = match self.find_asset(&asset, self.projections.revision()).await {
            Ok(found) => {
                let governance = self.governance();
                let tags = governance.tags(&found.dataset.name, found.column.as_deref());
                needs_clearing(
                    &asset,
                    &Vec::from_iter(tags.filter(|one| one.tag.name == tag)),
                )?
            }
            Err(Error::NotFound(_)) => false,
            Err(error) => return Err(error),
        };
        let edit = match is_residual {
            true => Edit::ClearResidual { asset, tag },
            false => Edit::UnsetTag { asset, tag },
        };
        self.curate_one(caller, edit, seen).await
    }

    pub fn tag_rules(&self) -> TagRuleList {
        let rules = self.governance().rules().collect();
        TagRuleList { rules }
    }
}

/// Fails if the tag would stay whatever is done here.
fn needs_clearing(asset: &str, arrivals: &[Tagged]) -> Result<bool> {
    let is_own = |one: &Tagged| one.is_own();
    let Some(Tagged { tag, at, .. }) = arrivals.first().filter(|_| !arrivals.iter().any(is_own))
    else {
        return Ok(false);
    };
    if arrivals
        .iter()
        .any(|one| one.at.left_at() == Some(one.at.spot()))
    {
        return Ok(true);
    }
    let (tag, origin) = (&tag.name, at.origin());
    Err(Error::Conflict(match (at.left_at(), &origin.term) {
        (Some(spot), _) => format!("{asset} is still fed by {spot}; clear {tag} there"),
        (None, Some(term)) if !at.is_inherited() => {
            format!("{asset} has {tag} from the term {term}; unbind that")
        }
        _ => format!(
            "{asset} inherits {tag} from {}; take it off there, or block it on an edge",
            origin.spot
        ),
    }))
}

fn no_tag(name: &str) -> Error {
    Error::NotFound(format!("there is no tag {name}"))
}

fn tagged_asset(arrivals: &[Tagged]) -> TaggedAsset {
    let spot = arrivals[0].at.spot();
    TaggedAsset {
        name: spot.to_string(),
        dataset: spot.dataset.to_string(),
        column: spot.column.as_ref().map(ToString::to_string),
        tag: asset_tag(arrivals),
    }
}

fn seen_tags<'a>(governance: &'a Governance, sight: &'a Sight) -> impl Iterator<Item = Tagged<'a>> {
    governance
        .all_tags()
        .filter(|one| sight.sees(&one.at.spot().dataset))
}

fn counted(governance: &Governance, sight: &Sight) -> BTreeMap<String, Tag> {
    let uncounted = |tag: &KnownTag| Tag {
        name: tag.name.to_string(),
        definition: TagDefinition {
            sensitive: tag.is_sensitive,
            ..tag.definition.clone()
        },
        assets: 0,
        inherited: 0,
        raw: 0,
        residual: 0,
    };
    let tags = governance.known_tags().map(uncounted);
    let mut tags: BTreeMap<_, _> = tags.map(|tag| (tag.name.clone(), tag)).collect();
    let arrivals = Vec::from_iter(seen_tags(governance, sight));
    for here in arrivals.chunk_by(Tagged::is_beside) {
        let Tagged { tag, at, .. } = here[0];
        for name in &tag.family {
            if let Some(counts) = tags.get_mut(name.as_str()) {
                counts.assets += 1;
                counts.inherited += u64::from(at.is_inherited());
                counts.raw += u64::from(at.is_inherited() && at.form() == Masking::Raw);
                counts.residual += u64::from(at.is_residual());
            }
        }
    }
    tags
}
