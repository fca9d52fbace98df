//! Which assets exist, and which id each name has.
//!
//! An asset exists while it has a definition or a job uses it. A name that comes back gets its id
//! back, and a table that moves to a name which never had one takes its id along.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use catchment_model::{Column, Dataset, DatasetKind, Definition, LAYERS, Origin};
use serde_json::{Value, json};

use super::apply::UseChanges;
use super::renames::Renames;
use crate::api::AssetKind;
use crate::error::Result;
use crate::service::governance::follow_schemas;
use crate::service::write::{Commit, Event};
use crate::store::assets::{self, AssetRow};
use crate::store::{blob, uses};

/// A row without its id and revision.
pub fn asset_row(dataset: &Dataset, definition: Option<&Definition>) -> Result<AssetRow> {
    let name = dataset.to_string();
    crate::service::check_name("a dataset", &name)?;
    Ok(AssetRow {
        id: 0,
        name,
        kind: match dataset.kind {
            DatasetKind::Table if definition.is_some_and(|table| table.is_view) => AssetKind::View,
            DatasetKind::Table => AssetKind::Table,
            DatasetKind::Path => AssetKind::Path,
            DatasetKind::Topic => AssetKind::Topic,
            DatasetKind::Cube => AssetKind::Cube,
            DatasetKind::Chart => AssetKind::Chart,
            DatasetKind::Dashboard => AssetKind::Dashboard,
            DatasetKind::Custom => AssetKind::Custom,
        },
        source: dataset.source.to_string(),
        schema_name: dataset.schema.to_string(),
        layer: dataset.layer(LAYERS.into_iter()).map(Into::into),
        comment: definition.and_then(|table| table.comment.clone()),
        is_defined: definition.is_some_and(|table| table.origin != Origin::Inferred),
        column_count: definition.map_or(0, |table| table.columns.len() as i64),
        valid_from: 0,
        definition: definition.map(blob::encode).transpose()?,
    })
}

struct AssetChange {
    old: Option<AssetRow>,
    new: Option<AssetRow>,
}

pub(super) async fn update_assets(
    commit: &mut Commit,
    definitions: Vec<AssetRow>,
    uses: UseChanges,
    renames: &Renames,
) -> Result<()> {
    let mut changes = find_changes(commit, definitions, uses).await?;
    if changes.is_empty() {
        return Ok(());
    }
    let revision = commit.revision();
    let replaced = changes.iter().filter(|(_, change)| change.old.is_some());
    let replaced: Vec<_> = replaced.map(|(name, _)| name.clone()).collect();
    assets::close(&mut commit.db, &replaced, revision).await?;
    assign_ids(commit, &mut changes, renames).await?;
    for (name, change) in &changes {
        commit.record(event(name, change)?);
    }
    let kept = changes
        .values_mut()
        .filter_map(|change| Some((change.old.as_ref(), change.new.as_mut()?)));
    let kept = Vec::from_iter(kept);
    follow_schemas(commit, kept).await?;
    let opened = changes.into_values().filter_map(|change| change.new);
    assets::open(&mut commit.db, opened.collect(), revision).await
}

