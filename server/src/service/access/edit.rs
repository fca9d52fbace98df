//! Changes to policies, services, roles and groups, as they are applied in a transaction.

use std::collections::{BTreeMap, BTreeSet};

use catchment_policy::{PUBLIC, Roles};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::rulebook::{Claim, built_in_services, no_policy, no_service};
use crate::api::{AccessRole, Group, Policy, PolicyService, Refusal, ServiceType};
use crate::error::{Error, Result};
use crate::service::check_name;
use crate::service::write::{Commit, Event};
use crate::store::access::{self, Document, Kind};

/// How a document finds the one that it takes the place of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Saving {
    /// Its name must be free.
    New,
    /// There must be one with its id. Only a policy can be renamed so.
    ById,
    ByName,
}

pub enum AccessEdit {
    PutPolicies(Vec<Policy>, Saving),
    DeletePolicy(i64),
    PutRoles(Vec<AccessRole>, Saving),
    /// Adds the members of this role to the stored one, or takes them from it.
    Grant {
        members: AccessRole,
        is_revoked: bool,
    },
    DeleteRole(String),
    PutGroup(Group),
    DeleteGroup(String),
    PutService(PolicyService, Saving),
    DeleteService(String),
    Claim(String, Claim),
    DeleteClaim(String),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Invalid(refusal.to_string())
    }
}

impl AccessEdit {
    pub async fn apply_all(edits: &[Self], commit: &mut Commit) -> Result<()> {
        for edit in edits {
            edit.apply(commit).await?;
        }
        Ok(())
    }

    async fn apply(&self, commit: &mut Commit) -> Result<()> {
        match self {
            Self::PutPolicies(policies, saving) => put_policies(commit, policies, *saving).await,
            Self::DeletePolicy(id) => {
                let old = access::by_id(&mut commit.db, Kind::Policy, &[*id])
                    .await?
                    .pop();
                replace(
                    commit,
                    vec![(Some(old.ok_or_else(|| no_policy(*id))?), None)],
                )
                .await
            }
            Self::PutRoles(roles, saving) => put_roles(commit, roles, *saving).await,
            Self::Grant {
                members,
                is_revoked,
            } => grant(commit, members, *is_revoked).await,
            Self::DeleteRole(name) => delete_role(commit, name).await,
            Self::PutGroup(group) => {
                for name in group.users.iter().chain([&group.name]) {
                    check_name("a group or a user", name)?;
                }
                if group.name == PUBLIC {
                    return Err(Error::Invalid(format!("everybody is in {PUBLIC} already")));
                }
                put(commit, Kind::Group, &group.name, Saving::ByName, |_| group).await
            }
            Self::DeleteClaim(user) => delete(commit, Kind::Claim, user).await,
            Self::DeleteGroup(name) => delete(commit, Kind::Group, name).await,
            Self::PutService(service, saving) => put_service(commit, service, *saving).await,
            Self::DeleteService(name) => delete_service(commit, name).await,
            Self::Claim(user, claim) => {
                put(commit, Kind::Claim, user, Saving::ByName, |_| claim).await
            }
        }
    }
}

/// What a policy must be like to be stored beside these services and roles.
pub fn check_policy(
    policy: &Policy,
    services: &BTreeMap<String, PolicyService>,
    is_role: impl Fn(&str) -> bool,
) -> Result<(), Refusal> {
    check_name("a policy", &policy.name).map_err(|error| policy.refusal(error.to_string()))?;
    let Some(service) = services.get(&policy.service) else {
        let known = services.keys().cloned().collect::<Vec<_>>().join(", ");
        return Err(policy.refusal(format!(
            "its service {:?} is not one of {known}; PUT /api/v1/policy-services/NAME makes one",
            policy.service
        )));
    };
    policy.validate(service.kind)?;
    match policy
        .items()
        .flat_map(|item| &item.roles)
        .find(|role| !is_role(role))
    {
        Some(role) => Err(policy.refusal(format!("there is no role {role}"))),
        None => Ok(()),
    }
}

