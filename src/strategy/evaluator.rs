//! The `heuristic` option, and the evaluator that it gives a heuristic search.

use std::sync::Arc;

use super::problem::Problem;
use super::spec::{OptionInfo, Spec, Values};
use crate::engine::heuristic::{Closure, Estimator, Heuristic, Pdb};
use crate::engine::search::Stop;
use crate::engine::space::{Bitboards, Slide, Space};

pub(super) const HEURISTIC: OptionInfo = OptionInfo {
    name: "heuristic",
    default: "auto",
    help: "The lower bound that guides the search.",
    values: Values::OneOf(&["auto", "zero", "blockers", "closure", "pdb"]),
};

pub(super) const PDB_BITS: OptionInfo = OptionInfo {
    name: "pdb-bits",
    default: "auto",
    help: "With heuristic=pdb: each database holds at most two to this power entries, of one byte each.",
    values: Values::WholeOrAuto { most: 30 },
};

/// A heuristic as chosen, before there is a puzzle.
#[derive(Clone, Debug)]
pub(super) enum HeuristicChoice {
    Auto,
    Zero,
    Blockers,
    Closure,
    Other(Arc<dyn Heuristic>),
}

/// A heuristic for one puzzle, in two parts: one that is read off the bitboards, and one that takes longer.
pub(super) struct Evaluator<'a> {
    pub(super) name: String,
    counts_blockers: bool,
    pub(super) estimator: Option<Box<dyn Estimator + 'a>>,
}

impl HeuristicChoice {
    pub(super) fn of(spec: &Spec) -> Self {
        match (&spec.own_heuristic, spec.text(&HEURISTIC)) {
            (Some(own), _) => Self::Other(Arc::clone(own)),
            (None, "zero") => Self::Zero,
            (None, "blockers") => Self::Blockers,
            (None, "closure") => Self::Closure,
            (None, "pdb") => Self::Other(Arc::new(Pdb { bits: spec.number_unless_auto(&PDB_BITS) })),
            (None, _) => Self::Auto,
        }
    }

    pub(super) fn prepare<'p, const N: usize, const K: usize>(
        &self,
        problem: &Problem<'p, N, K>,
    ) -> Result<Evaluator<'p>, Stop> {
        let (name, counts_blockers, heuristic): (&str, bool, Option<&dyn Heuristic>) = match self {
            Self::Zero => ("zero", false, None),
            Self::Blockers => ("blockers", true, None),
            // A small board's states are so cheap that a stronger bound costs more than it saves.
            Self::Auto if problem.space.is_small() => ("blockers", true, None),
            // The closure is never below the count of blockers, which therefore spares some of its calls.
            Self::Auto | Self::Closure => (Closure.name(), true, Some(&Closure)),
            Self::Other(heuristic) => (heuristic.name(), false, Some(heuristic.as_ref())),
        };
        let estimator =
            heuristic.map(|heuristic| heuristic.prepare(problem.task, problem.control)).transpose()?;
        Ok(Evaluator { name: name.to_owned(), counts_blockers, estimator })
    }
}

impl Evaluator<'_> {
    /// The cheap part of the bound, after `slide`.
    #[inline(always)]
    pub(super) fn cheap_estimate<const N: usize, const K: usize>(
        &self,
        space: &Space<N, K>,
        board: &Bitboards<N>,
        slide: Slide,
    ) -> u32 {
        if self.counts_blockers { space.blockers_after(board, slide) } else { 0 }
    }

    /// The whole bound: see [`Estimator::estimate_between`].
    #[inline(always)]
    pub(super) fn estimate<const N: usize, const K: usize>(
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
