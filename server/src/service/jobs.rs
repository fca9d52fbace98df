//! Submitting, retiring and showing jobs.

use std::collections::HashSet;
use std::sync::Arc;

use catchment_jobs::{Coverage, Job, JobText, Settings, Task, on_analysis_threads, read_job};
use catchment_model::Step;
use rayon::prelude::*;
use tokio::task::spawn_blocking;

use super::catalog::{ANALYZER, Edit, Edits};
use super::write::Change;
use super::{MAX_PAGE, Service, accounts, check_name, end_page, page_size};
use crate::api::*;
use crate::error::{Error, Result};
use crate::store::jobs::{self, JobRow, VersionRow};
use crate::store::uses::{self, Access};
use crate::store::{assets, log, resolutions};

const MAX_BATCH: usize = 10_000;
/// Each may leave a step or a diagnostic, which takes far more room than its text.
const MAX_STATEMENTS: usize = 500_000;
/// How many jobs are held in memory while going through all of them.
pub(super) const JOBS_AT_ONCE: usize = 200;

impl Service {
    pub async fn submit_job(
        &self,
        caller: &Account,
        submission: JobSubmission,
    ) -> Result<JobReceipt> {
        let project = submission.project.as_deref().unwrap_or(DEFAULT_PROJECT);
        let name = job_name(project, &submission.name)?;
        let job = spawn_blocking(|| read(submission)).await??;
        let edits = Edits::from([(name.clone(), Edit::Put(Arc::new(job)))]);
        let receipt = self.write(caller, Change::Jobs(edits)).await?;
        let (_, page) = self.job_at(name, receipt.revision).await?;
        Ok(JobReceipt {
            revision: receipt.revision,
            job: page.summary.job,
            outcome: receipt.outcomes[0],
            version: page.summary.version,
            status: page.summary.status,
            reads: page.reads,
            writes: page.writes,
            diagnostics: page.diagnostics,
        })
    }

    pub async fn submit_batch(&self, caller: &Account, batch: JobBatch) -> Result<BatchReceipt> {
        if batch.jobs.len() + batch.retire.len() > MAX_BATCH {
            return Err(Error::TooLarge(format!(
                "a batch holds at most {MAX_BATCH} jobs"
            )));
        }
        let edits = spawn_blocking(|| catchment_jobs::in_bulk(|| edits_of(batch))).await??;
        let receipt = self.write(caller, Change::Jobs(edits)).await?;
        Ok(BatchReceipt {
            revision: receipt.revision,
            created: receipt.count(JobOutcome::Created),
            updated: receipt.count(JobOutcome::Updated),
            unchanged: receipt.count(JobOutcome::Unchanged),
            retired: receipt.count(JobOutcome::Retired),
        })
    }

    pub async fn retire_job(&self, caller: &Account, job: JobName) -> Result<Written> {
        let edits = Edits::from([(job.clone(), Edit::Retire)]);
        let receipt = self.write(caller, Change::Jobs(edits)).await?;
        match receipt.outcomes[0] {
            JobOutcome::Retired => Ok(receipt.into()),
            _ => Err(no_job(&job)),
        }
    }

    pub async fn jobs(&self, query: JobListQuery) -> Result<JobList> {
        let size = page_size(query.limit)?;
        let after = query.after.as_deref().map(str::parse).transpose();
        let after = after.map_err(|_| Error::Invalid("after takes the `next` of a page".into()))?;
        let (mut db, project) = (self.store.read(), query.project.as_deref());
        let part = query.q.as_deref().unwrap_or_default().trim();
        let mut rows = jobs::list(&mut db, project, query.status, part, after, size + 1).await?;
        let summary = |row: JobRow| {
            Ok(JobSummary {
                job: row.job,
                version: row.version,
                status: row.status.unwrap_or_default().try_into()?,
            })
        };
        Ok(JobList {
            next: end_page(&mut rows, size).map(|last| last.id.to_string()),
            jobs: rows.into_iter().map(summary).collect::<Result<_>>()?,
        })
    }

    pub async fn job(&self, job: JobName, query: JobQuery) -> Result<JobPage> {
        let revision = self.revision_as_of(query.as_of.as_deref()).await?;
        let (id, mut page) = self.job_at(job, revision).await?;
        let versions = jobs::versions(&mut self.store.read(), id, MAX_PAGE as usize).await?;
        page.versions = versions.into_iter().map(version).collect::<Result<_>>()?;
        Ok(page)
    }

    /// A job's id, and its page without the list of versions.
    async fn job_at(&self, job: JobName, revision: Revision) -> Result<(i64, JobPage)> {
        let mut db = self.store.read();
        let row = jobs::by_name(&mut db, std::slice::from_ref(&job))
            .await?
            .pop();
        let id = row.ok_or_else(|| no_job(&job))?.id;
        let text = jobs::texts(&mut db, &[id], revision).await?.pop();
        let resolution = resolutions::of_jobs(&mut db, &[id], revision).await?.pop();
        let ((_, version, text), (_, resolution)) =
            text.zip(resolution).ok_or_else(|| no_job(&job))?;
        let uses = uses::of_job(&mut db, id, revision).await?;
        let files = text.files.into_iter().map(|file| JobFile {
            name: file.path.to_string(),
            text: file.text.to_string(),
        });
        let status = JobStatus::of(&resolution);
        let page = JobPage {
            summary: JobSummary {
                job,
                version,
                status,
            },
            files: files.collect(),
            versions: Vec::new(),
            steps: resolution.steps.into_iter().map(step).collect(),
            defines: uses::names(&uses, Access::Defines),
            reads: uses::names(&uses, Access::Reads),
            writes: uses::names(&uses, Access::Writes),
            diagnostics: resolution.diagnostics,
        };
        Ok((id, page))
    }

