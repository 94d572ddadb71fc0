//! Several processes at work on one run, on timely dataflow. This serves the `redcar` command, and is not a
//! stable interface.
//!
//! The processes meet, and then each pair holds two connections: one that timely drives, and one for signs of
//! life. Rank 0 leads. The run is over for all when it says so, or when any of them sees a fault.
#![allow(missing_docs, reason = "not part of the library's promise")]

mod crew;
mod dealer;
pub mod farm;
mod health;
mod hosts;
mod link;
mod meeting;
mod port;
mod portable;
mod terms;

use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use thiserror::Error;
use timely::communication::Hooks;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;

pub(crate) use crew::Crew;
pub use health::Ending;
use health::Health;
pub use hosts::Hosts;
use link::Link;
pub(crate) use port::{Port, Words};
pub(crate) use portable::Portable;
pub use terms::Terms;

use crate::engine::search::Interrupt;

#[derive(Clone, Debug, Error)]
pub enum ClusterError {
    /// What was asked for makes no sense, or would harm stored work.
    #[error("{0}")]
    Refused(String),
    /// A process, the network or a file failed.
    #[error("{0}")]
    Failed(String),
}

/// A process's place in a run.
pub struct Seat {
    pub hosts: Hosts,
    pub rank: usize,
    /// Bound to this rank's address.
    pub listener: TcpListener,
    /// How long a peer may take to arrive, and later stay silent.
    pub patience: Duration,
}

/// One process's connections to all the others, before work starts on them.
pub struct Cluster {
    health: Arc<Health>,
    /// By rank. There is none to this process itself.
    sockets: Vec<Option<TcpStream>>,
    /// The threads of each rank.
    threads: Vec<usize>,
}

/// Tells how a run ended.
pub struct Witness(Arc<Health>);

impl Cluster {
    /// Waits for every peer, and checks that all have the same `terms`.
    pub fn join(
        seat: Seat,
        threads: usize,
        terms: Terms,
        interrupt: &Interrupt,
    ) -> Result<Self, ClusterError> {
        let peers = meeting::hold(&seat, threads, terms)?;
        let threads = peers.iter().map(|peer| peer.as_ref().map_or(threads, |peer| peer.threads)).collect();
        let (sockets, lifelines) =
            peers.into_iter().map(|peer| peer.map(|peer| (peer.data, peer.lifeline)).unzip()).unzip();
        Ok(Self { health: Health::watch(&seat, lifelines, interrupt), sockets, threads })
    }

    /// A cluster of this process alone. It opens no socket.
    pub fn alone(threads: usize, interrupt: &Interrupt) -> Self {
        Self { health: Health::alone(interrupt), sockets: vec![None], threads: vec![threads] }
    }

    pub fn is_leader(&self) -> bool {
        self.health.rank() == 0
    }

    /// The threads of each rank.
    pub fn threads(&self) -> &[usize] {
        &self.threads
    }

    /// Raised when the run is over, and by the interrupt that the cluster was given.
    pub fn halt(&self) -> Interrupt {
        self.health.halt().clone()
    }

    pub fn witness(&self) -> Witness {
        Witness(Arc::clone(&self.health))
    }

    /// Hands the sockets to timely. Each of the `workers` allocators must then be built on a thread of its own.
    fn open(self, workers: usize) -> Result<Vec<TcpBuilder>, Ending> {
        let (health, hooks) = (self.health, Hooks::default());
        let link = |(rank, socket): (_, Option<_>)| socket.map(|socket| Link::new(socket, rank, &health));
        let links = self.sockets.into_iter().enumerate().map(link).collect();
        let local = ProcessBuilder::new_typed_vector(workers, hooks.refill.clone(), None);
        let (builders, threads) =
            initialize_networking_from_sockets(local, links, health.rank(), workers, hooks)
                .map_err(|error| health.fail(format_args!("starting timely: {error}")))?;
        // Dropping this would join the network threads, which wait for ever on a frozen peer.
        if health.processes() > 1 {
            std::mem::forget(threads);
        }
        Ok(builders)
    }
}

impl Witness {
    /// Ends the run for every process, unless it is over already, and gives the fault if one ended it.
    pub fn conclude(&self) -> Result<(), ClusterError> {
        let ending = self.0.end(Ending::Finished);
        self.0.linger();
        match ending {
            Ending::Finished => Ok(()),
            Ending::Fault(text) => Err(ClusterError::Failed(text)),
        }
    }

    /// Ends the run for every process, and tells them why this one cannot go on.
    pub fn abandon(&self, cause: &str) {
        self.0.fail(cause);
        self.0.linger();
    }
}
