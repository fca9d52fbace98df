//! Reading a source's live catalog. Each of its tables is a job that defines that table.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use catchment_jobs::{Job, SourceFile, Task};
use catchment_model::{Dataset, Definition};
use catchment_sql::Dialect;
use jiff::Timestamp;

use super::Service;
use super::catalog::{Edit, Edits};
use super::reports::AT_ONCE;
use super::write::Change;
use crate::api::*;
use crate::connectors::{CatalogTable, Scope, Secret, Snapshot, View, read_catalog};
use crate::error::{Error, Result};
use crate::hooks::{Aliases, script_of};
use crate::store::{jobs, sources};

/// A sync that dies with its process frees its source after this long.
const CLAIM: Duration = Duration::from_secs(60);
const UNREADABLE_SHOWN: usize = 100;

impl Service {
    pub async fn sync_source(&self, caller: &Account, name: String) -> Result<SyncResult> {
        let source = self.source(&name).await?;
        if source.settings.url.is_none() {
            return Err(Error::Invalid(format!("the source {name} has no url")));
        }
        self.claim_sync(&name, i64::MAX).await?;
        // In a task of its own, a caller that hangs up can't stop it halfway.
        let result = tokio::spawn(self.clone().sync(caller.clone(), source)).await??;
        match result.error {
            Some(error) => Err(Error::Unavailable(error)),
            None => Ok(result),
        }
    }

    pub(super) async fn forget_catalog(&self, caller: &Account, source: &str) -> Result<()> {
        self.claim_sync(source, i64::MAX).await?;
        self.remove(caller, source, self.synced_tables(source).await?)
            .await
    }

    /// Fails if a sync is under way on any replica, or one began after `due`.
    pub(super) async fn claim_sync(&self, source: &str, due: i64) -> Result<()> {
        let (mut db, now) = (self.store.begin().await?, Timestamp::now().as_microsecond());
        if !sources::claim(&mut db, source, now, due, end_of_claim()).await? {
            return Err(Error::Conflict(format!(
                "the source {source} is being read now"
            )));
        }
        db.commit().await
    }

    /// Syncs a source that has been claimed, and frees it.
    pub(super) async fn sync(self, caller: Account, source: Source) -> Result<SyncResult> {
        let mut result = SyncResult::default();
        let done = tokio::select! {
            done = self.read_and_store(&caller, &source, &mut result) => done,
            () = self.keep_claim(&source.name) => Ok(()),
        };
        result.ended_at = Timestamp::now();
        result.error = done.err().map(|error| format!("{error:#}"));
        if let Some(error) = &result.error {
            tracing::warn!(source = source.name, error, "cannot sync");
        }
        let mut db = self.store.begin().await?;
        sources::release(&mut db, &source.name, &result).await?;
        db.commit().await?;
        Ok(result)
    }

    /// Never returns.
    async fn keep_claim(&self, source: &str) {
        loop {
            tokio::time::sleep(CLAIM / 3).await;
            let extended = async {
                let mut db = self.store.begin().await?;
                sources::extend_claim(&mut db, source, end_of_claim()).await?;
                db.commit().await
            };
            if let Err(error) = extended.await {
                tracing::warn!(source, %error, "cannot keep the claim on a source");
            }
        }
    }

