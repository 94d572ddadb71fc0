//! The built-in strategies, and the registry that names them.

mod ara;
mod astar;
mod auto;
mod bae;
mod beam;
mod bfhs;
mod bfs;
mod bidir;
mod breadth_first;
#[cfg(feature = "cluster")]
pub(crate) mod dist;
mod hda;
mod ida;
mod maxsat;
mod mm;
pub(crate) mod pdr;
mod registry;
pub(crate) mod symbolic;
mod two_way;

pub use maxsat::write_wcnf;
pub use registry::{Registry, registry};
