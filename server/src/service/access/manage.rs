//! Reading and writing policies, services, roles and groups.

use std::collections::BTreeMap;
use std::sync::Arc;

use catchment_jobs::secrets;

use super::{AccessEdit, Rulebook, Saving};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::write::Change;
use crate::service::{Service, end_page, page_size};
use crate::store::access::{self, Document};

impl Service {
    /// All in one revision, or none.
    pub async fn edit_access(&self, caller: &Account, edits: Vec<AccessEdit>) -> Result<Written> {
        Ok(self.write(caller, Change::Access(edits)).await?.into())
    }

    pub async fn save_policy(
        &self,
        caller: &Account,
        policy: Policy,
        saving: Saving,
    ) -> Result<SavedPolicy> {
        let (service, name) = (policy.service.clone(), policy.name.clone());
        let edit = AccessEdit::PutPolicies(vec![policy], saving);
        let revision = self.edit_access(caller, vec![edit]).await?.revision;
        let policy = Policy::clone(
            self.rulebook()
                .await?
                .documents
                .policy_named(&service, &name)?,
        );
        Ok(SavedPolicy { policy, revision })
    }

    /// Ranger keeps passwords in a service's settings to look names up, which we have no need of.
    pub async fn save_service(
        &self,
        caller: &Account,
        mut service: PolicyService,
        saving: Saving,
    ) -> Result<Written> {
        for (key, value) in &mut service.configs {
            secrets::remove_from_property(key, value);
        }
        self.edit_access(caller, vec![AccessEdit::PutService(service, saving)])
            .await
    }

    pub async fn policies(&self, query: PolicyQuery) -> Result<PolicyList> {
        let size = page_size(query.limit)?;
        let rulebook = self.rulebook_as_of(query.as_of.as_deref()).await?;
        let words = query.q.map(|words| words.trim().to_lowercase());
        let fits = |policy: &&Policy| {
            query.after.is_none_or(|after| policy.id > after)
                && query
                    .service
                    .as_ref()
                    .is_none_or(|service| policy.service == *service)
                && words.as_ref().is_none_or(|words| mentions(policy, words))
        };
        let all = rulebook.documents.policies.values().map(|policy| &**policy);
        let mut policies: Vec<_> = all.filter(fits).take(size + 1).cloned().collect();
        let next = end_page(&mut policies, size).map(|last| last.id);
        Ok(PolicyList { policies, next })
    }

    pub async fn policy_changes(&self, query: PolicyChangesQuery) -> Result<PolicyChanges> {
        let from = self.revision_as_of(Some(&query.from)).await?;
        let to = self.revision_as_of(query.to.as_deref()).await?;
        if to < from {
            return Err(Error::Invalid("`from` must not be later than `to`".into()));
        }
        let (mut db, mut pairs) = (
            self.store.read(),
            BTreeMap::<_, [Option<Document>; 2]>::new(),
        );
        let sides = [
            access::closed(&mut db, from, to).await?,
            access::opened(&mut db, from, to).await?,
        ];
        for (side, documents) in sides.into_iter().enumerate() {
            for document in documents {
                let pair = pairs.entry((document.kind, document.id)).or_default();
                pair[side] = Some(document);
            }
        }
        let mut changes = Vec::new();
        for ((kind, _), [before, after]) in pairs {
            let change = PolicyChange {
                kind: kind.to_string(),
                name: after
                    .iter()
                    .chain(&before)
                    .next()
                    .map(|d| d.name.clone())
                    .unwrap_or_default(),
                before: before.as_ref().map(Document::read).transpose()?,
                after: after.as_ref().map(Document::read).transpose()?,
            };
            changes.extend((change.before != change.after).then_some(change));
        }
        Ok(PolicyChanges { changes })
    }

    pub async fn groups(&self) -> Result<GroupList> {
        let rulebook = self.rulebook().await?;
        let written = rulebook.documents.groups.iter();
        let mut groups: BTreeMap<_, _> = written
            .map(|(name, group)| (name, Group::clone(group)))
            .collect();
        for (user, claim) in &rulebook.documents.claims {
            for name in &claim.groups {
                let group = groups.entry(name).or_default();
                group.name.clone_from(name);
                group.claimed_users.insert(user.clone());
            }
        }
        let groups = groups.into_values().collect();
        Ok(GroupList { groups })
    }

    async fn rulebook_as_of(&self, as_of: Option<&str>) -> Result<Arc<Rulebook>> {
        let revision = self.revision_as_of(as_of).await?;
        match self.rulebook().await? {
            latest if as_of.is_none() || latest.revision <= revision => Ok(latest),
            _ => Ok(Arc::new(
                Rulebook::default()
                    .advanced(&mut self.store.read(), revision)
                    .await?,
            )),
        }
    }
}

fn mentions(policy: &Policy, words: &str) -> bool {
    let values = policy
        .all_resources()
        .flat_map(|levels| levels.values())
        .flat_map(|level| &level.values);
    let people = policy
        .items()
        .flat_map(|item| item.users.iter().chain(&item.groups).chain(&item.roles));
    let mut texts = [&policy.name, &policy.description]
        .into_iter()
        .chain(values)
        .chain(people);
    texts.any(|text| text.to_lowercase().contains(words))
}
