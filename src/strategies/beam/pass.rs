//! One beam, from the start to a goal or to its end.
//!
//! An optimal solution either stays in the beam or is dropped at some depth. So the smallest f-value of all
//! that was dropped is a lower bound, and sometimes it proves the answer.
//!
//! Estimates take most of the time, so successors are rated best first, and only until the beam is full. Those that
//! the heuristic prefers come first (Richter and Helmert, "Preferred operators and deferred evaluation", 2009). A heuristic
//! that is batched or not admissible rates all of a layer's successors at once instead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::novelty::Novelty;
use redcar::Move;
use redcar::heuristic::Preferred;
use redcar::search::{Counters, Histogram, Lease, Stop};
use redcar::strategy::{Core, GValues, PackedKey, PiecePositions, Slide};

/// The most states that are rated side by side, and how many of them a thread takes at a time.
const RATED_AT_ONCE: usize = 256;
const RATED_IN_TURN: usize = 2;
/// After this many full layers in a row with nothing novel, the beam is going round in circles.
const MOST_STALE_LAYERS: u32 = 100;

/// The fields are in the order of merit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BeamNode<K> {
    /// What its estimate is taken to be, until it is rated.
    rank: u32,
    /// Ties go by hash, which spreads the beam over many kinds of board.
    hash: u64,
    key: K,
    /// No goal is nearer.
    bound: u32,
    preferred: Preferred,
}

pub(in crate::strategies) struct BeamPass<'p, C: Core> {
    core: &'p C,
    width: usize,
    /// Only solutions that cost less are sought.
    ceiling: u32,
    /// Every state that has been in the beam.
    kept: GValues<'p, C::Key>,
    novelty: Novelty<'p>,
    stale_layers: u32,
    lease: Lease<'p>,
    /// No solution that the beam has passed over costs less.
    pub(super) least_dropped: u32,
    pub(super) f_layers: Histogram,
}

impl<'p, C: Core> BeamPass<'p, C> {
    pub(in crate::strategies) fn new(core: &'p C, width: usize, ceiling: u32) -> Result<Self, Stop> {
        let control = core.control();
        Ok(Self {
            core,
            width,
            ceiling,
            kept: GValues::new(control)?,
            novelty: Novelty::new(core.reach(), core.task().puzzle().pieces().len(), control)?,
            stale_layers: 0,
            lease: control.lease(0)?,
            least_dropped: u32::MAX,
            f_layers: Histogram::default(),
        })
    }

