//! All policies, services, roles and groups at one revision, and the engines made from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use catchment_model::DEFAULT_SOURCE;
use catchment_policy::{Engine, Principal, Roles, Settings};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::api::{AccessRole, Group, Policy, PolicyService, Revision, ServiceType};
use crate::error::{Error, Result};
use crate::store::Db;
use crate::store::access::{self, Document, Kind};

/// The setting of a service that names the source which it governs.
pub const SOURCE_SETTING: &str = "catchment.source";

/// The groups that an identity provider last gave a user.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub groups: BTreeSet<String>,
    /// When the token was issued, in seconds.
    pub issued_at: i64,
    /// Set once the groups are seen to give `hook`, so that the audit log knows who has been one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<crate::api::Role>,
}

#[derive(Clone, Default)]
pub struct Documents {
    pub services: BTreeMap<String, PolicyService>,
    pub policies: BTreeMap<i64, Arc<Policy>>,
    pub roles: BTreeMap<String, Arc<AccessRole>>,
    pub groups: BTreeMap<String, Arc<Group>>,
    pub claims: BTreeMap<String, Arc<Claim>>,
}

pub struct Rulebook {
    /// The last that changed it.
    pub revision: Revision,
    pub documents: Documents,
    /// Made at the first check, so that a run of changes does not pay for each.
    engines: OnceLock<Result<Engines>>,
}

pub struct Engines {
    /// By the source that they govern, for each type of service.
    by_source: [HashMap<String, Engine>; 3],
    roles: Roles,
    groups_of: HashMap<String, Vec<String>>,
}

/// They hold until a stored service takes their name. Their ids lie below all that are given out.
pub fn built_in_services() -> BTreeMap<String, PolicyService> {
    let service = |kind: ServiceType| {
        let tags = PolicyService::usual_tag_service();
        let source = [(SOURCE_SETTING.into(), DEFAULT_SOURCE.into())];
        let (name, tag_service, configs) = match kind {
            ServiceType::Tag => (tags, String::new(), BTreeMap::new()),
            _ => (kind.name().to_owned(), tags, source.into()),
        };
        let service = PolicyService {
            id: -1 - kind as i64,
            name: name.clone(),
            kind,
            description: String::new(),
            is_enabled: true,
            tag_service,
            configs,
        };
        (name, service)
    };
    ServiceType::ALL.map(service).into()
}

impl Default for Rulebook {
    fn default() -> Self {
        let services = built_in_services();
        Self::new(
            0,
            Documents {
                services,
                ..Documents::default()
            },
        )
    }
}

impl Rulebook {
    pub fn new(revision: Revision, documents: Documents) -> Self {
        let engines = OnceLock::new();
        Self {
            revision,
            documents,
            engines,
        }
    }

    /// The rulebook of a later revision.
    pub async fn advanced(&self, db: &mut Db, revision: Revision) -> Result<Self> {
        let mut documents = self.documents.clone();
        for document in access::closed(db, self.revision, revision).await? {
            documents.remove(&document);
        }
        for document in access::opened(db, self.revision, revision).await? {
            documents.add(document)?;
        }
        Ok(Self::new(revision, documents))
    }

    pub fn engines(&self) -> Result<&Engines> {
        let engines = self.engines.get_or_init(|| Engines::new(&self.documents));
        engines.as_ref().map_err(Error::clone)
    }
}

impl Documents {
    pub fn service(&self, name: &str) -> Result<&PolicyService> {
        self.services.get(name).ok_or_else(|| no_service(name))
    }

    pub fn policy(&self, id: i64) -> Result<&Arc<Policy>> {
        self.policies.get(&id).ok_or_else(|| no_policy(id))
    }

    pub fn policy_named(&self, service: &str, name: &str) -> Result<&Arc<Policy>> {
        let mut policies = self.policies.values().rev();
        let found = policies.find(|policy| policy.service == service && policy.name == name);
        found.ok_or_else(|| {
            Error::NotFound(format!(
                "there is no policy {name} in the service {service}"
            ))
        })
    }

    pub fn role(&self, name: &str) -> Result<&Arc<AccessRole>> {
        self.roles
            .get(name)
            .ok_or_else(|| Error::NotFound(format!("there is no role {name}")))
    }

