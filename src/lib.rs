//! A parallel search research engine for Rush Hour and Unblock Me.

pub mod format;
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
pub mod strategy;
pub mod verify;

pub use puzzle::{Metric, Move, Puzzle};
pub use search::{Outcome, Verdict};
pub use solver::{Settings, Solver};
