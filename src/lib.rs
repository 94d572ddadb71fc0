//! A parallel search research engine for Rush Hour and Unblock Me.
//!
//! [`mod@format`] reads puzzles, and a [`Solver`] runs one of the [`strategy`] registry's searches on them.
//!
//! ```
//! use redcar::{Metric, Settings, Solver, format};
//!
//! let puzzle = format::parse("ooBoooooBoooAABooooooooooooooooooooo")?;
//! let outcome = Solver::new("par-bfs", Settings::default())?.solve(&puzzle, Metric::Moves);
//! let moves: Vec<String> = outcome.moves().unwrap().iter().map(|&each| puzzle.notation(each)).collect();
//! assert_eq!(moves, ["B+3", "A+4"]);
//! println!("{:?}", outcome.counters);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cluster")]
#[doc(hidden)]
pub mod cluster;
mod cpu;
#[doc(hidden)]
pub mod durable;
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
