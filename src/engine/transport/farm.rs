//! Independent jobs, which rank 0 deals to the threads of every rank and whose results come back to it.

use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, Sender};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::dealer::Dealer;
use super::{Cluster, Ending, Health, Port};

/// The longest that a result waits to be reported. Reporting each at once would cost more than a small puzzle.
const TICK: Duration = Duration::from_millis(5);
/// A job that no thread has started after this long goes back, for a rank that is free.
const STALE: Duration = Duration::from_millis(100);
/// As much as a main thread has: depth-first strategies recurse.
const STACK: usize = 8 << 20;

/// A job or a result.
pub trait Cargo: Serialize + DeserializeOwned + Send {}
impl<T: Serialize + DeserializeOwned + Send> Cargo for T {}

/// Where rank 0 gets jobs, and puts results in the order in which they come.
pub trait Client<J, R> {
    /// It must not block. After `None` it gives only `None`.
    fn next_job(&mut self) -> Poll<Option<J>>;
    fn accept(&mut self, result: R);
    /// Called every few milliseconds.
    fn tick(&mut self) {}
}

#[derive(Serialize, Deserialize)]
struct Report<J, R> {
    results: Vec<R>,
    handed_back: Vec<J>,
}

/// A rank's part in the work. It belongs to the thread that opened it.
pub struct Farm {
    port: Port,
    health: Arc<Health>,
    threads: Vec<usize>,
}

impl Farm {
    pub fn open(cluster: Cluster) -> Result<Self, Ending> {
        let (health, threads) = (Arc::clone(&cluster.health), cluster.threads.clone());
        let port = Port::new(cluster.open(1)?.swap_remove(0), Arc::clone(&health));
        Ok(Self { port, health, threads })
    }

    /// Rank 0's value. Every rank must ask, before the work starts.
    pub fn of_leader<T: Cargo>(&mut self, own: Option<T>) -> Result<T, Ending> {
        self.port.of_leader(own)
    }

    /// On rank 0: deals until every job is done, or the cluster [halts](Cluster::halt). Each of the rank's
    /// threads works with the function that `hand` makes from its number.
    pub fn lead<J: Cargo, R: Cargo, H: FnMut(J) -> R>(
        mut self,
        hand: impl Fn(usize) -> H + Sync,
        client: &mut impl Client<J, R>,
    ) {
        let (mut dealer, mut unwanted, mut is_dry) = (Dealer::new(&self.threads), VecDeque::new(), false);
        let late = with_hands(&self.health, self.threads[0], hand, |hands| {
            loop {
                let own = hands.report();
                let others = (1..self.threads.len()).flat_map(|rank| {
                    iter::from_fn(|| self.port.take_value(rank))
                        .map(|report| (rank, report))
                        .collect::<Vec<_>>()
                });
                for (rank, Report { results, handed_back }) in
                    own.map(|own| (0, own)).into_iter().chain(others)
                {
                    dealer.note(rank, results.len(), handed_back.len());
                    results.into_iter().for_each(|result| client.accept(result));
                    unwanted.extend(handed_back);
                }
                client.tick();
                if self.health.halt().is_raised() {
                    return;
                }
                let mut fresh = || match client.next_job() {
                    Poll::Ready(job) => {
                        is_dry = job.is_none();
                        job
                    }
                    Poll::Pending => None,
                };
                let dealt = dealer.deal(iter::from_fn(|| unwanted.pop_front().or_else(&mut fresh)));
                for (rank, jobs) in dealt.into_iter().enumerate().filter(|(_, jobs)| !jobs.is_empty()) {
                    match rank {
                        0 => hands.give(jobs),
                        _ => self.port.send_value(rank, &jobs),
                    }
                }
                if is_dry && dealer.is_idle() {
                    return;
                }
                self.port.wait(TICK);
            }
        });
        late.into_iter().for_each(|result| client.accept(result));
    }

    /// On any other rank: works until the run is over.
    pub fn follow<J: Cargo, R: Cargo, H: FnMut(J) -> R>(mut self, hand: impl Fn(usize) -> H + Sync) {
        with_hands(&self.health, self.threads[self.health.rank()], hand, |hands| {
            loop {
                iter::from_fn(|| self.port.take_value(0)).for_each(|jobs| hands.give(jobs));
                let report = hands.report();
                // After the report is made, so that no search that the halt cut short is in one that is sent.
                if self.health.halt().is_raised() {
                    return;
                }
                report.inspect(|report| self.port.send_value(0, report));
                self.port.wait(TICK);
            }
        });
    }
}

/// The threads of one rank.
struct Hands<J, R> {
    queue: Sender<J>,
    waiting: Receiver<J>,
    results: Receiver<R>,
    reported: Instant,
    swept: Instant,
    given_since_sweep: usize,
}

/// Gives the results that came after the last report.
fn with_hands<J: Send, R: Send, H: FnMut(J) -> R>(
    health: &Health,
    count: usize,
    hand: impl Fn(usize) -> H + Sync,
    manage: impl FnOnce(&mut Hands<J, R>),
) -> Vec<R> {
    let ((queue, waiting), (outbox, results)) = (channel::unbounded(), channel::unbounded());
    let manager = thread::current();
    let serve = |number| {
        let mut work = hand(number);
        for job in waiting.iter().take_while(|_| !health.halt().is_raised()) {
            let _ = outbox.send(work(job));
            if waiting.is_empty() {
                manager.unpark();
            }
        }
    };
    thread::scope(|scope| {
        for number in 0..count {
            let serve = move || health.guard(|| serve(number));
            if let Err(error) = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, serve) {
                health.fail(format_args!("starting {count} threads: {error}"));
                break;
            }
        }
        let (waiting, results, now) = (waiting.clone(), results.clone(), Instant::now());
        let mut hands = Hands { queue, waiting, results, reported: now, swept: now, given_since_sweep: 0 };
        health.guard(|| manage(&mut hands));
    });
    results.try_iter().collect()
}

impl<J, R> Hands<J, R> {
    fn give(&mut self, jobs: Vec<J>) {
        self.given_since_sweep += jobs.len();
        jobs.into_iter().for_each(|job| drop(self.queue.send(job)));
    }

    /// What there is to tell, once in a tick, or at once if the threads have run out of jobs.
    fn report(&mut self) -> Option<Report<J, R>> {
        if self.reported.elapsed() < TICK && !self.waiting.is_empty() {
            return None;
        }
        let mut report = Report { results: self.results.try_iter().collect(), handed_back: Vec::new() };
        if self.swept.elapsed() >= STALE {
            let stale = self.waiting.len().saturating_sub(self.given_since_sweep);
            report.handed_back.extend(self.waiting.try_iter().take(stale));
            (self.swept, self.given_since_sweep) = (Instant::now(), 0);
        }
        self.reported = Instant::now();
        (!report.results.is_empty() || !report.handed_back.is_empty()).then_some(report)
    }
}
