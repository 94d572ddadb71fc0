//! Counters that any thread can change, and that cost the thread which made them no locked instruction.
//!
//! A 6x6 is solved in some twenty layers and as many microseconds, so a dozen locked instructions for each layer would
//! take a tenth of its time. Most searches never leave one thread. That thread has a word of its own, which it changes
//! by a plain load and store, and all the others share a second.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Debug)]
struct SplitWord {
    maker: usize,
    own: AtomicI64,
    shared: AtomicI64,
}

impl Default for SplitWord {
    fn default() -> Self {
        Self { maker: this_thread(), own: AtomicI64::new(0), shared: AtomicI64::new(0) }
    }
}

/// It differs between any two living threads, and is quicker to get than a `ThreadId`.
#[inline]
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

/// A sum, from 0.
#[derive(Debug, Default)]
pub(super) struct SplitSum(SplitWord);

impl SplitSum {
    #[inline]
    pub(super) fn add(&self, amount: u64) {
        let (Self(word), amount) = (self, amount.cast_signed());
        if word.maker == this_thread() {
            word.own.store(word.own.load(Relaxed).wrapping_add(amount), Relaxed);
        } else {
            word.shared.fetch_add(amount, Relaxed);
        }
    }

    /// Takes away `amount`, or all that there is, and gives the sum from before.
    pub(super) fn subtract(&self, amount: u64) -> u64 {
        let before = self.get();
        self.add(amount.min(before).wrapping_neg());
        before
    }

    /// The two words are not read at one instant, so their sum may seem to be below 0.
    #[inline]
    pub(super) fn get(&self) -> u64 {
        self.0.own.load(Relaxed).wrapping_add(self.0.shared.load(Relaxed)).max(0).cast_unsigned()
    }
}

/// The greatest value so far, from 0.
#[derive(Debug, Default)]
pub(super) struct SplitMaximum(SplitWord);

impl SplitMaximum {
    #[inline]
    pub(super) fn raise(&self, value: u32) {
        let (Self(word), value) = (self, i64::from(value));
        if word.maker == this_thread() {
            word.own.store(word.own.load(Relaxed).max(value), Relaxed);
        } else {
            word.shared.fetch_max(value, Relaxed);
        }
    }

    pub(super) fn get(&self) -> u32 {
        self.0.own.load(Relaxed).max(self.0.shared.load(Relaxed)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_lost_between_the_maker_and_other_threads() {
        let (sum, most) = (SplitSum::default(), SplitMaximum::default());
        let work = |top: u32| {
            for value in (1..=top).rev() {
                sum.add(1);
                most.raise(value);
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| work(300_000));
            scope.spawn(|| work(200_000));
            work(100_000);
        });
        assert_eq!((sum.get(), most.get()), (600_000, 300_000));
        most.raise(300_001);
        assert_eq!((sum.subtract(500_000), sum.get(), most.get()), (600_000, 100_000, 300_001));
    }

    #[test]
    fn a_sum_stops_at_zero() {
        let sum = SplitSum::default();
        sum.add(3);
        sum.subtract(10);
        sum.add(2);
        assert_eq!(sum.get(), 2);
    }
}
