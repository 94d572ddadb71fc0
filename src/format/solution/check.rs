//! A solution as it was written, and its check against a puzzle.

use thiserror::Error;

use super::notation::{Heading, Notation, PieceName, WrittenMove};
use super::prose::{FoundMoves, moves_in, not_a_move};
use crate::format::error::InputError;
use crate::format::text::{counted, integer, plain, quoted};
use crate::puzzle::verify::{ReplayError, play, replay};
use crate::puzzle::{Axis, Cell, Metric, Move, Puzzle, Side};

/// Longer than any line of a board.
const FARTHEST: u64 = 1 << 20;

/// A solution that has been read but not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// From a record: its puzzle's id.
    pub id: Option<String>,
    /// From a record: its puzzle's hash.
    pub puzzle_hash: Option<String>,
    /// From a record: the metric that it was solved in.
    pub metric: Option<Metric>,
    /// From a record that holds no solution: its status, such as `stopped`.
    pub status_without_moves: Option<String>,
    /// The lines of other text around the moves, as far as that can be told without the puzzle.
    pub skipped_lines: usize,
    pub(super) claimed_cost: Option<u32>,
    pub(super) text: SolutionText,
    pub(super) line: u64,
    pub(super) file: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SolutionText {
    Prose(String),
    /// From a record: nothing but moves, one or several to a string.
    Moves(Vec<String>),
}

impl Default for SolutionText {
    fn default() -> Self {
        Self::Moves(Vec::new())
    }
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

/// The kind of fault in a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolutionFault {
    /// The text has no move, or has something that is nearly one.
    Unreadable,
    /// A move cannot be made.
    Illegal {
        /// The first such move, from 1.
        number: usize,
    },
    /// Every move is legal, but the target does not end at the exit.
    Incomplete,
    /// The moves work, but their record claims another cost.
    WrongCost,
}

/// Why a solution is not accepted.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{error}")]
#[non_exhaustive]
pub struct Rejection {
    /// Its kind, for a program.
    pub fault: SolutionFault,
    /// Its place and cause, for a person.
    pub error: InputError,
}

impl Solution {
    pub(super) fn new(text: SolutionText, line: u64) -> Self {
        let skipped_lines = match &text {
            SolutionText::Prose(text) => {
                moves_in(text, line, &Notation::of(None)).map_or(0, |it| it.skipped_lines)
            }
            SolutionText::Moves(_) => 0,
        };
        Self { text, line, skipped_lines, ..Self::default() }
    }

    /// Its moves if all are legal, wherever they end.
    pub fn opening(&self, puzzle: &Puzzle) -> Result<Vec<Move>, Rejection> {
        let reject = |(fault, error): LocatedFault| Rejection { fault, error: error.in_file(&self.file) };
        let found = self.written_moves(puzzle).map_err(|error| reject((SolutionFault::Unreadable, error)))?;
        if found.moves.is_empty() && found.skipped_lines > 0 {
            return Err(reject((SolutionFault::Unreadable, no_moves_in(found.skipped_lines))));
        }
        let moves = moves_on(&found.moves, puzzle).map_err(reject)?;
        play(puzzle, &moves).map_err(|error| reject(located(error, &found.moves)))?;
        Ok(moves)
    }

    /// Replays it. The error names the first illegal move, with its line and its blocker.
    pub fn check(&self, puzzle: &Puzzle) -> Result<Accepted, InputError> {
        self.grade(puzzle).map_err(|rejection| rejection.error)
    }

    /// As [`check`](Self::check), with the kind of fault too.
    pub fn grade(&self, puzzle: &Puzzle) -> Result<Accepted, Rejection> {
        let reject = |fault, error: InputError| Rejection { fault, error: error.in_file(&self.file) };
        let FoundMoves { moves: written, skipped_lines } =
            self.written_moves(puzzle).map_err(|error| reject(SolutionFault::Unreadable, error))?;
        if written.is_empty() && !puzzle.is_solved() {
            return Err(match skipped_lines {
                0 => reject(
                    SolutionFault::Incomplete,
                    InputError::new("there are no moves, and the target is not at the exit"),
                ),
                count => reject(SolutionFault::Unreadable, no_moves_in(count)),
            });
        }
        let accepted = replayed(&written, puzzle).map_err(|(fault, error)| reject(fault, error))?;
        let metric = self.metric.unwrap_or_default();
        match (self.claimed_cost, metric.cost(&accepted.moves)) {
            (Some(claimed), cost) if claimed != cost && !accepted.drives_off => {
                let cause = format!("the record says {claimed} {metric}, but it takes {cost}");
                Err(reject(SolutionFault::WrongCost, InputError::new(cause).on_line(self.line)))
            }
            _ => Ok(accepted),
        }
    }

