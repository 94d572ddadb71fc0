//! What counts as solved: the target at the exit, or every piece as on a goal board.

use thiserror::Error;

use super::{Piece, Puzzle};

/// Why a board is not an arrangement of a puzzle's pieces.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum GoalError {
    /// The boards differ in what no move can change.
    #[error("the goal board's size or walls differ from the puzzle's")]
    OtherBoard,
    /// A piece is on one board only.
    #[error("{0} is on only one of the puzzle and the goal board")]
    MissingPiece(String),
    /// A piece differs in what no move can change.
    #[error("{0} has another length, direction or line on the goal board")]
    OtherPiece(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    /// As it was given, because stored records hold its hash, which depends on the order of its pieces.
    pub(super) board: Puzzle,
    /// In the order of the puzzle's own pieces.
    pub(super) positions: Vec<usize>,
}

impl Puzzle {
    /// The puzzle of reaching exactly the arrangement of `board`. Pieces are matched by label.
    pub fn with_goal(&self, board: &Self) -> Result<Self, GoalError> {
        let goal = Goal { positions: self.positions_on(board)?, board: board.without_goal() };
        Ok(Self { goal: Some(Box::new(goal)), ..self.without_goal() })
    }

    /// The starting board alone, which is solved when the target touches the exit.
    pub fn without_goal(&self) -> Self {
        Self { pieces: self.pieces.clone(), walls: self.walls.clone(), goal: None, ..*self }
    }

    /// The goal board, if the puzzle has one.
    pub fn goal_board(&self) -> Option<&Self> {
        self.goal.as_ref().map(|goal| &goal.board)
    }

    /// Each piece's [position](Piece::position) on the goal board, if the puzzle has one.
    pub fn goal(&self) -> Option<&[usize]> {
        self.goal.as_ref().map(|goal| &goal.positions[..])
    }

    /// The pieces that must end at a certain position, each with that position.
    pub fn destinations(&self) -> Vec<(usize, usize)> {
        match self.goal() {
            Some(goal) => goal.iter().copied().enumerate().collect(),
            None => vec![(self.target, self.exit_position())],
        }
    }

    /// Whether the puzzle is solved when its pieces stand at `positions`.
    pub fn is_solved_at(&self, positions: &[usize]) -> bool {
        self.goal().map_or_else(|| positions[self.target] == self.exit_position(), |goal| goal == positions)
    }

    /// Whether it is solved with no move.
    pub fn is_solved(&self) -> bool {
        self.is_solved_at(&self.positions())
    }

    /// Where `board`, another arrangement of the same pieces, has each of them.
    pub fn positions_on(&self, board: &Self) -> Result<Vec<usize>, GoalError> {
        if (board.width, board.height, &board.walls) != (self.width, self.height, &self.walls) {
            return Err(GoalError::OtherBoard);
        }
        let position_on = |board: &Self, piece: &Piece| {
            let twin = board.pieces.iter().find(|other| other.label == piece.label);
            let twin = twin.ok_or_else(|| GoalError::MissingPiece(piece.label.clone()))?;
            let same = (twin.axis, twin.line(), twin.length) == (piece.axis, piece.line(), piece.length);
            same.then(|| twin.position()).ok_or_else(|| GoalError::OtherPiece(piece.label.clone()))
        };
        for piece in &board.pieces {
            position_on(self, piece)?;
        }
        self.pieces.iter().map(|piece| position_on(board, piece)).collect()
    }
}
