//! The queue of runs. A replica holds a run until `claimed_until`, and keeps moving that on.

use super::{bodies, next_id};
use crate::api::{QualityRun, QualityRunState, RunReport};
use crate::error::Result;
use crate::store::{Db, Sql, insert, sql};

/// One replica's hold on a run.
#[derive(Clone)]
pub struct Claim {
    pub run: QualityRun,
    pub rules: Vec<String>,
    pub attempt: i64,
}

const IS_UNFINISHED: &str = "state IN ('queued', 'running')";

pub async fn add(db: &mut Db, run: &mut QualityRun, rules: &[String]) -> Result<()> {
    run.id = next_id(db, "quality_runs").await?;
    let row = [
        run.id.into(),
        run.state.into(),
        run.time.as_microsecond().into(),
        serde_json::to_string(rules)?.into(),
        serde_json::to_string(run)?.into(),
    ];
    insert(
        db,
        "quality_runs (id, state, time, rules, body)",
        vec![row],
        "",
    )
    .await
}

async fn claims(query: Sql, db: &mut Db) -> Result<Vec<Claim>> {
    let claim = |(state, attempt, rules, body): (String, i64, String, String)| {
        let run = QualityRun {
            state: state.try_into()?,
            ..serde_json::from_str(&body)?
        };
        let rules = serde_json::from_str(&rules)?;
        Ok(Claim {
            run,
            rules,
            attempt,
        })
    };
    query.all(db).await?.into_iter().map(claim).collect()
}

fn select_where(condition: &'static str) -> Sql {
    sql("SELECT state, attempt, rules, body FROM quality_runs WHERE ").push(condition)
}

/// The latest first.
pub async fn list(db: &mut Db, before: Option<i64>, limit: usize) -> Result<Vec<QualityRun>> {
    let found = claims(
        select_where("TRUE")
            .and_if("id <", before)
            .first(limit, "id DESC"),
        db,
    )
    .await?;
    Ok(found.into_iter().map(|claim| claim.run).collect())
}

pub async fn by_id(db: &mut Db, id: i64) -> Result<Option<QualityRun>> {
    Ok(claims(select_where("id = ").bind(id), db)
        .await?
        .pop()
        .map(|claim| claim.run))
}

pub async fn unfinished(db: &mut Db) -> Result<Vec<Claim>> {
    claims(select_where(IS_UNFINISHED), db).await
}

/// The ids of those that nobody holds, the oldest first.
pub async fn free(db: &mut Db, now: i64, limit: usize) -> Result<Vec<i64>> {
    let query = sql("SELECT id FROM quality_runs WHERE ").push(IS_UNFINISHED);
    query
        .and("claimed_until <", now)
        .first(limit, "id")
        .column(db)
        .await
}

pub async fn claim(db: &mut Db, id: i64, now: i64, until: i64) -> Result<Option<Claim>> {
    let update =
        sql("UPDATE quality_runs SET state = 'running', attempt = attempt + 1, claimed_until = ")
            .bind(until);
    let free = update
        .push(" WHERE ")
        .push(IS_UNFINISHED)
        .and("id =", id)
        .and("claimed_until <", now);
    Ok(
        claims(free.push(" RETURNING state, attempt, rules, body"), db)
            .await?
            .pop(),
    )
}

fn while_held(update: Sql, claim: &Claim) -> Sql {
    update
        .push(" WHERE state = 'running'")
        .and("id =", claim.run.id)
        .and("attempt =", claim.attempt)
}

/// False once it is cancelled, or another replica has taken it over.
pub async fn is_held(db: &mut Db, claim: &Claim) -> Result<bool> {
    let ids: Vec<i64> = while_held(sql("SELECT id FROM quality_runs"), claim)
        .column(db)
        .await?;
    Ok(!ids.is_empty())
}

pub async fn renew(db: &mut Db, claim: &Claim, until: i64) -> Result<()> {
    while_held(
        sql("UPDATE quality_runs SET claimed_until = ").bind(until),
        claim,
    )
    .run(db)
    .await?;
    Ok(())
}

/// Whether it was still held.
pub async fn finish(db: &mut Db, claim: &Claim) -> Result<bool> {
    let update = sql("UPDATE quality_runs SET state = 'done', body = ")
        .bind(serde_json::to_string(&claim.run)?);
    Ok(while_held(update, claim).run(db).await? > 0)
}

pub async fn cancel(db: &mut Db, id: i64) -> Result<()> {
    let update = sql("UPDATE quality_runs SET state = ").bind(QualityRunState::Cancelled);
    update
        .push(" WHERE ")
        .push(IS_UNFINISHED)
        .and("id =", id)
        .run(db)
        .await?;
    Ok(())
}

/// Notes jobs' runs that have just succeeded, so that the rules of what they wrote are run.
pub async fn add_triggers(db: &mut Db, reports: Vec<&RunReport>) -> Result<()> {
    let any_rule = sql("SELECT name FROM quality_rules LIMIT 1");
    if reports.is_empty() || any_rule.column::<String>(db).await?.is_empty() {
        return Ok(());
    }
    let row = |report: &RunReport| Ok([(&report.id).into(), serde_json::to_string(report)?.into()]);
    let rows = reports.into_iter().map(row).collect::<Result<_>>()?;
    insert(
        db,
        "quality_triggers (run_id, report)",
        rows,
        "ON CONFLICT DO NOTHING",
    )
    .await
}

pub async fn triggers(db: &mut Db, limit: usize) -> Result<Vec<RunReport>> {
    bodies(
        sql("SELECT report FROM quality_triggers").first(limit, "run_id"),
        db,
    )
    .await
}

/// The ids of those that were still there.
pub async fn take_triggers(db: &mut Db, ids: &[String]) -> Result<Vec<String>> {
    sql("DELETE FROM quality_triggers WHERE run_id")
        .among(ids)
        .push(" RETURNING run_id")
        .column(db)
        .await
}
