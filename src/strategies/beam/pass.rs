//! One beam, from the start to a goal or to its end.
//!
//! A least solution either stays in the beam or is dropped at some depth. So the least depth plus estimate of all
//! that was dropped is a lower bound, and sometimes it proves the answer.
//!
//! Estimates take most of the time, so successors are rated best first, and only until the beam is full. Those that
//! the heuristic prefers come first (Richter and Helmert, "Preferred operators and deferred evaluation", 2009).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::novelty::Novelty;
use crate::engine::contract::evaluator::Evaluator;
use crate::engine::contract::problem::Problem;
use crate::engine::heuristic::Preferred;
use crate::engine::search::{Counters, Lease, Stop};
use crate::engine::space::{Decoder, Key, Positions};
use crate::engine::store::{DepthMap, hash};
use crate::puzzle::Move;

/// The most states that are rated side by side, and how many of them a thread takes at a time.
const RATED_AT_ONCE: usize = 256;
const RATED_IN_TURN: usize = 2;
/// After this many full layers in a row with nothing novel, the beam is going round in circles.
const MOST_STALE_LAYERS: u32 = 100;

/// The fields are in the order of merit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BeamNode<const K: usize> {
    /// What its estimate is taken to be, until it is rated.
    rank: u32,
    /// Ties go by hash, which spreads the beam over many kinds of board.
    hash: u64,
    key: Key<K>,
    /// No goal is nearer.
    bound: u32,
    preferred: Preferred,
}

pub(in crate::strategies) struct BeamPass<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    evaluator: &'p Evaluator<'p>,
    decoder: Decoder<N>,
    width: usize,
    /// Only solutions that cost less are sought.
    ceiling: u32,
    /// Every state that has been in the beam.
    kept: DepthMap<'p, K>,
    novelty: Novelty<'p>,
    stale_layers: u32,
    lease: Lease<'p>,
    least_dropped: u32,
}

impl<'p, const N: usize, const K: usize> BeamPass<'p, N, K> {
    pub(in crate::strategies) fn new(
        problem: &'p Problem<'p, N, K>,
        evaluator: &'p Evaluator<'p>,
        width: usize,
        ceiling: u32,
    ) -> Result<Self, Stop> {
        let Problem { space, control, .. } = problem;
        Ok(Self {
            problem,
            evaluator,
            decoder: Decoder::new(space),
            width,
            ceiling,
            kept: DepthMap::new(control)?,
            novelty: Novelty::new(space.reach(), space.pieces(), control)?,
            stale_layers: 0,
            lease: control.lease(0)?,
            least_dropped: u32::MAX,
        })
    }

    /// No solution that the beam has passed over costs less.
    pub(super) fn least_dropped(&self) -> u32 {
        self.least_dropped
    }

    /// A path, if it finds one. No goal is nearer the start than `bound`.
    pub(in crate::strategies) fn run(&mut self, bound: u32) -> Result<Option<Vec<Move>>, Stop> {
        let Problem { space, control, start, .. } = self.problem;
        let mut candidates =
            vec![BeamNode { rank: bound, hash: 0, key: start.key, bound, preferred: Preferred::ANY }];
        control.count(Counters { stored: 1, ..Counters::default() });
        for depth in 0.. {
            let layer = self.narrow(candidates, depth)?;
            let Some(nearest) = layer.iter().map(|node| depth + node.bound.max(1)).min() else { break };
            control.raise_bound(self.least_dropped.min(nearest));
            if self.stale_layers == MOST_STALE_LAYERS {
                self.least_dropped = self.least_dropped.min(nearest);
                break;
            }
            candidates = Vec::new();
            if let Some(goal) = self.expand(&layer, &mut candidates)? {
                self.kept.reserve(1, control)?;
                self.kept.lower(&goal, depth + 1);
                return Ok(Some(self.kept.way_to(space, self.decoder.state(&goal))));
            }
        }
        Ok(None)
    }

