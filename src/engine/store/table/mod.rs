//! The tuned visited set: buckets of one cache line, in which a state is claimed by one compare-and-swap.
//!
//! A slot is the key itself, so one cache miss settles most probes. To grow, threads move the table's parts side by side
//! and give each back as it is done, so the old table never stands whole beside the new one.

mod bucket;
mod first;
mod view;

use std::ops::Deref;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::interface::{Candidate, Claims, Occupancy, Phase, SLICE_BITS, Stamp, keep_new};
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::space::{Key, SPARE_KEY_BITS};
use crate::runtime::cpu::{Simd, accelerated_on, accelerated_with};
use crate::runtime::memory::{Pages, Recycled};
use first::{FIRST_BITS, FirstTable};
use view::{SHORT_LOW_BITS, TableView};

/// With one-word keys, so many slots are one huge page. Smaller tables lie in the [`Nursery`].
const PAGE_BITS: u32 = 18;
/// With less memory left than this, the few megabytes of each thread's nursery matter, which no lease covers. So it
/// takes no huge pages, and is given back once it has grown.
const AMPLE_MEMORY: usize = 256 << 20;

/// The memory of small tables, which passes to the thread's next search. One of n slots starts at slot n.
#[derive(Debug, Default)]
struct Nursery<const K: usize> {
    pages: Option<Pages>,
    /// For each size, a floor that is above all that it holds, or 0 if it holds nothing.
    floors: [u64; (PAGE_BITS - FIRST_BITS) as usize],
}

impl<const K: usize> Nursery<K> {
    /// Empties the table of this size, and gives its floor.
    fn clear(&mut self, bits: u32, is_short: bool, is_frugal: bool) -> Result<u64, Stop> {
        const SPENT: u64 = 1 << SHORT_LOW_BITS;
        let map = if is_frugal { Pages::plain } else { Pages::new };
        let pages = self.pages.take().map_or_else(|| map(K << PAGE_BITS), Ok)?;
        let next = &mut self.floors[(bits - FIRST_BITS) as usize];
        if *next == SPENT || (*next > 0 && !is_short) {
            pages[K << bits..][..K << bits].iter().for_each(|word| word.store(0, Relaxed));
            *next = 0;
        }
        self.pages = Some(pages);
        Ok(std::mem::replace(next, if is_short { *next + (1 << Stamp::BITS) } else { SPENT }))
    }
}

/// See the module's description.
pub(super) struct VisitedTable<'a, const K: usize> {
    nursery: Recycled<Nursery<K>>,
    /// Once it has outgrown the nursery.
    pages: Option<Pages>,
    bits: u32,
    is_short: bool,
    /// See [`AMPLE_MEMORY`].
    is_frugal: bool,
    floor: u64,
    occupancy: Occupancy,
    lease: Lease<'a>,
}

impl<const K: usize> Drop for VisitedTable<'_, K> {
    fn drop(&mut self) {
        if self.is_frugal && self.bits > FIRST_BITS {
            *self.nursery = Nursery::default();
        }
    }
}

impl<'a, const K: usize> VisitedTable<'a, K> {
    pub(super) fn new(first_word_bits: u32, control: &Control<'a>) -> Result<Self, Stop> {
        let (lease, mut nursery) = (control.lease(Self::bytes(FIRST_BITS))?, Recycled::<Nursery<K>>::take());
        let is_short = K == 1 && first_word_bits + SHORT_LOW_BITS <= 64 + SPARE_KEY_BITS;
        let is_frugal = control.memory_left() < AMPLE_MEMORY;
        let (floor, occupancy) =
            (nursery.clear(FIRST_BITS, is_short, is_frugal)?, Occupancy::new(capacity(FIRST_BITS)));
        Ok(Self { nursery, pages: None, bits: FIRST_BITS, is_short, is_frugal, floor, occupancy, lease })
    }

    pub(super) fn slots(&self) -> usize {
        1 << self.bits
    }

    pub(super) fn most_slices(&self) -> usize {
        1 << if self.is_short { SLICE_BITS } else { self.view().segment_bits() }
    }

    /// As [`insert_shared`](Self::insert_shared), with plain stores.
    pub(super) fn insert_alone(
        &mut self,
        candidates: &mut [Candidate<K>],
        stamp: Stamp,
        claims: &mut Claims<K>,
    ) -> Result<Option<usize>, Stop> {
        if *self.occupancy.held.get_mut() + candidates.len() > self.occupancy.capacity {
            return Ok(None);
        }
        let added = match self.first() {
            Some(first) => accelerated_on(
                &first,
                #[inline(always)]
                |first| first.insert(candidates, stamp),
            ),
            None => insert_into(&self.view(), candidates, stamp, claims)?,
        };
        *self.occupancy.held.get_mut() += added;
        Ok(Some(added))
    }

