//! Where a key lies in the visited table, and the loops that add a batch of keys or move them to a larger table.
//!
//! A key's first word is permuted, and the top bits of the result pick its bucket. The very top ones pick a *segment*,
//! within which a full bucket overflows into the next. So the segment need not be stored, and that leaves room for the
//! [`Stamp`] beside a key of 62 bits (Cleary, "Compact hash tables using bidirectional linear probing", 1984). A
//! *short* key has room anyway, and for a floor too: raising that empties the table.
//!
//! ```text
//! long     | permuted key, without its segment            | slice: up to 10 bits | phase: 2 |
//! short    | permuted key: 44 bits       | floor: 8 bits  | slice: 10 bits       | phase: 2 |
//! ```

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::bucket::{Probe, Put, place, ways};
use crate::engine::search::Stop;
use crate::engine::space::{Key, SPARE_KEY_BITS};
use crate::engine::store::interface::{Candidate, Claims, SLICE_BITS, Stamp, hash, keep_new};
use crate::runtime::cpu::{Simd, prefetch};

/// The bits below a short key.
pub(super) const SHORT_LOW_BITS: u32 = Stamp::BITS + 8;
/// A segment has at least two to this power slots, so that none fills up before the table does.
const LEAST_SEGMENT_BITS: u32 = 9;
/// The buckets of so many candidates are on their way from memory while an earlier one is added.
const AHEAD: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct TableView<'a, const K: usize> {
    pub(super) words: &'a [AtomicU64],
    /// The table has two to this power slots.
    pub(super) bits: u32,
    pub(super) is_short: bool,
    pub(super) floor: u64,
}

impl<'a, const K: usize> TableView<'a, K> {
    const WAYS: usize = ways(K);
    const BUCKET_WORDS: usize = ways(K) * K;

    #[inline(always)]
    pub(super) fn segment_bits(&self) -> u32 {
        (self.bits - LEAST_SEGMENT_BITS).min(SLICE_BITS)
    }

    #[inline(always)]
    fn bucket_bits(&self) -> u32 {
        self.bits - Self::WAYS.ilog2()
    }

    #[inline(always)]
    fn dropped_bits(&self) -> u32 {
        if self.is_short { 0 } else { self.segment_bits() }
    }

    #[inline(always)]
    fn low(&self) -> u64 {
        (1 << if self.is_short { SHORT_LOW_BITS } else { SPARE_KEY_BITS + self.segment_bits() }) - 1
    }

    /// Each step can be undone, given the key's other words, and leaves the low bits 0.
    #[inline(always)]
    fn permuted(&self, key: &Key<K>) -> u64 {
        let unused = if self.is_short { SHORT_LOW_BITS } else { SPARE_KEY_BITS };
        let (used, mut rest) = (u64::MAX << unused, *key);
        rest[0] = 0;
        let first = if K == 1 { key[0] << (unused - SPARE_KEY_BITS) } else { key[0] ^ hash(&rest) & used };
        let product = first.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (product ^ product >> 32 & used).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }

    #[inline(always)]
    fn home(&self, permuted: u64) -> usize {
        (permuted >> (64 - self.bucket_bits())) as usize
    }

    #[inline(always)]
    fn next(&self, bucket: usize) -> usize {
        let in_segment = (1 << (self.bucket_bits() - self.segment_bits())) - 1;
        bucket & !in_segment | (bucket + 1) & in_segment
    }

