//! The one layer loop: level-synchronous breadth-first search.
//!
//! A [`LayerSearch`] takes a [`Store`] that knows which states are new, a [`PruningRule`] that skips moves which
//! can only lead to duplicates, and for each layer a [`Visitor`] that sees the new states. Each wide layer is split
//! across the workers, which share the store. [Sorted layers](super::store::SortedLayers) can take the store's place,
//! and then duplicates are dropped at the end of each layer.

mod batch;
mod delayed;
mod expansion;
mod frontier;
mod profile;
mod rule;
mod search;
mod siblings;
mod sleep;
mod trail;
mod trails;
mod visitor;
mod worker;

pub use batch::Batch;
pub(crate) use profile::Profile;
pub use rule::{BATCH, PruningRule};
pub use search::{Detection, LayerOptions, LayerSearch};
pub use siblings::Siblings;
pub use sleep::Sleep;
pub use trail::{TRAIL_LENGTH, Trail, TrailMasks};
pub use trails::Trails;
pub use visitor::{GoalTest, Visitor};

#[cfg(doc)]
use super::store::Store;
