//! A rule has a slot for each day, or one for the whole table. A slot's latest result is current.
//! A failure stays open until a later result passes or fails: an error says nothing about the data.

use catchment_quality::Status;
use jiff::civil::Date;

use super::{bodies, next_id};
use crate::api::{QualityResult, ResultQuery};
use crate::error::Result;
use crate::store::{Db, Sql, insert, sql};

fn slot(result: &QualityResult) -> String {
    if result.is_daily {
        result.date.to_string()
    } else {
        String::new()
    }
}

fn select_where(condition: &'static str) -> Sql {
    sql("SELECT body FROM quality_results r WHERE ").push(condition)
}

/// Gives the results their ids. One that is known is passed over, and a late one is only history.
pub async fn add(db: &mut Db, results: &mut [QualityResult]) -> Result<()> {
    results.sort_by_key(|result| result.time);
    for (id, result) in (next_id(db, "quality_results").await?..).zip(results) {
        result.id = id;
        let (time, slot) = (result.time.as_microsecond(), slot(result));
        let in_slot = |start| sql(start).bind(&result.rule).and("slot =", &slot);
        let later = in_slot("SELECT time FROM quality_results WHERE rule = ").and("time >=", time);
        let later: Vec<i64> = later.column(db).await?;
        if result.run.is_none() && later.contains(&time) {
            continue;
        }
        let is_current = later.iter().all(|other| *other == time);
        if is_current {
            let update = match result.status {
                Status::Error => {
                    "UPDATE quality_results SET is_current = FALSE WHERE is_current AND rule = "
                }
                _ => {
                    "UPDATE quality_results SET is_current = FALSE, is_open = FALSE WHERE (is_current OR is_open) AND rule = "
                }
            };
            in_slot(update).run(db).await?;
        }
        let row = [
            id.into(),
            (&result.rule).into(),
            slot.into(),
            (&result.table).into(),
            result.date.to_string().into(),
            result.run.into(),
            time.into(),
            result
                .metrics
                .get("total")
                .map(|total| *total as i64)
                .into(),
            is_current.into(),
            (is_current && result.status == Status::Failed).into(),
            serde_json::to_string(result)?.into(),
        ];
        let into = "quality_results (id, rule, slot, dataset, day, run, time, total, is_current, is_open, body)";
        insert(db, into, vec![row], "").await?;
    }
    Ok(())
}

/// Makes history of these rules' results, which no longer say anything about them.
pub async fn retire(db: &mut Db, rules: &[String]) -> Result<()> {
    let update = sql(
        "UPDATE quality_results SET is_current = FALSE, is_open = FALSE, total = NULL WHERE rule",
    );
    update.among(rules).run(db).await?;
    Ok(())
}

pub async fn close(db: &mut Db, ids: &[i64]) -> Result<()> {
    sql("UPDATE quality_results SET is_open = FALSE WHERE id")
        .among(ids)
        .run(db)
        .await?;
    Ok(())
}

/// In order.
pub async fn open_ids(db: &mut Db) -> Result<Vec<i64>> {
    sql("SELECT id FROM quality_results WHERE is_open ORDER BY id")
        .column(db)
        .await
}

pub async fn by_id(db: &mut Db, ids: &[i64]) -> Result<Vec<QualityResult>> {
    bodies(select_where("id").among(ids).push(" ORDER BY id"), db).await
}

/// Each rule's current result: for the whole table, or for `day`, or else for its latest day.
pub async fn current(
    db: &mut Db,
    rules: &[String],
    day: Option<Date>,
) -> Result<Vec<QualityResult>> {
    let query = match day {
        Some(day) => select_where("is_current AND rule")
            .among(rules)
            .and("slot IN ('',", day.to_string())
            .push(")"),
        None => select_where(
            "id IN (SELECT (SELECT id FROM quality_results WHERE rule = name AND is_current \
            ORDER BY slot DESC LIMIT 1) FROM quality_rules WHERE name",
        )
        .among(rules)
        .push(")"),
    };
    bodies(query, db).await
}

/// The rule's last count of rows on each of the days before `day`, the latest first.
pub async fn totals(db: &mut Db, rule: &str, day: Date, days: usize) -> Result<Vec<f64>> {
    let query = sql(
        "SELECT total FROM quality_results WHERE id IN (SELECT MAX(id) FROM quality_results WHERE total IS NOT NULL",
    );
    let earlier = query
        .and("rule =", rule)
        .and("day <", day.to_string())
        .push(" GROUP BY day)");
    let totals: Vec<i64> = earlier.first(days, "day DESC").column(db).await?;
    Ok(totals.into_iter().map(|total| total as f64).collect())
}

/// The latest first.
pub async fn list(db: &mut Db, query: &ResultQuery, limit: usize) -> Result<Vec<QualityResult>> {
    let found = select_where("TRUE")
        .and_if("dataset =", query.table.as_ref())
        .and_if("rule =", query.rule.as_ref())
        .and_if("run =", query.run)
        .and_if("day =", query.date.map(|day| day.to_string()))
        .and_if("id <", query.before);
    bodies(found.first(limit, "id DESC"), db).await
}
