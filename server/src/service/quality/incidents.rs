//! Incidents: the open failures, grouped by root cause. Each keeps its number while any of its
//! failures is open, wherever its root turns out to be.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use catchment_model::DatasetKind;
use catchment_quality::Severity;
use catchment_quality::lineage::{Failure, roots};
use jiff::Timestamp;
use jiff::civil::Date;
use tokio::task::block_in_place;

use super::impact::{Impact, OpenFailure};
use super::{QualityChange, alerts};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::write::Change;
use crate::service::{Service, end_page, page_size};
use crate::store::quality::{incidents, results, rules};

const MAX_LISTED: usize = 1000;

impl Service {
    pub async fn incidents(&self, query: IncidentQuery) -> Result<IncidentList> {
        let size = page_size(query.limit)?;
        self.reconcile().await?;
        let mut incidents =
            incidents::list(&mut self.store.read(), query.state, query.before, size + 1).await?;
        let next = end_page(&mut incidents, size).map(|incident| incident.id);
        Ok(IncidentList { incidents, next })
    }

    pub async fn incident(&self, id: i64) -> Result<Incident> {
        self.reconcile().await?;
        let incident = incidents::by_id(&mut self.store.read(), id).await?;
        incident.ok_or_else(|| Error::NotFound(format!("there is no incident {id}")))
    }

    pub async fn dismiss_incident(&self, caller: &Account, id: i64) -> Result<Written> {
        self.reconcile().await?;
        Ok(self
            .write(caller, Change::Quality(QualityChange::Dismiss(id)))
            .await?
            .into())
    }

    /// A change of lineage alone waits for the next reader.
    pub(super) async fn reconcile_new_failures(&self) -> Result<()> {
        let failures = self.basis().await?.failures;
        let is_known = self
            .quality
            .reconciled
            .lock()
            .await
            .as_ref()
            .is_some_and(|known| known.failures == failures);
        if is_known {
            Ok(())
        } else {
            self.reconcile().await
        }
    }

    /// Opens, updates and closes incidents to match the open failures, and alerts on each change of state.
    pub(super) async fn reconcile(&self) -> Result<()> {
        let mut reconciled = self.quality.reconciled.lock().await;
        let impact = self.failure_impact().await?;
        if reconciled.as_ref() == Some(&impact.basis) {
            return Ok(());
        }
        let groups = block_in_place(|| groups(&impact));
        let names = Vec::from_iter(
            impact
                .failures
                .iter()
                .map(|failure| failure.result.rule.clone()),
        );
        let rules = rules::by_name(&mut self.store.read(), &names)
            .await?
            .into_iter();
        let owners: HashMap<_, _> = rules
            .filter_map(|row| Some((row.rule.name, row.rule.owner?)))
            .collect();

        let mut db = self.store.begin_alone().await?;
        if results::open_ids(&mut db).await? != impact.basis.failures {
            // Newer results have come, and the next tick takes them in.
            return Ok(());
        }
        let open = incidents::open(&mut db).await?;
        let open: BTreeMap<_, _> = open
            .into_iter()
            .map(|incident| (incident.id, incident))
            .collect();
        let (mut kept, mut merged, mut new) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new(), Vec::new());
        for (group, matches) in groups.iter().zip(matching(&groups, &open)) {
            match matches.first() {
                Some(&oldest) => kept.entry(oldest).or_default().extend(group),
                None => new.push(group),
            }
            merged.extend(matches);
        }
        for (id, old) in &open {
            let mut incident = match kept.get(id) {
                Some(failures) => self.describe_incident(failures, Some(old), &owners),
                None => Incident {
                    state: if merged.contains(id) {
                        IncidentState::Merged
                    } else {
                        IncidentState::Resolved
                    },
                    closed_at: Some(Timestamp::now()),
                    ..old.clone()
                },
            };
            if incident != *old {
                incidents::put(&mut db, &mut incident).await?;
            }
            if incident.state == IncidentState::Resolved {
                alerts::of_incident(&mut db, AlertKind::Resolved, &incident).await?;
            } else if incident.severity > old.severity {
                alerts::of_incident(&mut db, AlertKind::Worsened, &incident).await?;
            }
        }
        for failures in new {
            let mut incident = self.describe_incident(failures, None, &owners);
            incidents::put(&mut db, &mut incident).await?;
            alerts::of_incident(&mut db, AlertKind::Opened, &incident).await?;
        }
        db.commit().await?;
        *reconciled = Some(impact.basis.clone());
        Ok(())
    }

    /// The root of `failures` comes first. `owners` has those of rules.
    fn describe_incident(
        &self,
        failures: &[&OpenFailure],
        old: Option<&Incident>,
        owners: &HashMap<String, String>,
    ) -> Incident {
        let root = &failures[0].result;
        let is_at_root =
            |result: &&QualityResult| (&result.table, result.date) == (&root.table, root.date);
        let results = || failures.iter().map(|failure| &failure.result);
        let spoils_rows = results()
            .filter(is_at_root)
            .any(|result| result.columns.is_empty());
        let columns = results()
            .filter(is_at_root)
            .flat_map(|result| &result.columns)
            .filter(|_| !spoils_rows);
        let (mut tables, mut dashboards) = (BTreeSet::new(), BTreeSet::new());
        for (name, kind) in failures.iter().flat_map(|failure| failure.spread.reached()) {
            match kind {
                DatasetKind::Chart | DatasetKind::Dashboard => dashboards.insert(name),
                _ => name != root.table && tables.insert(name),
            };
        }
        let mut owners =
            BTreeSet::from_iter(results().filter_map(|result| owners.get(&result.rule).cloned()));
        let (governance, failed) = (
            self.governance(),
            results().map(|result| result.table.as_str()),
        );
        for dataset in failed.chain(tables.iter().chain(&dashboards).copied()) {
            owners.extend(governance.owners(dataset, None).iter().cloned());
        }
        let listed = |names: &BTreeSet<&str>| {
            names
                .iter()
                .take(MAX_LISTED)
                .map(|name| name.to_string())
                .collect()
        };
        let mut incident = Incident {
            id: old.map_or(0, |old| old.id),
            state: IncidentState::Open,
            table: root.table.clone(),
            date: root.date,
            columns: Vec::from_iter(BTreeSet::from_iter(columns.cloned())),
            severity: results()
                .map(|result| result.severity)
                .max()
                .unwrap_or(Severity::Warning),
            opened_at: old.map_or_else(Timestamp::now, |old| old.opened_at),
            closed_at: None,
            failures: results().map(failure).collect(),
            at_risk: listed(&tables),
            at_risk_count: tables.len(),
            dashboards: listed(&dashboards),
            owners: Vec::from_iter(owners),
        };
        // Once its root is mended, what is left still began there.
        if let Some(old) = old.filter(|old| {
            old.table != root.table && old.failures.iter().any(|f| f.table == root.table)
        }) {
            (incident.table, incident.date, incident.columns) =
                (old.table.clone(), old.date, old.columns.clone());
        }
        incident
    }
}

