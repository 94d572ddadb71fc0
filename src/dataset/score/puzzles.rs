//! Finds the puzzle that an answer is for.

use std::collections::hash_map;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;
use serde::Serialize;

use super::grade::{AnswerVerdict, Grade, Grader};
use crate::format::answers::AnswerRow;
use crate::format::text::quoted;
use crate::format::{self, ReadOptions};
use crate::puzzle::Puzzle;
use crate::record::{PuzzleHash, SCHEMA};

/// A record of `score`.
#[derive(Serialize)]
pub(crate) struct GradedAnswer {
    schema: u32,
    /// As the answer gives it, or else its puzzle's.
    id: Option<String>,
    /// The answer's line in its file.
    pub line: Option<u64>,
    #[serde(flatten)]
    pub grade: Grade,
    /// The id of the puzzle that it was matched with.
    puzzle: Option<String>,
    /// The board that it was played on.
    pub board: Option<String>,
}

struct PosedPuzzle {
    id: String,
    /// As text, which takes a twentieth of the memory.
    board: String,
    is_answered: AtomicBool,
}

/// The puzzles that were posed.
#[derive(Default)]
pub(crate) struct PuzzleSet {
    puzzles: Vec<PosedPuzzle>,
    /// By each of [`aliases`], best first. `None` where several puzzles share one.
    by_alias: [HashMap<String, Option<usize>>; 4],
    by_board: HashMap<PuzzleHash, Vec<usize>>,
}

/// What an answer may call the puzzle `data/test.txt:17`: that, its name, `test.txt:17` and `17`.
fn aliases<'a>(id: &'a str, name: Option<&'a str>) -> [Option<&'a str>; 4] {
    [Some(id), name, Some(without_folders(id)), id.rsplit(':').next().filter(|_| name.is_none())]
}

fn without_folders(id: &str) -> &str {
    id.rsplit(['/', '\\']).next().unwrap_or(id)
}

impl PuzzleSet {
    pub fn add(&mut self, id: String, name: Option<&str>, puzzle: &Puzzle) {
        let number = self.puzzles.len();
        for (known, alias) in self.by_alias.iter_mut().zip(aliases(&id, name)) {
            match alias.map(|alias| known.entry(alias.to_owned())) {
                Some(hash_map::Entry::Vacant(free)) => drop(free.insert(Some(number))),
                Some(hash_map::Entry::Occupied(mut shared)) => drop(shared.insert(None)),
                None => {}
            }
        }
        self.by_board.entry(PuzzleHash::canonical(puzzle)).or_default().push(number);
        self.puzzles.push(PosedPuzzle { id, board: format::board_text(puzzle), is_answered: false.into() });
    }

    pub fn is_empty(&self) -> bool {
        self.puzzles.is_empty()
    }

    /// An empty row for each puzzle that no graded row was for.
    pub fn unanswered(&self) -> impl Iterator<Item = AnswerRow> {
        let unanswered = self.puzzles.iter().filter(|posed| !posed.is_answered.load(Relaxed));
        unanswered.map(|posed| AnswerRow { id: Some(posed.id.clone()), ..AnswerRow::default() })
    }

    pub fn grade(&self, row: &AnswerRow, grader: &Grader, options: &ReadOptions) -> GradedAnswer {
        let (posed, board, grade) = match (&row.fault, self.find(row, options)) {
            (Some(fault), _) => (None, None, Grade::failing(AnswerVerdict::Unreadable, fault)),
            (None, Err(cause)) => (None, None, Grade::failing(AnswerVerdict::Missing, cause)),
            (None, Ok((posed, puzzle))) => {
                (posed, Some(format::board_text(&puzzle)), grader.grade(&puzzle, row.answer.as_deref()))
            }
        };
        let puzzle = posed.map(|number| self.puzzles[number].id.clone());
        let (id, line) = (row.id.clone().or(puzzle.clone()), Some(row.line).filter(|&line| line > 0));
        GradedAnswer { schema: SCHEMA, id, line, grade, puzzle, board }
    }

    /// The row's puzzle, which it marks as answered, and the board to play on. A board in the row comes before its
    /// id, since its labels are those that the answer uses.
    fn find(&self, row: &AnswerRow, options: &ReadOptions) -> Result<(Option<usize>, Puzzle), String> {
        let named = row.id.as_deref().ok_or_else(|| "the row has no `id` or `board`".to_owned());
        let named = named.and_then(|id| self.named(id.trim()));
        let mark = |&number: &usize| self.puzzles[number].is_answered.store(true, Relaxed);
        let Some(board) = &row.board else {
            let number = named.inspect(mark)?;
            let puzzle = format::parse(&self.puzzles[number].board).expect("a board's text reads back");
            return Ok((Some(number), puzzle));
        };
        let puzzle = format::parse_with(board, options);
        let puzzle = puzzle.map_err(|error| format!("its board is not a puzzle: {}", error.cause()))?;
        let twins = self.by_board.get(&PuzzleHash::canonical(&puzzle)).map_or(&[][..], Vec::as_slice);
        let named = named.ok().filter(|number| twins.binary_search(number).is_ok());
        let answered = if named.is_some() { named.as_slice() } else { twins };
        answered.iter().for_each(mark);
        Ok((answered.first().copied(), puzzle))
    }

    fn named(&self, id: &str) -> Result<usize, String> {
        // In our own CSV, an apostrophe keeps a spreadsheet from taking `@quick:2` for a formula.
        let bare = id.strip_prefix('\'').unwrap_or(id);
        let asked = [bare, id, without_folders(bare), id];
        match self.by_alias.iter().zip(asked).find_map(|(known, alias)| known.get(alias)) {
            Some(Some(number)) => Ok(*number),
            Some(None) => Err(format!("several puzzles go by the id {}", quoted(id))),
            None => {
                let example = self.puzzles.first().map(|first| quoted(&first.id)).unwrap_or_default();
                Err(format!("no puzzle has the id {}; the first has {example}", quoted(id)))
            }
        }
    }
}
