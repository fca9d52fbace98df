//! Loading what Ranger exports.

use std::collections::{BTreeMap, BTreeSet};

use catchment_policy::from_ranger_json;
use serde_json::Value;

use super::edit::check_policy;
use super::rulebook::{Documents, built_in_services};
use super::{AccessEdit, Saving};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::Service;

/// The most refusals that an error names.
const MAX_NAMED: usize = 20;

impl Service {
    /// Policies take the place of those with their names. Unless told to skip them, one that is
    /// refused stops all: without its denials, the others would allow more than they did.
    pub async fn import_policies(
        &self,
        caller: &Account,
        export: RangerExport,
        query: ImportQuery,
    ) -> Result<Imported> {
        if export.policies.is_none() && export.roles.is_none() {
            return Err(Error::Invalid(
                "an export of Ranger's has `policies` or `roles`".into(),
            ));
        }
        let roles: Vec<AccessRole> = from_ranger_json(export.roles.unwrap_or_default().into())
            .map_err(|error| Error::Invalid(format!("the roles can't be read: {error}")))?;
        let (rulebook, exported) = (self.rulebook().await?, export.policies.unwrap_or_default());
        let documents = &rulebook.documents;
        let services = destinations(&exported, documents);
        let is_role = |name: &str| {
            documents.roles.contains_key(name) || roles.iter().any(|role| role.name == name)
        };

        let (mut policies, mut refused) = (Vec::new(), Vec::new());
        for json in exported {
            let checked = Policy::read(json).and_then(|mut policy| {
                policy.service = services
                    .get(&policy.service)
                    .cloned()
                    .unwrap_or(policy.service);
                policy.version = 0;
                check_policy(&policy, &documents.services, is_role).map(|()| policy)
            });
            match checked {
                Ok(policy) => policies.push(policy),
                Err(refusal) => refused.push(refusal),
            }
        }
        if !refused.is_empty() && query.skip_refused != Some(true) {
            let named: Vec<_> = refused
                .iter()
                .take(MAX_NAMED)
                .map(Refusal::to_string)
                .collect();
            return Err(Error::Invalid(format!(
                "nothing was loaded; skip_refused=true loads all but the {} refused: {}",
                refused.len(),
                named.join("; ")
            )));
        }
        let counts = (policies.len(), roles.len());
        let edits = vec![
            AccessEdit::PutRoles(roles, Saving::ByName),
            AccessEdit::PutPolicies(policies, Saving::ByName),
        ];
        Ok(Imported {
            revision: self.edit_access(caller, edits).await?.revision,
            policies: counts.0,
            roles: counts.1,
            services,
            refused,
        })
    }
}

/// A service goes to its namesake here, or else to the built-in one of its type if it is the
/// export's only one of that type: the grants of a test cluster must not reach production's data.
fn destinations(policies: &[Value], documents: &Documents) -> BTreeMap<String, String> {
    let mut by_type = BTreeMap::<&str, BTreeSet<&str>>::new();
    for policy in policies {
        let has = |level: &str| !policy["resources"][level].is_null();
        let kind = match policy["serviceType"].as_str() {
            Some(kind) => kind,
            None if has("tag") => "tag",
            None if has("path") => "hdfs",
            None if ["database", "url", "hiveservice", "global"]
                .into_iter()
                .any(has) =>
            {
                "hive"
            }
            None => continue,
        };
        by_type
            .entry(kind)
            .or_default()
            .insert(policy["service"].as_str().unwrap_or_default());
    }
    let mut destinations = BTreeMap::new();
    for (kind, names) in by_type {
        let built_in = built_in_services()
            .into_values()
            .find(|service| service.kind.name() == kind);
        for &name in &names {
            let service = documents
                .services
                .get(name)
                .or(built_in.as_ref().filter(|_| names.len() == 1));
            destinations.extend(service.map(|service| (name.to_owned(), service.name.clone())));
        }
    }
    destinations
}
