//! Whether a job should run for a day.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use catchment_model::{Diagnostic, Resolution, Step};
use catchment_quality::lineage::{Need, Routine};
use catchment_quality::{Severity, Status, presence_query};
use jiff::civil::Date;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::day_or_yesterday;
use super::queue::days_named;
use super::rules::names;
use crate::api::GateAnswer::{Closed, Open, Unknown};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::catalog::Renames;
use crate::service::{Service, check_name};
use crate::store::quality::{results, rules, runs};
use crate::store::uses::{self, Access};
use crate::store::{jobs, resolutions};

/// How long the gate waits for an engine to say whether a partition is there.
const PROBE_LIMIT: Duration = Duration::from_secs(40);
/// How far back among the runs of a table's writers it looks.
const RUNS_SEARCHED: u32 = 200;

fn finding(answer: GateAnswer, asset: &str, message: String) -> GateFinding {
    GateFinding {
        answer,
        asset: Some(asset.into()),
        message,
    }
}

/// Doubt about columns hides no table.
fn may_hide_an_input(diagnostic: &Diagnostic) -> bool {
    use catchment_model::Cause::*;
    let is_of_columns = matches!(
        diagnostic.cause,
        UnknownTable | UnknownColumn | AmbiguousColumn | ColumnCount | ConflictingDefinitions
    );
    diagnostic.severity != catchment_model::Severity::Note && !is_of_columns
}

/// The steps, with each table under the name that it has in the catalog.
fn published(steps: &[Step], renames: &Renames) -> Vec<Step> {
    let mut steps = steps.to_vec();
    for step in &mut steps {
        let mut datasets = Vec::from_iter(step.reads.iter_mut().map(|read| &mut read.dataset));
        for write in &mut step.writes {
            let values = write
                .columns
                .iter_mut()
                .flat_map(|column| &mut column.sources);
            datasets.extend(values.map(|edge| &mut edge.source.dataset));
            datasets.extend(write.rows.iter_mut().map(|edge| &mut edge.source.dataset));
            datasets.push(&mut write.dataset);
        }
        for dataset in datasets {
            *dataset = renames.published(dataset).clone();
        }
    }
    steps
}

impl Service {
    pub async fn gate(&self, query: GateQuery) -> Result<Gate> {
        let date = day_or_yesterday(query.date)?;
        let found = self.gated_jobs(&query).await?;
        let renames = self.renames_for(&found).await?;
        let (mut routines, mut as_written) = (Vec::new(), Vec::new());
        for (job, resolved) in &found {
            let steps = published(&resolved.steps, &renames);
            routines.push(Routine::new(&job.project, &job.name, &steps));
            // A failure spreads under the names that jobs use.
            if steps != resolved.steps {
                as_written.push(Routine::new(&job.project, &job.name, &resolved.steps));
            }
        }
        let all_routines = || routines.iter().chain(&as_written);
        let is_own = |table: &str| all_routines().any(|routine| routine.writes(table));
        self.queue_written_tables().await?;
        let mut pending = BTreeSet::new();
        for claim in runs::unfinished(&mut self.store.read()).await? {
            pending.extend(claim.rules.into_iter().map(|rule| (rule, claim.run.date)));
        }

        let pending = Arc::new(pending);
        let (mut findings, mut inquiries) = (Vec::new(), JoinSet::new());
        for need in routines
            .iter()
            .flat_map(|routine| routine.needs(date))
            .filter(|need| !is_own(&need.table))
        {
            let (service, pending) = (self.clone(), pending.clone());
            inquiries.spawn(async move { service.inquire(need, date, &pending).await });
        }
        while let Some(found) = inquiries.join_next().await {
            findings.extend(found??);
        }

        let impact = self.failure_impact().await?;
        // A job may always run to mend what it wrote itself.
        for failure in impact
            .failures
            .iter()
            .filter(|failure| !is_own(&failure.fault.table))
        {
            let QualityResult {
                rule,
                table,
                message,
                ..
            } = &failure.result;
            let day = if failure.result.is_daily {
                date
            } else {
                date.clamp(failure.fault.from, failure.fault.to)
            };
            let inputs = all_routines()
                .flat_map(|routine| failure.spread.bad_inputs(&impact.warehouse, routine, day));
            let inputs = BTreeSet::from_iter(inputs.filter(|input| !is_own(input)));
            let failed = format!("{rule} failed for {}: {message}", failure.result.date);
            let answer = if failure.result.severity == Severity::Error {
                Closed
            } else {
                Open
            };
            for input in inputs {
                let message = match input == table.as_str() {
                    true => failed.clone(),
                    false => format!("is at risk from {table}, where {failed}"),
                };
                findings.push(finding(answer, input, message));
            }
        }
        for (job, resolution) in &found {
            let last_user = self.user_of(job).await?;
            findings.extend(
                self.access_findings(query.user.clone().or(last_user), &resolution.steps)
                    .await?,
            );
            if resolution.diagnostics.iter().any(may_hide_an_input) {
                let message = format!(
                    "some of {} can't be read, so it may have other inputs",
                    job.name
                );
                findings.push(GateFinding {
                    answer: Unknown,
                    asset: None,
                    message,
                });
            }
        }

        findings.sort_by(|a, b| {
            (b.answer, &a.asset, &a.message).cmp(&(a.answer, &b.asset, &b.message))
        });
        findings.dedup_by(|a, b| (&a.asset, &a.message) == (&b.asset, &b.message));
        Ok(Gate {
            answer: findings.first().map_or(Open, |worst| worst.answer),
            jobs: found.into_iter().map(|(job, _)| job).collect(),
            date,
            findings,
        })
    }

