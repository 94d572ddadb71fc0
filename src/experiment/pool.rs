//! Gives each run its workers, and keeps those that can serve another run.

use std::ops::Range;

use super::entrant::PlannedEntrant;
use super::job::{Job, KnownFacts, REFEREE};
use super::plan::ExperimentPlan;
use super::protocol::WorkerSetup;
use super::runner::EntrantRunner;
use super::schedule::PlannedRun;
use crate::engine::search::Settings;
use crate::record::Record;
use crate::record::limits::Limits;

/// Workers that wait for their next run. Each holds a thread and three files of this process.
const MOST_IDLE: usize = 128;

/// An entrant, or else the referee, and the cores that its worker is pinned to. Without those, it serves on any.
type RunnerKey = (Option<usize>, Option<Range<usize>>);

pub struct RunnerPool<'a> {
    plan: &'a ExperimentPlan,
    entrants: &'a [PlannedEntrant],
    limits: Limits,
    /// The one that has waited longest is first.
    idle: Vec<(RunnerKey, EntrantRunner)>,
}

impl<'a> RunnerPool<'a> {
    pub fn new(plan: &'a ExperimentPlan, entrants: &'a [PlannedEntrant], jobs: usize) -> Self {
        // Runs that are made side by side share what one alone would get by default.
        let share = || format!("{}B", Settings::default().memory_limit / jobs as u64).parse().ok();
        let memory = plan.memory_limit.or_else(|| share().filter(|_| jobs > 1));
        Self { plan, entrants, limits: Limits { memory, ..plan.limits() }, idle: Vec::new() }
    }

    pub fn job(&mut self, run: PlannedRun, cores: Range<usize>, known: KnownFacts) -> Job {
        let [runner, referee] = self.keys(run, &cores).map(|key| self.take(key));
        Job { run, cores, runner, referee, known }
    }

    /// Keeps the workers of a job that has ended.
    pub fn give_back(&mut self, job: Job) {
        let runners = self.keys(job.run, &job.cores).into_iter().zip([job.runner, job.referee]);
        self.idle.extend(runners.filter(|(_, runner)| runner.has_worker()));
        self.idle.drain(..self.idle.len().saturating_sub(MOST_IDLE));
    }

    /// Of the run's entrant, and of its referee.
    fn keys(&self, run: PlannedRun, cores: &Range<usize>) -> [RunnerKey; 2] {
        [Some(run.entrant), None].map(|who| (who, self.plan.is_pinned().then(|| cores.clone())))
    }

    fn take(&mut self, key: RunnerKey) -> EntrantRunner {
        if let Some(index) = self.idle.iter().position(|(idle, _)| *idle == key) {
            return self.idle.remove(index).1;
        }
        let (entrant, limits) = match key {
            (Some(entrant), _) => (self.entrants[entrant].clone(), self.limits),
            (None, cores) => {
                let threads = cores.map_or_else(|| Settings::default().threads, |cores| cores.len());
                let blank = Record::blank(REFEREE.to_owned(), self.plan.metric, threads);
                (PlannedEntrant { blank, external: None }, Limits { nodes: None, ..self.limits })
            }
        };
        let (seed, pin) = (self.plan.seed, self.plan.is_pinned());
        EntrantRunner::new(WorkerSetup { entrant, limits, seed, pin, scratch: None })
    }
}
