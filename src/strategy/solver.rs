//! Runs a strategy within limits, and checks what it returns.

use std::num::NonZero;
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::{Spec, SpecError};
use crate::engine::memory::{self, Budget};
use crate::engine::search::{Control, Interrupt, Outcome, Progress, Stop, Strategy, Task, Verdict, Workers};
use crate::puzzle::verify;
use crate::puzzle::{Metric, Move, Puzzle};

/// The threads and limits of a [`Solver`]. Start from the default and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The threads that one search may use. The default is all cores.
    pub threads: usize,
    /// The longest that one search may take.
    pub time_limit: Option<Duration>,
    /// The bytes that the solver's searches may hold together. The default is three quarters of what is free.
    pub memory_limit: u64,
    /// Stops every search when raised.
    pub interrupt: Interrupt,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            time_limit: None,
            memory_limit: memory::default_limit(),
            interrupt: Interrupt::default(),
        }
    }
}

/// A strategy with its settings. Every solution that it returns has been replayed.
///
/// Many threads may solve on one solver at once. They share its worker threads and its memory limit, and a
/// search that the others crowd out is run again alone, so no answer depends on what ran beside it.
pub struct Solver {
    strategy: Box<dyn Strategy>,
    settings: Settings,
    workers: Workers,
    budget: Budget,
    /// Searches hold this shared; one that needs the whole memory limit holds it alone.
    turn: RwLock<()>,
}

impl Solver {
    /// A built-in strategy, written `NAME[:KEY=VALUE]...`.
    pub fn new(strategy: &str, settings: Settings) -> Result<Self, SpecError> {
        Ok(Self::with_strategy(strategy.parse::<Spec>()?.build(), settings))
    }

    /// Any strategy, such as one of your own.
    pub fn with_strategy(strategy: Box<dyn Strategy>, settings: Settings) -> Self {
        let (workers, budget) = (Workers::new(settings.threads), Budget::new(settings.memory_limit));
        Self { strategy, settings, workers, budget, turn: RwLock::new(()) }
    }

    /// The strategy that it runs.
    pub fn strategy(&self) -> &dyn Strategy {
        self.strategy.as_ref()
    }

    /// Its threads and limits.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The bytes that its running searches hold now.
    pub fn memory_in_use(&self) -> u64 {
        self.budget.held() as u64
    }

    /// Brings the target to the exit.
    pub fn solve(&self, puzzle: &Puzzle, metric: Metric) -> Outcome {
        self.run(&Task::new(puzzle, metric), &Progress::default())
    }

    /// Does any task, and reports to `progress` as it goes.
    pub fn run(&self, task: &Task<'_>, progress: &Progress) -> Outcome {
        if task.goal().is_some() && !self.strategy.takes_goal() {
            let reason = "this strategy cannot search for an exact goal board".to_owned();
            return Outcome::new(Verdict::Stopped(Stop::GaveUp(reason)), 0);
        }
        let beside_others = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let (mut outcome, crowded) = self.attempt(task, progress);
        drop(beside_others);
        if crowded && outcome.verdict != Verdict::Unsolvable && !outcome.is_optimal(task.metric()) {
            let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
            outcome = self.attempt(task, progress).0;
        }
        if let Some(Err(fault)) = outcome.moves().map(|moves| check(task, moves, outcome.lower_bound)) {
            outcome.verdict = Verdict::Stopped(Stop::WrongSolution(fault));
            outcome.lower_bound = 0;
        }
        outcome
    }

    fn attempt(&self, task: &Task<'_>, progress: &Progress) -> (Outcome, bool) {
        let started = Instant::now();
        let account = self.budget.account();
        let control = Control {
            workers: &self.workers,
            deadline: self.settings.time_limit.and_then(|limit| started.checked_add(limit)),
            interrupt: &self.settings.interrupt,
            account: &account,
            progress,
        };
        let mut outcome = self.strategy.search(task, &control);
        outcome.elapsed = started.elapsed();
        (outcome, account.was_crowded())
    }
}

fn check(task: &Task<'_>, moves: &[Move], lower_bound: u32) -> Result<(), String> {
    match task.goal() {
        None => verify::replay(task.puzzle(), moves).map_err(|fault| fault.to_string())?,
        Some(goal) => {
            if verify::play(task.puzzle(), moves).map_err(|fault| fault.to_string())? != goal {
                return Err("it does not end on the goal board".to_owned());
            }
        }
    }
    match task.metric().cost(moves) {
        cost if cost < lower_bound => {
            Err(format!("it costs {cost}, below its own lower bound of {lower_bound}"))
        }
        _ => Ok(()),
    }
}
