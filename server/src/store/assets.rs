//! Which asset each name was bound to, and with which definition.

use catchment_model::{Dataset, DatasetKind, Definition};
use sqlx::FromRow;

use super::{Db, blob, insert, sql};
use crate::api::{AssetKind, AssetSummary, BrowseQuery, Revision};
use crate::error::Result;

#[derive(Clone, FromRow)]
pub struct AssetRow {
    pub id: i64,
    pub name: String,
    #[sqlx(try_from = "String")]
    pub kind: AssetKind,
    pub source: String,
    pub schema_name: String,
    pub layer: Option<String>,
    pub comment: Option<String>,
    /// False if its columns are only inferred, or not known at all.
    pub is_defined: bool,
    pub column_count: i64,
    pub valid_from: Revision,
    pub definition: Option<Vec<u8>>,
}

impl AssetRow {
    pub fn definition(&self) -> Result<Option<Definition>> {
        self.definition.as_deref().map(blob::decode).transpose()
    }

    /// The name under which jobs read and write it.
    pub fn dataset(&self) -> Dataset {
        let mut dataset = Dataset::table(self.source.as_str(), self.schema_name.as_str(), "");
        let prefix = dataset.to_string();
        dataset.name = self.name.strip_prefix(&prefix).unwrap_or(&self.name).into();
        // A table and a view are one kind of dataset. The others are named alike.
        dataset.kind =
            serde_json::from_value(self.kind.to_string().into()).unwrap_or(DatasetKind::Table);
        dataset
    }

    pub fn summary(&self) -> AssetSummary {
        AssetSummary {
            name: self.name.clone(),
            kind: self.kind,
            source: self.source.clone(),
            schema: self.schema_name.clone(),
            dataset: self.name.clone(),
            column: None,
            layer: self.layer.clone(),
            comment: self.comment.clone(),
        }
    }
}

/// Those of the names that were bound at `revision`, in no order.
pub async fn by_name(db: &mut Db, names: &[String], revision: Revision) -> Result<Vec<AssetRow>> {
    let query = sql("SELECT * FROM assets WHERE name").among(names);
    query.held_at(revision).all(db).await
}

pub async fn by_id(db: &mut Db, ids: &[i64], revision: Revision) -> Result<Vec<AssetRow>> {
    let query = sql("SELECT * FROM assets WHERE id").among(ids);
    query.held_at(revision).all(db).await
}

/// Stores rows in place of those of their names, which this very revision may have opened.
pub async fn replace(db: &mut Db, assets: Vec<AssetRow>, revision: Revision) -> Result<()> {
    let names: Vec<_> = assets.iter().map(|asset| asset.name.clone()).collect();
    let fresh = sql("DELETE FROM assets WHERE name").among(&names);
    fresh.and("valid_from =", revision).run(db).await?;
    close(db, &names, revision).await?;
    open(db, assets, revision).await
}

/// Today's, in no order.
pub async fn current_by_id(db: &mut Db, ids: &[i64]) -> Result<Vec<AssetRow>> {
    let query = sql("SELECT * FROM assets WHERE valid_to IS NULL AND id");
    query.among(ids).all(db).await
}

/// Today's, in no order.
pub async fn in_schema(db: &mut Db, source: &str, schema: &str) -> Result<Vec<AssetRow>> {
    let query = sql("SELECT * FROM assets WHERE valid_to IS NULL AND schema_name = ").bind(schema);
    query
        .push(" AND source || '' = ")
        .bind(source)
        .all(db)
        .await
}

/// A page of today's whose name holds `text`, in any ASCII case. An `_` in it matches anything.
pub async fn containing(
    db: &mut Db,
    text: &str,
    after: &str,
    limit: usize,
) -> Result<Vec<AssetRow>> {
    // Planners that see these conditions expect few rows, and sort the whole table for each page.
    sql("SELECT * FROM assets WHERE CASE WHEN valid_to IS NULL AND lower(name) LIKE ")
        .bind(format!("%{}%", text.to_ascii_lowercase()))
        .push(" THEN 1 ELSE 0 END > 0")
        .and("name >", after)
        .first(limit, "name")
        .all(db)
        .await
}

