//! The built-in strategies, and the registry that names them.

mod astar;
mod auto;
mod beam;
mod bfs;
mod bidir;
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub mod dist;
mod guide;
mod ida;
mod maxsat;
mod own;
mod problem;
mod pruning;
mod spec;

pub use maxsat::write_wcnf;
pub use own::{Explorer, StateSpace, on_core};
pub use spec::{Entry, OptionInfo, Spec, SpecError};

/// Every built-in strategy. Help text, tests, benchmarks and comparisons all iterate over this.
pub fn registry() -> &'static [Entry] {
    &[
        auto::AUTO,
        bfs::BFS,
        bfs::PAR_BFS,
        bidir::BIDIR,
        ida::IDA,
        astar::ASTAR,
        beam::BEAM,
        maxsat::MAXSAT,
        #[cfg(feature = "cluster")]
        dist::DIST_BFS,
    ]
}
