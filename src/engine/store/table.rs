//! The tuned visited set: open addressing, with a state claimed by one compare-and-swap.
//!
//! A slot is the key itself, with its phase in the spare bits, so one cache miss settles a probe. The table is
//! cut into segments of one size, and doubles by splitting each in two: threads split them side by side, and
//! the old table never stands whole beside the new one.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::interface::{Candidate, Occupancy, Phase, hash, keep_new};
use super::slots::{PHASE_MASK, Slot, probe, put_alone, put_shared};
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::space::{Key, SPARE_KEY_BITS};
use crate::runtime::cpu::{accelerated_on, prefetch};
use crate::runtime::memory::{Pages, Recycled};

/// A segment of one-word keys is one huge page.
const SEGMENT_BITS: u32 = 18;
const SEGMENT_SLOTS: usize = 1 << SEGMENT_BITS;
/// A new table uses this much of its first segment, which a 6x6 seldom outgrows and the cache holds.
const FIRST_BITS: u32 = 15;
/// The slots of one group of candidates load while the group before it is inserted.
const GROUP: usize = 16;

/// The memory of a table. Its first segment passes to the thread's next table.
#[derive(Debug, Default)]
struct Segments<const K: usize> {
    pages: Vec<Pages>,
    /// Added to the first word of each key. A slot at or below it is empty, so raising it empties the table.
    floor: u64,
    /// How far above the floor a key's first word can be.
    span: u64,
    /// The slots at the start of the first segment that have ever been written.
    touched: usize,
}

/// See the module's description.
pub struct VisitedTable<'a, const K: usize> {
    segments: Recycled<Segments<K>>,
    /// The table has two to this power slots.
    bits: u32,
    occupancy: Occupancy,
    lease: Lease<'a>,
}

impl<'a, const K: usize> VisitedTable<'a, K> {
    pub(super) fn new(first_word_bits: u32, control: &Control<'a>) -> Result<Self, Stop> {
        let lease = control.lease(size_of::<Slot<K>>() << FIRST_BITS)?;
        let mut segments = Recycled::<Segments<K>>::take();
        if segments.pages.is_empty() {
            segments.pages.push(Pages::new(SEGMENT_SLOTS * K)?);
        }
        segments.clear(u64::MAX >> (64 - first_word_bits.max(SPARE_KEY_BITS + 1)), 1 << FIRST_BITS);
        Ok(Self { segments, bits: FIRST_BITS, occupancy: Occupancy::new(capacity(FIRST_BITS)), lease })
    }

    /// As [`insert_shared`](Self::insert_shared), with plain stores.
    pub(super) fn insert_alone(&mut self, candidates: &mut [Candidate<K>], phase: Phase) -> Option<usize> {
        let held = *self.occupancy.held.get_mut();
        if held + candidates.len() > self.occupancy.capacity {
            return None;
        }
        let view = self.view();
        // With a size that is known when compiling, the loop needs no check of bounds and fits the registers.
        let added = if self.bits == FIRST_BITS {
            accelerated_on(
                &view,
                #[inline(always)]
                |view| TableView { bits: FIRST_BITS, ..*view }.insert_into_first(candidates, phase),
            )
        } else if self.bits < SEGMENT_BITS {
            accelerated_on(
                &view,
                #[inline(always)]
                |view| view.insert_into_first(candidates, phase),
            )
        } else {
            view.insert_each(candidates, |slots, home, key| put_alone(slots, home, view.floor, key, phase))
        };
        *self.occupancy.held.get_mut() += added;
        Some(added)
    }

    pub(super) fn insert_shared(&self, candidates: &mut [Candidate<K>], phase: Phase) -> Option<usize> {
        let view = self.view();
        self.occupancy.admit(candidates.len(), || {
            view.insert_each(candidates, |slots, home, key| put_shared(slots, home, view.floor, key, phase))
        })
    }

    #[inline]
    pub(super) fn phase(&self, key: &Key<K>) -> Option<Phase> {
        let view = self.view();
        let (slots, home) = view.locate(key);
        let (_, first) = probe(slots, home, view.floor, key);
        (first > view.floor).then_some(Phase((first & PHASE_MASK) as u8))
    }

