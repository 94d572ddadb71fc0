//! The second stage: MaxSAT and breadth-first search, in rounds, until either has a proof.
//!
//! A round is measured in work and not in time, so a run takes the same course on any machine. With one thread
//! the two take turns, and with more they work side by side.

use super::sweep::Sweep;
use crate::engine::layers::{TRAIL_LENGTH, Trails};
use crate::engine::search::{Control, Outcome, Stop, Verdict};
use crate::strategy::maxsat::{self, MaxSat};
use crate::strategy::problem::Problem;

/// Narrow layers are taken together, in rounds of about this many states.
const LEAST_ROUND: u64 = 100_000;
/// While one of the two looks hopeless, the other has this many times its effort.
const FAVOUR: u64 = 8;
/// A board with no solution up to this cost is likely to be unsolvable or very deep, and so one for the search.
const DEEP: u32 = 32;
/// A round of up to this effort is finished even if the search has its proof, so that which of the two answers
/// does not depend on timing.
const LONGEST_WAIT: u64 = 2_000_000;

/// The outcome, and the strategy that completed it. No solution costs less than `lower_bound`.
pub(super) fn run<const N: usize, const K: usize>(
    problem: &Problem<'_, '_, N, K>,
    maxsat: &MaxSat,
    lower_bound: u32,
) -> (&'static str, Outcome) {
    let (_share, proved) = (problem.control.workers.share(), problem.control.interrupt.child());
    let control = Control { interrupt: &proved, ..*problem.control };
    let mut race = Race {
        problem: &Problem { control: &control, ..*problem },
        rule: &Trails::new(problem.space, TRAIL_LENGTH),
        maxsat: maxsat.begin(problem.task, &control),
        is_side_by_side: true,
    };
    race.maxsat.raise_bound(lower_bound);

    // Whichever runs out of memory leaves it to the other, and tries again alone if the other fails too.
    let mut swept = race.sweep();
    let mut stop = None;
    if !is_proof(&swept.verdict) {
        stop = race.maxsat.finish();
        if race.is_side_by_side && !race.maxsat.is_proved() && control.check().is_ok() {
            race.withdraw_maxsat();
            swept = race.sweep();
        }
    }

    let mut found = race.maxsat.outcome(stop);
    if race.maxsat.is_proved() {
        return ("maxsat", found);
    }
    if is_proof(&swept.verdict) {
        return (Sweep::name(problem), swept);
    }
    if found.moves().is_none() {
        // MaxSAT's giving up is not why there is no answer: the search would have gone on.
        swept.verdict = Verdict::Stopped(control.check().err().unwrap_or(Stop::Memory));
        if swept.lower_bound == found.lower_bound {
            return (Sweep::name(problem), swept);
        }
        found.verdict = swept.verdict;
    }
    ("maxsat", found)
}

/// Whatever a breadth-first search finishes, it has proved.
fn is_proof(verdict: &Verdict) -> bool {
    !matches!(verdict, Verdict::Stopped(_))
}

struct Race<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, 'p, N, K>,
    rule: &'p Trails<N>,
    maxsat: maxsat::Search<'p>,
    /// Whether MaxSAT works, and holds memory, during the search.
    is_side_by_side: bool,
}

impl<'p, const N: usize, const K: usize> Race<'p, N, K> {
    /// Searches until the search ends or MaxSAT's solution is proved.
    fn sweep(&mut self) -> Outcome {
        let mut sweep = match Sweep::new(self.problem, self.rule) {
            Ok(sweep) => sweep,
            Err(stop) => return Outcome::new(Verdict::Stopped(stop), 1),
        };
        while sweep.verdict.is_none() && !self.maxsat.is_proved() {
            if self.is_side_by_side {
                let stop = self.round(&mut sweep);
                if sweep.verdict.is_none() && (stop.is_some() || self.maxsat.is_final()) {
                    self.withdraw_maxsat();
                }
            } else {
                sweep.advance();
            }
            if !self.maxsat.is_proved() && self.maxsat.best_cost() == Some(sweep.lower_bound) {
                // The proof is the search's, though it need not find a solution of its own.
                sweep.verdict = Some(self.maxsat.outcome(None).verdict);
            } else {
                self.maxsat.raise_bound(sweep.lower_bound);
            }
        }
        sweep.into_outcome()
    }

    fn withdraw_maxsat(&mut self) {
        self.maxsat.free_solvers();
        self.is_side_by_side = false;
    }

    /// One wide layer or several narrow ones, and as long a spell of MaxSAT. It gives what stopped MaxSAT.
    fn round(&mut self, sweep: &mut Sweep<'p, N, K>) -> Option<Stop> {
        let (control, threads) = (self.problem.control, self.problem.control.workers.threads_per_share());
        let states = sweep.next_work().max(LEAST_ROUND);
        // A state and a unit of MaxSAT's effort take about equally long.
        let even = states / threads.div_ceil(2) as u64;
        let (lanes, effort) = if self.maxsat.best_cost().is_none() && self.maxsat.lower_bound() > DEEP {
            (1, even / FAVOUR)
        } else if sweep.is_hopeless(self.maxsat.lower_bound()) {
            (threads, even * FAVOUR)
        } else {
            (threads / 2, even)
        };

        let mut stop = None;
        let mut solve = || {
            stop = self.maxsat.advance(effort, lanes).err();
            if self.maxsat.is_proved() {
                control.interrupt.raise();
            }
        };
        let mut search = || {
            let mut done = 0;
            while sweep.verdict.is_none() && (done == 0 || done + sweep.next_work() <= states) {
                done += sweep.next_work();
                sweep.advance();
            }
            if effort > LONGEST_WAIT && sweep.verdict.as_ref().is_some_and(is_proof) {
                control.interrupt.raise();
            }
        };
        let mut both: [&mut (dyn FnMut() + Send); 2] = [&mut solve, &mut search];
        if threads > 1 {
            control.workers.for_each(&mut both, |job| job());
        } else {
            both.into_iter().for_each(|job| job());
        }
        stop
    }
}
