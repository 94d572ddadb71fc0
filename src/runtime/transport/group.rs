//! The processes of a run, once they have met.

use std::net::TcpStream;
use std::sync::Arc;

use timely::communication::Hooks;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;

use super::monitor::{Monitor, Termination};
use super::rendezvous::{Rendezvous, meet};
use super::stream::PeerStream;
use crate::runtime::error::RunError;
use crate::runtime::settings::RunSettings;
use crate::runtime::stop::Interrupt;

/// One process's connections to all the others, before work starts on them.
pub struct ProcessGroup {
    monitor: Arc<Monitor>,
    /// By rank. There is none to this process itself.
    sockets: Vec<Option<TcpStream>>,
    /// The threads of each rank.
    threads: Vec<usize>,
}

impl ProcessGroup {
    /// Waits for every peer, and checks that all have the same `settings`.
    pub fn join(
        rendezvous: Rendezvous,
        threads: usize,
        settings: RunSettings,
        interrupt: &Interrupt,
    ) -> Result<Self, RunError> {
        let peers = meet(&rendezvous, threads, settings)?;
        let threads = peers.iter().map(|peer| peer.as_ref().map_or(threads, |peer| peer.threads)).collect();
        let (sockets, heartbeats) =
            peers.into_iter().map(|peer| peer.map(|peer| (peer.data, peer.heartbeat)).unzip()).unzip();
        Ok(Self { monitor: Monitor::watch(&rendezvous, heartbeats, interrupt), sockets, threads })
    }

    /// The address space that a process needs for its connections, in a group of `processes` with this many workers
    /// each. For each peer it has three threads and a buffer to read into, and each worker has buffers to write into.
    pub fn footprint(processes: usize, workers: usize) -> u64 {
        const FOR_EACH_PEER: u64 = 8 << 20;
        const FOR_EACH_WORKER: u64 = 2 << 20;
        (processes as u64 - 1) * (FOR_EACH_PEER + FOR_EACH_WORKER * workers as u64)
    }

    /// A group of this process alone. It opens no socket.
    pub fn alone(threads: usize, interrupt: &Interrupt) -> Self {
        Self { monitor: Monitor::alone(interrupt), sockets: vec![None], threads: vec![threads] }
    }

    pub fn is_leader(&self) -> bool {
        self.monitor.rank() == 0
    }

    /// The threads of each rank.
    pub fn threads(&self) -> &[usize] {
        &self.threads
    }

    /// Raised when the run is over, and by the interrupt that the group was given.
    pub fn halt(&self) -> Interrupt {
        self.monitor.halt().clone()
    }

    pub fn monitor(&self) -> Arc<Monitor> {
        Arc::clone(&self.monitor)
    }

    /// Hands the sockets to timely. Each of the `workers` allocators must then be built on a thread of its own.
    pub(super) fn open(self, workers: usize) -> Result<Vec<TcpBuilder>, Termination> {
        let (monitor, hooks) = (self.monitor, Hooks::default());
        let stream =
            |(rank, socket): (_, Option<_>)| socket.map(|socket| PeerStream::new(socket, rank, &monitor));
        let streams = self.sockets.into_iter().enumerate().map(stream).collect();
        let local = ProcessBuilder::new_typed_vector(workers, hooks.refill.clone(), None);
        let (builders, threads) =
            initialize_networking_from_sockets(local, streams, monitor.rank(), workers, hooks)
                .map_err(|error| monitor.fail(format_args!("starting timely: {error}")))?;
        // Dropping this would join the network threads, which wait for ever on a frozen peer.
        if monitor.processes() > 1 {
            std::mem::forget(threads);
        }
        Ok(builders)
    }
}
