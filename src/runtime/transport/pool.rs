//! A process's timely workers, on threads that outlive each search.
//!
//! A timely worker cannot leave its thread, and a search borrows its limits from the caller. A pool's broadcast
//! brings the one to the other.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::group::ProcessGroup;
use super::monitor::{Monitor, Termination};
use super::port::Port;

thread_local! {
    static PORT: RefCell<Option<Port>> = const { RefCell::new(None) };
}

pub(crate) struct DataflowPool {
    pool: ThreadPool,
    monitor: Arc<Monitor>,
}

impl DataflowPool {
    /// Timely needs as many workers in one process as in another, so the rank with the fewest threads decides.
    pub(crate) fn new(group: ProcessGroup) -> Result<Self, Termination> {
        let (monitor, count) = (group.monitor(), group.threads().iter().copied().min().unwrap_or(1));
        let pool = ThreadPoolBuilder::new().num_threads(count).build();
        let pool = pool.map_err(|error| monitor.fail(format_args!("starting {count} threads: {error}")))?;
        let allocators = Mutex::new(group.open(count)?.into_iter().map(Some).collect::<Vec<_>>());
        pool.broadcast(|thread| {
            let allocator = allocators.lock().unwrap_or_else(PoisonError::into_inner)[thread.index()].take();
            PORT.set(allocator.map(|allocator| Port::new(allocator, Arc::clone(&monitor))));
        });
        Ok(Self { pool, monitor })
    }

    /// Runs `work` on every worker at once, and gives what the first one returns.
    pub(crate) fn each<T: Send>(&self, work: impl Fn(&mut Port) -> T + Sync) -> T {
        let on_own_port =
            || PORT.with_borrow_mut(|port| work(port.as_mut().expect("each thread has a port")));
        self.pool.broadcast(|_| self.monitor.guard(on_own_port)).swap_remove(0)
    }
}
