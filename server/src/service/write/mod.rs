//! The one writer. Changes that arrive while it works share its next commit.

mod change;
mod commit;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::catalog::{Plan, Planner};
use super::projections::Projections;
use crate::api::{JobOutcome, Revision, Written};
use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::log::{self, Topic};
pub use change::Change;
pub use commit::{Commit, Event};

const MAX_WAITING: usize = 4096;
/// A group ends at this many changes or jobs.
const MAX_GROUP: usize = 512;

pub struct Receipt {
    /// The change's revision or, if it changed nothing, the latest.
    pub revision: Revision,
    /// For a change of jobs, what became of each, in order of name.
    pub outcomes: Vec<JobOutcome>,
}

impl Receipt {
    pub fn count(&self, outcome: JobOutcome) -> u32 {
        self.outcomes.iter().filter(|&&one| one == outcome).count() as u32
    }
}

impl From<Receipt> for Written {
    fn from(Receipt { revision, .. }: Receipt) -> Self {
        Self { revision }
    }
}

struct Request {
    actor: String,
    change: Change,
    reply: oneshot::Sender<Result<Receipt>>,
}

pub struct Writer(mpsc::Sender<Request>);

impl Writer {
    pub fn start(store: Store, projections: Arc<Projections>) -> std::io::Result<Self> {
        let (sender, requests) = mpsc::channel(MAX_WAITING);
        let worker = Worker {
            planner: Planner::new(store.clone(), Handle::current()),
            runtime: Handle::current(),
            store,
            projections,
        };
        let thread = std::thread::Builder::new().name("writer".into());
        thread.spawn(|| catchment_jobs::in_bulk(|| worker.run(requests)))?;
        Ok(Self(sender))
    }

    pub fn waiting(&self) -> usize {
        MAX_WAITING - self.0.capacity()
    }

    pub async fn submit(&self, actor: String, change: Change) -> Result<Receipt> {
        let (reply, receipt) = oneshot::channel();
        let request = Request {
            actor,
            change,
            reply,
        };
        let sent = self.0.try_send(request);
        sent.map_err(|_| Error::Unavailable("too many writes are waiting".into()))?;
        receipt.await.map_err(Error::internal)?
    }
}

struct Worker {
    store: Store,
    projections: Arc<Projections>,
    planner: Planner,
    runtime: Handle,
}

impl Worker {
    fn run(mut self, mut requests: mpsc::Receiver<Request>) {
        // Reads don't need the linker, so it is loaded while they are already served.
        if let Err(error) = self.planner.catch_up(self.projections.revision()) {
            tracing::warn!(%error, "cannot load the jobs yet");
        }
        let weight = |request: &Request| request.change.edits().map_or(1, |edits| edits.len());
        while let Some(first) = requests.blocking_recv() {
            let mut total = weight(&first);
            let mut group = vec![first];
            while total < MAX_GROUP
                && let Ok(next) = requests.try_recv()
            {
                total += weight(&next);
                group.push(next);
            }
            self.answer(group);
        }
    }

    /// If a group fails, its halves are tried apart, so that only the change at fault is refused.
    fn answer(&mut self, mut group: Vec<Request>) {
        let replies: Vec<Result<Receipt>> = match self.write_or_undo(&group) {
            Ok(receipts) => {
                let followed = self.runtime.block_on(self.projections.catch_up());
                let reply = |receipt| followed.clone().map(|()| receipt);
                receipts.into_iter().map(reply).collect()
            }
            Err(error) if group.len() == 1 || matches!(error, Error::Unavailable(_)) => {
                if let Error::Unavailable(cause) = &error {
                    tracing::error!(cause, "cannot write");
                }
                group.iter().map(|_| Err(error.clone())).collect()
            }
            Err(_) => {
                let second_half = group.split_off(group.len() / 2);
                self.answer(group);
                return self.answer(second_half);
            }
        };
        for (request, reply) in group.into_iter().zip(replies) {
            // The caller may have hung up.
            let _ = request.reply.send(reply);
        }
    }

    fn write_or_undo(&mut self, group: &[Request]) -> Result<Vec<Receipt>> {
        // A transaction that is dropped gives its connection back through the runtime.
        let runtime = self.runtime.clone();
        let _entered = runtime.enter();
        match catch_unwind(AssertUnwindSafe(|| self.write(group))) {
            Ok(written) => written.inspect_err(|_| self.planner.roll_back()),
            Err(_) => {
                self.planner.forget();
                Err(Error::internal("the writer panicked"))
            }
        }
    }

    fn write(&mut self, group: &[Request]) -> Result<Vec<Receipt>> {
        let has_jobs = group.iter().any(|request| request.change.edits().is_some());
        let planned_at = self.projections.revision().max(self.planner.revision());
        let mut plans = self.plan(group, planned_at)?;

        let mut commit = self.runtime.block_on(Commit::begin(&self.store))?;
        let locked_at = commit.last_revision();
        if has_jobs && locked_at != planned_at {
            let topics = log::topics(&mut commit.db, planned_at, locked_at);
            let topics = self.runtime.block_on(topics)?;
            if topics.iter().any(|(topic, _)| *topic == Topic::Catalog) {
                // Another replica came first. It can't again, now that we hold the head.
                self.planner.roll_back();
                plans = self.plan(group, locked_at)?;
            }
        }

        let receipts = self.runtime.block_on(apply(commit, group, plans))?;
        if let Some(last) = receipts.last().filter(|_| has_jobs) {
            self.planner.committed(last.revision);
        }
        Ok(receipts)
    }

    fn plan(&mut self, group: &[Request], revision: Revision) -> Result<Vec<Plan>> {
        let plan = |request: &Request| match request.change.edits() {
            Some(edits) => self.planner.plan(edits, revision),
            None => Ok(Plan::default()),
        };
        group.iter().map(plan).collect()
    }
}

async fn apply(mut commit: Commit, group: &[Request], plans: Vec<Plan>) -> Result<Vec<Receipt>> {
    let mut receipts = Vec::new();
    for (request, mut plan) in group.iter().zip(plans) {
        let outcomes = std::mem::take(&mut plan.outcomes);
        commit.begin_change(&request.actor);
        request.change.apply(&mut commit, plan).await?;
        commit.end_change(request.change.topic());
        let revision = commit.last_revision();
        receipts.push(Receipt { revision, outcomes });
    }
    commit.finish().await?;
    Ok(receipts)
}
