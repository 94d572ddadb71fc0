//! A search that can be paused: lanes work side by side in rounds, and pool what they know after each.

use super::knowledge::{Horizons, Knowledge};
use super::lane::{Lane, Spent};
use crate::engine::search::{Control, Outcome, Stop, Task, Verdict};

/// The effort of the first round, which most boards do not outlast. One lane makes it alone.
const FIRST_ROUND: u64 = 2_000_000;
/// Further lanes would differ only in their seeds, and gain little.
const MOST_LANES: usize = 8;

pub(in crate::strategy) struct Search<'a> {
    task: &'a Task<'a>,
    control: &'a Control<'a>,
    known: Knowledge,
    lanes: Vec<Lane<'a>>,
    most_lanes: usize,
    /// The effort that the rounds so far have allowed a lane.
    clock: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(task: &'a Task<'a>, control: &'a Control<'a>, horizons: Horizons) -> Self {
        let known = Knowledge::new(task, horizons);
        Self { task, control, known, lanes: Vec::new(), most_lanes: MOST_LANES, clock: 0 }
    }

    /// Goes on until it is [final](Self::is_final), or gives what stopped it.
    pub(in crate::strategy) fn finish(&mut self) -> Option<Stop> {
        while !self.is_final() {
            if let Err(stop) = self.advance(self.next_round(), self.control.workers.threads_per_share()) {
                return Some(stop);
            }
        }
        None
    }

    /// Lets up to `threads` lanes each work for about `effort`. After an error it may be called again.
    pub(in crate::strategy) fn advance(&mut self, effort: u64, threads: usize) -> Result<(), Stop> {
        let end = self.clock.saturating_add(effort);
        while self.clock < end && !self.is_final() {
            let lanes = if self.clock < FIRST_ROUND { 1 } else { threads.clamp(1, self.most_lanes) };
            match self.round(lanes, self.next_round().min(end - self.clock)) {
                Err(Stop::Memory) if lanes > 1 => self.most_lanes = 1,
                result => result?,
            }
        }
        Ok(())
    }

    /// The effort of the next round. Rounds grow, so that lanes seldom wait for each other.
    fn next_round(&self) -> u64 {
        (self.clock / 4).max(FIRST_ROUND)
    }

    fn round(&mut self, lanes: usize, effort: u64) -> Result<(), Stop> {
        for number in self.lanes.len()..lanes {
            self.lanes.push(Lane::new(self.task, self.control, number as u32, self.known.clone()));
        }
        let (working, idle) = self.lanes.split_at_mut(lanes);
        idle.iter_mut().for_each(Lane::rest);
        working.iter_mut().for_each(|lane| lane.known.merge(&self.known));
        self.control.workers.for_each(working, |lane| lane.work(effort));
        working.iter().for_each(|lane| self.known.merge(&lane.known));
        self.clock += effort;
        working.iter().find_map(|lane| lane.stop.clone()).map_or(Ok(()), Err)
    }

    /// Gives back its memory. It keeps its solution and its bounds.
    pub(in crate::strategy) fn free_solvers(&mut self) {
        self.lanes.iter_mut().for_each(Lane::rest);
    }

    /// Takes in that no solution costs less than `bound`.
    pub(in crate::strategy) fn raise_bound(&mut self, bound: u32) {
        self.known.lower_bound = self.known.lower_bound.max(bound);
    }

    pub(in crate::strategy) fn lower_bound(&self) -> u32 {
        self.known.lower_bound
    }

    pub(in crate::strategy) fn best_cost(&self) -> Option<u32> {
        self.known.best.as_ref().map(|&(cost, _)| cost)
    }

    /// Whether it has a solution that costs no more than the lower bound.
    pub(in crate::strategy) fn is_proved(&self) -> bool {
        self.known.is_proved()
    }

    /// Whether it has a proof, or no horizon left to try.
    pub(in crate::strategy) fn is_final(&self) -> bool {
        self.known.is_final()
    }

    /// The best that is known. `stop` is why the search ends, unless it is [final](Self::is_final).
    pub(in crate::strategy) fn outcome(&self, stop: Option<Stop>) -> Outcome {
        let turns = self.known.exhausted.unwrap_or(0);
        let verdict = match (&self.known.best, stop) {
            (Some((_, moves)), _) => Verdict::Solved(moves.clone()),
            (None, Some(stop)) => Verdict::Stopped(stop),
            (None, None) => Verdict::Stopped(Stop::GaveUp(format!("no solution within {turns} turns"))),
        };
        let each = |figure: fn(&Spent) -> u64| self.lanes.iter().map(move |lane| figure(&lane.spent));
        Outcome::new(verdict, self.known.lower_bound)
            .with_detail("conflicts", each(|spent| spent.conflicts).sum::<u64>())
            .with_detail("cores", each(|spent| spent.cores).sum::<u64>())
            .with_detail("horizon", each(|spent| spent.horizon.into()).max().unwrap_or(0))
    }
}