fn day(result: &QualityResult) -> Option<Date> {
    result.is_daily.then_some(result.date)
}

fn failure(result: &QualityResult) -> IncidentFailure {
    IncidentFailure {
        result: result.id,
        rule: result.rule.clone(),
        table: result.table.clone(),
        date: day(result),
        message: result.message.clone(),
    }
}

/// The failures of each root cause, with the root first.
fn groups(impact: &Impact) -> Vec<Vec<&OpenFailure>> {
    let examined = |result: &QualityResult| -> Vec<String> {
        let own = result
            .reads
            .iter()
            .filter_map(|name| name.strip_prefix(&result.table)?.strip_prefix('.'));
        match result.run {
            Some(_) => own.map(String::from).collect(),
            None => result.columns.clone(),
        }
    };
    let examined = Vec::from_iter(
        impact
            .failures
            .iter()
            .map(|failure| examined(&failure.result)),
    );
    let failures = impact
        .failures
        .iter()
        .zip(&examined)
        .map(|(open, examines)| Failure {
            fault: &open.fault,
            spread: &open.spread,
            day: day(&open.result),
            examines,
        });
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (open, root) in impact
        .failures
        .iter()
        .zip(roots(&impact.warehouse, &Vec::from_iter(failures)))
    {
        groups.entry(root).or_default().push(open);
    }
    for (root, group) in &mut groups {
        let root = &impact.failures[*root].fault;
        group.sort_by_key(|open| {
            (
                open.fault.table != root.table,
                open.fault.from,
                &open.result.rule,
            )
        });
    }
    groups.into_values().collect()
}

/// For each group, the open incidents that have one of its failures or began where it does.
fn matching(groups: &[Vec<&OpenFailure>], open: &BTreeMap<i64, Incident>) -> Vec<BTreeSet<i64>> {
    let (mut by_failure, mut by_root) = (HashMap::new(), HashMap::new());
    for incident in open.values() {
        by_failure.extend(
            incident
                .failures
                .iter()
                .map(|failure| ((&failure.rule, failure.date), incident.id)),
        );
        by_root.insert((&incident.table, incident.date), incident.id);
    }
    let matches = |group: &Vec<&OpenFailure>| {
        let shared = group
            .iter()
            .filter_map(|open| by_failure.get(&(&open.result.rule, day(&open.result))));
        shared
            .chain(by_root.get(&(&group[0].result.table, group[0].result.date)))
            .copied()
            .collect()
    };
    groups.iter().map(matches).collect()
}
