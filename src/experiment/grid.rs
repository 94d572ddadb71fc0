//! Makes the runs of an experiment that are not stored yet, one at a time or side by side.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crossbeam::channel;

use super::cases::Cases;
use super::cores::Cores;
use super::entrant::PlannedEntrant;
use super::failed_runs;
use super::job::{CaseNotes, Job, REFEREE};
use super::journal::{self, ExperimentFolder};
use super::plan::ExperimentPlan;
use super::protocol::WorkerSetup;
use super::runner::{EntrantRunner, POLL};
use super::schedule::{PlannedRun, schedule};
use crate::engine::search::{Interrupt, Settings};
use crate::record::Record;
use crate::record::limits::Limits;
use crate::runtime::affinity;
use crate::runtime::error::RunError;
use crate::runtime::journal::{Existing, Journal};
use crate::strategies::Registry;

/// Workers that wait for their next run. Each holds a thread and three files of this process.
const MOST_IDLE: usize = 128;

/// How far an experiment is, and the run that it started last.
pub struct ExperimentProgress<'a> {
    pub done: u64,
    pub planned: u64,
    pub entrant: &'a str,
    pub id: &'a str,
}

pub struct Experiment {
    plan: ExperimentPlan,
    cases: Cases,
    entrants: Vec<PlannedEntrant>,
    can_run: Vec<bool>,
    folder: PathBuf,
    journal: Journal,
    stored: HashSet<PlannedRun>,
    /// By case.
    notes: HashMap<usize, CaseNotes>,
}

/// An entrant, or else the referee, and the cores that its worker is held to.
type RunnerKey = (Option<usize>, Range<usize>);

impl Experiment {
    /// `plan` must have been [checked](ExperimentPlan::checked). The runs of a missing program are left for a
    /// resumed experiment to make.
    pub fn prepare(
        plan: ExperimentPlan,
        registry: &Registry,
        cases: Cases,
        folder: &Path,
        existing: Existing,
    ) -> Result<Self, RunError> {
        let entrants = plan.entrants(registry).map_err(RunError::Refused)?;
        let mut opened = ExperimentFolder::open(folder, existing, &plan)?;
        if existing == Existing::Overwrite {
            failed_runs::remove_all(folder);
        }
        let by_id: HashMap<&str, usize> = cases.valid.iter().map(|case| case.id.as_str()).zip(0..).collect();
        let (mut stored, mut notes) = (HashSet::new(), HashMap::new());
        opened.replay(|record| {
            let case = by_id.get(record.id.as_str());
            let entrant = entrants.iter().position(|entrant| entrant.made(&record));
            let repeat = record.repeat.filter(|repeat| (1..=plan.repeat).contains(repeat));
            let (Some(&case), Some(entrant), Some(repeat)) = (case, entrant, repeat) else {
                return Err("it is not a run of this experiment".into());
            };
            entrants[entrant].blank.settings().check_stored(&record.settings().without("goal"))?;
            notes.extend(record.group.map(|group| (case, CaseNotes { evidence: None, group: Some(group) })));
            let is_new = stored.insert(PlannedRun { case, entrant, repeat });
            is_new.then_some(()).ok_or_else(|| "it repeats an earlier line's run".into())
        })?;
        let has_runs: HashSet<usize> = stored.iter().map(|run| run.entrant).collect();
        let journal = opened.describe(&plan, &entrants, &has_runs, &cases)?;
        let can_run = entrants.iter().map(PlannedEntrant::can_run).collect();
        Ok(Self { plan, cases, entrants, can_run, folder: folder.to_owned(), journal, stored, notes })
    }

    /// The runs that there will be, and how many of them are already stored.
    pub fn size(&self) -> (u64, u64) {
        let runs_a_repeat = self.cases.valid.len() * self.can_run.iter().filter(|&&can| can).count();
        let stored = self.stored.iter().filter(|run| self.can_run[run.entrant]).count();
        (runs_a_repeat as u64 * u64::from(self.plan.repeat), stored as u64)
    }

