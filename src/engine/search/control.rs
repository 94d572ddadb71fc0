//! The limits and threads that a running search works within.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Lease, Progress, Stop};
use crate::engine::memory::Account;

/// A switch that stops searches from outside, as Ctrl-C does. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    raised: Arc<AtomicBool>,
    parent: Option<Arc<Interrupt>>,
}

impl Interrupt {
    /// Asks every search that watches this switch to stop.
    pub fn raise(&self) {
        self.raised.store(true, Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        self.raised.load(Relaxed) || self.parent.as_deref().is_some_and(Self::is_raised)
    }

    /// A switch that this one raises too, and that can be raised without raising this one.
    pub(crate) fn child(&self) -> Self {
        Self { raised: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }
}

/// A rayon pool that starts on first use, so that small searches never pay for threads.
#[derive(Debug)]
pub(crate) struct Workers {
    count: usize,
    pool: OnceLock<Option<ThreadPool>>,
    shares: AtomicUsize,
}

/// One search's claim on the workers, for work that more threads only duplicate when other searches want them.
pub(crate) struct Share<'a>(&'a Workers);

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.0.shares.fetch_sub(1, Relaxed);
    }
}

impl Workers {
    pub(crate) fn new(count: usize) -> Self {
        Self { count: count.max(1), pool: OnceLock::new(), shares: AtomicUsize::new(0) }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// An equal part of the threads, among the searches that hold a [share](Self::share) now.
    pub(crate) fn threads_per_share(&self) -> usize {
        (self.count / self.shares.load(Relaxed).max(1)).max(1)
    }

    pub(crate) fn share(&self) -> Share<'_> {
        self.shares.fetch_add(1, Relaxed);
        Share(self)
    }

    /// Runs `job` on every item, side by side where there are threads, and one after another where the
    /// system grants none.
    pub(crate) fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        use rayon::prelude::*;
        let start = || ThreadPoolBuilder::new().num_threads(self.count).build().ok();
        match (self.count > 1 && items.len() > 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| items.par_iter_mut().with_max_len(1).for_each(&job)),
            _ => items.iter_mut().for_each(job),
        }
    }
}

/// A strategy's view of its limits. It polls [`check`](Self::check), and takes a [`Lease`] before it allocates.
#[derive(Clone, Copy, Debug)]
pub struct Control<'a> {
    pub(crate) workers: &'a Workers,
    pub(crate) deadline: Option<Instant>,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) account: &'a Account<'a>,
    pub(crate) progress: &'a Progress,
}

impl<'a> Control<'a> {
    /// The threads that the search may use.
    pub fn threads(&self) -> usize {
        self.workers.count()
    }

    /// Fails once the search must stop. Call it about every millisecond.
    pub fn check(&self) -> Result<(), Stop> {
        if self.interrupt.is_raised() {
            Err(Stop::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Counts `bytes` toward the memory limit until the lease is dropped.
    pub fn lease(&self, bytes: usize) -> Result<Lease<'a>, Stop> {
        Ok(self.account.lease(bytes)?)
    }

    /// Where the search reports how far it is.
    pub fn progress(&self) -> &'a Progress {
        self.progress
    }
}

impl Lease<'_> {
    /// Changes the lease to `bytes` in all. If that would pass the limit, it stays as it was.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Stop> {
        Ok(self.resize(bytes)?)
    }
}
