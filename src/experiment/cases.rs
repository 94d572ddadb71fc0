//! An experiment's puzzles.

use super::plan::ExperimentPlan;
use super::provenance;
use crate::corpus::{Feed, Note};
use crate::format::{self, Entry};
use crate::puzzle::Puzzle;
use crate::record::folder::StoredPuzzle;
use crate::record::{PuzzleHash, Record};
use crate::runtime::error::RunError;

pub(super) struct Case {
    pub(super) id: String,
    pub(super) puzzle: Puzzle,
    name: Option<String>,
    /// The least cost according to the input, if that is to be checked.
    expected: Option<u32>,
}

impl Case {
    pub(super) fn note_in(&self, record: &mut Record) {
        record.set_hashes(Some(&self.puzzle));
        record.set_boards(Some(&self.puzzle));
        (record.id, record.name, record.expected) = (self.id.clone(), self.name.clone(), self.expected);
    }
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
            match item.map(|entry| case_of(entry, plan)) {
                Ok(Ok(case)) => cases.valid.push(case),
                Ok(Err(why_invalid)) => {
                    cases.invalid += 1;
                    tell(why_invalid);
                }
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

    pub fn has_invalid(&self) -> bool {
        self.invalid > 0
    }

    /// The content of the folder's file of puzzles.
    pub(super) fn stored(&self) -> Vec<u8> {
        let mut lines = Vec::new();
        for case in &self.valid {
            let (puzzle, goal) = (case.puzzle.without_goal(), case.puzzle.goal_board().cloned());
            let stored =
                StoredPuzzle { puzzle_hash: PuzzleHash::of(&puzzle), id: case.id.clone(), puzzle, goal };
            serde_json::to_writer(&mut lines, &stored).expect("a board's keys are strings");
            lines.push(b'\n');
        }
        lines
    }

    pub fn sha256(&self) -> String {
        provenance::sha256(&self.stored()[..]).expect("memory can be read")
    }
}

fn case_of(
    Entry { id, puzzle, name, claimed_moves, .. }: Entry,
    plan: &ExperimentPlan,
) -> Result<Case, Note> {
    Ok(Case {
        id,
        puzzle: puzzle.map_err(Note::Invalid)?,
        name,
        expected: claimed_moves.filter(|_| plan.expect),
    })
}
