//! The native part of the Python package. `package/redcar` gives it defaults and types; the work is the library's.

mod board;
mod clusters;
mod command;
mod datasets;
mod episode;
mod heuristic;
mod limits;
mod oracle;
mod planes;
mod pool;
mod searches;
mod vector;

use pyo3::prelude::*;

#[pymodule]
mod native {
    #[pymodule_export]
    use super::board::{Board, board_of, boards_of, parse, pixels, read};
    #[pymodule_export]
    use super::clusters::{ClusterMaker, not_excluded};
    #[pymodule_export]
    use super::command::run_command;
    #[pymodule_export]
    use super::datasets::{dedupe, generate, prompt, score_many};
    #[pymodule_export]
    use super::episode::Episode;
    #[pymodule_export]
    use super::limits::Limits;
    #[pymodule_export]
    use super::oracle::Oracle;
    #[pymodule_export]
    use super::planes::planes;
    #[pymodule_export]
    use super::pool::Pool;
    #[pymodule_export]
    use super::searches::Search;
    #[pymodule_export]
    use super::vector::Episodes;
}