    /// A path, if it finds one. No goal is nearer the start than `bound`.
    pub(in crate::strategies) fn run(&mut self, bound: u32) -> Result<Option<Vec<Move>>, Stop> {
        let (core, control, key) = (self.core, self.core.control(), self.core.key(&self.core.start()));
        let (rank, bound) = (bound, if core.heuristic().is_admissible() { bound } else { 1 });
        let mut candidates = vec![BeamNode { rank, hash: 0, key, bound, preferred: Preferred::ANY }];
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
            layer.iter().for_each(|node| self.f_layers.add(depth + node.rank, 1));
            if let Some(goal) = self.expand(&layer, &mut candidates)? {
                self.kept.reserve(1, control)?;
                self.kept.lower(&goal, depth + 1);
                return Ok(Some(core.trace(&core.state_of(&goal), |key| self.kept.get(key))));
            }
            if !core.heuristic().suits_lazy_evaluation() {
                self.rate_all(&mut candidates)?;
            }
        }
        Ok(None)
    }

    /// Fills `next` with the distinct successors that have never been in the beam, unless one is a goal.
    fn expand(
        &mut self,
        layer: &[BeamNode<C::Key>],
        next: &mut Vec<BeamNode<C::Key>>,
    ) -> Result<Option<C::Key>, Stop> {
        let (core, control, heuristic) = (self.core, self.core.control(), self.core.heuristic());
        let mut ranks = GValues::new(control)?;
        for parents in layer.chunks(64) {
            control.check()?;
            let mut work = Counters { expanded: parents.len() as u64, ..Counters::default() };
            for parent in parents {
                for (slide, child) in core.successors(&core.state_of(&parent.key)) {
                    let key = core.key(&child);
                    work.generated += 1;
                    if core.is_goal(&child) {
                        control.count(work);
                        return Ok(Some(key));
                    }
                    let cheap = heuristic.inline_estimate(core, &child, Slide::default()).max(1);
                    let gain = u32::from(parent.preferred.contains(slide));
                    let (rank, bound) = (cheap.max(parent.rank - gain), cheap.max(parent.bound - 1));
                    ranks.reserve(1, control)?;
                    if self.kept.get(&key).is_none() && ranks.lower(&key, rank) {
                        next.push(BeamNode { rank, hash: key.mixed(), key, bound, ..*parent });
                    }
                }
            }
            heuristic.count_inline(work.generated);
            // The vector may double, and a layer is picked out beside it.
            self.lease.raise_to(3 * next.len() * size_of::<BeamNode<C::Key>>())?;
            control.count(work);
        }
        next.retain(|node| ranks.get(&node.key) == Some(node.rank));
        control.count(Counters { stored: next.len() as u64, ..Counters::default() });
        Ok(None)
    }

    /// Half the beam goes to the least estimates, and the rest to novel states if there are enough.
    fn narrow(
        &mut self,
        candidates: Vec<BeamNode<C::Key>>,
        depth: u32,
    ) -> Result<Vec<BeamNode<C::Key>>, Stop> {
        let (control, offered, mut layer, mut has_news) =
            (self.core.control(), candidates.len(), Vec::new(), false);
        let is_admissible = self.core.heuristic().is_admissible();
        let mut waiting: BinaryHeap<_> = candidates.into_iter().map(Reverse).collect();
        for (quota, must_be_novel) in [(self.width / 2, false), (self.width, true), (self.width, false)] {
            let mut passed_over = Vec::new();
            while layer.len() < quota
                && let Some(&Reverse(BeamNode { rank, .. })) = waiting.peek()
                && depth.saturating_add(if is_admissible { rank } else { 1 }) < self.ceiling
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
    fn rate(&self, nodes: &mut [BeamNode<C::Key>]) -> Result<(), Stop> {
        let (control, heuristic) = (self.core.control(), self.core.heuristic());
        if heuristic.is_costly() && heuristic.suits_lazy_evaluation() {
            control.for_each(&mut Vec::from_iter(nodes.chunks_mut(RATED_IN_TURN)), |nodes| {
                for node in nodes.iter_mut().filter(|_| control.check().is_ok()) {
                    let estimate =
                        heuristic.estimate_preferring(&self.positions(node), node.rank, &mut node.preferred);
                    let estimate = estimate.unwrap_or(u32::MAX);
                    if estimate > node.rank {
                        (node.rank, node.bound) = (estimate, estimate);
                    }
                }
            });
        }
        control.check()
    }

    /// Gives every node its estimate, in one call. The fraction of an estimate goes before the hash.
    fn rate_all(&self, nodes: &mut [BeamNode<C::Key>]) -> Result<(), Stop> {
        let (heuristic, pieces) = (self.core.heuristic(), self.core.task().puzzle().pieces().len());
        let _memory = self.core.control().lease(nodes.len() * (pieces + size_of::<f32>()))?;
        let (mut positions, mut estimates) =
            (Vec::with_capacity(nodes.len() * pieces), vec![0.0; nodes.len()]);
        nodes.iter().for_each(|node| positions.extend_from_slice(&self.positions(node)));
        heuristic.estimate_all(&positions, &mut estimates)?;
        for (node, estimate) in nodes.iter_mut().zip(estimates) {
            let estimate = estimate.max(1.0);
            node.rank = estimate as u32;
            node.hash = u64::from((estimate.fract() * 65_536.0) as u16) << 48 | node.hash >> 16;
            if heuristic.is_admissible() {
                node.bound = heuristic.whole(estimate).unwrap_or(u32::MAX);
            }
        }
        Ok(())
    }

    fn positions(&self, node: &BeamNode<C::Key>) -> PiecePositions {
        self.core.positions(&self.core.state_of(&node.key))
    }
}

impl<C: Core> Drop for BeamPass<'_, C> {
    fn drop(&mut self) {
        self.core.control().forget(self.kept.count());
    }
}
