//! Work stealing (Rao and Kumar, "Parallel depth first search", 1987). A thread that has work gives
//! some away only while another has none.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crossbeam::deque::{Stealer, Worker};
use crossbeam::utils::Backoff;

pub(super) struct WorkStealing<T> {
    stealers: Vec<Stealer<T>>,
    /// The jobs that are queued or in hand. At 0 the work is over.
    unfinished: AtomicUsize,
    idle: AtomicUsize,
    halted: AtomicBool,
}

impl<T> WorkStealing<T> {
    /// The shared part, and each member's own deque.
    pub(super) fn new(members: usize) -> (Self, Vec<Worker<T>>) {
        let deques: Vec<_> = (0..members).map(|_| Worker::new_lifo()).collect();
        let stealers = deques.iter().map(Worker::stealer).collect();
        (Self { stealers, unfinished: 0.into(), idle: 0.into(), halted: false.into() }, deques)
    }

    pub(super) fn offer(&self, own: &Worker<T>, job: T) {
        self.unfinished.fetch_add(1, AcqRel);
        own.push(job);
    }

    #[inline(always)]
    pub(super) fn wants_work(&self, own: &Worker<T>) -> bool {
        self.idle.load(Relaxed) > 0 && own.is_empty()
    }

    /// Ends the work for everyone.
    pub(super) fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    #[inline(always)]
    pub(super) fn is_halted(&self) -> bool {
        self.halted.load(Relaxed)
    }

    /// Does jobs, its own or stolen, until there are none anywhere.
    pub(super) fn serve(&self, own: &Worker<T>, mut work: impl FnMut(T)) {
        let _guard = HaltOnPanic(self);
        while let Some(job) = own.pop().filter(|_| !self.is_halted()).or_else(|| self.steal()) {
            work(job);
            self.unfinished.fetch_sub(1, AcqRel);
        }
    }

    fn steal(&self) -> Option<T> {
        self.idle.fetch_add(1, Relaxed);
        let (backoff, mut job) = (Backoff::new(), None);
        while job.is_none() && self.unfinished.load(Acquire) > 0 && !self.is_halted() {
            job = self.stealers.iter().find_map(|stealer| stealer.steal().success());
            backoff.snooze();
        }
        self.idle.fetch_sub(1, Relaxed);
        job
    }
}

/// A job that panics is never finished, so the others would wait for it for ever.
struct HaltOnPanic<'s, T>(&'s WorkStealing<T>);

impl<T> Drop for HaltOnPanic<'_, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.halt();
        }
    }
}
