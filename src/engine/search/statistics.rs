//! What the driver keeps on a search's behalf: its counters and bound, and what is left of its limits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::counter::{SplitMaximum, SplitSum};
use super::{Counters, Outcome, Stop, Verdict};

/// The counters and the lower bound of one search, or of one stage of it.
#[derive(Debug, Default)]
pub(super) struct Statistics {
    expanded: SplitSum,
    generated: SplitSum,
    stored: SplitSum,
    /// The most that `stored` was before it fell.
    earlier_peak: AtomicU64,
    pub(super) lower_bound: SplitMaximum,
}

impl Statistics {
    pub(super) fn add(&self, work: Counters) {
        self.expanded.add(work.expanded);
        self.generated.add(work.generated);
        self.stored.add(work.stored);
    }

    pub(super) fn forget(&self, states: u64) {
        self.earlier_peak.fetch_max(self.stored.subtract(states), Relaxed);
    }

    pub(super) fn counters(&self) -> Counters {
        Counters {
            expanded: self.expanded.get(),
            generated: self.generated.get(),
            stored: self.stored.get().max(self.earlier_peak.load(Relaxed)),
        }
    }

    /// It has no counters if nothing was counted.
    pub(super) fn outcome(&self, verdict: Verdict) -> Outcome {
        let mut outcome = Outcome::new(verdict, self.lower_bound.get());
        outcome.counters = Some(self.counters()).filter(|&counters| counters != Counters::default());
        outcome
    }
}

/// The time and the nodes that one search may spend, over all its stages.
#[derive(Debug)]
pub(super) struct Allowance {
    started: Instant,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: SplitSum,
    failure: OnceLock<Stop>,
    threads_used: AtomicUsize,
    /// Each better solution's cost and time.
    solutions: Mutex<Vec<(u32, Duration)>>,
}

impl Allowance {
    /// The clock starts with `spent` already on it.
    pub(super) fn new(time_limit: Option<Duration>, node_limit: Option<u64>, spent: Duration) -> Self {
        let now = Instant::now();
        let started = now.checked_sub(spent).unwrap_or(now);
        Self {
            started,
            deadline: time_limit.and_then(|limit| started.checked_add(limit)),
            node_limit: node_limit.unwrap_or(u64::MAX),
            nodes: SplitSum::default(),
            failure: OnceLock::new(),
            threads_used: AtomicUsize::new(1),
            solutions: Mutex::default(),
        }
    }

    pub(super) fn check(&self) -> Result<(), Stop> {
        if let Some(stop) = self.failure.get() {
            Err(stop.clone())
        } else if self.nodes.get() >= self.node_limit {
            Err(Stop::Nodes)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    pub(super) fn fail(&self, stop: Stop) {
        let _ = self.failure.set(stop);
    }

    pub(super) fn has_node_limit(&self) -> bool {
        self.node_limit < u64::MAX
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(super) fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.nodes.get())
    }

    pub(super) fn spend(&self, nodes: u64) {
        self.nodes.add(nodes);
    }

    pub(super) fn note_threads(&self, threads: usize) {
        self.threads_used.fetch_max(threads, Relaxed);
    }

    pub(super) fn note_solution(&self, cost: u32) {
        let mut solutions = self.solutions.lock().unwrap_or_else(PoisonError::into_inner);
        if solutions.last().is_none_or(|&(best, _)| cost < best) {
            solutions.push((cost, self.started.elapsed()));
        }
    }

    /// Writes what was spent into the outcome.
    pub(super) fn close(self, outcome: &mut Outcome) {
        outcome.elapsed = self.started.elapsed();
        outcome.threads_used = outcome.threads_used.max(self.threads_used.into_inner());
        let solutions = self.solutions.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !solutions.is_empty() {
            let each = |(cost, time): (u32, Duration)| json!({ "cost": cost, "seconds": time.as_secs_f64() });
            outcome
                .details
                .insert("solutions".to_owned(), solutions.into_iter().map(each).collect::<Value>());
        }
    }
}
