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

// Much of the lower layers serves only the command line on Unix. That build still warns of dead code.
#![cfg_attr(not(all(feature = "cli", feature = "cluster", unix)), allow(dead_code, unused_imports))]

// The built-in strategies import what they use by its public path, as any other crate would.
extern crate self as redcar;

// The folders, from the bottom up. Each uses only those before it: see docs/architecture.md.
pub mod puzzle;

pub mod format;

mod runtime;

mod engine;

mod strategies;

mod solver;

pub mod record;

pub mod universe;

pub mod dataset;

#[cfg(feature = "render")]
pub mod render;

mod corpus;

#[cfg(unix)]
mod experiment;

#[cfg(feature = "report")]
pub mod report;

#[cfg(feature = "cli")]
pub mod cli;

#[doc(inline)]
pub use engine::{heuristic, search};
#[doc(hidden)]
pub use engine::{space, store};
pub use puzzle::{Metric, Move, Puzzle};
pub use runtime::in_order::{Event, map_in_order};
#[doc(inline)]
pub use search::{Outcome, Settings, Verdict};
pub use solver::{Solver, conformance};

/// How to write a strategy, and the registry of the built-in ones.
pub mod strategy {
    pub use crate::engine::best_first::{
        BestFirst, BestFirstOptions, Bucket, Expansions, OpenList, Priority, Reopen, Tie,
    };
    pub use crate::engine::breadth_first::{BreadthFirst, BreadthFirstOptions, Direction, Storage};
    pub use crate::engine::contract::{Core, Entry, OptionInfo, Searcher, Spec, SpecError, with_core};
    pub use crate::engine::filtered_layers::Layers;
    pub use crate::engine::layers::Trail;
    pub use crate::engine::space::{Reach, Slide, reversed};
    pub use crate::engine::states::{MoveSet, PiecePositions, StateSpace};
    pub use crate::engine::store::{GValues, NodeStatus, PackedKey, Transposition, TranspositionTable};
    pub use crate::runtime::cpu::accelerated_on;
    pub use crate::strategies::{Registry, registry, write_wcnf};
}

/// Replay on a plain grid, and solutions as people write them. It shares no code with the search, so it can check it.
pub mod verify {
    pub use crate::format::solution::{Accepted, Rejection, Solution, SolutionFault, read_solutions};
    pub use crate::puzzle::verify::{ReplayError, board_after, legal_moves, play, replay};
}

/// Proofs of optimality and of unsolvability, as [`Solver::certify`] makes them, and their checker.
pub mod certificate {
    pub use crate::puzzle::certificate::{Certificate, Claim, PlainCnf, Question, Unproved, sealed};
    pub use crate::solver::ProofKind;
}
