//! Analysis, which comes before the transaction. It runs on the writer's thread, and blocks.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use catchment_jobs::{
    Job, JobId, Linked, Linker, Links, Relinked, Undo, Update, on_analysis_threads,
};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tokio::runtime::Handle;

use super::facts::Facts;
use super::renames::Renames;
use super::{ANALYZER, Edit, Edits, JobPlan, Plan, Resolved, Text, identity};
use crate::api::{JobName, JobOutcome, JobStatus, Revision};
use crate::error::{Error, Result};
use crate::store::resolutions::{self, Encoded, LinksRow};
use crate::store::{Store, blob, jobs};

const LINKS_PER_PAGE: usize = 1000;
/// Of the jobs that are sent together, which are all in memory at once. One job stays below it.
const MAX_SIZE: usize = 4_000_000;

/// The linker as a projection of the log, and ahead of it by the plans not yet committed.
pub struct Planner {
    stored: StoredJobs,
    linker: Linker,
    renames: Arc<Renames>,
    undo: Vec<(Undo, Arc<Renames>)>,
}

/// The jobs at a revision, under those of the plans not yet committed.
struct StoredJobs {
    store: Store,
    runtime: Handle,
    revision: Revision,
    /// Each job's digest and text, or None if it is being retired.
    staged: HashMap<JobName, Option<(String, Arc<Job>)>>,
}

/// What is stored of a job that is in force.
struct Known {
    digest: String,
    is_stale: bool,
}

impl Planner {
    pub fn new(store: Store, runtime: Handle) -> Self {
        Self {
            stored: StoredJobs {
                store,
                runtime,
                revision: 0,
                staged: HashMap::new(),
            },
            linker: Linker::new(),
            renames: Arc::default(),
            undo: Vec::new(),
        }
    }

    pub fn revision(&self) -> Revision {
        self.stored.revision
    }

    /// The plans since the last commit are in the database, which ends at `revision`.
    pub fn committed(&mut self, revision: Revision) {
        self.undo.clear();
        self.stored.staged.clear();
        self.stored.revision = revision;
    }

    /// Takes back the plans since the last commit.
    pub fn roll_back(&mut self) {
        while let Some((undo, renames)) = self.undo.pop() {
            self.linker.undo(undo);
            self.renames = renames;
        }
        self.stored.staged.clear();
    }

    /// Drops a state that can't be trusted. The next plan loads it again.
    pub fn forget(&mut self) {
        *self = Self::new(self.stored.store.clone(), self.stored.runtime.clone());
    }

    pub fn catch_up(&mut self, revision: Revision) -> Result<()> {
        if revision > self.revision() {
            self.restore(revision).inspect_err(|_| self.forget())?;
        }
        Ok(())
    }

    fn restore(&mut self, revision: Revision) -> Result<()> {
        let (mut db, runtime) = (self.stored.store.read(), self.stored.runtime.clone());
        let since = self.revision();
        for job in runtime.block_on(resolutions::closed(&mut db, since, revision))? {
            self.restore_job(&job, &Links::default());
        }
        let mut after = (since, i64::MAX);
        loop {
            let page = resolutions::opened_after(&mut db, after, revision, LINKS_PER_PAGE);
            let page = runtime.block_on(page)?;
            let Some(last) = page.last() else { break };
            after = (last.valid_from, last.job_id);
            let links = in_parallel(&page, |row: &LinksRow| blob::decode::<Links>(&row.links))?;
            for (row, links) in page.iter().zip(links) {
                self.restore_job(&row.job, &links);
            }
        }
        self.stored.revision = revision;
        Ok(())
    }

    fn restore_job(&mut self, job: &JobName, links: &Links) {
        self.linker.restore(id_of(job), links);
        Renames::set(&mut self.renames, job, &links.alterations);
    }

    /// Plans a change that follows `revision` and the plans since the last commit.
    pub fn plan(&mut self, edits: &Edits, revision: Revision) -> Result<Plan> {
        self.catch_up(revision)?;
        let mut plan = Plan::default();
        let (updates, stale) = self.stage(edits, &mut plan)?;
        let load = |ids: &[JobId]| {
            self.stored
                .texts(&ids.iter().map(name_of).collect::<Vec<_>>())
        };
        let is_sent = edits.values().any(|edit| matches!(edit, Edit::Put(_)));
        let admit = |size| match is_sent && size > MAX_SIZE {
            true => Err(Error::TooLarge(format!(
                "the jobs of one request may have {MAX_SIZE} columns and edges"
            ))),
            false => Ok(()),
        };
        let Linked {
            mut resolutions,
            definitions,
            undo,
        } = self.linker.link(updates, load, admit)?;
        let renames_before = self.renames.clone();
        self.undo.push((undo, renames_before.clone()));

        resolutions.retain(|job| job.is_changed || stale.contains(&name_of(&job.id)));
        for (job, _) in edits
            .iter()
            .filter(|(_, edit)| matches!(edit, Edit::Retire))
        {
            Renames::set(&mut self.renames, job, &[]);
        }
        for Relinked { id, resolution, .. } in &resolutions {
            Renames::set(&mut self.renames, &name_of(id), &resolution.alterations);
        }
        let renames = &self.renames;
        for (job, resolved) in in_parallel(resolutions, |job| encode(job, renames))? {
            plan.jobs.entry(job).or_default().resolved = Some(resolved);
        }

        let mut definitions = BTreeMap::from_iter(definitions);
        for dataset in renames.differences(&renames_before) {
            let was = renames_before.published(dataset);
            plan.rebound.push(was.to_string());
            for name in [dataset, was] {
                definitions.insert(name.clone(), self.linker.shown_definition(name));
            }
        }
        renames.move_definitions(&mut definitions, |name| self.linker.shown_definition(name));
        plan.definitions = in_parallel(definitions, |(dataset, definition)| {
            identity::asset_row(&dataset, definition.as_ref())
        })?;
        plan.renames = renames.clone();
        Ok(plan)
    }

