//! A bitboard of a fixed number of words.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Enough words for 64 pieces on a 16x16.
pub(super) const MOST_WORDS: usize = 16;

/// For each bit: full words, the bits below it, then empty words. A window on a row masks any slot.
static BELOW: [[u64; 2 * MOST_WORDS]; 64] = {
    let mut rows = [[0; 2 * MOST_WORDS]; 64];
    let mut index = 0;
    while index < 64 * (MOST_WORDS + 1) {
        let (word, bit) = (index / 64, index % 64);
        rows[bit][word] = if word < MOST_WORDS { u64::MAX } else { (1 << bit) - 1 };
        index += 1;
    }
    rows
};

/// A set of slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    /// Only the widest tier lets a piece's slots cross from one word into the next. In the others each word stands
    /// alone, as a lane of a vector.
    pub(super) const CARRIES: bool = N == MOST_WORDS;

    /// The set that has this in every word.
    #[inline(always)]
    pub(crate) fn splat(word: u64) -> Self {
        Self([word; N])
    }

    /// Every slot before `slot`.
    #[inline(always)]
    pub fn below(slot: usize) -> Self {
        if N == 1 {
            return Self::splat(!(u64::MAX << (slot % 64)));
        }
        let window = &BELOW[slot % 64][MOST_WORDS - slot / 64 % MOST_WORDS..];
        let mut words = [0; N];
        words.copy_from_slice(&window[..N]);
        Self(words)
    }

    /// Whether the set holds `slot`.
    #[inline(always)]
    pub fn contains(&self, slot: usize) -> bool {
        self.0[if N == 1 { 0 } else { slot / 64 }] >> (slot % 64) & 1 != 0
    }

    /// Whether the set holds nothing.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// The number of members.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Removes the least member.
    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<usize> {
        let occupied = (0..N).fold(0_u32, |words, word| words | u32::from(self.0[word] != 0) << word);
        let word = if N == 1 { (occupied != 0).then_some(0)? } else { occupied.trailing_zeros() as usize };
        let bits = self.0.get_mut(word)?;
        let slot = word * 64 + bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        Some(slot)
    }

    /// Adds `slot` if it is `wanted`, without a branch.
    #[inline(always)]
    pub fn insert_if(&mut self, slot: usize, wanted: bool) {
        self.0[if N == 1 { 0 } else { slot / 64 }] |= u64::from(wanted) << (slot % 64);
    }

    pub(crate) fn flip(&mut self, slot: usize) {
        self.0[slot / 64] ^= 1 << (slot % 64);
    }

    /// Each slot moved one forward.
    #[inline(always)]
    pub(super) fn stepped(self) -> Self {
        let mut moved = self;
        for word in 0..N {
            let carried = if Self::CARRIES && word > 0 { self.0[word - 1] >> 63 } else { 0 };
            moved.0[word] = self.0[word] << 1 | carried;
        }
        moved
    }

    /// Each slot moved backward by `slots`, from 1 to 63.
    #[inline(always)]
    pub(super) fn stepped_back(self, slots: usize) -> Self {
        let mut moved = self;
        for word in 0..N {
            let carried = if Self::CARRIES && word + 1 < N { self.0[word + 1] << (64 - slots) } else { 0 };
            moved.0[word] = self.0[word] >> slots | carried;
        }
        moved
    }

    /// These slots, which must lie in `runs`, each with the rest of its unbroken run.
    ///
    /// ```text
    /// runs      0 1 1 1 0 1 1 0
    /// self      0 0 1 0 0 0 0 0
    /// sum       0 1 0 0 1 1 1 0    the carry clears the run from the seed on
    /// spread    0 0 1 1 0 0 0 0
    /// ```
    #[inline(always)]
    pub(super) fn spread(mut self, runs: Self) -> Self {
        debug_assert!((self & !runs).is_empty());
        let mut carry = false;
        for (seeds, runs) in self.0.iter_mut().zip(runs.0) {
            let (partial, first) = runs.overflowing_add(*seeds);
            let (sum, second) = partial.overflowing_add(carry.into());
            carry = Self::CARRIES && (first || second);
            *seeds |= !sum & runs;
        }
        self
    }

    /// As [`spread`](Self::spread), backward, and over runs of up to `longest` slots. An addition carries upward only,
    /// so this doubles the length that is covered instead (Kogge and Stone, 1973).
    #[inline(always)]
    pub(super) fn spread_back(mut self, mut runs: Self, longest: usize) -> Self {
        for covered in [1, 2, 4, 8, 16, 32] {
            // One word is spread beside those of other boards, and any more tests would keep that from vectors.
            if covered >= longest.max(4) || (N == 1 && covered > 4) {
                return self;
            }
            self = self | self.stepped_back(covered) & runs;
            runs = runs & runs.stepped_back(covered);
        }
        // Now a run has a bit only where the next 63 are in it too.
        for word in (0..N - 1).rev().filter(|_| Self::CARRIES) {
            self.0[word] |= self.0[word + 1] & runs.0[word];
        }
        self
    }

    /// The least member.
    #[inline(always)]
    pub(super) fn first(mut self) -> Option<usize> {
        self.pop_first()
    }

    /// The greatest member.
    #[inline(always)]
    pub(super) fn last(&self) -> Option<usize> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(word * 64 + self.0[word].ilog2() as usize)
    }
}

