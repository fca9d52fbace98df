//! Writes a plan, inside the transaction.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use catchment_model::Dataset;
use serde_json::json;

use super::facts::Facts;
use super::renames::Renames;
use super::{ANALYZER, JobPlan, Plan, identity};
use crate::api::JobName;
use crate::error::Result;
use crate::service::write::{Commit, Event};
use crate::store::flows;
use crate::store::jobs::{self, JobRow, NewText};
use crate::store::resolutions::{self, Encoded};
use crate::store::uses::{self, Access, Use};

/// The rows of a plan's jobs, by table.
#[derive(Default)]
struct Rows {
    /// Each job's row before and after, and the action for the audit log.
    jobs: Vec<(Option<JobRow>, JobRow, &'static str)>,
    retired: Vec<i64>,
    texts: Vec<NewText>,
    names: Vec<(i64, String)>,
    resolutions: Vec<(i64, Encoded)>,
    /// By job id. A retired job has empty ones.
    facts: BTreeMap<i64, Facts>,
}

/// The uses that a change ended and began.
#[derive(Default)]
pub(super) struct UseChanges {
    pub closed: Vec<Use>,
    pub opened: Vec<Use>,
    /// The datasets of `opened`, by name.
    pub datasets: BTreeMap<String, Dataset>,
}

impl Plan {
    pub async fn apply(self, commit: &mut Commit) -> Result<()> {
        if self.jobs.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = self.jobs.keys().cloned().collect();
        let stored = jobs::by_name(&mut commit.db, &names).await?.into_iter();
        let mut stored: HashMap<_, _> = stored.map(|row| (row.job.clone(), row)).collect();
        let mut rows = Rows::default();
        for (name, plan) in self.jobs {
            rows.add(commit, stored.remove(&name), name, plan);
        }
        rows.rebind(commit, &self.rebound, &self.renames).await?;
        rows.write_jobs(commit).await?;
        let uses = replace_facts(commit, rows.facts).await?;
        record(commit, &rows.jobs, &uses);
        identity::update_assets(commit, self.definitions, uses, &self.renames).await
    }
}

impl Rows {
    fn add(&mut self, commit: &mut Commit, old: Option<JobRow>, job: JobName, plan: JobPlan) {
        let mut row = old.clone().unwrap_or_else(|| JobRow {
            id: commit.new_id(),
            job,
            status: None,
            version: 0,
            fingerprint: String::new(),
            digest: String::new(),
            analyzer: String::new(),
        });
        let old = old.filter(|old| old.status.is_some());
        let action = match (&old, &plan.text, &plan.resolved) {
            (None, ..) => "job.create",
            (_, Some(_), _) => "job.update",
            (_, None, Some(_)) => "job.resolve",
            (_, None, None) => {
                row.status = None;
                self.retired.push(row.id);
                self.facts.insert(row.id, Facts::default());
                "job.retire"
            }
        };
        if let Some(text) = plan.text {
            self.names
                .extend(text.names.into_iter().map(|name| (row.id, name)));
            row.version += i64::from(old.is_none() || text.fingerprint != row.fingerprint);
            (row.fingerprint, row.digest) = (text.fingerprint, text.digest);
            self.texts.push(NewText {
                job_id: row.id,
                version: row.version,
                body: text.body,
            });
        }
        if let Some(resolved) = plan.resolved {
            (row.status, row.analyzer) = (Some(resolved.status.to_string()), ANALYZER.into());
            self.resolutions.push((row.id, resolved.encoded));
            self.facts.insert(row.id, resolved.facts);
        }
        self.jobs.push((old, row, action));
    }

    /// After a rename, other jobs' resolutions stand, but their facts go under the new name.
    async fn rebind(
        &mut self,
        commit: &mut Commit,
        names: &[String],
        renames: &Renames,
    ) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let revision = commit.revision();
        let users = uses::of_assets(&mut commit.db, names, revision).await?;
        let users = users.iter().map(|used| used.job_id);
        let others: BTreeSet<_> = users.filter(|id| !self.facts.contains_key(id)).collect();
        let others = Vec::from_iter(others);
        for (id, resolution) in resolutions::of_jobs(&mut commit.db, &others, revision).await? {
            self.facts.insert(id, Facts::of(&resolution, renames)?);
        }
        Ok(())
    }

