//! Taking in the results of checks that other tools run.

use std::collections::{BTreeMap, HashMap};

use catchment_jobs::on_analysis_threads;
use catchment_quality::outside::{Reported, dbt, griffin_sink};
use catchment_quality::{Rule, Severity, Status, judge_reported};
use jiff::Timestamp;
use tokio::task::spawn_blocking;

use super::results::{self, result_of};
use super::{QualityChange, day_or_yesterday};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::write::Change;
use crate::service::{Permission, Service};
use crate::store::quality::rules::{self, RuleRow};

const AT_ONCE: usize = 500;
const MAX_METRICS: usize = 20_000;

impl Service {
    pub async fn report_results(
        &self,
        caller: &Account,
        body: ReportedResults,
    ) -> Result<ResultReceipt> {
        let adapt = |result: ReportedResult| {
            let reported = Reported {
                status: result.status,
                severity: result.severity,
                detail: result.detail,
                date: result.date,
                time: result.time,
                ..Reported::of(result.rule, result.metrics)
            };
            match result.table {
                Some(table) => {
                    reported.on(&table, result.columns, result.severity.unwrap_or_default())
                }
                None => reported,
            }
        };
        self.take_results(caller, body.results.into_iter().map(adapt).collect())
            .await
            .and_then(refuse_if_none)
    }

    pub async fn report_griffin(
        &self,
        caller: &Account,
        body: &serde_json::Value,
    ) -> Result<ResultReceipt> {
        self.take_results(caller, griffin_sink::results(body)?)
            .await
            .and_then(refuse_if_none)
    }

    pub async fn report_dbt(
        &self,
        caller: &Account,
        query: DbtQuery,
        file: dbt::RunResults,
    ) -> Result<ResultReceipt> {
        let read = move || on_analysis_threads(|| file.results(&query.source, query.date));
        self.take_results(caller, spawn_blocking(read).await?).await
    }

    /// Those that can be taken count, whatever the others are.
    pub(in crate::service) async fn take_results(
        &self,
        caller: &Account,
        all: Vec<Reported>,
    ) -> Result<ResultReceipt> {
        Permission::Report.require(caller)?;
        let mut receipt = ResultReceipt::default();
        for reports in all.chunks(AT_ONCE) {
            let rows = self.rules_for(caller, reports).await?;
            let rules: HashMap<_, _> = rows
                .iter()
                .map(|row| (row.rule.name.as_str(), &row.rule))
                .collect();
            let mut taken = Vec::new();
            for reported in reports {
                match adapted(reported, rules.get(reported.rule.trim()).copied()) {
                    Ok(result) => taken.push(result),
                    Err(why) => receipt.left_out.push(LeftOut {
                        name: reported.rule.clone(),
                        reason: why.to_string(),
                    }),
                }
            }
            receipt.results += taken.len();
            self.add_columns_read(&mut taken).await?;
            let mut db = self.store.begin_alone().await?;
            results::add(&mut db, &rows, taken).await?;
            db.commit().await?;
        }
        Ok(receipt)
    }

    /// Makes the rules that are new.
    async fn rules_for(&self, caller: &Account, reports: &[Reported]) -> Result<Vec<RuleRow>> {
        let names = Vec::from_iter(
            reports
                .iter()
                .map(|reported| reported.rule.trim().to_owned()),
        );
        let known = rules::by_name(&mut self.store.read(), &names).await?;
        let templates = reports
            .iter()
            .filter_map(|reported| reported.template.clone());
        let rows = templates.filter_map(|rule| super::rules::row(caller, rule, None).ok());
        let mut new: BTreeMap<_, _> = rows.map(|row| (row.rule.name.clone(), row)).collect();
        for row in &known {
            new.remove(&row.rule.name);
        }
        if new.is_empty() {
            return Ok(known);
        }
        self.write(
            caller,
            Change::Quality(QualityChange::Register(new.into_values().collect())),
        )
        .await?;
        rules::by_name(&mut self.store.read(), &names).await
    }

    /// Another tool's values and words may come from any column of the table.
    async fn add_columns_read(&self, results: &mut [QualityResult]) -> Result<()> {
        let tells = |result: &QualityResult| !result.values.is_empty() || result.detail.is_some();
        let tables = self
            .known_tables(
                results
                    .iter()
                    .filter(|r| tells(r))
                    .map(|r| r.table.clone())
                    .collect::<Vec<_>>()
                    .into_iter(),
            )
            .await?;
        let tables: HashMap<_, _> = tables
            .values()
            .map(|table| (table.dataset.to_string(), table))
            .collect();
        for result in results {
            let all = tables.get(&result.table).filter(|_| tells(result));
            let columns = match all {
                Some(table) => table
                    .columns
                    .iter()
                    .map(|column| column.name.to_string())
                    .collect(),
                None => result.columns.clone(),
            };
            let columns = columns
                .iter()
                .map(|column| format!("{}.{column}", result.table));
            result.reads = [result.table.clone()].into_iter().chain(columns).collect();
        }
        Ok(())
    }
}

fn refuse_if_none(receipt: ResultReceipt) -> Result<ResultReceipt> {
    match receipt.left_out.first() {
        Some(LeftOut { name, reason }) if receipt.results == 0 => {
            Err(Error::Invalid(format!("{name}: {reason}")))
        }
        _ => Ok(receipt),
    }
}

fn adapted(reported: &Reported, rule: Option<&Rule>) -> Result<QualityResult> {
    let refuse = |why: &str| Err(Error::Invalid(why.into()));
    let template = reported
        .template
        .clone()
        .map(Rule::normalized)
        .transpose()?;
    let Some(rule) = rule else {
        return refuse(
            "there is no such rule, and the result names no table; import Griffin's measure with external=true",
        );
    };
    if !rule.is_external() {
        return refuse("Catchment runs this rule itself, and takes results only for external ones");
    }
    if template.is_some_and(|template| template.table != rule.table) {
        return refuse("the rule of this name is about another table");
    }
    if reported.figures.len() > MAX_METRICS
        || reported.status.is_none() && reported.figures.is_empty()
    {
        return refuse(&format!(
            "a result has a status, or 1 to {MAX_METRICS} metrics"
        ));
    }
    // One from the future would stand in the way of all that follow.
    let time = reported
        .time
        .unwrap_or(Timestamp::MAX)
        .min(Timestamp::now());
    let date = day_or_yesterday(Some(
        reported
            .date
            .unwrap_or(rule.zone()?.to_datetime(time).date()),
    ))?;
    let mut verdict = judge_reported(rule, reported.figures.clone());
    if let Some(status) = reported.status {
        let rows = verdict
            .metrics
            .get("failed")
            .filter(|_| status != Status::Error);
        verdict.message = match (status, rows) {
            (_, Some(rows)) => format!("{rows} rows fail, as reported"),
            (Status::Error, _) => "its tool could not run it".into(),
            _ => "as reported".into(),
        };
        verdict.status = status;
    }
    let columns = rule
        .check
        .columns()
        .into_iter()
        .map(|column| column.trim().to_lowercase());
    Ok(QualityResult {
        severity: rule
            .severity
            .min(reported.severity.unwrap_or(Severity::Error)),
        detail: reported.detail.clone(),
        ..result_of(rule, verdict, columns.collect(), date, time)
    })
}
