//! One wave outward from all the goals of a set of pieces, whichever clusters they are in.
//!
//! Each state falls to the seed whose wave came first, and seeds whose waves meet form a *group*. A group lies
//! within one cluster, and its distances are exact. Pruned moves may hide a meeting, so a cluster can hold
//! several groups. A goal where the target cannot move leads only to other goals, so it is left out.

use super::claims::{Claims, Seed};
use crate::engine::cpu::accelerated_on;
use crate::engine::layers::{BATCH, Batch, Rule, Sleep};
use crate::engine::space::{Bits, Positions, Space, State};
use crate::engine::store::Candidate;
use crate::puzzle::Move;

/// This bounds the memory. Nearly every set of pieces on a 6x6 has fewer.
const MOST_STATES: usize = 1 << 20;
/// A set of pieces has about this many other states for each goal that the target can leave.
const STATES_PER_GOAL: usize = 4;

type Node<const N: usize, const K: usize> = <Sleep as Rule<N, K>>::Node;
type Legacy<const N: usize, const K: usize> = <Sleep as Rule<N, K>>::Legacy;

/// States, each with the seed that claimed it.
struct Layer<const N: usize, const K: usize> {
    nodes: Vec<Node<N, K>>,
    seeds: Vec<Seed>,
}

impl<const N: usize, const K: usize> Default for Layer<N, K> {
    fn default() -> Self {
        Self { nodes: Vec::new(), seeds: Vec::new() }
    }
}

impl<const N: usize, const K: usize> Layer<N, K> {
    fn clear(&mut self) {
        self.nodes.clear();
        self.seeds.clear();
    }

    /// Makes the `allowed` moves of one batch of states from `start`, and gives their seeds.
    fn expand(
        &self,
        space: &Space<N, K>,
        batch: &mut Batch<N, K, Legacy<N, K>>,
        start: usize,
        allowed: Bits<N>,
    ) -> [Seed; BATCH] {
        let (end, mut seeds) = (self.nodes.len().min(start + BATCH), [0; BATCH]);
        seeds[..end - start].copy_from_slice(&self.seeds[start..end]);
        accelerated_on(
            space,
            #[inline(always)]
            |space| batch.expand_only(space, &Sleep, &self.nodes[start..end], allowed),
        );
        seeds
    }
}

/// A state of a group's last layer.
pub(super) struct Peak<const N: usize, const K: usize> {
    pub(super) state: State<N, K>,
    pub(super) depth: u32,
    pub(super) seed: Seed,
}

/// The buffers are kept from one set of pieces to the next.
#[derive(Default)]
pub(super) struct Basins<const N: usize, const K: usize> {
    pub(super) claims: Claims,
    /// Among them are the farthest states of each group that has any state but goals.
    pub(super) peaks: Vec<Peak<N, K>>,
    batch: Batch<N, K, Legacy<N, K>>,
    layer: Layer<N, K>,
    next: Layer<N, K>,
    /// For each seed, and then for each group, the depth of its latest state.
    depths: Vec<u32>,
}

impl<const N: usize, const K: usize> Basins<N, K> {
    /// `None` if the states are too many. Keys must fit [`KEY_BITS`](super::claims::KEY_BITS).
    pub(super) fn fill(&mut self, space: &Space<N, K>, seeds: &[Positions]) -> Option<()> {
        self.claims.reset(seeds.len());
        self.peaks.clear();
        self.depths.clear();
        self.depths.resize(seeds.len(), 0);
        self.next.clear();
        // The target is the first piece. The fence keeps the cell behind it free.
        let fence = space.fence(0, seeds[0][0], seeds[0][0] - 1);
        let fenced = |state: State<N, K>| State { board: state.board.toggled(&fence), ..state };
        let mut claimer = self.claims.at_depth(0);
        for (positions, seed) in seeds.iter().zip(0..) {
            let state = fenced(space.state_at(positions));
            claimer.claim(state.key[0], seed);
            self.next.nodes.push(Sleep.root(&state));
            self.next.seeds.push(seed);
        }
        self.claims.count(seeds.len());

        // The goals are their own queue.
        let mut done = 0;
        while done < self.next.nodes.len() {
            let seeds = self.next.expand(space, &mut self.batch, done, !Bits::default());
            done = self.next.nodes.len().min(done + BATCH);
            self.keep_new(space, &seeds, 0)?;
        }
        self.claims.forget_states(self.claims.len() * STATES_PER_GOAL);
        for goal in &mut self.next.nodes {
            *goal = Sleep.goal_root(space, &fenced(Sleep.state_of(goal)));
        }

        let onward = !space.arrival();
        for depth in 0.. {
            std::mem::swap(&mut self.layer, &mut self.next);
            if self.layer.nodes.is_empty() {
                break;
            }
            self.next.clear();
            for start in (0..self.layer.nodes.len()).step_by(BATCH) {
                let seeds = self.layer.expand(space, &mut self.batch, start, onward);
                self.keep_new(space, &seeds, depth + 1)?;
            }
            self.note_peaks(depth);
        }
        Some(())
    }

    /// A least solution of a peak, but for the target's last move.
    pub(super) fn way_to_last_move(&self, space: &Space<N, K>, peak: &Peak<N, K>) -> Vec<Move> {
        space.descend(peak.state, peak.depth - 1, |key, left| {
            self.claims.is_above(key[0], left + 1).then_some(left - 1)
        })
    }

    /// Claims the batch's successors for their parents' `seeds`, and queues the new ones.
    fn keep_new(&mut self, space: &Space<N, K>, seeds: &[Seed; BATCH], depth: u32) -> Option<()> {
        let Self { claims, batch, next, .. } = self;
        claims.reserve(batch.candidates().len());
        accelerated_on(
            space,
            #[inline(always)]
            |space| {
                let seed_of = |child: &Candidate<K>| seeds[child.parent as usize % BATCH];
                let mut claimer = claims.at_depth(depth);
                batch.candidates().iter().for_each(|child| claimer.prefetch(child.key[0]));
                batch.retain(
                    #[inline(always)]
                    |_, child| claimer.claim(child.key[0], seed_of(child)),
                );
                let children = batch.candidates();
                claims.count(children.len());
                next.seeds.extend(children.iter().map(seed_of));
                next.nodes.reserve(children.len());
                for child in children {
                    next.nodes.push(batch.node(space, &Sleep, child));
                }
            },
        );
        (claims.len() <= MOST_STATES).then_some(())
    }

    /// Keeps the states at `depth` of each group that has none beyond it.
    fn note_peaks(&mut self, depth: u32) {
        let Self { claims, peaks, layer, next, depths, .. } = self;
        next.seeds.iter().for_each(|&seed| depths[usize::from(seed)] = depth + 1);
        for seed in 0..depths.len() {
            let group = claims.group(seed as Seed);
            depths[group] = depths[group].max(depths[seed]);
        }
        let has_ended = |seed: Seed| depths[claims.group(seed)] == depth;
        if depth > 0 && (0..depths.len() as Seed).any(has_ended) {
            let last = layer.nodes.iter().zip(&layer.seeds).filter(|&(_, &seed)| has_ended(seed));
            peaks.extend(last.map(|(node, &seed)| Peak { state: Sleep.state_of(node), depth, seed }));
        }
    }
}
