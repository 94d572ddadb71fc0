//! What every search stands on. Only [`search`] and [`heuristic`] are a stable interface.

pub(crate) mod cpu;
pub(crate) mod error;
pub mod heuristic;
pub(crate) mod journal;
pub(crate) mod layers;
pub(crate) mod memory;
pub(crate) mod reorder;
pub mod search;
pub mod space;
pub mod store;
#[cfg(feature = "cluster")]
pub(crate) mod transport;
