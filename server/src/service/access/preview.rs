//! Whom a change of policies would cut off, before it is made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::{Dataset, Definition};
use foldhash::HashMap;
use jiff::Timestamp;
use tokio::runtime::Handle;

use super::Rulebook;
use super::edit::check_policy;
use super::rulebook::{Documents, Engines};
use super::shape::{People, STRANGER, Shape};
use super::subject::Subject;
use crate::api::*;
use crate::error::Result;
use crate::service::Service;
use crate::store::assets::AssetRow;
use crate::store::blob;
use crate::store::flows::{self, FlowBody};
use crate::store::uses::{self, Access};

const MAX_LOSSES: usize = 1000;
/// The most jobs that are looked at for one table.
const MAX_JOBS: usize = 1000;

/// A loss on the tables of one shape. Its groups of columns are none where it is the table's alone.
type ShapeLoss = (Loss, Vec<usize>);

impl Service {
    pub async fn preview(&self, change: PolicyPreviewRequest) -> Result<PolicyPreview> {
        let before = self.rulebook().await?;
        let (documents, changed) = changed(&before.documents, change)?;
        let after = Rulebook::new(before.revision, documents);
        let mut everybody = after.documents.clone();
        everybody.policies.extend(
            before
                .documents
                .policies
                .iter()
                .map(|(id, policy)| (-id, policy.clone())),
        );
        let comparison = Comparison {
            engines: [before.engines()?, after.engines()?],
            people: self.people(&everybody, before.engines()?).await?,
            time: Timestamp::now(),
        };

        let (mut losses, mut by_shape) = (Vec::new(), HashMap::default());
        let revision = self.projections.revision();
        let visit = |asset: AssetRow| {
            if losses.len() > MAX_LOSSES {
                return Ok(());
            }
            let whole = self.stored_subject(&asset.name, None);
            let engines: Vec<_> = comparison
                .engines
                .iter()
                .filter_map(|engines| whole.engine(engines))
                .collect();
            if !whole
                .policies(&engines, true)
                .iter()
                .any(|policy| changed.contains(&policy.id))
            {
                return Ok(());
            }
            let columns = asset
                .definition()?
                .map(|table: Definition| table.columns)
                .unwrap_or_default();
            let shape = self.shape(&engines, &whole.dataset, &columns);
            let Dataset { source, kind, .. } = whole.dataset;
            for (loss, groups) in &*by_shape
                .entry((source, kind, shape.key.clone()))
                .or_insert_with(|| comparison.losses(&shape))
            {
                let positions =
                    BTreeSet::from_iter(groups.iter().flat_map(|&group| &shape.groups[group].1));
                let is_whole = groups.is_empty() || groups.len() == shape.groups.len();
                if is_whole || !positions.is_empty() {
                    let named = positions
                        .into_iter()
                        .filter(|_| !is_whole)
                        .map(|&at| columns[at].name.to_string());
                    losses.push(Loss {
                        asset: asset.name.clone(),
                        columns: named.collect(),
                        ..loss.clone()
                    });
                }
            }
            Ok(())
        };
        tokio::task::block_in_place(|| {
            Handle::current().block_on(self.each_asset(0, revision, visit))
        })?;
        let truncated = losses.len() > MAX_LOSSES;
        losses.truncate(MAX_LOSSES);

        let mut jobs = Vec::new();
        for of_asset in losses.chunk_by_mut(|a, b| a.asset == b.asset) {
            self.count_queries(of_asset).await?;
            jobs.extend(
                self.jobs_cut_off(of_asset, &comparison.people, revision)
                    .await?,
            );
        }
        losses.sort_by(|a, b| {
            (b.recent_queries, &a.user, &a.asset).cmp(&(a.recent_queries, &b.user, &b.asset))
        });
        Ok(PolicyPreview {
            losses,
            jobs,
            truncated,
        })
    }

    async fn count_queries(&self, losses: &mut [Loss]) -> Result<()> {
        let asset = losses[0].asset.clone();
        for reader in self.usage(UsageQuery { asset, days: None }).await?.readers {
            let is_hit = |loss: &&mut Loss| {
                loss.user == reader.user && loss.is_of_reading() && loss.touches(&reader.columns)
            };
            losses
                .iter_mut()
                .filter(is_hit)
                .for_each(|loss| loss.recent_queries = reader.queries);
        }
        Ok(())
    }

