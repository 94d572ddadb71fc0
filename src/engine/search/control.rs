//! A running search's view of the driver: its limits, its threads and its statistics.

use std::time::Duration;

use super::scratch::Scratch;
use super::statistics::{Allowance, Statistics};
use super::workers::Workers;
use super::{Counters, Interrupt, Lease, Outcome, Progress, Stop, Verdict};
use crate::runtime::memory::Account;

/// A strategy's link to the driver. It polls [`check`](Self::check), takes a [`Lease`] before it allocates, and
/// reports its work as it goes, so that the figures survive a stop.
#[derive(Clone, Copy, Debug)]
pub struct Control<'a> {
    pub(crate) workers: &'a Workers,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) scratch: &'a Scratch,
    pub(super) allowance: &'a Allowance,
    pub(super) account: &'a Account<'a>,
    pub(super) progress: &'a Progress,
    pub(super) statistics: &'a Statistics,
}

impl<'a> Control<'a> {
    /// The threads that the search may use.
    pub fn threads(&self) -> usize {
        self.workers.count()
    }

    /// Runs `job` on every item, side by side on the search's threads. No job may wait for another to start.
    pub fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        self.note_threads(self.workers.for_each(items, job));
    }

    /// Fails once the search must stop. Call it about every millisecond.
    pub fn check(&self) -> Result<(), Stop> {
        if self.interrupt.is_raised() {
            return Err(Stop::Interrupted);
        }
        self.allowance.check()?;
        Ok(self.account.check()?)
    }

    /// Makes every later [`check`](Self::check) fail, for code that cannot return an error itself.
    pub(crate) fn fail(&self, stop: Stop) {
        self.allowance.fail(stop);
    }

    pub(crate) fn has_node_limit(&self) -> bool {
        self.allowance.has_node_limit()
    }

    /// Counts `bytes` toward the memory limit until the lease is dropped.
    pub fn lease(&self, bytes: usize) -> Result<Lease<'a>, Stop> {
        Ok(self.account.lease(bytes)?)
    }

    /// For work that cannot be stopped once it has begun.
    pub(crate) fn time_left(&self) -> Duration {
        self.allowance.time_left()
    }

    /// The expansions that the node limit still allows.
    pub(crate) fn nodes_left(&self) -> u64 {
        self.allowance.nodes_left()
    }

    /// The bytes that could be leased now.
    pub(crate) fn memory_left(&self) -> usize {
        self.account.left()
    }

    /// Where the search shows how far it is. The methods below write there too.
    pub fn progress(&self) -> &'a Progress {
        self.progress
    }

    /// Adds work to the search's counters, and its expansions toward the node limit. Threads share the counters,
    /// so call it for a batch of states and not for each.
    pub fn count(&self, work: Counters) {
        self.statistics.add(work);
        self.spend(work.expanded);
    }

    /// Notes that some [counted](Self::count) states are no longer stored.
    pub fn forget(&self, states: u64) {
        self.statistics.forget(states);
    }

    /// Notes that no solution costs less than `bound`.
    pub fn raise_bound(&self, bound: u32) {
        self.statistics.lower_bound.raise(bound);
        self.progress.raise_bound(bound);
    }

    /// Notes a solution that may yet be bettered. Each better one enters `details.solutions` with its time.
    pub fn found(&self, cost: u32) {
        self.allowance.note_solution(cost);
        self.progress.found(cost);
    }

    /// The outcome of a search that ended so, with the counters and the bound that it has reported.
    pub fn conclude(&self, ending: Result<Verdict, Stop>) -> Outcome {
        self.statistics.outcome(ending.unwrap_or_else(Verdict::Stopped))
    }

    /// Counts toward the node limit some work that is in no counter.
    pub(crate) fn spend(&self, nodes: u64) {
        if nodes > 0 {
            self.allowance.spend(nodes);
            self.progress.add_states(nodes);
        }
    }

    /// Notes that this many threads worked at once.
    pub(crate) fn note_threads(&self, threads: usize) {
        self.allowance.note_threads(threads);
    }

    /// The same limits, with counters and a bound of its own: for one stage of a larger search.
    pub fn stage<T>(&self, search: impl FnOnce(&Control<'_>) -> T) -> T {
        search(&Control { statistics: &Statistics::default(), ..*self })
    }

    /// The work that has been [counted](Self::count).
    pub fn counters(&self) -> Counters {
        self.statistics.counters()
    }

    /// The greatest bound that has been [raised](Self::raise_bound).
    pub fn lower_bound(&self) -> u32 {
        self.statistics.lower_bound.get()
    }

    /// Takes over the counters of a [stage](Self::stage) that has ended, and so holds no states.
    pub fn adopt(&self, work: Counters) {
        self.statistics.add(work);
        self.statistics.forget(work.stored);
    }

    /// The same limits, on other threads.
    pub(crate) fn on(&self, workers: &'a Workers) -> Self {
        Self { workers, ..*self }
    }

    /// The same limits, under a [child](Interrupt::child) of its interrupt.
    pub(crate) fn under(&self, interrupt: &'a Interrupt) -> Self {
        Self { interrupt, ..*self }
    }
}

impl Lease<'_> {
    /// Changes the lease to `bytes` in all. If that would pass the limit, it stays as it was.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Stop> {
        Ok(self.resize(bytes)?)
    }
}
