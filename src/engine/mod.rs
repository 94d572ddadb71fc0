//! What every search stands on.

pub(crate) mod best_first;
pub(crate) mod breadth_first;
pub(crate) mod contract;
pub(crate) mod filtered_layers;
pub mod heuristic;
pub(crate) mod layers;
pub(crate) mod logic;
pub(crate) mod packed;
pub(crate) mod problem;
pub mod search;
pub mod space;
pub(crate) mod states;
pub mod store;
pub(crate) mod visited;
