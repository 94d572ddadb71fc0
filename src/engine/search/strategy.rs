//! The interface of a search.

use super::{Control, Outcome, Task};

/// A way to search. [`Solver`](crate::Solver) runs it, times it and replays its solution.
///
/// Implement it for a search that has states of its own, as a SAT encoding does. A search over the puzzle's states is a
/// [`Searcher`](crate::strategy::Searcher).
pub trait Strategy: Send + Sync {
    /// Searches until there is an answer, or until `control` says to stop.
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome;

    /// Whether it can search for a [goal board](Task::goal).
    fn takes_goal(&self) -> bool {
        false
    }

    /// Whether it can use more than one thread on one puzzle.
    fn is_parallel(&self) -> bool {
        false
    }

    /// The same search, made to go on through every reachable state, if it can be. Its outcomes have the detail
    /// `states`: a number or, past 64 bits, a string of digits.
    fn counting(&self) -> Option<Box<dyn Strategy>> {
        None
    }
}
