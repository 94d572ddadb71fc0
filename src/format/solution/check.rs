//! A solution as it was written, and its check against a puzzle.

use thiserror::Error;

use super::choice::{FinalAnswer, final_answer};
use super::notation::{Distance, Heading, Notation, PieceName, WrittenMove};
use super::table::move_of_object;
use super::tone::Tone;
use super::unread::not_a_move;
use crate::format::error::InputError;
use crate::format::text::{integer, quoted};
use crate::puzzle::verify::{ReplayError, legal_moves, play, replay};
use crate::puzzle::{Axis, Metric, Move, Piece, Puzzle};

/// Longer than any line of a board.
const FARTHEST: u64 = 1 << 20;

/// A solution that has been read but not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// From a record: its puzzle's id.
    pub id: Option<String>,
    /// From a record: its puzzle's hash.
    pub puzzle_hash: Option<String>,
    /// From a record: the hash of its goal board, if it has one.
    pub goal_hash: Option<String>,
    /// From a record: the metric that it was solved in.
    pub metric: Option<Metric>,
    /// From a record that holds no solution: its status, such as `stopped`.
    pub status_without_moves: Option<String>,
    pub(super) claimed_cost: Option<u32>,
    pub(super) text: SolutionText,
    pub(super) line: u64,
    pub(super) file: String,
    pub(super) is_log: bool,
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
    /// Every move is legal, but they do not end at the goal.
    Incomplete,
    /// The moves work, but their record claims another cost.
    WrongCost,
    /// The text ends inside its reasoning.
    Truncated,
    /// The text says that there is no solution, which no replay can check.
    ClaimsUnsolvable,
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

/// How far a solution got.
pub(crate) struct Played {
    /// The moves that were read, as `B+2` where they have that form. `None` if it gives no moves.
    pub read: Option<Vec<String>>,
    /// Those before the first illegal one.
    pub legal: Vec<Move>,
    pub drives_off: bool,
    pub rejection: Option<Rejection>,
}

impl Solution {
    /// Takes the text as a program's log, whose other words say nothing about its moves.
    pub(crate) fn in_log(self) -> Self {
        Self { is_log: true, ..self }
    }

    /// Its moves if all are legal, wherever they end.
    pub fn opening(&self, puzzle: &Puzzle) -> Result<Vec<Move>, Rejection> {
        let Played { legal, rejection, .. } = self.play(puzzle);
        rejection.filter(|it| it.fault != SolutionFault::Incomplete).map_or(Ok(legal), Err)
    }

    /// Replays it. The error names the first illegal move, with its line and its blocker.
    pub fn check(&self, puzzle: &Puzzle) -> Result<Accepted, InputError> {
        self.grade(puzzle).map_err(|rejection| rejection.error)
    }

    /// As [`check`](Self::check), with the kind of fault too.
    pub fn grade(&self, puzzle: &Puzzle) -> Result<Accepted, Rejection> {
        let Played { legal, drives_off, rejection, .. } = self.play(puzzle);
        rejection.map_or(Ok(Accepted { moves: legal, drives_off }), Err)
    }

    pub(crate) fn play(&self, puzzle: &Puzzle) -> Played {
        let reject = |(fault, error): LocatedFault| Rejection { fault, error: error.in_file(&self.file) };
        let unplayed = |fault, error| Played {
            read: None,
            legal: Vec::new(),
            drives_off: false,
            rejection: Some(reject((fault, error))),
        };
        let (written, objection) = match self.final_answer(puzzle) {
            Ok(FinalAnswer::Moves(written, objection)) => (written, objection),
            Ok(FinalAnswer::Truncated) => {
                return unplayed(SolutionFault::Truncated, InputError::new("it ends inside its reasoning"));
            }
            Ok(FinalAnswer::Unsolvable) => {
                return unplayed(
                    SolutionFault::ClaimsUnsolvable,
                    InputError::new("it says that there is no solution"),
                );
            }
            Err(error) => return unplayed(SolutionFault::Unreadable, error),
        };

        let (written, resolved) = resolved(written, puzzle);
        let spelling = |(slide, written): (&Result<Move, String>, &WrittenMove)| {
            slide.as_ref().map_or_else(|_| written.text.clone(), |&slide| puzzle.notation(slide))
        };
        let read = Some(resolved.iter().zip(&written).map(spelling).collect());
        let mut legal: Vec<Move> = resolved.iter().map_while(|slide| slide.as_ref().ok().copied()).collect();
        let unresolved =
            resolved.into_iter().zip(&written).zip(1..).find_map(|((slide, written), number)| {
                let error =
                    InputError::new(format_args!("move {number} ({}) {}", written.text, slide.err()?));
                Some((SolutionFault::Illegal { number }, error.on_line(written.line)))
            });
        let drives_off = unresolved.is_none() && stop_at_the_exit(puzzle, &mut legal);
        let fault = match replay(puzzle, &legal).map_err(|error| located(error, &written)) {
            Err(illegal @ (SolutionFault::Illegal { number }, _)) => {
                legal.truncate(number - 1);
                Some(illegal)
            }
            ending => unresolved.or(ending.err()),
        };
        // Words that are merely unknown need not hide a fault in the moves.
        if let Some(remark) = objection.filter(|it| fault.is_none() || it.tone() > Some(Tone::Unknown)) {
            return unplayed(SolutionFault::Unreadable, remark.objection());
        }
        let (metric, cost) = (self.metric.unwrap_or_default(), self.metric.unwrap_or_default().cost(&legal));
        let wrong_cost = self.claimed_cost.filter(|&claimed| claimed != cost && !drives_off).map(|claimed| {
            let cause = format!("the record says {claimed} {metric}, but it takes {cost}");
            (SolutionFault::WrongCost, InputError::new(cause).on_line(self.line))
        });
        Played { read, legal, drives_off, rejection: fault.or(wrong_cost).map(reject) }
    }

