//! Master-worker scheduling: independent jobs, which rank 0 deals to the threads of every rank and whose results come back to it.

use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, Sender};
use serde::{Deserialize, Serialize};

use super::balancer::LoadBalancer;
use super::group::ProcessGroup;
use super::monitor::{Monitor, Termination};
use super::port::Port;
use super::wire::Transferable;

/// How often a rank with jobs in its queue reports. A message for each result would cost more than a small puzzle.
const TICK: Duration = Duration::from_millis(5);
/// How often a rank hands back the jobs that it has held since the last time and not started.
const STALE: Duration = Duration::from_millis(100);

/// Where rank 0 gets jobs, and puts results in the order in which they come.
pub trait JobSource<J, R> {
    /// It must not block. After `None` it gives only `None`.
    fn next_job(&mut self) -> Poll<Option<J>>;
    fn accept(&mut self, result: R);
    /// Called every few milliseconds.
    fn tick(&mut self) {}
}

#[derive(Serialize, Deserialize)]
struct RankReport<J, R> {
    results: Vec<R>,
    handed_back: Vec<J>,
}

/// A rank's part in the work. It belongs to the thread that opened it.
pub struct JobScheduler {
    port: Port,
    monitor: Arc<Monitor>,
    threads: Vec<usize>,
}

impl JobScheduler {
    pub fn open(group: ProcessGroup) -> Result<Self, Termination> {
        let (monitor, threads) = (group.monitor(), group.threads().to_vec());
        let port = Port::new(group.open(1)?.swap_remove(0), Arc::clone(&monitor));
        Ok(Self { port, monitor, threads })
    }

    /// Rank 0's value. Every rank must ask, before the work starts.
    pub fn of_leader<T: Transferable>(&mut self, own: Option<T>) -> Result<T, Termination> {
        self.port.of_leader(own)
    }

    /// On rank 0: deals until every job is done, or the group [halts](ProcessGroup::halt). Each of the rank's
    /// threads works with the function that `make_worker` makes from its number.
    pub fn lead<J: Transferable, R: Transferable, H: FnMut(J) -> R>(
        mut self,
        make_worker: impl Fn(usize) -> H + Sync,
        source: &mut impl JobSource<J, R>,
    ) {
        let (mut balancer, mut returned, mut is_exhausted) =
            (LoadBalancer::new(&self.threads), VecDeque::new(), false);
        let late = with_workers(&self.monitor, self.threads[0], make_worker, |workers| {
            loop {
                let own = workers.report();
                let others = (1..self.threads.len()).flat_map(|rank| {
                    iter::from_fn(|| self.port.take_value(rank))
                        .map(|report| (rank, report))
                        .collect::<Vec<_>>()
                });
                for (rank, RankReport { results, handed_back }) in
                    own.map(|own| (0, own)).into_iter().chain(others)
                {
                    balancer.note(rank, results.len(), handed_back.len());
                    results.into_iter().for_each(|result| source.accept(result));
                    returned.extend(handed_back);
                }
                source.tick();
                if self.monitor.halt().is_raised() {
                    return;
                }
                let mut fresh = || match source.next_job() {
                    Poll::Ready(job) => {
                        is_exhausted = job.is_none();
                        job
                    }
                    Poll::Pending => None,
                };
                let dealt = balancer.deal(iter::from_fn(|| returned.pop_front().or_else(&mut fresh)));
                for (rank, jobs) in dealt.into_iter().enumerate().filter(|(_, jobs)| !jobs.is_empty()) {
                    match rank {
                        0 => workers.give(jobs),
                        _ => self.port.send_value(rank, &jobs),
                    }
                }
                if is_exhausted && balancer.is_idle() {
                    return;
                }
                self.port.wait(TICK);
            }
        });
        late.into_iter().for_each(|result| source.accept(result));
    }

    /// On any other rank: works until the run is over.
    pub fn follow<J: Transferable, R: Transferable, H: FnMut(J) -> R>(
        mut self,
        make_worker: impl Fn(usize) -> H + Sync,
    ) {
        with_workers(&self.monitor, self.threads[self.monitor.rank()], make_worker, |workers| {
            loop {
                iter::from_fn(|| self.port.take_value(0)).for_each(|jobs| workers.give(jobs));
                let report = workers.report();
                // After the report is made, so that no search that the halt cut short is in one that is sent.
                if self.monitor.halt().is_raised() {
                    return;
                }
                report.inspect(|report| self.port.send_value(0, report));
                self.port.wait(TICK);
            }
        });
    }
}

/// The threads of one rank.
struct LocalWorkers<J, R> {
    queue: Sender<J>,
    waiting: Receiver<J>,
    results: Receiver<R>,
    reported: Instant,
    swept: Instant,
    given_since_sweep: usize,
}

/// Runs `manage` beside `count` worker threads. Gives the results that came after the last report.
fn with_workers<J: Send, R: Send, H: FnMut(J) -> R>(
    monitor: &Monitor,
    count: usize,
    make_worker: impl Fn(usize) -> H + Sync,
    manage: impl FnOnce(&mut LocalWorkers<J, R>),
) -> Vec<R> {
    let ((queue, waiting), (outbox, results)) = (channel::unbounded(), channel::unbounded());
    let manager = thread::current();
    let serve = |number| {
        let mut work = make_worker(number);
        for job in waiting.iter().take_while(|_| !monitor.halt().is_raised()) {
            let _ = outbox.send(work(job));
            if waiting.is_empty() {
                manager.unpark();
            }
        }
    };
    thread::scope(|scope| {
        for number in 0..count {
            let serve = move || monitor.guard(|| serve(number));
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, serve) {
                monitor.fail(format_args!("starting {count} threads: {error}"));
                break;
            }
        }
        let (waiting, results, now) = (waiting.clone(), results.clone(), Instant::now());
        let mut workers =
            LocalWorkers { queue, waiting, results, reported: now, swept: now, given_since_sweep: 0 };
        monitor.guard(|| manage(&mut workers));
    });
    results.try_iter().collect()
}

impl<J, R> LocalWorkers<J, R> {
    fn give(&mut self, jobs: Vec<J>) {
        self.given_since_sweep += jobs.len();
        jobs.into_iter().for_each(|job| drop(self.queue.send(job)));
    }

    /// What there is to tell, once in a tick, or at once if the threads have run out of jobs.
    fn report(&mut self) -> Option<RankReport<J, R>> {
        if self.reported.elapsed() < TICK && !self.waiting.is_empty() {
            return None;
        }
        let mut report = RankReport { results: self.results.try_iter().collect(), handed_back: Vec::new() };
        if self.swept.elapsed() >= STALE {
            let stale = self.waiting.len().saturating_sub(self.given_since_sweep);
            report.handed_back.extend(self.waiting.try_iter().take(stale));
            (self.swept, self.given_since_sweep) = (Instant::now(), 0);
        }
        self.reported = Instant::now();
        (!report.results.is_empty() || !report.handed_back.is_empty()).then_some(report)
    }
}
