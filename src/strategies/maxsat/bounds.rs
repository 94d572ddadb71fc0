//! What is known of the optimal cost, and which horizon would tell more.

use super::horizon::Travel;
use crate::engine::search::{Control, Task};
use crate::engine::space::joined;
use crate::puzzle::{Metric, Move};

const FIRST_HORIZON: u32 = 16;

/// Which horizons to try.
#[derive(Clone, Copy)]
pub(super) enum Horizons {
    Only(u32),
    /// Longer and longer ones: up to the proof, or with no solution yet, up to this.
    Rising {
        give_up: u32,
    },
}

#[derive(Clone)]
pub(super) struct Bounds {
    metric: Metric,
    travel: Travel,
    horizons: Horizons,
    /// The cheapest solution so far, after its cost.
    pub(super) best: Option<(u32, Vec<Move>)>,
    /// No solution of any length costs less.
    pub(super) lower_bound: u32,
    /// The longest horizon that is known to hold no solution cheaper than the best.
    pub(super) exhausted: Option<u32>,
}

impl Bounds {
    pub(super) fn new(task: &Task<'_>, horizons: Horizons) -> Self {
        let (metric, travel) = (task.metric(), Travel::of(task));
        let best = (travel.least_cost() == 0).then(|| (0, Vec::new()));
        Self { metric, travel, horizons, best, lower_bound: travel.least_cost(), exhausted: None }
    }

    fn best_cost(&self) -> u32 {
        self.best.as_ref().map_or(u32::MAX, |&(cost, _)| cost)
    }

    pub(super) fn offer(&mut self, moves: Vec<Move>) {
        let moves = joined(moves);
        if self.metric.cost(&moves) < self.best_cost() {
            self.best = Some((self.metric.cost(&moves), moves));
        }
    }

    /// Takes in that no solution within `horizon` costs less than `bound`. Longer ones may, so the bound holds
    /// for all only up to what those must cost.
    pub(super) fn bound_within(&mut self, horizon: u32, bound: u32) {
        self.lower_bound = self.lower_bound.max(bound.min(self.travel.least_cost_beyond(horizon)));
        if bound >= self.best_cost() {
            self.exhausted = self.exhausted.max(Some(horizon));
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        if other.best_cost() < self.best_cost() {
            self.best.clone_from(&other.best);
        }
        self.lower_bound = self.lower_bound.max(other.lower_bound);
        self.exhausted = self.exhausted.max(other.exhausted);
    }

    pub(super) fn report(&self, control: &Control<'_>) {
        control.progress().raise_bound(self.lower_bound);
        self.best.iter().for_each(|&(cost, _)| control.found(cost));
    }

    pub(super) fn is_proved(&self) -> bool {
        self.lower_bound >= self.best_cost()
    }

    pub(super) fn has_exhausted(&self, horizon: u32) -> bool {
        self.exhausted >= Some(horizon)
    }

    /// Whether no horizon is left to try.
    pub(super) fn is_final(&self) -> bool {
        self.is_proved() || self.has_exhausted(self.last_horizon())
    }

    /// Short horizons find good solutions soonest, but only long ones raise the bound far. So odd workers look
    /// twice as far ahead.
    pub(super) fn next_horizon(&self, worker: u32) -> u32 {
        if let Horizons::Only(horizon) = self.horizons {
            return horizon;
        }
        let growth = if self.best.is_some() { 4 } else { 2 };
        let next = self.exhausted.map_or(0, |horizon| horizon * growth).max(FIRST_HORIZON);
        (next << (worker % 2)).min(self.last_horizon())
    }

    fn last_horizon(&self) -> u32 {
        match (self.horizons, &self.best) {
            (Horizons::Only(horizon), _) | (Horizons::Rising { give_up: horizon }, None) => horizon,
            (Horizons::Rising { .. }, Some((cost, _))) => self.travel.horizon_to_prove(*cost),
        }
    }
}
