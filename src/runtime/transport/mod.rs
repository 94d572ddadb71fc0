//! Several processes at work on one run, on timely dataflow.
//!
//! As in MPI, the processes form a group, and each has a rank in it. Rank 0 is the leader. Each pair holds two
//! connections: one that timely drives, and one for heartbeats. The run is over for all when the leader says so, or
//! when any of them sees a fault.

mod balancer;
mod group;
mod hosts;
mod monitor;
mod pool;
mod port;
mod rendezvous;
mod scheduler;
mod secret;
mod stream;
mod wire;

pub use group::ProcessGroup;
pub use hosts::Hosts;
pub use monitor::Termination;
pub(crate) use pool::DataflowPool;
pub(crate) use port::Port;
pub use rendezvous::Rendezvous;
pub use scheduler::JobScheduler;
pub use secret::Secret;
pub(crate) use wire::Payload;
pub use wire::Transferable;

pub(crate) use super::wire_puzzle::WirePuzzle;
