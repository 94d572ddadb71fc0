//! A key of any width, for the tables that strategies hold themselves.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::IndexMut;

use super::interface::hash;

/// A state's exact rank, in a fixed number of words. The lowest bit of the first is always 0.
pub trait PackedKey: Copy + Debug + Ord + Hash + Send + Sync + IndexMut<usize, Output = u64> {
    /// The number of words.
    const WORDS: usize;

    /// The key that has these words.
    fn from_fn(word: impl FnMut(usize) -> u64) -> Self;

    /// A hash whose high bits are evenly spread.
    fn mixed(&self) -> u64;
}

impl<const K: usize> PackedKey for [u64; K] {
    const WORDS: usize = K;

    #[inline(always)]
    fn from_fn(word: impl FnMut(usize) -> u64) -> Self {
        std::array::from_fn(word)
    }

    #[inline(always)]
    fn mixed(&self) -> u64 {
        hash(self)
    }
}
