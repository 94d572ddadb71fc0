//! A solution as it was written, and its check against a puzzle.

use thiserror::Error;

use self::SolutionFault::*;
use super::choice::{FinalAnswer, final_answer};
use super::notation::Notation;
use super::resolve::resolve;
use super::table::move_of_object;
use super::tone::Tone;
use super::unread::not_a_move;
use super::written::WrittenMove;
use crate::format::error::InputError;
use crate::format::text::integer;
use crate::puzzle::verify::{ReplayError, play, replay};
use crate::puzzle::{Metric, Move, Puzzle};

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

impl SolutionFault {
    fn with(self, error: InputError) -> Rejection {
        Rejection { fault: self, error }
    }
}

/// How far a solution got.
#[derive(Default)]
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
        rejection.filter(|it| it.fault != Incomplete).map_or(Ok(legal), Err)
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
        let unplayed = |rejection| Played { rejection: Some(rejection), ..Played::default() };
        let played = self.read_and_play(puzzle).unwrap_or_else(unplayed);
        let in_file = |Rejection { fault, error }| fault.with(error.in_file(&self.file));
        Played { rejection: played.rejection.map(in_file), ..played }
    }

    /// It fails if the text gives no moves that could earn credit.
    fn read_and_play(&self, puzzle: &Puzzle) -> Result<Played, Rejection> {
        let notation = Notation::of(puzzle);
        let answer = match &self.text {
            SolutionText::Prose(text) => final_answer(text, self.line, self.is_log, &notation),
            SolutionText::Moves(texts) => moves_of_record(texts, self.line, &notation),
        };
        let (written, objection) = match answer.map_err(|error| Unreadable.with(error))? {
            FinalAnswer::Moves(written, objection) => (written, objection),
            FinalAnswer::Truncated => {
                return Err(Truncated.with(InputError::new("it ends inside its reasoning")));
            }
            FinalAnswer::Unsolvable => {
                return Err(ClaimsUnsolvable.with(InputError::new("it says that there is no solution")));
            }
        };
        let mut played = play_written(written, puzzle);
        // Words that are merely unknown need not hide a fault in the moves.
        if let Some(remark) =
            objection.filter(|it| played.rejection.is_none() || it.tone() > Some(Tone::Unknown))
        {
            return Err(Unreadable.with(remark.objection()));
        }
        let metric = self.metric.unwrap_or_default();
        let cost = metric.cost(&played.legal);
        if let Some(claimed) = self.claimed_cost.filter(|&claimed| claimed != cost && !played.drives_off) {
            let cause = format!("the record says {claimed} {metric}, but it takes {cost}");
            played.rejection.get_or_insert(WrongCost.with(InputError::new(cause).on_line(self.line)));
        }
        Ok(played)
    }
}

fn moves_of_record(texts: &[String], line: u64, notation: &Notation<'_>) -> Result<FinalAnswer, InputError> {
    let mut moves = Vec::new();
    for text in texts {
        let parts =
            text.rfind(['+', '-']).map(|at| text.split_at(at)).filter(|parts| notation.is_label(parts.0));
        let signed =
            parts.and_then(|(label, cells)| Some(notation.signed(text, line, label, integer(cells)?)));
        let is_object = text.starts_with('{') && text.ends_with('}');
        if let Some(slide) = signed.or_else(|| is_object.then(|| move_of_object(text, line, notation)?)?) {
            moves.push(slide);
            continue;
        }
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let (slide, after) =
                notation.move_at(rest, line).ok_or_else(|| not_a_move(rest).on_line(line))?;
            moves.push(slide);
            rest = after.trim_start_matches([' ', ',']);
        }
    }
    Ok(FinalAnswer::Moves(moves, None))
}

fn play_written(written: Vec<WrittenMove>, puzzle: &Puzzle) -> Played {
    let (written, resolved) = resolve(written, puzzle);
    let spelling = |(slide, written): (&Result<Move, String>, &WrittenMove)| {
        slide.as_ref().map_or_else(|_| written.text.clone(), |&slide| puzzle.notation(slide))
    };
    let read = Some(resolved.iter().zip(&written).map(spelling).collect());
    let mut legal: Vec<Move> = resolved.iter().map_while(|slide| slide.as_ref().ok().copied()).collect();
    let unresolved = resolved.iter().find_map(|slide| slide.as_ref().err()).map(|cause| {
        let (number, WrittenMove { text, line, .. }) = (legal.len() + 1, &written[legal.len()]);
        Illegal { number }.with(InputError::new(format!("move {number} ({text}) {cause}")).on_line(*line))
    });
    let drives_off = unresolved.is_none() && stop_at_the_exit(puzzle, &mut legal);
    let rejection = match replay(puzzle, &legal).map_err(|error| located(error, &written)) {
        Err(illegal @ Rejection { fault: Illegal { number }, .. }) => {
            legal.truncate(number - 1);
            Some(illegal)
        }
        ending => unresolved.or(ending.err()),
    };
    Played { read, legal, drives_off, rejection }
}

/// Gives the error the move's line, and its spelling in the user's own text.
fn located(mut error: ReplayError, written: &[WrittenMove]) -> Rejection {
    let Some(last) = written.last() else {
        return Incomplete.with(InputError::new("there are no moves, and the puzzle is not solved"));
    };
    let (fault, slide) = match &mut error {
        ReplayError::NoDistance { number, notation }
        | ReplayError::OffBoard { number, notation }
        | ReplayError::Blocked { number, notation, .. } => {
            let slide = &written[*number - 1];
            notation.clone_from(&slide.text);
            (Illegal { number: *number }, slide)
        }
        _ => (Incomplete, last),
    };
    fault.with(InputError::new(error).on_line(slide.line))
}

/// Cuts short the closing moves that drive the target through the exit. Returns whether there were any.
fn stop_at_the_exit(puzzle: &Puzzle, moves: &mut Vec<Move>) -> bool {
    let Err(ReplayError::OffBoard { number, .. }) = play(puzzle, moves) else { return false };
    let (before, closing) = moves.split_at(number - 1);
    let leaves = |slide: &Move| {
        puzzle.goal().is_none()
            && slide.piece == puzzle.target()
            && slide.cells.signum() == puzzle.exit().sign()
    };
    let (true, Ok(positions)) = (closing.iter().all(leaves), play(puzzle, before)) else { return false };
    let cells = puzzle.exit_position() as i32 - positions[puzzle.target()] as i32;
    moves.truncate(number - 1);
    moves.extend((cells != 0).then_some(Move { piece: puzzle.target(), cells }));
    true
}
