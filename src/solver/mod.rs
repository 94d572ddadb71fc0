//! A strategy with its driver, and the replay of what it returns.

mod certify;
pub mod conformance;

use std::time::Duration;

use crate::engine::contract::{Spec, SpecError};
use crate::engine::search::{Driver, Outcome, Progress, Settings, Stop, Strategy, Task, Verdict};
use crate::puzzle::{Metric, Move, Puzzle, verify};
pub use certify::ProofKind;
use certify::certify;

/// A strategy with its settings. Every solution that it returns has been replayed.
///
/// Many threads may solve on one solver at once. They share its worker threads and its memory limit, and a
/// search that the others crowd out is run again alone, so no answer depends on what ran beside it.
pub struct Solver {
    strategy: Box<dyn Strategy>,
    driver: Driver,
}

impl Solver {
    /// A built-in strategy, written `NAME[:KEY=VALUE]...`.
    pub fn new(strategy: &str, settings: Settings) -> Result<Self, SpecError> {
        Ok(Self::with_strategy(strategy.parse::<Spec>()?.build(), settings))
    }

    /// Any strategy, such as one of your own.
    pub fn with_strategy(strategy: Box<dyn Strategy>, settings: Settings) -> Self {
        Self { strategy, driver: Driver::new(settings) }
    }

    /// The strategy that it runs.
    pub fn strategy(&self) -> &dyn Strategy {
        self.strategy.as_ref()
    }

    /// Its threads and limits.
    pub fn settings(&self) -> &Settings {
        &self.driver.settings
    }

    /// The bytes that its running searches hold now.
    pub fn memory_in_use(&self) -> u64 {
        self.driver.memory_in_use()
    }

    /// Solves a puzzle at the lowest cost that the strategy can find.
    pub fn solve(&self, puzzle: &Puzzle, metric: Metric) -> Outcome {
        self.run(&Task::new(puzzle, metric), &Progress::default())
    }

    /// Does any task, and reports to `progress` as it goes.
    pub fn run(&self, task: &Task<'_>, progress: &Progress) -> Outcome {
        if task.goal().is_some() && !self.strategy.takes_goal() {
            let reason = "this strategy cannot search for an exact goal board".to_owned();
            return Outcome::new(Verdict::Stopped(Stop::GaveUp(reason)), 0);
        }
        let mut outcome = self.driver.search(self.strategy(), task, progress);
        if let Some(Err(fault)) =
            outcome.moves().map(|moves| check_solution(task, moves, outcome.lower_bound))
        {
            outcome.verdict = Verdict::Stopped(Stop::WrongSolution(fault));
            outcome.lower_bound = 0;
        }
        outcome
    }

    /// The text of a [certificate](crate::certificate) for an outcome of the task that is optimal or unsolvable.
    /// Making it has the time limit and the memory limit anew.
    pub fn certify(&self, task: &Task<'_>, outcome: &Outcome) -> Result<String, Stop> {
        self.certify_within(self.settings().time_limit, task, outcome, &ProofKind::ALL)
    }

    /// As [`certify`](Self::certify), but only of these kinds.
    pub fn certify_by(
        &self,
        task: &Task<'_>,
        outcome: &Outcome,
        kinds: &[ProofKind],
    ) -> Result<String, Stop> {
        self.certify_within(self.settings().time_limit, task, outcome, kinds)
    }

    /// As [`certify_by`](Self::certify_by), with another time limit.
    pub(crate) fn certify_within(
        &self,
        time_limit: Option<Duration>,
        task: &Task<'_>,
        outcome: &Outcome,
        kinds: &[ProofKind],
    ) -> Result<String, Stop> {
        if outcome.verdict != Verdict::Unsolvable && !outcome.is_optimal(task.metric()) {
            return Err(Stop::GaveUp("the answer is not proved".to_owned()));
        }
        self.driver.run_in_turn(time_limit, |control| certify(task, outcome.moves(), kinds, control))
    }
}

impl ProofKind {
    pub(crate) const ALL: [Self; 4] = [Self::States, Self::Refutation, Self::Clauses, Self::Diagram];
}

/// Replays a solution of the task.
pub(crate) fn check_solution(task: &Task<'_>, moves: &[Move], lower_bound: u32) -> Result<(), String> {
    verify::replay(task.puzzle(), moves).map_err(|fault| fault.to_string())?;
    match task.metric().cost(moves) {
        cost if cost < lower_bound => {
            Err(format!("it costs {cost}, below its own lower bound of {lower_bound}"))
        }
        _ => Ok(()),
    }
}
