//! Sources, the state of their syncs, and the sizes that their catalogs gave.

use super::{Db, insert, sql};
use crate::api::{Source, SourceSettings, Statistics, SyncResult};
use crate::connectors::CatalogTable;
use crate::error::Result;

pub async fn all(db: &mut Db) -> Result<Vec<Source>> {
    let query = sql("SELECT name, settings, last_sync FROM sources ORDER BY name");
    let decode = |(name, settings, last_sync): (String, String, Option<String>)| {
        Ok(Source {
            name,
            settings: serde_json::from_str(&settings)?,
            last_sync: last_sync.as_deref().map(serde_json::from_str).transpose()?,
        })
    };
    query.all(db).await?.into_iter().map(decode).collect()
}

/// When each source's last sync began.
pub async fn beginnings(db: &mut Db) -> Result<Vec<(String, i64)>> {
    sql("SELECT name, began_at FROM sources").all(db).await
}

/// New settings make a scheduled sync due at once.
pub async fn put(db: &mut Db, name: &str, settings: &SourceSettings) -> Result<()> {
    let row = [name.into(), serde_json::to_string(settings)?.into()];
    let or_update = "ON CONFLICT (name) DO UPDATE SET settings = excluded.settings, began_at = 0";
    insert(db, "sources (name, settings)", vec![row], or_update).await
}

pub async fn delete(db: &mut Db, name: &str) -> Result<()> {
    sql("DELETE FROM sources WHERE name = ")
        .bind(name)
        .run(db)
        .await?;
    sql("DELETE FROM statistics WHERE source = ")
        .bind(name)
        .run(db)
        .await?;
    Ok(())
}

/// Takes the right to sync a source, unless a sync holds it or one began after `due`.
pub async fn claim(db: &mut Db, name: &str, now: i64, due: i64, until: i64) -> Result<bool> {
    let update = sql("UPDATE sources SET began_at = ").bind(now);
    let claimed = (update.push(", claimed_until = ").bind(until))
        .push(" WHERE name = ")
        .bind(name)
        .and("claimed_until <", now)
        .and("began_at <=", due);
    Ok(claimed.run(db).await? == 1)
}

pub async fn extend_claim(db: &mut Db, name: &str, until: i64) -> Result<u64> {
    let update = sql("UPDATE sources SET claimed_until = ").bind(until);
    update.push(" WHERE name = ").bind(name).run(db).await
}

pub async fn release(db: &mut Db, name: &str, result: &SyncResult) -> Result<u64> {
    let update = sql("UPDATE sources SET claimed_until = 0, last_sync = ");
    let update = update.bind(serde_json::to_string(result)?);
    update.push(" WHERE name = ").bind(name).run(db).await
}

pub async fn put_statistics(db: &mut Db, source: &str, tables: &[CatalogTable]) -> Result<()> {
    let row = |table: &CatalogTable| {
        let figures = serde_json::to_string(&table.statistics)?;
        Ok([
            table.definition.dataset.to_string().into(),
            source.into(),
            figures.into(),
        ])
    };
    let rows = tables.iter().map(row).collect::<Result<_>>()?;
    let or_update = "ON CONFLICT (asset) DO UPDATE SET figures = excluded.figures";
    insert(db, "statistics (asset, source, figures)", rows, or_update).await
}

pub async fn delete_statistics(db: &mut Db, assets: &[String]) -> Result<u64> {
    sql("DELETE FROM statistics WHERE asset")
        .among(assets)
        .run(db)
        .await
}

pub async fn statistics(db: &mut Db, asset: &str) -> Result<Option<Statistics>> {
    let query = sql("SELECT figures FROM statistics WHERE asset = ").bind(asset);
    let figures: Option<String> = query.column(db).await?.pop();
    Ok(figures.as_deref().map(serde_json::from_str).transpose()?)
}
