//! The question that a strategy answers.

use thiserror::Error;

use crate::puzzle::{Metric, Piece, Puzzle};

/// A puzzle, a metric and what counts as solved.
#[derive(Clone, Debug)]
pub struct Task<'a> {
    puzzle: &'a Puzzle,
    metric: Metric,
    goal: Option<Vec<usize>>,
    least_tier: usize,
}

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

impl<'a> Task<'a> {
    /// Bring the target to the exit.
    pub fn new(puzzle: &'a Puzzle, metric: Metric) -> Self {
        Self { puzzle, metric, goal: None, least_tier: 0 }
    }

    /// Reach exactly the arrangement of `goal` instead. Pieces are matched by label.
    pub fn with_goal(self, goal: &Puzzle) -> Result<Self, GoalError> {
        let puzzle = self.puzzle;
        if (goal.width(), goal.height(), goal.walls()) != (puzzle.width(), puzzle.height(), puzzle.walls()) {
            return Err(GoalError::OtherBoard);
        }
        let position_on = |board: &Puzzle, piece: &Piece| {
            let twin = board.pieces().iter().find(|other| other.label == piece.label);
            let twin = twin.ok_or_else(|| GoalError::MissingPiece(piece.label.clone()))?;
            let same = (twin.axis, twin.line(), twin.length) == (piece.axis, piece.line(), piece.length);
            same.then(|| twin.position()).ok_or_else(|| GoalError::OtherPiece(piece.label.clone()))
        };
        for piece in goal.pieces() {
            position_on(puzzle, piece)?;
        }
        let positions =
            puzzle.pieces().iter().map(|piece| position_on(goal, piece)).collect::<Result<_, _>>()?;
        Ok(Self { goal: Some(positions), ..self })
    }

    /// Forces wider words than the puzzle needs, so that tests can put small boards through every tier.
    #[doc(hidden)]
    pub fn with_least_tier(self, least_tier: usize) -> Self {
        Self { least_tier, ..self }
    }

    /// The same question, from another arrangement of the same pieces.
    pub(crate) fn starting_from<'b>(&self, puzzle: &'b Puzzle) -> Task<'b> {
        Task { puzzle, metric: self.metric, goal: self.goal.clone(), least_tier: self.least_tier }
    }

    /// The way back: from another arrangement of the same pieces to this task's start.
    pub(crate) fn back_from<'b>(&self, puzzle: &'b Puzzle) -> Task<'b> {
        Task { goal: Some(self.puzzle.positions()), ..self.starting_from(puzzle) }
    }

    /// The pieces that must end at a certain position, each with that position.
    pub(crate) fn destinations(&self) -> Vec<(usize, usize)> {
        match self.goal() {
            Some(goal) => goal.iter().copied().enumerate().collect(),
            None => vec![(self.puzzle.target(), self.puzzle.exit_position())],
        }
    }

    pub(crate) fn least_tier(&self) -> usize {
        self.least_tier
    }

    /// The starting board.
    pub fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    /// What the cost counts.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Each piece's position in the goal, if the goal is one exact arrangement.
    pub fn goal(&self) -> Option<&[usize]> {
        self.goal.as_deref()
    }
}
