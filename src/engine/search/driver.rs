//! The one driver. It owns the threads, the memory budget, the deadline and the counters of every search, so that
//! a strategy is its algorithm and little else.

use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::scratch::Scratch;
use super::statistics::{Allowance, Statistics};
use super::{Control, Interrupt, Outcome, Progress, Stop, Strategy, Task, Verdict, Workers};
use crate::runtime::memory::{self, Account, Budget};

/// The threads and limits of a [`Solver`](crate::Solver). Start from the default and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The threads that one search may use. The default is all cores. No more start than 16 for each core, nor,
    /// past four, than one for each 8 MB of the memory limit.
    pub threads: usize,
    /// Holds each thread that the solver starts to one core, which steadies timings. Only Linux can.
    pub pin: bool,
    /// The longest that one search may take.
    pub time_limit: Option<Duration>,
    /// About the most states that one search may expand. A SAT solver counts its conflicts instead.
    pub node_limit: Option<u64>,
    /// The bytes that the solver's searches may hold together. The default is three quarters of what is free.
    pub memory_limit: u64,
    /// Stops every search when raised.
    pub interrupt: Interrupt,
    /// Where a search on disk keeps its files. The default is `redcar` in the user's cache folder.
    pub scratch: Option<PathBuf>,
    /// The bytes that the solver's searches may keep there together, with the layers that earlier ones left.
    pub disk_limit: Option<u64>,
    /// Whether a search on disk goes on from the layers that an earlier run left. Turn it off to compare times.
    pub restore_layers: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: cores(),
            pin: false,
            time_limit: None,
            node_limit: None,
            memory_limit: memory::default_limit(),
            interrupt: Interrupt::default(),
            scratch: None,
            disk_limit: None,
            restore_layers: true,
        }
    }
}

impl Settings {
    /// As many of the threads as the limits can bear.
    pub(crate) fn usable_threads(&self) -> usize {
        /// With more, a thread waits so long for a core that it sees the time limit late.
        const FOR_EACH_CORE: usize = 16;
        /// A thread's stack and batches are not leased, so they must stay a small part of the memory limit.
        const BYTES_FOR_EACH: u64 = 8_000_000;
        let threads = (self.threads as u64).min((self.memory_limit / BYTES_FOR_EACH).max(4)) as usize;
        let threads = threads.min(memory::threads_granted());
        // Counting the cores reads files, which would slow the start of a small search.
        if threads > FOR_EACH_CORE { threads.min(FOR_EACH_CORE * cores()) } else { threads }
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZero::get)
}

/// Runs searches within [`Settings`]. Many may run at once, and then share its threads and its memory.
pub(crate) struct Driver {
    pub(crate) settings: Settings,
    workers: Workers,
    budget: Budget,
    scratch: Scratch,
    /// Searches hold this shared; one that needs the whole memory limit holds it alone.
    turn: RwLock<()>,
}

impl Driver {
    pub(crate) fn new(settings: Settings) -> Self {
        let workers = Workers::new(settings.usable_threads()).pinned(settings.pin);
        let budget = Budget::new(settings.memory_limit);
        let scratch = Scratch::new(settings.scratch.clone(), settings.disk_limit, settings.restore_layers);
        Self { settings, workers, budget, scratch, turn: RwLock::new(()) }
    }

    pub(crate) fn memory_in_use(&self) -> u64 {
        self.budget.held() as u64
    }

    /// Runs work that is not one search, so the node limit does not apply.
    pub(crate) fn run<T>(&self, work: impl FnOnce(&Control<'_>) -> T) -> T {
        let allowance = Allowance::new(self.settings.time_limit, None, Duration::ZERO);
        self.control(&allowance, &self.budget.account(), &Progress::default(), work)
    }

    /// As [`run`](Self::run), beside searches: it takes its turn with them, and runs again alone if they crowd it out.
    pub(crate) fn run_in_turn<T>(
        &self,
        time_limit: Option<Duration>,
        work: impl Fn(&Control<'_>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let attempt = |spent| {
            let (allowance, account) = (Allowance::new(time_limit, None, spent), self.budget.account());
            (self.control(&allowance, &account, &Progress::default(), &work), account.was_crowded())
        };
        let beside_others = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let (first, was_crowded) = attempt(Duration::ZERO);
        let spent = started.elapsed();
        drop(beside_others);
        if !was_crowded || !matches!(first, Err(Stop::Memory | Stop::GaveUp(_))) {
            return first;
        }
        let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        attempt(spent).0
    }

    /// A search that the others crowd out of memory runs again alone, in what is left of its time.
    pub(crate) fn search(&self, strategy: &dyn Strategy, task: &Task<'_>, progress: &Progress) -> Outcome {
        let beside_others = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let (first, was_crowded) = self.attempt(strategy, task, progress, Duration::ZERO);
        drop(beside_others);
        let is_proved = first.verdict == Verdict::Unsolvable || first.is_optimal(task.metric());
        let has_time = self.settings.time_limit.is_none_or(|limit| first.elapsed < limit);
        if !was_crowded || is_proved || !has_time || first.verdict == Verdict::Stopped(Stop::Interrupted) {
            return first;
        }

        let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        let (mut second, _) = self.attempt(strategy, task, progress, first.elapsed);
        // With less time, the second attempt may not get as far.
        second.lower_bound = second.lower_bound.max(first.lower_bound);
        let cost = |outcome: &Outcome| outcome.cost(task.metric()).unwrap_or(u32::MAX);
        if cost(&first) < cost(&second) {
            second.verdict = first.verdict;
        }
        second
    }

    /// The outcome, and whether it was refused memory that it would have had alone.
    fn attempt(
        &self,
        strategy: &dyn Strategy,
        task: &Task<'_>,
        progress: &Progress,
        spent: Duration,
    ) -> (Outcome, bool) {
        let allowance = Allowance::new(self.settings.time_limit, self.settings.node_limit, spent);
        let account = self.budget.account();
        let mut outcome =
            self.control(&allowance, &account, progress, |control| strategy.search(task, control));
        allowance.close(&mut outcome);
        (outcome, account.was_crowded())
    }

    fn control<T>(
        &self,
        allowance: &Allowance,
        account: &Account<'_>,
        progress: &Progress,
        work: impl FnOnce(&Control<'_>) -> T,
    ) -> T {
        let (workers, interrupt) = (&self.workers, &self.settings.interrupt);
        work(&Control {
            workers,
            interrupt,
            scratch: &self.scratch,
            allowance,
            account,
            progress,
            statistics: &Statistics::default(),
        })
    }
}
