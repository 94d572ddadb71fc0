//! Visited sets: [`Store`] for breadth-first search, [`Depths`] for best-first and [`Transpositions`] for
//! depth-first.
//!
//! A [`Store`] remembers a state's depth modulo 3. Every move can be undone, so a state's neighbours lie one layer up, one down or in its own. The depth
//! modulo 3 tells those apart, and so a path can be traced back with no parent pointers.

mod depths;
mod sharded;
mod table;
mod transposition;

use crate::engine::search::{Control, Stop};
use crate::engine::space::{Key, Slide};
pub use depths::{Depths, Standing};
use sharded::Sharded;
use table::Table;
pub use transposition::{Note, Transpositions};

/// A depth modulo 3, as 1, 2 or 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase(u8);

impl Phase {
    /// The phase of a depth.
    pub fn of(depth: u32) -> Self {
        Self((depth % 3) as u8 + 1)
    }
}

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

/// Which visited set to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreKind {
    /// Open addressing with compare-and-swap.
    Table,
    /// The `dashmap` crate.
    DashMap,
}

/// A visited set that grows as needed, and that many threads can add to at once.
pub enum Store<'a, const K: usize> {
    /// See [`StoreKind::Table`].
    Table(Table<'a, K>),
    /// See [`StoreKind::DashMap`].
    DashMap(Sharded<'a, K>),
}

impl<'a, const K: usize> Store<'a, K> {
    /// An empty set, for keys that use `first_word_bits` of their first word.
    pub fn new(kind: StoreKind, first_word_bits: u32, control: &Control<'a>) -> Result<Self, Stop> {
        Ok(match kind {
            StoreKind::Table => Self::Table(Table::new(first_word_bits, control)?),
            StoreKind::DashMap => Self::DashMap(Sharded::new(control)?),
        })
    }

    /// Adds the candidates, moves the new ones to the front in order, and returns how many they are.
    pub fn insert(
        &mut self,
        candidates: &mut [Candidate<K>],
        phase: Phase,
        control: &Control<'a>,
    ) -> Result<usize, Stop> {
        loop {
            let added = match self {
                Self::Table(table) => table.insert_alone(candidates, phase),
                Self::DashMap(map) => map.insert(candidates, phase),
            };
            match added {
                Some(added) => return Ok(added),
                None => self.grow(control)?,
            }
        }
    }

    /// As [`insert`](Self::insert), beside other threads. If the set must [`grow`](Self::grow) first, it adds
    /// nothing and returns `None`.
    pub fn insert_shared(&self, candidates: &mut [Candidate<K>], phase: Phase) -> Option<usize> {
        match self {
            Self::Table(table) => table.insert_shared(candidates, phase),
            Self::DashMap(map) => map.insert(candidates, phase),
        }
    }

    /// Makes room for more. After an error, states may be missing.
    pub fn grow(&mut self, control: &Control<'a>) -> Result<(), Stop> {
        match self {
            Self::Table(table) => table.grow(control),
            Self::DashMap(map) => map.grow(),
        }
    }

    /// The phase that a state was added with. No thread may be adding meanwhile.
    #[inline]
    pub fn phase(&self, key: &Key<K>) -> Option<Phase> {
        match self {
            Self::Table(table) => table.phase(key),
            Self::DashMap(map) => map.phase(key),
        }
    }

    /// Starts to load what [`phase`](Self::phase) will need.
    #[inline]
    pub fn prefetch(&self, key: &Key<K>) {
        if let Self::Table(table) = self {
            table.prefetch(key);
        }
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

/// Moves the candidates that `is_new` accepts to the front, without a branch that could be mispredicted.
#[inline(always)]
fn keep_new<const K: usize>(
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
struct Room {
    held: crossbeam::utils::CachePadded<std::sync::atomic::AtomicUsize>,
    capacity: usize,
}

impl Room {
    fn new(capacity: usize) -> Self {
        Self { held: Default::default(), capacity }
    }

    /// Runs `add`, which adds at most `most` states and returns how many it did, if there is room for that many.
    #[inline(always)]
    fn admit(&self, most: usize, add: impl FnOnce() -> usize) -> Option<usize> {
        use std::sync::atomic::Ordering::Relaxed;
        let added = (self.held.fetch_add(most, Relaxed) + most <= self.capacity).then(add);
        self.held.fetch_sub(most - added.unwrap_or(0), Relaxed);
        added
    }
}
