//! Search, and what the index holds of an asset.

use std::collections::BTreeMap;

use catchment_search::{ColumnHit, ColumnText, Document, Hit, Marked, Query, Results};

use super::projections::Projections;
use super::{MAX_PAGE, Service, bounded};
use crate::api::*;
use crate::error::{Error, Result};
use crate::store::assets::AssetRow;

const FACETS: [&str; 4] = ["kind", "source", "schema", "layer"];
const MAX_OFFSET: u32 = 10_000;

impl Service {
    pub async fn search(&self, caller: &Account, query: SearchQuery) -> Result<SearchResults> {
        let limit = bounded("limit", query.limit, 20, MAX_PAGE)?;
        let offset = query.offset.unwrap_or(0);
        if offset > MAX_OFFSET {
            return Err(Error::Invalid(format!(
                "offset must be at most {MAX_OFFSET}"
            )));
        }
        let kind = query.kind.map(|kind| kind.to_string());
        let filters = facets([kind, query.source, query.schema, query.layer]);
        self.indexer.wait_for(caller).await?;
        let sight = self.sight(caller).await?;
        let curated = [
            ("tag", query.tag),
            ("sensitive", query.sensitive),
            ("owner", query.owner),
            ("domain", query.domain),
            ("term", query.term),
            ("table_kind", query.table_kind),
            ("mark", query.mark),
            ("label", query.label),
            ("property", query.property),
        ];
        let search = || {
            let facets = self.facets();
            let tally = facets.tally(
                curated
                    .into_iter()
                    .filter_map(|(key, value)| Some((key, value?))),
            );
            let mut found = results(self.indexer.index.search(&Query {
                filters: &filters,
                facets: &FACETS,
                is_visible: Some(&|id| sight.sees_id(id as i64) && tally.admit(id)),
                boost: Some(&|id| facets.boost(id)),
                offset: offset as usize,
                limit,
                text: &query.q,
            })?)?;
            found.facets.extend(tally.counts());
            let governance = self.governance();
            found
                .hits
                .iter_mut()
                .for_each(|hit| governance.fill_hit(hit));
            Ok::<_, Error>(found)
        };
        tokio::task::block_in_place(search)
    }
}

pub(super) fn document(asset: AssetRow, projections: &Projections) -> Result<Document> {
    let columns = asset
        .definition()?
        .into_iter()
        .flat_map(|table| table.columns);
    let governance = projections.governance();
    let columns = columns.map(|column| {
        let mut texts = Vec::from_iter(column.comment);
        for word in governance.search_words(&asset.name, Some(&column.name)) {
            if !texts.contains(&word) {
                texts.push(word);
            }
        }
        ColumnText {
            name: column.name.into(),
            comment: texts.join(" · "),
        }
    });
    Ok(Document {
        id: asset.id as u64,
        keywords: governance.search_words(&asset.name, None),
        columns: columns.collect(),
        name: asset.name,
        comment: asset.comment.unwrap_or_default(),
        facets: facets([
            Some(asset.kind.to_string()),
            Some(asset.source),
            Some(asset.schema_name),
            asset.layer,
        ]),
        ..Document::default()
    })
}

fn facets(values: [Option<String>; FACETS.len()]) -> Vec<(String, String)> {
    let pair = |(key, value): (&str, Option<String>)| Some((key.to_owned(), value?));
    FACETS.into_iter().zip(values).filter_map(pair).collect()
}

fn results(found: Results) -> Result<SearchResults> {
    let mut facets = BTreeMap::from(FACETS.map(|key| (key.to_owned(), Vec::new())));
    for facet in found.facets {
        facets.entry(facet.key).or_default().push(Count {
            name: facet.value,
            count: facet.count as i64,
        });
    }
    Ok(SearchResults {
        hits: found.hits.into_iter().map(hit).collect::<Result<_>>()?,
        total: found.total as u64,
        facets,
        has_typo: found.has_typo,
    })
}

fn hit(hit: Hit) -> Result<SearchHit> {
    let mut facets: BTreeMap<_, _> = hit.facets.into_iter().collect();
    let [kind, source, schema, layer] = FACETS.map(|key| facets.remove(key));
    Ok(SearchHit {
        profile: Profile::default(),
        tags: Vec::new(),
        name_marks: marks(&hit.name),
        comment_marks: marks(&hit.comment),
        columns: hit.columns.into_iter().map(column).collect(),
        asset: AssetSummary {
            name: hit.name.text.clone(),
            kind: kind.unwrap_or_default().try_into()?,
            source: source.unwrap_or_default(),
            schema: schema.unwrap_or_default(),
            dataset: hit.name.text,
            column: None,
            layer,
            comment: Some(hit.comment.text).filter(|text| !text.is_empty()),
        },
    })
}

fn column(hit: ColumnHit) -> ColumnMatch {
    ColumnMatch {
        name_marks: marks(&hit.name),
        comment_marks: marks(&hit.comment),
        name: hit.name.text,
        comment: hit.comment.text,
    }
}

fn marks(text: &Marked) -> Vec<Mark> {
    let mark = |&std::ops::Range { start, end }: &_| Mark { start, end };
    text.marks.iter().map(mark).collect()
}
