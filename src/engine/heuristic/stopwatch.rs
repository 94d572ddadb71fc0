//! Counts and times the calls of a heuristic, on any number of threads.
//!
//! Reading the clock takes as long as a look-up in a pattern database. So while calls are quick, only one in
//! [`STRIDE`] is timed, and it stands for those since the last one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

const STRIDE: u64 = 32;
/// After a call that took this long, the next one is timed too.
const SLOW: Duration = Duration::from_micros(10);
/// Threads are spread over this many tallies, so that they seldom share a cache line.
const TALLIES: usize = 16;

#[derive(Default)]
pub(super) struct Stopwatch([CachePadded<Tally>; TALLIES]);

#[derive(Default)]
struct Tally {
    calls: AtomicU64,
    nanoseconds: AtomicU64,
    /// How many calls `nanoseconds` stands for.
    covered: AtomicU64,
    next_timed: AtomicU64,
}

impl Stopwatch {
    pub(super) fn count(&self, calls: u64) {
        self.tally().calls.fetch_add(calls, Relaxed);
    }

    #[inline]
    pub(super) fn time_one<T>(&self, call: impl FnOnce() -> T) -> T {
        let tally = self.tally();
        let calls = tally.calls.fetch_add(1, Relaxed) + 1;
        if calls < tally.next_timed.load(Relaxed) {
            return call();
        }
        // The first interval is empty, and so measures the clock itself.
        let (before, started, result) = (Instant::now(), Instant::now(), call());
        let time = started.elapsed().saturating_sub(started - before);
        let weight = calls.saturating_sub(tally.covered.fetch_max(calls, Relaxed));
        tally.nanoseconds.fetch_add(time.as_nanos() as u64 * weight, Relaxed);
        tally.next_timed.store(calls + if time < SLOW { STRIDE.min(calls) } else { 1 }, Relaxed);
        result
    }

    /// Times work that counts as several calls.
    pub(super) fn time_all<T>(&self, calls: u64, work: impl FnOnce() -> T) -> T {
        let (started, result) = (Instant::now(), work());
        self.add(calls, started.elapsed());
        result
    }

    pub(super) fn add(&self, calls: u64, time: Duration) {
        let tally = self.tally();
        tally.nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
        tally.calls.fetch_add(calls, Relaxed);
        tally.covered.fetch_add(calls, Relaxed);
    }

    pub(super) fn calls(&self) -> u64 {
        self.0.iter().map(|tally| tally.calls.load(Relaxed)).sum()
    }

    /// Summed over the threads.
    pub(super) fn time(&self) -> Duration {
        Duration::from_nanos(self.0.iter().map(|tally| tally.nanoseconds.load(Relaxed)).sum())
    }

    #[inline]
    fn tally(&self) -> &Tally {
        &self.0[rayon::current_thread_index().unwrap_or(0) % TALLIES]
    }
}