    #[inline]
    pub(super) fn prefetch(&self, key: &Key<K>) {
        let (slots, home) = self.view().locate(key);
        prefetch(&slots[home]);
    }

    pub(super) fn grow(&mut self, control: &Control<'_>) -> Result<(), Stop> {
        let bits = if self.bits < SEGMENT_BITS { (self.bits + 2).min(SEGMENT_BITS) } else { self.bits + 1 };
        let splitters = control.threads().min(self.segments.pages.len());
        let slots = (1 << bits) + splitters * SEGMENT_SLOTS.min(1 << self.bits);
        if self.lease.resize(slots * size_of::<Slot<K>>()).is_err() {
            // Slow probes are better than no answer.
            let brim = (1 << self.bits) / 10 * 9;
            return if std::mem::replace(&mut self.occupancy.capacity, brim) < brim {
                Ok(())
            } else {
                Err(Stop::Memory)
            };
        }
        if self.bits < SEGMENT_BITS {
            self.widen_first_segment(bits);
        } else {
            self.split_segments(splitters, control)?;
        }
        (self.bits, self.occupancy.capacity) = (bits, capacity(bits));
        Ok(self.lease.resize(size_of::<Slot<K>>() << bits)?)
    }

    fn widen_first_segment(&mut self, bits: u32) {
        let segments = &mut *self.segments;
        let mut entries = Vec::with_capacity(*self.occupancy.held.get_mut() + 1);
        gather::<K>(&as_slots(&segments.pages[0])[..1 << self.bits], segments.floor, &mut entries);
        debug_assert_eq!(entries.len(), *self.occupancy.held.get_mut());
        segments.clear(segments.span, 1 << bits);
        TableView::<K> { pages: &segments.pages, bits, floor: segments.floor }.put_back(&entries, 0);
    }

    fn split_segments(&mut self, splitters: usize, control: &Control<'_>) -> Result<(), Stop> {
        let (bits, floor) = (self.bits + 1, self.segments.floor);
        let fresh = self
            .segments
            .pages
            .iter()
            .map(|_| Pages::new(SEGMENT_SLOTS * K))
            .collect::<Result<Vec<_>, _>>()?;
        let old = std::mem::take(&mut self.segments.pages);
        self.segments.pages = old.into_iter().zip(fresh).flat_map(<[Pages; 2]>::from).collect();
        self.bits = bits;

        let pairs = Mutex::new(self.segments.pages.chunks(2).enumerate());
        let mut results = vec![Ok(()); splitters];
        control.for_each(&mut results, |result| {
            let mut entries = Vec::new();
            while let Some((index, pages)) = pairs.lock().ok().and_then(|mut pairs| pairs.next()) {
                *result = control.check();
                if result.is_err() {
                    return;
                }
                gather::<K>(as_slots(&pages[0]), floor, &mut entries);
                pages[0].iter().step_by(K).for_each(|first| first.store(0, Relaxed));
                TableView::<K> { pages, bits, floor }.put_back(&entries, 2 * index);
            }
        });
        results.into_iter().collect()
    }

    #[inline(always)]
    fn view(&self) -> TableView<'_, K> {
        TableView { pages: &self.segments.pages, bits: self.bits, floor: self.segments.floor }
    }
}

impl<const K: usize> Drop for VisitedTable<'_, K> {
    fn drop(&mut self) {
        self.segments.pages.truncate(1);
    }
}

impl<const K: usize> Segments<K> {
    /// Empties the first segment, for a table of `slots` slots whose keys' first words go up to `span`.
    fn clear(&mut self, span: u64, slots: usize) {
        let floor = (self.floor + self.span).checked_add(1).filter(|floor| floor.checked_add(span).is_some());
        self.floor = floor.filter(|_| self.touched > 0).unwrap_or_else(|| {
            let used = &self.pages[0][..std::mem::take(&mut self.touched) * K];
            used.iter().step_by(K).for_each(|first| first.store(0, Relaxed));
            0
        });
        (self.span, self.touched) = (span, self.touched.max(slots));
    }
}

fn capacity(bits: u32) -> usize {
    (1 << bits) / 8 * 5
}

