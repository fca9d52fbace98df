//! What changed between two moments: schemas, lineage and tags.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Column, Definition};
use tokio::task::block_in_place;

use super::governance::Governance;
use super::{MAX_PAGE, Service, bounded, end_page};
use crate::api::*;
use crate::error::{Error, Result};
use crate::store::assets::AssetRow;
use crate::store::differences::{self, Between, ChangedFlow};
use crate::store::flows::FlowBody;
use crate::store::{blob, log};

/// The most rows of flows, and of definitions, that one difference reads.
const MAX_ROWS: usize = 20_000;

impl Service {
    pub async fn difference(&self, query: DifferenceQuery) -> Result<Difference> {
        let limit = bounded("limit", query.limit, 1000, 100_000)?;
        let from = self.revision_as_of(Some(&query.from)).await?;
        let to = self.revision_as_of(query.to.as_deref()).await?;
        if from > to {
            return Err(Error::Invalid("from must not be later than to".into()));
        }
        let asset = match &query.asset {
            Some(name) => Some(match self.find_asset(name, to).await {
                Err(Error::NotFound(_)) => self.find_asset(name, from).await?.dataset.id,
                found => found?.dataset.id,
            }),
            None => None,
        };
        let mut db = self.store.read();
        let names = match asset {
            Some(id) => Some(differences::names_of(&mut db, id).await?),
            None => None,
        };
        let between = Between { from, to };
        let rows = differences::assets(&mut db, between, asset, MAX_ROWS + 1).await?;
        let flows = differences::flows(&mut db, between, names.as_deref(), MAX_ROWS + 1).await?;
        if rows.len().max(flows.len()) > MAX_ROWS {
            return Err(Error::TooLarge(format!(
                "more than {MAX_ROWS} definitions or statements changed; name an asset, or a shorter time"
            )));
        }
        let badges = |governance: &Governance| governance.badges_by_asset(asset);
        let before = self.with_governance(Some(from), badges).await?;
        let after = self.with_governance(Some(to), badges).await?;
        let mut found = block_in_place(|| {
            Ok::<_, Error>(Difference {
                datasets: datasets(&rows, from)?,
                edges: edges(&flows, from)?,
                tags: tags(before, after),
                truncated: false,
                from,
                to,
            })
        })?;
        found.truncated = end_page(&mut found.datasets, limit).is_some()
            | end_page(&mut found.edges, limit).is_some()
            | end_page(&mut found.tags, limit).is_some();
        Ok(found)
    }

    pub async fn schema_history(&self, name: &str) -> Result<SchemaHistory> {
        let found = self.find_asset(name, self.projections.revision()).await?;
        let (mut db, most) = (self.store.read(), MAX_PAGE as usize);
        let rows = differences::versions(&mut db, found.dataset.id, most + 1).await?;
        let mut versions = Vec::new();
        for (at, version) in rows.iter().enumerate().take(most) {
            let older = rows.get(at + 1).map(|older| &older.asset);
            if let Some(difference) = dataset(older, Some(&version.asset))? {
                versions.push(SchemaVersion {
                    revision: version.asset.valid_from,
                    time: log::timestamp(version.time)?,
                    difference,
                });
            }
        }
        let truncated = rows.len() > most;
        Ok(SchemaHistory {
            versions,
            truncated,
        })
    }
}

/// The keys whose values differ, each with its value before and after.
fn compare<K: Ord, V: PartialEq>(
    before: BTreeMap<K, V>,
    after: BTreeMap<K, V>,
) -> impl Iterator<Item = (K, DifferenceKind, Option<V>, Option<V>)> {
    let before = before
        .into_iter()
        .map(|(key, old)| (key, (Some(old), None)));
    let mut both: BTreeMap<_, _> = before.collect();
    for (key, new) in after {
        both.entry(key).or_default().1 = Some(new);
    }
    let differing = both.into_iter().filter(|(_, (old, new))| old != new);
    differing.map(|(key, (old, new))| (key, kind_of(&old, &new), old, new))
}

fn kind_of<T>(old: &Option<T>, new: &Option<T>) -> DifferenceKind {
    match (old, new) {
        (None, _) => DifferenceKind::Added,
        (_, None) => DifferenceKind::Removed,
        _ => DifferenceKind::Changed,
    }
}

