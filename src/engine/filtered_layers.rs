//! The layer search with a filter of the caller's own, which drops successors before they are stored.

use super::layers::{Batch, LayerOptions, LayerSearch, TrailMasks, Trails, Visitor};
use super::packed::{Packed, PackedNode, PackedState};
use super::problem::Problem;
use super::search::Stop;
use super::space::{Key, Space};
use super::states::StateSpace;
use super::store::Store;
use crate::runtime::cpu::accelerated;

/// A breadth-first search that [`Core::layers`](crate::strategy::Core::layers) makes. It splits wide layers across the
/// threads, checks the limits and counts its work.
pub trait Layers<S: StateSpace> {
    /// Completes the next layer from the successors that `keep` accepts, and gives a goal among them. Duplicates are
    /// shown to `keep` too. A state is sure to be reached if all the states on its shortest paths are kept.
    fn advance(&mut self, keep: impl Fn(&S::State) -> bool + Sync) -> Result<Option<S::State>, Stop>;

    /// The size of each completed layer.
    fn widths(&self) -> &[u64];

    /// The nodes of the last layer.
    fn frontier(&self) -> Vec<S::Node>;

    /// True of each state at its own depth, and of few others. It suits [`StateSpace::retrace`].
    fn may_be_at(&self, key: &S::Key, depth: u32) -> bool;

    /// The successors that it has made.
    fn generated(&self) -> u64;
}

pub(crate) struct PackedLayers<'s, 'p, const N: usize, const K: usize> {
    problem: &'s Problem<'p, N, K>,
    search: LayerSearch<'s, 'p, N, K, Trails<N>>,
}

impl<'s, 'p, const N: usize, const K: usize> PackedLayers<'s, 'p, N, K> {
    pub(crate) fn new(
        states: &'s Packed<'p, N, K>,
        roots: &[PackedNode<K>],
        split_from: Option<u64>,
    ) -> Result<Self, Stop> {
        let (problem, options) = (&states.problem, LayerOptions { split_from, ..LayerOptions::PARALLEL });
        let mut search = LayerSearch::new(problem.space, states.trails(), options, problem.control)?;
        search.add(roots)?;
        search.finish_layer()?;
        Ok(Self { problem, search })
    }
}

impl<'p, const N: usize, const K: usize> Layers<Packed<'p, N, K>> for PackedLayers<'_, 'p, N, K> {
    fn advance(
        &mut self,
        keep: impl Fn(&PackedState<N, K>) -> bool + Sync,
    ) -> Result<Option<PackedState<N, K>>, Stop> {
        let goal = self.search.advance(&Filter { problem: self.problem, keep })?;
        Ok(goal.map(|key| PackedState(self.problem.space.state_of(&key))))
    }

    fn widths(&self) -> &[u64] {
        self.search.layers()
    }

    fn frontier(&self) -> Vec<PackedNode<K>> {
        self.search.frontier().flatten().copied().collect()
    }

    fn may_be_at(&self, key: &Key<K>, depth: u32) -> bool {
        self.search.store().is_at(key, depth)
    }

    fn generated(&self) -> u64 {
        self.search.counters().generated
    }
}

struct Filter<'f, const N: usize, const K: usize, F> {
    problem: &'f Problem<'f, N, K>,
    keep: F,
}

impl<const N: usize, const K: usize, F> Visitor<N, K, TrailMasks<N>> for Filter<'_, N, K, F>
where
    F: Fn(&PackedState<N, K>) -> bool + Sync,
{
    fn prune_successors(
        &self,
        space: &Space<N, K>,
        batch: &mut Batch<N, K, TrailMasks<N>>,
    ) -> Result<(), Stop> {
        accelerated(
            #[inline(always)]
            || {
                batch.retain(
                    #[inline(always)]
                    |parent, child| (self.keep)(&PackedState(space.after(parent, child.slide))),
                );
            },
        );
        Ok(())
    }

    fn keep_goals(&self, space: &Space<N, K>, batch: &mut Batch<N, K, TrailMasks<N>>) {
        self.problem.goal_test(0).keep_goals(space, batch);
    }
}
