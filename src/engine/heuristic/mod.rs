//! Lower bounds on the cost of bringing the target to the exit. All of them hold in both metrics.

mod closure;
mod patterns;
mod pdb;

use std::fmt::Debug;

pub use closure::Closure;
pub use pdb::Pdb;

use crate::engine::search::{Control, Stop, Task};

/// The built-in heuristics, each with one sentence on what it counts.
pub const BUILT_IN: &[(&str, &str)] = &[
    ("auto", "blockers on a small board, and closure on a larger one."),
    ("zero", "No guidance."),
    ("blockers", "The target's own travel, and 1 for each piece in the exit lane."),
    (
        "closure",
        "The cheapest set of slides that clears the lane, and clears the way for each of those slides.",
    ),
    ("pdb", "Exact costs in smaller puzzles that keep only some pieces, chosen for each board."),
];

/// A kind of lower bound. [`Spec::with_heuristic`](crate::strategy::Spec::with_heuristic) plugs one in.
pub trait Heuristic: Debug + Send + Sync {
    /// What records call it.
    fn name(&self) -> &str;

    /// Gets ready for one task. This counts toward the search's time, and its leases toward its memory.
    fn prepare<'a>(&self, task: &Task<'a>, control: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop>;
}

/// A lower bound for the states of one task.
pub trait Estimator: Sync {
    /// At most the least cost from the arrangement that has each piece at its
    /// [position](crate::puzzle::Piece::position). `None` claims that the exit cannot be reached at all.
    /// Estimates need not be consistent, but one that is too high makes a search's proofs wrong.
    fn estimate(&self, positions: &[u8]) -> Option<u32>;

    /// As [`estimate`](Self::estimate), for a caller who knows that the cost is at least `known`, and to whom all
    /// bounds from `enough` up are alike. A result below `enough` is taken as final.
    fn estimate_between(&self, positions: &[u8], known: u32, enough: u32) -> Option<u32> {
        let _ = enough;
        self.estimate(positions).map(|estimate| estimate.max(known))
    }
}
