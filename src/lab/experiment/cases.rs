//! An experiment's puzzles.

use super::plan::ExperimentPlan;
use crate::format;
use crate::lab::RunError;
use crate::lab::corpus::{Feed, Note};
use crate::lab::record::PuzzleHash;
use crate::lab::record::folder::StoredPuzzle;
use crate::puzzle::Puzzle;

pub(super) struct Case {
    pub(super) board: StoredPuzzle,
    /// The least cost according to the input, if that is to be checked.
    pub(super) expected: Option<u32>,
}

#[derive(Default)]
pub struct Cases {
    pub(super) valid: Vec<Case>,
    pub(super) invalid: u64,
}

impl Cases {
    /// Invalid puzzles are left out. An input that cannot be read is an error, before any time is spent.
    pub fn read(plan: &ExperimentPlan, mut tell: impl FnMut(Note)) -> Result<Self, RunError> {
        let mut cases = Self::default();
        for item in Feed::open(format::read(&plan.inputs, &plan.read), None, false)? {
            match item {
                Ok(entry) => match entry.puzzle {
                    Ok(puzzle) => cases.add(entry.id, puzzle, entry.claimed_moves.filter(|_| plan.expect)),
                    Err(error) => {
                        cases.invalid += 1;
                        tell(Note::Invalid(error));
                    }
                },
                Err(Note::Unreadable(why)) => return Err(RunError::Failed(why)),
                Err(note) => tell(note),
            }
        }
        if cases.valid.is_empty() {
            return Err(RunError::Refused("the input holds no valid puzzle".into()));
        }
        if plan.expect && cases.valid.iter().all(|case| case.expected.is_none()) {
            return Err(RunError::Refused(
                "--expect was given, but no puzzle of the input has an answer".into(),
            ));
        }
        Ok(cases)
    }

    fn add(&mut self, id: String, puzzle: Puzzle, expected: Option<u32>) {
        self.valid.push(Case {
            board: StoredPuzzle { puzzle_hash: PuzzleHash::of(&puzzle), id, puzzle },
            expected,
        });
    }

    pub fn has_invalid(&self) -> bool {
        self.invalid > 0
    }
}
