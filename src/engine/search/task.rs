//! The question that a strategy answers.

use crate::puzzle::{Metric, Puzzle};

/// A puzzle and a metric.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    puzzle: &'a Puzzle,
    metric: Metric,
    least_tier: usize,
}

impl<'a> Task<'a> {
    /// Solve the puzzle at the optimal cost in the metric.
    pub fn new(puzzle: &'a Puzzle, metric: Metric) -> Self {
        Self { puzzle, metric, least_tier: 0 }
    }

    /// Forces wider words than the puzzle needs, so that tests can put small boards through every tier.
    pub fn with_least_tier(self, least_tier: usize) -> Self {
        Self { least_tier, ..self }
    }

    /// The same question about another puzzle.
    pub(crate) fn about<'b>(&self, puzzle: &'b Puzzle) -> Task<'b> {
        Task { puzzle, metric: self.metric, least_tier: self.least_tier }
    }

    pub(crate) fn least_tier(&self) -> usize {
        self.least_tier
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    /// What the cost counts.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Each piece's position on the puzzle's goal board, if it has one.
    pub fn goal(&self) -> Option<&'a [usize]> {
        self.puzzle.goal()
    }
}