async fn put_policies(commit: &mut Commit, policies: &[Policy], saving: Saving) -> Result<()> {
    let (services, roles) = (
        services(commit).await?,
        all::<AccessRole>(commit, Kind::Role).await?,
    );
    let key = |policy: &Policy| format!("{}/{}", policy.service, policy.name);
    let names: Vec<_> = policies.iter().map(key).collect();
    let namesakes = access::by_name(&mut commit.db, Kind::Policy, &names).await?;
    let mut namesakes: BTreeMap<_, _> = namesakes
        .into_iter()
        .map(|old| (old.name.clone(), old))
        .collect();
    let (mut replacements, mut seen) = (Vec::new(), BTreeSet::new());
    for (policy, name) in policies.iter().zip(&names) {
        check_policy(policy, &services, |role| roles.contains_key(role))?;
        let old = match (saving, namesakes.remove(name)) {
            _ if !seen.insert(name) => {
                return Err(policy.refusal("two policies have this name").into());
            }
            (Saving::New, Some(_)) => return Err(taken(Kind::Policy, name)),
            (Saving::ById, Some(other)) if other.id != policy.id => {
                return Err(taken(Kind::Policy, name));
            }
            (Saving::ById, None) => {
                let renamed = access::by_id(&mut commit.db, Kind::Policy, &[policy.id])
                    .await?
                    .pop();
                Some(renamed.ok_or_else(|| no_policy(policy.id))?)
            }
            (_, namesake) => namesake,
        };
        let mut new = policy.clone();
        if let Some(old) = &old {
            let old: Policy = old.read()?;
            if ![0, old.version].contains(&policy.version) {
                return Err(Error::Conflict(format!(
                    "the policy {} is at version {} now, not {}; read it again",
                    old.name, old.version, policy.version
                )));
            }
            (new.id, new.version) = (old.id, old.version);
            new.version += i64::from(new != old);
        } else {
            (new.id, new.version) = (commit.new_id(), 1);
        }
        replacements.push((old, Some(document(new.id, Kind::Policy, name, &new)?)));
    }
    replace(commit, replacements).await
}

async fn put_roles(commit: &mut Commit, new: &[AccessRole], saving: Saving) -> Result<()> {
    for role in new {
        check_name("a role", &role.name)?;
        put(commit, Kind::Role, &role.name, saving, |id| AccessRole {
            id,
            ..role.clone()
        })
        .await?;
    }
    let roles = all::<AccessRole>(commit, Kind::Role).await?;
    let nesting = Roles::new(roles.values());
    for role in new {
        if let Some(member) = role
            .roles
            .iter()
            .find(|member| !roles.contains_key(&member.name))
        {
            return Err(Error::Invalid(format!("there is no role {}", member.name)));
        }
        if nesting.contains_itself(&role.name) {
            return Err(Error::Invalid(format!(
                "the role {} would contain itself",
                role.name
            )));
        }
    }
    Ok(())
}

async fn grant(commit: &mut Commit, members: &AccessRole, is_revoked: bool) -> Result<()> {
    let old = find(commit, Kind::Role, &members.name).await?;
    let mut role: AccessRole = old
        .ok_or_else(|| missing(Kind::Role, &members.name))?
        .read()?;
    for (held, named) in [
        (&mut role.users, &members.users),
        (&mut role.groups, &members.groups),
        (&mut role.roles, &members.roles),
    ] {
        held.retain(|member| named.iter().all(|other| other.name != member.name));
        held.extend(named.iter().filter(|_| !is_revoked).cloned());
    }
    put_roles(commit, &[role], Saving::ByName).await
}

/// Refused while something names it: a denial for a role that is gone would deny nobody.
async fn delete_role(commit: &mut Commit, name: &str) -> Result<()> {
    let (policies, roles) = (
        all::<Policy>(commit, Kind::Policy).await?,
        all::<AccessRole>(commit, Kind::Role).await?,
    );
    let names_it = |policy: &&Policy| {
        policy
            .items()
            .any(|item| item.roles.iter().any(|role| role == name))
    };
    let holds_it = |role: &&AccessRole| role.roles.iter().any(|member| member.name == name);
    let in_policy = policies
        .values()
        .find(names_it)
        .map(|policy| format!("policy {}", policy.name));
    match in_policy.or_else(|| {
        roles
            .values()
            .find(holds_it)
            .map(|role| format!("role {}", role.name))
    }) {
        Some(user) => Err(Error::Conflict(format!("the {user} names the role {name}"))),
        None => delete(commit, Kind::Role, name).await,
    }
}

async fn put_service(commit: &mut Commit, service: &PolicyService, saving: Saving) -> Result<()> {
    let (name, services) = (&service.name, services(commit).await?);
    check_name("a service", name)?;
    if !name
        .chars()
        .all(|c| c.is_alphanumeric() || "_-.".contains(c))
    {
        return Err(Error::Invalid(
            "a service's name has letters, digits and `_-.`".into(),
        ));
    }
    let mut service = service.clone();
    if service.kind == ServiceType::Tag {
        service.tag_service.clear();
    }
    let tags = services.get(&service.tag_service);
    if !service.tag_service.is_empty() && tags.is_none_or(|tags| tags.kind != ServiceType::Tag) {
        return Err(Error::Invalid(format!(
            "there is no tag service {}",
            service.tag_service
        )));
    }
    let is_rival = |other: &&PolicyService| {
        other.name != *name && other.kind == service.kind && other.source() == service.source()
    };
    if let Some((source, rival)) = service.source().zip(services.values().find(is_rival)) {
        return Err(Error::Conflict(format!(
            "the service {} governs the source {source} already",
            rival.name
        )));
    }
    let old = services.get(name);
    match old {
        Some(_) if saving == Saving::New => return Err(taken(Kind::Service, name)),
        Some(old) if old.kind != service.kind => {
            return Err(Error::Invalid("a service's type can't be changed".into()));
        }
        None if saving == Saving::ById => return Err(no_service(name)),
        _ => {}
    }
    let with_id = |id| PolicyService {
        id: old.map_or(id, |old| old.id),
        ..service
    };
    put(commit, Kind::Service, name, Saving::ByName, with_id).await
}