    /// Does the runs that are not stored, until interrupted. `watch` is called many times a second.
    ///
    /// Runs start in the order of the schedule, each as soon as a job and enough cores are free.
    pub fn run(
        mut self,
        interrupt: &Interrupt,
        mut watch: impl FnMut(ExperimentProgress<'_>),
    ) -> Result<(), RunError> {
        let ((planned, mut done), mut cores) = (self.size(), Cores::new());
        let Self { plan, cases, entrants, folder, journal, notes, can_run, stored } = &mut self;
        let (plan, cases, entrants, folder) = (&*plan, &cases.valid, &*entrants, &*folder);
        let is_due = |run: &PlannedRun| can_run[run.entrant] && !stored.contains(run);
        let mut due = schedule(cases.len(), entrants.len(), plan.repeat, plan.seed).filter(is_due).peekable();
        let mut runners = Runners::new(plan, entrants, plan.jobs.min(cores.count()));
        let has_failed = AtomicBool::new(false);
        let go_on = || !interrupt.is_raised() && !has_failed.load(Relaxed);
        let (sender, ended) = channel::unbounded();
        let (mut running, mut latest) = (0, (String::new(), ""));

        thread::scope(|scope| {
            let mut make_all = || loop {
                while let Some(&run) = due.peek().filter(|_| running < plan.jobs && go_on())
                    && let Some(block) = cores.take(entrants[run.entrant].blank.threads)
                {
                    let [runner, referee] =
                        [Some(run.entrant), None].map(|who| runners.take((who, block.clone())));
                    let mut job = Job {
                        run,
                        runner,
                        referee,
                        notes: notes.get(&run.case).cloned().unwrap_or_default(),
                    };
                    let (cpus, sender, go_on) = (cores.cpus(block.clone()), sender.clone(), &go_on);
                    let work = move || {
                        // The workers that this thread starts inherit its cores.
                        if plan.is_pinned() && !cpus.is_empty() {
                            affinity::hold_to(cpus);
                        }
                        let made = job.make(&cases[run.case], plan.grouping(), folder, go_on);
                        drop(sender.send((job, block, made)));
                    };
                    thread::Builder::new()
                        .spawn_scoped(scope, work)
                        .map_err(RunError::at("starting a job"))?;
                    (running, latest) =
                        (running + 1, (entrants[run.entrant].label(), cases[run.case].id.as_str()));
                    due.next();
                }
                if running == 0 {
                    return journal.sync();
                }
                watch(ExperimentProgress { done, planned, entrant: &latest.0, id: latest.1 });
                let Ok((job, block, made)) = ended.recv_timeout(POLL) else { continue };
                if let Some(record) = made? {
                    journal::append(journal, &record)?;
                    done += 1;
                }
                if job.notes.evidence.is_some() {
                    notes.insert(job.run.case, job.notes);
                }
                runners.put((Some(job.run.entrant), block.clone()), job.runner);
                runners.put((None, block.clone()), job.referee);
                cores.give_back(block);
                running -= 1;
            };
            make_all().inspect_err(|_| has_failed.store(true, Relaxed))
        })
    }
}

/// Makes runners, and keeps those whose workers can serve another run.
struct Runners<'a> {
    plan: &'a ExperimentPlan,
    entrants: &'a [PlannedEntrant],
    limits: Limits,
    /// The one that has waited longest is first.
    idle: Vec<(RunnerKey, EntrantRunner)>,
}

impl<'a> Runners<'a> {
    fn new(plan: &'a ExperimentPlan, entrants: &'a [PlannedEntrant], jobs: usize) -> Self {
        // Runs that are made side by side share what one alone would get by default.
        let share = || format!("{}B", Settings::default().memory_limit / jobs as u64).parse().ok();
        let memory = plan.memory_limit.or_else(|| share().filter(|_| jobs > 1));
        Self { plan, entrants, limits: Limits { memory, ..plan.limits() }, idle: Vec::new() }
    }

    fn take(&mut self, key: RunnerKey) -> EntrantRunner {
        let key = self.normal(key);
        if let Some(index) = self.idle.iter().position(|(idle, _)| *idle == key) {
            return self.idle.remove(index).1;
        }
        let (entrant, limits) = match key.0 {
            Some(entrant) => (self.entrants[entrant].clone(), self.limits),
            None => {
                let threads = if self.plan.is_pinned() { key.1.len() } else { Settings::default().threads };
                let blank = Record::blank(REFEREE.to_owned(), self.plan.metric, threads);
                (
                    PlannedEntrant { blank, external: None, programs: Vec::new() },
                    Limits { nodes: None, ..self.limits },
                )
            }
        };
        let (seed, pin) = (self.plan.seed, self.plan.is_pinned());
        EntrantRunner::new(WorkerSetup { entrant, limits, seed, pin, scratch: None })
    }

    fn put(&mut self, key: RunnerKey, runner: EntrantRunner) {
        if runner.has_worker() {
            self.idle.push((self.normal(key), runner));
        }
        if self.idle.len() > MOST_IDLE {
            self.idle.remove(0);
        }
    }

    /// A worker that is not pinned serves on any cores.
    fn normal(&self, (who, block): RunnerKey) -> RunnerKey {
        (who, if self.plan.is_pinned() { block } else { 0..0 })
    }
}
