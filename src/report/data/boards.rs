//! The boards of an experiment whose records have none of their own, as those of the first release do not.

use std::path::Path;

use foldhash::HashMap;

use super::text_file::{beside, lines};
use crate::format::board_text;
use crate::record::folder::{PUZZLES, StoredPuzzle};
use crate::record::{PuzzleHash, Record};
use crate::report::error::ReportError;

/// By the whole puzzle's hash: its board, and its goal board if it has one.
pub struct StoredBoards(HashMap<PuzzleHash, (String, Option<String>)>);

impl StoredBoards {
    pub fn beside(runs: &Path) -> Result<Self, ReportError> {
        let mut boards = HashMap::default();
        let Some(path) = beside(runs, PUZZLES) else { return Ok(Self(boards)) };
        for line in lines(&path)? {
            let (number, line) = line?;
            let StoredPuzzle { puzzle_hash, puzzle, goal, .. } =
                serde_json::from_str(&line).map_err(|error| ReportError::on_line(&path, number, error))?;
            let hash = puzzle_hash.toward(goal.as_ref().map(PuzzleHash::of));
            boards.insert(hash, (board_text(&puzzle), goal.as_ref().map(board_text)));
        }
        Ok(Self(boards))
    }

    pub fn fill_in(&self, record: &mut Record) {
        let hash = record.puzzle_hash.map(|hash| hash.toward(record.goal_hash));
        if let Some((board, goal)) = hash.and_then(|hash| self.0.get(&hash)) {
            (record.board, record.goal) = (Some(board.clone()), goal.clone());
        }
    }
}