    #[inline(always)]
    fn bucket(&self, number: usize) -> &'a [AtomicU64] {
        &self.words[number * Self::BUCKET_WORDS..][..Self::BUCKET_WORDS]
    }

    #[inline(always)]
    fn prefetch(&self, bucket: usize) {
        prefetch(self.words.as_ptr().wrapping_add(bucket * Self::BUCKET_WORDS));
    }

    #[inline(always)]
    fn probe(&self, simd: Simd, bucket: usize, permuted: u64, mut wanted: Key<K>) -> Probe<'a, K> {
        let (bucket, low, mut ways) = (self.bucket(bucket), self.low(), 0);
        wanted[0] = permuted << self.dropped_bits();
        for (four, shift) in bucket[..Self::WAYS].as_chunks().0.iter().zip([0, 4]) {
            ways |= simd.select(four, low, self.floor, wanted[0]) << shift;
        }
        Probe { bucket, wanted, low, floor: self.floor, ways }
    }

    #[inline(always)]
    pub(super) fn look_up(&self, simd: Simd, key: &Key<K>) -> Option<Stamp> {
        let permuted = self.permuted(key);
        let mut bucket = self.home(permuted);
        loop {
            if let Some(found) = self.probe(simd, bucket, permuted, *key).look_up() {
                return found;
            }
            bucket = Some(self.next(bucket)).filter(|&next| next != self.home(permuted))?;
        }
    }

    #[inline(always)]
    pub(super) fn locate(&self, candidates: &[Candidate<K>], addresses: &mut Vec<usize>) {
        addresses.resize(candidates.len(), 0);
        for (address, candidate) in addresses.iter_mut().zip(candidates) {
            *address = self.words.as_ptr().addr()
                + 8 * Self::BUCKET_WORDS * self.home(self.permuted(&candidate.key));
        }
    }

    #[inline(always)]
    pub(super) fn keep_known(&self, simd: Simd, candidates: &mut [Candidate<K>]) -> usize {
        candidates.iter().for_each(|each| self.prefetch(self.home(self.permuted(&each.key))));
        keep_new(
            candidates,
            #[inline(always)]
            |candidates, index| self.look_up(simd, &candidates[index].key).is_some(),
        )
    }

    /// Moves the candidates that are new or taken over to the front, and gives their number.
    #[inline(always)]
    pub(super) fn insert<const IS_SHARED: bool>(
        &self,
        simd: Simd,
        candidates: &mut [Candidate<K>],
        stamp: Stamp,
        claims: &mut Claims<K>,
    ) -> Result<usize, Stop> {
        let (mut coming, mut kept) = ([0; AHEAD], 0);
        let load = |key: &Key<K>| {
            let permuted = self.permuted(key);
            self.prefetch(self.home(permuted));
            permuted
        };
        coming.iter_mut().zip(&*candidates).for_each(|(permuted, each)| *permuted = load(&each.key));
        for index in 0..candidates.len() {
            let candidate = candidates[index];
            let permuted = coming[index % AHEAD];
            if let Some(later) = candidates.get(index + AHEAD) {
                coming[index % AHEAD] = load(&later.key);
            }
            candidates[kept] = candidate;
            let place = (kept, self.home(permuted));
            kept += usize::from(self.put::<IS_SHARED>(simd, place, permuted, candidate.key, stamp, claims));
        }
        if claims.overflow.is_empty() {
            return Ok(kept);
        }

        // A candidate whose bucket was full was kept for now, so that the next bucket could load meanwhile. Equal keys
        // overflow alike, and so stay in order.
        const DUPLICATE: u32 = u32::MAX;
        let (mut done, mut first_duplicate) = (0, kept);
        while let Some(&(index, bucket)) = claims.overflow.get(done) {
            let key = candidates[index].key;
            let permuted = self.permuted(&key);
            if bucket == self.home(permuted) {
                claims.overflow.clear();
                return Err(Stop::Memory);
            }
            if !self.put::<IS_SHARED>(simd, (index, bucket), permuted, key, stamp, claims) {
                (candidates[index].parent, first_duplicate) = (DUPLICATE, first_duplicate.min(index));
            }
            done += 1;
        }
        claims.overflow.clear();
        Ok(first_duplicate
            + keep_new(&mut candidates[first_duplicate..kept], |all, index| all[index].parent != DUPLICATE))
    }

    /// Tries the candidate at `index` in one bucket. False if it is a duplicate.
    #[inline(always)]
    fn put<const IS_SHARED: bool>(
        &self,
        simd: Simd,
        (index, bucket): (usize, usize),
        permuted: u64,
        key: Key<K>,
        stamp: Stamp,
        claims: &mut Claims<K>,
    ) -> bool {
        let probe = self.probe(simd, bucket, permuted, key);
        match if IS_SHARED { probe.put_shared(stamp) } else { probe.put_alone(stamp) } {
            Put::Settled { is_new } => return is_new,
            Put::TakenFrom(slice) => claims.taken.push((slice, key)),
            Put::Overflow => {
                self.prefetch(self.next(bucket));
                claims.overflow.push((index, self.next(bucket)));
            }
        }
        true
    }

    /// Copies these segments to a `larger` table. There they take segments that no others do, and in nearly the same
    /// order, so memory is read and written from end to end.
    #[inline(always)]
    pub(super) fn move_segments(&self, segments: Range<usize>, larger: &Self) {
        const AT_ONCE: usize = 256;
        let [old_buckets, new_buckets] =
            [self, larger].map(|table| 1 << (table.bucket_bits() - self.segment_bits()));
        let (mut filled, mut live, mut rests) = (vec![0_u8; new_buckets], [0; AT_ONCE], [0; AT_ONCE]);
        let (low, dropped) = (self.low(), self.dropped_bits());
        for segment in segments {
            filled.fill(0);
            let top = if self.is_short { 0 } else { (segment as u64) << (64 - dropped) };
            let words =
                &self.words[segment * old_buckets * Self::BUCKET_WORDS..][..old_buckets * Self::BUCKET_WORDS];
            for stretch in words.chunks_exact(AT_ONCE * K) {
                // Neighbours in this order go to different buckets, and so need not wait for each other's counts.
                let mut count = 0;
                for way in 0..Self::WAYS {
                    for bucket in 0..AT_ONCE / Self::WAYS {
                        let first = stretch[bucket * Self::BUCKET_WORDS + way].load(Relaxed);
                        live[count % AT_ONCE] = first;
                        if K > 1 {
                            rests[count % AT_ONCE] = bucket * Self::BUCKET_WORDS + place::<K>(way, 1);
                        }
                        count += usize::from(first & low > self.floor);
                    }
                }
                for (&first, &rest) in live[..count].iter().zip(&rests) {
                    let permuted = top | (first & !low) >> dropped;
                    let mut bucket = larger.home(permuted);
                    while usize::from(filled[bucket & (new_buckets - 1)]) == Self::WAYS {
                        bucket = larger.next(bucket);
                    }
                    let (new, way) = (larger.bucket(bucket), &mut filled[bucket & (new_buckets - 1)]);
                    let entry =
                        permuted << larger.dropped_bits() | larger.floor | ((first & low) - self.floor);
                    new[usize::from(*way) % Self::WAYS].store(entry, Relaxed);
                    for word in 1..K {
                        new[place::<K>((*way).into(), word)]
                            .store(stretch[rest + word - 1].load(Relaxed), Relaxed);
                    }
                    *way += 1;
                }
            }
        }
    }
}
