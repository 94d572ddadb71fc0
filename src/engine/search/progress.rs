//! What a running search tells whoever is watching.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::counter::{SplitMaximum, SplitSum};

/// Written by a running search, and read from another thread.
#[derive(Debug, Default)]
pub struct Progress {
    lower_bound: SplitMaximum,
    /// 0 until there is a solution.
    best_cost: AtomicU32,
    states: SplitSum,
    disk: AtomicU64,
}

/// [`Progress`] at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The depth reached: no solution costs less.
    pub lower_bound: u32,
    /// The cost of the best solution so far.
    pub best_cost: Option<u32>,
    /// The states expanded so far.
    pub states: u64,
    /// The bytes in the solver's scratch files.
    pub disk: u64,
}

impl Progress {
    /// The latest figures.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            lower_bound: self.lower_bound.get(),
            best_cost: Some(self.best_cost.load(Relaxed)).filter(|&cost| cost > 0),
            states: self.states.get(),
            disk: self.disk.load(Relaxed),
        }
    }

    /// Reports that no solution costs less than `bound`.
    pub fn raise_bound(&self, bound: u32) {
        self.lower_bound.raise(bound);
    }

    /// Reports a solution of this cost.
    pub fn found(&self, cost: u32) {
        let _ =
            self.best_cost.fetch_update(Relaxed, Relaxed, |best| (best == 0 || cost < best).then_some(cost));
    }

    pub(crate) fn set_disk(&self, bytes: u64) {
        self.disk.store(bytes, Relaxed);
    }

    /// Reports `count` more expanded states.
    pub fn add_states(&self, count: u64) {
        self.states.add(count);
    }
}