pub async fn close(db: &mut Db, names: &[String], revision: Revision) -> Result<()> {
    let update = sql("UPDATE assets SET valid_to = ").bind(revision);
    let open = update.push(" WHERE +valid_to IS NULL AND name");
    open.among(names).run(db).await?;
    Ok(())
}

pub async fn open(db: &mut Db, assets: Vec<AssetRow>, revision: Revision) -> Result<()> {
    let row = |asset: AssetRow| {
        [
            asset.id.into(),
            asset.name.into(),
            asset.kind.into(),
            asset.source.into(),
            asset.schema_name.into(),
            asset.layer.as_deref().into(),
            asset.comment.as_deref().into(),
            asset.is_defined.into(),
            asset.column_count.into(),
            revision.into(),
            asset.definition.into(),
        ]
    };
    let into = "assets (id, name, kind, source, schema_name, layer, comment, is_defined, \
        column_count, valid_from, definition)";
    insert(db, into, assets.into_iter().map(row).collect(), "").await
}

/// The ids that these names once had and that no name has now, the latest last.
pub async fn free_ids(db: &mut Db, names: &[String]) -> Result<Vec<(String, i64)>> {
    sql("SELECT name, id FROM assets past WHERE name")
        .among(names)
        .push(
            " AND NOT EXISTS (SELECT 1 FROM assets WHERE id = past.id AND valid_to IS NULL) \
            ORDER BY name, valid_from",
        )
        .all(db)
        .await
}

/// Today's, in order of name.
pub async fn browse(
    db: &mut Db,
    query: &BrowseQuery,
    hidden: &[String],
    limit: usize,
) -> Result<Vec<AssetRow>> {
    sql("SELECT * FROM assets WHERE valid_to IS NULL")
        .and_if("source =", query.source.as_ref())
        .and_if("schema_name =", query.schema.as_ref())
        .and_if("layer =", query.layer.as_ref())
        .and_if("kind =", query.kind)
        .except("name", hidden)
        .and_if("name >", query.after.as_ref())
        .first(limit, "name")
        .all(db)
        .await
}

pub async fn undefined_names(db: &mut Db) -> Result<Vec<String>> {
    let query = sql("SELECT name FROM assets WHERE valid_to IS NULL AND NOT is_defined");
    query.push(" AND kind <> 'path'").column(db).await
}

#[derive(FromRow)]
pub struct AssetCount {
    pub source: String,
    pub schema_name: String,
    pub layer: Option<String>,
    pub kind: String,
    pub datasets: i64,
    pub columns: i64,
}

pub async fn counts(db: &mut Db, hidden: &[String]) -> Result<Vec<AssetCount>> {
    sql(
        "SELECT source, schema_name, layer, kind, COUNT(*) AS datasets, \
        CAST(SUM(column_count) AS BIGINT) AS columns FROM assets WHERE valid_to IS NULL",
    )
    .except("name", hidden)
    .push(" GROUP BY schema_name, source, layer, kind")
    .all(db)
    .await
}

/// A page of those that held at `revision`, after this `valid_from` and `id`.
pub async fn opened_after(
    db: &mut Db,
    after: (Revision, i64),
    revision: Revision,
    limit: usize,
) -> Result<Vec<AssetRow>> {
    sql("SELECT * FROM assets WHERE (valid_from, id) > (")
        .bind(after.0)
        .push(", ")
        .bind(after.1)
        .push(")")
        .held_at(revision)
        .first(limit, "valid_from, id")
        .all(db)
        .await
}

pub async fn closed(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<i64>> {
    let query = sql("SELECT id FROM assets WHERE TRUE").closed_between(after, up_to);
    query.column(db).await
}

pub async fn closed_names(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<String>> {
    let query = sql("SELECT name FROM assets WHERE TRUE").closed_between(after, up_to);
    query.column(db).await
}
