//! Tags for a steward to accept, at the columns where personal data first appears.

use std::collections::{BTreeMap, BTreeSet};

use catchment_graph::{Direction, WalkRequest};
use catchment_model::{Column, Name};
use tokio::task::block_in_place;

use super::recognize::{KINDS, Kind, by_path, recognize, struct_fields};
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
            let columns = dataset.definition()?.map(|table| table.columns);
            found.extend(self.suggest(dataset, &columns.unwrap_or_default()));
            if found.len() >= size {
                return Ok(Some(dataset.name.clone()));
            }
        }
        Ok(datasets
            .get(DATASETS_PER_PAGE - 1)
            .map(|last| last.name.clone()))
    }

    fn suggest(&self, dataset: &AssetRow, columns: &[Column]) -> Vec<Suggestion> {
        let mut parts: BTreeMap<Name, Vec<(&Kind, String)>> = BTreeMap::new();
        for (column, path) in self.projections.topology().graph.used_fields(&dataset.name) {
            if let Some(kind) = by_path(path) {
                parts
                    .entry(column.clone())
                    .or_default()
                    .push((kind, path.to_string()));
            }
        }
        let mut suggestions = Vec::new();
        for column in columns {
            let comment = column.comment.as_deref().unwrap_or_default();
            let whole = recognize(&column.name, &column.data_type, comment);
            let mut parts = parts.remove(&column.name).unwrap_or_default();
            for (path, data_type) in struct_fields(&column.data_type) {
                let name = path.rsplit('.').next().unwrap_or_default();
                parts.extend(recognize(name, data_type, "").map(|(kind, _)| (kind, path.clone())));
            }
            for kind in &KINDS {
                let paths = parts.iter().filter(|part| part.0.tag == kind.tag);
                let paths = BTreeSet::from_iter(paths.map(|part| part.1.clone()));
                let (evidence, fields) = match whole.filter(|found| found.0.tag == kind.tag) {
                    Some((_, true)) => ("its name".to_owned(), Vec::new()),
                    Some((_, false)) => ("its comment".to_owned(), Vec::new()),
                    None if paths.is_empty() => continue,
                    None => {
                        let fields = Vec::from_iter(paths);
                        (format!("its field {}", fields.join(", ")), fields)
                    }
                };
                if !self.is_settled(dataset, &column.name, kind, &fields)
                    && !self.would_inherit(&dataset.name, &column.name, kind)
                {
                    suggestions.push(Suggestion {
                        asset: format!("{}.{}", dataset.name, column.name),
                        tag: kind.tag.into(),
                        fields,
                        reason: format!("{}, by {evidence}", kind.description),
                        comment: column.comment.clone(),
                    });
                }
            }
        }
        suggestions
    }

    fn is_settled(&self, dataset: &AssetRow, column: &str, kind: &Kind, fields: &[String]) -> bool {
        let governance = self.governance();
        let is_wanted = |field: &Name| fields.iter().any(|wanted| wanted == field);
        let mut tags = governance.tags(&dataset.name, Some(column));
        governance.is_dismissed(dataset.id, column, kind.tag)
            || tags.any(|one| {
                one.tag.name == kind.tag
                    || one.tag.is_sensitive && one.at.field().is_none_or(is_wanted)
            })
    }

    /// Whether a column or field upstream, and not in a cycle with this column, is the better
    /// place. A tag set here would say raw even of a masked copy.
    fn would_inherit(&self, dataset: &str, column: &str, kind: &Kind) -> bool {
        let is_alike = |name: &Name| by_path(name).is_some_and(|its| its.tag == kind.tag);
        let alike = |direction| {
            let topology = self.projections.topology();
            let walk = topology.graph.walk(&WalkRequest {
                dataset,
                column: Some(column),
                directions: &[direction],
                rows: false,
                max_depth: u32::MAX,
                max_nodes: MAX_RELATIVES,
            });
            let sources = walk.edges.iter().filter(|edge| {
                let mut fields = edge
                    .via
                    .iter()
                    .flat_map(|&via| topology.graph.fields_of(via));
                edge.from != 0 && walk.nodes[edge.from].column.iter().any(is_alike)
                    || fields.any(is_alike)
            });
            let sources = sources.map(|edge| &walk.nodes[edge.from]);
            BTreeSet::from_iter(sources.map(|node| (node.dataset.clone(), node.column.clone())))
        };
        !alike(Direction::Upstream).is_subset(&alike(Direction::Downstream))
    }

    /// The fields for which a tag is suggested on a column. Empty for all of it.
    async fn suggested_fields(&self, asset: &str, tag: &str) -> Result<Vec<String>> {
        let found = self.find_asset(asset, self.projections.revision()).await?;
        let columns = Vec::from_iter(found.defined_column().cloned());
        let suggestion = self
            .suggest(&found.dataset, &columns)
            .into_iter()
            .find(|one| one.tag == tag);
        Ok(suggestion.map(|one| one.fields).unwrap_or_default())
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
        for SuggestedTag { asset, tag } in verdicts.accept {
            let tagging = Tagging {
                fields: self.suggested_fields(&asset, &tag).await?,
                ..Tagging::default()
            };
            edits.push(Edit::SetTag {
                asset,
                tag,
                tagging,
            });
        }
        let dismissed = verdicts.dismiss.into_iter();
        edits.extend(dismissed.map(|SuggestedTag { asset, tag }| Edit::Dismiss { asset, tag }));
        self.curate(caller, Curation::new(edits)).await
    }
}
