//! Keeps records and definitions in step, inside the transaction that changes either.

use std::collections::{BTreeSet, HashMap, HashSet};

use catchment_model::{Column, Definition, Origin};
use serde_json::{Value, json};

use super::draft::Draft;
use super::edit::Seen;
use super::targets::Target;
use crate::error::Result;
use crate::service::catalog::LAYERS;
use crate::service::write::Commit;
use crate::store::assets::{self, AssetRow};
use crate::store::curation::{self, RecordKind};

/// Takes each asset's row as it was and as it is about to be stored. Gives the new row the layer
/// that a person set, marks dropped columns, and gives a renamed column its tags.
pub async fn follow_schemas(
    commit: &mut Commit,
    changes: Vec<(Option<&AssetRow>, &mut AssetRow)>,
) -> Result<()> {
    let (ids, revision) = (
        Vec::from_iter(changes.iter().map(|change| change.1.id)),
        commit.revision(),
    );
    let records = curation::of_assets(&mut commit.db, &ids, revision).await?;
    let mut written_about: HashMap<i64, BTreeSet<String>> = HashMap::new();
    for curation::Record { key, .. } in &records {
        written_about
            .entry(key.asset_id)
            .or_default()
            .insert(key.column_name.clone());
    }
    let mut draft = Draft::default();
    draft.load(records)?;
    for (old, new) in changes {
        let mut columns = written_about.remove(&new.id).unwrap_or_default();
        if old.is_none() && columns.is_empty() {
            continue;
        }
        if let Some(layer) =
            draft.get(&target(new, "").key(RecordKind::Profile, ""))["layer"].as_str()
        {
            new.layer = Some(layer.into());
        }
        let (before, after) = (
            old.map_or(Ok(None), AssetRow::definition)?,
            new.definition()?,
        );
        let present = HashSet::<_>::from_iter(names(&after));
        columns.extend(
            names(&before)
                .filter(|name| !present.contains(name))
                .map(Into::into),
        );
        for column in columns.iter().filter(|column| !column.is_empty()) {
            let is_dropped = new.is_defined && !present.contains(column.as_str());
            let mark = json!(is_dropped.then(|| json!({"dropped": true})));
            draft.change(
                target(new, column).key(RecordKind::Dropped, ""),
                None,
                Seen::Anything,
                |_| Ok(mark),
            )?;
        }
        for (from, to) in before
            .iter()
            .zip(&after)
            .flat_map(|(before, after)| renamed(before, after))
        {
            carry_over(&mut draft, new, from, to)?;
        }
    }
    draft.write(commit).await
}

fn target(row: &AssetRow, column: &str) -> Target {
    Target {
        asset_id: row.id,
        dataset: row.name.clone(),
        column: column.into(),
        exists: true,
    }
}

fn names(table: &Option<Definition>) -> impl Iterator<Item = &str> {
    let columns = table.iter().flat_map(|table| &table.columns);
    columns.map(|column| column.name.as_str())
}

/// Catalogs don't report renames. A new name in a gone one's place reads the same stored values.
fn renamed<'a>(
    before: &'a Definition,
    after: &'a Definition,
) -> impl Iterator<Item = (&'a Column, &'a Column)> {
    let is_stored = before.origin.max(after.origin) <= Origin::Ddl;
    before
        .columns
        .iter()
        .zip(&after.columns)
        .filter(move |(old, new)| {
            let is_alike = old.data_type == new.data_type
                || old.comment.is_some() && old.comment == new.comment;
            is_stored
                && old.name != new.name
                && is_alike
                && after.position(&old.name).is_none()
                && before.position(&new.name).is_none()
        })
}

/// The old name keeps its records, in case it comes back.
fn carry_over(draft: &mut Draft, row: &AssetRow, old: &Column, new: &Column) -> Result<()> {
    let (from, to) = (target(row, &old.name), target(row, &new.name));
    let tags = draft.names(&from, RecordKind::Tagging).into_iter();
    // With another comment it may mean something else, and a wrong description misleads.
    let profile = (old.comment == new.comment).then(|| (RecordKind::Profile, String::new()));
    for (kind, name) in tags.map(|tag| (RecordKind::Tagging, tag)).chain(profile) {
        let record = draft.get(&from.key(kind, &name)).clone();
        let copy = |own: &Value| Ok(if own.is_null() { record } else { own.clone() });
        draft.change(to.key(kind, &name), Some(&to), Seen::Anything, copy)?;
    }
    Ok(())
}

/// Puts edited layers into the assets' rows, by which lists, counts and search go.
pub(super) async fn store_layers(commit: &mut Commit, draft: &Draft) -> Result<()> {
    let layers: HashMap<_, _> = draft.changes_of("layer").collect();
    if layers.is_empty() {
        return Ok(());
    }
    let (ids, revision) = (Vec::from_iter(layers.keys().copied()), commit.revision());
    let mut rows = assets::by_id(&mut commit.db, &ids, revision).await?;
    for row in &mut rows {
        let layer = layers[&row.id]
            .as_str()
            .or_else(|| row.dataset().layer(LAYERS.into_iter()));
        row.layer = layer.map(Into::into);
    }
    assets::replace(&mut commit.db, rows, revision).await
}
