//! A table of fixed size that remembers what it can about the states of a depth-first search.

use std::hint::spin_loop;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::PackedKey;
use crate::engine::search::{Control, Lease, Stop};
use crate::runtime::cpu::prefetch;
use crate::runtime::memory::ZeroedWords;

/// The entries that a key may be in. With one-word keys they fill a cache line.
const WAYS: usize = 4;
/// Set in a bucket's first word while a thread works on the bucket.
const LOCKED: u64 = 1 << 63;
/// Set in a spare bit of each stored key, so that only an empty entry has a first word of 0.
const PRESENT: u64 = 1;

/// What is known of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transposition {
    /// The cost of the shortest known path to it.
    pub g: u16,
    /// The smallest f-value that was cut off in its subtree. An iteration with a lower threshold can skip the state.
    pub cutoff: u16,
    /// The goal is at least this far from it.
    pub h: u16,
    /// Whether the heuristic can raise `h` no further.
    pub is_h_final: bool,
}

impl Transposition {
    /// The note of a state that the table does not hold.
    pub const UNKNOWN: Self = Self { g: u16::MAX, cutoff: 0, h: 0, is_h_final: false };

    #[inline(always)]
    fn pack(self) -> u64 {
        let Self { g, cutoff, h, is_h_final } = self;
        u64::from(is_h_final) << 48 | u64::from(h) << 32 | u64::from(cutoff) << 16 | u64::from(!g)
    }

    /// An empty entry gives [`UNKNOWN`](Self::UNKNOWN).
    #[inline(always)]
    fn unpack(word: u64) -> Self {
        let (g, cutoff, h) = (!word as u16, (word >> 16) as u16, (word >> 32) as u16);
        Self { g, cutoff, h, is_h_final: word >> 48 & 1 != 0 }
    }
}

/// Notes by exact key. A full bucket forgets its deepest state, which has the least work below it.
pub struct TranspositionTable<'a, K: PackedKey> {
    /// For each entry: its note, then its key.
    words: ZeroedWords,
    buckets: usize,
    _lease: Lease<'a>,
    keys: PhantomData<K>,
}

impl<'a, K: PackedKey> TranspositionTable<'a, K> {
    const BUCKET_WORDS: usize = WAYS * (K::WORDS + 1);

    /// An empty table of about this many entries.
    pub fn new(entries: usize, control: &Control<'a>) -> Result<Self, Stop> {
        let buckets = entries.div_ceil(WAYS);
        let lease = control.lease(buckets.saturating_mul(8 * Self::BUCKET_WORDS))?;
        Ok(Self {
            words: ZeroedWords::new(buckets * Self::BUCKET_WORDS)?,
            buckets,
            _lease: lease,
            keys: PhantomData,
        })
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
            for entry in stretch.chunks_exact(K::WORDS + 1).filter(|entry| entry[1].load(Relaxed) != 0) {
                let mut key = K::from_fn(|word| entry[word + 1].load(Relaxed));
                key[0] ^= PRESENT;
                held +=
                    u64::from(self.revise(&key, false, |_| Transposition::unpack(entry[0].load(Relaxed))));
            }
        }
        Ok(held)
    }

    /// Starts to load a key's bucket.
    #[inline(always)]
    pub fn prefetch(&self, key: &K) {
        self.words.get(self.home(key).0).inspect(|word| prefetch(*word));
    }

    /// Shows `revise` the note of a state, and stores the one that it returns, as one step even if the table is
    /// `shared` with other threads. Returns whether that filled an empty entry.
    #[inline(always)]
    pub fn revise(&self, key: &K, shared: bool, revise: impl FnOnce(Transposition) -> Transposition) -> bool {
        let (first_word, mut way) = self.home(key);
        let Some(bucket) = self.words.get(first_word..first_word + Self::BUCKET_WORDS) else {
            revise(Transposition::UNKNOWN);
            return false;
        };
        while shared && bucket[0].fetch_or(LOCKED, Acquire) & LOCKED != 0 {
            spin_loop();
        }
        let entry = |way: usize| -> &[AtomicU64] { &bucket[way % WAYS * (K::WORDS + 1)..][..=K::WORDS] };
        let wanted = |word: usize| key[word] | if word == 0 { PRESENT } else { 0 };
        let (last_way, mut first) = (way + WAYS - 1, entry(way)[1].load(Relaxed));
        // Empty or equal is one test, because which of the two it is cannot be predicted.
        while (0..K::WORDS)
            .fold(0, |all, word| all | (entry(way)[word + 1].load(Relaxed) ^ wanted(word)))
            .min(first)
            != 0
        {
            if way == last_way {
                way = Self::evict(bucket);
                break;
            }
            way += 1;
            first = entry(way)[1].load(Relaxed);
        }
        let old = entry(way)[0].load(Relaxed);
        let revised = revise(Transposition::unpack(old)).pack();
        entry(way)[0].store(if shared { revised | (old & LOCKED) } else { revised }, Relaxed);
        (0..K::WORDS).for_each(|word| entry(way)[word + 1].store(wanted(word), Relaxed));
        if shared {
            bucket[0].store(bucket[0].load(Relaxed) & !LOCKED, Release);
        }
        first == 0
    }

    /// Wipes the note of the bucket's deepest state, and gives its way.
    #[cold]
    fn evict(bucket: &[AtomicU64]) -> usize {
        let note = |way: usize| &bucket[way * (K::WORDS + 1)];
        let way = (0..WAYS).max_by_key(|&way| Transposition::unpack(note(way).load(Relaxed)).g).unwrap_or(0);
        note(way).store(note(way).load(Relaxed) & LOCKED, Relaxed);
        way
    }

    /// The first word of a key's bucket, and the way to try first.
    #[inline(always)]
    fn home(&self, key: &K) -> (usize, usize) {
        let entry = ((u128::from(key.mixed()) * self.entries() as u128) >> 64) as usize;
        (entry / WAYS * Self::BUCKET_WORDS, entry % WAYS)
    }
}
