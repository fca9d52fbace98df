//! Hooks send many small reports. Those that arrive while others are stored share the next batch,
//! so a report costs a few rows and no statement of its own.

use std::collections::HashMap;

use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use super::Service;
use super::reports::AT_ONCE;
use crate::api::Account;
use crate::error::{Error, Result};
use crate::hooks::Reports;

const MAX_WAITING: usize = 4096;
/// A request with more items is a batch already, and would hold the others up.
const SMALL: usize = 16;

pub struct Intake(mpsc::Sender<Waiting>);

pub struct Waiting {
    caller: Account,
    reports: Reports,
    reply: oneshot::Sender<Result<()>>,
}

impl Intake {
    pub fn new() -> (Self, mpsc::Receiver<Waiting>) {
        let (sender, queue) = mpsc::channel(MAX_WAITING);
        (Self(sender), queue)
    }
}

impl Service {
    pub(super) async fn take_in(&self, caller: &Account, reports: Reports) -> Result<()> {
        if reports.runs.len() + reports.observations.len() + reports.queries.len() > SMALL {
            return self.store_reports(caller, &[&reports]).await;
        }
        let (reply, outcome) = oneshot::channel();
        let waiting = Waiting {
            caller: caller.clone(),
            reports,
            reply,
        };
        let sent = self.intake.0.try_send(waiting);
        sent.map_err(|_| Error::Unavailable("too many reports are waiting".into()))?;
        outcome.await.map_err(Error::internal)?
    }

    pub(super) async fn run_intake(self, mut queue: mpsc::Receiver<Waiting>) {
        let mut waiting = Vec::new();
        while queue.recv_many(&mut waiting, AT_ONCE).await > 0 {
            // The audit log names the caller of each change to a job.
            let mut by_caller: HashMap<_, Vec<_>> = HashMap::new();
            for request in waiting.drain(..) {
                let name = request.caller.name.clone();
                by_caller.entry(name).or_default().push(request);
            }
            let mut batches = JoinSet::new();
            for batch in by_caller.into_values() {
                batches.spawn(self.clone().answer(batch));
            }
            while batches.join_next().await.is_some() {}
        }
    }

    /// If a batch fails, its requests are tried apart, so that only the one at fault is refused.
    async fn answer(self, batch: Vec<Waiting>) {
        let all = Vec::from_iter(batch.iter().map(|request| &request.reports));
        let together = self.store_reports(&batch[0].caller, &all).await;
        let stands = batch.len() == 1 || matches!(together, Ok(()) | Err(Error::Unavailable(_)));
        for request in batch {
            let outcome = match stands {
                true => together.clone(),
                false => (self.store_reports(&request.caller, &[&request.reports])).await,
            };
            // The caller may have hung up.
            let _ = request.reply.send(outcome);
        }
    }
}
