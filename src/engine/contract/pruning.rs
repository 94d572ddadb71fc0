//! The `prune` option, which every state-space strategy shares.

use super::option::{OptionInfo, Values};
use super::problem::Problem;
use super::spec::Spec;
use crate::engine::layers::{LayerOptions, PruningRule, Sleep, TRAIL_LENGTH, Trails};
use crate::engine::search::{Outcome, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pruning {
    /// Sleep sets on a small board that is searched in order, and otherwise a whole trail.
    On,
    Sleep,
    /// By this many moves of the trail.
    Trail(usize),
}

/// A search that is written once, for any pruning rule.
pub(crate) trait WithRule {
    fn search_with<const N: usize, const K: usize, R: PruningRule<N, K>>(
        &self,
        problem: &Problem<'_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop>;
}

impl OptionInfo {
    /// `prune`, for a search that may expand states in any order.
    pub const PRUNE: Self = Self {
        help: "Skip reordered moves: by a trail of two moves, which is what `on` means, or by the last move.",
        values: Values::OneOf(&["on", "trail", "last", "off"]),
        ..Pruning::IN_ORDER
    };
}

impl Pruning {
    /// For a search that expands states first in, first out.
    pub(crate) const IN_ORDER: OptionInfo = OptionInfo {
        name: "prune",
        default: "on",
        help: "Skip reordered moves: by sleep sets, a trail of two moves or the last move. `on` picks by board size.",
        values: Values::OneOf(&["on", "sleep", "trail", "last", "off"]),
    };

    pub(crate) fn of(spec: &Spec) -> Self {
        match spec.text(&Self::IN_ORDER) {
            "sleep" => Self::Sleep,
            "trail" => Self::Trail(TRAIL_LENGTH),
            "last" => Self::Trail(1),
            "off" => Self::Trail(0),
            _ => Self::On,
        }
    }

    /// The moves of the trail to prune by, where sleep sets are not sound.
    pub(crate) fn trail_length(self) -> usize {
        match self {
            Self::Trail(length) => length,
            Self::On | Self::Sleep => TRAIL_LENGTH,
        }
    }

    pub(crate) fn apply<const N: usize, const K: usize>(
        self,
        search: &impl WithRule,
        problem: &Problem<'_, N, K>,
        options: LayerOptions,
    ) -> Result<Outcome, Stop> {
        // On wider boards the layers outgrow the cache, and sleep sets' large nodes cost more than they save.
        let sleep = self == Self::Sleep || (self == Self::On && problem.space.is_small());
        if sleep && options.split_from.is_none() {
            search.search_with(problem, &Sleep)
        } else {
            search.search_with(problem, &Trails::new(problem.space, self.trail_length()))
        }
    }
}
