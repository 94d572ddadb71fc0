//! Linear probing in one segment of the visited table, and the lock-free claim of a slot.
//!
//! ```text
//! first word    floor + key[0] + phase      at or below the floor: the slot is empty
//! other words   key[1..]
//! ```

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use super::interface::Phase;
use crate::engine::space::{Key, SPARE_KEY_BITS};

pub(super) const PHASE_MASK: u64 = (1 << SPARE_KEY_BITS) - 1;

pub(super) type Slot<const K: usize, A = AtomicU64> = [A; K];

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

#[inline(always)]
fn rest_matches<const K: usize>(slot: &Slot<K, impl AtomicWord>, key: &Key<K>) -> bool {
    (1..K).all(|word| slot[word].get(Relaxed) == key[word])
}

/// The slot of a key's `nth` probe. It tries its own cache line first: to go on to the next costs a miss that no
/// prefetch has covered.
#[inline(always)]
fn nth_probe<T>(slots: &[T], home: usize, nth: usize) -> &T {
    let in_line = (64 / size_of::<T>()).max(1).next_power_of_two() - 1;
    &slots[((home + (nth & !in_line)) ^ (nth & in_line)) & (slots.len() - 1)]
}

/// The slot that holds `key`, or else the empty one where it belongs, with its first word.
#[inline(always)]
pub(super) fn probe<'s, const K: usize>(
    slots: &'s [Slot<K>],
    home: usize,
    floor: u64,
    key: &Key<K>,
) -> (&'s Slot<K>, u64) {
    debug_assert!(slots.len().is_power_of_two() && key[0] & PHASE_MASK == 0 && floor & PHASE_MASK == 0);
    let (wanted, mut nth, mut slot) = (key[0] + floor, 0, &slots[home]);
    loop {
        let first = slot[0].load(Relaxed);
        // Empty or equal is one test, because which of the two it is cannot be predicted.
        let seen = select_unpredictable(first <= floor, wanted, first);
        if seen ^ wanted <= PHASE_MASK && (K == 1 || first <= floor || rest_matches(slot, key)) {
            return (slot, first);
        }
        nth += 1;
        slot = nth_probe(slots, home, nth);
    }
}

/// Adds a key with plain stores, and returns whether it is new.
#[inline(always)]
pub(super) fn put_alone<const K: usize>(
    slots: &[Slot<K>],
    home: usize,
    floor: u64,
    key: &Key<K>,
    phase: Phase,
) -> bool {
    let (slot, first) = probe(slots, home, floor, key);
    slot[0].store(select_unpredictable(first <= floor, key[0] + floor + u64::from(phase.0), first), Relaxed);
    (1..K).for_each(|word| slot[word].store(key[word], Relaxed));
    first <= floor
}

/// As [`put_alone`], beside other threads: of all that add one key, exactly one is told that it is new.
///
/// A key of several words is claimed with phase 0, and given its true first word once the rest is written.
#[inline(always)]
pub(super) fn put_shared<const K: usize, A: AtomicWord>(
    slots: &[Slot<K, A>],
    home: usize,
    floor: u64,
    key: &Key<K>,
    phase: Phase,
) -> bool {
    debug_assert!(key[0] & PHASE_MASK == 0 && (1..=3).contains(&phase.0));
    let entry = key[0] + floor + u64::from(phase.0);
    let claim = if K == 1 { entry } else { floor + PHASE_MASK + 1 };
    let (mut nth, mut slot) = (0, &slots[home]);
    loop {
        let first = slot[0].get(Acquire);
        if first <= floor {
            if slot[0].replace(first, claim) {
                if K > 1 {
                    (1..K).for_each(|word| slot[word].set(key[word], Relaxed));
                    slot[0].set(entry, Release);
                }
                return true;
            }
            A::spin();
        } else if K > 1 && first & PHASE_MASK == 0 {
            A::spin();
        } else if first ^ entry <= PHASE_MASK && rest_matches(slot, key) {
            return false;
        } else {
            nth += 1;
            slot = nth_probe(slots, home, nth);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    atomic_word!(loom::sync::atomic::AtomicU64, loom::hint::spin_loop);

    /// In every interleaving, with every reordering that the memory model allows, two threads add their keys at
    /// one home slot. Each distinct key must be new exactly once, and must end up whole in one slot.
    fn race<const K: usize>(keys: [Key<K>; 2]) {
        const FLOOR: u64 = 64;
        loom::model(move || {
            // What an earlier search left lies below the floor.
            let stale = |_| std::array::from_fn(|_| loom::sync::atomic::AtomicU64::new(9));
            let slots: Arc<[Slot<K, _>; 2]> = Arc::new(std::array::from_fn(stale));
            let threads = keys.map(|key| {
                let slots = Arc::clone(&slots);
                loom::thread::spawn(move || put_shared(&*slots, 0, FLOOR, &key, Phase::of(0)))
            });
            let new = threads.into_iter().map(|thread| thread.join().unwrap()).filter(|&new| new).count();
            assert_eq!(new, if keys[0] == keys[1] { 1 } else { 2 });
            for key in keys {
                let holds = |slot: &&Slot<K, loom::sync::atomic::AtomicU64>| {
                    slot[0].get(Relaxed) == key[0] + FLOOR + 1 && rest_matches(slot, &key)
                };
                assert_eq!(slots.iter().filter(holds).count(), 1);
            }
        });
    }

    #[test]
    fn one_word_keys_are_claimed_once() {
        race([[4], [4]]);
        race([[4], [8]]);
    }

    #[test]
    fn a_key_of_several_words_is_never_seen_half_written() {
        race([[4, 7], [4, 7]]);
        race([[4, 7], [4, 9]]);
        race([[0, 7], [4, 7]]);
    }
}
