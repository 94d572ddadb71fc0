//! Makes the runs of an experiment that are not stored yet, one at a time or side by side.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crossbeam::channel;

use super::cases::Cases;
use super::cores::Cores;
use super::entrant::PlannedEntrant;
use super::failed_runs;
use super::folder::{ExperimentFolder, append};
use super::job::KnownFacts;
use super::plan::ExperimentPlan;
use super::pool::RunnerPool;
use super::runner::POLL;
use super::schedule::{PlannedRun, schedule};
use crate::engine::search::Interrupt;
use crate::runtime::affinity;
use crate::runtime::error::RunError;
use crate::runtime::journal::{Existing, Journal};
use crate::strategies::Registry;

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
    known: HashMap<usize, KnownFacts>,
}

impl Experiment {
    /// `plan` must have been [checked](ExperimentPlan::checked), and its programs
    /// [noted](ExperimentPlan::note_programs). The runs of a missing program are left for a resumed experiment.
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
        let (mut stored, mut known) = (HashSet::new(), HashMap::new());
        opened.replay(|record| {
            let case = by_id.get(record.id.as_str());
            let entrant = entrants.iter().position(|entrant| entrant.made(&record));
            let repeat = record.repeat.filter(|repeat| (1..=plan.repeat).contains(repeat));
            let (Some(&case), Some(entrant), Some(repeat)) = (case, entrant, repeat) else {
                return Err("it is not a run of this experiment".into());
            };
            entrants[entrant].blank.settings().check_stored(&record.settings().without("goal"))?;
            known.extend(record.group.map(|group| (case, KnownFacts { evidence: None, group: Some(group) })));
            let is_new = stored.insert(PlannedRun { case, entrant, repeat });
            is_new.then_some(()).ok_or_else(|| "it repeats an earlier line's run".into())
        })?;
        let has_runs: BTreeSet<usize> = stored.iter().map(|run| run.entrant).collect();
        let journal = opened.describe(&plan, &entrants, &has_runs, &cases)?;
        let can_run = entrants.iter().map(PlannedEntrant::can_run).collect();
        Ok(Self { plan, cases, entrants, can_run, folder: folder.to_owned(), journal, stored, known })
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
        let Self { plan, cases, entrants, folder, journal, known, can_run, stored } = &mut self;
        let (plan, cases, entrants, folder) = (&*plan, &cases.valid, &*entrants, &*folder);
        let is_pending = |run: &PlannedRun| can_run[run.entrant] && !stored.contains(run);
        let mut pending =
            schedule(cases.len(), entrants.len(), plan.repeat, plan.seed).filter(is_pending).peekable();
        let mut pool = RunnerPool::new(plan, entrants, plan.jobs.min(cores.count()));
        let has_failed = AtomicBool::new(false);
        let should_continue = || !interrupt.is_raised() && !has_failed.load(Relaxed);
        let (sender, ended) = channel::unbounded();
        let (mut running, mut latest) = (0, (String::new(), ""));

        thread::scope(|scope| {
            let mut make_all = || loop {
                while let Some(&run) = pending.peek().filter(|_| running < plan.jobs && should_continue())
                    && let Some(block) = cores.take(entrants[run.entrant].blank.threads)
                {
                    let (cpus, sender, should_continue) =
                        (cores.cpus(block.clone()), sender.clone(), &should_continue);
                    let mut job = pool.job(run, block, known.get(&run.case).cloned().unwrap_or_default());
                    let work = move || {
                        // The workers that this thread starts inherit its cores.
                        if plan.is_pinned() && !cpus.is_empty() {
                            affinity::hold_to(cpus);
                        }
                        let made = job.make(&cases[run.case], plan.grouping(), folder, should_continue);
                        drop(sender.send((job, made)));
                    };
                    thread::Builder::new()
                        .spawn_scoped(scope, work)
                        .map_err(RunError::at("starting a job"))?;
                    latest = (entrants[run.entrant].label(), cases[run.case].id.as_str());
                    running += 1;
                    pending.next();
                }
                if running == 0 {
                    return journal.sync();
                }
                watch(ExperimentProgress { done, planned, entrant: &latest.0, id: latest.1 });
                let Ok((job, made)) = ended.recv_timeout(POLL) else { continue };
                if let Some(record) = made? {
                    append(journal, &record)?;
                    done += 1;
                }
                if job.known.evidence.is_some() {
                    known.insert(job.run.case, job.known.clone());
                }
                cores.give_back(job.cores.clone());
                pool.give_back(job);
                running -= 1;
            };
            make_all().inspect_err(|_| has_failed.store(true, Relaxed))
        })
    }
}
