//! Numbered jobs on many threads, with the results in order and in bounded memory.

use std::ops::{ControlFlow, Range};
use std::panic::{self, AssertUnwindSafe};
use std::task::Poll;
use std::thread;
use std::time::Duration;

use crossbeam::channel;

use crate::runtime::reorder::ReorderBuffer;
use crate::runtime::stop::Interrupt;
#[cfg(feature = "cluster")]
use crate::runtime::transport::{JobScheduler, JobSource, ProcessGroup, Transferable};

/// How far each thread may run ahead of a slow job.
const LEAD: u64 = 256;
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
    listen: impl FnMut(Event<T>) -> ControlFlow<B>,
) -> std::io::Result<ControlFlow<B>> {
    let mut window = JobWindow::new(jobs, threads, halt, listen);
    thread::scope(|scope| {
        let ((queue, queued), (sender, results)) = (channel::unbounded(), channel::unbounded());
        for started in 0..threads {
            let (queued, sender, work) = (queued.clone(), sender.clone(), &work);
            let serve = move || {
                for job in queued.iter().take_while(|_| !halt.is_raised()) {
                    let _ = sender.send(panic::catch_unwind(AssertUnwindSafe(|| (job, work(job)))));
                }
            };
            match thread::Builder::new().spawn_scoped(scope, serve) {
                Err(error) if started == 0 => return Err(error),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        while window.results.next < window.jobs.end && !halt.is_raised() {
            while let Poll::Ready(Some(job)) = window.take_job() {
                let _ = queue.send(job);
            }
            match results.recv_timeout(TICK) {
                Ok(Ok(done)) => window.finish_job(done),
                Ok(Err(panic)) => {
                    halt.raise();
                    panic::resume_unwind(panic)
                }
                Err(_) => window.tell(Event::Waiting),
            }
        }
        Ok(window.ending)
    })
}

/// As [`in_order`], for a stream of items, which is read a batch at a time. Once `halt` is raised, no more results
/// are heard, since they may have been cut short.
pub fn map_in_order<T: Sync, U: Send, E>(
    items: impl Iterator<Item = T>,
    threads: usize,
    halt: &Interrupt,
    work: impl Fn(&T) -> U + Sync,
    mut listen: impl FnMut(Event<(&T, U)>) -> Result<(), E>,
) -> Result<(), E> {
    let mut items = items.take_while(|_| !halt.is_raised()).fuse();
    loop {
        let batch: Vec<T> = items.by_ref().take(4 * LEAD as usize * threads).collect();
        if batch.is_empty() {
            return Ok(());
        }
        let job = |number: u64| (&batch[number as usize], work(&batch[number as usize]));
        let mut hear = |event| match halt.is_raised() {
            true => ControlFlow::Continue(()),
            false => listen(event).err().map_or(ControlFlow::Continue(()), ControlFlow::Break),
        };
        let numbers = 0..batch.len() as u64;
        let ending = in_order(numbers.clone(), threads.min(batch.len()), halt, job, &mut hear);
        // Where the system grants no thread, this one does the work.
        let ending = ending.unwrap_or_else(|_| numbers.map(job).map(Event::Done).try_for_each(hear));
        ending.break_value().map_or(Ok(()), Err)?;
    }
}

/// As [`in_order`], on the threads of every rank. The `jobs` and `listen` count on rank 0 alone. It also returns
/// if the group's run ends.
#[cfg(feature = "cluster")]
pub fn in_order_on_ranks<T: Transferable, B>(
    jobs: Range<u64>,
    group: ProcessGroup,
    work: impl Fn(u64) -> T + Sync,
    listen: impl FnMut(Event<T>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut window = JobWindow::new(jobs, group.threads().iter().sum(), &group.halt(), listen);
    let (is_leader, worker) = (group.is_leader(), |_| |job| (job, work(job)));
    match JobScheduler::open(group) {
        Ok(scheduler) if is_leader => scheduler.lead(worker, &mut window),
        Ok(scheduler) => scheduler.follow(worker),
        Err(_) => {}
    }
    window.ending
}

/// A sliding window over the jobs: one may start only if it is near enough to the oldest that is unfinished.
struct JobWindow<T, B, L> {
    /// Those not yet taken.
    jobs: Range<u64>,
    width: u64,
    results: ReorderBuffer<T>,
    listen: L,
    ending: ControlFlow<B>,
    halt: Interrupt,
}

impl<T, B, L: FnMut(Event<T>) -> ControlFlow<B>> JobWindow<T, B, L> {
    fn new(jobs: Range<u64>, threads: usize, halt: &Interrupt, listen: L) -> Self {
        let (results, width) = (ReorderBuffer::starting_at(jobs.start), threads as u64 * LEAD);
        Self { jobs, width, results, listen, ending: ControlFlow::Continue(()), halt: halt.clone() }
    }

    fn take_job(&mut self) -> Poll<Option<u64>> {
        let has_room = self.jobs.start - self.results.next < self.width;
        if has_room { Poll::Ready(self.jobs.next()) } else { Poll::Pending }
    }

    fn finish_job(&mut self, (job, result): (u64, T)) {
        self.results.insert(job, result);
        self.tell(Event::Waiting);
        while let Some(result) = self.results.pop() {
            self.tell(Event::Done(result));
        }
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

#[cfg(feature = "cluster")]
impl<T, B, L: FnMut(Event<T>) -> ControlFlow<B>> JobSource<u64, (u64, T)> for JobWindow<T, B, L> {
    fn next_job(&mut self) -> Poll<Option<u64>> {
        self.take_job()
    }

    fn accept(&mut self, done: (u64, T)) {
        self.finish_job(done);
    }

    fn tick(&mut self) {
        self.tell(Event::Waiting);
    }
}
