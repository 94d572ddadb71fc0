//! Numbered jobs on many threads, with the results in order and in bounded memory.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, RecvTimeoutError};

use crate::engine::search::Interrupt;

/// How far each thread may run ahead of a slow job.
pub(super) const LEAD: usize = 256;
const TICK: Duration = Duration::from_millis(20);

/// What the caller of [`in_order`] hears.
#[derive(Debug)]
pub enum Event<T> {
    /// The next job's result.
    Done(T),
    /// It is still running.
    Waiting,
}

/// Does `work` for each number, until `listen` breaks. Then it raises `halt`, which `work` should watch.
pub fn in_order<T: Send, B>(
    jobs: Range<u64>,
    threads: usize,
    halt: &Interrupt,
    work: impl Fn(u64) -> T + Sync,
    mut listen: impl FnMut(Event<T>) -> ControlFlow<B>,
) -> std::io::Result<ControlFlow<B>> {
    let (tickets, line) = channel::bounded(threads * LEAD);
    let (jobs, work) = (&Mutex::new(jobs), &work);
    thread::scope(|scope| {
        for started in 0..threads {
            let tickets = tickets.clone();
            let take = move || {
                let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
                let (job, (result, ticket)) =
                    (jobs.next().filter(|_| !halt.is_raised())?, channel::bounded(1));
                tickets.send(ticket).ok().map(|()| (job, result))
            };
            let serve =
                move || std::iter::from_fn(take).for_each(|(job, result)| drop(result.send(work(job))));
            match thread::Builder::new().spawn_scoped(scope, serve) {
                Err(error) if started == 0 => return Err(error),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(tickets);
        let ending = line.into_iter().try_for_each(|ticket| {
            loop {
                match ticket.recv_timeout(TICK) {
                    Ok(result) => return listen(Event::Done(result)),
                    Err(RecvTimeoutError::Timeout) => listen(Event::Waiting)?,
                    // A gap must not pass for a finished run.
                    Err(RecvTimeoutError::Disconnected) => panic!("a worker thread crashed"),
                }
            }
        });
        if ending.is_break() {
            halt.raise();
        }
        Ok(ending)
    })
}
