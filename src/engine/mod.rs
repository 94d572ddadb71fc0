//! What every search stands on.

pub(crate) mod best_first;
pub(crate) mod contract;
pub mod heuristic;
pub(crate) mod layers;
pub(crate) mod logic;
pub mod search;
pub mod space;
pub mod store;
