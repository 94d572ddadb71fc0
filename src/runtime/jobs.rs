//! Independent jobs on a pool of threads. Corpora, [`in_order`](super::in_order) and the ranks of a run all work so.
//!
//! The calling thread manages: it takes jobs from a [`JobSource`] and gives it the results. It wakes only every few
//! milliseconds, or when the queue runs dry, because a wake-up for each job would cost more than a small puzzle.

use std::io;
use std::task::Poll;
use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, Receiver, Sender};

use super::stop::Interrupt;

pub const TICK: Duration = Duration::from_millis(5);

/// Where jobs come from, and where results go in the order in which they are finished.
pub trait JobSource<J, R> {
    /// No result is accepted while it blocks. After `None` it gives only `None`.
    fn next_job(&mut self) -> Poll<Option<J>>;
    fn accept(&mut self, result: R);
    /// Called every few milliseconds.
    fn tick(&mut self);
}

/// Does the jobs of `source` until they end or `halt` is raised. Each thread works with the function that
/// `make_worker` makes from its number. It fails only if no thread can be started.
pub fn run_jobs<J: Send, R: Send, W: FnMut(J) -> R>(
    threads: usize,
    halt: &Interrupt,
    make_worker: impl Fn(usize) -> W + Sync,
    source: &mut dyn JobSource<J, R>,
) -> io::Result<()> {
    // Enough of the quickest jobs to last while the manager sleeps, or waits for a core.
    let room = (128 * threads).max(2048);
    let late = with_pool(threads, halt, make_worker, &mut |pool| {
        let (mut unfinished, mut is_exhausted) = (0, false);
        loop {
            for result in pool.results.try_iter() {
                unfinished -= 1;
                source.accept(result);
            }
            source.tick();
            while unfinished < room
                && !is_exhausted
                && !halt.is_raised()
                && let Poll::Ready(job) = source.next_job()
            {
                is_exhausted = job.is_none();
                unfinished += usize::from(job.is_some_and(|job| pool.queue.send(job).is_ok()));
            }
            if halt.is_raised() || (is_exhausted && unfinished == 0) {
                return;
            }
            thread::park_timeout(TICK);
        }
    })?;
    late.into_iter().for_each(|result| source.accept(result));
    Ok(())
}

/// The manager's ends of the channels to its threads.
pub struct Pool<J, R> {
    pub queue: Sender<J>,
    /// The jobs that no thread has taken yet.
    pub waiting: Receiver<J>,
    pub results: Receiver<R>,
}

/// Runs `manage` beside as many of the `threads` as the system grants, and gives the results that it left untaken.
pub fn with_pool<J: Send, R: Send, W: FnMut(J) -> R>(
    threads: usize,
    halt: &Interrupt,
    make_worker: impl Fn(usize) -> W + Sync,
    manage: &mut dyn FnMut(&Pool<J, R>),
) -> io::Result<Vec<R>> {
    let ((queue, waiting), (outbox, results)) = (channel::unbounded(), channel::unbounded());
    let manager = thread::current();
    let serve = |number| {
        let (_guard, mut work) = (HaltOnPanic(halt), make_worker(number));
        for job in waiting.iter().take_while(|_| !halt.is_raised()) {
            let _ = outbox.send(work(job));
            if waiting.is_empty() {
                manager.unpark();
            }
        }
    };
    thread::scope(|scope| {
        let pool = Pool { queue, waiting: waiting.clone(), results: results.clone() };
        for number in 0..threads {
            match thread::Builder::new().spawn_scoped(scope, move || serve(number)) {
                Err(error) if number == 0 => return Err(error),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        let _guard = HaltOnPanic(halt);
        manage(&pool);
        Ok(())
    })?;
    Ok(results.try_iter().collect())
}

/// Without it, the other threads would wait for the result of one that panicked.
struct HaltOnPanic<'h>(&'h Interrupt);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.raise();
        }
    }
}