#[derive(Clone, Copy)]
struct TableView<'a, const K: usize> {
    pages: &'a [Pages],
    bits: u32,
    floor: u64,
}

impl<'a, const K: usize> TableView<'a, K> {
    /// High bits keep slots in order as the table doubles, so a split reads and writes memory in order.
    #[inline(always)]
    fn home(&self, key: &Key<K>) -> usize {
        if self.bits < SEGMENT_BITS { self.small_home(key) } else { (hash(key) >> (64 - self.bits)) as usize }
    }

    /// A small table does as well with one multiplication.
    #[inline(always)]
    fn small_home(&self, key: &Key<K>) -> usize {
        let mixed = if K == 1 { key[0].wrapping_mul(0x9E37_79B9_7F4A_7C15) } else { hash(key) };
        (mixed >> (64 - self.bits)) as usize
    }

    #[inline(always)]
    fn locate(&self, key: &Key<K>) -> (&'a [Slot<K>], usize) {
        let home = self.home(key);
        debug_assert!(key[0].checked_add(self.floor).is_some(), "the floor leaves room for every key");
        let slots = as_slots(&self.pages[home >> SEGMENT_BITS]);
        (&slots[..1 << self.bits.min(SEGMENT_BITS)], home % SEGMENT_SLOTS)
    }

    #[inline(always)]
    fn insert_each(
        &self,
        candidates: &mut [Candidate<K>],
        put: impl Fn(&[Slot<K>], usize, &Key<K>) -> bool,
    ) -> usize {
        let (mut homes, mut kept) = ([(&[][..], 0); 2 * GROUP], 0);
        for start in (0..candidates.len() + GROUP).step_by(GROUP) {
            for index in start..candidates.len().min(start + GROUP) {
                let (slots, home) = self.locate(&candidates[index].key);
                prefetch(&slots[home]);
                homes[index % (2 * GROUP)] = (slots, home);
            }
            for index in start.saturating_sub(GROUP)..candidates.len().min(start) {
                let (candidate, (slots, home)) = (candidates[index], homes[index % (2 * GROUP)]);
                candidates[kept] = candidate;
                kept += usize::from(put(slots, home, &candidate.key));
            }
        }
        kept
    }

    /// For a table within one segment, which needs no lookup of the segment.
    #[inline(always)]
    fn insert_into_first(&self, candidates: &mut [Candidate<K>], phase: Phase) -> usize {
        let slots = &as_slots(&self.pages[0])[..1 << self.bits];
        keep_new(candidates, |candidates, index| {
            let key = &candidates[index].key;
            put_alone(slots, self.small_home(key), self.floor, key, phase)
        })
    }

    /// Adds distinct entries, where the view's pages start at segment `first_segment` of the table.
    fn put_back(&self, entries: &[Key<K>], first_segment: usize) {
        for mut key in entries.iter().copied() {
            let phase = Phase((key[0] & PHASE_MASK) as u8);
            key[0] &= !PHASE_MASK;
            let home = self.home(&key);
            let slots = &as_slots(&self.pages[(home >> SEGMENT_BITS) - first_segment])
                [..1 << self.bits.min(SEGMENT_BITS)];
            put_alone(slots, home % SEGMENT_SLOTS, self.floor, &key, phase);
        }
    }
}

#[inline(always)]
fn as_slots<const K: usize>(pages: &Pages) -> &[Slot<K>] {
    pages.as_chunks().0
}

/// Replaces `entries` by the keys in `slots`, each with its phase.
fn gather<const K: usize>(slots: &[Slot<K>], floor: u64, entries: &mut Vec<Key<K>>) {
    entries.clear();
    let mut found = [[0; K]; 64];
    for group in slots.chunks(found.len()) {
        let mut count = 0;
        for slot in group {
            let mut entry: Key<K> = std::array::from_fn(|word| slot[word].load(Relaxed));
            let is_live = entry[0] > floor;
            entry[0] = entry[0].wrapping_sub(floor);
            found[count % 64] = entry;
            count += usize::from(is_live);
        }
        entries.extend_from_slice(&found[..count]);
    }
}
