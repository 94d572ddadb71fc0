//! A visited set that remembers which seed claimed each state, and which seeds have met.

use std::hint::select_unpredictable;

use crate::store::hash;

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

#[derive(Default)]
pub(super) struct Claims {
    slots: Vec<u64>,
    spare: Vec<u64>,
    held: usize,
    /// For each seed, one seed that stands for all that it is known to be connected with.
    groups: Vec<Seed>,
}

impl Claims {
    pub(super) fn reset(&mut self, seeds: usize) {
        self.slots.clear();
        self.slots.resize(FIRST_SLOTS, 0);
        self.held = 0;
        self.groups.clear();
        self.groups.extend(0..seeds as Seed);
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
            let index = self.find(entry >> KEY_SHIFT);
            self.slots[index] = entry;
        }
        self.spare = entries;
    }

    /// Whether the state is new. If it is not, `seed` has met whichever seed claimed it.
    #[inline(always)]
    pub(super) fn claim(&mut self, key: u64, seed: Seed, depth: u32) -> bool {
        let index = self.find(key);
        let (found, own) =
            (self.slots[index], key << KEY_SHIFT | u64::from(seed) << DEPTH_BITS | mark(depth));
        let entry = select_unpredictable(found == 0, own, found);
        self.slots[index] = entry;
        self.held += usize::from(found == 0);
        let owner = (entry >> DEPTH_BITS) as Seed % MOST_SEEDS as Seed;
        if self.group(owner) != self.group(seed) {
            self.join(owner, seed);
        }
        found == 0
    }

    /// Whether a neighbour of a state at `depth` is one nearer to a goal.
    pub(super) fn is_above(&self, key: u64, depth: u32) -> bool {
        self.slots[self.find(key)] % (1 << DEPTH_BITS) == mark(depth - 1)
    }

    /// The slot that holds `key`, or else the empty one where it belongs.
    #[inline(always)]
    fn find(&self, key: u64) -> usize {
        let mut index = (hash(&[key]) >> 40) as usize;
        loop {
            index &= self.slots.len() - 1;
            let slot = self.slots[index];
            if select_unpredictable(slot == 0, key, slot >> KEY_SHIFT) == key {
                return index;
            }
            index += 1;
        }
    }

    #[cold]
    fn join(&mut self, first: Seed, second: Seed) {
        let [kept, lost] = [first, second].map(|seed| self.groups[usize::from(seed)]);
        self.groups.iter_mut().filter(|group| **group == lost).for_each(|group| *group = kept);
    }
}

/// Never 0, and different for neighbouring depths.
#[inline(always)]
fn mark(depth: u32) -> u64 {
    u64::from(depth % 8 + 1)
}