    /// The job that a run of this name would be attached to; several for a whole workflow.
    async fn gated_jobs(&self, query: &GateQuery) -> Result<Vec<(JobName, Resolution)>> {
        check_name("a job", &query.job)?;
        let report = RunReport {
            project: query.project.clone(),
            ..RunReport::new(String::new(), query.job.clone(), RunState::Running)
        };
        let mut names = self
            .with_jobs(vec![report])
            .await?
            .pop()
            .map(|run| run.jobs)
            .unwrap_or_default();
        names.retain(|job| {
            query
                .project
                .as_ref()
                .is_none_or(|project| job.project == *project)
        });
        let mut db = self.store.read();
        let mut found = Vec::new();
        for row in jobs::by_name(&mut db, &names).await? {
            let resolution = resolutions::of_jobs(&mut db, &[row.id], i64::MAX)
                .await?
                .pop();
            found.extend(resolution.map(|(_, resolution)| (row.job, resolution)));
        }
        if found.is_empty() {
            return Err(Error::NotFound(format!(
                "no job is known as {}, or several are: give its path and its project",
                query.job
            )));
        }
        Ok(found)
    }

    /// The renames of the tables that these jobs use. A job that renames a table defines it.
    async fn renames_for(&self, found: &[(JobName, Resolution)]) -> Result<Arc<Renames>> {
        let (mut db, mut tables) = (self.store.read(), Vec::new());
        let names = Vec::from_iter(found.iter().map(|(job, _)| job.clone()));
        for row in jobs::by_name(&mut db, &names).await? {
            let used = uses::of_job(&mut db, row.id, i64::MAX).await?;
            tables.extend(used.into_iter().map(|used| used.asset));
        }
        let definers = uses::current_jobs(&mut db, &tables, Access::Defines).await?;
        let definers: HashMap<_, _> = definers.into_iter().map(|row| (row.id, row.job)).collect();
        let ids = Vec::from_iter(definers.keys().copied());
        let mut renames = Arc::default();
        for (id, resolution) in resolutions::of_jobs(&mut db, &ids, i64::MAX).await? {
            Renames::set(&mut renames, &definers[&id], &resolution.alterations);
        }
        Ok(renames)
    }

