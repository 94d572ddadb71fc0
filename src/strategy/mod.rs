//! The built-in strategies, and the registry that names them.

mod astar;
mod auto;
mod beam;
mod bfs;
mod bidir;
#[cfg(feature = "cluster")]
pub(crate) mod dist;
mod guide;
mod ida;
mod maxsat;
mod own;
mod problem;
mod pruning;
mod registry;
mod solver;
mod spec;

pub use maxsat::write_wcnf;
pub use own::{Explorer, StateSpace, on_core};
pub use registry::{Registry, registry};
pub use solver::{Settings, Solver};
pub use spec::{Entry, OptionInfo, Spec, SpecError};
