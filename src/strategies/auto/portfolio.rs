//! The second stage: MaxSAT, breadth-first search and the [provers](super::provers), in rounds, until one has a proof.
//!
//! A round is measured in work and not in time, so a run takes the same course on any machine. With one thread
//! they take turns, and with more they work side by side.

use redcar::search::{Control, Outcome, Stop, Task, Verdict};
use redcar::strategy::{BreadthFirst, Direction};

use super::growth::forecast;
use super::provers::Provers;
use crate::strategies::maxsat::{MaxSat, MaxSatSearch};

/// Narrow layers are taken together, in rounds of about this many states.
const LEAST_ROUND: u64 = 100_000;
/// While one of the two looks hopeless, the other has this many times its effort.
const FAVOUR: u64 = 8;
/// A board with no solution up to this cost is likely to be unsolvable or very deep, and so one for the search.
const DEEP: u32 = 32;
/// A round of up to this effort is finished even if the search has its proof, so that which of the two answers
/// does not depend on timing.
const LONGEST_WAIT: u64 = 2_000_000;
/// A search with a layer this wide takes minutes and gigabytes.
const ENDLESS_WIDTH: f64 = 1e8;
/// More states than any machine holds.
const OUT_OF_REACH: f64 = 1e11;

type Search<'s> = dyn BreadthFirst + 's;
/// Begins a breadth-first search under a control, and hands it to some work.
pub(super) type WithSearch<'w> =
    &'w dyn Fn(&Control<'_>, &mut dyn FnMut(&mut Search<'_>) -> Outcome) -> Result<Outcome, Stop>;

/// The outcome, and the strategy that completed it. It goes on from the lower bound that `control` has.
pub(super) fn run(
    task: &Task<'_>,
    control: &Control<'_>,
    with_search: WithSearch<'_>,
    maxsat: &MaxSat,
) -> (&'static str, Outcome) {
    let (_share, proved) = (control.workers.share(), control.interrupt.child());
    let control = control.under(&proved);
    let name = if task.goal().is_some() { "bidir" } else { "par-bfs" };
    let mut portfolio = Portfolio {
        task,
        maxsat: maxsat.begin(task, &control),
        is_side_by_side: true,
        provers: Provers::new(task, &control),
    };
    portfolio.maxsat.raise_bound(control.lower_bound());

    // Whichever runs out of memory leaves it to the other, and tries again alone if the other fails too.
    let mut searched = control.stage(|control| portfolio.search(with_search, control));
    let mut stop = None;
    if !is_proof(&searched.verdict) {
        stop = portfolio.go_on_without_search(&control);
        if portfolio.is_side_by_side && !portfolio.is_proved() && control.check().is_ok() {
            portfolio.withdraw_maxsat();
            searched = control.stage(|control| portfolio.search(with_search, control));
        }
    }

    if let Some((name, outcome)) = portfolio.provers.unsolvable().filter(|_| !is_proof(&searched.verdict)) {
        return (name, Outcome { lower_bound: searched.lower_bound, ..outcome });
    }
    let mut found = portfolio.maxsat.outcome(stop);
    if portfolio.maxsat.is_proved() {
        return ("maxsat", found);
    }
    if is_proof(&searched.verdict) {
        return (name, searched);
    }
    if found.moves().is_none() {
        // MaxSAT's giving up is not why there is no answer: the search would have gone on.
        if let Err(stop) = control.check() {
            searched.verdict = Verdict::Stopped(stop);
        }
        if searched.lower_bound == found.lower_bound {
            return (name, searched);
        }
        found.verdict = searched.verdict;
    }
    ("maxsat", found)
}

/// Whatever a breadth-first search finishes, it has proved.
fn is_proof(verdict: &Verdict) -> bool {
    !matches!(verdict, Verdict::Stopped(_))
}

struct Portfolio<'p> {
    task: &'p Task<'p>,
    maxsat: MaxSatSearch<'p>,
    /// Whether MaxSAT works, and holds memory, during the search.
    is_side_by_side: bool,
    provers: Provers<'p>,
}

