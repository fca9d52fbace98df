//! Keeping rules: one at a time, or from a file.

use std::collections::{HashMap, HashSet};

use catchment_quality::outside::griffin;
use catchment_quality::{Rule, table_named};
use serde::Deserialize;

use super::QualityChange;
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::write::Change;
use crate::service::{Service, check_name, end_page, page_size};
use crate::store::quality::results;
use crate::store::quality::rules::{self, RuleRow};

const MAX_RULES_IN_A_FILE: usize = 10_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping with the key `rules`")]
struct RuleFile {
    rules: Vec<Rule>,
}

impl Service {
    pub async fn quality_rules(
        &self,
        caller: &Account,
        query: RuleQuery,
    ) -> Result<StoredRuleList> {
        let (size, table) = (page_size(query.limit)?, table_filter(query.table)?);
        let mut rows = rules::list(
            &mut self.store.read(),
            table.as_deref(),
            query.after.as_deref(),
            size + 1,
        )
        .await?;
        let next = end_page(&mut rows, size).map(|row| row.rule.name.clone());
        Ok(StoredRuleList {
            rules: self.with_latest(caller, rows).await?,
            next,
        })
    }

    pub async fn quality_rule(&self, caller: &Account, name: String) -> Result<StoredRule> {
        let rows = rules::by_name(&mut self.store.read(), std::slice::from_ref(&name)).await?;
        let found = self.with_latest(caller, rows).await?.pop();
        found.ok_or_else(|| Error::NotFound(format!("there is no rule {name}")))
    }

    async fn with_latest(&self, caller: &Account, rows: Vec<RuleRow>) -> Result<Vec<StoredRule>> {
        let latest = results::current(&mut self.store.read(), &names(&rows), None).await?;
        let latest = self.as_shown_to(caller, latest).await?.into_iter();
        let mut latest: HashMap<_, _> =
            latest.map(|result| (result.rule.clone(), result)).collect();
        let stored = |RuleRow { rule, author, set }| StoredRule {
            latest: latest.remove(&rule.name),
            name: rule.name.clone(),
            table: rule.table.clone(),
            rule,
            author,
            set,
        };
        Ok(rows.into_iter().map(stored).collect())
    }

    pub async fn put_rule(&self, caller: &Account, name: String, rule: Rule) -> Result<Written> {
        if rule.name != name {
            return Err(Error::Invalid(
                "the rule's `name` is not the one in the URL".into(),
            ));
        }
        let known = rules::by_name(&mut self.store.read(), &[name]).await?.pop();
        let rows = vec![row(caller, rule, known.and_then(|known| known.set))?];
        if let Some((_, refusal)) = self.refusals(&rows).await?.pop() {
            return Err(refusal);
        }
        Ok(self
            .write(caller, Change::Quality(QualityChange::PutRules(rows, None)))
            .await?
            .into())
    }

    pub async fn delete_rule(&self, caller: &Account, name: String) -> Result<Written> {
        Ok(self
            .write(caller, Change::Quality(QualityChange::DeleteRule(name)))
            .await?
            .into())
    }

    /// Our own file is taken whole or not at all. Of Griffin's, whatever has an equal here is.
    pub async fn import_rules(
        &self,
        caller: &Account,
        query: RuleImportQuery,
        text: &str,
    ) -> Result<RuleImport> {
        query
            .set
            .iter()
            .try_for_each(|set| check_name("a set", set))?;
        if query.prune && query.set.is_none() {
            return Err(Error::Invalid("`prune` needs a `set`".into()));
        }
        let griffin = serde_json::from_str(text).ok().filter(griffin::is_measure);
        let mut left_out = Vec::new();
        let rules = match &griffin {
            Some(document) => {
                let import = griffin::import(document);
                left_out.extend(
                    import
                        .left_out
                        .into_iter()
                        .map(|(name, reason)| LeftOut { name, reason }),
                );
                let adapt = |rule| {
                    if query.external {
                        griffin::as_external(rule)
                    } else {
                        rule
                    }
                };
                import.rules.into_iter().map(adapt).collect()
            }
            None => {
                if text.contains("\"data.sources\"") {
                    let json = serde_json::from_str::<serde_json::Value>(text);
                    json.map_err(|error| Error::Invalid(format!("it is not JSON: {error}")))?;
                }
                let file = yaml_serde::from_str::<RuleFile>(text);
                file.map_err(|error| Error::Invalid(error.to_string()))?
                    .rules
            }
        };
        if rules.len() > MAX_RULES_IN_A_FILE {
            return Err(Error::TooLarge(format!(
                "a file may hold {MAX_RULES_IN_A_FILE} rules"
            )));
        }

        let (mut rows, mut refusals, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for rule in rules {
            let name = rule.name.trim().to_owned();
            match row(caller, rule, query.set.clone()) {
                Ok(row) if seen.insert(name.clone()) => rows.push(row),
                Ok(_) => return Err(Error::Invalid(format!("two rules have the name {name}"))),
                Err(refusal) => refusals.push((name, refusal)),
            }
        }
        refusals.extend(self.refusals(&rows).await?);
        if griffin.is_none() && !refusals.is_empty() {
            return Err(together(&refusals));
        }
        rows.retain(|row| refusals.iter().all(|(name, _)| *name != row.rule.name));
        left_out.extend(refusals.into_iter().map(|(name, why)| LeftOut {
            name,
            reason: why.to_string(),
        }));
        // A measure that is left out now may have been taken before.
        let pruned = query.set.filter(|_| query.prune && left_out.is_empty());
        let rules = names(&rows);
        let written = self
            .write(
                caller,
                Change::Quality(QualityChange::PutRules(rows, pruned)),
            )
            .await?;
        Ok(RuleImport {
            revision: written.revision,
            rules,
            left_out,
        })
    }

    /// The names of the rules that could not run as they are, each with the reason.
    async fn refusals(&self, rows: &[RuleRow]) -> Result<Vec<(String, Error)>> {
        let own = Vec::from_iter(rows.iter().filter(|row| !row.rule.is_external()).cloned());
        let prepared = self
            .prepare_rules(&own, super::day_or_yesterday(None)?)
            .await?;
        let refusal = |(name, prepared): (_, Result<_>)| Some((name, prepared.err()?));
        Ok(names(&own)
            .into_iter()
            .zip(prepared)
            .filter_map(refusal)
            .collect())
    }
}

pub(super) fn row(author: &Account, rule: Rule, set: Option<String>) -> Result<RuleRow> {
    Ok(RuleRow {
        rule: rule.normalized()?,
        author: author.name.clone(),
        set,
    })
}

pub(super) fn names(rows: &[RuleRow]) -> Vec<String> {
    rows.iter().map(|row| row.rule.name.clone()).collect()
}

pub(super) fn table_filter(table: Option<String>) -> Result<Option<String>> {
    Ok(table
        .map(|name| table_named(&name))
        .transpose()?
        .map(|table| table.to_string()))
}

fn together(refusals: &[(String, Error)]) -> Error {
    let lines = refusals
        .iter()
        .take(20)
        .map(|(name, why)| format!("rule {name}: {why}"));
    let text = Vec::from_iter(lines).join("\n");
    match refusals
        .iter()
        .all(|(_, why)| matches!(why, Error::Forbidden(_)))
    {
        true => Error::Forbidden(text),
        false => Error::Invalid(text),
    }
}
