//! What is kept in memory, and follows the log: after each commit here, and a few times a second
//! for the commits of other replicas. A new projection is a field, and an arm in `follow`.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use catchment_graph::{FlowId, Graph};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use tokio::sync::watch;
use tokio::time::timeout;

use super::access::Rulebook;
use super::auth::Accounts;
use super::governance::{self, Governance};
use crate::api::Revision;
use crate::error::{Error, Result};
use crate::store::log::{self, Topic};
use crate::store::{Store, flows};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// What was heard longer ago than this may lack a revoked token, and is not trusted.
const MAX_SILENCE: Duration = Duration::from_secs(2);
/// A database behind a broken network gives no error, and is given up after this.
const MAX_WAIT: Duration = Duration::from_secs(10);
const FLOWS_PER_PAGE: usize = 2000;

pub struct Projections {
    store: Store,
    graph: RwLock<Topology>,
    governance: RwLock<Governance>,
    accounts: RwLock<Arc<Accounts>>,
    rulebook: RwLock<Arc<Rulebook>>,
    progress: watch::Sender<Progress>,
    last_heard: Mutex<Instant>,
    /// Held while following. It is true once the database was seen to go back.
    following: tokio::sync::Mutex<bool>,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub revision: Revision,
    /// The last revision that changed the catalog.
    pub catalog: Revision,
}

/// The graph as it was from `revision` until now.
#[derive(Default)]
pub struct Topology {
    pub graph: Graph,
    pub revision: Revision,
    last_flow: FlowId,
}

impl Projections {
    pub async fn start(store: Store) -> Result<Arc<Self>> {
        let projections = Arc::new(Self {
            store,
            graph: RwLock::default(),
            governance: RwLock::default(),
            accounts: RwLock::default(),
            rulebook: RwLock::default(),
            progress: watch::Sender::default(),
            last_heard: Mutex::new(Instant::now()),
            following: tokio::sync::Mutex::default(),
        });
        projections.follow().await?;
        tokio::spawn(poll(Arc::downgrade(&projections)));
        Ok(projections)
    }

    /// The revision that reads see.
    pub fn revision(&self) -> Revision {
        self.progress().revision
    }

    pub fn progress(&self) -> Progress {
        *self.progress.borrow()
    }

    pub fn subscribe(&self) -> watch::Receiver<Progress> {
        self.progress.subscribe()
    }

    pub fn topology(&self) -> RwLockReadGuard<'_, Topology> {
        self.graph.read()
    }

    pub fn governance(&self) -> RwLockReadGuard<'_, Governance> {
        self.governance.read()
    }

    pub fn rulebook(&self) -> Arc<Rulebook> {
        self.rulebook.read().clone()
    }

    /// Fails if the database has not been heard from for a while.
    pub async fn accounts(self: &Arc<Self>) -> Result<Arc<Accounts>> {
        if self.silence() > MAX_SILENCE {
            self.confirm().await?;
        }
        Ok(self.accounts.read().clone())
    }

    /// How long ago this was last known to be up to date.
    pub fn silence(&self) -> Duration {
        self.last_heard.lock().elapsed()
    }

    /// Catches up, or gives up in good time.
    pub async fn confirm(self: &Arc<Self>) -> Result<()> {
        timeout(MAX_WAIT, self.catch_up()).await.map_err(silent)?
    }

    /// Applies all that has been committed.
    pub async fn catch_up(self: &Arc<Self>) -> Result<()> {
        // In a task of its own, a caller that hangs up can't stop it halfway.
        let this = self.clone();
        tokio::spawn(async move { this.follow().await }).await?
    }

    async fn follow(&self) -> Result<()> {
        let called = Instant::now();
        let mut went_back = self.following.lock().await;
        if *self.last_heard.lock() > called {
            // Another caller has asked since, so any number of them share one query.
            return Ok(());
        }
        let (mut progress, mut db) = (self.progress(), self.store.read());
        let asked = Instant::now();
        let head = timeout(MAX_WAIT, log::head(&mut db)).await;
        let head = head.map_err(silent)??.revision;
        *went_back |= head < progress.revision;
        if *went_back {
            let cause = "the database went back to an earlier revision; restart this server";
            return Err(Error::Unavailable(cause.into()));
        }
        if head > progress.revision {
            for (topic, last) in log::topics(&mut db, progress.revision, head).await? {
                match topic {
                    Topic::Access => {
                        let rulebook = self.rulebook().advanced(&mut db, last).await?;
                        *self.rulebook.write() = Arc::new(rulebook);
                    }
                    Topic::Accounts => {
                        let accounts = Accounts::load(&mut db).await?;
                        *self.accounts.write() = Arc::new(accounts);
                    }
                    Topic::Quality | Topic::Runs | Topic::Sources => {}
                    Topic::Catalog => {
                        self.follow_flows(last).await?;
                        governance::follow(&mut db, &self.graph, &self.governance, last).await?;
                        progress.catalog = last;
                    }
                }
            }
            progress.revision = head;
            self.progress.send_replace(progress);
        }
        *self.last_heard.lock() = asked;
        Ok(())
    }

    /// Readers see all of a revision's flows or none.
    async fn follow_flows(&self, revision: Revision) -> Result<()> {
        let mut db = self.store.read();
        let (since, mut last_flow) = {
            let topology = self.graph.read();
            (topology.revision, topology.last_flow)
        };
        // The first load is large, and goes page by page into a graph that nobody reads yet.
        let mut first_graph = (since == 0).then(Graph::default);
        let mut opened = Vec::new();
        loop {
            let page = flows::opened_after(&mut db, last_flow, revision, FLOWS_PER_PAGE).await?;
            let is_last = page.len() < FLOWS_PER_PAGE;
            last_flow = page.last().map_or(last_flow, |flow| flow.id);
            match &mut first_graph {
                Some(graph) => page.iter().try_for_each(|flow| flow.add_to(graph))?,
                None => opened.extend(page),
            }
            if is_last {
                break;
            }
        }
        let closed = flows::closed(&mut db, since, revision).await?;

        let topology = &mut *self.graph.write();
        if let Some(graph) = first_graph {
            topology.graph = graph;
        }
        closed.into_iter().for_each(|id| topology.graph.remove(id));
        for flow in opened {
            flow.add_to(&mut topology.graph)?;
        }
        (topology.revision, topology.last_flow) = (revision, last_flow);
        Ok(())
    }
}

fn silent(_: tokio::time::error::Elapsed) -> Error {
    Error::Unavailable("the database does not answer".into())
}

async fn poll(projections: Weak<Projections>) {
    let mut is_failing = false;
    while let Some(projections) = projections.upgrade() {
        tokio::time::sleep(POLL_INTERVAL).await;
        let followed = projections.follow().await;
        match (&followed, is_failing) {
            _ if projections.store.is_closed() => return,
            (Err(error), false) => tracing::error!(%error, "cannot follow the database"),
            (Ok(()), true) => tracing::info!("following the database again"),
            _ => {}
        }
        is_failing = followed.is_err();
    }
}
