//! The states that a search has reached, in order, and a table that finds the recent ones by key.

use super::space::BITS;
use crate::engine::cpu::prefetch;
use crate::engine::memory::OutOfMemory;

const FIRST_BITS: u32 = 15;
/// The table has this many slots for each key, or more: a collision's mispredicted branch is its main cost.
const SPARSENESS: usize = 4;

/// A state, and the move that first reached it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct WordNode {
    pub(super) key: u64,
    /// Where the table has it, or where to start looking.
    slot: u32,
    /// Its parent's number and the placement that the move took.
    link: u32,
}

impl WordNode {
    #[inline(always)]
    pub(super) fn new(key: u64, home: u32, parent: u32, placement: usize) -> Self {
        Self { key, slot: home, link: parent * BITS as u32 + placement as u32 }
    }

    #[inline(always)]
    pub(super) fn parent(&self) -> u32 {
        self.link / BITS as u32
    }

    #[inline(always)]
    pub(super) fn placement(&self) -> usize {
        self.link as usize % BITS
    }
}

#[derive(Debug, Default)]
pub(super) struct WordTable {
    /// The first `count` are states, and the rest is room for successors.
    entries: Vec<WordNode>,
    count: usize,
    /// The entries from this one on are in the table.
    oldest: usize,
    /// Keys, and 0 where there is none. Only the first two to the power `bits` are in use.
    table: Vec<u64>,
    bits: u32,
}

impl WordTable {
    pub(super) fn entries(&self) -> &[WordNode] {
        &self.entries[..self.count]
    }

    /// The keys from the first state to entry number `index`.
    pub(super) fn ancestry(&self, index: usize) -> Vec<u64> {
        let parent = |&index: &usize| (index > 0).then(|| self.entries[index].parent() as usize);
        let mut keys = Vec::with_capacity(64);
        keys.extend(std::iter::successors(Some(index), parent).map(|index| self.entries[index].key));
        keys.reverse();
        keys
    }

    /// Forgets every state, which for most searches is quicker than zeroing the table.
    pub(super) fn clear(&mut self) {
        self.empty_table();
        (self.count, self.oldest, self.bits) = (0, 0, FIRST_BITS);
    }

    /// The bytes that it has allocated.
    pub(super) fn allocated(&self) -> usize {
        self.entries.capacity() * size_of::<WordNode>() + self.table.capacity() * size_of::<u64>()
    }

    /// Makes room for `more` successors, once `afford` has granted the bytes that it will then need.
    ///
    /// When the table fills, it keeps only the entries from `still_wanted` on.
    pub(super) fn reserve(
        &mut self,
        more: usize,
        still_wanted: usize,
        afford: impl FnOnce(usize) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        let most = self.count + more;
        let is_full = (most - self.oldest) * SPARSENESS > 1 << self.bits;
        // With room to treble, so that refilling it stays a small part of the work.
        let needed = || (3 * SPARSENESS * (most - still_wanted)).next_power_of_two().ilog2();
        let bits = if is_full { self.bits.max(needed()) } else { self.bits };
        afford(most.next_power_of_two() * size_of::<WordNode>() + (size_of::<u64>() << bits))?;
        lengthen(&mut self.entries, most.next_power_of_two())?;
        lengthen(&mut self.table, 1 << bits)?;
        if is_full {
            self.empty_table();
            (self.oldest, self.bits) = (still_wanted, bits);
            let (kept, table) = (&mut self.entries[still_wanted..self.count], &mut self.table[..1 << bits]);
            kept.iter_mut().for_each(|entry| entry.slot = home(entry.key, bits));
            keep_new(kept, table);
        }
        Ok(())
    }

    /// The room for `count` successors, and a function that gives a key's home in the table and starts to load it.
    pub(super) fn room(&mut self, count: usize) -> (&mut [WordNode], impl Fn(u64) -> u32) {
        let (table, bits) = (self.table.as_slice(), self.bits);
        (
            &mut self.entries[self.count..][..count],
            #[inline(always)]
            move |key| {
                let home = home(key, bits);
                prefetch(&table[home as usize]);
                home
            },
        )
    }

    /// Adds the new states among the `count` successors in the [`room`](Self::room), and returns them.
    pub(super) fn admit(&mut self, count: usize) -> &[WordNode] {
        let successors = &mut self.entries[self.count..][..count];
        let added = keep_new(successors, &mut self.table[..1 << self.bits]);
        self.count += added;
        &successors[..added]
    }

    fn empty_table(&mut self) {
        let table = self.table.as_mut_slice();
        self.entries[self.oldest..self.count].iter().for_each(|entry| table[entry.slot as usize] = 0);
    }
}

/// Lengthens a buffer to at least `length`, without aborting if the system has no memory.
#[inline(always)]
pub(super) fn lengthen<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> Result<(), OutOfMemory> {
    if buffer.len() < length {
        buffer.try_reserve_exact(length - buffer.len()).map_err(|_| OutOfMemory)?;
        buffer.resize(length, T::default());
    }
    Ok(())
}

#[inline(always)]
fn home(key: u64, bits: u32) -> u32 {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as u32
}

/// Puts the keys in the table, moves the new ones to the front in order, and returns how many they are.
#[inline(never)]
fn keep_new(entries: &mut [WordNode], table: &mut [u64]) -> usize {
    let mut kept = 0;
    for index in 0..entries.len() {
        let mut entry = entries[index];
        // All keys have equally many bits, so one test finds a slot that is empty or holds this key.
        while table[entry.slot as usize] & !entry.key != 0 {
            entry.slot = (entry.slot + 1) & (table.len() as u32 - 1);
        }
        let before = std::mem::replace(&mut table[entry.slot as usize], entry.key);
        entries[kept] = entry;
        kept += usize::from(before == 0);
    }
    kept
}
