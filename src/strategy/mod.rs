//! The built-in strategies, and the registry that names them.

mod auto;
mod bfs;
mod problem;
mod pruning;
mod spec;

pub use spec::{Entry, OptionInfo, Spec, SpecError};

/// Every built-in strategy. Help text, tests, benchmarks and comparisons all iterate over this.
pub fn registry() -> &'static [Entry] {
    &[auto::AUTO, bfs::BFS, bfs::PAR_BFS]
}
