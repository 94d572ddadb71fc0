//! Where a layer search spent its time.

use std::ops::Add;
use std::time::Duration;

use serde_json::json;

use crate::engine::search::Outcome;

/// Reading the clock for each batch would show in the time of narrower layers.
pub(super) const TIMED_FROM: u64 = 4096;

/// The thread time of the layers that were split or are wide, and the state of the table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Profile {
    /// Making successors and their nodes, and testing for goals.
    pub(super) expand: Duration,
    /// Finding which of them are new.
    pub(super) insert: Duration,
    pub(super) grow: Duration,
    /// For the other threads, if any layer was split.
    pub(super) wait: Option<Duration>,
    pub(super) taken_over: u64,
    pub(super) growths: u32,
    pub(super) slots: u64,
    pub(super) states: u64,
    /// The wall time of the whole search, unless it took layers from an earlier run.
    pub(super) elapsed: Option<Duration>,
}

impl Add for Profile {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            expand: self.expand + other.expand,
            insert: self.insert + other.insert,
            grow: self.grow + other.grow,
            wait: self.wait.into_iter().chain(other.wait).reduce(Add::add),
            taken_over: self.taken_over + other.taken_over,
            growths: self.growths + other.growths,
            slots: self.slots + other.slots,
            states: self.states + other.states,
            elapsed: self.elapsed.max(other.elapsed),
        }
    }
}

impl Profile {
    /// Adds it to the details, unless no layer was timed.
    pub(crate) fn annotate(self, mut outcome: Outcome) -> Outcome {
        if self.expand.is_zero() {
            return outcome;
        }
        let [expand, insert, grow, wait] =
            [self.expand, self.insert, self.grow, self.wait.unwrap_or_default()]
                .map(|time| time.as_secs_f64());
        if self.wait.is_some() {
            outcome =
                outcome.with_detail("barrier_idle_seconds", wait).with_detail("taken_over", self.taken_over);
        }
        if let Some(elapsed) = self.elapsed {
            outcome =
                outcome.with_detail("states_per_second", (self.states as f64 / elapsed.as_secs_f64()) as u64);
        }
        if self.slots > 0 {
            let load = self.states as f64 / self.slots as f64;
            outcome = outcome.with_detail("table_growths", self.growths).with_detail("table_load", load);
        }
        outcome.with_detail(
            "phase_seconds",
            json!({ "expand": expand, "insert": insert, "grow": grow, "wait": wait }),
        )
    }
}
