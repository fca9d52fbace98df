//! What only Atlas's clients know of: their types, and their entities and relationships as reported.

use catchment_atlas::{Changes, Link, Links, Record, Records, TypeDef};
use catchment_model::Name;
use serde::de::DeserializeOwned;

use super::events::EventRow;
use super::{Db, Sql, blob, insert, sql};
use crate::api::Revision;
use crate::error::Result;

/// The revisions that last changed anything here, and the types.
#[derive(Clone, Copy, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct Head {
    pub revision: Revision,
    pub types_revision: Revision,
}

pub async fn head(db: &mut Db) -> Result<Head> {
    let query = sql("SELECT revision, types_revision FROM atlas_head");
    Ok(query.all(db).await?.pop().unwrap_or_default())
}

pub async fn types(db: &mut Db) -> Result<Vec<TypeDef>> {
    bodies(sql("SELECT body FROM atlas_types"), db).await
}

pub async fn records(db: &mut Db, wanted: Records<'_>) -> Result<Vec<Record>> {
    let select = sql("SELECT body FROM atlas_entities WHERE ");
    let query = match wanted {
        Records::Guids(guids) => select.push("guid").among(&texts(guids)[..]),
        Records::Keys(keys) => select
            .push("guid IN (SELECT guid FROM atlas_keys WHERE key")
            .among(keys)
            .push(")"),
        Records::Homes(names, ids) => at_homes(select, names, ids),
        Records::Page {
            type_name,
            after,
            size,
        } => select
            .push("type_name = ")
            .bind(type_name)
            .and("guid >", after)
            .first(size, "guid"),
        Records::Classified => select.push("is_classified"),
    };
    bodies(query, db).await
}

/// The home, origin and body of what [`Records::Homes`] gives.
pub async fn bodies_at(
    db: &mut Db,
    names: &[Name],
    ids: &[i64],
) -> Result<Vec<(Option<String>, Option<i64>, Vec<u8>)>> {
    let select = sql("SELECT home, origin, body FROM atlas_entities WHERE ");
    at_homes(select, names, ids).all(db).await
}

fn at_homes(select: Sql, names: &[Name], ids: &[i64]) -> Sql {
    let by_name = select.push("home").among(&texts(names)[..]);
    by_name.push(" OR origin").among(ids)
}

pub async fn links(db: &mut Db, wanted: Links<'_>) -> Result<Vec<Link>> {
    let select = sql("SELECT body FROM atlas_links WHERE ");
    let query = match wanted {
        Links::Guid(guid) => select.push("guid = ").bind(guid),
        Links::At(guids) => select
            .push("end1")
            .among(&texts(guids)[..])
            .push(" OR end2")
            .among(&texts(guids)[..]),
        Links::AnyOfType(name) => select.push("type_name = ").bind(name).push(" LIMIT 1"),
    };
    bodies(query, db).await
}

pub async fn write(db: &mut Db, changes: &Changes, head: Head) -> Result<()> {
    let into = "atlas_head (id, revision, types_revision)";
    let ending = "ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, types_revision = excluded.types_revision";
    insert(
        db,
        into,
        vec![[1.into(), head.revision.into(), head.types_revision.into()]],
        ending,
    )
    .await?;

    remove(
        db,
        "DELETE FROM atlas_types WHERE name",
        &Vec::from_iter(changes.types.keys().cloned()),
    )
    .await?;
    let types = changes
        .types
        .values()
        .flatten()
        .map(|def| Ok([def.name.as_str().into(), blob::encode(def)?.into()]));
    insert(
        db,
        "atlas_types (name, body)",
        types.collect::<Result<_>>()?,
        "",
    )
    .await?;

    remove(
        db,
        "DELETE FROM atlas_entities WHERE guid",
        &changes.replaced,
    )
    .await?;
    remove(db, "DELETE FROM atlas_keys WHERE guid", &changes.replaced).await?;
    let (mut entities, mut keys) = (Vec::new(), Vec::new());
    // In order of key, so that a large import fills the pages of the indexes one after another.
    let mut rows = Vec::from_iter(&changes.rows);
    rows.sort_unstable_by_key(|row| &row.record.guid);
    for row in rows {
        let (record, guid) = (&row.record, row.record.guid.as_str());
        keys.extend(row.keys.iter().map(|&key| [key.into(), guid.into()]));
        entities.push([
            guid.into(),
            record.type_name.as_str().into(),
            row.home.as_deref().into(),
            row.origin.into(),
            (!record.classifications.is_empty()).into(),
            blob::encode(record)?.into(),
        ]);
    }
    // A term that was deleted through our own API has left its row behind.
    let ending = "ON CONFLICT (guid) DO UPDATE SET type_name = excluded.type_name, home = excluded.home, \
        is_classified = excluded.is_classified, body = excluded.body";
    insert(
        db,
        "atlas_entities (guid, type_name, home, origin, is_classified, body)",
        entities,
        ending,
    )
    .await?;
    insert(db, "atlas_keys (key, guid)", keys, "ON CONFLICT DO NOTHING").await?;

    remove(
        db,
        "DELETE FROM atlas_links WHERE guid",
        &changes.removed_links,
    )
    .await?;
    let mut links = Vec::from_iter(&changes.links);
    links.sort_unstable_by_key(|link| &link.guid);
    links.dedup_by_key(|link| &link.guid);
    let row = |link: &Link| {
        let [guid, type_name, end1, end2] =
            [&link.guid, &link.type_name, &link.ends[0], &link.ends[1]]
                .map(|text| text.as_str().into());
        Ok([guid, type_name, end1, end2, blob::encode(link)?.into()])
    };
    let ending = "ON CONFLICT (guid) DO UPDATE SET type_name = excluded.type_name, end1 = excluded.end1, \
        end2 = excluded.end2, body = excluded.body";
    let rows = links.into_iter().map(row).collect::<Result<_>>()?;
    insert(
        db,
        "atlas_links (guid, type_name, end1, end2, body)",
        rows,
        ending,
    )
    .await
}