    pub(super) fn insert_shared(
        &self,
        candidates: &mut [Candidate<K>],
        stamp: Stamp,
        claims: &mut Claims<K>,
    ) -> Result<Option<usize>, Stop> {
        if self.first().is_some() {
            return Ok(None);
        }
        self.occupancy.admit(candidates.len(), claims, |claims| {
            accelerated_with(
                &self.view(),
                #[inline(always)]
                |view, simd| view.insert::<true>(simd, candidates, stamp, claims),
            )
        })
    }

    pub(super) fn locate(&self, candidates: &[Candidate<K>], addresses: &mut Vec<usize>) {
        if self.bits > PAGE_BITS {
            accelerated_on(
                &self.view(),
                #[inline(always)]
                |view| view.locate(candidates, addresses),
            );
        }
    }

    pub(super) fn keep_known(&self, candidates: &mut [Candidate<K>]) -> usize {
        if let Some(first) = self.first() {
            return keep_new(candidates, |all, index| first.look_up(all[index].key[0]).is_some());
        }
        accelerated_with(
            &self.view(),
            #[inline(always)]
            |view, simd| view.keep_known(simd, candidates),
        )
    }

    #[inline(always)]
    pub(super) fn phase(&self, key: &Key<K>) -> Option<Phase> {
        match self.first() {
            Some(first) => first.look_up(key[0]).map(Stamp::phase),
            None => self.phase_in_buckets(key),
        }
    }

    #[inline(never)]
    fn phase_in_buckets(&self, key: &Key<K>) -> Option<Phase> {
        let stamp = accelerated_with(
            &self.view(),
            #[inline(always)]
            |view, simd: Simd| view.look_up(simd, key),
        );
        stamp.map(Stamp::phase)
    }

    /// Before a layer there are fewer states to move than within it. A guess must not use up the memory, though.
    pub(super) fn expect(&mut self, more: usize, control: &Control<'_>) -> Result<(), Stop> {
        let states = self.occupancy.held.get_mut().saturating_add(more);
        let bits = (self.bits..).take(3).find(|&bits| capacity(bits) >= states).unwrap_or(self.bits + 2);
        if bits > self.bits && 2 * Self::bytes(bits) < control.memory_left() {
            self.grow_to(bits.max(self.next_bits()), control)?;
        }
        Ok(())
    }

    pub(super) fn grow(&mut self, control: &Control<'_>) -> Result<(), Stop> {
        // Slow probes are better than no answer.
        let brim = self.slots() / 10 * 9;
        let has_room = self.grow_to(self.next_bits(), control)?
            || self.grow_to(self.bits + 1, control)?
            || std::mem::replace(&mut self.occupancy.capacity, brim) < brim;
        if has_room { Ok(()) } else { Err(Stop::Memory) }
    }

    fn next_bits(&self) -> u32 {
        self.bits + if self.bits < PAGE_BITS { 2 } else { 1 }
    }

    /// False if the memory cannot be had.
    fn grow_to(&mut self, bits: u32, control: &Control<'_>) -> Result<bool, Stop> {
        // A part is at least a segment, and at least a huge page.
        let part_bits = (self.bits - self.view().segment_bits()).max(PAGE_BITS).min(self.bits);
        let (parts, part_words) = (1 << (self.bits - part_bits), K << part_bits);
        let movers = control.threads().min(parts);
        let old_parts = if Pages::CAN_DISCARD { movers } else { parts };
        if self.lease.resize(Self::bytes(bits) + old_parts * Self::bytes(part_bits)).is_err() {
            return Ok(false);
        }
        let (pages, floor) = match bits {
            ..PAGE_BITS => (None, self.nursery.clear(bits, self.is_short, self.is_frugal)?),
            _ => (Pages::new(K << bits).ok(), 0),
        };
        if bits >= PAGE_BITS && pages.is_none() {
            return Ok(self.lease.resize(Self::bytes(self.bits)).map(|()| false)?);
        }

        let (old, next_part) = (self.view(), AtomicUsize::new(0));
        let (new, segments) = (self.view_of(pages.as_ref(), bits, floor), (1 << old.segment_bits()) / parts);
        let mut results = vec![Ok(()); movers];
        control.for_each(&mut results, |result| {
            while let Some(part) = Some(next_part.fetch_add(1, Relaxed)).filter(|&part| part < parts) {
                if let Some(first) = self.first() {
                    let mut claims = Claims::default();
                    *result =
                        first.drain(|stamp, states| insert_into(&new, states, stamp, &mut claims).map(drop));
                    return;
                }
                // A small table moves at once, so it is never left half moved.
                *result = if parts > 1 { control.check() } else { Ok(()) };
                if result.is_err() {
                    return;
                }
                accelerated_on(
                    &(old, new),
                    #[inline(always)]
                    |(old, new)| old.move_segments(part * segments..(part + 1) * segments, new),
                );
                self.pages.iter().for_each(|old| old.discard(part * part_words..(part + 1) * part_words));
            }
        });
        (self.pages, self.bits, self.floor, self.occupancy.capacity) = (pages, bits, floor, capacity(bits));
        if self.is_frugal && self.pages.is_some() {
            *self.nursery = Nursery::default();
        }
        self.lease.resize(Self::bytes(bits))?;
        results.into_iter().try_for_each(|result| result).map(|()| true)
    }

