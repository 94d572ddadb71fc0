//! Which run comes when.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::cases::Cases;
use super::entrant::PlannedEntrant;
use super::journal;
use super::plan::ExperimentPlan;
use super::protocol::WorkerSetup;
use super::runner::{EntrantRunner, Launcher};
use crate::engine::journal::{Existing, Journal};
use crate::engine::search::Interrupt;
use crate::lab::RunError;
use crate::strategy::Registry;

/// One cell of the grid. The first two are indices, and repeats count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PlannedRun {
    case: usize,
    entrant: usize,
    repeat: u32,
}

/// Each repeat takes the puzzles in a new order, and each puzzle the entrants. So the runs that are compared
/// lie close in time, and no entrant is always first or always after the same rival.
fn schedule(cases: usize, entrants: usize, repeats: u32, seed: u32) -> impl Iterator<Item = PlannedRun> {
    let shuffled = |count: usize, random: &mut fastrand::Rng| {
        let mut order: Vec<usize> = (0..count).collect();
        random.shuffle(&mut order);
        order
    };
    let mut random = fastrand::Rng::with_seed(seed.into());
    (1..=repeats).flat_map(move |repeat| {
        let mut random = random.fork();
        shuffled(cases, &mut random).into_iter().flat_map(move |case| {
            shuffled(entrants, &mut random).into_iter().map(move |entrant| PlannedRun {
                case,
                entrant,
                repeat,
            })
        })
    })
}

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
    entrants: Vec<PlannedEntrant>,
    journal: Journal,
    stored: HashSet<PlannedRun>,
    planned: u64,
    /// Holds the puzzle file of an external solver's run.
    scratch: PathBuf,
}

impl Experiment {
    /// `plan` must have been [checked](ExperimentPlan::checked).
    pub fn prepare(
        plan: ExperimentPlan,
        registry: &Registry,
        cases: Cases,
        folder: &Path,
        existing: Existing,
    ) -> Result<Self, RunError> {
        let entrants = plan.entrants(registry)?;
        let planned = (cases.valid.len() * entrants.len()) as u64 * u64::from(plan.repeat);
        let mut journal = journal::open(folder, existing, &plan, &cases, planned)?;
        let by_id: HashMap<&str, usize> =
            cases.valid.iter().map(|case| case.board.id.as_str()).zip(0..).collect();
        let mut stored = HashSet::new();
        journal::replay(&mut journal, |record| {
            let case = by_id.get(record.id.as_str());
            let entrant = entrants.iter().position(|entrant| entrant.made(&record));
            let repeat = record.repeat.filter(|repeat| (1..=plan.repeat).contains(repeat));
            let (Some(&case), Some(entrant), Some(repeat)) = (case, entrant, repeat) else {
                return Err("it is not a run of this experiment".into());
            };
            let is_new = stored.insert(PlannedRun { case, entrant, repeat });
            is_new.then_some(()).ok_or_else(|| "it repeats an earlier line's run".into())
        })?;
        Ok(Self { plan, cases, entrants, journal, stored, planned, scratch: folder.join(".scratch") })
    }

    /// The runs in the grid, and how many of them are already stored.
    pub fn size(&self) -> (u64, u64) {
        (self.planned, self.stored.len() as u64)
    }

    /// Does the runs that are not stored, until interrupted. `watch` is called many times a second.
    pub fn run(
        mut self,
        launcher: &Launcher,
        interrupt: &Interrupt,
        watch: impl FnMut(ExperimentProgress<'_>),
    ) -> Result<(), RunError> {
        fs::create_dir_all(&self.scratch).map_err(RunError::at(self.scratch.display()))?;
        let result = self.run_all(launcher, interrupt, watch);
        let _ = fs::remove_dir_all(&self.scratch);
        result
    }

    fn run_all(
        &mut self,
        launcher: &Launcher,
        interrupt: &Interrupt,
        mut watch: impl FnMut(ExperimentProgress<'_>),
    ) -> Result<(), RunError> {
        let Self { plan, cases, entrants, journal, stored, planned, scratch } = self;
        let limits = plan.limits();
        let setup = |entrant: &PlannedEntrant| WorkerSetup {
            entrant: entrant.clone(),
            limits,
            scratch: scratch.as_os_str().to_owned(),
        };
        let mut runners: Vec<EntrantRunner> =
            entrants.iter().map(|entrant| EntrantRunner::new(launcher, setup(entrant))).collect();
        let labels: Vec<String> = entrants.iter().map(PlannedEntrant::label).collect();
        let to_do = schedule(cases.valid.len(), entrants.len(), plan.repeat, plan.seed)
            .filter(|run| !stored.contains(run));
        for (run, done) in to_do.zip(stored.len() as u64..) {
            let case = &cases.valid[run.case];
            let mut go_on = || {
                watch(ExperimentProgress {
                    done,
                    planned: *planned,
                    entrant: &labels[run.entrant],
                    id: &case.board.id,
                });
                !interrupt.is_raised()
            };
            let Some(mut record) = runners[run.entrant].measure(&case.board.puzzle, &mut go_on)? else {
                break;
            };
            record.id.clone_from(&case.board.id);
            record.set_hashes(Some(&case.board.puzzle), None);
            record.set_boards(Some(&case.board.puzzle), None);
            (record.repeat, record.expected) = (Some(run.repeat), case.expected);
            limits.note_in(&mut record);
            journal::append(journal, &record)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_seeded_interleaved_and_complete() {
        let order = |seed| schedule(20, 3, 2, seed).collect::<Vec<_>>();
        assert_eq!(order(1), order(1));
        assert_ne!(order(1), order(2));
        assert_eq!((order(1).len(), order(1).into_iter().collect::<HashSet<_>>().len()), (120, 120));
        assert!(order(1).chunks(3).all(|runs| runs.iter().all(|run| run.case == runs[0].case)));
        let leaders: HashSet<usize> = order(1).chunks(3).map(|runs| runs[0].entrant).collect();
        assert_eq!(leaders.len(), 3);
    }
}
