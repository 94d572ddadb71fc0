//! A visited set that remembers which seed claimed each state, and which seeds have met.

use std::hint::select_unpredictable;

use crate::engine::cpu::prefetch;

/// A seed's number among those of its pieces.
pub(super) type Seed = u16;

/// A slot holds, from its high bits down: a key, a seed, and a depth that wraps. It is 0 if it is empty.
pub(super) const KEY_BITS: u32 = 64 - SEED_BITS - DEPTH_BITS;
pub(super) const MOST_SEEDS: usize = 1 << SEED_BITS;
const SEED_BITS: u32 = 12;
const DEPTH_BITS: u32 = 4;
const KEY_SHIFT: u32 = SEED_BITS + DEPTH_BITS;
const FIRST_SLOTS: usize = 512;
/// A collision costs a mispredicted branch, so the table is kept this sparse.
const SLOTS_PER_STATE: usize = 3;
/// A guess at how many goals a seed leads to.
const STATES_PER_SEED: usize = 32;

#[derive(Default)]
pub(super) struct Claims {
    slots: Vec<u64>,
    spare: Vec<u64>,
    held: usize,
    /// For each seed, one seed that stands for all that it is known to be connected with.
    groups: Vec<Seed>,
}

impl Claims {
    /// Starts again, with each seed in a group of its own.
    pub(super) fn reset(&mut self, seeds: usize) {
        self.forget_states(seeds * STATES_PER_SEED);
        self.groups.clear();
        self.groups.extend(0..seeds as Seed);
    }

    /// Keeps the groups alone, and makes room for `states`.
    pub(super) fn forget_states(&mut self, states: usize) {
        self.slots.clear();
        self.slots.resize((states * SLOTS_PER_STATE).next_power_of_two().max(FIRST_SLOTS), 0);
        self.held = 0;
    }

    pub(super) fn len(&self) -> usize {
        self.held
    }

    pub(super) fn group(&self, seed: Seed) -> usize {
        self.groups[usize::from(seed)].into()
    }

    /// Makes room for `more` states.
    pub(super) fn reserve(&mut self, more: usize) {
        let needed = (self.held + more) * SLOTS_PER_STATE;
        if needed <= self.slots.len() {
            return;
        }
        let mut entries = std::mem::take(&mut self.spare);
        entries.resize(self.held + 1, 0);
        let mut count = 0;
        for &slot in &self.slots {
            entries[count] = slot;
            count += usize::from(slot != 0);
        }
        self.slots.clear();
        self.slots.resize(needed.next_power_of_two(), 0);
        for &entry in &entries[..count] {
            let index = find(&self.slots, entry >> KEY_SHIFT);
            self.slots[index] = entry;
        }
        self.spare = entries;
    }

    /// A view for claiming states at one depth. There must be [room](Self::reserve) for them.
    #[inline(always)]
    pub(super) fn at_depth(&mut self, depth: u32) -> Claimer<'_> {
        Claimer { slots: &mut self.slots, groups: &mut self.groups, mark: mark(depth) }
    }

    /// Counts the states that a [`Claimer`] found new.
    pub(super) fn count(&mut self, added: usize) {
        self.held += added;
    }

    /// Whether a neighbour of a state at `depth` is one nearer to a goal.
    pub(super) fn is_above(&self, key: u64, depth: u32) -> bool {
        self.slots[find(&self.slots, key)] % (1 << DEPTH_BITS) == mark(depth - 1)
    }
}

/// Holds slices, which the compiler can keep in registers.
pub(super) struct Claimer<'c> {
    slots: &'c mut [u64],
    groups: &'c mut [Seed],
    mark: u64,
}

impl Claimer<'_> {
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.slots[home(key) & (self.slots.len() - 1)]);
    }

    /// Whether the state is new. If it is not, `seed` has met whichever seed claimed it.
    #[inline(always)]
    pub(super) fn claim(&mut self, key: u64, seed: Seed) -> bool {
        let index = find(self.slots, key);
        let (found, own) = (self.slots[index], key << KEY_SHIFT | u64::from(seed) << DEPTH_BITS | self.mark);
        let entry = select_unpredictable(found == 0, own, found);
        self.slots[index] = entry;
        let owner = (entry >> DEPTH_BITS) as usize % MOST_SEEDS;
        let (kept, lost) = (self.groups[owner], self.groups[usize::from(seed)]);
        if kept != lost {
            join(self.groups, kept, lost);
        }
        found == 0
    }
}

#[inline(always)]
fn home(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize
}

/// The slot that holds `key`, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &[u64], key: u64) -> usize {
    let mut index = home(key);
    loop {
        index &= slots.len() - 1;
        // Empty or equal is one test, because which it is cannot be predicted. A full slot is odd.
        if (slots[index] >> KEY_SHIFT ^ key).wrapping_mul(slots[index]) == 0 {
            return index;
        }
        index += 1;
    }
}

#[cold]
fn join(groups: &mut [Seed], kept: Seed, lost: Seed) {
    groups.iter_mut().for_each(|group| *group = if *group == lost { kept } else { *group });
}

/// Odd, and different for neighbouring depths.
#[inline(always)]
fn mark(depth: u32) -> u64 {
    u64::from(depth % 8 * 2 + 1)
}
