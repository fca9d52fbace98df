//! Carrying out one run.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use catchment_quality::{Check, Figures, Query, Rule, Status, Verdict, judge, share};
use jiff::Timestamp;
use jiff::civil::Date;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::prepare::Prepared;
use super::queue::LEASE;
use super::results::result_of;
use super::{TICK, after};
use crate::api::{QualityConnection, QualityResult, RunTally};
use crate::connectors::{Refusal, Row, read_only};
use crate::error::{Error, Result};
use crate::service::Service;
use crate::store::quality::results;
use crate::store::quality::rules::{self, RuleRow};
use crate::store::quality::runs::{self, Claim};

/// Why a rule has no figures.
#[derive(Clone)]
struct Trouble {
    message: String,
    /// The engine's own words.
    detail: Option<String>,
}

#[derive(Default)]
struct Measured {
    figures: HashMap<usize, Figures>,
    troubles: HashMap<usize, Trouble>,
    tally: RunTally,
}

impl Service {
    /// If this fails, the run's lease ends, and it is taken up again.
    pub(super) async fn execute_run(&self, mut claim: Claim) -> Result<()> {
        let stop = CancellationToken::new();
        let _stop_at_the_end = stop.clone().drop_guard();
        tokio::spawn(self.clone().hold(claim.clone(), stop.clone()));

        let (time, date) = (Timestamp::now(), claim.run.date);
        let rows = rules::by_name(&mut self.store.read(), &claim.rules).await?;
        let mut prepared = self.prepare_rules(&rows, date).await?;
        let mut histories = Vec::new();
        for (row, prepared) in rows.iter().zip(&mut prepared) {
            let history = self.row_history(&row.rule, date).await?;
            if let (Ok(Prepared { compiled, .. }), []) = (prepared, &history[..]) {
                *compiled = std::mem::take(compiled).without_history();
            }
            histories.push(history);
        }
        let mut measured = self.measure(&prepared, &stop).await?;
        if stop.is_cancelled() {
            return Ok(());
        }
        let mut results = Vec::new();
        for (at, (RuleRow { rule, .. }, prepared)) in rows.iter().zip(prepared).enumerate() {
            let trouble = measured.troubles.remove(&at);
            let verdict = match (&prepared, &trouble) {
                (Err(error @ (Error::Internal(_) | Error::Unavailable(_))), _) => {
                    return Err(error.clone());
                }
                (Err(refusal), _) => Verdict::error(refusal.to_string()),
                (
                    Ok(Prepared {
                        connection: None, ..
                    }),
                    _,
                ) => Verdict::error("no connection reaches its source"),
                (_, Some(trouble)) => Verdict::error(&trouble.message),
                (_, None) => {
                    let figures = measured.figures.remove(&at).unwrap_or_default();
                    judge(rule, figures, date, time, &histories[at])
                }
            };
            let (compiled, reads) = prepared.map(|p| (p.compiled, p.reads)).unwrap_or_default();
            results.push(QualityResult {
                detail: trouble.and_then(|trouble| trouble.detail),
                failing_rows: compiled.failing_rows,
                reads,
                run: Some(claim.run.id),
                ..result_of(rule, verdict, compiled.spoils, date, time)
            });
        }

        let count = |status| {
            results
                .iter()
                .filter(|result| result.status == status)
                .count()
        };
        claim.run.tally = RunTally {
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            errors: count(Status::Error),
            ..measured.tally
        };
        let mut db = self.store.begin_alone().await?;
        if runs::finish(&mut db, &claim).await? {
            super::results::add(&mut db, &rows, results).await?;
            db.commit().await?;
        }
        Ok(())
    }