    fn written_moves(&self, puzzle: &Puzzle) -> Result<FoundMoves, InputError> {
        let notation = Notation::of(Some(puzzle));
        let texts = match &self.text {
            SolutionText::Prose(text) => return moves_in(text, self.line, &notation),
            SolutionText::Moves(texts) => texts,
        };
        let mut moves = Vec::new();
        for text in texts {
            let parts =
                text.rfind(['+', '-']).map(|at| text.split_at(at)).filter(|parts| notation.is_label(parts.0));
            if let Some((label, cells)) = parts.and_then(|(label, cells)| Some((label, integer(cells)?))) {
                moves.push(WrittenMove::signed(text, self.line, label, cells));
                continue;
            }
            let mut rest = text.trim_start();
            while !rest.is_empty() {
                let (slide, after) =
                    notation.move_at(rest, self.line).ok_or_else(|| not_a_move(rest).on_line(self.line))?;
                moves.push(slide);
                rest = after.trim_start_matches([' ', ',']);
            }
        }
        Ok(FoundMoves { moves, skipped_lines: 0 })
    }
}

type LocatedFault = (SolutionFault, InputError);

fn no_moves_in(lines: usize) -> InputError {
    let lines = counted(lines, "line");
    InputError::new(format_args!("there are no moves such as B+2, BR2 or B,2 in {lines} of text"))
}

fn replayed(written: &[WrittenMove], puzzle: &Puzzle) -> Result<Accepted, LocatedFault> {
    let mut moves = moves_on(written, puzzle)?;
    let drives_off = stop_at_the_exit(puzzle, &mut moves);
    replay(puzzle, &moves).map_err(|error| located(error, written))?;
    Ok(Accepted { moves, drives_off })
}

/// The moves in the puzzle's own terms. They may yet be blocked.
fn moves_on(written: &[WrittenMove], puzzle: &Puzzle) -> Result<Vec<Move>, LocatedFault> {
    let mut moves = Vec::with_capacity(written.len());
    let mut shifts = vec![0; puzzle.pieces().len()];
    for (slide, number) in written.iter().zip(1..) {
        match on_puzzle(slide, puzzle, &shifts) {
            Ok(slide) => {
                shifts[slide.piece] += i64::from(slide.cells);
                moves.push(slide);
            }
            Err(cause) => {
                play(puzzle, &moves).map_err(|earlier| located(earlier, written))?;
                let error = InputError::new(format_args!("move {number} ({}) {cause}", slide.text));
                return Err((SolutionFault::Illegal { number }, error.on_line(slide.line)));
            }
        }
    }
    Ok(moves)
}

/// The move, or what is wrong with it. `shifts` says how far each piece has moved so far.
fn on_puzzle(slide: &WrittenMove, puzzle: &Puzzle, shifts: &[i64]) -> Result<Move, String> {
    let pieces = puzzle.pieces();
    let piece = match slide.piece {
        PieceName::Label(ref label) => {
            let labels = || pieces.iter().map(|piece| plain(&piece.label));
            // A label in the other case serves if the puzzle has no such label.
            (labels().position(|own| own == **label))
                .or_else(|| labels().position(|own| own.to_lowercase() == label.to_lowercase()))
                .ok_or_else(|| format!("names {}, which is no piece of this puzzle", quoted(label)))?
        }
        PieceName::Cell(row, column) => {
            let [row, column] = [row, column].map(|number| number.min(FARTHEST) as i64 - 1);
            let is_there = |own: Cell, axis: Axis, shift: i64| match axis {
                Axis::Horizontal => (own.row as i64, own.column as i64 + shift) == (row, column),
                Axis::Vertical => (own.row as i64 + shift, own.column as i64) == (row, column),
            };
            (pieces.iter().zip(shifts))
                .position(|(piece, &shift)| piece.cells().any(|own| is_there(own, piece.axis, shift)))
                .ok_or_else(|| format!("names row {}, column {}, where no piece is", row + 1, column + 1))?
        }
    };
    let axis = pieces[piece].axis;
    let sign = match slide.heading {
        Heading::Toward(side) if side.axis() != axis => {
            let ways = if axis == Axis::Horizontal { "left and right" } else { "up and down" };
            return Err(format!("goes across {}, which slides only {ways}", pieces[piece].label));
        }
        Heading::Forward | Heading::Toward(Side::Right | Side::Bottom) => 1,
        Heading::Back | Heading::Toward(Side::Left | Side::Top) => -1,
    };
    Ok(Move { piece, cells: sign * slide.cells.min(FARTHEST) as i32 })
}

/// Gives the error the move's line, and its spelling in the user's own text.
fn located(mut error: ReplayError, written: &[WrittenMove]) -> LocatedFault {
    let (fault, slide) = match &mut error {
        ReplayError::NoDistance { number, notation }
        | ReplayError::OffBoard { number, notation }
        | ReplayError::Blocked { number, notation, .. } => {
            let slide = written.get(*number - 1).inspect(|slide| notation.clone_from(&slide.text));
            (SolutionFault::Illegal { number: *number }, slide)
        }
        _ => (SolutionFault::Incomplete, written.last()),
    };
    (fault, slide.into_iter().fold(InputError::new(error), |error, slide| error.on_line(slide.line)))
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
