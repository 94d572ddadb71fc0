//! The built-in strategies, and the registry that names them.

mod astar;
mod auto;
mod beam;
mod bfs;
mod bidir;
mod breadth_first;
#[cfg(feature = "cluster")]
pub(crate) mod dist;
mod evaluator;
mod explorer;
mod ida;
mod maxsat;
mod problem;
mod pruning;
mod registry;
mod solver;
mod spec;

pub use explorer::{Explorer, StateSpace, on_core};
pub use maxsat::write_wcnf;
pub use registry::{Registry, registry};
pub use solver::Solver;
pub(crate) use solver::check_solution;
pub use spec::{Entry, OptionInfo, Spec, SpecError};
