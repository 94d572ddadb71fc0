//! Where searches remember states: a [`Store`] for the layer loop, a [`DepthMap`] for best-first search and a
//! [`TranspositionTable`] for depth-first search.

mod dash;
mod depth_map;
mod interface;
mod slots;
mod sorted;
mod table;
mod transposition;
mod visited;

pub use depth_map::{DepthMap, NodeStatus};
pub use interface::{Candidate, SharedStore, Store, hash, keep_new};
pub use sorted::{NotedKey, SortedLayers};
pub use transposition::{Transposition, TranspositionTable};
pub use visited::{StoreKind, VisitedSet};
