//! The hardest state of a board's cluster, for searches that give up on most boards.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::quality::FixedState;

use crate::engine::layers::{PruningRule, Sleep};
use crate::engine::search::Control;
use crate::engine::space::{Reach, Space, SpaceJob, with_space_over};
use crate::puzzle::{Metric, Puzzle};
use crate::universe::Found;
use crate::universe::cluster::Cluster;

/// A board, and when to give up on it.
pub(super) struct Summit<'s, 'a> {
    pub(super) puzzle: &'s Puzzle,
    /// It gives up if the board itself costs less.
    pub(super) least_cost: u32,
    /// The most states that may lie within each distance of the board.
    pub(super) most_states: &'s dyn Fn(u32) -> u64,
    /// It gives up on the clusters that were added here under the same seed, and adds its own.
    pub(super) explored: Option<(&'s Explored, u64)>,
    pub(super) control: &'s Control<'a>,
}

impl Summit<'_, '_> {
    /// `None` if it gives up, or if the cluster has no goal.
    pub(super) fn find(self, metric: Metric) -> Option<Found> {
        let (puzzle, reach) = (self.puzzle, Reach::of(self.puzzle));
        reach.allows_exit(puzzle).then(|| with_space_over(puzzle, reach, metric, 0, self)).flatten()
    }
}

impl SpaceJob for Summit<'_, '_> {
    type Output = Option<Found>;

    const TAKES_TWO_WORDS: bool = true;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Option<Found> {
        let cluster = Cluster::sequential(self.puzzle, space, self.control);
        let explored =
            self.explored.map(|(explored, seed)| (explored, skeleton_hash(self.puzzle, space.reach(), seed)));
        let reachable = cluster.reachable_while(&mut |search, cost| {
            let is_new = |(explored, skeleton): (&Explored, u64)| {
                let mut keys = search.frontier().flatten().map(|node| Sleep.key(node));
                keys.all(|key| explored.add(skeleton, &key, search.depth() == 0))
            };
            search.counters().stored <= (self.most_states)(search.depth())
                && cost.is_none_or(|cost| cost >= self.least_cost)
                && explored.is_none_or(is_new)
        });
        let reachable = reachable.ok()??;
        let states = Some(reachable.counters().stored);
        let distances = cluster.distances(reachable).ok()??;
        Some(Found {
            puzzle: cluster.board(&distances.hardest),
            moves: distances.search.layers().len() as u32 - 1,
            states,
        })
    }
}

/// What the keys of a board's states are relative to.
fn skeleton_hash(puzzle: &Puzzle, reach: &Reach, seed: u64) -> u64 {
    reach.order().fold(FixedState::with_seed(seed).hash_one(puzzle.walls()), |hash, index| {
        let piece = &puzzle.pieces()[index];
        FixedState::with_seed(hash).hash_one((piece.axis, piece.line(), piece.length, reach.range(index)))
    })
}

/// A cache of the clusters that have been explored. It holds only the states whose hash is *distinguished* (van Oorschot
/// and Wiener, "Parallel collision search with cryptanalytic applications", 1999), so a duplicate shows after a few.
pub(super) struct Explored(Vec<AtomicU32>);

impl Explored {
    const SLOT_BITS: u32 = 22;
    /// One state in 16 is distinguished.
    const ZERO_BITS: u32 = 4;

    pub(super) fn new() -> Self {
        Self((0..1 << Self::SLOT_BITS).map(|_| AtomicU32::new(0)).collect())
    }

    /// False if the state was there. A state that a search starts from is always kept.
    #[inline]
    fn add(&self, skeleton: u64, key: &[u64], is_start: bool) -> bool {
        let hash = key.iter().fold(skeleton, |hash, word| (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        if hash.leading_zeros() < Self::ZERO_BITS && !is_start {
            return true;
        }
        let (slot, tag) = (&self.0[(hash >> 32) as usize % (1 << Self::SLOT_BITS)], hash as u32 | 1);
        let is_new = slot.load(Relaxed) != tag;
        slot.store(tag, Relaxed);
        is_new
    }
}
