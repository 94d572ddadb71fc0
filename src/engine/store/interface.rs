//! What the layer loop asks of a store, and the parts that stores are built from.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;

use crate::engine::search::{Control, Stop};
use crate::engine::space::{Key, Slide};

/// A successor that may not have been seen before.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<const K: usize> {
    /// The successor.
    pub key: Key<K>,
    /// Its parent's place in the batch.
    pub parent: u32,
    /// The move from the parent.
    pub slide: Slide,
}

/// The visited states of a breadth-first search, each with enough of its depth to trace a path back.
pub trait Store<const K: usize> {
    /// Adds the candidates at `depth`, moves the new ones to the front in order, and returns how many they are.
    fn insert(
        &mut self,
        candidates: &mut [Candidate<K>],
        depth: u32,
        control: &Control<'_>,
    ) -> Result<usize, Stop>;

    /// Whether a state was added at `depth`, given that it is a neighbour of one that was added at `depth + 1`.
    fn is_at(&self, key: &Key<K>, depth: u32) -> bool;

    /// The same store, if many threads can add to it at once.
    fn shared(&mut self) -> Option<&mut dyn SharedStore<K>> {
        None
    }
}

/// A store that many threads can add to at once.
pub trait SharedStore<const K: usize>: Sync {
    /// As [`Store::insert`]. If the store must [`grow`](Self::grow) first, it adds nothing and returns `None`.
    fn insert_shared(&self, candidates: &mut [Candidate<K>], depth: u32) -> Option<usize>;

    /// Makes room for more. After an error, states may be missing.
    fn grow(&mut self, control: &Control<'_>) -> Result<(), Stop>;
}

/// A depth modulo 3, as 1, 2 or 3.
///
/// Every move can be undone, so a state's neighbours lie one layer up, one down or in its own. The phase tells
/// those apart, and so a path can be traced back with no parent pointers (Kunkle and Cooperman, "Twenty-six moves
/// suffice for Rubik's Cube", 2007).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Phase(pub(super) u8);

impl Phase {
    pub(super) fn of(depth: u32) -> Self {
        Self((depth % 3) as u8 + 1)
    }
}

/// Spreads keys, which differ in a few nearby bits, evenly over the high bits of a word.
#[inline(always)]
pub fn hash<const K: usize>(key: &Key<K>) -> u64 {
    let mixed = key.iter().fold(0, |mixed: u64, word| {
        let product = (mixed ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ product >> 32
    });
    mixed.wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// Moves the candidates that `is_new` accepts to the front, without a branch that could be mispredicted. It is given
/// the whole slice and an index, so that it can load ahead.
#[inline(always)]
pub fn keep_new<const K: usize>(
    candidates: &mut [Candidate<K>],
    mut is_new: impl FnMut(&[Candidate<K>], usize) -> bool,
) -> usize {
    let mut kept = 0;
    for index in 0..candidates.len() {
        let new = is_new(candidates, index);
        candidates[kept] = candidates[index];
        kept += usize::from(new);
    }
    kept
}

/// The count of a set's states, and how many it may hold before it must grow.
#[derive(Debug)]
pub(super) struct Occupancy {
    pub(super) held: CachePadded<AtomicUsize>,
    pub(super) capacity: usize,
}

impl Occupancy {
    pub(super) fn new(capacity: usize) -> Self {
        Self { held: Default::default(), capacity }
    }

    /// Runs `add`, which adds at most `most` states and returns how many it did, if there is room for that many.
    #[inline(always)]
    pub(super) fn admit(&self, most: usize, add: impl FnOnce() -> usize) -> Option<usize> {
        let added = (self.held.fetch_add(most, Relaxed) + most <= self.capacity).then(add);
        debug_assert!(added <= Some(most));
        self.held.fetch_sub(most - added.unwrap_or(0), Relaxed);
        added
    }
}
