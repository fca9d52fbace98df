//! What quality asks of the policies.

use std::collections::{BTreeSet, HashSet};

use catchment_model::{Dataset, DatasetKind, Name, Step, StepKind};
use jiff::Timestamp;

use super::prepare::Definitions;
use crate::api::*;
use crate::error::Result;
use crate::service::access::may_be_a_view;
use crate::service::{Service, check_name};

impl Service {
    /// Why the account may not read these tables and columns unmasked and unfiltered, if so. An
    /// admin, who sets both connections and policies, needs no policy to allow it.
    pub(super) async fn why_not_in_the_clear(
        &self,
        account: &Account,
        reads: &[String],
        catalog: &Definitions,
    ) -> Result<Option<String>> {
        let (name, is_admin) = (&account.name, account.role == Role::Admin);
        let mut subjects = Vec::new();
        for (table, columns) in by_table(reads) {
            let whole = self.stored_subject(table, None);
            let dataset = whole.dataset.clone();
            // A policy for some columns does not cover their table.
            subjects.extend(columns.is_empty().then_some(whole));
            subjects.extend(
                columns
                    .iter()
                    .map(|column| self.subject(&dataset, Some(column))),
            );
            if let Some(view) = catalog.get(&dataset).filter(|table| may_be_a_view(table)) {
                let revision = self.projections.revision();
                match self.behind_columns(view, Some(columns), revision).await? {
                    Some(behind) => subjects.extend(behind),
                    None if is_admin => {}
                    None => return Ok(Some(format!("what {table} reads is not known for sure"))),
                }
            }
        }
        let objection = |decision: AccessDecision| match decision {
            AccessDecision {
                mask: Some(mask), ..
            } => Some(format!("{} is masked for {name}", mask.asset)),
            AccessDecision {
                row_filter: Some(filter),
                ..
            } => Some(format!("{} is filtered for {name}", filter.asset)),
            AccessDecision { allowed: true, .. } => None,
            AccessDecision { policy: None, .. } if is_admin => None,
            AccessDecision { asset, .. } => Some(format!("{name} may not read {asset}")),
        };
        let (rulebook, now) = (self.rulebook().await?, Timestamp::now());
        let engines = rulebook.engines()?;
        let who = engines.principal(name, Vec::new());
        let mut decisions = subjects
            .iter()
            .map(|subject| subject.decide(engines, &who, "select", now));
        Ok(decisions.find_map(objection))
    }

    /// What stands between the user and the tables of these steps, in the sources that have policies.
    /// The user asks for no data here, so nothing is logged.
    pub(super) async fn access_findings(
        &self,
        user: Option<String>,
        steps: &[Step],
    ) -> Result<Vec<GateFinding>> {
        let rulebook = self.rulebook().await?;
        let documents = &rulebook.documents;
        let services = documents
            .policies
            .values()
            .filter_map(|policy| documents.services.get(&policy.service));
        let sources = HashSet::<_>::from_iter(services.filter_map(|service| service.source()));
        let questions = touched(steps, |table| {
            table.kind == DatasetKind::Table && sources.contains(&*table.source)
        });
        let note = |message| {
            Ok(vec![GateFinding {
                answer: GateAnswer::Open,
                asset: None,
                message,
            }])
        };
        let user = match user {
            _ if questions.is_empty() => return Ok(Vec::new()),
            None => return note("its access is not checked, since no user is known".into()),
            Some(user) => user,
        };
        check_name("a user", &user)?;
        let (engines, now) = (rulebook.engines()?, Timestamp::now());
        let who = engines.principal(&user, Vec::new());
        let decide = |(table, column, access)| {
            self.subject(table, column)
                .decide(engines, &who, access, now)
        };
        let mut denied = Vec::from_iter(questions.into_iter().map(decide));
        denied.retain(|decision| !decision.allowed);
        if denied.is_empty() {
            return note(format!("{user} may read and write its tables"));
        }
        let finding = |AccessDecision {
                           asset,
                           access,
                           reason,
                           ..
                       }| GateFinding {
            answer: GateAnswer::Closed,
            asset: Some(asset),
            message: format!("{user} may not {access} it. {reason}"),
        };
        Ok(denied.into_iter().map(finding).collect())
    }
}

/// In `reads`, each table's name is followed by the full names of its columns, which may hold dots.
fn by_table(reads: &[String]) -> Vec<(&str, BTreeSet<Name>)> {
    let mut tables: Vec<(&str, BTreeSet<Name>)> = Vec::new();
    for name in reads {
        if let Some((table, columns)) = tables.last_mut()
            && let Some(column) = name
                .strip_prefix(*table)
                .and_then(|rest| rest.strip_prefix('.'))
        {
            columns.insert(column.into());
        } else {
            tables.push((name, BTreeSet::new()));
        }
    }
    tables
}

/// The columns that the steps read, or the table where none is known, and the tables that they write.
fn touched(
    steps: &[Step],
    is_governed: impl Fn(&Dataset) -> bool,
) -> BTreeSet<(&Dataset, Option<&Name>, &'static str)> {
    let mut touched = BTreeSet::new();
    for step in steps {
        let values = step
            .writes
            .iter()
            .flat_map(|write| &write.columns)
            .flat_map(|column| &column.sources);
        let rows = step
            .writes
            .iter()
            .flat_map(|write| &write.rows)
            .map(|edge| &edge.source);
        let columns = BTreeSet::from_iter(values.map(|edge| &edge.source).chain(rows));
        let is_whole = |table: &&Dataset| columns.iter().all(|column| column.dataset != **table);
        let tables = step.reads.iter().map(|read| &read.dataset).filter(is_whole);
        touched.extend(tables.map(|table| (table, None, "select")));
        touched.extend(
            columns
                .iter()
                .map(|read| (&read.dataset, Some(&read.column), "select")),
        );
        let access = match step.kind {
            StepKind::CreateTable | StepKind::CreateView => "create",
            _ => "update",
        };
        touched.extend(
            step.writes
                .iter()
                .map(|write| (&write.dataset, None, access)),
        );
    }
    touched.retain(|(table, ..)| is_governed(table));
    touched
}
