//! What people change: rules, connections, webhooks, and which failures count.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::api::IncidentState;
use crate::error::{Error, Result};
use crate::service::Permission;
use crate::service::write::{Commit, Event};
use crate::store::quality::rules::{self, RuleRow};
use crate::store::quality::{incidents, results, settings};

#[derive(Clone, Copy)]
pub enum Setting {
    Connection,
    Webhook,
}

impl Setting {
    pub fn name(self) -> &'static str {
        match self {
            Self::Connection => "connection",
            Self::Webhook => "webhook",
        }
    }
}

pub enum QualityChange {
    /// Without a value, it is deleted.
    Set(Setting, String, Option<Value>),
    /// With the name of a set, its other rules are deleted.
    PutRules(Vec<RuleRow>, Option<String>),
    /// Makes those of these external rules that are not there.
    Register(Vec<RuleRow>),
    DeleteRule(String),
    Dismiss(i64),
}

impl QualityChange {
    pub fn permission(&self) -> Permission {
        match self {
            Self::Set(..) => Permission::Administer,
            Self::Register(_) => Permission::Report,
            Self::PutRules(..) | Self::DeleteRule(_) | Self::Dismiss(_) => Permission::Edit,
        }
    }

    pub async fn apply(&self, commit: &mut Commit) -> Result<()> {
        match self {
            Self::Set(setting, name, value) => set(commit, *setting, name, value).await,
            Self::Register(rows) => put_rules(commit, rows, false).await,
            Self::PutRules(rows, pruned) => {
                put_rules(commit, rows, true).await?;
                let Some(set) = pruned else {
                    return Ok(());
                };
                let mut gone = rules::of_set(&mut commit.db, set).await?;
                let kept = std::collections::HashSet::<_>::from_iter(
                    rows.iter().map(|row| &row.rule.name),
                );
                gone.retain(|old| !kept.contains(&old.rule.name));
                delete_rules(commit, gone).await
            }
            Self::DeleteRule(name) => {
                match rules::by_name(&mut commit.db, std::slice::from_ref(name)).await? {
                    found if found.is_empty() => {
                        Err(Error::NotFound(format!("there is no rule {name}")))
                    }
                    found => delete_rules(commit, found).await,
                }
            }
            Self::Dismiss(id) => dismiss(commit, *id).await,
        }
    }
}

async fn set(
    commit: &mut Commit,
    setting: Setting,
    name: &str,
    value: &Option<Value>,
) -> Result<()> {
    let kind = setting.name();
    let all = settings::of_kind::<Value>(&mut commit.db, kind).await?;
    let old = all
        .into_iter()
        .find(|known| known.0 == name)
        .map(|known| known.1);
    let action = match (setting, &old, value) {
        (_, None, None) => return Err(Error::NotFound(format!("there is no {kind} {name}"))),
        (_, old, new) if old == new => return Ok(()),
        (Setting::Connection, _, Some(_)) => "connection.set",
        (Setting::Connection, _, None) => "connection.delete",
        (Setting::Webhook, _, Some(_)) => "webhook.set",
        (Setting::Webhook, _, None) => "webhook.delete",
    };
    commit.record(Event {
        action,
        subject: name.into(),
        before: old,
        after: value.clone(),
        ..Event::default()
    });
    settings::put(
        &mut commit.db,
        kind,
        name,
        value.as_ref().map(Value::to_string),
    )
    .await
}

async fn put_rules(commit: &mut Commit, rows: &[RuleRow], replaces: bool) -> Result<()> {
    let names = Vec::from_iter(rows.iter().map(|row| row.rule.name.clone()));
    let known = rules::by_name(&mut commit.db, &names).await?;
    let known: HashMap<_, _> = known.iter().map(|old| (&old.rule.name, old)).collect();
    let (mut changed, mut outdated) = (Vec::new(), Vec::new());
    for row in rows {
        let old = known.get(&row.rule.name).copied();
        if old.is_some_and(|old| old == row || !replaces) {
            continue;
        }
        if old.is_some_and(|old| !old.rule.checks_the_same_as(&row.rule)) {
            outdated.push(row.rule.name.clone());
        }
        commit.record(Event {
            action: if old.is_some() {
                "rule.update"
            } else {
                "rule.create"
            },
            subject: row.rule.name.clone(),
            assets: old
                .into_iter()
                .chain([row])
                .map(|row| row.rule.table.clone())
                .collect(),
            before: old.map(|old| json!(old.rule)),
            after: Some(json!(row.rule)),
        });
        let due = row.rule.due_after(Timestamp::now());
        changed.push((row, due.map(|due| due.as_microsecond())));
    }
    results::retire(&mut commit.db, &outdated).await?;
    rules::put(&mut commit.db, &changed).await
}

async fn delete_rules(commit: &mut Commit, rows: Vec<RuleRow>) -> Result<()> {
    let names = Vec::from_iter(rows.iter().map(|row| row.rule.name.clone()));
    for RuleRow { rule, .. } in rows {
        commit.record(Event {
            action: "rule.delete",
            before: Some(json!(rule)),
            subject: rule.name,
            assets: vec![rule.table],
            after: None,
        });
    }
    results::retire(&mut commit.db, &names).await?;
    rules::delete(&mut commit.db, &names).await
}

async fn dismiss(commit: &mut Commit, id: i64) -> Result<()> {
    let incident = incidents::by_id(&mut commit.db, id).await?;
    let mut incident =
        incident.ok_or_else(|| Error::NotFound(format!("there is no incident {id}")))?;
    if incident.state != IncidentState::Open {
        return Err(Error::Conflict(format!(
            "incident {id} is {} already",
            incident.state
        )));
    }
    let failures = Vec::from_iter(incident.failures.iter().map(|failure| failure.result));
    results::close(&mut commit.db, &failures).await?;
    commit.record(Event {
        action: "incident.dismiss",
        subject: id.to_string(),
        assets: vec![incident.table.clone()],
        before: Some(json!({ "failures": incident.failures })),
        after: None,
    });
    (incident.state, incident.closed_at) = (IncidentState::Dismissed, Some(Timestamp::now()));
    incidents::put(&mut commit.db, &mut incident).await
}
