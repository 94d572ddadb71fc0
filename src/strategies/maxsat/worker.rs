//! One SAT solver's work: one horizon after another.

use super::bounds::Bounds;
use super::cores::{Finding, Oll};
use super::formula::Formula;
use crate::engine::logic::sat::Sat;
use crate::engine::logic::shorten::shorten;
use crate::engine::search::{Control, Stop, Task};

/// What has been spent, on horizons past and present.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    pub(super) effort: u64,
    pub(super) conflicts: u64,
    pub(super) cores: u64,
    /// The longest so far.
    pub(super) horizon: u32,
}

pub(super) struct SatWorker<'a> {
    task: &'a Task<'a>,
    control: &'a Control<'a>,
    number: u32,
    /// Its own copy, so that what it does never depends on how fast the others are.
    pub(super) known: Bounds,
    pub(super) spent: Spent,
    /// The effort at which it pauses.
    allowance: u64,
    attempt: Option<Attempt<'a>>,
    pub(super) stop: Option<Stop>,
}

struct Attempt<'a> {
    horizon: u32,
    sat: Sat<'a>,
    formula: Formula<'a>,
    oll: Oll,
    /// The solver's effort and conflicts that the worker has already counted.
    counted: (u64, u64),
}

impl<'a> SatWorker<'a> {
    pub(super) fn new(task: &'a Task<'a>, control: &'a Control<'a>, number: u32, known: Bounds) -> Self {
        Self {
            task,
            control,
            number,
            known,
            spent: Spent::default(),
            allowance: 0,
            attempt: None,
            stop: None,
        }
    }

    /// Works for about `effort`. What it runs over is taken from the next call.
    pub(super) fn work(&mut self, effort: u64) {
        self.allowance = self.allowance.saturating_add(effort);
        self.stop = None;
        while self.stop.is_none() && self.spent.effort < self.allowance && !self.known.is_final() {
            self.stop = self.step().err();
            self.known.report(self.control);
        }
        self.allowance = self.allowance.min(self.spent.effort);
    }

    /// Frees its solver.
    pub(super) fn rest(&mut self) {
        self.attempt = None;
    }

    /// One call to the solver. An error drops the solver, whose clauses may be incomplete.
    fn step(&mut self) -> Result<(), Stop> {
        self.control.check()?;
        let unfinished = self.attempt.take().filter(|attempt| !self.known.has_exhausted(attempt.horizon));
        let mut attempt = unfinished.map_or_else(|| self.begin(), Ok)?;
        let Attempt { horizon, sat, formula, oll, counted } = &mut attempt;
        let finding = oll.step(sat);
        self.spent.effort += sat.effort() - counted.0;
        self.spent.conflicts += sat.conflicts() - counted.1;
        self.control.spend(sat.conflicts() - counted.1);
        *counted = (sat.effort(), sat.conflicts());

        let finding = finding?;
        match finding {
            Finding::Model => {
                let moves = formula.moves(|literal| sat.holds(literal));
                self.known.offer(shorten(self.task, self.control, moves));
            }
            Finding::Core => self.spent.cores += 1,
            Finding::Nothing => {}
        }
        self.known.bound_within(*horizon, oll.bound);
        if finding == Finding::Model && !self.known.has_exhausted(*horizon) {
            oll.tighten(sat)?;
        }
        self.attempt = Some(attempt);
        Ok(())
    }

    fn begin(&mut self) -> Result<Attempt<'a>, Stop> {
        let horizon = self.known.next_horizon(self.number);
        self.spent.horizon = self.spent.horizon.max(horizon);
        let mut sat = Sat::new(self.control, self.number)?;
        let formula = Formula::encode(self.task, horizon, &mut sat)?;
        let oll = Oll::new(formula.counters(self.task.metric(), &mut sat)?);
        Ok(Attempt { horizon, sat, formula, oll, counted: (0, 0) })
    }
}
