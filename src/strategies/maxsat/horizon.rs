//! Turns, and what a horizon of so many turns proves.
//!
//! In a *turn* any pieces of one axis slide, each once, and the axes alternate. Cut a solution wherever the axis
//! changes, and join each piece's slides within a part: the result has no more turns than it had moves, and costs
//! no more in either metric.

use crate::engine::search::Task;
use crate::puzzle::{Axis, Metric};

/// Each turn's axis, such that every solution of up to `horizon` turns fits, after some empty ones.
pub(super) fn turns(task: &Task<'_>, horizon: u32) -> impl Iterator<Item = Axis> + use<> {
    let axes = match task.puzzle().exit().axis() {
        Axis::Horizontal => [Axis::Horizontal, Axis::Vertical],
        Axis::Vertical => [Axis::Vertical, Axis::Horizontal],
    };
    // The way to the exit ends with the target's move, but the way to a goal board may end on either axis.
    let count = horizon as usize + usize::from(task.goal().is_some());
    (0..count).rev().map(move |later| axes[later % 2])
}

/// What the pieces of each axis must spend, were nothing in their way.
#[derive(Clone, Copy)]
pub(super) struct Travel([u32; 2]);

impl Travel {
    pub(super) fn of(task: &Task<'_>) -> Self {
        let mut costs = [0; 2];
        for (index, position) in task.puzzle().destinations() {
            let piece = &task.puzzle().pieces()[index];
            let cells = piece.position().abs_diff(position) as u32;
            costs[piece.axis as usize] += if task.metric() == Metric::Steps { cells } else { cells.min(1) };
        }
        Self(costs)
    }

    /// No solution costs less.
    pub(super) fn least_cost(self) -> u32 {
        self.0.iter().sum()
    }

    /// No solution with more turns than `horizon` costs less: each turn costs 1, and each axis has half of them.
    pub(super) fn least_cost_beyond(self, horizon: u32) -> u32 {
        (horizon + 1).max(self.0.iter().map(|&cost| cost.max(horizon.div_ceil(2))).sum())
    }

    /// The shortest horizon that holds every solution cheaper than `cost`.
    pub(super) fn horizon_to_prove(self, cost: u32) -> u32 {
        (0..cost).find(|&horizon| self.least_cost_beyond(horizon) >= cost).unwrap_or(0)
    }
}
