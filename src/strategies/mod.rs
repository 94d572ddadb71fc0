//! The built-in strategies, and the registry that names them.
//!
//! Those that search over states import from `redcar::`, as a crate of your own does. A copy of one compiles there.

mod ara;
mod astar;
mod auto;
mod beam;
mod bfhs;
mod bfs;
mod bidir;
#[cfg(feature = "cluster")]
pub(crate) mod dist;
mod gbfs;
mod hda;
mod ida;
mod maxsat;
pub(crate) mod pdr;
mod registry;
pub(crate) mod symbolic;
mod two_way;

pub use maxsat::write_wcnf;
pub use registry::{Registry, registry};
