//! Numbered jobs on the threads of every rank, with the results in order on rank 0.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::task::Poll;

use super::in_order::{Event, LEAD};
use crate::engine::search::Interrupt;
use crate::engine::transport::Cluster;
use crate::engine::transport::farm::{Cargo, Client, Farm};

/// As [`in_order`](super::in_order()), with the cluster's halt. The `jobs` and `listen` count on rank 0 alone. It also
/// returns if the cluster's run ends.
pub fn in_order_on_ranks<T: Cargo, B>(
    jobs: Range<u64>,
    cluster: Cluster,
    work: impl Fn(u64) -> T + Sync,
    listen: impl FnMut(Event<T>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (is_leader, halt) = (cluster.is_leader(), cluster.halt());
    let lead = (cluster.threads().iter().sum::<usize>() * LEAD) as u64;
    let (waiting, ending) = (BTreeMap::new(), ControlFlow::Continue(()));
    let mut line = Line { turn: jobs.start, jobs, lead, waiting, listen, ending, halt };
    let hand = |_| |job| (job, work(job));
    match Farm::open(cluster) {
        Ok(farm) if is_leader => farm.lead(hand, &mut line),
        Ok(farm) => farm.follow(hand),
        Err(_) => {}
    }
    line.ending
}

struct Line<T, B, L> {
    /// Those not yet dealt.
    jobs: Range<u64>,
    /// The job whose result is heard next, and how far past it others may be dealt.
    turn: u64,
    lead: u64,
    waiting: BTreeMap<u64, T>,
    listen: L,
    ending: ControlFlow<B>,
    halt: Interrupt,
}

impl<T, B, L: FnMut(Event<T>) -> ControlFlow<B>> Line<T, B, L> {
    fn tell(&mut self, event: Event<T>) {
        if self.ending.is_continue() {
            self.ending = (self.listen)(event);
        }
        if self.ending.is_break() {
            self.halt.raise();
        }
    }
}

impl<T, B, L: FnMut(Event<T>) -> ControlFlow<B>> Client<u64, (u64, T)> for Line<T, B, L> {
    fn next_job(&mut self) -> Poll<Option<u64>> {
        if self.jobs.start < self.turn + self.lead { Poll::Ready(self.jobs.next()) } else { Poll::Pending }
    }

    fn accept(&mut self, (job, result): (u64, T)) {
        self.waiting.insert(job, result);
        while let Some(result) = self.waiting.remove(&self.turn) {
            self.turn += 1;
            self.tell(Event::Done(result));
        }
    }

    fn tick(&mut self) {
        self.tell(Event::Waiting);
    }
}