    /// None of a service that is disabled or missing.
    pub fn policies_in_force(&self, service: &str) -> Vec<Arc<Policy>> {
        let is_enabled = self
            .services
            .get(service)
            .is_some_and(|service| service.is_enabled);
        let own = |policy: &&Arc<Policy>| is_enabled && policy.service == service;
        self.policies.values().filter(own).cloned().collect()
    }

    fn add(&mut self, document: Document) -> Result<()> {
        let name = document.name.clone();
        match document.kind {
            Kind::Service => drop(self.services.insert(name, document.read()?)),
            Kind::Role => drop(self.roles.insert(name, document.read()?)),
            Kind::Group => drop(self.groups.insert(name, document.read()?)),
            Kind::Claim => drop(self.claims.insert(name, document.read()?)),
            Kind::Policy => drop(self.policies.insert(document.id, document.read()?)),
        }
        Ok(())
    }

    fn remove(&mut self, Document { id, kind, name, .. }: &Document) {
        match kind {
            Kind::Service => drop(self.services.remove(name)),
            Kind::Role => drop(self.roles.remove(name)),
            Kind::Group => drop(self.groups.remove(name)),
            Kind::Claim => drop(self.claims.remove(name)),
            Kind::Policy => drop(self.policies.remove(id)),
        }
    }

    fn engine(&self, service: &PolicyService) -> Result<Engine> {
        let mut by_tag = self.policies_in_force(&service.tag_service);
        if service.kind == ServiceType::Metadata {
            // Or a policy that keeps a tag's data to a few would also hide that it exists.
            by_tag.retain(|policy| {
                let mut accesses = policy.items().flat_map(|item| &item.accesses);
                accesses.any(|access| access.name.starts_with("metadata:") || access.name == "see")
            });
        }
        by_tag.retain(|_| service.is_enabled);
        let own = (service.kind.def(), self.policies_in_force(&service.name));
        Engine::new(own, (ServiceType::Tag.def(), by_tag), service.settings())
            .map_err(Error::internal)
    }
}

impl PolicyService {
    pub fn source(&self) -> Option<&str> {
        let source = self.configs.get(SOURCE_SETTING).map(|source| source.trim());
        source.filter(|source| !source.is_empty() && self.kind != ServiceType::Tag)
    }

    pub fn settings(&self) -> Settings {
        Settings {
            super_users: self.listed("ranger.plugin.super.users"),
            super_groups: self.listed("ranger.plugin.super.groups"),
            zone: None,
        }
    }

    fn listed(&self, setting: &str) -> Vec<String> {
        let names = self
            .configs
            .get(setting)
            .into_iter()
            .flat_map(|list| list.split(','));
        names
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(Into::into)
            .collect()
    }
}

impl Engines {
    fn new(documents: &Documents) -> Result<Self> {
        let mut engines = Self {
            by_source: Default::default(),
            roles: Roles::new(documents.roles.values().map(|role| &**role)),
            groups_of: HashMap::default(),
        };
        for service in documents.services.values() {
            if let Some(source) = service.source() {
                engines.by_source[service.kind as usize]
                    .insert(source.into(), documents.engine(service)?);
            }
        }
        for (name, group) in &documents.groups {
            for user in &group.users {
                engines
                    .groups_of
                    .entry(user.clone())
                    .or_default()
                    .push(name.clone());
            }
        }
        for (user, claim) in &documents.claims {
            engines
                .groups_of
                .entry(user.clone())
                .or_default()
                .extend(claim.groups.iter().cloned());
        }
        Ok(engines)
    }

    pub fn of(&self, kind: ServiceType, source: &str) -> Option<&Engine> {
        self.by_source.get(kind as usize)?.get(source)
    }

    /// A user with its groups and roles.
    pub fn principal(&self, user: &str, mut groups: Vec<String>) -> Principal {
        groups.extend(self.groups_of.get(user).into_iter().flatten().cloned());
        self.roles.principal(user.to_owned(), groups)
    }
}

pub fn no_service(name: &str) -> Error {
    Error::NotFound(format!("there is no service {name}"))
}

pub fn no_policy(id: i64) -> Error {
    Error::NotFound(format!("there is no policy {id}"))
}
