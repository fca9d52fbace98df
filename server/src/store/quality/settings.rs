//! Connections to engines, and webhooks, as JSON by kind and name.

use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::store::{Db, insert, sql};

/// In order of name.
pub async fn of_kind<T: DeserializeOwned>(db: &mut Db, kind: &str) -> Result<Vec<(String, T)>> {
    let query = sql("SELECT name, body FROM quality_settings WHERE kind = ").bind(kind);
    let rows: Vec<(String, String)> = query.push(" ORDER BY name").all(db).await?;
    rows.into_iter()
        .map(|(name, body)| Ok((name, serde_json::from_str(&body)?)))
        .collect()
}

/// Without a body, it is deleted.
pub async fn put(db: &mut Db, kind: &str, name: &str, body: Option<String>) -> Result<()> {
    let delete = sql("DELETE FROM quality_settings WHERE kind = ").bind(kind);
    delete.and("name =", name).run(db).await?;
    let row = body.map(|body| [kind.into(), name.into(), body.into()]);
    insert(
        db,
        "quality_settings (kind, name, body)",
        Vec::from_iter(row),
        "",
    )
    .await
}