    fn bytes(bits: u32) -> usize {
        size_of::<Key<K>>() << bits
    }

    #[inline(always)]
    fn first(&self) -> Option<FirstTable<'_>> {
        let is_first = K == 1 && self.is_short && self.bits == FIRST_BITS;
        let words = self.nursery.pages.as_ref().filter(|_| is_first)?.get(1 << FIRST_BITS..)?;
        Some(FirstTable { slots: words.first_chunk()?, floor: self.floor })
    }

    #[inline(always)]
    fn view(&self) -> TableView<'_, K> {
        self.view_of(self.pages.as_ref(), self.bits, self.floor)
    }

    #[inline(always)]
    fn view_of<'v>(&'v self, pages: Option<&'v Pages>, bits: u32, floor: u64) -> TableView<'v, K> {
        let in_nursery = || &self.nursery.pages.as_deref().unwrap_or_default()[K << bits..][..K << bits];
        TableView { words: pages.map_or_else(in_nursery, Deref::deref), bits, is_short: self.is_short, floor }
    }
}

fn insert_into<const K: usize>(
    view: &TableView<'_, K>,
    candidates: &mut [Candidate<K>],
    stamp: Stamp,
    claims: &mut Claims<K>,
) -> Result<usize, Stop> {
    accelerated_with(
        view,
        #[inline(always)]
        |view, simd| view.insert::<false>(simd, candidates, stamp, claims),
    )
}

/// The segments of a small table are short, and so fill less evenly.
fn capacity(bits: u32) -> usize {
    (1 << bits) / 8 * if bits < 22 { 5 } else { 6 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::{Driver, Settings};
    use crate::engine::space::Slide;

    /// Adds keys that differ in their lowest bits and in their highest, each twice, through several growths.
    fn fill<const K: usize>(bits: u32, count: u64) {
        let key = |number: u64| {
            let mut key = [number % 3; K];
            key[0] = (number >> 8) << SPARE_KEY_BITS | (number & 255) << (bits - 8);
            key
        };
        Driver::new(Settings { threads: 3, ..Settings::default() }).run(|control| {
            let (mut table, mut claims) = (VisitedTable::<K>::new(bits, control).unwrap(), Claims::default());
            for first in (0..count).step_by(500) {
                let numbers = (first..first + 500).flat_map(|number| [number, first.max(number / 2 * 2)]);
                let candidate = |number| Candidate { key: key(number), parent: 0, slide: Slide::default() };
                let (mut batch, stamp) =
                    (Vec::from_iter(numbers.map(candidate)), Stamp::new(first as u32, 0));
                while table.insert_alone(&mut batch, stamp, &mut claims).unwrap().is_none() {
                    table.grow(control).unwrap();
                }
                assert!(batch.iter().zip(first..first + 500).all(|(new, number)| new.key == key(number)));
            }
            assert_eq!(*table.occupancy.held.get_mut() as u64, count);
            for number in (0..2 * count).step_by(7) {
                let phase = Phase::of((number / 500 * 500) as u32);
                assert_eq!(table.phase(&key(number)), (number < count).then_some(phase));
            }
        });
    }

    #[test]
    fn every_key_keeps_its_phase_as_the_table_grows() {
        fill::<1>(46, 350_000);
        fill::<1>(64, 350_000);
        fill::<2>(64, 100_000);
        fill::<9>(64, 25_000);
    }

    #[test]
    fn a_thread_starts_each_search_with_an_empty_table() {
        (0..600).for_each(|round| fill::<1>(if round % 290 == 7 { 47 } else { 30 }, 500));
    }
}