    async fn read_and_store(
        &self,
        caller: &Account,
        source: &Source,
        result: &mut SyncResult,
    ) -> anyhow::Result<()> {
        let Snapshot {
            mut tables,
            unreadable,
        } = read(source).await?;
        // Names that differ only in letter case are one name here.
        tables.sort_by(|a, b| a.definition.dataset.cmp(&b.definition.dataset));
        tables.dedup_by(|a, b| a.definition.dataset == b.definition.dataset);

        let mut gone = self.synced_tables(&source.name).await?;
        anyhow::ensure!(
            gone.is_empty() || !tables.is_empty(),
            "the catalog shows no tables, so none is removed: check `schemas` and the user's rights"
        );
        for table in tables
            .iter()
            .map(|table| &table.definition.dataset)
            .chain(&unreadable)
        {
            gone.remove(&job_name(table));
        }
        result.unreadable = unreadable
            .iter()
            .take(UNREADABLE_SHOWN)
            .map(Dataset::to_string)
            .collect();

        let aliases = self.aliases().await?;
        // Views come last, so that each is analysed once.
        tables.sort_by_key(|table| table.definition.is_view);
        for tables in tables.chunks(AT_ONCE) {
            let receipt = self
                .write(
                    caller,
                    Change::Jobs(tables.iter().map(|table| edit(table, &aliases)).collect()),
                )
                .await?;
            result.created += receipt.count(JobOutcome::Created);
            result.updated += receipt.count(JobOutcome::Updated);
            result.unchanged += receipt.count(JobOutcome::Unchanged);
            let mut db = self.store.begin().await?;
            sources::put_statistics(&mut db, &source.name, tables).await?;
            db.commit().await?;
        }
        let removed = gone.len() as u32;
        self.remove(caller, &source.name, gone).await?;
        result.removed = removed;
        Ok(())
    }

    async fn synced_tables(&self, source: &str) -> Result<BTreeSet<JobName>> {
        let (project, all) = (project(source), i64::MAX as usize);
        let rows = jobs::list(&mut self.store.read(), Some(&project), None, "", None, all).await?;
        Ok(rows.into_iter().map(|row| row.job).collect())
    }

    /// All of them, or none.
    async fn remove(
        &self,
        caller: &Account,
        source: &str,
        tables: BTreeSet<JobName>,
    ) -> Result<()> {
        let asset = |job: &JobName| Dataset::table(source, "", &job.name).to_string();
        let assets: Vec<_> = tables.iter().map(asset).collect();
        let edits: Edits = tables.into_iter().map(|job| (job, Edit::Retire)).collect();
        self.write(caller, Change::Jobs(edits)).await?;
        let mut db = self.store.begin().await?;
        sources::delete_statistics(&mut db, &assets).await?;
        db.commit().await
    }
}

fn end_of_claim() -> i64 {
    Timestamp::now().as_microsecond() + CLAIM.as_micros() as i64
}

async fn read(Source { name, settings, .. }: &Source) -> anyhow::Result<Snapshot> {
    let address = settings.url.as_deref().unwrap_or_default().parse()?;
    let secret = settings.secret.as_deref().map(Secret::read).transpose()?;
    let scope = Scope {
        source: name.clone(),
        schemas: settings.schemas.clone(),
    };
    read_catalog(address, secret, scope).await
}

fn project(source: &str) -> String {
    format!("catalog:{source}")
}

fn job_name(table: &Dataset) -> JobName {
    JobName {
        project: project(&table.source),
        name: format!("{}.{}", table.schema, table.name),
    }
}

fn edit(table: &CatalogTable, aliases: &Aliases) -> (JobName, Edit) {
    let (definition, name) = (&table.definition, job_name(&table.definition.dataset));
    let mut job = Job {
        name: name.name.clone(),
        tasks: vec![Task::Define(definition.clone())],
        ..Job::default()
    };
    if let Some(view) = &table.view {
        let file = SourceFile::new(&*name.name, &create_view(definition, view));
        let mut script = script_of(
            &file,
            view.dialect,
            &definition.dataset.source,
            &view.default_schema,
        );
        if view.dialect == Dialect::Trino {
            script.catalogs = aliases.catalogs("trino", &view.query);
            script
                .catalogs
                .retain(|(catalog, _)| *catalog != view.catalog);
        }
        job.tasks.push(Task::Sql(script));
        job.files.push(file);
    }
    job.remove_secrets();
    (name, Edit::Put(Arc::new(job)))
}

fn create_view(definition: &Definition, view: &View) -> String {
    let quote = match view.dialect {
        Dialect::Postgres | Dialect::Trino => "\"",
        _ => "`",
    };
    let quoted = |name: &str| format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2)));
    let columns = Vec::from_iter(definition.columns.iter().map(|c| quoted(&c.name))).join(", ");
    let (schema, name) = (
        quoted(&definition.dataset.schema),
        quoted(&definition.dataset.name),
    );
    format!("CREATE VIEW {schema}.{name} ({columns}) AS\n{}", view.query)
}
