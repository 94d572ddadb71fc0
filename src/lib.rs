//! A parallel search research engine for Rush Hour and Unblock Me.

mod cpu;
pub mod format;
pub mod heuristic;
mod memory;
pub mod puzzle;
pub mod record;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "report")]
pub mod report;
#[doc(hidden)]
pub mod run;
pub mod search;
mod solver;
#[doc(hidden)]
pub mod space;
#[doc(hidden)]
pub mod store;
pub mod strategy;
#[doc(hidden)]
pub mod universe;
pub mod verify;
#[doc(hidden)]
pub mod wave;

pub use puzzle::{Metric, Move, Puzzle};
pub use search::{Outcome, Verdict};
pub use solver::{Settings, Solver};