async fn find_changes(
    commit: &mut Commit,
    definitions: Vec<AssetRow>,
    uses: UseChanges,
) -> Result<BTreeMap<String, AssetChange>> {
    let revision = commit.revision();
    let mut redefined: HashMap<_, _> = definitions
        .into_iter()
        .map(|row| (row.name.clone(), row))
        .collect();
    let released = uses.closed.iter().map(|used| &used.asset);
    let names: BTreeSet<_> = redefined
        .keys()
        .chain(uses.datasets.keys())
        .chain(released)
        .collect();
    let names: Vec<_> = names.into_iter().cloned().collect();
    let stored = assets::by_name(&mut commit.db, &names, revision)
        .await?
        .into_iter();
    let mut stored: HashMap<_, _> = stored.map(|row| (row.name.clone(), row)).collect();

    let (mut changes, mut in_doubt) = (BTreeMap::new(), Vec::new());
    for name in names {
        let (old, used) = (stored.remove(&name), uses.datasets.get(&name));
        let new = match redefined.remove(&name).or_else(|| old.clone()) {
            None => used.map(|dataset| asset_row(dataset, None)).transpose()?,
            known => known,
        };
        if used.is_none() && new.as_ref().is_some_and(|row| row.definition.is_none()) {
            in_doubt.push(name.clone());
        }
        changes.insert(name, AssetChange { old, new });
    }
    if !in_doubt.is_empty() {
        let still_used = uses::of_assets(&mut commit.db, &in_doubt, revision).await?;
        let still_used: HashSet<_> = still_used.into_iter().map(|used| used.asset).collect();
        for name in in_doubt
            .into_iter()
            .filter(|name| !still_used.contains(name))
        {
            changes.entry(name).and_modify(|change| change.new = None);
        }
    }
    changes.retain(|_, AssetChange { old, new }| {
        old.as_ref().map(|row| &row.definition) != new.as_ref().map(|row| &row.definition)
    });
    Ok(changes)
}

/// Comes after the old rows are closed.
async fn assign_ids(
    commit: &mut Commit,
    changes: &mut BTreeMap<String, AssetChange>,
    renames: &Renames,
) -> Result<()> {
    let mut taken = HashSet::new();
    let mut arrivals: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, change) in changes.iter_mut() {
        match (&change.old, &mut change.new) {
            (Some(old), Some(new)) => {
                new.id = old.id;
                taken.insert(old.id);
            }
            (None, Some(_)) => drop(arrivals.insert(name.clone(), vec![name.clone()])),
            (_, None) => {}
        }
    }
    for (old, published) in renames.all() {
        if let Some(names) = arrivals.get_mut(&published.to_string()) {
            names.push(old.to_string());
        }
    }
    let names: Vec<_> = arrivals.values().flatten().cloned().collect();
    let free: HashMap<_, _> = assets::free_ids(&mut commit.db, &names)
        .await?
        .into_iter()
        .collect();
    for (name, names) in arrivals {
        let mut past_ids = names.iter().filter_map(|name| free.get(name).copied());
        let id = past_ids
            .find(|id| taken.insert(*id))
            .unwrap_or_else(|| commit.new_id());
        if let Some(AssetChange { new: Some(new), .. }) = changes.get_mut(&name) {
            new.id = id;
        }
    }
    Ok(())
}

fn event(name: &str, change: &AssetChange) -> Result<Event> {
    let outline =
        |row: &AssetRow| json!({ "id": row.id, "kind": row.kind, "columns": row.column_count });
    let (action, before, after) = match (&change.old, &change.new) {
        (Some(old), Some(new)) => {
            let (old, new) = (old.definition()?, new.definition()?);
            let (before, after) = (difference(&old, &new), difference(&new, &old));
            ("asset.update", Some(before), Some(after))
        }
        (Some(old), None) => ("asset.retire", Some(outline(old)), None),
        (None, new) => ("asset.create", None, new.as_ref().map(outline)),
    };
    Ok(Event {
        action,
        subject: name.into(),
        assets: vec![name.into()],
        before,
        after,
    })
}

/// The fields and columns of one definition that the other lacks.
fn difference(this: &Option<Definition>, other: &Option<Definition>) -> Value {
    let mut fields = json!(this).as_object().cloned().unwrap_or_default();
    let others = json!(other);
    fields.retain(|key, value| others[key] != *value);
    if let (Some(this), Some(other), Some(columns)) = (this, other, fields.get_mut("columns")) {
        let shared: HashSet<&Column> = other.columns.iter().collect();
        let own: Vec<_> = this
            .columns
            .iter()
            .filter(|c| !shared.contains(c))
            .collect();
        *columns = json!(own);
    }
    fields.into()
}
