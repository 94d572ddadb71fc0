//! Part of a layer, with each field of its states in an array of its own, and the passes over it.
//!
//! Each pass is a short loop with no branch that depends on a state. The processor overlaps the turns of such a
//! loop, which it does badly when the same work is done in one long one.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::space::{BITS, WordSpace, WordState};
use super::table::WordNode;
use crate::engine::cpu::accelerated_on;

/// As many states as a byte can number, so that an index needs no check.
pub(super) const BLOCK: usize = 256;

/// For each move to be tried from a block, the index of the state that it starts from.
pub(super) type Parents = [u8; (BLOCK + 1) * BITS];

#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct WordBlock {
    key: [u64; BLOCK],
    open_forward: [u64; BLOCK],
    open_backward: [u64; BLOCK],
    legal: [u64; BLOCK],
    /// The moves that are not asleep, which may be illegal until the block is [opened](Self::open).
    awake: [u64; BLOCK],
}

impl Default for WordBlock {
    fn default() -> Self {
        let empty = [0; BLOCK];
        Self { key: empty, open_forward: empty, open_backward: empty, legal: empty, awake: empty }
    }
}

impl WordBlock {
    #[inline(always)]
    pub(super) fn state(&self, index: usize) -> WordState {
        WordState {
            key: self.key[index],
            open_forward: self.open_forward[index],
            open_backward: self.open_backward[index],
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, state: WordState, asleep: u64) {
        (self.key[index], self.awake[index]) = (state.key, !asleep);
        (self.open_forward[index], self.open_backward[index]) = (state.open_forward, state.open_backward);
    }

    /// Finds the moves of the first `count` states, and returns whether any of them may be near the exit.
    pub(super) fn open(&mut self, board: &WordSpace, count: usize) -> bool {
        accelerated_on(
            board,
            #[inline(always)]
            move |board| {
                let mut nearness = 0;
                for index in 0..count.min(BLOCK) {
                    let state = self.state(index);
                    let legal = board.legal(&state);
                    self.legal[index] = legal;
                    self.awake[index] &= legal;
                    nearness |= board.nearness(&state, legal);
                }
                nearness != 0
            },
        )
    }

    /// Those of the first `count` states that may be near the exit.
    pub(super) fn near_exit(&self, board: &WordSpace, count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(|&index| board.nearness(&self.state(index), self.legal[index]) != 0)
    }

    /// Lists the moves of the first `count` states, and returns how many they are.
    pub(super) fn list_moves(&self, count: usize, parents: &mut Parents) -> usize {
        /// One store lists this many, and a state seldom has more awake.
        const FEW: usize = 16;
        accelerated_on(
            self,
            #[inline(always)]
            move |block| {
                let mut listed = 0;
                for (index, awake) in block.awake[..count].iter().enumerate() {
                    let (moves, rest) =
                        (awake.count_ones() as usize, &mut parents[listed % (BLOCK * BITS)..]);
                    rest[..FEW].fill(index as u8);
                    if moves > FEW {
                        rest[..BITS].fill(index as u8);
                    }
                    listed += moves;
                }
                listed
            },
        )
    }

    /// Makes an entry for each listed move. The block's first state is entry number `first`.
    pub(super) fn expand(
        &self,
        board: &WordSpace,
        first: u32,
        parents: &[u8],
        successors: &mut [WordNode],
        home: impl Fn(u64) -> u32,
    ) {
        accelerated_on(
            board,
            #[inline(always)]
            move |board| {
                let mut untried = 0_u64;
                for (&parent, successor) in parents.iter().zip(successors) {
                    untried = select_unpredictable(untried == 0, self.awake[usize::from(parent)], untried);
                    let to = untried.trailing_zeros() as usize % BITS;
                    let key = board.key_after(self.key[usize::from(parent)], to);
                    *successor = WordNode::new(key, home(key), first + u32::from(parent), to);
                    untried &= untried.wrapping_sub(1);
                }
            },
        );
    }

    /// Fills these places with the states of `entries`, whose parents are in a block that starts at entry `first`.
    pub(super) fn fill(
        &mut self,
        board: &WordSpace,
        places: Range<usize>,
        entries: &[WordNode],
        parents: &Self,
        first: u32,
    ) {
        accelerated_on(
            board,
            #[inline(always)]
            move |board| {
                for (index, entry) in (places.start..places.end.min(BLOCK)).zip(entries) {
                    let (parent, to) = ((entry.parent() - first) as usize % BLOCK, entry.placement());
                    let before = parents.state(parent);
                    // Whatever was asleep, or was tried before this move.
                    let asleep = parents.legal[parent] ^ (parents.awake[parent] & u64::MAX << to);
                    let asleep = board.asleep_after(asleep, before.key, to, entry.key);
                    self.set(index, board.after(&before, to, entry.key), asleep);
                }
            },
        );
    }
}
