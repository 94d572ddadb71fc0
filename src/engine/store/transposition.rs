//! A table of fixed size that remembers what it can about the states of a depth-first search.

use std::hint::spin_loop;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::hash;
use crate::engine::cpu::prefetch;
use crate::engine::memory::ZeroedWords;
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::space::Key;

/// The entries that a key may be in. With one-word keys they fill a cache line.
const WAYS: usize = 4;
/// Set in a bucket's first word while a thread works on the bucket.
const LOCKED: u64 = 1 << 63;
const PRESENT: u64 = 1 << 62;

/// What is known of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transposition {
    /// The least depth at which it has been reached.
    pub depth: u16,
    /// The last iteration that reached it at that depth.
    pub iteration: u16,
    /// The goal is at least this far from it.
    pub estimate: u16,
    /// Whether the heuristic can raise the estimate no further.
    pub settled: bool,
}

impl Transposition {
    #[inline(always)]
    fn pack(self) -> u64 {
        let Self { depth, iteration, estimate, settled } = self;
        PRESENT
            | u64::from(settled) << 48
            | u64::from(estimate) << 32
            | u64::from(iteration) << 16
            | u64::from(depth)
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        let (depth, iteration, estimate) = (word as u16, (word >> 16) as u16, (word >> 32) as u16);
        Self { depth, iteration, estimate, settled: word >> 48 & 1 != 0 }
    }
}

/// Notes by exact key. A full bucket forgets its deepest state, which has the least work below it.
pub struct TranspositionTable<'a, const K: usize> {
    /// For each entry: its note, then its key.
    words: ZeroedWords,
    buckets: usize,
    _lease: Lease<'a>,
}

impl<'a, const K: usize> TranspositionTable<'a, K> {
    const BUCKET_WORDS: usize = WAYS * (K + 1);

    /// An empty table of about this many entries.
    pub fn new(entries: usize, control: &Control<'a>) -> Result<Self, Stop> {
        let buckets = entries.div_ceil(WAYS);
        let lease = control.lease(buckets.saturating_mul(8 * Self::BUCKET_WORDS))?;
        Ok(Self { words: ZeroedWords::new(buckets * Self::BUCKET_WORDS)?, buckets, _lease: lease })
    }

    /// The most states that it can hold.
    pub fn entries(&self) -> usize {
        self.buckets * WAYS
    }

    /// Copies in the notes of another table, and returns how many it then holds.
    pub fn absorb(&self, other: &Self, control: &Control<'_>) -> Result<u64, Stop> {
        let mut held = 0;
        for stretch in other.words.chunks(Self::BUCKET_WORDS << 14) {
            control.check()?;
            for entry in stretch.chunks_exact(K + 1).filter(|entry| entry[0].load(Relaxed) != 0) {
                let key = std::array::from_fn(|word| entry[word + 1].load(Relaxed));
                held += u64::from(
                    self.revise(&key, false, |_| Some(Transposition::unpack(entry[0].load(Relaxed)))),
                );
            }
        }
        Ok(held)
    }

    /// Starts to load a key's bucket.
    #[inline(always)]
    pub fn prefetch(&self, key: &Key<K>) {
        self.words.get(self.first_word(key)).inspect(|word| prefetch(*word));
    }

    /// Shows `revise` the note of a state, and stores the one that it returns, as one step even if the table is
    /// `shared` with other threads. Returns whether that filled an empty entry.
    #[inline(always)]
    pub fn revise(
        &self,
        key: &Key<K>,
        shared: bool,
        revise: impl FnOnce(Option<Transposition>) -> Option<Transposition>,
    ) -> bool {
        let Some(bucket) =
            self.words.get(self.first_word(key)..).and_then(|rest| rest.get(..Self::BUCKET_WORDS))
        else {
            revise(None);
            return false;
        };
        while shared && bucket[0].fetch_or(LOCKED, Acquire) & LOCKED != 0 {
            spin_loop();
        }
        let entry = |way: usize| -> &[AtomicU64] { &bucket[way * (K + 1)..][..=K] };
        let note = |way: usize| entry(way)[0].load(Relaxed) & !LOCKED;
        let holds = |way: usize| {
            (0..K).fold(note(way) != 0, |all, word| all & (entry(way)[word + 1].load(Relaxed) == key[word]))
        };
        let found =
            (0..WAYS).fold(0_u32, |ways, way| ways | u32::from(holds(way)) << way).trailing_zeros() as usize;

        let mut filled = false;
        if let Some(revised) = revise((found < WAYS).then(|| Transposition::unpack(note(found)))) {
            let cheapness = |&way: &usize| (note(way) == 0, Transposition::unpack(note(way)).depth);
            let way = if found < WAYS { found } else { (0..WAYS).max_by_key(cheapness).unwrap_or(0) };
            filled = note(way) == 0;
            (0..K).for_each(|word| entry(way)[word + 1].store(key[word], Relaxed));
            entry(way)[0].store(revised.pack() | if shared && way == 0 { LOCKED } else { 0 }, Relaxed);
        }
        if shared {
            bucket[0].store(note(0), Release);
        }
        filled
    }

    #[inline(always)]
    fn first_word(&self, key: &Key<K>) -> usize {
        ((u128::from(hash(key)) * self.buckets as u128) >> 64) as usize * Self::BUCKET_WORDS
    }
}
