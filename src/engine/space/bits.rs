//! A bitboard of a fixed number of words.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Enough words for four slots in each of 256 cells.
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
    /// Only the widest tier lets a track cross from one word into the next. In the others each word stands
    /// alone, which lets the compiler use vector instructions.
    pub(super) const CARRIES: bool = N == MOST_WORDS;

    /// The set that has this first word, and nothing else.
    #[inline(always)]
    pub(super) fn of_word(word: u64) -> Self {
        let mut words = [0; N];
        words[0] = word;
        Self(words)
    }

    /// Every slot before `slot`.
    #[inline(always)]
    pub fn below(slot: usize) -> Self {
        if N == 1 {
            return Self::of_word(!(u64::MAX << (slot % 64)));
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

    /// Each slot moved one further along its track.
    #[inline(always)]
    pub(super) fn stepped(mut self) -> Self {
        let mut carry = 0;
        for word in &mut self.0 {
            (*word, carry) = (*word << 1 | carry, if Self::CARRIES { *word >> 63 } else { 0 });
        }
        self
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

    /// The last member before `slot` in its track, and how many members there are up to that one.
    #[inline(always)]
    pub(super) fn last_below(&self, slot: usize, members_before: &[u8; N]) -> (usize, u8) {
        if Self::CARRIES {
            let earlier = (*self & Self::below(slot)).0;
            let word = earlier.iter().rposition(|&word| word != 0).unwrap_or(0);
            let count: u32 = earlier.iter().map(|word| word.count_ones()).sum();
            return (word * 64 + earlier[word].ilog2() as usize, count as u8);
        }
        let word = slot / 64;
        let earlier = self.0[word] & ((1 << (slot % 64)) - 1);
        (
            word * 64 + (earlier.leading_zeros() ^ 63) as usize,
            members_before[word] + earlier.count_ones() as u8,
        )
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
    fn the_last_member_below_a_slot_comes_with_its_number() {
        assert_eq!(set::<2>([3, 9, 70, 80]).last_below(75, &[0, 2]), (70, 3));
        assert_eq!(set::<MOST_WORDS>([3, 9, 80]).last_below(75, &[0; MOST_WORDS]), (9, 2));
    }
}
