//! The threads that a solver's searches share.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::runtime::affinity;

/// A rayon pool that starts on first use, so that small searches never pay for threads.
#[derive(Debug)]
pub(crate) struct Workers {
    count: usize,
    is_pinned: bool,
    pool: OnceLock<Option<ThreadPool>>,
    shares: AtomicUsize,
}

/// One search's claim on the workers, for work that more threads only duplicate when other searches want them.
pub(crate) struct ThreadShare<'a>(&'a Workers);

impl Drop for ThreadShare<'_> {
    fn drop(&mut self) {
        self.0.shares.fetch_sub(1, Relaxed);
    }
}

impl Workers {
    pub(crate) fn new(count: usize) -> Self {
        Self { count: count.max(1), is_pinned: false, pool: OnceLock::new(), shares: AtomicUsize::new(0) }
    }

    /// Whether each thread is held to a core of its own.
    pub(super) fn pinned(self, is_pinned: bool) -> Self {
        Self { is_pinned, ..self }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// An equal part of the threads, among the searches that hold a [share](Self::share) now.
    pub(crate) fn threads_per_share(&self) -> usize {
        (self.count / self.shares.load(Relaxed).max(1)).max(1)
    }

    pub(crate) fn share(&self) -> ThreadShare<'_> {
        self.shares.fetch_add(1, Relaxed);
        ThreadShare(self)
    }

    /// Runs `job` on every item, and returns on how many threads. That is one if the system grants no more.
    pub(crate) fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) -> usize {
        let Some(pool) = self.pool_for(items.len()) else {
            items.iter_mut().for_each(job);
            return 1;
        };
        // Through `dyn`, rayon's machinery is compiled once and not for every caller.
        let job = &job;
        let mut jobs: Vec<_> = items.iter_mut().map(|item| move || job(item)).collect();
        run_all(pool, &mut Vec::from_iter(jobs.iter_mut().map(|job| job as &mut (dyn FnMut() + Send))));
        self.count.min(jobs.len())
    }

    fn pool_for(&self, jobs: usize) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.count);
            if self.is_pinned { builder.start_handler(affinity::pin) } else { builder }.build().ok()
        };
        if self.count > 1 && jobs > 1 { self.pool.get_or_init(start).as_ref() } else { None }
    }
}

fn run_all(pool: &ThreadPool, jobs: &mut [&mut (dyn FnMut() + Send)]) {
    pool.install(|| jobs.par_iter_mut().with_max_len(1).for_each(|job| job()));
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn pinned_workers_have_one_core_each_and_the_caller_keeps_all() {
        let mut masks = vec![Vec::new(); 4];
        Workers::new(2).pinned(true).for_each(&mut masks, |mask| *mask = affinity::of_this_thread());
        assert!(masks.iter().all(|mask| mask.len() == 1 && affinity::cpus().contains(&mask[0])), "{masks:?}");
        assert_eq!(affinity::of_this_thread().len(), affinity::cpus().len());
    }
}
