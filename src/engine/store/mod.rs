//! Where searches remember states: a [`Store`] for the layer loop, [`GValues`] for best-first search and a
//! [`TranspositionTable`] for depth-first search.

mod dash;
mod g_values;
mod interface;
mod packed_key;
mod sorted;
mod table;
mod transposition;
mod visited;

pub use g_values::{GValues, NodeStatus};
pub use interface::{Candidate, Claims, SharedStore, Store, TableLoad, hash, keep_new};
pub use packed_key::PackedKey;
pub use sorted::{DiskSearch, NotedKey, SortedLayers};
pub use transposition::{Transposition, TranspositionTable};
pub use visited::{StoreKind, VisitedSet};
