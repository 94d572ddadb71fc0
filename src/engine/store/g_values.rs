//! The cost of the shortest known path to each state, for searches that do not go layer by layer.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::PackedKey;
use crate::engine::search::{Control, Lease, Stop};
use crate::runtime::cpu::prefetch;
use crate::runtime::memory::ZeroedWords;

const FIRST_BITS: u32 = 12;
/// Up to this size the table fits the cache, so it is kept sparse and grows in large steps.
const SPARSE_BITS: u32 = 16;
/// The mark of a slot is 0 if it is empty, and otherwise falls as the g rises, above these flags.
const EXPANDED_NOW: u64 = 1;
const EXPANDED_EVER: u64 = 2;
const FLAG_BITS: u32 = 2;

/// Where a queued state stands when its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeStatus {
    /// It has never been expanded.
    Fresh,
    /// It was expanded before this shorter path to it was found.
    Reopened,
    /// A shorter path to it has been found since it was queued.
    Stale,
}

/// An open-addressing map from key to g-value, for one thread. It knows which states are closed.
pub struct GValues<'a, K: PackedKey> {
    /// For each slot: the key, then its mark.
    words: ZeroedWords,
    bits: u32,
    len: usize,
    lease: Lease<'a>,
    keys: PhantomData<K>,
}

impl<'a, K: PackedKey> GValues<'a, K> {
    /// An empty map.
    pub fn new(control: &Control<'a>) -> Result<Self, Stop> {
        Self::with_bits(FIRST_BITS, control)
    }

    /// The states in the map.
    pub fn count(&self) -> u64 {
        self.len as u64
    }

    /// Makes room for `more` states. [`lower`](Self::lower) does not.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize, control: &Control<'a>) -> Result<(), Stop> {
        while self.len + more > (1 << self.bits) / 8 * if self.bits < SPARSE_BITS { 3 } else { 5 } {
            self.grow(control)?;
        }
        Ok(())
    }

    /// Records that a state can be reached at cost `g`, and returns whether that is less than was known.
    #[inline(always)]
    pub fn lower(&mut self, key: &K, g: u32) -> bool {
        let slot = self.slot(key);
        let (old, new) = (slot[K::WORDS].load(Relaxed), mark(g));
        (0..K::WORDS).for_each(|word| slot[word].store(key[word], Relaxed));
        slot[K::WORDS].store(select_unpredictable(new > old, new | old & EXPANDED_EVER, old), Relaxed);
        self.len += usize::from(old == 0);
        new > old
    }

    /// A state's g-value, if it has been reached.
    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<u32> {
        let mark = self.slot(key)[K::WORDS].load(Relaxed);
        (mark != 0).then_some(!((mark >> FLAG_BITS) as u32))
    }

    /// Marks a state that was queued at `g` as expanded, unless it is stale.
    #[inline(always)]
    pub fn expand(&mut self, key: &K, g: u32) -> NodeStatus {
        let place = &self.slot(key)[K::WORDS];
        let old = place.load(Relaxed);
        let current = old & !EXPANDED_EVER == mark(g);
        place.store(select_unpredictable(current, old | EXPANDED_NOW | EXPANDED_EVER, old), Relaxed);
        let live = if old & EXPANDED_EVER == 0 { NodeStatus::Fresh } else { NodeStatus::Reopened };
        select_unpredictable(current, live, NodeStatus::Stale)
    }

    /// Whether a state that was queued at `g` would be [reopened](NodeStatus::Reopened).
    pub fn needs_reopening(&self, key: &K, g: u32) -> bool {
        self.slot(key)[K::WORDS].load(Relaxed) == mark(g) | EXPANDED_EVER
    }

    /// From now on, a state counts as reopened only if it is expanded twice more.
    pub fn forget_expansions(&mut self, control: &Control<'_>) -> Result<(), Stop> {
        for stretch in self.words.chunks((K::WORDS + 1) << SPARSE_BITS) {
            control.check()?;
            stretch[K::WORDS..]
                .iter()
                .step_by(K::WORDS + 1)
                .for_each(|mark| mark.store(mark.load(Relaxed) & !EXPANDED_EVER, Relaxed));
        }
        Ok(())
    }

    /// Starts to load each key's slot, if the map is too large for the cache.
    #[inline(always)]
    pub fn prefetch(&self, keys: impl Iterator<Item = K>) {
        if self.bits > SPARSE_BITS {
            keys.for_each(|key| prefetch(&self.words[self.home(&key) * (K::WORDS + 1)]));
        }
    }

    fn with_bits(bits: u32, control: &Control<'a>) -> Result<Self, Stop> {
        let lease = control.lease((8 * (K::WORDS + 1)) << bits)?;
        Ok(Self { words: ZeroedWords::new((K::WORDS + 1) << bits)?, bits, len: 0, lease, keys: PhantomData })
    }

    #[inline(never)]
    fn grow(&mut self, control: &Control<'a>) -> Result<(), Stop> {
        let larger = Self::with_bits(self.bits + if self.bits < SPARSE_BITS { 2 } else { 1 }, control)?;
        for stretch in self.words.chunks((K::WORDS + 1) << SPARSE_BITS) {
            control.check()?;
            for old in stretch.chunks_exact(K::WORDS + 1).filter(|old| old[K::WORDS].load(Relaxed) != 0) {
                let new = larger.slot(&K::from_fn(|word| old[word].load(Relaxed)));
                (0..=K::WORDS).for_each(|word| new[word].store(old[word].load(Relaxed), Relaxed));
            }
        }
        (self.words, self.bits, self.lease) = (larger.words, larger.bits, larger.lease);
        Ok(())
    }

    #[inline(always)]
    fn home(&self, key: &K) -> usize {
        (key.mixed() >> (64 - self.bits)) as usize
    }

    /// The slot that holds `key`, or else the empty one where it belongs.
    #[inline(always)]
    fn slot(&self, key: &K) -> &[AtomicU64] {
        let (words, mut index) = (&*self.words, self.home(key));
        loop {
            let slot = &words[index * (K::WORDS + 1)..][..=K::WORDS];
            let difference = (0..K::WORDS).fold(0, |all, word| all | (slot[word].load(Relaxed) ^ key[word]));
            if difference.min(slot[K::WORDS].load(Relaxed)) == 0 {
                return slot;
            }
            index = (index + 1) & ((1 << self.bits) - 1);
        }
    }
}

#[inline(always)]
fn mark(g: u32) -> u64 {
    u64::from(!g) << FLAG_BITS
}