fn datasets(rows: &[AssetRow], from: Revision) -> Result<Vec<DatasetDifference>> {
    let mut by_id: BTreeMap<i64, [Option<&AssetRow>; 2]> = BTreeMap::new();
    for row in rows {
        by_id.entry(row.id).or_default()[usize::from(row.valid_from > from)] = Some(row);
    }
    let found = by_id
        .into_values()
        .filter_map(|[old, new]| dataset(old, new).transpose());
    let mut found = found.collect::<Result<Vec<_>>>()?;
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

/// None if nothing that a reader of the table would notice has changed.
fn dataset(old: Option<&AssetRow>, new: Option<&AssetRow>) -> Result<Option<DatasetDifference>> {
    let Some(last) = new.or(old) else {
        return Ok(None);
    };
    let definition = |row: Option<&AssetRow>| row.map_or(Ok(None), AssetRow::definition);
    let (before, after) = (definition(old)?, definition(new)?);
    let columns = compare(column_states(&before), column_states(&after));
    let columns = columns.map(|(name, change, before, after)| ColumnDifference {
        name: name.into(),
        change,
        before,
        after,
    });
    let mut fields = Vec::new();
    if let (Some(old), Some(new)) = (old, new) {
        let [location, format] = [
            [&before, &after].map(|table| table.as_ref()?.location.as_deref()),
            [&before, &after].map(|table| table.as_ref()?.format.as_deref()),
        ];
        fields.extend([
            ("comment", old.comment != new.comment),
            ("kind", old.kind != new.kind),
            ("layer", old.layer != new.layer),
            ("location", location[0] != location[1]),
            ("format", format[0] != format[1]),
            (
                "column_order",
                shared_order(&before, &after) != shared_order(&after, &before),
            ),
        ]);
    }
    let found = DatasetDifference {
        name: last.name.clone(),
        change: kind_of(&old, &new),
        old_name: old
            .map(|old| old.name.clone())
            .filter(|name| *name != last.name),
        fields: fields
            .iter()
            .filter(|field| field.1)
            .map(|field| field.0.into())
            .collect(),
        columns: columns.collect(),
    };
    let is_same = found.old_name.is_none() && found.fields.is_empty() && found.columns.is_empty();
    Ok((found.change != DifferenceKind::Changed || !is_same).then_some(found))
}

fn columns_of(table: &Option<Definition>) -> impl Iterator<Item = &Column> {
    table.iter().flat_map(|table| &table.columns)
}

fn column_states(table: &Option<Definition>) -> BTreeMap<&str, ColumnState> {
    let state = |column: &Column| ColumnState {
        data_type: column.data_type.to_string(),
        comment: column.comment.clone(),
        is_partition: column.is_partition,
    };
    columns_of(table)
        .map(|column| (column.name.as_str(), state(column)))
        .collect()
}

/// The columns that both have, in the order of the first.
fn shared_order<'a>(table: &'a Option<Definition>, other: &Option<Definition>) -> Vec<&'a str> {
    let others = BTreeSet::from_iter(columns_of(other).map(|column| column.name.as_str()));
    let names = columns_of(table).map(|column| column.name.as_str());
    names.filter(|name| others.contains(name)).collect()
}

fn edges(flows: &[ChangedFlow], from: Revision) -> Result<Vec<EdgeDifference>> {
    let mut sides: [BTreeMap<_, BTreeSet<EdgeState>>; 2] = Default::default();
    for flow in flows {
        let ChangedFlow {
            source,
            target,
            job,
            ..
        } = flow;
        let mut add = |from_node: String, to_node: String, kind, masking, expression| {
            let side = &mut sides[usize::from(flow.valid_from > from)];
            let states = side.entry((to_node, from_node, job)).or_default();
            states.insert(EdgeState {
                kind,
                masking,
                expression,
            });
        };
        add(source.clone(), target.clone(), EdgeKind::Table, None, None);
        let bytes = blob::decompress(&flow.body)?;
        let body = FlowBody::decode(&bytes)?;
        for link in &body.links {
            let value = link.value.as_ref();
            add(
                format!("{source}.{}", link.from),
                value.map_or_else(|| target.clone(), |value| format!("{target}.{}", value.to)),
                link.kind,
                value.map(|value| value.masking),
                value.map(|value| {
                    Vec::from_iter(body.texts[value.expression].split_whitespace()).join(" ")
                }),
            );
        }
    }
    let [before, after] = sides;
    let found = compare(before, after).map(|((to, from, job), change, old, new)| EdgeDifference {
        from,
        to,
        job: job.clone(),
        change,
        before: old.into_iter().flatten().collect(),
        after: new.into_iter().flatten().collect(),
    });
    Ok(found.collect())
}

type Badges = BTreeMap<(String, String), TagBadge>;

fn tags(before: Badges, after: Badges) -> Vec<TagDifference> {
    let found = compare(before, after).map(|((asset, tag), change, before, after)| TagDifference {
        asset,
        tag,
        change,
        before,
        after,
    });
    found.collect()
}
