//! What quality asks of the policies.

use std::collections::{BTreeSet, HashSet};

use catchment_model::{Dataset, DatasetKind, Step, StepKind};

use crate::api::*;
use crate::error::Result;
use crate::service::Service;
use crate::service::accounts::system;

impl Service {
    /// Why the account may not read these tables and columns unmasked and unfiltered, if so. An
    /// admin, who sets both connections and policies, needs no policy to allow it.
    pub(super) async fn why_not_in_the_clear(
        &self,
        account: &Account,
        assets: &[String],
    ) -> Result<Option<String>> {
        // A policy for some columns does not cover their table.
        let with_columns = HashSet::<_>::from_iter(
            assets
                .iter()
                .filter_map(|name| Some(name.rsplit_once('.')?.0)),
        );
        let asked = assets
            .iter()
            .filter(|name| !with_columns.contains(name.as_str()));
        let questions = Vec::from_iter(asked.map(|name| (name.clone(), "select")));
        let name = &account.name;
        let objection = |decision: AccessDecision| match decision {
            AccessDecision {
                mask: Some(mask), ..
            } => Some(format!("{} is masked for {name}", mask.asset)),
            AccessDecision {
                row_filter: Some(filter),
                ..
            } => Some(format!("{} is filtered for {name}", filter.asset)),
            AccessDecision { allowed: true, .. } => None,
            AccessDecision { policy: None, .. } if account.role == Role::Admin => None,
            AccessDecision { asset, .. } => Some(format!("{name} may not read {asset}")),
        };
        Ok(self
            .decisions_for(name, &questions)
            .await?
            .into_iter()
            .find_map(objection))
    }

    /// What stands between the user and the tables of these steps, in the sources that have policies.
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
        let questions = Vec::from_iter(touched(steps, |table| {
            table.kind == DatasetKind::Table && sources.contains(&*table.source)
        }));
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
        let mut denied = self.decisions_for(&user, &questions).await?;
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

    /// Takes each asset with its access. The user asks for no data here, so nothing is logged.
    async fn decisions_for(
        &self,
        user: &str,
        questions: &[(String, &str)],
    ) -> Result<Vec<AccessDecision>> {
        let question = |(asset, access): &(String, &str)| AccessQuestion {
            user: Some(user.into()),
            asset: asset.clone(),
            access: Some(access.to_string()),
            ..AccessQuestion::default()
        };
        let (rulebook, caller, now) = (self.rulebook().await?, system(), jiff::Timestamp::now());
        let engines = rulebook.engines()?;
        let decide = |asked: AccessQuestion| -> Result<AccessDecision> {
            Ok(self.decide_question(engines, &caller, asked, now)?.1)
        };
        questions.iter().map(question).map(decide).collect()
    }
}

/// The columns that the steps read, or the table where none is known, and the tables that they write.
fn touched(
    steps: &[Step],
    is_governed: impl Fn(&Dataset) -> bool,
) -> BTreeSet<(String, &'static str)> {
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
        touched.extend(
            tables
                .filter(|table| is_governed(table))
                .map(|table| (table.to_string(), "select")),
        );
        let columns = columns.iter().filter(|column| is_governed(&column.dataset));
        touched.extend(columns.map(|column| (column.to_string(), "select")));
        let creates = matches!(step.kind, StepKind::CreateTable | StepKind::CreateView);
        let written = step
            .writes
            .iter()
            .filter(|write| is_governed(&write.dataset));
        touched.extend(written.map(|write| {
            (
                write.dataset.to_string(),
                if creates { "create" } else { "update" },
            )
        }));
    }
    touched
}
