//! The layer search with a filter of the caller's own, which drops successors before they are stored.

use super::layers::{Batch, LayerOptions, LayerSearch, PruningRule, Siblings, Trails, Visitor};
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
    search: ByRule<'s, 'p, N, K>,
}

enum ByRule<'s, 'p, const N: usize, const K: usize> {
    Siblings(LayerSearch<'s, 'p, N, K, Siblings<N>>),
    Trails(LayerSearch<'s, 'p, N, K, Trails<N>>),
}

macro_rules! under_either_rule {
    ($by_rule:expr, $search:ident => $work:expr) => {
        match $by_rule {
            ByRule::Siblings($search) => $work,
            ByRule::Trails($search) => $work,
        }
    };
}

impl<'s, 'p, const N: usize, const K: usize> PackedLayers<'s, 'p, N, K> {
    pub(crate) fn new(
        states: &'s Packed<'p, N, K>,
        roots: &[PackedNode<K>],
        split_from: Option<u64>,
    ) -> Result<Self, Stop> {
        let (problem, options) = (&states.problem, LayerOptions { split_from, ..LayerOptions::PARALLEL });
        let Problem { space, control, .. } = problem;
        // Sleep sets start afresh, and so would lose what the roots know of the way to them.
        let are_fresh = roots.iter().all(|(_, trail)| trail.to_word() == 0);
        let mut search = match states.siblings().filter(|_| are_fresh) {
            Some(rule) => ByRule::Siblings(LayerSearch::new(space, rule, options, control)?),
            None => ByRule::Trails(LayerSearch::new(space, states.trails(), options, control)?),
        };
        under_either_rule!(&mut search, search => {
            let node = |&(key, trail): &PackedNode<K>| search.rule().with_trail(space, key, trail);
            search.add(&Vec::from_iter(roots.iter().map(node)))?;
            search.finish_layer()?;
        });
        Ok(Self { problem, search })
    }
}

impl<'p, const N: usize, const K: usize> Layers<Packed<'p, N, K>> for PackedLayers<'_, 'p, N, K> {
    fn advance(
        &mut self,
        keep: impl Fn(&PackedState<N, K>) -> bool + Sync,
    ) -> Result<Option<PackedState<N, K>>, Stop> {
        let filter = Filter { problem: self.problem, keep };
        let goal = under_either_rule!(&mut self.search, search => search.advance(&filter))?;
        Ok(goal.map(|key| PackedState(self.problem.space.state_of(&key))))
    }

    fn widths(&self) -> &[u64] {
        under_either_rule!(&self.search, search => search.layers())
    }

    fn frontier(&self) -> Vec<PackedNode<K>> {
        under_either_rule!(&self.search, search => search.frontier_with_trails())
    }

    fn may_be_at(&self, key: &Key<K>, depth: u32) -> bool {
        under_either_rule!(&self.search, search => search.store().is_at(key, depth))
    }

    fn generated(&self) -> u64 {
        under_either_rule!(&self.search, search => search.counters().generated)
    }
}

struct Filter<'f, const N: usize, const K: usize, F> {
    problem: &'f Problem<'f, N, K>,
    keep: F,
}

impl<const N: usize, const K: usize, L: Copy, F> Visitor<N, K, L> for Filter<'_, N, K, F>
where
    F: Fn(&PackedState<N, K>) -> bool + Sync,
{
    fn prune_successors(&self, space: &Space<N, K>, batch: &mut Batch<N, K, L>) -> Result<(), Stop> {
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

    fn keep_goals(&self, space: &Space<N, K>, batch: &mut Batch<N, K, L>) {
        self.problem.goal_test(0).keep_goals(space, batch);
    }
}