    fn final_answer(&self, puzzle: &Puzzle) -> Result<FinalAnswer, InputError> {
        let notation = Notation::of(puzzle);
        let texts = match &self.text {
            SolutionText::Prose(text) => return final_answer(text, self.line, self.is_log, &notation),
            SolutionText::Moves(texts) => texts,
        };
        let mut moves = Vec::new();
        for text in texts {
            let parts =
                text.rfind(['+', '-']).map(|at| text.split_at(at)).filter(|parts| notation.is_label(parts.0));
            let signed = parts
                .and_then(|(label, cells)| Some(notation.signed(text, self.line, label, integer(cells)?)));
            let is_object = text.starts_with('{') && text.ends_with('}');
            if let Some(slide) =
                signed.or_else(|| is_object.then(|| move_of_object(text, self.line, &notation)?)?)
            {
                moves.push(slide);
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
        Ok(FinalAnswer::Moves(moves, None))
    }
}

type LocatedFault = (SolutionFault, InputError);

/// The moves in the puzzle's own terms, or what is wrong with each. They may yet be blocked.
fn resolved(mut written: Vec<WrittenMove>, puzzle: &Puzzle) -> (Vec<WrittenMove>, Vec<Result<Move, String>>) {
    let (mut moves, mut positions) =
        (Vec::new(), Vec::from_iter(puzzle.pieces().iter().map(|it| it.position() as i64)));
    written.retain(|slide| {
        let resolved = on_puzzle(slide, puzzle, &positions);
        // `Drive out`, of a target that is at the exit, is no further move.
        if slide.distance == Distance::ToExit && resolved.as_ref().is_ok_and(|it| it.cells == 0) {
            return false;
        }
        resolved.iter().for_each(|slide| positions[slide.piece] += i64::from(slide.cells));
        moves.push(resolved);
        true
    });
    (written, moves)
}

/// `positions` says where each piece stands, if every move so far could be made.
fn on_puzzle(slide: &WrittenMove, puzzle: &Puzzle, positions: &[i64]) -> Result<Move, String> {
    let placed = || puzzle.pieces().iter().zip(positions);
    let piece = match slide.piece {
        PieceName::Known(piece) => piece,
        PieceName::Unknown(ref label) => {
            return Err(format!("names {}, which is no piece of this puzzle", quoted(label)));
        }
        PieceName::Cell(row, column) => {
            let cell = [row, column].map(|number| number.min(FARTHEST) as i64 - 1);
            let covers = |(piece, &position): (&Piece, &i64)| {
                let [line, along] = if piece.axis == Axis::Horizontal { cell } else { [cell[1], cell[0]] };
                line == piece.line() as i64 && (position..position + piece.length as i64).contains(&along)
            };
            placed()
                .position(covers)
                .ok_or_else(|| format!("names row {row}, column {column}, where no piece is"))?
        }
    };
    let (own, sign) = (&puzzle.pieces()[piece], slide.heading.sign());
    if matches!(slide.heading, Heading::Toward(side) if side.axis() != own.axis) {
        let ways = if own.axis == Axis::Horizontal { "left and right" } else { "up and down" };
        return Err(format!("goes across {}, which slides only {ways}", own.label));
    }
    let cells = match slide.distance {
        Distance::Cells(cells) => cells.min(FARTHEST) as i64,
        Distance::Unstated => 1,
        Distance::ToExit if sign != Heading::Toward(puzzle.exit()).sign() => {
            return Err("leads away from the exit".to_owned());
        }
        Distance::ToExit => {
            (sign * (puzzle.exit_position() as i64 - positions[piece])).clamp(0, FARTHEST as i64)
        }
        Distance::Farthest => {
            let on_board = placed().map(|(piece, &at)| {
                usize::try_from(at).ok().filter(|at| at + piece.length <= puzzle.line_length(piece.axis))
            });
            let moves =
                on_board.collect::<Option<Vec<_>>>().map(|at| legal_moves(puzzle, &at)).unwrap_or_default();
            moves.iter().filter(|it| it.piece == piece).map(|it| sign * i64::from(it.cells)).fold(1, i64::max)
        }
    };
    Ok(Move { piece, cells: (sign * cells) as i32 })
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
        _ if written.is_empty() => {
            return (
                SolutionFault::Incomplete,
                InputError::new("there are no moves, and the puzzle is not solved"),
            );
        }
        _ => (SolutionFault::Incomplete, written.last()),
    };
    (fault, slide.into_iter().fold(InputError::new(error), |error, slide| error.on_line(slide.line)))
}

/// Cuts short the closing moves that drive the target through the exit. Returns whether there were any.
fn stop_at_the_exit(puzzle: &Puzzle, moves: &mut Vec<Move>) -> bool {
    let Err(ReplayError::OffBoard { number, .. }) = play(puzzle, moves) else { return false };
    let outward = Heading::Toward(puzzle.exit()).sign() as i32;
    let (before, closing) = moves.split_at(number - 1);
    let leaves = |slide: &Move| {
        puzzle.goal().is_none() && slide.piece == puzzle.target() && slide.cells.signum() == outward
    };
    let (true, Ok(positions)) = (closing.iter().all(leaves), play(puzzle, before)) else { return false };
    let cells = puzzle.exit_position() as i32 - positions[puzzle.target()] as i32;
    moves.truncate(number - 1);
    moves.extend((cells != 0).then_some(Move { piece: puzzle.target(), cells }));
    true
}
