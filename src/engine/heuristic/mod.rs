//! Estimates of the cost to a goal. The built-in ones are admissible in both metrics.

mod closure;
mod detours;
mod evaluator;
mod patterns;
mod pdb;
mod stopwatch;

use std::fmt::Debug;

pub use closure::Closure;
pub(crate) use detours::Detours;
pub use evaluator::Evaluator;
pub(crate) use evaluator::{Guide, is_above};
pub use pdb::Pdb;

use crate::engine::search::{Control, Stop, Task};
use crate::puzzle::Move;

/// The built-in heuristics, each with one sentence on what it counts.
pub const BUILT_IN: &[(&str, &str)] = &[
    ("auto", "closure, but blockers on a small board, toward a goal board, and in mm and bae."),
    ("zero", "No guidance."),
    (
        "blockers",
        "The cost of the target's slide, plus that of moving each piece in its way. Admissible and consistent.",
    ),
    (
        "closure",
        "Each blocker must move aside, which may force others to move. h is the cheapest such moves. Admissible.",
    ),
    ("pdb", "Pattern databases, whose patterns are chosen for each board. Admissible and consistent."),
];

/// A way to estimate the cost to a goal. [`Registry::with_heuristic`](crate::strategy::Registry::with_heuristic) gives it a name.
pub trait Heuristic: Debug + Send + Sync {
    /// What records call it.
    fn name(&self) -> &str;

    /// Gets ready for one task. This counts toward the search's time, and its leases toward its memory.
    fn prepare<'a>(&self, task: &Task<'a>, control: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop>;

    /// Whether no estimate is above the optimal cost. Only then does a search that it guides claim a lower bound, that
    /// a solution is optimal, or that there is none.
    fn is_admissible(&self) -> bool {
        false
    }

    /// Whether it estimates the cost to a task's [goal board](Task::goal). If not, it is never given one.
    fn takes_goal(&self) -> bool {
        false
    }

    /// Whether one move never changes an estimate by more than 1. `bae` takes no other heuristic.
    fn is_consistent(&self) -> bool {
        false
    }

    /// Tells this version of it from others of the same name, as a hash of its model would. Records keep it among their
    /// options, so `--resume` does not mix the runs of two versions.
    fn fingerprint(&self) -> Option<String> {
        None
    }
}

/// The pieces, each with a direction, whose moves an [`Estimator`] expects to lower its estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Preferred(pub(crate) u128);

impl Preferred {
    /// No preference.
    pub const ANY: Self = Self(u128::MAX);

    /// Whether the piece is expected to go that way, by any distance.
    pub fn contains(self, slide: Move) -> bool {
        self.0 >> (2 * slide.piece + usize::from(slide.cells > 0)) & 1 != 0
    }
}

impl FromIterator<Move> for Preferred {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(
            moves
                .into_iter()
                .fold(0, |all, slide| all | 1 << (2 * slide.piece + usize::from(slide.cells > 0))),
        )
    }
}

/// A heuristic for the states of one task.
pub trait Estimator: Sync {
    /// The estimated cost from the state that has each piece at its [position](crate::puzzle::Piece::position).
    /// `None` says that no goal can be reached from it.
    fn estimate(&self, positions: &[u8]) -> Option<u32>;

    /// As [`estimate`](Self::estimate), for a caller who knows that the cost is at least `known`, and to whom all
    /// bounds from `enough` up are alike. A result below `enough` is taken as final.
    fn estimate_between(&self, positions: &[u8], known: u32, enough: u32) -> Option<u32> {
        let _ = enough;
        self.estimate(positions).map(|estimate| estimate.max(known))
    }

    /// Says whether the estimate is below `enough`, by a result that is. Any other result is a lower bound, even if
    /// `known` was only a guess. `preferred` comes in as the parent's, and may be replaced by this arrangement's.
    fn estimate_preferring(
        &self,
        positions: &[u8],
        known: u32,
        enough: u32,
        preferred: &mut Preferred,
    ) -> Option<u32> {
        let _ = preferred;
        self.estimate_between(positions, known, enough)
    }

    /// Itself, if it is a [`BatchEstimator`].
    fn as_batch(&self) -> Option<&dyn BatchEstimator> {
        None
    }
}

/// A heuristic that is cheaper for many states at once, such as a neural network. Its estimates need not be whole.
///
/// Every one is an [`Estimator`] too, so [`Heuristic::prepare`] can return it. `astar`, `gbfs`, `ara`, `hda` and `beam`
/// call it with many states, and the other strategies with one at a time.
pub trait BatchEstimator: Sync {
    /// Writes one estimate for each state. `positions` has a byte for each piece of the first state, then of the second,
    /// and so on. Infinity says that no goal can be reached. An error stops the search.
    fn estimate_all(&self, positions: &[u8], estimates: &mut [f32]) -> Result<(), Stop>;
}

impl<T: BatchEstimator> Estimator for T {
    /// Rounded down, and 0 after an error. Searches do not come this way.
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        let mut estimate = [0.0];
        let estimate = self.estimate_all(positions, &mut estimate).map_or(0.0, |()| estimate[0]);
        (estimate != f32::INFINITY).then_some(estimate as u32)
    }

    fn as_batch(&self) -> Option<&dyn BatchEstimator> {
        Some(self)
    }
}
