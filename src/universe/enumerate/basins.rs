//! One wave outward from all the goals of a set of pieces, whichever clusters they are in.
//!
//! Each state falls to the seed whose wave came first, and seeds whose waves meet form a *group*. A group lies
//! within one cluster, and its distances are exact. Pruned moves may hide a meeting, so a cluster can hold
//! several groups.

use super::claims::{Claims, Seed};
use crate::cpu::accelerated;
use crate::puzzle::Move;
use crate::space::{Bits, Positions, Space, State};
use crate::wave::{BATCH, Batch, Rule, Sleep};

/// This bounds the memory. Nearly every set of pieces on a 6x6 has fewer.
const MOST_STATES: usize = 1 << 20;
/// A set of pieces has about this many states for each goal.
const STATES_PER_GOAL: usize = 3;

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
        accelerated(
            #[inline(always)]
            || batch.expand_only(space, &Sleep, &self.nodes[start..end], allowed),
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
        self.claims.reserve(seeds.len());
        self.peaks.clear();
        self.depths.clear();
        self.depths.resize(seeds.len(), 0);
        self.next.clear();
        for (positions, seed) in seeds.iter().zip(0..) {
            let state = space.state_at(positions);
            self.claims.claim(state.key[0], seed, 0);
            self.next.nodes.push(Sleep.root(&state));
            self.next.seeds.push(seed);
        }

        // The goals are their own queue.
        let mut done = 0;
        while done < self.next.nodes.len() {
            let seeds = self.next.expand(space, &mut self.batch, done, !space.retreats());
            done = self.next.nodes.len().min(done + BATCH);
            self.keep_new(space, &seeds, 0)?;
        }
        self.claims.reserve(self.claims.len() * (STATES_PER_GOAL - 1));
        self.next.nodes.iter_mut().for_each(|goal| *goal = Sleep.goal_root(space, &Sleep.state_of(goal)));

        for depth in 0.. {
            std::mem::swap(&mut self.layer, &mut self.next);
            if self.layer.nodes.is_empty() {
                break;
            }
            self.next.clear();
            for start in (0..self.layer.nodes.len()).step_by(BATCH) {
                let seeds = self.layer.expand(space, &mut self.batch, start, !Bits::default());
                self.keep_new(space, &seeds, depth + 1)?;
            }
            self.note_peaks(depth);
        }
        Some(())
    }

    /// A least solution of a peak.
    pub(super) fn solution(&self, space: &Space<N, K>, peak: &Peak<N, K>) -> Vec<Move> {
        space.descend(peak.state, peak.depth, |key, depth| {
            self.claims.is_above(key[0], depth).then_some(depth - 1)
        })
    }

    /// Claims the batch's successors for their parents' `seeds`, and queues the new ones.
    fn keep_new(&mut self, space: &Space<N, K>, seeds: &[Seed; BATCH], depth: u32) -> Option<()> {
        let Self { claims, batch, next, depths, .. } = self;
        claims.reserve(batch.candidates().len());
        accelerated(
            #[inline(always)]
            || {
                batch.retain(
                    #[inline(always)]
                    |_, child| claims.claim(child.key[0], seeds[child.parent as usize % BATCH], depth),
                );
                for child in batch.candidates() {
                    let seed = seeds[child.parent as usize % BATCH];
                    depths[usize::from(seed)] = depth;
                    next.seeds.push(seed);
                    next.nodes.push(batch.node(space, &Sleep, child));
                }
            },
        );
        (claims.len() <= MOST_STATES).then_some(())
    }

    /// Keeps the states at `depth` of each group that has none beyond it.
    fn note_peaks(&mut self, depth: u32) {
        let Self { claims, peaks, layer, depths, .. } = self;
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