    /// Keeps the run's lease until `stop`, which it cancels if the run is ours no longer.
    async fn hold(self, claim: Claim, stop: CancellationToken) {
        let mut renewed = Instant::now();
        while stop
            .run_until_cancelled(tokio::time::sleep(TICK))
            .await
            .is_some()
        {
            if let Ok(false) = runs::is_held(&mut self.store.read(), &claim).await {
                stop.cancel();
            } else if renewed.elapsed() > LEASE / 3 {
                let renewal = async {
                    let mut db = self.store.begin().await?;
                    runs::renew(&mut db, &claim, after(LEASE)).await?;
                    db.commit().await
                };
                if renewal.await.is_ok() {
                    renewed = Instant::now();
                }
            }
        }
    }

    /// A row count's earlier totals, the latest first.
    async fn row_history(&self, rule: &Rule, date: Date) -> Result<Vec<f64>> {
        match rule.check {
            Check::RowCount { days } => {
                results::totals(&mut self.store.read(), &rule.name, date, days.into()).await
            }
            _ => Ok(Vec::new()),
        }
    }

    async fn measure(
        &self,
        prepared: &[Result<Prepared>],
        stop: &CancellationToken,
    ) -> Result<Measured> {
        let mut by_connection = BTreeMap::new();
        for (at, prepared) in prepared.iter().enumerate() {
            if let Ok(Prepared {
                connection: Some(connection),
                compiled,
                ..
            }) = prepared
            {
                let (_, rules) = by_connection
                    .entry(&connection.name)
                    .or_insert((connection, Vec::new()));
                rules.push((at, compiled));
            }
        }
        let mut tasks = JoinSet::new();
        let start = |tasks: &mut JoinSet<_>, connection: &QualityConnection, query: Query| {
            let (service, connection, stop) = (self.clone(), connection.clone(), stop.clone());
            tasks.spawn(async move {
                let limit = Duration::from_secs(connection.settings.timeout_seconds.into());
                let answer = service
                    .ask_engine(&connection, query.sql(), limit, &stop)
                    .await;
                (connection, query, answer)
            });
        };
        for (connection, rules) in by_connection.into_values() {
            share(rules)
                .into_iter()
                .for_each(|query| start(&mut tasks, connection, query));
        }

        let mut measured = Measured::default();
        while let Some(done) = tasks.join_next().await {
            let (connection, query, (rows, took)) = done?;
            measured.tally.queries += 1;
            measured.tally.engine_seconds += took.as_secs_f64();
            let trouble = match rows.and_then(|rows| Ok(query.read(&rows)?)) {
                Ok(figures) => {
                    for (rule, figures) in figures {
                        measured.figures.entry(rule).or_default().extend(figures);
                    }
                    continue;
                }
                Err(error) if !error.is::<Refusal>() => Trouble {
                    message: format!("the connection {} failed: {error:#}", connection.name),
                    detail: None,
                },
                Err(refusal) => match query.halves() {
                    Some(halves) => {
                        halves
                            .into_iter()
                            .for_each(|half| start(&mut tasks, &connection, half));
                        continue;
                    }
                    None => Trouble {
                        message: format!("the engine at {} refused its query", connection.name),
                        detail: Some(refusal.to_string()),
                    },
                },
            };
            measured.troubles.extend(
                query
                    .rules()
                    .into_iter()
                    .map(|rule| (rule, trouble.clone())),
            );
        }
        Ok(measured)
    }

    /// Waits for its turn, and runs one query. Also gives the time that it took in the engine.
    pub(super) async fn ask_engine(
        &self,
        connection: &QualityConnection,
        sql: String,
        limit: Duration,
        stop: &CancellationToken,
    ) -> (anyhow::Result<Vec<Row>>, Duration) {
        let turns = self.turns(connection);
        let Some(_turn) = stop.run_until_cancelled(turns.acquire()).await else {
            return (Err(anyhow::anyhow!("it was cancelled")), Duration::ZERO);
        };
        let (settings, began) = (&connection.settings, Instant::now());
        let rows = async {
            read_only(
                &settings.engine()?.0,
                settings.secret.as_deref(),
                sql,
                limit,
                stop,
            )
            .await
        };
        (rows.await, began.elapsed())
    }
}
