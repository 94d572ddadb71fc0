//! One bucket of the visited table, and the lock-free claim of a slot in it.
//!
//! A bucket fills from the front, and its slots never empty. With keys of one or two words it is one cache line.
//!
//! ```text
//! | the first word of each slot | the other words of slot 0 | of slot 1 | ...
//! ```

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use crate::engine::space::Key;
use crate::engine::store::interface::Stamp;

/// The slots of a bucket.
#[inline]
pub(super) const fn ways(key_words: usize) -> usize {
    if key_words == 2 { 4 } else { 8 }
}

/// An atomic word: the standard one, or in tests the model checker's.
pub(super) trait AtomicWord {
    fn get(&self, order: Ordering) -> u64;
    fn set(&self, value: u64, order: Ordering);
    /// Compare and swap.
    fn replace(&self, old: u64, new: u64) -> bool;
    fn spin();
}

macro_rules! atomic_word {
    ($atomic:ty, $spin:path) => {
        impl AtomicWord for $atomic {
            #[inline(always)]
            fn get(&self, order: Ordering) -> u64 {
                self.load(order)
            }

            #[inline(always)]
            fn set(&self, value: u64, order: Ordering) {
                self.store(value, order);
            }

            #[inline(always)]
            fn replace(&self, old: u64, new: u64) -> bool {
                self.compare_exchange(old, new, Relaxed, Relaxed).is_ok()
            }

            #[inline(always)]
            fn spin() {
                $spin();
            }
        }
    };
}
atomic_word!(AtomicU64, std::hint::spin_loop);

/// What came of adding a key to a bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Put {
    Settled {
        is_new: bool,
    },
    /// This later slice of the same layer had it.
    TakenFrom(u16),
    /// The bucket is full of other keys.
    Overflow,
}

/// A key at a bucket.
#[derive(Clone, Copy)]
pub(super) struct Probe<'p, const K: usize, A = AtomicU64> {
    pub(super) bucket: &'p [A],
    /// The key as it is stored. The `low` bits of its first word are 0.
    pub(super) wanted: Key<K>,
    /// The bits of a first word that hold the floor and the [`Stamp`]. A slot is empty unless they are above the floor.
    pub(super) low: u64,
    pub(super) floor: u64,
    /// A bit for each slot that was empty, or had the wanted first word. The others hold other keys for good.
    pub(super) ways: u32,
}

impl<const K: usize, A: AtomicWord> Probe<'_, K, A> {
    /// The slot that holds the key, or else the empty one where it belongs, with its first word.
    #[inline(always)]
    fn find(&self) -> Option<(usize, u64)> {
        let mut untried = self.ways;
        while untried != 0 {
            let way = untried.trailing_zeros() as usize % ways(K);
            let first = self.bucket[way].get(Relaxed);
            if K == 1 || self.is_empty(first) | self.has_rest(way) {
                return Some((way, first));
            }
            untried &= untried - 1;
        }
        None
    }

    /// The key's stamp, if it has one. The outer `None` says to try the next bucket.
    #[inline(always)]
    pub(super) fn look_up(&self) -> Option<Option<Stamp>> {
        self.find().map(|(_, first)| (!self.is_empty(first)).then(|| self.stamp(first)))
    }

    /// Adds the key with plain stores. Whether it is new cannot be predicted, so no branch depends on that.
    #[inline(always)]
    pub(super) fn put_alone(&self, stamp: Stamp) -> Put {
        let Some((way, first)) = self.find() else { return Put::Overflow };
        let is_new = self.is_empty(first);
        self.bucket[way].set(select_unpredictable(is_new, self.stamped(stamp), first), Relaxed);
        self.write_rest(way);
        Put::Settled { is_new }
    }

    /// As [`put_alone`](Self::put_alone), beside other threads. Of all that add one key, exactly one is told that it is
    /// new, and the earliest slice ends up with it.
    ///
    /// A key of several words is claimed with phase 0, and given its true stamp once the rest is written.
    #[inline(always)]
    pub(super) fn put_shared(&self, stamp: Stamp) -> Put {
        const WRITING: Stamp = Stamp(4);
        let mut untried = self.ways;
        while untried != 0 {
            let way = untried.trailing_zeros() as usize % ways(K);
            let (slot, entry) = (&self.bucket[way], self.stamped(stamp));
            let first = slot.get(Acquire);
            let (is_equal, held) = (first & !self.low == self.wanted[0], self.stamp(first));
            if self.is_empty(first) {
                if slot.replace(first, if K == 1 { entry } else { self.stamped(WRITING) }) {
                    if K > 1 {
                        self.write_rest(way);
                        slot.set(entry, Release);
                    }
                    return Put::Settled { is_new: true };
                }
            } else if K > 1 && is_equal && held == WRITING {
                // Another thread is about to finish.
            } else if !(is_equal && self.has_rest(way)) {
                untried &= untried - 1;
                continue;
            } else if !stamp.precedes(held) {
                return Put::Settled { is_new: false };
            } else if slot.replace(first, entry) {
                return Put::TakenFrom(held.slice());
            }
            A::spin();
        }
        Put::Overflow
    }

    #[inline(always)]
    fn is_empty(&self, first: u64) -> bool {
        first & self.low <= self.floor
    }

    #[inline(always)]
    fn stamp(&self, first: u64) -> Stamp {
        Stamp((first & self.low) as u16 % (1 << Stamp::BITS))
    }

    #[inline(always)]
    fn stamped(&self, stamp: Stamp) -> u64 {
        self.wanted[0] | self.floor | u64::from(stamp.0)
    }

    #[inline(always)]
    fn has_rest(&self, way: usize) -> bool {
        (1..K).fold(0, |all, word| all | self.bucket[place::<K>(way, word)].get(Relaxed) ^ self.wanted[word])
            == 0
    }

    #[inline(always)]
    fn write_rest(&self, way: usize) {
        (1..K).for_each(|word| self.bucket[place::<K>(way, word)].set(self.wanted[word], Relaxed));
    }
}

