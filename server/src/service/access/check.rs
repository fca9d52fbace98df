//! Checking one access, or a batch of them.

use catchment_policy::Principal;
use jiff::Timestamp;

use super::rulebook::Engines;
use super::subject::parse_asset;
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::{Permission, Service, check_name};
use crate::store::decisions::Record;

const MAX_BATCH: usize = 10_000;

impl Service {
    pub async fn check_access(
        &self,
        caller: &Account,
        question: AccessQuestion,
    ) -> Result<AccessDecision> {
        let (rulebook, now) = (self.rulebook().await?, Timestamp::now());
        let (who, decision) = self.decide_question(rulebook.engines()?, caller, question, now)?;
        self.log_decisions([record(caller, &who.user, &decision, now)])?;
        Ok(decision)
    }

    pub async fn check_batch(
        &self,
        caller: &Account,
        batch: AccessBatch,
    ) -> Result<AccessDecisions> {
        if batch.questions.len() > MAX_BATCH {
            return Err(Error::TooLarge(format!(
                "a batch may hold {MAX_BATCH} questions"
            )));
        }
        let (rulebook, now) = (self.rulebook().await?, Timestamp::now());
        let engines = rulebook.engines()?;
        let answer = |question| self.decide_question(engines, caller, question, now);
        let answers = batch
            .questions
            .into_iter()
            .map(answer)
            .collect::<Result<Vec<_>>>()?;
        self.log_decisions(
            answers
                .iter()
                .map(|(who, decision)| record(caller, &who.user, decision, now)),
        )?;
        let decisions = answers.into_iter().map(|(_, decision)| decision).collect();
        Ok(AccessDecisions { decisions })
    }

    fn decide_question(
        &self,
        engines: &Engines,
        caller: &Account,
        question: AccessQuestion,
        now: Timestamp,
    ) -> Result<(Principal, AccessDecision)> {
        let who = principal(engines, caller, question.user.as_deref(), question.groups)?;
        let (dataset, column) = parse_asset(&question.asset)?;
        let subject = self.subject(&dataset, column.as_ref());
        let access = question.access.map(|access| access.trim().to_lowercase());
        let access = access.as_deref().unwrap_or(subject.usual_access());
        check_name("an access", access)?;
        if subject
            .engine(engines)
            .is_some_and(|engine| !engine.knows_access(access))
        {
            return Err(Error::Invalid(format!(
                "{access:?} is no access to {}: tables have select, update, create, alter, drop \
                and more, and paths read, write and execute",
                subject.name()
            )));
        }
        let decision = subject.decide(engines, &who, access, now);
        Ok((who, decision))
    }
}

/// Whom a question is about.
pub(super) fn principal(
    engines: &Engines,
    caller: &Account,
    user: Option<&str>,
    groups: Vec<String>,
) -> Result<Principal> {
    let user = user.unwrap_or(&caller.name);
    check_name("a user", user)?;
    if user != caller.name || !groups.is_empty() {
        Permission::Inspect.require(caller)?;
    }
    Ok(engines.principal(user, groups))
}

pub(super) fn record<'a>(
    caller: &'a Account,
    user: &'a str,
    decision: &'a AccessDecision,
    time: Timestamp,
) -> Record<'a> {
    Record {
        time: time.as_microsecond(),
        actor: &caller.name,
        user,
        action: &decision.access,
        asset: &decision.asset,
        is_allowed: decision.allowed,
        reason: &decision.reason,
        policy_id: decision.policy.as_ref().map(|policy| policy.id),
        mask: decision.mask.as_ref().map(|mask| &*mask.kind),
        is_filtered: decision.row_filter.is_some(),
    }
}
