//! What the server has taken on: connections, requests at work, and buffered bytes.
//!
//! A client that is slow holds a connection, which is closed when another needs the room, and the
//! bytes that it has sent or not yet read. It never counts as a request at work.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::value_parser;
use parking_lot::Mutex;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Open connections. One more closes the one that has been idle longest.
    #[arg(long, env = "CATCHMENT_MAX_CONNECTIONS", value_name = "N", default_value_t = 4096,
        value_parser = value_parser!(u32).range(1..))]
    pub max_connections: u32,
    /// Requests at work. One more gets 503.
    #[arg(long, env = "CATCHMENT_MAX_REQUESTS", value_name = "N", default_value_t = 512,
        value_parser = value_parser!(u32).range(1..))]
    pub max_requests: u32,
    /// MiB of large bodies and replies in memory. One more gets 503.
    #[arg(long, env = "CATCHMENT_MAX_BUFFERED", value_name = "MIB", default_value_t = 256,
        value_parser = value_parser!(u32).range(1..4096))]
    pub max_buffered: u32,
    /// How long a client may send or read nothing.
    #[arg(long, env = "CATCHMENT_CLIENT_TIMEOUT", value_name = "SECONDS", default_value_t = 75,
        value_parser = value_parser!(u32).range(1..))]
    pub client_timeout: u32,
}

pub struct Load {
    limits: Limits,
    peers: Mutex<Peers>,
    requests: Arc<Semaphore>,
    bytes: Arc<Semaphore>,
}

#[derive(Default)]
struct Peers {
    last_id: u64,
    open: HashMap<u64, Arc<Peer>>,
}

/// One connection.
pub struct Peer {
    id: u64,
    /// None while one of its requests is at work.
    idle_since: Mutex<Option<Instant>>,
    pub eviction: Notify,
}

/// A request's place among those at work.
pub struct Slot {
    peer: Arc<Peer>,
    _permit: OwnedSemaphorePermit,
}

impl Drop for Slot {
    fn drop(&mut self) {
        *self.peer.idle_since.lock() = Some(Instant::now());
    }
}

impl Load {
    pub fn new(mut limits: Limits) -> Self {
        // The rest of the process's files are for the database and the index.
        let wanted = u64::from(limits.max_connections) * 2 + 1024;
        if let Ok(files) = rlimit::increase_nofile_limit(wanted)
            && files / 2 < limits.max_connections.into()
        {
            limits.max_connections = (files / 2) as u32;
            let connections = limits.max_connections;
            tracing::warn!(
                connections,
                "the limit on open files allows few connections"
            );
        }
        Self {
            limits,
            peers: Mutex::default(),
            requests: Arc::new(Semaphore::new(limits.max_requests as usize)),
            bytes: Arc::new(Semaphore::new((limits.max_buffered as usize) << 20)),
        }
    }

    pub(super) fn client_timeout(&self) -> Duration {
        Duration::from_secs(self.limits.client_timeout.into())
    }

    pub(super) fn max_bytes(&self) -> usize {
        (self.limits.max_buffered as usize) << 20
    }

    pub(super) fn connect(&self) -> Arc<Peer> {
        let mut peers = self.peers.lock();
        if peers.open.len() >= self.limits.max_connections as usize {
            let idle = peers.open.values();
            let idle = idle.filter_map(|peer| Some(((*peer.idle_since.lock())?, peer.id)));
            if let Some(peer) = idle.min().and_then(|(_, id)| peers.open.remove(&id)) {
                peer.eviction.notify_one();
            }
        }
        peers.last_id += 1;
        let peer = Arc::new(Peer {
            id: peers.last_id,
            idle_since: Mutex::new(Some(Instant::now())),
            eviction: Notify::new(),
        });
        peers.open.insert(peer.id, peer.clone());
        peer
    }

    pub(super) fn disconnect(&self, peer: &Peer) {
        self.peers.lock().open.remove(&peer.id);
    }

    pub(super) fn take_slot(&self, peer: &Arc<Peer>) -> Option<Slot> {
        let permit = self.requests.clone().try_acquire_owned().ok()?;
        *peer.idle_since.lock() = None;
        Some(Slot {
            peer: peer.clone(),
            _permit: permit,
        })
    }

    pub(super) fn take_bytes(&self, count: usize) -> Option<OwnedSemaphorePermit> {
        let count = count.try_into().ok()?;
        self.bytes.clone().try_acquire_many_owned(count).ok()
    }

    pub(super) fn connections(&self) -> usize {
        self.peers.lock().open.len()
    }

    pub(super) fn requests(&self) -> usize {
        self.limits.max_requests as usize - self.requests.available_permits()
    }

    pub(super) fn buffered_bytes(&self) -> usize {
        self.max_bytes() - self.bytes.available_permits()
    }
}
