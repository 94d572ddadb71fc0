//! What the layer loop asks of a store, and the parts that stores are built from.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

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

    /// Lists the addresses that adding these candidates will touch, if they are unlikely to be in the cache.
    fn locate(&self, _: &[Candidate<K>], _addresses: &mut Vec<usize>) {}

    /// Says that about so many `more` states are coming, so that it can grow once and early.
    fn expect(&mut self, _more: usize, _: &Control<'_>) -> Result<(), Stop> {
        Ok(())
    }

    /// How large it has become, if it is a table.
    fn load(&self) -> Option<TableLoad> {
        None
    }

    /// The same store, if many threads can add to it at once.
    fn shared(&mut self) -> Option<&mut dyn SharedStore<K>> {
        None
    }
}

/// A store that many threads can add to at once.
pub trait SharedStore<const K: usize>: Store<K> + Sync {
    /// As [`Store::insert`]. A state that a later slice of the same layer has claimed is taken over, and kept as if it
    /// were new. If the store must [`grow`](Self::grow) first, it adds nothing and returns `None`.
    fn insert_shared(
        &self,
        candidates: &mut [Candidate<K>],
        depth: u32,
        claims: &mut Claims<K>,
    ) -> Result<Option<usize>, Stop>;

    /// How many slices of a layer it can tell apart.
    fn most_slices(&self) -> usize;

    /// Makes room for more. After an error, states may be missing.
    fn grow(&mut self, control: &Control<'_>) -> Result<(), Stop>;
}

/// One thread's side of a [`SharedStore`]. The default is for one batch.
#[derive(Debug, Default)]
pub struct Claims<const K: usize> {
    /// The slice of the layer whose successors the thread is adding.
    pub(crate) slice: u16,
    /// The states that it took over, each after the slice that lost it.
    pub(crate) taken: Vec<(u16, Key<K>)>,
    /// Room in the store that is set aside for it, so that it need not ask for each batch.
    credit: usize,
    is_lasting: bool,
    /// The candidates whose bucket was full, each with the next bucket to try.
    pub(super) overflow: Vec<(usize, usize)>,
}

impl<const K: usize> Claims<K> {
    /// For a thread that keeps them from one batch to the next.
    pub(crate) fn lasting() -> Self {
        Self { is_lasting: true, ..Self::default() }
    }
}

/// The size of a table, and what it took to get there.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableLoad {
    /// The states that it has places for.
    pub slots: u64,
    /// How often it has grown.
    pub growths: u32,
    /// The wall time of those growths.
    pub growing: Duration,
}

pub(super) const SLICE_BITS: u32 = 10;

/// When a state was added: in which slice of its layer, above the [`Phase`] of that layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp(pub(super) u16);

impl Stamp {
    pub(super) const BITS: u32 = SLICE_BITS + 2;

    #[inline]
    pub(super) fn new(depth: u32, slice: u16) -> Self {
        Self(slice << 2 | u16::from(Phase::of(depth).0))
    }

    #[inline]
    pub(super) fn phase(self) -> Phase {
        Phase(self.0 as u8 & 3)
    }

    #[inline]
    pub(super) fn slice(self) -> u16 {
        self.0 >> 2
    }

    /// Whether it is of an earlier slice of the same layer.
    #[inline(always)]
    pub(super) fn precedes(self, other: Self) -> bool {
        (self.phase() == other.phase()) & (self.0 < other.0)
    }
}

/// A depth modulo 3, as 1, 2 or 3.
///
/// Every move can be undone, so a state's neighbours lie one layer up, one down or in its own. The phase tells
/// those apart, and so a path can be traced back with no parent pointers (Kunkle and Cooperman, "Twenty-six moves
/// suffice for Rubik's Cube", 2007).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Phase(pub(super) u8);

impl Phase {
    #[inline]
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

/// The count of a set's states, with the room that threads have set aside, and how many it may hold before it must grow.
#[derive(Debug)]
pub(super) struct Occupancy {
    pub(super) held: CachePadded<AtomicUsize>,
    pub(super) capacity: usize,
}

impl Occupancy {
    #[inline]
    pub(super) fn new(capacity: usize) -> Self {
        Self { held: Default::default(), capacity }
    }

    /// Runs `add` if there is room for `most` more states. It gives how many it kept, new or taken over.
    #[inline(always)]
    pub(super) fn admit<const K: usize>(
        &self,
        most: usize,
        claims: &mut Claims<K>,
        add: impl FnOnce(&mut Claims<K>) -> Result<usize, Stop>,
    ) -> Result<Option<usize>, Stop> {
        if claims.credit < most {
            let more = if claims.is_lasting { (self.capacity >> 10).max(most) } else { most };
            if self.held.fetch_add(more, Relaxed) + more > self.capacity {
                self.held.fetch_sub(more, Relaxed);
                return Ok(None);
            }
            claims.credit += more;
        }
        let (taken_before, kept) = (claims.taken.len(), add(claims)?);
        claims.credit -= kept - (claims.taken.len() - taken_before);
        if !claims.is_lasting {
            self.held.fetch_sub(std::mem::take(&mut claims.credit), Relaxed);
        }
        Ok(Some(kept))
    }
}
