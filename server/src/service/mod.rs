//! The use cases. Each module adds its own methods to [`Service`].
//!
//! A read takes a revision and asks the store, the graph or the index. A write makes a [`Change`]
//! and hands it to [`Service::write`].

mod access;
mod accounts;
mod assets;
mod atlas;
mod audit;
mod auth;
mod basic;
mod catalog;
mod details;
mod differences;
pub mod governance;
mod history;
mod indexer;
mod insight;
mod intake;
mod jobs;
mod lineage;
mod permission;
mod projections;
mod quality;
mod replica;
mod reports;
mod runs;
mod schedule;
mod search;
mod sources;
mod summary;
mod sync;
mod url_tokens;
mod usage;
mod write;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::api::Account;
use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::log::{self, Topic};
pub use access::{AccessEdit, AccessSettings, Rulebook, Saving, Sight};
pub use accounts::ADMIN;
pub use atlas::ImportProgress;
pub use permission::Permission;
use write::{Change, Receipt};

/// The most items on a page.
const MAX_PAGE: u32 = 1000;

/// Cheap to clone.
#[derive(Clone)]
pub struct Service(Arc<Parts>);

pub struct Parts {
    store: Store,
    projections: Arc<projections::Projections>,
    indexer: Arc<indexer::Indexer>,
    writer: write::Writer,
    auth: auth::Auth,
    passwords: basic::Remembered,
    access: access::Parts,
    quality: quality::State,
    atlas: atlas::State,
    summary: summary::Cache,
    findings: insight::Findings,
    intake: intake::Intake,
    aliases: sources::AliasCache,
    settled: reports::Settled,
    popularity: usage::Popularity,
    details: details::Details,
    snapshots: governance::Snapshots,
    facets: governance::FacetCache,
    is_announced: AtomicBool,
}

impl Deref for Service {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Service {
    /// Opens the database, loads the graph, and starts the writer and the indexer.
    pub async fn start(folder: &Path, database: Option<&str>) -> anyhow::Result<Self> {
        let store = Store::open(folder, database).await?;
        let identity = log::identity(&mut store.read()).await?;
        let projections = projections::Projections::start(store.clone()).await?;
        // An index is only of use with the database that it was made from.
        let index_folder = folder.join("search").join(&identity.instance);
        let (intake, reports) = intake::Intake::new();
        let service = Self(Arc::new(Parts {
            indexer: indexer::Indexer::start(&index_folder, store.clone(), &projections)?,
            writer: write::Writer::start(store.clone(), projections.clone())?,
            auth: auth::Auth::new(&identity.session_key)?,
            passwords: basic::Remembered::default(),
            access: access::Parts::default(),
            quality: quality::State::default(),
            atlas: atlas::State::new(&identity.instance),
            summary: summary::Cache::default(),
            findings: insight::Findings::default(),
            intake,
            aliases: sources::AliasCache::default(),
            settled: reports::Settled::default(),
            popularity: usage::Popularity::default(),
            details: details::Details::default(),
            snapshots: governance::Snapshots::default(),
            facets: governance::FacetCache::default(),
            is_announced: AtomicBool::new(false),
            store,
            projections,
        }));
        tokio::spawn(service.clone().keep_flushing_decisions());
        tokio::spawn(service.clone().reanalyze_old_jobs());
        tokio::spawn(service.clone().look_after_quality());
        tokio::spawn(service.clone().run_schedule());
        tokio::spawn(service.clone().run_intake(reports));
        tokio::spawn(service.clone().follow_usage());
        Ok(service)
    }

    /// Lets [`Self::check_ready`] succeed.
    pub fn announce(&self) {
        self.is_announced.store(true, Ordering::Release);
    }

    pub async fn check_ready(&self) -> Result<()> {
        if !self.is_announced.load(Ordering::Acquire) {
            return Err(Error::Unavailable("the server is starting".into()));
        }
        // Anybody may ask, so the cause is left to the log.
        let followed = self.projections.confirm().await;
        followed.map_err(|_| Error::Unavailable("the database does not answer".into()))?;
        self.indexer.check_ready()
    }

    pub async fn close(&self) {
        if let Err(error) = self.flush_decisions().await {
            tracing::error!(%error, "cannot write the last decisions");
        }
        self.store.close().await;
    }

    /// The only way to make a revision; usage, observations and quality results are stored apart.
    /// When it returns, the change is on disk with its audit events, and the caller's next read sees it.
    async fn write(&self, caller: &Account, change: Change) -> Result<Receipt> {
        change.permission().require(caller)?;
        if let Change::Jobs(edits) = &change {
            self.refuse_hidden_tables(caller, edits).await?;
        }
        let is_searched = change.topic() == Topic::Catalog;
        let receipt = self.writer.submit(caller.name.clone(), change).await?;
        if is_searched {
            self.indexer.note_write(caller, receipt.revision);
        }
        Ok(receipt)
    }
}

/// A number from a query, which must lie between 1 and `most`.
fn bounded(name: &str, given: Option<u32>, otherwise: u32, most: u32) -> Result<usize> {
    match given.unwrap_or(otherwise) {
        number if (1..=most).contains(&number) => Ok(number as usize),
        _ => Err(Error::Invalid(format!("{name} must be from 1 to {most}"))),
    }
}

fn page_size(limit: Option<u32>) -> Result<usize> {
    bounded("limit", limit, 100, MAX_PAGE)
}

/// Cuts rows that were fetched with one to spare down to a page. Returns its last if more follow.
fn end_page<T>(rows: &mut Vec<T>, size: usize) -> Option<&T> {
    let has_more = rows.len() > size;
    rows.truncate(size);
    rows.last().filter(|_| has_more)
}

/// Refuses a name that could not be shown or stored.
fn check_name(what: &str, name: &str) -> Result<()> {
    const MAX_BYTES: usize = 1024;
    if name.trim().is_empty() || name.len() > MAX_BYTES || name.contains('\0') {
        let start: String = name.chars().take(60).collect();
        return Err(Error::Invalid(format!(
            "the name of {what} must have 1 to {MAX_BYTES} bytes and no NUL, unlike {start:?}"
        )));
    }
    Ok(())
}
