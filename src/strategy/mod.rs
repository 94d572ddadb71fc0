//! The built-in strategies, and the registry that names them.

mod ara;
mod astar;
mod auto;
mod bae;
mod beam;
mod best_first;
mod bfhs;
mod bfs;
mod bidir;
mod breadth_first;
mod certify;
#[cfg(feature = "cluster")]
pub(crate) mod dist;
mod evaluator;
mod explorer;
mod hda;
mod ida;
mod ladder;
mod maxsat;
mod mm;
mod option;
mod pdr;
mod problem;
mod prover;
mod pruning;
mod registry;
mod sat;
mod searcher;
mod shorten;
mod solver;
mod spec;
mod symbolic;
mod two_way;

pub use certify::ProofKind;
pub use explorer::{Explorer, StateSpace, on_core};
pub use maxsat::write_wcnf;
pub use option::OptionInfo;
pub use registry::{Registry, registry};
pub use searcher::{Core, Searcher, with_core};
pub use solver::Solver;
pub(crate) use solver::check_solution;
pub use spec::{Entry, Spec, SpecError};
