//! What the records say about a puzzle.

use super::puzzle_text::PuzzleText;
use crate::format::parse_stored;
use crate::puzzle::{Metric, Puzzle};
use crate::record::PuzzleHash;

/// A board with its goal, and the metric: what makes two runs comparable.
pub type PuzzleKey = (Option<PuzzleHash>, Metric);

pub struct PuzzleFacts {
    pub text: PuzzleText,
    pub hash: Option<PuzzleHash>,
    pub metric: Metric,
    /// An index into [`Runs::group_names`](super::runs::Runs::group_names).
    pub group: Option<u32>,
    pub expected: Option<u32>,
    pub size: Option<BoardSize>,
    /// Whether `text` has a solution: the cheapest that replays.
    pub has_solution: bool,
    pub extra: Option<Box<PuzzleExtra>>,
}

#[derive(Clone, Copy)]
pub struct BoardSize {
    pub width: u16,
    pub height: u16,
    pub pieces: u8,
}

/// What few puzzles have.
#[derive(Default)]
pub struct PuzzleExtra {
    /// What its file called it.
    pub title: Option<String>,
    pub goal: Option<String>,
}

impl PuzzleFacts {
    /// The board and the rest are added as records give them.
    pub fn new(id: &str, title: Option<String>, (hash, metric): PuzzleKey) -> Self {
        let text = PuzzleText::new(id, "", &[]);
        let extra = title.map(|title| Box::new(PuzzleExtra { title: Some(title), goal: None }));
        Self { text, hash, metric, group: None, expected: None, size: None, has_solution: false, extra }
    }

    pub fn key(&self) -> PuzzleKey {
        (self.hash, self.metric)
    }

    pub fn title(&self) -> Option<&str> {
        self.extra.as_ref()?.title.as_deref()
    }

    pub fn goal(&self) -> Option<&str> {
        self.extra.as_ref()?.goal.as_deref()
    }

    pub fn puzzle(&self) -> Option<Puzzle> {
        let start = parse_stored(self.text.board()?).ok()?;
        match self.goal() {
            Some(goal) => start.with_goal(&parse_stored(goal).ok()?).ok(),
            None => Some(start),
        }
    }
}
