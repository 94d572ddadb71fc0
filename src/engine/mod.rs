//! What every search stands on. Only [`search`] and [`heuristic`] are a stable interface.

pub(crate) mod cpu;
pub mod heuristic;
pub mod layers;
pub(crate) mod memory;
pub mod search;
pub mod space;
pub mod store;
#[cfg(feature = "cluster")]
pub(crate) mod transport;
