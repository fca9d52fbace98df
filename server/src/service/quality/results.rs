//! Storing results, and showing each caller what they may see of them.

use std::collections::{BTreeSet, HashMap};

use catchment_quality::{Rule, Status, Verdict};
use jiff::Timestamp;
use jiff::civil::Date;

use super::alerts;
use super::rules::{names, table_filter};
use crate::api::*;
use crate::error::Result;
use crate::service::{Service, end_page, page_size};
use crate::store::Db;
use crate::store::quality::results;
use crate::store::quality::rules::{self, RuleRow};

const MAX_DETAIL_BYTES: usize = 2000;

pub(super) fn result_of(
    rule: &Rule,
    verdict: Verdict,
    spoils: Vec<String>,
    date: Date,
    time: Timestamp,
) -> QualityResult {
    QualityResult {
        id: 0,
        rule: rule.name.clone(),
        table: rule.table.clone(),
        date,
        is_daily: rule.is_daily(),
        time,
        columns: if verdict.has_no_rows(rule) {
            Vec::new()
        } else {
            spoils
        },
        status: verdict.status,
        severity: rule.severity,
        message: verdict.message,
        metrics: verdict.metrics,
        values: verdict.values,
        detail: None,
        is_withheld: false,
        failing_rows: None,
        reads: Vec::new(),
        run: None,
    }
}

/// Stores the results of `checked`, except those of a rule that has been changed meanwhile.
pub(super) async fn add(
    db: &mut Db,
    checked: &[RuleRow],
    mut new: Vec<QualityResult>,
) -> Result<()> {
    let (names, checked) = (
        names(checked),
        HashMap::<_, _>::from_iter(checked.iter().map(|row| (&row.rule.name, &row.rule))),
    );
    let current = rules::by_name(db, &names)
        .await?
        .into_iter()
        .map(|row| row.rule);
    let same = BTreeSet::from_iter(
        current
            .filter(|rule| rule.checks_the_same_as(checked[&rule.name]))
            .map(|rule| rule.name),
    );
    new.retain(|result| same.contains(&result.rule));
    for detail in new.iter_mut().filter_map(|result| result.detail.as_mut()) {
        *detail = catchment_jobs::secrets::remove(detail).into_owned();
        detail.truncate(detail.floor_char_boundary(MAX_DETAIL_BYTES));
    }

    // dbt passes over the tests below one that has failed, which is no news of its own.
    let errors = || {
        new.iter()
            .filter(|result| result.status == Status::Error && result.run.is_some())
    };
    let mut known = BTreeSet::new();
    if let Some(first) = errors().next() {
        let names = Vec::from_iter(errors().map(|result| result.rule.clone()));
        for day in [None, Some(first.date)] {
            let before = results::current(db, &names, day).await?.into_iter();
            known.extend(
                before
                    .filter(|result| result.status == Status::Error)
                    .map(|result| result.rule),
            );
        }
    }
    let news = Vec::from_iter(errors().filter(|result| !known.contains(&result.rule)));
    alerts::cannot_run(db, &news).await?;
    results::add(db, &mut new).await
}

impl Service {
    pub async fn quality_results(
        &self,
        caller: &Account,
        mut query: ResultQuery,
    ) -> Result<QualityResultList> {
        let size = page_size(query.limit)?;
        query.table = table_filter(query.table)?;
        let mut results = results::list(&mut self.store.read(), &query, size + 1).await?;
        let next = end_page(&mut results, size).map(|result| result.id);
        Ok(QualityResultList {
            results: self.as_shown_to(caller, results).await?,
            next,
        })
    }

    pub(super) async fn as_shown_to(
        &self,
        caller: &Account,
        mut results: Vec<QualityResult>,
    ) -> Result<Vec<QualityResult>> {
        let (sight, mut is_clear) = (self.sight(caller).await?, HashMap::new());
        for result in &mut results {
            result
                .failing_rows
                .take_if(|_| !result.reads.iter().all(|name| sight.sees(name)));
            if result.values.is_empty() && result.detail.is_none() {
                continue;
            }
            if !is_clear.contains_key(&result.reads) {
                let catalog = self.known_tables(result.reads.iter().cloned()).await?;
                let objection = self
                    .why_not_in_the_clear(caller, &result.reads, &catalog)
                    .await?;
                is_clear.insert(result.reads.clone(), objection.is_none());
            }
            if !is_clear[&result.reads] {
                result.values.clear();
                (result.detail, result.is_withheld) = (None, true);
            }
        }
        Ok(results)
    }
}
