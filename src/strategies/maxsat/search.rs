//! A search that can be paused: workers work side by side in rounds, and pool what they know after each.

use super::bounds::{Bounds, Horizons};
use super::worker::{SatWorker, Spent};
use crate::engine::search::{Control, Outcome, Stop, Task, Verdict};
use crate::puzzle::Move;

/// The effort of the first round, which most boards do not outlast. One worker makes it alone.
const FIRST_ROUND: u64 = 2_000_000;
/// Further workers would differ only in their seeds, and gain little.
const MOST_WORKERS: usize = 8;

pub(in crate::strategies) struct MaxSatSearch<'a> {
    task: &'a Task<'a>,
    control: &'a Control<'a>,
    known: Bounds,
    workers: Vec<SatWorker<'a>>,
    most_workers: usize,
    /// The effort that the rounds so far have allowed a worker.
    clock: u64,
}

impl<'a> MaxSatSearch<'a> {
    pub(super) fn new(task: &'a Task<'a>, control: &'a Control<'a>, horizons: Horizons) -> Self {
        let known = Bounds::new(task, horizons);
        Self { task, control, known, workers: Vec::new(), most_workers: MOST_WORKERS, clock: 0 }
    }

    /// Goes on until it is [final](Self::is_final), or gives what stopped it.
    pub(in crate::strategies) fn finish(&mut self) -> Option<Stop> {
        while !self.is_final() {
            if let Err(stop) = self.advance(self.next_round(), self.control.workers.threads_per_share()) {
                return Some(stop);
            }
        }
        None
    }

    /// Lets up to `threads` workers each work for about `effort`. After an error it may be called again.
    pub(in crate::strategies) fn advance(&mut self, effort: u64, threads: usize) -> Result<(), Stop> {
        let end = self.clock.saturating_add(effort);
        while self.clock < end && !self.is_final() {
            let workers = if self.clock < FIRST_ROUND { 1 } else { threads.clamp(1, self.most_workers) };
            match self.round(workers, self.next_round().min(end - self.clock)) {
                Err(Stop::Memory) if workers > 1 => self.most_workers = 1,
                result => result?,
            }
        }
        Ok(())
    }

    /// The effort of the next round. Rounds grow, so that workers seldom wait for each other.
    fn next_round(&self) -> u64 {
        (self.clock / 4).max(FIRST_ROUND)
    }

    fn round(&mut self, workers: usize, effort: u64) -> Result<(), Stop> {
        for number in self.workers.len()..workers {
            self.workers.push(SatWorker::new(self.task, self.control, number as u32, self.known.clone()));
        }
        let (working, idle) = self.workers.split_at_mut(workers);
        idle.iter_mut().for_each(SatWorker::rest);
        working.iter_mut().for_each(|worker| worker.known.merge(&self.known));
        self.control.for_each(working, |worker| worker.work(effort));
        working.iter().for_each(|worker| self.known.merge(&worker.known));
        self.clock += effort;
        working.iter().find_map(|worker| worker.stop.clone()).map_or(Ok(()), Err)
    }

    /// Gives back its memory. It keeps its solution and its bounds.
    pub(in crate::strategies) fn free_solvers(&mut self) {
        self.workers.iter_mut().for_each(SatWorker::rest);
    }

    /// Takes in another's solution.
    pub(in crate::strategies) fn offer(&mut self, moves: Vec<Move>) {
        self.known.offer(moves);
        self.known.report(self.control);
    }

    /// Takes in that no solution costs less than `bound`.
    pub(in crate::strategies) fn raise_bound(&mut self, bound: u32) {
        self.known.lower_bound = self.known.lower_bound.max(bound);
    }

    pub(in crate::strategies) fn lower_bound(&self) -> u32 {
        self.known.lower_bound
    }

    pub(in crate::strategies) fn best_cost(&self) -> Option<u32> {
        self.known.best.as_ref().map(|&(cost, _)| cost)
    }

    /// Whether it has a solution that costs no more than the lower bound.
    pub(in crate::strategies) fn is_proved(&self) -> bool {
        self.known.is_proved()
    }

    /// Whether it has a proof, or no horizon left to try.
    pub(in crate::strategies) fn is_final(&self) -> bool {
        self.known.is_final()
    }

    /// The best that is known. `stop` is why the search ends, unless it is [final](Self::is_final).
    pub(in crate::strategies) fn outcome(&self, stop: Option<Stop>) -> Outcome {
        let turns = self.known.exhausted.unwrap_or(0);
        let verdict = match (&self.known.best, stop) {
            (Some((_, moves)), _) => Verdict::Solved(moves.clone()),
            (None, Some(stop)) => Verdict::Stopped(stop),
            (None, None) => Verdict::Stopped(Stop::GaveUp(format!("no solution within {turns} turns"))),
        };
        let each = |figure: fn(&Spent) -> u64| self.workers.iter().map(move |worker| figure(&worker.spent));
        Outcome::new(verdict, self.known.lower_bound)
            .with_detail("conflicts", each(|spent| spent.conflicts).sum::<u64>())
            .with_detail("cores", each(|spent| spent.cores).sum::<u64>())
            .with_detail("horizon", each(|spent| spent.horizon.into()).max().unwrap_or(0))
    }
}