    /// Notes the edits that change something. Returns them for the linker, and those of them whose
    /// resolution must be stored anew even if it is the same.
    fn stage(
        &mut self,
        edits: &Edits,
        plan: &mut Plan,
    ) -> Result<(Vec<Update>, BTreeSet<JobName>)> {
        let known = self.stored.known(edits)?;
        let texts = in_parallel(edits, |(name, edit)| match edit {
            Edit::Put(job) => text_if_new(job, known.get(name)),
            _ => Ok(None),
        })?;
        let (mut updates, mut stale) = (Vec::new(), BTreeSet::new());
        for ((name, edit), text) in edits.iter().zip(texts) {
            let known = known.get(name);
            let is_stale = known.is_some_and(|known| known.is_stale);
            plan.outcomes.push(match (edit, text) {
                (Edit::Put(job), Some(text)) => {
                    updates.push(Update::Job(id_of(name), job.clone()));
                    let staged = Some((text.digest.clone(), job.clone()));
                    self.stored.staged.insert(name.clone(), staged);
                    plan.jobs.entry(name.clone()).or_default().text = Some(text);
                    stale.extend(is_stale.then(|| name.clone()));
                    known.map_or(JobOutcome::Created, |_| JobOutcome::Updated)
                }
                (Edit::Retire, _) if known.is_some() => {
                    updates.push(Update::Remove(id_of(name)));
                    self.stored.staged.insert(name.clone(), None);
                    plan.jobs.insert(name.clone(), JobPlan::default());
                    JobOutcome::Retired
                }
                (Edit::Reanalyze, _) if is_stale => {
                    let job = self.stored.texts(std::slice::from_ref(name))?.remove(0);
                    updates.push(Update::Job(id_of(name), job));
                    stale.insert(name.clone());
                    JobOutcome::Updated
                }
                _ => JobOutcome::Unchanged,
            });
        }
        Ok((updates, stale))
    }
}

impl StoredJobs {
    fn known(&self, edits: &Edits) -> Result<HashMap<JobName, Known>> {
        let names: Vec<_> = edits.keys().cloned().collect();
        let rows = self
            .runtime
            .block_on(jobs::by_name(&mut self.store.read(), &names))?;
        let mut known = HashMap::new();
        for row in rows.into_iter().filter(|row| row.status.is_some()) {
            let (digest, is_stale) = (row.digest, row.analyzer != ANALYZER);
            known.insert(row.job, Known { digest, is_stale });
        }
        for name in names {
            match self.staged.get(&name).cloned() {
                Some(Some((digest, _))) => known.insert(
                    name,
                    Known {
                        digest,
                        is_stale: false,
                    },
                ),
                Some(None) => known.remove(&name),
                None => None,
            };
        }
        Ok(known)
    }

    fn texts(&self, names: &[JobName]) -> Result<Vec<Arc<Job>>> {
        let mut db = self.store.read();
        let rows = self.runtime.block_on(jobs::by_name(&mut db, names))?;
        let ids: HashMap<_, _> = rows.into_iter().map(|row| (row.job, row.id)).collect();
        let wanted: Vec<_> = ids.values().copied().collect();
        let texts = self
            .runtime
            .block_on(jobs::texts(&mut db, &wanted, self.revision))?;
        let mut texts: HashMap<_, _> = texts.into_iter().map(|(id, _, job)| (id, job)).collect();
        let text = |name: &JobName| match self.staged.get(name) {
            Some(staged) => staged.as_ref().map(|(_, job)| job.clone()),
            None => texts.remove(ids.get(name)?).map(Arc::new),
        };
        let texts: Option<_> = names.iter().map(text).collect();
        texts.ok_or_else(|| Error::internal("the linker names a job that the database lacks"))
    }
}

fn text_if_new(job: &Job, known: Option<&Known>) -> Result<Option<Text>> {
    let json = serde_json::to_vec(job)?;
    let digest = hex::encode(&Sha256::digest(&json)[..16]);
    if known.is_some_and(|known| known.digest == digest) {
        return Ok(None);
    }
    Ok(Some(Text {
        names: crate::hooks::names_of(job),
        digest,
        fingerprint: job.version(),
        body: blob::compress(&json)?,
    }))
}

fn encode(
    Relinked { id, resolution, .. }: Relinked,
    renames: &Renames,
) -> Result<(JobName, Resolved)> {
    let resolved = Resolved {
        status: JobStatus::of(&resolution),
        encoded: Encoded::new(&resolution, &Links::of(&resolution))?,
        facts: Facts::of(&resolution, renames)?,
    };
    Ok((name_of(&id), resolved))
}

fn in_parallel<I: IntoParallelIterator + Send, T: Send>(
    items: I,
    work: impl Fn(I::Item) -> Result<T> + Send + Sync,
) -> Result<Vec<T>> {
    on_analysis_threads(|| items.into_par_iter().map(work).collect())
}

fn id_of(job: &JobName) -> JobId {
    JobId::new(&job.project, &job.name)
}

fn name_of(id: &JobId) -> JobName {
    let (project, name) = (id.project.to_string(), id.name.to_string());
    JobName { project, name }
}
