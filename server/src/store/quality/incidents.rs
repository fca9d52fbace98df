use super::{bodies, next_id};
use crate::api::{Incident, IncidentState};
use crate::error::Result;
use crate::store::{Db, insert, sql};

/// One whose id is 0 is new, and gets one.
pub async fn put(db: &mut Db, incident: &mut Incident) -> Result<()> {
    if incident.id == 0 {
        incident.id = next_id(db, "quality_incidents").await?;
    }
    let row = [
        incident.id.into(),
        incident.state.into(),
        serde_json::to_string(incident)?.into(),
    ];
    let or_update = "ON CONFLICT (id) DO UPDATE SET state = excluded.state, body = excluded.body";
    insert(
        db,
        "quality_incidents (id, state, body)",
        vec![row],
        or_update,
    )
    .await
}

pub async fn by_id(db: &mut Db, id: i64) -> Result<Option<Incident>> {
    Ok(bodies(
        sql("SELECT body FROM quality_incidents WHERE id = ").bind(id),
        db,
    )
    .await?
    .pop())
}

/// The latest first.
pub async fn list(
    db: &mut Db,
    state: Option<IncidentState>,
    before: Option<i64>,
    limit: usize,
) -> Result<Vec<Incident>> {
    let query = sql("SELECT body FROM quality_incidents WHERE TRUE").and_if("state =", state);
    bodies(query.and_if("id <", before).first(limit, "id DESC"), db).await
}

pub async fn open(db: &mut Db) -> Result<Vec<Incident>> {
    list(db, Some(IncidentState::Open), None, i32::MAX as usize).await
}