    /// A job whose user is not known is listed for any user's loss.
    async fn jobs_cut_off(
        &self,
        losses: &[Loss],
        people: &People,
        revision: Revision,
    ) -> Result<Vec<JobLoss>> {
        let (asset, mut db) = (&losses[0].asset, self.store.read());
        let ids: Vec<_> = flows::out_of(&mut db, std::slice::from_ref(asset), revision)
            .await?
            .iter()
            .map(|flow| flow.id)
            .collect();
        let mut columns_read = BTreeMap::<JobName, BTreeSet<String>>::new();
        for flow in flows::details(&mut db, &ids).await? {
            let bytes = blob::decompress(&flow.body)?;
            let links = FlowBody::decode(&bytes)?.links;
            columns_read
                .entry(flow.job)
                .or_default()
                .extend(links.iter().map(|link| link.from.to_owned()));
        }
        let mut cut_off = Vec::new();
        for access in [Access::Reads, Access::Writes] {
            for job in uses::jobs(&mut db, asset, access, revision, MAX_JOBS).await? {
                let user = self.user_of(&job).await?;
                let judged_as = user
                    .as_deref()
                    .map(|user| if people.knows(user) { user } else { STRANGER });
                let is_hit = |loss: &&Loss| {
                    judged_as.is_none_or(|user| user == loss.user)
                        && loss.is_of_reading() == (access == Access::Reads)
                        && (access == Access::Writes
                            || columns_read.get(&job).is_none_or(|read| loss.touches(read)))
                };
                if let Some(loss) = losses.iter().find(is_hit) {
                    let (asset, access, effect) = (asset.clone(), loss.access.clone(), loss.effect);
                    cut_off.push(JobLoss {
                        job,
                        user,
                        asset,
                        access,
                        effect,
                    });
                }
            }
        }
        Ok(cut_off)
    }
}

impl Loss {
    fn is_of_reading(&self) -> bool {
        matches!(self.access.as_str(), "select" | "read")
    }

    fn touches(&self, columns: &BTreeSet<String>) -> bool {
        self.columns.is_empty() || self.columns.iter().any(|column| columns.contains(column))
    }
}

/// The documents as they would be, and the ids of the policies that differ.
fn changed(before: &Documents, change: PolicyPreviewRequest) -> Result<(Documents, BTreeSet<i64>)> {
    let (mut after, mut ids) = (before.clone(), BTreeSet::from_iter(change.delete));
    for &id in &ids {
        before.policy(id)?;
        after.policies.remove(&id);
    }
    for (json, unused_id) in change.put.into_iter().zip(i64::from(i32::MAX) << 16..) {
        let mut policy = Policy::read(json)?;
        check_policy(&policy, &before.services, |role| {
            before.roles.contains_key(role)
        })?;
        policy.id = match policy.id {
            0 => before
                .policy_named(&policy.service, &policy.name)
                .map_or(unused_id, |old| old.id),
            id => before.policy(id)?.id,
        };
        // No stored policy has this version, so it is told from the one that it replaces.
        policy.version = 0;
        ids.insert(policy.id);
        after.policies.insert(policy.id, Arc::new(policy));
    }
    Ok((after, ids))
}

struct Comparison<'a> {
    /// Before and after.
    engines: [&'a Engines; 2],
    people: People,
    time: Timestamp,
}

impl Comparison<'_> {
    fn losses(&self, shape: &Shape) -> Vec<ShapeLoss> {
        let mut losses: Vec<ShapeLoss> = Vec::new();
        let Some(engine) = shape.table.engine(self.engines[0]) else {
            return losses;
        };
        let reading = shape.table.usual_access();
        let writing = if reading == "read" { "write" } else { "update" };
        for who in self.people.concerned(engine, &shape.policies) {
            let first = losses.len();
            for access in [reading, writing] {
                let columns = shape
                    .groups
                    .iter()
                    .enumerate()
                    .map(|(group, (column, _))| (Some(group), column));
                for (group, subject) in columns.chain([(None, &shape.table)]) {
                    let Some((effect, policy)) = self.loss(subject, who, access) else {
                        continue;
                    };
                    let same = |(loss, _): &&mut ShapeLoss| {
                        loss.access == access && loss.effect == effect && loss.policy == policy
                    };
                    if let Some((_, groups)) = losses[first..].iter_mut().find(same) {
                        groups.extend(group);
                        continue;
                    }
                    let loss = Loss {
                        user: who.user.clone(),
                        asset: String::new(),
                        columns: Vec::new(),
                        access: access.into(),
                        effect,
                        policy,
                        recent_queries: 0,
                    };
                    losses.push((loss, Vec::from_iter(group)));
                }
            }
        }
        losses
    }

    fn loss(
        &self,
        subject: &Subject,
        who: &catchment_policy::Principal,
        access: &str,
    ) -> Option<(Restriction, Option<PolicyName>)> {
        let [before, after] = self
            .engines
            .map(|engines| subject.decide(engines, who, access, self.time));
        before.allowed.then_some(())?;
        if !after.allowed {
            return Some((Restriction::Denied, after.policy));
        }
        let is_new = |mask: &AppliedMask| {
            before
                .mask
                .as_ref()
                .is_none_or(|old| (&old.kind, &old.expression) != (&mask.kind, &mask.expression))
        };
        let masked = after
            .mask
            .filter(is_new)
            .map(|mask| (Restriction::Masked, Some(mask.policy)));
        let is_new = |filter: &AppliedFilter| {
            subject.column.is_none()
                && before
                    .row_filter
                    .as_ref()
                    .is_none_or(|old| old.expression != filter.expression)
        };
        masked.or(after
            .row_filter
            .filter(is_new)
            .map(|filter| (Restriction::Filtered, Some(filter.policy))))
    }
}