impl Portfolio<'_> {
    /// Whether another than the search has a proof.
    fn is_proved(&self) -> bool {
        self.maxsat.is_proved() || self.provers.unsolvable().is_some()
    }

    /// Searches until the search ends or MaxSAT's solution is proved: as `par-bfs`, or as `bidir` to a goal board.
    fn search(&mut self, with_search: WithSearch<'_>, control: &Control<'_>) -> Outcome {
        control.raise_bound(1);
        let outcome = with_search(control, &mut |search| {
            let ending = self.alternate(search, control);
            search.conclude(ending)
        });
        outcome.unwrap_or_else(|stop| control.conclude(Err(stop)))
    }

    fn alternate(&mut self, search: &mut Search<'_>, control: &Control<'_>) -> Result<Verdict, Stop> {
        if self.task.goal().is_some() {
            search.open_backward()?;
        }
        while !self.is_proved() {
            let is_alone = !self.is_side_by_side && !self.provers.are_open();
            let ending = if is_alone { search.run_while(|_| false) } else { self.round(search, control) };
            let lower_bound = control.lower_bound();
            if let Ok(Some(verdict)) = ending {
                return Ok(verdict);
            }
            if !self.maxsat.is_proved() && self.maxsat.best_cost() == Some(lower_bound) {
                // The proof is the search's, though it need not find a solution of its own.
                return Ok(self.maxsat.outcome(None).verdict);
            }
            self.maxsat.raise_bound(lower_bound);
            ending?;
        }
        Err(Stop::Interrupted)
    }

    fn withdraw_maxsat(&mut self) {
        self.maxsat.free_solvers();
        self.is_side_by_side = false;
    }

    /// One wide layer or several narrow ones, and as long a turn of MaxSAT. It gives how the search ended, if it did.
    fn round(&mut self, search: &mut Search<'_>, control: &Control<'_>) -> Result<Option<Verdict>, Stop> {
        let (threads, states) = (control.workers.threads_per_share(), next_work(search).max(LEAST_ROUND));
        // A state and a unit of MaxSAT's effort take about equally long.
        let even = states / threads.div_ceil(2) as u64;
        let (sat_threads, effort) = if !self.is_side_by_side {
            (0, 0)
        } else if self.maxsat.best_cost().is_none() && self.maxsat.lower_bound() > DEEP {
            (1, even / FAVOUR)
        } else if is_hopeless(search, self.maxsat.lower_bound()) {
            (threads, even * FAVOUR)
        } else {
            (threads / 2, even)
        };

        // Growth slows about evenly to the widest layer, which is rarely nearer than twice this depth.
        let layers = search.widths(search.narrower());
        let (mut ending, is_endless) = (Ok(None), forecast(layers, layers.len() as u32 / 2) > ENDLESS_WIDTH);
        let mut expand = || {
            let mut planned = next_work(search);
            ending = search.run_while(|search| {
                planned += next_work(search);
                planned <= states
            });
            if effort.max(states / FAVOUR) > LONGEST_WAIT && matches!(ending, Ok(Some(_))) {
                control.interrupt.raise();
            }
        };
        let sat_stop = self.side_by_side((states, is_endless, &mut expand), (effort, sat_threads), control);
        if ending == Ok(None) && (sat_stop.is_some() || self.maxsat.is_final()) {
            self.withdraw_maxsat();
        }
        ending
    }

    /// Runs a turn of the search, one of MaxSAT and one of each prover. It gives what stopped MaxSAT.
    fn side_by_side(
        &mut self,
        (states, is_endless, expand): (u64, bool, &mut (dyn FnMut() + Send)),
        (effort, sat_threads): (u64, usize),
        control: &Control<'_>,
    ) -> Option<Stop> {
        let (mut sat_stop, are_needed) = (None, is_endless && self.maxsat.lower_bound() > DEEP);
        let mut solve = || {
            sat_stop = self.maxsat.advance(effort, sat_threads).err();
            if self.maxsat.is_proved() {
                control.interrupt.raise();
            }
        };
        let mut turns = self.provers.turns(states + effort * sat_threads.max(1) as u64, are_needed);
        let mut jobs: Vec<&mut (dyn FnMut() + Send)> = vec![&mut solve, expand];
        jobs.extend(turns.iter_mut().map(|turn| turn as &mut (dyn FnMut() + Send)));
        if control.workers.threads_per_share() > 1 {
            control.for_each(&mut jobs, |job| job());
        } else {
            jobs.into_iter().for_each(|job| job());
        }
        drop(turns);
        self.provers.solution().into_iter().for_each(|moves| self.maxsat.offer(moves));
        if self.maxsat.best_cost().is_some() {
            self.provers.close();
        }
        sat_stop
    }

    /// The search has run out of memory. It gives what stopped MaxSAT.
    fn go_on_without_search(&mut self, control: &Control<'_>) -> Option<Stop> {
        let mut effort = LONGEST_WAIT;
        while self.provers.are_open() && !self.is_proved() && control.check().is_ok() {
            self.side_by_side((effort, true, &mut || {}), (effort, 1), control);
            effort += effort / 4;
            self.provers.give_up_if_hopeless(self.maxsat.is_final());
        }
        if self.is_proved() { None } else { self.maxsat.finish() }
    }
}

/// The states that the next layer is likely to expand and to add.
fn next_work(search: &Search<'_>) -> u64 {
    let side = search.narrower();
    search.width(side).unwrap_or(0) + forecast(search.widths(side), 1) as u64
}

/// Whether the layers, growing as they do now, would be far too wide before they came to `cost`.
fn is_hopeless(search: &Search<'_>, cost: u32) -> bool {
    let sides = 1 + u32::from(search.width(Direction::Backward).is_some());
    forecast(search.widths(search.narrower()), cost.saturating_sub(search.lower_bound()) / sides)
        > OUT_OF_REACH
}
