//! An experiment's puzzles.

use sha2::{Digest, Sha256};

use super::plan::ExperimentPlan;
use crate::corpus::{Feed, Note};
use crate::format::{self, Entry};
use crate::puzzle::{Metric, Puzzle};
use crate::record::Record;
use crate::record::folder::StoredPuzzle;
use crate::record::words::counted;
use crate::runtime::digest::hex;
use crate::runtime::error::RunError;
use crate::runtime::memory;

/// Memory is checked after this many puzzles.
const BATCH: usize = 1024;
/// The bytes that running an experiment takes for each puzzle, beside the puzzle itself.
const ROOM_FOR_A_CASE: u64 = 1000;

pub struct Case {
    pub id: String,
    pub puzzle: Puzzle,
    name: Option<String>,
    reading: Option<String>,
    /// The least cost according to the input, if that is to be checked.
    expected: Option<u32>,
}

impl Case {
    pub fn note_in(&self, record: &mut Record) {
        record.set_hashes(Some(&self.puzzle));
        record.set_boards(Some(&self.puzzle));
        (record.id, record.name, record.expected) = (self.id.clone(), self.name.clone(), self.expected);
        record.reading.clone_from(&self.reading);
    }

    /// Its line in the folder's file of puzzles.
    pub fn stored(&self) -> String {
        serde_json::to_string(&StoredPuzzle::new(&self.id, &self.puzzle)).expect("a board's keys are strings")
            + "\n"
    }
}

/// Those of the plan's shard, if it has one.
#[derive(Default)]
pub struct Cases {
    pub valid: Vec<Case>,
    pub invalid: u64,
    /// Of all valid puzzles, so it is the same in every shard.
    pub sha256: String,
}

impl Cases {
    /// Invalid puzzles are left out. An input that cannot be read is an error, before any time is spent.
    pub fn read(plan: &ExperimentPlan, mut tell: impl FnMut(Note)) -> Result<Self, RunError> {
        let (mut cases, mut hasher) = (Self::default(), Sha256::new());
        let (mut valid, mut has_answers) = (0, false);
        let is_ours = |index: u64| plan.shard.is_none_or(|shard| index % shard.of == shard.part - 1);
        for item in Feed::open(format::read(&plan.inputs, &plan.read), None, false)? {
            item.iter().filter(|_| plan.expect).try_for_each(|entry| check_metric(entry, plan.metric))?;
            match item.map(|entry| case_of(entry, plan)) {
                Ok(Ok(case)) => {
                    hasher.update(case.stored());
                    has_answers |= case.expected.is_some();
                    if is_ours(valid) {
                        cases.push(case)?;
                    }
                    valid += 1;
                }
                Ok(Err(why_invalid)) if is_ours(valid) => {
                    cases.invalid += 1;
                    tell(why_invalid);
                }
                Ok(Err(_)) => {}
                Err(Note::Unreadable(why)) => return Err(RunError::Failed(why)),
                Err(note) => tell(note),
            }
        }
        if valid == 0 {
            return Err(RunError::Refused("the input holds no valid puzzle".into()));
        }
        if plan.expect && !has_answers {
            return Err(RunError::Refused(
                "--expect was given, but no puzzle of the input has an answer".into(),
            ));
        }
        Ok(Self { sha256: hex(hasher), ..cases })
    }

    /// A failed allocation would abort, so what `ulimit -v` or a control group has no room for is refused first.
    fn push(&mut self, case: Case) -> Result<(), RunError> {
        self.valid.push(case);
        let count = self.valid.len() as u64;
        if self.valid.len().is_multiple_of(BATCH)
            && memory::granted().is_some_and(|room| room < ROOM_FOR_A_CASE * count)
        {
            return Err(RunError::Refused(format!(
                "the memory that this process may have is full after {}; split the experiment with --shard",
                counted(count, "puzzle")
            )));
        }
        Ok(())
    }

    pub fn has_invalid(&self) -> bool {
        self.invalid > 0
    }
}

/// A number that stands beside a board counts moves, unless its row names another metric.
fn check_metric(entry: &Entry, metric: Metric) -> Result<(), RunError> {
    match entry.claimed_moves.map(|_| entry.metric.unwrap_or(Metric::Moves)) {
        Some(own) if own != metric => Err(RunError::Refused(format!(
            "{}: its optimum counts {own}, so --expect needs --metric {own}",
            entry.id
        ))),
        _ => Ok(()),
    }
}

fn case_of(entry: Entry, plan: &ExperimentPlan) -> Result<Case, Note> {
    let Entry { id, puzzle, name, reading, claimed_moves, .. } = entry;
    let expected = claimed_moves.filter(|_| plan.expect);
    Ok(Case { id, puzzle: puzzle.map_err(Note::Invalid)?, name, reading, expected })
}
