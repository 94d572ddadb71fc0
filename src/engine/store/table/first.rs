//! The first table of a search with short keys, which is all that most 6x6 boards need.
//!
//! It lies in the cache and is nearly empty, so plain linear probing beats the comparison of a whole bucket. It is for one
//! thread. A slot is the key, unpermuted, above the floor and the phase.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::view::SHORT_LOW_BITS;
use crate::engine::search::Stop;
use crate::engine::space::{SPARE_KEY_BITS, Slide};
use crate::engine::store::interface::{Candidate, Stamp, keep_new};
use crate::runtime::cpu::prefetch;

/// It has two to this power slots.
pub(super) const FIRST_BITS: u32 = 15;
const SLOTS: usize = 1 << FIRST_BITS;
const LOW: u64 = (1 << SHORT_LOW_BITS) - 1;
const SHIFT: u32 = SHORT_LOW_BITS - SPARE_KEY_BITS;

#[derive(Clone, Copy)]
pub(super) struct FirstTable<'a> {
    pub(super) slots: &'a [AtomicU64; SLOTS],
    pub(super) floor: u64,
}

impl FirstTable<'_> {
    /// The slot that holds `key`, or else the empty one where it belongs, with its word and whether it is empty.
    #[inline(always)]
    fn find(&self, key: u64) -> (&AtomicU64, u64, bool) {
        let mut index = home(key);
        loop {
            let slot = &self.slots[index % SLOTS];
            let word = slot.load(Relaxed);
            let is_empty = word & LOW <= self.floor;
            // Empty or equal is one test, because which of the two it is cannot be predicted.
            if select_unpredictable(is_empty, key << SHIFT, word) ^ key << SHIFT <= LOW {
                return (slot, word, is_empty);
            }
            index += 1;
        }
    }

    #[inline(always)]
    pub(super) fn insert<const K: usize>(self, candidates: &mut [Candidate<K>], stamp: Stamp) -> usize {
        let low = self.floor | u64::from(stamp.0);
        // The table is in the second-level cache at best, and a wrong guess at a branch would expose that wait.
        candidates.iter().for_each(|each| prefetch(&self.slots[home(each.key[0])]));
        keep_new(
            candidates,
            #[inline(always)]
            |candidates, index| {
                let key = candidates[index].key[0];
                let (slot, word, is_empty) = self.find(key);
                slot.store(select_unpredictable(is_empty, key << SHIFT | low, word), Relaxed);
                is_empty
            },
        )
    }

    #[inline(always)]
    pub(super) fn look_up(&self, key: u64) -> Option<Stamp> {
        let (_, word, is_empty) = self.find(key);
        (!is_empty).then_some(Stamp((word & LOW).wrapping_sub(self.floor) as u16))
    }

    /// Shows `take` all the states, a few at a time, after the stamp that those share.
    pub(super) fn drain<const K: usize>(
        &self,
        mut take: impl FnMut(Stamp, &mut [Candidate<K>]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        const AT_ONCE: usize = 256;
        let mut by_phase = [[Candidate { key: [0; K], parent: 0, slide: Slide::default() }; AT_ONCE]; 4];
        for slots in self.slots.chunks(AT_ONCE) {
            let mut counts = [0; 4];
            for word in slots.iter().map(|slot| slot.load(Relaxed)) {
                let phase = select_unpredictable(word & LOW > self.floor, word as usize % 4, 0);
                by_phase[phase][counts[phase] % AT_ONCE].key[0] = (word & !LOW) >> SHIFT;
                counts[phase] += 1;
            }
            (1..4).try_for_each(|phase| take(Stamp(phase as u16), &mut by_phase[phase][..counts[phase]]))?;
        }
        Ok(())
    }
}

#[inline(always)]
fn home(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - FIRST_BITS)) as usize
}