impl<const N: usize> Default for Bits<N> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; N])
    }
}

macro_rules! word_by_word {
    ($name:ident, $method:ident, $assign:tt) => {
        impl<const N: usize> $name for Bits<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..N {
                    self.0[word] $assign other.0[word];
                }
                self
            }
        }
    };
}
word_by_word!(BitAnd, bitand, &=);
word_by_word!(BitOr, bitor, |=);
word_by_word!(BitXor, bitxor, ^=);

impl<const N: usize> Not for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; N])
    }
}

/// The members of a [`Bits`], in rising order.
#[derive(Clone, Debug)]
pub struct Slots<const N: usize> {
    words: [u64; N],
    word: usize,
    rest: u64,
}

impl<const N: usize> IntoIterator for Bits<N> {
    type Item = usize;
    type IntoIter = Slots<N>;

    #[inline(always)]
    fn into_iter(self) -> Slots<N> {
        Slots { words: self.0, word: 0, rest: self.0[0] }
    }
}

impl<const N: usize> Iterator for Slots<N> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            self.word += 1;
            self.rest = *self.words.get(self.word)?;
        }
        let bit = self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(self.word * 64 + bit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set<const N: usize>(slots: impl IntoIterator<Item = usize>) -> Bits<N> {
        let mut bits = Bits::default();
        slots.into_iter().for_each(|slot| bits.flip(slot));
        bits
    }

    #[test]
    fn a_seed_spreads_to_the_end_of_its_run_and_over_a_word_only_on_the_widest_tier() {
        assert_eq!(set::<2>([2]).spread(set([1, 2, 3, 5, 6])), set([2, 3]));
        assert_eq!(set::<2>([62]).spread(set(60..70)), set([62, 63]));
        assert_eq!(set::<MOST_WORDS>([62]).spread(set(60..70)), set(62..70));
    }

    #[test]
    fn below_is_every_earlier_slot_on_each_width() {
        (0..64).for_each(|slot| assert_eq!(Bits::<1>::below(slot), set(0..slot)));
        (0..384).for_each(|slot| assert_eq!(Bits::<6>::below(slot), set(0..slot)));
    }

    #[test]
    fn a_seed_spreads_back_over_a_run_of_any_length() {
        assert_eq!(set::<1>([9]).spread_back(set(2..12), 8), set(2..10));
        assert_eq!(set::<2>([62, 66]).spread_back(set(1..70), 63), set((1..63).chain(64..67)));
        for first in 1..=300 {
            assert_eq!(set::<MOST_WORDS>([300]).spread_back(set(first..400), 301 - first), set(first..=300));
        }
    }
}