    /// It ends a load, so it also waits until the caller's jobs can be searched.
    pub async fn coverage(&self, caller: &Account, query: CoverageQuery) -> Result<Coverage> {
        self.indexer.wait_for(caller).await?;
        let (mut db, project) = (self.store.read(), query.project.as_deref());
        let revision = self.projections.revision();
        let undefined: HashSet<_> = assets::undefined_names(&mut db)
            .await?
            .into_iter()
            .collect();
        let mut coverage = Coverage::default();
        for ids in uses::jobs_with_gaps(&mut db, project)
            .await?
            .chunks(JOBS_AT_ONCE)
        {
            for (_, resolution) in resolutions::of_jobs(&mut db, ids, revision).await? {
                coverage.add(&resolution, |table| !undefined.contains(&table.to_string()));
            }
        }
        let counts = jobs::counts(&mut db, project).await?.into_iter();
        let complete = counts.filter(|jobs| jobs.status == JobStatus::Complete);
        coverage.complete = complete.map(|jobs| jobs.count as usize).sum();
        Ok(coverage)
    }

    /// After an upgrade, gives every job the lineage that this version's analyser finds.
    pub(super) async fn reanalyze_old_jobs(self) {
        let reanalyze = async {
            let old = jobs::not_resolved_by(&mut self.store.read(), ANALYZER).await?;
            for jobs in old.chunks(JOBS_AT_ONCE) {
                let edits = jobs.iter().map(|job| (job.clone(), Edit::Reanalyze));
                self.write(&accounts::system(), Change::Jobs(edits.collect()))
                    .await?;
            }
            Ok::<_, Error>(())
        };
        if let Err(error) = reanalyze.await {
            tracing::error!(%error, "cannot analyse the jobs of an earlier version again");
        }
    }
}

fn job_name(project: &str, name: &str) -> Result<JobName> {
    check_name("a project", project)?;
    check_name("a job", name)?;
    let (project, name) = (project.into(), name.into());
    Ok(JobName { project, name })
}

fn no_job(JobName { project, name }: &JobName) -> Error {
    Error::NotFound(format!("there is no job {name} in the project {project}"))
}

pub(super) fn read(submission: JobSubmission) -> Result<Job> {
    let text = match (&submission.sql, &submission.script) {
        (Some(sql), None) => JobText::Sql(sql),
        (None, Some(script)) => JobText::Shell(script),
        _ => return Err(Error::Invalid("a job has either `sql` or `script`".into())),
    };
    let dialect = submission.dialect.as_deref().map(str::parse).transpose();
    let mut settings = Settings::default();
    settings.dialect = dialect.map_err(|error| Error::Invalid(format!("{error}")))?;
    settings.default_schema = submission.default_schema;
    settings.forced_variables = submission.variables;
    let job = read_job(&submission.name, text, &settings);
    check_statements(std::slice::from_ref(&job))?;
    Ok(job)
}

fn check_statements(jobs: &[Job]) -> Result<()> {
    let semicolons = |task: &Task| match task {
        Task::Sql(script) => script.text.bytes().filter(|&byte| byte == b';').count(),
        _ => 0,
    };
    let tasks = jobs.iter().flat_map(|job| &job.tasks);
    if tasks.map(semicolons).sum::<usize>() > MAX_STATEMENTS {
        let rule = format!("the SQL of one request may hold {MAX_STATEMENTS} semicolons");
        return Err(Error::TooLarge(rule));
    }
    Ok(())
}

fn edits_of(mut batch: JobBatch) -> Result<Edits> {
    check_statements(&batch.jobs)?;
    // A client is not trusted to have done this.
    on_analysis_threads(|| batch.jobs.par_iter_mut().for_each(Job::remove_secrets));
    let put = batch
        .jobs
        .into_iter()
        .map(|job| (job.name.clone(), Edit::Put(Arc::new(job))));
    let retire = batch.retire.into_iter().map(|name| (name, Edit::Retire));
    let mut edits = Edits::new();
    for (name, edit) in put.chain(retire) {
        if edits
            .insert(job_name(&batch.project, &name)?, edit)
            .is_some()
        {
            return Err(Error::Invalid(format!(
                "the batch names the job {name} twice"
            )));
        }
    }
    Ok(edits)
}

fn version(row: VersionRow) -> Result<JobVersion> {
    Ok(JobVersion {
        version: row.version,
        revision: row.revision,
        time: log::timestamp(row.time)?,
        actor: row.actor,
    })
}

fn step(step: Step) -> JobStep {
    JobStep {
        kind: step.kind,
        place: step.place,
        reads: step
            .reads
            .iter()
            .map(|read| read.dataset.to_string())
            .collect(),
        writes: step
            .writes
            .iter()
            .map(|write| write.dataset.to_string())
            .collect(),
        complete: step.is_complete,
    }
}
