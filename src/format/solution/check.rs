//! A solution as it was written, and its check against a puzzle.

use crate::format::error::InputError;
use crate::format::text::{plain, quoted, shortened};
use crate::puzzle::verify::{ReplayError, play, replay};
use crate::puzzle::{Axis, Metric, Move, Puzzle, Side};

/// Longer than any line of a board.
const FARTHEST: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    /// Right or down.
    Forward,
    Back,
    Toward(Side),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct WrittenMove {
    pub text: String,
    pub label: String,
    pub direction: Direction,
    pub cells: u64,
    pub has_distance: bool,
    pub line: u64,
}

impl WrittenMove {
    pub fn new(text: &str, label: &str, direction: Direction, cells: u64, line: u64) -> Self {
        let text = shortened(text, 40).into_owned();
        Self { text, label: label.to_owned(), direction, cells, has_distance: true, line }
    }

    /// The move, or what is wrong with it. A label in the other case serves if the puzzle has no such label.
    fn on(&self, puzzle: &Puzzle) -> Result<Move, String> {
        let labels = || puzzle.pieces().iter().map(|piece| &piece.label);
        let piece = labels()
            .position(|label| *label == self.label)
            .or_else(|| labels().position(|label| plain(label).to_lowercase() == self.label.to_lowercase()))
            .ok_or_else(|| format!("names {}, which is no piece of this puzzle", quoted(&self.label)))?;
        let axis = puzzle.pieces()[piece].axis;
        let sign = match self.direction {
            Direction::Toward(side) if side.axis() != axis => {
                let ways = if axis == Axis::Horizontal { "left and right" } else { "up and down" };
                return Err(format!("goes across {}, which slides only {ways}", self.label));
            }
            Direction::Forward | Direction::Toward(Side::Right | Side::Bottom) => 1,
            Direction::Back | Direction::Toward(Side::Left | Side::Top) => -1,
        };
        Ok(Move { piece, cells: sign * self.cells.min(FARTHEST) as i32 })
    }
}

/// A solution that has been read but not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// From a record: its puzzle's id.
    pub id: Option<String>,
    /// From a record: the metric that it was solved in.
    pub metric: Option<Metric>,
    /// From a record that holds no solution: its status, such as `stopped`.
    pub status_without_moves: Option<String>,
    /// The lines of other text above and below the moves.
    pub skipped_lines: usize,
    pub(super) claimed_cost: Option<u32>,
    pub(super) moves: Vec<WrittenMove>,
    pub(super) file: String,
}

/// A solution that works.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accepted {
    /// The moves, up to where the target touches the exit.
    pub moves: Vec<Move>,
    /// Whether the solution went on to drive the target off the board. That part costs nothing.
    pub drives_off: bool,
}

impl Solution {
    /// Replays it. The error names the first illegal move, with its line and its blocker.
    pub fn check(&self, puzzle: &Puzzle) -> Result<Accepted, InputError> {
        self.accepted(puzzle).map_err(|error| error.in_file(&self.file))
    }

    fn accepted(&self, puzzle: &Puzzle) -> Result<Accepted, InputError> {
        let mut moves = Vec::with_capacity(self.moves.len());
        for written in &self.moves {
            match written.on(puzzle) {
                Ok(slide) => moves.push(slide),
                Err(fault) => {
                    play(puzzle, &moves).map_err(|earlier| self.located(earlier))?;
                    let cause = format!("move {} ({}) {fault}", moves.len() + 1, written.text);
                    return Err(InputError::new(cause).on_line(written.line));
                }
            }
        }
        let drives_off = stop_at_the_exit(puzzle, &mut moves);
        match replay(puzzle, &moves) {
            Err(_) if self.moves.is_empty() => {
                return Err(InputError::new("there are no moves, and the target is not at the exit"));
            }
            outcome => outcome.map_err(|error| self.located(error))?,
        }
        let metric = self.metric.unwrap_or_default();
        match (self.claimed_cost, metric.cost(&moves)) {
            (Some(claimed), cost) if claimed != cost && !drives_off => {
                let error =
                    InputError::new(format_args!("the record says {claimed} {metric}, but it takes {cost}"));
                Err(self.moves.first().into_iter().fold(error, |error, first| error.on_line(first.line)))
            }
            _ => Ok(Accepted { moves, drives_off }),
        }
    }

    /// Gives the error the move's line, and its spelling in the user's own text.
    fn located(&self, mut error: ReplayError) -> InputError {
        let written = match &mut error {
            ReplayError::NoDistance { number, notation }
            | ReplayError::OffBoard { number, notation }
            | ReplayError::Blocked { number, notation, .. } => {
                self.moves.get(*number - 1).inspect(|written| notation.clone_from(&written.text))
            }
            ReplayError::NoSuchPiece { .. } | ReplayError::NotAtExit { .. } => self.moves.last(),
        };
        written.into_iter().fold(InputError::new(error), |error, written| error.on_line(written.line))
    }
}

/// Cuts short the closing moves that drive the target through the exit. Returns whether there were any.
fn stop_at_the_exit(puzzle: &Puzzle, moves: &mut Vec<Move>) -> bool {
    let Err(ReplayError::OffBoard { number, .. }) = play(puzzle, moves) else { return false };
    let outward = if matches!(puzzle.exit(), Side::Right | Side::Bottom) { 1 } else { -1 };
    let (before, closing) = moves.split_at(number - 1);
    let leaves = |slide: &Move| slide.piece == puzzle.target() && slide.cells.signum() == outward;
    let (true, Ok(positions)) = (closing.iter().all(leaves), play(puzzle, before)) else { return false };
    let cells = puzzle.exit_position() as i32 - positions[puzzle.target()] as i32;
    moves.truncate(number - 1);
    moves.extend((cells != 0).then_some(Move { piece: puzzle.target(), cells }));
    true
}
