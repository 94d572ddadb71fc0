//! The native part of the Python package. `package/redcar` gives it defaults and types; the work is the library's.

mod board;
mod episode;
mod limits;
mod oracle;
mod searches;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::board::{Board, parse, pixels, read};
    #[pymodule_export]
    use super::episode::{Episode, random_start};
    #[pymodule_export]
    use super::limits::Limits;
    #[pymodule_export]
    use super::oracle::Oracle;
    #[pymodule_export]
    use super::searches::{dedupe, generate, score_many, solve, solve_many};
}
