//! Resolving SQL against the stored catalog, on the threads that are meant for analysis.

use std::sync::Arc;

use catchment_jobs::on_analysis_threads;
use catchment_model::{Catalog, Dataset, Definition, SourceMap};
use catchment_sql::{Accesses, Dialect, Script};
use parking_lot::Mutex;
use tokio::runtime::Handle;

use crate::api::Revision;
use crate::error::{Error, Result};
use crate::hooks::Aliases;
use crate::service::Service;
use crate::store::{assets, jobs};

/// How a statement is read.
#[derive(Clone)]
pub struct Session {
    pub dialect: Dialect,
    /// Its source and default schema.
    pub schema: Dataset,
    pub revision: Revision,
}

/// The catalog at one revision, read as the analyser asks for it.
pub struct Resolver {
    service: Service,
    runtime: Handle,
    aliases: Aliases,
    pub session: Session,
    failure: Mutex<Option<Error>>,
}

impl Service {
    /// Fails if the database did, whatever `work` made of that.
    pub(super) async fn with_resolver<T: Send + 'static>(
        &self,
        session: &Session,
        work: impl FnOnce(&Resolver) -> T + Send + 'static,
    ) -> Result<T> {
        let resolver = Resolver {
            service: self.clone(),
            runtime: Handle::current(),
            aliases: self.aliases().await?,
            session: session.clone(),
            failure: Mutex::default(),
        };
        let run = move || {
            let outcome = on_analysis_threads(|| work(&resolver));
            resolver.failure.into_inner().map_or(Ok(outcome), Err)
        };
        tokio::task::spawn_blocking(run).await?
    }

    /// None unless it is known for sure.
    pub(super) async fn definition(
        &self,
        name: &str,
        revision: Revision,
    ) -> Result<Option<Definition>> {
        let found = assets::by_name(&mut self.store.read(), &[name.to_owned()], revision)
            .await?
            .pop();
        found
            .filter(|asset| asset.is_defined)
            .map_or(Ok(None), |asset| asset.definition())
    }
}

impl Resolver {
    pub fn accesses(&self, sql: &str) -> Accesses {
        let (
            Session {
                dialect, schema, ..
            },
            map,
        ) = (&self.session, SourceMap::of_file(&"statement".into(), sql));
        let script = Script {
            source: &schema.source,
            default_schema: &schema.schema,
            catalogs: &self.aliases.catalogs("trino", sql),
            ..Script::new(sql, &map, *dialect)
        };
        catchment_sql::accesses(&script, self)
    }

    /// A view's query, from one of these jobs, if it is in a dialect and source that fit the session.
    pub fn view_query(&self, view: &Definition, job_ids: &[i64]) -> Option<String> {
        let Session {
            dialect,
            schema,
            revision,
        } = &self.session;
        let texts = self.read(jobs::texts(
            &mut self.service.store.read(),
            job_ids,
            *revision,
        ));
        let (query, written_in) = texts
            .iter()
            .find_map(|(.., job)| catchment_jobs::view_query(job, self, view))?;
        let fits =
            written_in == *dialect || (written_in, *dialect) == (Dialect::Hive, Dialect::Spark);
        (fits && view.dataset.source == schema.source).then_some(query)
    }

    fn read<T: Default>(&self, reading: impl Future<Output = Result<T>>) -> T {
        self.runtime.block_on(reading).unwrap_or_else(|error| {
            *self.failure.lock() = Some(error);
            T::default()
        })
    }
}

impl Catalog for Resolver {
    fn definition(&self, table: &Dataset) -> Option<Arc<Definition>> {
        self.read(
            self.service
                .definition(&table.to_string(), self.session.revision),
        )
        .map(Arc::new)
    }

    fn tables_at(&self, path: &Dataset) -> Vec<Arc<Definition>> {
        let there = self.read(self.service.tables_at(&path.name));
        there
            .iter()
            .filter_map(|table| self.definition(table))
            .collect()
    }
}
