//! A store for a search from many seeds. It remembers which seed reached each state first, and which seeds have met.
//!
//! A state's seed rides in the unused high bits of its key. A move only adds to a key and subtracts from it, so
//! successors inherit the seed for nothing. A slot is that word with the depth in its spare low bits. A slot of an
//! earlier epoch is empty, so the table is emptied by starting the next.
//!
//! ```text
//! | epoch: 8 bits | seed: 12 bits | key: 42 bits | depth modulo 3, plus 1: 2 bits |
//! ```

use std::hint::select_unpredictable;

use crate::engine::search::{Control, Stop};
use crate::engine::space::{Key, SPARE_KEY_BITS, State};
use crate::engine::store::{Candidate, Store, keep_new};

/// A seed's number among those of its pieces.
pub(super) type Seed = u16;

/// The most bits that a key may use, the spare ones included.
pub(super) const KEY_BITS: u32 = 44;
pub(super) const MOST_SEEDS: usize = 1 << 12;
const EPOCH: u64 = (MOST_SEEDS as u64) << KEY_BITS;
const MARK_MASK: u64 = (1 << SPARE_KEY_BITS) - 1;
const KEY_MASK: u64 = ((1 << KEY_BITS) - 1) & !MARK_MASK;
const FIRST_SLOTS: usize = 1 << 15;
/// A collision costs a mispredicted branch, so the table is kept this sparse.
const SLOTS_PER_STATE: usize = 3;
/// A guess at how many goals a seed leads to.
const STATES_PER_SEED: usize = 32;

pub(super) fn with_seed<const N: usize, const K: usize>(mut state: State<N, K>, seed: Seed) -> State<N, K> {
    state.key[0] |= u64::from(seed) << KEY_BITS;
    state
}

#[inline(always)]
pub(super) fn seed_of<const K: usize>(key: &Key<K>) -> Seed {
    (key[0] >> KEY_BITS) as Seed % MOST_SEEDS as Seed
}

/// It is kept from one set of pieces to the next.
#[derive(Default)]
pub(super) struct SourceTable {
    /// Only the first `size` are in use.
    slots: Vec<u64>,
    size: usize,
    /// The least word of this epoch.
    floor: u64,
    spare: Vec<u64>,
    held: usize,
    /// For each seed, one seed that stands for all that it is known to be connected with.
    groups: Vec<Seed>,
    seeds: usize,
    /// Whether states at depth 0 are known to be distinct and never to come again, and so need no slots.
    skips_roots: bool,
}

impl SourceTable {
    /// Starts again, with each seed in a group of its own.
    pub(super) fn reset(&mut self, seeds: usize) {
        self.restart_from_goals(seeds * STATES_PER_SEED);
        self.skips_roots = false;
        self.groups.resize(MOST_SEEDS, 0);
        self.groups[..seeds].iter_mut().zip(0..).for_each(|(group, seed)| *group = seed);
        self.seeds = seeds;
    }

    /// Keeps the groups alone, and makes room for `states` besides the goals.
    pub(super) fn restart_from_goals(&mut self, states: usize) {
        self.empty_for(states);
        (self.held, self.skips_roots) = (0, true);
    }

    pub(super) fn group(&self, seed: Seed) -> usize {
        self.groups[usize::from(seed)].into()
    }

    /// See [`Store::is_at`].
    pub(super) fn has_depth(&self, key: u64, depth: u32) -> bool {
        let slot = self.slots[find(&self.slots[..self.size], self.floor, key)];
        slot >= self.floor && slot & MARK_MASK == mark(depth)
    }

    fn empty_for(&mut self, states: usize) {
        self.size = (states * SLOTS_PER_STATE).next_power_of_two().max(FIRST_SLOTS);
        self.floor = self.floor.checked_add(EPOCH).unwrap_or_else(|| {
            self.slots.clear();
            EPOCH
        });
        self.slots.resize(self.size.max(self.slots.len()), 0);
    }

    fn reserve(&mut self, more: usize) {
        if (self.held + more) * SLOTS_PER_STATE <= self.size {
            return;
        }
        self.spare.resize(self.held + 1, 0);
        let mut count = 0;
        for &slot in &self.slots[..self.size] {
            self.spare[count] = slot % EPOCH;
            count += usize::from(slot >= self.floor);
        }
        self.empty_for(2 * (self.held + more));
        for &entry in &self.spare[..count] {
            let index = find(&self.slots[..self.size], self.floor, entry);
            self.slots[index] = self.floor | entry;
        }
    }
}

impl<const K: usize> Store<K> for &mut SourceTable {
    fn insert(
        &mut self,
        candidates: &mut [Candidate<K>],
        depth: u32,
        _: &Control<'_>,
    ) -> Result<usize, Stop> {
        if depth == 0 && self.skips_roots {
            return Ok(candidates.len());
        }
        self.reserve(candidates.len());
        let (slots, floor, seeds) = (&mut self.slots[..self.size], self.floor, self.seeds);
        let (groups, stamp) = (&mut self.groups[..MOST_SEEDS], floor | mark(depth));
        let added = keep_new(candidates, |candidates, index| {
            let key = candidates[index].key[0];
            let slot = &mut slots[find(slots, floor, key)];
            let is_new = *slot < floor;
            *slot = select_unpredictable(is_new, key | stamp, *slot);
            let [kept, lost] = [*slot, key].map(|word| groups[usize::from(seed_of(&[word]))]);
            if kept != lost {
                join(&mut groups[..seeds], kept, lost);
            }
            is_new
        });
        self.held += added;
        Ok(added)
    }

    fn is_at(&self, key: &Key<K>, depth: u32) -> bool {
        self.has_depth(key[0], depth)
    }
}

#[inline(always)]
fn home(key: u64) -> usize {
    ((key & KEY_MASK).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize
}

/// The slot that holds `key`, with any seed, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &[u64], floor: u64, key: u64) -> usize {
    let mut index = home(key);
    loop {
        index &= slots.len() - 1;
        // Empty or equal is one test, because which it is cannot be predicted.
        if (select_unpredictable(slots[index] < floor, key, slots[index]) ^ key) & KEY_MASK == 0 {
            return index;
        }
        index += 1;
    }
}

#[cold]
fn join(groups: &mut [Seed], kept: Seed, lost: Seed) {
    groups.iter_mut().for_each(|group| *group = if *group == lost { kept } else { *group });
}

#[inline(always)]
fn mark(depth: u32) -> u64 {
    u64::from(depth % 3 + 1)
}