async fn remove(db: &mut Db, statement: &'static str, keys: &[Name]) -> Result<()> {
    if !keys.is_empty() {
        sql(statement).among(&texts(keys)[..]).run(db).await?;
    }
    Ok(())
}

/// The source, target, project, job and body of each flow into these, but for one project's.
pub async fn flows_into(
    db: &mut Db,
    datasets: &[Name],
    except: &str,
    revision: Revision,
) -> Result<Vec<(String, String, String, String, Vec<u8>)>> {
    let query = sql(
        "SELECT source, target, project, name, body FROM flows JOIN jobs j ON j.id = job_id WHERE target",
    );
    query
        .among(&texts(datasets)[..])
        .and("project <>", except)
        .held_at(revision)
        .all(db)
        .await
}

pub async fn readers(
    db: &mut Db,
    datasets: &[Name],
    except: &str,
    revision: Revision,
) -> Result<Vec<String>> {
    let query = sql("SELECT DISTINCT target FROM flows JOIN jobs j ON j.id = job_id WHERE source");
    query
        .among(&texts(datasets)[..])
        .and("project <>", except)
        .held_at(revision)
        .column(db)
        .await
}

/// The latest first, from `start`.
pub async fn entity_events(
    db: &mut Db,
    guid: &str,
    start: Option<i64>,
    limit: usize,
) -> Result<Vec<EventRow>> {
    let query = sql("SELECT * FROM events WHERE substr(action, 1, 7) = 'entity.' AND subject = ")
        .bind(guid);
    query
        .and_if("sequence <=", start)
        .first(limit, "sequence DESC")
        .all(db)
        .await
}

/// The same for a dataset or one of its columns, from the revisions in which `guid` has no event.
pub async fn asset_events(
    db: &mut Db,
    names: [&str; 3],
    start: Option<i64>,
    limit: usize,
) -> Result<Vec<EventRow>> {
    let [guid, dataset, asset] = names;
    sql("SELECT events.* FROM event_assets e JOIN events USING (sequence) WHERE e.asset = ")
        .bind(dataset)
        .and("subject =", asset)
        .and("revision NOT IN (SELECT revision FROM events WHERE substr(action, 1, 7) = 'entity.' AND subject =", guid)
        .push(")")
        .and_if("e.sequence <=", start)
        .first(limit, "e.sequence DESC")
        .all(db)
        .await
}

/// Keeps a part of a split message, and forgets those from before `oldest`. Returns the bytes
/// of its message so far.
pub async fn add_part(
    db: &mut Db,
    id: &str,
    part: (i64, &str),
    now: i64,
    oldest: i64,
) -> Result<i64> {
    sql("DELETE FROM atlas_parts WHERE time < ")
        .bind(oldest)
        .run(db)
        .await?;
    let row = vec![[id.into(), part.0.into(), now.into(), part.1.into()]];
    insert(
        db,
        "atlas_parts (message, position, time, text)",
        row,
        "ON CONFLICT DO NOTHING",
    )
    .await?;
    let query = sql("SELECT CAST(SUM(LENGTH(text)) AS BIGINT) FROM atlas_parts WHERE message = ");
    Ok(query.bind(id).one::<(i64,)>(db).await?.0)
}

pub async fn count_parts(db: &mut Db, id: &str) -> Result<i64> {
    let query = sql("SELECT COUNT(*) FROM atlas_parts WHERE message = ");
    Ok(query.bind(id).one::<(i64,)>(db).await?.0)
}

pub async fn parts(db: &mut Db, id: &str) -> Result<Vec<String>> {
    let query = sql("SELECT text FROM atlas_parts WHERE message = ").bind(id);
    query.push(" ORDER BY position").column(db).await
}

pub async fn remove_parts(db: &mut Db, ids: &[Name]) -> Result<()> {
    remove(db, "DELETE FROM atlas_parts WHERE message", ids).await
}

pub fn texts(names: &[Name]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}

async fn bodies<T: DeserializeOwned>(query: Sql, db: &mut Db) -> Result<Vec<T>> {
    let bodies: Vec<Vec<u8>> = query.column(db).await?;
    bodies.iter().map(|body| blob::decode(body)).collect()
}