/// Where in its bucket a slot has a `word` other than the first.
#[inline(always)]
pub(super) fn place<const K: usize>(way: usize, word: usize) -> usize {
    ways(K) + way * (K - 1) + word - 1
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use loom::sync::atomic::AtomicU64;

    use super::*;

    atomic_word!(AtomicU64, loom::hint::spin_loop);

    const FLOOR: u64 = 1 << Stamp::BITS;
    const ONE: u64 = 1 << 20;

    fn probe<const K: usize>(bucket: &[AtomicU64], wanted: Key<K>) -> Probe<'_, K, AtomicU64> {
        Probe { bucket, wanted, low: ONE - 1, floor: FLOOR, ways: 0b111 }
    }

    /// In every interleaving, with every reordering that the memory model allows, thread i adds key i for slice i.
    /// Each distinct key must be new exactly once, and end up whole in one slot with its earliest slice. That slice
    /// must keep it, and every other slice that kept it must be named as a loser.
    fn race<const K: usize, const THREADS: usize>(keys: [Key<K>; THREADS]) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = (THREADS > 2).then_some(3);
        model.check(move || {
            // What an earlier search left lies below the floor, and may be the same key.
            let bucket = Arc::new(Vec::from_iter((0..ways(K) * K).map(|_| AtomicU64::new(ONE | 9))));
            let threads: [_; THREADS] = std::array::from_fn(|slice| {
                let bucket = Arc::clone(&bucket);
                loom::thread::spawn(move || {
                    probe(&bucket, keys[slice]).put_shared(Stamp::new(0, slice as u16))
                })
            });
            let puts = threads.map(|thread| thread.join().unwrap());
            for key in keys {
                let rivals = Vec::from_iter((0..THREADS).filter(|&slice| keys[slice] == key));
                let count = |put| rivals.iter().filter(|&&slice| puts[slice] == put).count();
                assert_eq!(count(Put::Settled { is_new: true }), 1);
                for &slice in &rivals {
                    let has_kept = puts[slice] != Put::Settled { is_new: false };
                    let losses = count(Put::TakenFrom(slice as u16));
                    assert_eq!(usize::from(has_kept) - losses, usize::from(slice == rivals[0]));
                }
                let probe = probe(&bucket, key);
                let entry = probe.stamped(Stamp::new(0, rivals[0] as u16));
                assert_eq!(
                    (0..3).filter(|&way| bucket[way].get(Relaxed) == entry && probe.has_rest(way)).count(),
                    1
                );
            }
        });
    }

    #[test]
    fn a_key_is_new_once_and_goes_to_the_earliest_slice() {
        race([[ONE], [ONE]]);
        race([[ONE], [2 * ONE]]);
        race([[ONE], [ONE], [ONE]]);
        race([[ONE], [2 * ONE], [ONE]]);
    }

    #[test]
    fn a_key_of_several_words_is_never_seen_half_written() {
        race([[ONE, 7], [ONE, 7]]);
        race([[ONE, 7], [ONE, 9]]);
        race([[0, 7], [ONE, 7]]);
    }

    #[test]
    fn a_state_of_an_earlier_layer_is_not_taken_over() {
        loom::model(|| {
            let bucket = Vec::from_iter((0..8).map(|_| AtomicU64::new(0)));
            let put = |depth, slice| probe(&bucket, [ONE]).put_shared(Stamp::new(depth, slice));
            let [new, old] = [true, false].map(|is_new| Put::Settled { is_new });
            assert_eq!([put(4, 9), put(5, 0), put(6, 0), put(4, 3)], [new, old, old, Put::TakenFrom(9)]);
        });
    }
}
