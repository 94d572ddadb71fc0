//! The `heuristic` option, and the evaluator that it gives a heuristic search.

use std::sync::Arc;

use super::option::{OptionInfo, Values};
use super::problem::Problem;
use super::spec::Spec;
use crate::engine::heuristic::{Closure, Detours, Estimator, Heuristic, Pdb};
use crate::engine::search::{Control, Stop, Task};
use crate::engine::space::{Bitboards, Slide, Space};

pub(crate) const PDB_BITS: OptionInfo = OptionInfo {
    name: "pdb-bits",
    default: "auto",
    help: "With heuristic=pdb: each database holds at most two to this power entries, of one byte each.",
    values: Values::WholeOrAuto { least: 0, most: 30 },
};

/// A heuristic as chosen, before there is a puzzle.
#[derive(Clone, Debug)]
pub(crate) enum HeuristicChoice {
    Auto,
    Zero,
    Blockers,
    Closure,
    Other(Arc<dyn Heuristic>),
}

/// A heuristic for one puzzle, in two parts: one that is read off the bitboards, and one that takes longer.
pub(crate) struct Evaluator<'a> {
    pub(crate) name: String,
    counts_blockers: bool,
    pub(crate) estimator: Option<Box<dyn Estimator + 'a>>,
}

impl HeuristicChoice {
    pub(crate) fn of(spec: &Spec) -> Self {
        match (&spec.own_heuristic, spec.text(&OptionInfo::HEURISTIC)) {
            (Some(own), _) => Self::Other(Arc::clone(own)),
            (None, "zero") => Self::Zero,
            (None, "blockers") => Self::Blockers,
            (None, "closure") => Self::Closure,
            (None, "pdb") => Self::Other(Arc::new(Pdb { bits: spec.number_unless_auto(&PDB_BITS) })),
            (None, _) => Self::Auto,
        }
    }

    /// For a search that needs a consistent heuristic, which `closure` is not.
    pub(crate) fn consistent(self) -> Self {
        if matches!(self, Self::Auto) { Self::Blockers } else { self }
    }

    pub(crate) fn takes_goal(&self) -> bool {
        !matches!(self, Self::Other(heuristic) if !heuristic.takes_goal())
    }

    pub(crate) fn prepare<'p, const N: usize, const K: usize>(
        &self,
        problem: &Problem<'p, N, K>,
    ) -> Result<Evaluator<'p>, Stop> {
        self.prepare_for(problem.task, problem.control, problem.space.is_small())
    }

    pub(crate) fn prepare_for<'p>(
        &self,
        task: &Task<'p>,
        control: &Control<'p>,
        is_small: bool,
    ) -> Result<Evaluator<'p>, Stop> {
        // The closure starts from the exit lane, so toward a goal board `blockers` stands in for it.
        if let (Self::Auto | Self::Blockers | Self::Closure, Some(goal)) = (self, task.goal()) {
            let estimator = Box::new(Detours::new(task.puzzle(), goal, task.metric()));
            return Ok(Evaluator {
                name: "blockers".to_owned(),
                counts_blockers: false,
                estimator: Some(estimator),
            });
        }
        let (name, counts_blockers, heuristic): (&str, bool, Option<&dyn Heuristic>) = match self {
            Self::Zero => ("zero", false, None),
            Self::Blockers => ("blockers", true, None),
            // A small board's states are so cheap that a stronger bound costs more than it saves.
            Self::Auto if is_small => ("blockers", true, None),
            // The closure is never below the count of blockers, which therefore spares some of its calls.
            Self::Auto | Self::Closure => (Closure.name(), true, Some(&Closure)),
            Self::Other(heuristic) => (heuristic.name(), false, Some(heuristic.as_ref())),
        };
        let estimator = heuristic.map(|heuristic| heuristic.prepare(task, control)).transpose()?;
        Ok(Evaluator { name: name.to_owned(), counts_blockers, estimator })
    }
}

impl Evaluator<'_> {
    /// The whole bound at the start, which is no goal. `None` proves the task unsolvable.
    pub(crate) fn of_start<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, N, K>,
    ) -> Option<u32> {
        self.estimate(problem.space, &problem.start.board, 1, u32::MAX)
    }

    /// The cheap part of the bound, after `slide`.
    #[inline(always)]
    pub(crate) fn cheap_estimate<const N: usize, const K: usize>(
        &self,
        space: &Space<N, K>,
        board: &Bitboards<N>,
        slide: Slide,
    ) -> u32 {
        if self.counts_blockers { space.blockers_after(board, slide) } else { 0 }
    }

    /// The whole bound: see [`Estimator::estimate_between`].
    #[inline(always)]
    pub(crate) fn estimate<const N: usize, const K: usize>(
        &self,
        space: &Space<N, K>,
        board: &Bitboards<N>,
        known: u32,
        enough: u32,
    ) -> Option<u32> {
        let known = known.max(self.cheap_estimate(space, board, Slide::default()));
        match &self.estimator {
            Some(estimator) if known < enough => {
                estimator.estimate_between(&space.positions(board)[..space.pieces()], known, enough)
            }
            _ => Some(known),
        }
    }
}