    /// Whether an input is there, and has been checked. Its failures are followed elsewhere.
    async fn inquire(
        &self,
        need: Need,
        date: Date,
        pending: &BTreeSet<(String, Date)>,
    ) -> Result<Vec<GateFinding>> {
        let (table, day) = (
            &need.table,
            need.partition
                .as_ref()
                .map_or(date, |partition| partition.1),
        );
        let query = RunQuery {
            asset: Some(table.clone()),
            limit: Some(RUNS_SEARCHED),
            ..RunQuery::default()
        };
        let is_of_the_day = |run: &RunReport| match days_named(run, table) {
            days if days.is_empty() => run.date == Some(day),
            days => days.contains(&day),
        };
        let writing = self
            .runs(query)
            .await?
            .runs
            .into_iter()
            .map(|run| run.report)
            .find(is_of_the_day);

        let mut db = self.store.read();
        let rows = rules::of_tables(&mut db, std::slice::from_ref(table)).await?;
        let mut current = results::current(&mut db, &names(&rows), Some(day)).await?;
        current.retain(|result| result.date >= day);
        let has_rows = current.iter().any(|result| {
            let counts_the_input = result.is_daily || need.partition.is_none();
            let is_of_a_query = |row: &rules::RuleRow| {
                row.rule.name == result.rule
                    && matches!(row.rule.check, catchment_quality::Check::Sql { .. })
            };
            counts_the_input
                && result
                    .metrics
                    .get("total")
                    .is_some_and(|total| *total > 0.0)
                && !rows.iter().any(is_of_a_query)
        });
        let (answer, message) = match writing.as_ref().map(|run| (run.state, &run.job)) {
            Some((RunState::Succeeded, job)) => (Open, format!("was written for {day} by {job}")),
            Some((RunState::Running, job)) => {
                (Closed, format!("is still being written for {day} by {job}"))
            }
            Some((_, job)) => (
                Closed,
                format!("was not written for {day}: the last run of {job} did not succeed"),
            ),
            None if has_rows => (Open, format!("had rows when it was checked for {day}")),
            None => self.probe(&need, day).await?,
        };
        let mut findings = vec![finding(answer, table, message)];

        let current: HashMap<_, _> = current
            .iter()
            .map(|result| (&result.rule, result))
            .collect();
        let written_at = writing.and_then(|run| run.ended_at);
        for rule in rows
            .iter()
            .map(|row| &row.rule)
            .filter(|rule| rule.bounds().is_some())
        {
            let is_followed = rule.on_write && !rule.is_external();
            let doubt = match current.get(&rule.name) {
                _ if pending.contains(&(rule.name.clone(), day)) => {
                    format!("is being run for {day}")
                }
                None => format!("has not run for {day}"),
                Some(result) if result.status == Status::Error => {
                    format!("could not run for {day}: {}", result.message)
                }
                Some(result)
                    if !is_followed && written_at.is_some_and(|time| time > result.time) =>
                {
                    format!("has not run since {day} was written")
                }
                Some(_) => continue,
            };
            let answer = if rule.severity == Severity::Error {
                Unknown
            } else {
                Open
            };
            findings.push(finding(answer, table, format!("{} {doubt}", rule.name)));
        }
        Ok(findings)
    }

    /// Asks the engine whether an input has rows, since no run and no check has said.
    async fn probe(&self, need: &Need, day: Date) -> Result<(GateAnswer, String)> {
        let table = std::slice::from_ref(&need.table);
        if need.partition.is_none()
            && uses::current_jobs(&mut self.store.read(), table, Access::Writes)
                .await?
                .is_empty()
        {
            return Ok((Open, "is written by no job, and so not waited for".into()));
        }
        let definition = self
            .known_tables(table.iter().cloned())
            .await?
            .into_values()
            .next();
        let connections = self.connections().await?.connections;
        let reach = definition.and_then(|definition| {
            let connection = connections
                .iter()
                .find(|c| c.settings.source == definition.dataset.source)?;
            Some((connection, connection.settings.engine().ok()?.1, definition))
        });
        let unheard = format!("has no run and no check for {day}");
        let Some((connection, engine, definition)) = reach else {
            return Ok((Unknown, format!("{unheard}, and no connection reaches it")));
        };
        let partition = need
            .partition
            .as_ref()
            .map(|(column, day)| (column.as_str(), *day));
        let (sql, stop) = (
            presence_query(&definition, partition, engine),
            CancellationToken::new(),
        );
        let limit = PROBE_LIMIT.min(Duration::from_secs(
            connection.settings.timeout_seconds.into(),
        ));
        let asked =
            tokio::time::timeout(PROBE_LIMIT, self.ask_engine(connection, sql, limit, &stop)).await;
        let place = partition
            .map(|(column, day)| format!(" where {column} is {day}"))
            .unwrap_or_default();
        Ok(match asked {
            Ok((Ok(rows), _)) if rows.is_empty() => (Closed, format!("has no rows{place}")),
            Ok((Ok(_), _)) => (Open, format!("has rows{place}")),
            _ => (
                Unknown,
                format!(
                    "{unheard}, and the connection {} could not tell",
                    connection.name
                ),
            ),
        })
    }
}
