//! Master-worker scheduling: independent jobs, which rank 0 deals to the threads of every rank and whose results come back to it.

use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::balancer::LoadBalancer;
use super::group::ProcessGroup;
use super::monitor::{Monitor, Termination};
use super::port::Port;
use super::wire::Transferable;
use crate::runtime::jobs::{JobSource, Pool, TICK, with_pool};

/// How often a rank hands back the jobs that it has held since the last time and not started.
const STALE: Duration = Duration::from_millis(100);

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
        source: &mut dyn JobSource<J, R>,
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
struct LocalWorkers<'p, J, R> {
    pool: &'p Pool<J, R>,
    reported: Instant,
    swept: Instant,
    given_since_sweep: usize,
}

/// Runs `manage` beside `count` worker threads. Gives the results that came after the last report.
fn with_workers<J: Send, R: Send, H: FnMut(J) -> R>(
    monitor: &Monitor,
    count: usize,
    make_worker: impl Fn(usize) -> H + Sync,
    mut manage: impl FnMut(&mut LocalWorkers<'_, J, R>),
) -> Vec<R> {
    let guarded = |number| {
        let mut work = make_worker(number);
        move |job| monitor.guard(|| work(job))
    };
    let late = with_pool(count, monitor.halt(), guarded, &mut |pool| {
        let now = Instant::now();
        monitor.guard(|| manage(&mut LocalWorkers { pool, reported: now, swept: now, given_since_sweep: 0 }));
    });
    late.map_err(|error| monitor.fail(format_args!("starting a thread: {error}"))).unwrap_or_default()
}

impl<J, R> LocalWorkers<'_, J, R> {
    fn give(&mut self, jobs: Vec<J>) {
        self.given_since_sweep += jobs.len();
        jobs.into_iter().for_each(|job| drop(self.pool.queue.send(job)));
    }

    /// What there is to tell, once in a tick, or at once if the threads have run out of jobs.
    fn report(&mut self) -> Option<RankReport<J, R>> {
        if self.reported.elapsed() < TICK && !self.pool.waiting.is_empty() {
            return None;
        }
        let mut report =
            RankReport { results: self.pool.results.try_iter().collect(), handed_back: Vec::new() };
        if self.swept.elapsed() >= STALE {
            let stale = self.pool.waiting.len().saturating_sub(self.given_since_sweep);
            report.handed_back.extend(self.pool.waiting.try_iter().take(stale));
            (self.swept, self.given_since_sweep) = (Instant::now(), 0);
        }
        self.reported = Instant::now();
        (!report.results.is_empty() || !report.handed_back.is_empty()).then_some(report)
    }
}
