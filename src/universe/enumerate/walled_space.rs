//! A state space with every wall set at once.

use super::wall_sets::{WallSets, stretch_index};
use crate::engine::space::{Bits, Slide, Space, State};
use crate::puzzle::{MAX_PIECES, Puzzle};

/// The moves of a set of pieces, and the wall sets that allow each.
pub(super) struct WalledSpace<'s, const N: usize, const K: usize, const L: usize> {
    pub(super) space: &'s Space<N, K>,
    pub(super) wall_sets: &'s WallSets<L>,
    /// The stretch that each piece covers at position 0.
    stretches: [u16; MAX_PIECES],
}

impl<'s, const N: usize, const K: usize, const L: usize> WalledSpace<'s, N, K, L> {
    pub(super) fn new(pieces: &Puzzle, space: &'s Space<N, K>, wall_sets: &'s WallSets<L>) -> Self {
        let mut stretches = [0; MAX_PIECES];
        for (stretch, piece) in stretches.iter_mut().zip(pieces.pieces()) {
            *stretch = stretch_index(piece.axis, piece.line(), 0, piece.length - 1) as u16;
        }
        Self { space, wall_sets, stretches }
    }

    /// The wall sets that are not in the way of a move.
    #[inline(always)]
    pub(super) fn allowing(&self, slide: Slide) -> &Bits<L> {
        let ((piece, to), (_, from)) =
            (self.space.destination(slide), self.space.destination(self.space.undo(slide)));
        self.clear_of(piece, from.min(to), from.max(to))
    }

    #[inline(always)]
    fn clear_of(&self, piece: usize, first: u8, last: u8) -> &Bits<L> {
        self.wall_sets
            .clear_of(usize::from(self.stretches[piece]) + 8 * usize::from(first) + usize::from(last))
    }

    /// The wall sets that have no wall under a piece.
    #[inline(always)]
    pub(super) fn beside(&self, state: &State<N, K>) -> Bits<L> {
        let positions = self.space.positions(&state.board);
        let mut sets = !Bits::default();
        for (piece, &position) in positions[..self.space.pieces()].iter().enumerate() {
            sets = sets & *self.clear_of(piece, position, position);
        }
        sets
    }
}
