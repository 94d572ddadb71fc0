//! What any long computation needs, whatever it searches: memory, safe files, ordered parallel work and the network.

pub(crate) mod affinity;
pub(crate) mod cpu;
pub(crate) mod digest;
pub(crate) mod durable;
pub(crate) mod error;
pub(crate) mod in_order;
pub(crate) mod jobs;
pub(crate) mod journal;
pub(crate) mod memory;
pub(crate) mod output;
pub(crate) mod program;
pub(crate) mod reorder;
pub(crate) mod schema;
pub(crate) mod settings;
pub(crate) mod stop;
#[cfg(feature = "cluster")]
pub(crate) mod transport;
pub(crate) mod wire_puzzle;
