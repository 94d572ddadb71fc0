//! Makes the runs of an experiment that are not stored yet.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::cases::Cases;
use super::entrant::PlannedEntrant;
use super::failed_runs::{self, FAILED_RUNS};
use super::journal;
use super::plan::ExperimentPlan;
use super::protocol::WorkerSetup;
use super::referee::{self, Evidence, REFEREE};
use super::runner::EntrantRunner;
use super::schedule::{PlannedRun, schedule};
use crate::corpus::Note;
use crate::engine::search::Interrupt;
use crate::engine::search::Settings;
use crate::record::limits::Limits;
use crate::record::{GroupBy, Record};
use crate::runtime::error::RunError;
use crate::runtime::journal::{Existing, Journal};
use crate::strategies::Registry;

/// Within the experiment's folder: the files of the run in hand.
const SCRATCH: &str = ".scratch";

/// How far an experiment is.
pub struct ExperimentProgress<'a> {
    pub done: u64,
    pub planned: u64,
    pub entrant: &'a str,
    pub id: &'a str,
}

pub struct Experiment {
    plan: ExperimentPlan,
    cases: Cases,
    folder: PathBuf,
    journal: Journal,
    stored: HashSet<PlannedRun>,
    /// One for each entrant.
    runners: Vec<EntrantRunner>,
    can_run: Vec<bool>,
    referee: EntrantRunner,
    /// By case: what the referee has found.
    evidence: HashMap<usize, Evidence>,
    /// By case: the group of its stored runs, which later ones keep to.
    groups: HashMap<usize, String>,
}

impl Experiment {
    /// `plan` must have been [checked](ExperimentPlan::checked). The runs of a missing program are left for a
    /// resumed experiment to make.
    pub fn prepare(
        plan: ExperimentPlan,
        registry: &Registry,
        cases: Cases,
        folder: &Path,
        existing: Existing,
        tell: impl FnMut(Note),
    ) -> Result<Self, RunError> {
        let entrants = plan.entrants(registry).map_err(RunError::Refused)?;
        let mut journal = journal::open(folder, existing, &plan, &entrants, &cases, tell)?;
        if existing == Existing::Overwrite {
            let _ = fs::remove_dir_all(folder.join(FAILED_RUNS));
        }
        let by_id: HashMap<&str, usize> = cases.valid.iter().map(|case| case.id.as_str()).zip(0..).collect();
        let (mut stored, mut groups) = (HashSet::new(), HashMap::new());
        journal::replay(&mut journal, |record| {
            let case = by_id.get(record.id.as_str());
            let entrant = entrants.iter().position(|entrant| entrant.made(&record));
            let repeat = record.repeat.filter(|repeat| (1..=plan.repeat).contains(repeat));
            let (Some(&case), Some(entrant), Some(repeat)) = (case, entrant, repeat) else {
                return Err("it is not a run of this experiment".into());
            };
            groups.extend(record.group.map(|group| (case, group)));
            let is_new = stored.insert(PlannedRun { case, entrant, repeat });
            is_new.then_some(()).ok_or_else(|| "it repeats an earlier line's run".into())
        })?;
        let can_run = entrants.iter().map(PlannedEntrant::can_run).collect();

        let runner = |entrant, limits| {
            EntrantRunner::new(WorkerSetup { entrant, limits, scratch: folder.join(SCRATCH).into() })
        };
        let blank = Record::blank(REFEREE.to_owned(), plan.metric, Settings::default().threads);
        Ok(Self {
            stored,
            can_run,
            runners: entrants.into_iter().map(|entrant| runner(entrant, plan.limits())).collect(),
            referee: runner(
                PlannedEntrant { blank, external: None },
                Limits { nodes: None, ..plan.limits() },
            ),
            evidence: HashMap::new(),
            folder: folder.to_owned(),
            groups,
            plan,
            cases,
            journal,
        })
    }

    /// The runs that there will be, and how many of them are already stored.
    pub fn size(&self) -> (u64, u64) {
        let runs_a_repeat = self.cases.valid.len() * self.can_run.iter().filter(|&&can| can).count();
        let stored = self.stored.iter().filter(|run| self.can_run[run.entrant]).count();
        (runs_a_repeat as u64 * u64::from(self.plan.repeat), stored as u64)
    }

    /// Does the runs that are not stored, until interrupted. `watch` is called many times a second.
    pub fn run(
        mut self,
        interrupt: &Interrupt,
        mut watch: impl FnMut(ExperimentProgress<'_>),
    ) -> Result<(), RunError> {
        let scratch = self.folder.join(SCRATCH);
        fs::create_dir_all(&scratch).map_err(RunError::at(scratch.display()))?;
        let (planned, mut done) = self.size();
        let mut make_all = || {
            for run in schedule(self.cases.valid.len(), self.runners.len(), self.plan.repeat, self.plan.seed)
            {
                if self.stored.contains(&run) || !self.can_run[run.entrant] {
                    continue;
                }
                let (entrant, id) =
                    (self.runners[run.entrant].label(), self.cases.valid[run.case].id.clone());
                let mut go_on = || {
                    watch(ExperimentProgress { done, planned, entrant: &entrant, id: &id });
                    !interrupt.is_raised()
                };
                let Some(record) = self.make(run, &mut go_on)? else { break };
                journal::append(&mut self.journal, &record)?;
                done += 1;
            }
            Ok(())
        };
        let result = make_all();
        let _ = fs::remove_dir_all(&scratch);
        result
    }

    /// Gives nothing if `go_on` says to stop first.
    fn make(
        &mut self,
        run: PlannedRun,
        go_on: &mut impl FnMut() -> bool,
    ) -> Result<Option<Record>, RunError> {
        let case = &self.cases.valid[run.case];
        let Some(mut record) = self.runners[run.entrant].measure(&case.puzzle, go_on)? else {
            return Ok(None);
        };
        case.note_in(&mut record);
        self.plan.limits().note_in(&mut record);
        record.repeat = Some(run.repeat);

        let (has_claim, group_by) = (referee::has_claim(&record), self.plan.grouping());
        let needs_optimum = group_by == GroupBy::Length && !self.groups.contains_key(&run.case);
        if (has_claim || needs_optimum) && !self.evidence.contains_key(&run.case) {
            let Some(found) = self.referee.measure(&case.puzzle, go_on)? else { return Ok(None) };
            self.evidence.insert(run.case, Evidence::of(&found));
        }
        let evidence = self.evidence.get(&run.case).copied();
        if let Some(evidence) = evidence.filter(|_| has_claim) {
            evidence.check(&mut record);
        }
        let size = (case.puzzle.width(), case.puzzle.height());
        let group = || group_by.group_of(&case.id, Some(size), evidence.and_then(Evidence::optimum));
        record.group = self.groups.get(&run.case).cloned().or_else(group);

        if failed_runs::has_failed(&record) {
            let name = format!("entrant-{}-puzzle-{}-repeat-{}", run.entrant + 1, run.case + 1, run.repeat);
            let kept = failed_runs::keep(&record, &self.folder.join(SCRATCH), &self.folder, &name);
            record.output = Some(kept.map_err(RunError::at(self.folder.join(FAILED_RUNS).display()))?);
        }
        Ok(Some(record))
    }
}
