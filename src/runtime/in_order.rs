//! A parallel map whose results come in order, in bounded memory.

use std::ops::ControlFlow;
use std::task::Poll;

use super::jobs::{JobSource, run_jobs};
use super::reorder::ReorderBuffer;
use super::stop::Interrupt;
#[cfg(feature = "cluster")]
use super::transport::{JobScheduler, ProcessGroup, Transferable};

/// How far each thread may run ahead of a slow job.
const LEAD: u64 = 256;

/// What the caller of [`map_in_order`] hears.
#[derive(Debug)]
pub enum Event<T> {
    /// The next job's result.
    Done(T),
    /// It is still running.
    Waiting,
}

/// Does `work` for each job, until `listen` breaks. Then it raises `halt`, which `work` should watch.
pub fn in_order<J: Send, T: Send, B>(
    jobs: impl Iterator<Item = J>,
    threads: usize,
    halt: &Interrupt,
    work: impl Fn(J) -> T + Sync,
    listen: impl FnMut(Event<T>) -> ControlFlow<B>,
) -> std::io::Result<ControlFlow<B>> {
    let mut window = JobWindow::new(jobs, threads, halt, listen);
    run_jobs(threads, halt, |_| |(place, job)| (place, work(job)), &mut window)?;
    Ok(window.ending)
}

/// Does `work` for each item on `threads` threads, and gives `listen` the results in the order of the items.
///
/// Once `halt` is raised, no more results are heard, since they may have been
/// cut short.
pub fn map_in_order<T: Send, U: Send, E>(
    items: impl Iterator<Item = T>,
    threads: usize,
    halt: &Interrupt,
    work: impl Fn(&T) -> U + Sync,
    mut listen: impl FnMut(Event<(&T, U)>) -> Result<(), E>,
) -> Result<(), E> {
    let threads = items.size_hint().1.map_or(threads, |most| threads.min(most)).max(1);
    let mut window = JobWindow::new(items, threads, halt, |event: Event<(T, U)>| {
        let heard = match event {
            _ if halt.is_raised() => Ok(()),
            Event::Done((item, result)) => listen(Event::Done((&item, result))),
            Event::Waiting => listen(Event::Waiting),
        };
        heard.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    let map = |(place, item): (u64, T)| {
        let result = work(&item);
        (place, (item, result))
    };
    if run_jobs(threads, halt, |_| &map, &mut window).is_err() {
        // Where the system grants no thread, this one does the work.
        while let (false, Poll::Ready(Some(job))) = (halt.is_raised(), window.next_job()) {
            window.accept(map(job));
        }
    }
    window.ending.break_value().map_or(Ok(()), Err)
}

/// As [`in_order`], on the threads of every rank. The `jobs` and `listen` count on rank 0 alone. It also returns
/// if the group's run ends.
#[cfg(feature = "cluster")]
pub fn in_order_on_ranks<J: Transferable, T: Transferable, B>(
    jobs: impl Iterator<Item = J>,
    group: ProcessGroup,
    work: impl Fn(J) -> T + Sync,
    listen: impl FnMut(Event<T>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut window = JobWindow::new(jobs, group.threads().iter().sum(), &group.halt(), listen);
    let (is_leader, worker) = (group.is_leader(), |_| |(place, job): (u64, J)| (place, work(job)));
    match JobScheduler::open(group) {
        Ok(scheduler) if is_leader => scheduler.lead(worker, &mut window),
        Ok(scheduler) => scheduler.follow(worker),
        Err(_) => {}
    }
    window.ending
}

/// A sliding window over the jobs: one may start only if it is near enough to the oldest that is unfinished.
struct JobWindow<I, T, B, L> {
    /// Those not yet taken.
    jobs: std::iter::Fuse<I>,
    taken: u64,
    width: u64,
    results: ReorderBuffer<T>,
    listen: L,
    ending: ControlFlow<B>,
    halt: Interrupt,
}

impl<I: Iterator, T, B, L: FnMut(Event<T>) -> ControlFlow<B>> JobWindow<I, T, B, L> {
    fn new(jobs: I, threads: usize, halt: &Interrupt, listen: L) -> Self {
        let (jobs, results, width) = (jobs.fuse(), ReorderBuffer::starting_at(0), threads as u64 * LEAD);
        Self { jobs, taken: 0, width, results, listen, ending: ControlFlow::Continue(()), halt: halt.clone() }
    }

    fn tell(&mut self, event: Event<T>) {
        if self.ending.is_continue() {
            self.ending = (self.listen)(event);
        }
        if self.ending.is_break() {
            self.halt.raise();
        }
    }
}

impl<I, T, B, L> JobSource<(u64, I::Item), (u64, T)> for JobWindow<I, T, B, L>
where
    I: Iterator,
    L: FnMut(Event<T>) -> ControlFlow<B>,
{
    fn next_job(&mut self) -> Poll<Option<(u64, I::Item)>> {
        if self.taken - self.results.next >= self.width {
            return Poll::Pending;
        }
        Poll::Ready(self.jobs.next().map(|job| (self.taken, job)).inspect(|_| self.taken += 1))
    }

    fn accept(&mut self, (place, result): (u64, T)) {
        self.results.insert(place, result);
        while let Some(result) = self.results.pop() {
            self.tell(Event::Done(result));
        }
    }

    fn tick(&mut self) {
        self.tell(Event::Waiting);
    }
}