    async fn write_jobs(&mut self, commit: &mut Commit) -> Result<()> {
        let (revision, actor) = (commit.revision(), commit.actor().to_owned());
        let db = &mut commit.db;
        jobs::put(db, self.jobs.iter().map(|job| &job.1).collect()).await?;

        crate::store::runs::set_names(db, std::mem::take(&mut self.names)).await?;

        let texts = std::mem::take(&mut self.texts);
        let ids = texts
            .iter()
            .map(|text| text.job_id)
            .chain(self.retired.clone());
        jobs::close_texts(db, &Vec::from_iter(ids), revision).await?;
        jobs::insert_texts(db, texts, &actor, revision).await?;

        let resolved = std::mem::take(&mut self.resolutions);
        let ids = resolved.iter().map(|job| job.0).chain(self.retired.clone());
        resolutions::close(db, &Vec::from_iter(ids), revision).await?;
        resolutions::open(db, resolved, ANALYZER, revision).await
    }
}

async fn replace_facts(commit: &mut Commit, facts: BTreeMap<i64, Facts>) -> Result<UseChanges> {
    let revision = commit.revision();
    let job_ids: Vec<_> = facts.keys().copied().collect();
    let (mut flows, mut changes) = (Vec::new(), UseChanges::default());
    for (job_id, facts) in facts {
        flows.extend(
            facts
                .flows
                .into_iter()
                .map(|flow| (commit.new_id(), job_id, flow)),
        );
        // Datasets of two kinds can be spelled alike, and are then one asset.
        let mut seen = BTreeSet::new();
        for ((dataset, access), is_complete) in facts.uses {
            let asset = dataset.to_string();
            crate::service::check_name("a dataset", &asset)?;
            changes.datasets.entry(asset.clone()).or_insert(dataset);
            if seen.insert((asset.clone(), access)) {
                changes.opened.push(Use {
                    job_id,
                    asset,
                    access,
                    is_complete,
                });
            }
        }
    }
    let db = &mut commit.db;
    flows::close(db, &job_ids, revision).await?;
    flows::open(db, flows, revision).await?;
    changes.closed = uses::close(db, &job_ids, revision).await?;
    uses::open(db, &changes.opened, revision).await?;
    Ok(changes)
}

fn record(commit: &mut Commit, jobs: &[(Option<JobRow>, JobRow, &'static str)], uses: &UseChanges) {
    let [closed, opened] = [&uses.closed, &uses.opened].map(|uses| {
        let mut by_job: HashMap<i64, Vec<Use>> = HashMap::new();
        for used in uses {
            by_job.entry(used.job_id).or_default().push(used.clone());
        }
        by_job
    });
    for (old, new, action) in jobs {
        let [before, after] =
            [&closed, &opened].map(|uses| uses.get(&new.id).map_or(&[][..], Vec::as_slice));
        commit.record(Event {
            action,
            subject: format!("{}/{}", new.job.project, new.job.name),
            assets: before
                .iter()
                .chain(after)
                .map(|used| used.asset.clone())
                .collect(),
            before: old.as_ref().map(|old| state(old, before)),
            after: new.status.is_some().then(|| state(new, after)),
        });
    }
}

/// A job's text is not repeated here: the version and the digest name it.
fn state(job: &JobRow, uses: &[Use]) -> serde_json::Value {
    let mut state = json!({ "version": job.version, "digest": job.digest, "status": job.status });
    for access in [Access::Defines, Access::Reads, Access::Writes] {
        let names = uses::names(uses, access);
        if !names.is_empty() {
            state[access.to_string()] = names.into();
        }
    }
    state
}
