use catchment_quality::Rule;

use crate::error::Result;
use crate::store::{Db, Sql, insert, sql};

#[derive(Clone, PartialEq)]
pub struct RuleRow {
    pub rule: Rule,
    pub author: String,
    pub set: Option<String>,
}

fn select_where(condition: &'static str) -> Sql {
    sql("SELECT body, author, set_name FROM quality_rules WHERE ").push(condition)
}

async fn rows(query: Sql, db: &mut Db) -> Result<Vec<RuleRow>> {
    let row = |(body, author, set): (String, String, Option<String>)| {
        let rule = serde_json::from_str(&body)?;
        Ok(RuleRow { rule, author, set })
    };
    query.all(db).await?.into_iter().map(row).collect()
}

pub async fn by_name(db: &mut Db, names: &[String]) -> Result<Vec<RuleRow>> {
    rows(select_where("name").among(names).push(" ORDER BY name"), db).await
}

pub async fn of_tables(db: &mut Db, tables: &[String]) -> Result<Vec<RuleRow>> {
    rows(
        select_where("dataset").among(tables).push(" ORDER BY name"),
        db,
    )
    .await
}

pub async fn of_set(db: &mut Db, set: &str) -> Result<Vec<RuleRow>> {
    rows(select_where("set_name = ").bind(set), db).await
}

pub async fn due(db: &mut Db, now: i64) -> Result<Vec<RuleRow>> {
    rows(select_where("due_at <= ").bind(now), db).await
}

pub async fn list(
    db: &mut Db,
    table: Option<&str>,
    after: Option<&str>,
    limit: usize,
) -> Result<Vec<RuleRow>> {
    let query = select_where("TRUE")
        .and_if("dataset =", table)
        .and_if("name >", after);
    rows(query.first(limit, "name"), db).await
}

/// Takes each rule with when it is next due.
pub async fn put(db: &mut Db, rules: &[(&RuleRow, Option<i64>)]) -> Result<()> {
    let row = |(row, due_at): &(&RuleRow, Option<i64>)| {
        Ok([
            (&row.rule.name).into(),
            (&row.rule.table).into(),
            (&row.author).into(),
            row.set.as_deref().into(),
            (*due_at).into(),
            serde_json::to_string(&row.rule)?.into(),
        ])
    };
    let or_update = "ON CONFLICT (name) DO UPDATE SET dataset = excluded.dataset, \
        author = excluded.author, set_name = excluded.set_name, due_at = excluded.due_at, \
        body = excluded.body";
    let into = "quality_rules (name, dataset, author, set_name, due_at, body)";
    insert(
        db,
        into,
        rules.iter().map(row).collect::<Result<_>>()?,
        or_update,
    )
    .await
}

pub async fn delete(db: &mut Db, names: &[String]) -> Result<()> {
    sql("DELETE FROM quality_rules WHERE name")
        .among(names)
        .run(db)
        .await?;
    Ok(())
}
