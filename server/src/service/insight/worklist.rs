//! Lint over all stored jobs, by owner.

use std::sync::Arc;

use catchment_jobs::{JobId, in_bulk, on_analysis_threads};
use catchment_review::{Finding, Outline, Rule, lint};
use foldhash::HashMap;
use rayon::prelude::*;
use tokio::task::block_in_place;

use super::{counts, or_nobody, page};
use crate::api::*;
use crate::error::Result;
use crate::service::jobs::JOBS_AT_ONCE;
use crate::service::{Service, Sight};
use crate::store::{blob, insight};

/// It is made at the first request, and then only the jobs that have changed are read again.
#[derive(Default)]
pub struct Findings(tokio::sync::Mutex<Linted>);

#[derive(Default)]
struct Linted {
    revision: Revision,
    outlines: HashMap<i64, Outline>,
    findings: Arc<Vec<Finding>>,
}

impl Service {
    pub async fn worklist(&self, sight: &Sight, query: WorklistQuery) -> Result<Worklist> {
        // In a task of its own, the work is kept though its caller hangs up.
        let this = self.clone();
        let findings = tokio::spawn(async move { this.findings().await }).await??;
        block_in_place(|| self.select(sight, &findings, &query))
    }

    fn select(
        &self,
        sight: &Sight,
        findings: &[Finding],
        query: &WorklistQuery,
    ) -> Result<Worklist> {
        let governance = self.governance();
        let is = |wanted: &Option<String>, value: &str| wanted.as_ref().is_none_or(|w| w == value);
        let is_asked_for = |found: &&Finding| {
            query
                .category
                .is_none_or(|category| category == found.category)
                && query.rule.is_none_or(|rule| rule == found.rule)
                && is(&query.project, &found.project)
                && is(&query.job, &found.job)
                && is(&query.asset, found.asset.as_deref().unwrap_or_default())
        };
        let mut chosen = Vec::new();
        for found in findings.iter().filter(is_asked_for) {
            let asset = found.asset.as_deref().unwrap_or_default();
            let owners = governance.owners(asset, None);
            let is_settled = match found.rule {
                Rule::NoOwner => !owners.is_empty(),
                Rule::NoComment => governance
                    .profile(asset, None)
                    .is_some_and(|p| !p.description.is_empty()),
                _ => false,
            };
            let job = || JobName {
                project: found.project.clone(),
                name: found.job.clone(),
            };
            let is_seen = sight.sees_all() || sight.sees(asset) && sight.sees_sql_of(&job());
            if !is_settled
                && is_seen
                && query
                    .owner
                    .as_ref()
                    .is_none_or(|owner| owners.contains(owner))
                && query
                    .unowned
                    .is_none_or(|unowned| unowned == owners.is_empty())
            {
                chosen.push((found, owners));
            }
        }
        let (shown, next) = page(query.offset, query.limit, chosen.len())?;
        let owned = |(found, owners): &(&Finding, &[String])| OwnedFinding {
            finding: (*found).clone(),
            owners: owners.to_vec(),
        };
        Ok(Worklist {
            findings: chosen[shown].iter().map(owned).collect(),
            total: chosen.len(),
            next,
            by_owner: counts(chosen.iter().flat_map(|(_, owners)| or_nobody(owners))),
            by_category: counts(chosen.iter().map(|(found, _)| found.category.name())),
            by_rule: counts(chosen.iter().map(|(found, _)| found.rule.name())),
        })
    }

    async fn findings(&self) -> Result<Arc<Vec<Finding>>> {
        let revision = self.projections.progress().catalog;
        let (mut linted, mut db) = (self.findings.0.lock().await, self.store.read());
        if linted.revision >= revision {
            return Ok(linted.findings.clone());
        }
        let changed = insight::jobs_changed_after(&mut db, linted.revision).await?;
        for ids in changed.chunks(JOBS_AT_ONCE) {
            let rows = insight::resolved_jobs(&mut db, ids, revision).await?;
            let outline = |row: insight::ResolvedJob| {
                let (id, job) = (
                    JobId::new(&row.job.project, &row.job.name),
                    blob::decode(&row.text)?,
                );
                Ok((
                    row.id,
                    Outline::of(id, &job, &blob::decode(&row.resolution)?),
                ))
            };
            let outline_all = || {
                rows.into_par_iter()
                    .map(outline)
                    .collect::<Result<Vec<_>>>()
            };
            let outlines = block_in_place(|| in_bulk(|| on_analysis_threads(outline_all)))?;
            for id in ids {
                linted.outlines.remove(id);
            }
            linted.outlines.extend(outlines);
        }
        if !changed.is_empty() {
            linted.findings = Arc::new(block_in_place(|| {
                lint(&Vec::from_iter(linted.outlines.values()))
            }));
        }
        linted.revision = revision;
        Ok(linted.findings.clone())
    }
}
