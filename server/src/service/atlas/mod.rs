//! Atlas's API, hook messages and exports. The adapter works each call out on a [`View`], and what
//! that changes is written as one revision.

mod change;
mod messages;
mod sieve;
mod source;

use std::sync::Arc;

use catchment_atlas::{Archive, Code, Need, Reply, Report, Request, TagType, Types, View};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;

use super::write::Change;
use super::{Permission, Service};
use crate::api::{Account, Revision};
use crate::error::Error;
use crate::store::atlas;
pub use change::AtlasChange;

/// With the revision of the stored types, and the tags, that they were built from.
type BuiltTypes = (Revision, Vec<TagType>, Arc<Types>);

type Result<T> = catchment_atlas::Result<T>;

/// The project of the jobs that stand for reported entities.
const PROJECT: &str = "atlas-entities";
/// How often a write is worked out, if other replicas keep coming first.
const ATTEMPTS: usize = 8;

pub struct State {
    instance: u32,
    types: Mutex<Option<BuiltTypes>>,
    /// Each write is worked out from what the one before has left.
    writing: tokio::sync::Mutex<()>,
    import: Mutex<ImportProgress>,
}

/// Of this replica's latest import.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportProgress {
    /// `reading` counts files; `matching` and `writing` have a total of entities; then it is empty.
    pub phase: String,
    pub done: usize,
    pub total: usize,
}

impl State {
    pub fn new(instance: &str) -> Self {
        Self {
            instance: instance
                .get(..8)
                .and_then(|hex| u32::from_str_radix(hex, 16).ok())
                .unwrap_or(0),
            types: Mutex::default(),
            writing: tokio::sync::Mutex::default(),
            import: Mutex::default(),
        }
    }

    fn set_progress(&self, phase: &str, done: usize, total: usize) {
        *self.import.lock() = ImportProgress {
            phase: phase.into(),
            done,
            total,
        };
    }
}

impl From<Need> for Permission {
    fn from(need: Need) -> Self {
        match need {
            Need::Read | Need::Save => Self::Read,
            Need::Report => Self::Report,
            Need::Edit => Self::Edit,
            Need::Audit => Self::Audit,
            Need::Administer => Self::Administer,
        }
    }
}

impl From<Error> for catchment_atlas::Error {
    fn from(error: Error) -> Self {
        let code = match &error {
            Error::Invalid(_) => Code::BAD_REQUEST,
            Error::Unauthenticated(_) => Code::UNAUTHENTICATED,
            Error::Forbidden(_) => Code::FORBIDDEN,
            Error::NotFound(_) => Code::NOT_FOUND,
            Error::Conflict(_) => Code::CONFLICT,
            Error::TooLarge(_) => Code::TOO_LARGE,
            Error::TooManyRequests(_) => Code::TOO_MANY_REQUESTS,
            Error::Unavailable(_) => Code::UNAVAILABLE,
            Error::Internal(_) => Code::INTERNAL,
        };
        code.because(error)
    }
}

impl Service {
    pub async fn atlas_call(&self, caller: &Account, request: Request) -> Result<Reply> {
        self.in_view(caller, request.need(), move |view| view.answer(&request))
            .await
    }

    /// Imports all of a ZIP in one revision, or nothing.
    pub async fn atlas_import(
        &self,
        caller: &Account,
        zip: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Report> {
        let service = self.clone();
        let import = move |view: &mut View| {
            let state = &service.atlas;
            let archive = Archive::read(zip.as_ref(), |done, total| {
                state.set_progress("reading", done, total)
            })?;
            let total = archive.entity_count();
            state.set_progress("matching", 0, total);
            view.import(archive)
                .inspect(|_| state.set_progress("writing", 0, total))
        };
        let report = self.in_view(caller, Need::Edit, import).await;
        self.atlas.set_progress("", 0, 0);
        report
    }

    pub fn atlas_import_progress(&self) -> ImportProgress {
        self.atlas.import.lock().clone()
    }

    async fn in_view<T: Send + 'static>(
        &self,
        caller: &Account,
        need: Need,
        work: impl Fn(&mut View) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let permission = Permission::from(need);
        permission.require(caller)?;
        let _alone = if need.is_write() {
            Some(self.atlas.writing.lock().await)
        } else {
            None
        };
        let work = Arc::new(work);
        for _ in 0..ATTEMPTS {
            let head = atlas::head(&mut self.store.read()).await?;
            // The adapter's rows are read as they are now, so our own model must not lag them.
            if self.projections.revision() < head.revision {
                self.projections.catch_up().await?;
            }
            let types = self.atlas_types(head.types_revision).await?;
            let source = source::Catalog {
                service: self.clone(),
                sight: self.sight(caller).await?,
                runtime: Handle::current(),
                revision: self.projections.revision(),
                clusters: Default::default(),
            };
            let (work, user) = (work.clone(), caller.name.clone());
            let worked = spawn_blocking(move || {
                let mut view = View::new(&source, types, &user, Timestamp::now().as_millisecond());
                let answer = work(&mut view)?;
                let changes = Some(view.finish()?).filter(|changes| !changes.is_empty());
                let change = changes.map(|changes| {
                    AtlasChange::new(changes, permission, head, &source.service.governance())
                });
                Result::Ok((answer, change))
            });
            let (answer, change) = worked.await.map_err(Error::from)??;
            let Some(change) = change else {
                return Ok(answer);
            };
            match self.write(caller, Change::Atlas(Box::new(change))).await {
                Err(Error::Conflict(cause)) if cause == change::OVERTAKEN => {}
                written => return Ok(written.map(|_| answer)?),
            }
        }
        Err(Code::UNAVAILABLE.because(change::OVERTAKEN))
    }

    async fn atlas_types(&self, revision: Revision) -> Result<Arc<Types>> {
        let tags = Vec::from_iter(self.governance().known_tags().map(|tag| {
            TagType {
                name: tag.name.clone(),
                description: tag.definition.description.clone(),
                parents: tag.definition.parents.iter().map(Into::into).collect(),
                attributes: tag
                    .definition
                    .attributes
                    .iter()
                    .map(|one| one.name.clone())
                    .collect(),
            }
        }));
        if let Some(built) = self
            .atlas
            .types
            .lock()
            .as_ref()
            .filter(|built| built.0 == revision && built.1 == tags)
        {
            return Ok(built.2.clone());
        }
        let types = Arc::new(Types::new(
            atlas::types(&mut self.store.read()).await?,
            &tags,
        )?);
        *self.atlas.types.lock() = Some((revision, tags, types.clone()));
        Ok(types)
    }
}