/// Its policies go with it, as in Ranger.
async fn delete_service(commit: &mut Commit, name: &str) -> Result<()> {
    if built_in_services().contains_key(name) {
        return Err(Error::Invalid(format!(
            "the service {name} is built in, and stays"
        )));
    }
    if let Some(user) = services(commit)
        .await?
        .values()
        .find(|other| other.tag_service == name)
    {
        return Err(Error::Conflict(format!(
            "the service {} takes its tag policies from {name}",
            user.name
        )));
    }
    let (policies, prefix) = (
        access::of_kind(&mut commit.db, Kind::Policy).await?,
        format!("{name}/"),
    );
    let own = policies
        .into_iter()
        .filter(|policy| policy.name.starts_with(&prefix));
    replace(commit, own.map(|policy| (Some(policy), None)).collect()).await?;
    delete(commit, Kind::Service, name).await
}

async fn services(commit: &mut Commit) -> Result<BTreeMap<String, PolicyService>> {
    let mut services = built_in_services();
    services.extend(all(commit, Kind::Service).await?);
    Ok(services)
}

async fn all<T: DeserializeOwned>(commit: &mut Commit, kind: Kind) -> Result<BTreeMap<String, T>> {
    let documents = access::of_kind(&mut commit.db, kind).await?;
    documents
        .iter()
        .map(|document| Ok((document.name.clone(), document.read()?)))
        .collect()
}

async fn find(commit: &mut Commit, kind: Kind, name: &str) -> Result<Option<Document>> {
    Ok(access::by_name(&mut commit.db, kind, &[name.to_owned()])
        .await?
        .pop())
}

/// `with_id` makes the document, given the id that it is to have.
async fn put<T: Serialize>(
    commit: &mut Commit,
    kind: Kind,
    name: &str,
    saving: Saving,
    with_id: impl FnOnce(i64) -> T,
) -> Result<()> {
    let old = find(commit, kind, name).await?;
    let id = match (&old, saving) {
        (Some(_), Saving::New) => return Err(taken(kind, name)),
        (None, Saving::ById) => return Err(missing(kind, name)),
        (Some(old), _) => old.id,
        (None, _) => commit.new_id(),
    };
    let new = document(id, kind, name, &with_id(id))?;
    replace(commit, vec![(old, Some(new))]).await
}

async fn delete(commit: &mut Commit, kind: Kind, name: &str) -> Result<()> {
    let old = find(commit, kind, name)
        .await?
        .ok_or_else(|| missing(kind, name))?;
    replace(commit, vec![(Some(old), None)]).await
}

/// Writes and records each pair of before and after that differs.
async fn replace(
    commit: &mut Commit,
    pairs: Vec<(Option<Document>, Option<Document>)>,
) -> Result<()> {
    let (mut closed, mut opened) = (Vec::new(), Vec::new());
    for (old, new) in pairs {
        let (either, verb) = match (&old, &new) {
            (Some(old), Some(new)) if old.body == new.body => continue,
            (None, None) => continue,
            (None, Some(new)) => (new, 0),
            (Some(_), Some(new)) => (new, 1),
            (Some(old), None) => (old, 2),
        };
        let actions = match either.kind {
            Kind::Service => ["service.create", "service.update", "service.delete"],
            Kind::Role => ["role.create", "role.update", "role.delete"],
            Kind::Group => ["group.create", "group.update", "group.delete"],
            Kind::Claim => ["claim.create", "claim.update", "claim.delete"],
            Kind::Policy => ["policy.create", "policy.update", "policy.delete"],
        };
        commit.record(Event {
            action: actions[verb],
            subject: either.name.clone(),
            before: old.as_ref().map(Document::read).transpose()?,
            after: new.as_ref().map(Document::read).transpose()?,
            ..Event::default()
        });
        closed.extend(old.map(|old| old.id));
        opened.extend(new);
    }
    let revision = commit.revision();
    access::close(&mut commit.db, &closed, revision).await?;
    access::open(&mut commit.db, opened, revision).await
}

fn document(id: i64, kind: Kind, name: &str, body: &impl Serialize) -> Result<Document> {
    let (name, body) = (name.to_owned(), serde_json::to_string(body)?);
    Ok(Document {
        id,
        kind,
        name,
        body,
    })
}

fn taken(kind: Kind, name: &str) -> Error {
    Error::Conflict(format!("there is a {kind} {name} already"))
}

fn missing(kind: Kind, name: &str) -> Error {
    Error::NotFound(format!("there is no {kind} {name}"))
}