    /// Fills `next` with the distinct successors that have never been in the beam, unless one is a goal.
    fn expand(&mut self, layer: &[BeamNode<K>], next: &mut Vec<BeamNode<K>>) -> Result<Option<Key<K>>, Stop> {
        let Problem { space, control, .. } = self.problem;
        let mut ranks = DepthMap::new(control)?;
        for parents in layer.chunks(64) {
            control.check()?;
            let mut work = Counters { expanded: parents.len() as u64, ..Counters::default() };
            for parent in parents {
                let state = self.decoder.state(&parent.key);
                for slide in space.slides(state.board) {
                    let child = space.after(&state, slide);
                    work.generated += 1;
                    if self.problem.is_goal(&child) {
                        control.count(work);
                        return Ok(Some(child.key));
                    }
                    let cheap = self.evaluator.cheap_estimate(space, &state.board, slide).max(1);
                    let gain = u32::from(parent.preferred.contains(space.describe(slide)));
                    let (rank, bound) = (cheap.max(parent.rank - gain), cheap.max(parent.bound - 1));
                    ranks.reserve(1, control)?;
                    if self.kept.depth(&child.key).is_none() && ranks.lower(&child.key, rank) {
                        next.push(BeamNode {
                            rank,
                            hash: hash(&child.key),
                            key: child.key,
                            bound,
                            ..*parent
                        });
                    }
                }
            }
            // The vector may double, and a layer is picked out beside it.
            self.lease.raise_to(3 * next.len() * size_of::<BeamNode<K>>())?;
            control.count(work);
        }
        next.retain(|node| ranks.depth(&node.key) == Some(node.rank));
        control.count(Counters { stored: next.len() as u64, ..Counters::default() });
        Ok(None)
    }

    /// Half the beam goes to the least estimates, and the rest to novel states if there are enough.
    fn narrow(&mut self, candidates: Vec<BeamNode<K>>, depth: u32) -> Result<Vec<BeamNode<K>>, Stop> {
        let (control, offered, mut layer, mut has_news) =
            (self.problem.control, candidates.len(), Vec::new(), false);
        let mut waiting: BinaryHeap<_> = candidates.into_iter().map(Reverse).collect();
        for (quota, must_be_novel) in [(self.width / 2, false), (self.width, true), (self.width, false)] {
            let mut passed_over = Vec::new();
            while layer.len() < quota
                && let Some(&Reverse(BeamNode { rank, .. })) = waiting.peek()
                && depth.saturating_add(rank) < self.ceiling
            {
                let wanted = (quota - layer.len()).clamp(self.width.min(16), RATED_AT_ONCE);
                let mut batch = Vec::new();
                while batch.len() < wanted
                    && waiting.peek().is_some_and(|next| next.0.rank == rank)
                    && let Some(Reverse(node)) = waiting.pop()
                {
                    let is_wanted = !must_be_novel || self.novelty.is_novel(rank, &self.positions(&node));
                    (if is_wanted { &mut batch } else { &mut passed_over }).push(node);
                }
                self.rate(&mut batch)?;
                for node in batch {
                    if node.rank > rank {
                        waiting.push(Reverse(node));
                        continue;
                    }
                    let has_room = layer.len() < quota;
                    let is_novel = has_room && self.novelty.note(rank, &self.positions(&node))?;
                    has_news |= is_novel;
                    (if is_novel || (has_room && !must_be_novel) { &mut layer } else { &mut passed_over })
                        .push(node);
                }
            }
            waiting.extend(passed_over.into_iter().map(Reverse));
        }

        let dropped = waiting.iter().map(|node| depth.saturating_add(node.0.bound)).min();
        self.least_dropped = self.least_dropped.min(dropped.unwrap_or(u32::MAX));
        self.stale_layers = if layer.len() == self.width && !has_news { self.stale_layers + 1 } else { 0 };
        self.kept.reserve(layer.len(), control)?;
        for node in &layer {
            self.kept.lower(&node.key, depth);
        }
        control.forget((offered - layer.len()) as u64);
        Ok(layer)
    }

    /// Raises the rank and the bound of each node whose estimate proves to be above its rank.
    fn rate(&self, nodes: &mut [BeamNode<K>]) -> Result<(), Stop> {
        let Problem { space, control, .. } = self.problem;
        if let Some(estimator) = &self.evaluator.estimator {
            control.for_each(&mut Vec::from_iter(nodes.chunks_mut(RATED_IN_TURN)), |nodes| {
                for node in nodes.iter_mut().filter(|_| control.check().is_ok()) {
                    let positions = &self.positions(node)[..space.pieces()];
                    let estimate = estimator.estimate_preferring(
                        positions,
                        node.rank,
                        node.rank + 1,
                        &mut node.preferred,
                    );
                    let estimate = estimate.unwrap_or(u32::MAX);
                    if estimate > node.rank {
                        (node.rank, node.bound) = (estimate, estimate);
                    }
                }
            });
        }
        control.check()
    }

    fn positions(&self, node: &BeamNode<K>) -> Positions {
        self.problem.space.positions(&self.decoder.state(&node.key).board)
    }
}

impl<const N: usize, const K: usize> Drop for BeamPass<'_, N, K> {
    fn drop(&mut self) {
        self.problem.control.forget(self.kept.count());
    }
}
