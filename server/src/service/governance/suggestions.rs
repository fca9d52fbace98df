//! Tags for a steward to accept, at the columns where personal data first appears.

use std::collections::BTreeSet;

use catchment_graph::{Direction, WalkRequest};
use catchment_model::Column;
use tokio::task::block_in_place;

use super::recognize::{KINDS, Kind, by_name, recognize};
use super::{Curation, Edit};
use crate::api::*;
use crate::error::Result;
use crate::service::{Service, Sight, page_size};
use crate::store::assets::{self, AssetRow};

/// The tag above those that accepting a suggestion defines.
const PARENT: &str = "PII";
const DATASETS_PER_PAGE: usize = 500;
/// A request reads this many pages at most, whatever it finds.
const MAX_PAGES: usize = 20;
const MAX_RELATIVES: usize = 200;

impl Service {
    pub async fn suggestions(
        &self,
        sight: &Sight,
        query: SuggestionQuery,
    ) -> Result<SuggestionList> {
        let size = page_size(query.limit)?;
        let mut wanted = BrowseQuery {
            source: query.source,
            schema: query.schema,
            layer: None,
            kind: None,
            after: query.after,
            limit: None,
        };
        let mut suggestions = Vec::new();
        for _ in 0..MAX_PAGES {
            let datasets = assets::browse(
                &mut self.store.read(),
                &wanted,
                sight.hidden(),
                DATASETS_PER_PAGE,
            )
            .await?;
            wanted.after =
                block_in_place(|| self.suggest_until(size, &datasets, &mut suggestions))?;
            if wanted.after.is_none() || suggestions.len() >= size {
                break;
            }
        }
        let next = wanted.after;
        Ok(SuggestionList { suggestions, next })
    }

    /// Returns the last dataset that it looked at, if more may follow.
    fn suggest_until(
        &self,
        size: usize,
        datasets: &[AssetRow],
        found: &mut Vec<Suggestion>,
    ) -> Result<Option<String>> {
        for dataset in datasets {
            let columns = dataset
                .definition()?
                .into_iter()
                .flat_map(|table| table.columns);
            found.extend(columns.filter_map(|column| self.suggest(dataset, column)));
            if found.len() >= size {
                return Ok(Some(dataset.name.clone()));
            }
        }
        Ok(datasets
            .get(DATASETS_PER_PAGE - 1)
            .map(|last| last.name.clone()))
    }

    fn suggest(&self, dataset: &AssetRow, column: Column) -> Option<Suggestion> {
        let comment = column.comment.as_deref().unwrap_or_default();
        let (kind, is_by_name) = recognize(&column.name, &column.data_type, comment)?;
        let is_settled = {
            let governance = self.governance();
            let mut tags = governance.tags(&dataset.name, Some(&column.name));
            tags.any(|one| one.tag.is_sensitive || one.tag.name == kind.tag)
                || governance.is_dismissed(dataset.id, &column.name, kind.tag)
        };
        if is_settled || self.would_inherit(&dataset.name, &column.name, kind) {
            return None;
        }
        let text = if is_by_name { "name" } else { "comment" };
        Some(Suggestion {
            asset: format!("{}.{}", dataset.name, column.name),
            tag: kind.tag.into(),
            reason: format!("{}, by its {text}", kind.description),
            comment: column.comment,
        })
    }

    /// Whether a column upstream, and not in a cycle with this one, is the better place. A tag set
    /// here would say raw even of a masked copy.
    fn would_inherit(&self, dataset: &str, column: &str, kind: &Kind) -> bool {
        let alike = |direction| {
            let walk = self.projections.topology().graph.walk(&WalkRequest {
                dataset,
                column: Some(column),
                directions: &[direction],
                rows: false,
                max_depth: u32::MAX,
                max_nodes: MAX_RELATIVES,
            });
            let others = walk.nodes.into_iter().skip(1);
            let columns = others.filter_map(|node| Some((node.dataset, node.column?)));
            BTreeSet::from_iter(
                columns.filter(|(_, name)| by_name(name).is_some_and(|its| its.tag == kind.tag)),
            )
        };
        !alike(Direction::Upstream).is_subset(&alike(Direction::Downstream))
    }

    pub async fn judge_suggestions(
        &self,
        caller: &Account,
        verdicts: SuggestionVerdicts,
    ) -> Result<Written> {
        let mut edits = Vec::new();
        let is_new = |name: &str| self.governance().tag(name).is_none();
        let mut define = |name: &str, description: &str, parents: Vec<String>| {
            let settings = TagSettings {
                sensitive: Some(true),
                description: Some(description.into()),
                parents: Some(parents),
                ..TagSettings::default()
            };
            let name = name.into();
            edits.push(Edit::DefineTag { name, settings });
        };
        let is_accepted = |kind: &&Kind| verdicts.accept.iter().any(|one| one.tag == kind.tag);
        for kind in KINDS
            .iter()
            .filter(is_accepted)
            .filter(|kind| is_new(kind.tag))
        {
            define(kind.tag, kind.description, vec![PARENT.into()]);
            if is_new(PARENT) {
                define(PARENT, "Data that identifies a person", Vec::new());
            }
        }
        edits.extend(
            verdicts
                .accept
                .into_iter()
                .map(|SuggestedTag { asset, tag }| Edit::SetTag {
                    asset,
                    tag,
                    tagging: Tagging::default(),
                }),
        );
        let dismissed = verdicts.dismiss.into_iter();
        edits.extend(dismissed.map(|SuggestedTag { asset, tag }| Edit::Dismiss { asset, tag }));
        self.curate(caller, Curation::new(edits)).await
    }
}
