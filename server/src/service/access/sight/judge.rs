//! Works out what is hidden from a user, and keeps that in step with the catalog.

use std::sync::Arc;

use catchment_policy::{Engine, Match, Principal, Reason, Request, Tag};
use foldhash::HashMap;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::{Hidden, Sight};
use crate::api::{Account, JobName, Revision, Role, ServiceType};
use crate::error::Result;
use crate::service::Service;
use crate::store::sight;

const SEE: &str = "see";

/// By user.
#[derive(Default)]
pub struct Cache(Mutex<HashMap<String, Known>>);

/// While its key holds, the catalog's changes can only hide more.
#[derive(Clone, Default)]
struct Known {
    /// The state of the policies, tags and owners.
    key: Vec<i64>,
    /// The catalog's.
    revision: Revision,
    sight: Sight,
}

impl Service {
    pub async fn sight(&self, caller: &Account) -> Result<Sight> {
        if matches!(caller.role, Role::Admin | Role::Hook) {
            return Ok(Sight::default());
        }
        let rulebook = self.rulebook().await?;
        let engines = rulebook.engines()?;
        let Some(engine) = engines
            .of(ServiceType::Metadata, catchment_model::DEFAULT_SOURCE)
            .filter(|engine| engine.can_deny())
        else {
            return Ok(Sight::default());
        };
        let time = Timestamp::now();
        let revision = self.projections.progress().catalog;
        let mut key = vec![rulebook.revision, self.governance().tags_revision()];
        key.extend(engine.scheduled_at(time));
        let known = self.access.sights.0.lock().get(&caller.name).cloned();
        let known = known.filter(|known| known.key == key).unwrap_or_default();
        if known.revision >= revision {
            return Ok(known.sight);
        }
        let who = engines.principal(&caller.name, Vec::new());
        // Boxed, or every request's future would have room for it.
        let more = Box::pin(self.newly_hidden(engine, &who, time, &known)).await?;
        let mut sight = known.sight;
        if !more.names.is_empty() || !more.jobs.is_empty() {
            Arc::make_mut(sight.0.get_or_insert_default()).extend(more);
        }
        let mut sights = self.access.sights.0.lock();
        sights.retain(|_, known| known.key == key);
        let known = Known {
            key,
            revision,
            sight: sight.clone(),
        };
        sights.insert(caller.name.clone(), known);
        Ok(sight)
    }

    /// What the catalog's changes have added to what is `known` to be hidden.
    async fn newly_hidden(
        &self,
        engine: &Engine,
        who: &Principal,
        time: Timestamp,
        known: &Known,
    ) -> Result<Hidden> {
        let (since, seen) = (known.revision, &known.sight);
        let is_denied = |request: &Request| {
            matches!(
                engine.decide(request).reason,
                Reason::Denied | Reason::DeniedAllElse
            )
        };
        let (mut db, mut hidden) = (self.store.read(), Hidden::default());
        let datasets = sight::datasets(&mut db, since).await?;
        tokio::task::block_in_place(|| {
            for (id, name) in &datasets {
                // A column can't be hidden alone, so its tag hides its table.
                let subject = self.stored_subject(name, None);
                let tags: Vec<_> = subject
                    .tags
                    .iter()
                    .map(|(name, _)| Tag {
                        name,
                        place: Match::Itself,
                    })
                    .collect();
                let resource = [("dataset", name.as_str())];
                let request = Request {
                    tags: &tags,
                    owner: subject.owner_for(who),
                    ..Request::new(who, &resource, SEE, time)
                };
                if !seen.sees_id(*id) || is_denied(&request) {
                    hidden.ids.insert(*id);
                }
            }
        });
        // A table that was renamed is hidden under its other names too.
        let is_new = |(id, name): &(i64, String)| {
            hidden.ids.contains(id) && (seen.sees_id(*id) || !seen.hides_exactly(name))
        };
        for (_, name) in datasets.into_iter().filter(is_new) {
            let folded = name.to_lowercase();
            hidden
                .bare
                .extend(folded.rsplit_once('.').map(|(_, bare)| bare.to_owned()));
            hidden.folded.insert(folded);
            hidden.names.push(name);
        }
        hidden
            .jobs
            .extend(sight::jobs_that_have_used(&mut db, &hidden.names).await?);
        if !seen.hidden().is_empty() {
            let uses = sight::uses(&mut db, since).await?.into_iter();
            let uses = uses.filter(|(_, _, dataset)| seen.hides_exactly(dataset));
            hidden
                .jobs
                .extend(uses.map(|(project, name, _)| JobName { project, name }));
        }
        if engine.policies().any(|policy| {
            policy
                .all_resources()
                .any(|levels| levels.contains_key("project"))
        }) {
            let is_hidden = |job: &JobName| {
                let resource = [("project", &*job.project), ("job", &*job.name)];
                [&resource[..1], &resource]
                    .into_iter()
                    .any(|resource| is_denied(&Request::new(who, resource, SEE, time)))
            };
            hidden.jobs.extend(
                sight::jobs(&mut db, since)
                    .await?
                    .into_iter()
                    .filter(is_hidden),
            );
        }
        hidden.jobs.retain(|job| seen.sees_sql_of(job));
        Ok(hidden)
    }
}
