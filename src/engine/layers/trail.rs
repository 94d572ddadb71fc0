//! The last moves of a path, and the moves that they rule out.

use std::hint::select_unpredictable;

use crate::engine::space::{Bitboards, Bits, Slide, Space};

/// The most moves that a [`Trail`] holds. Longer trails prune a little more, and cost as much as they save.
pub const TRAIL_LENGTH: usize = 2;

/// Moves that are each known to end a shortest path to a state: the last one, and one that commutes with it.
///
/// A move that commutes with one of them and sorts before it is skipped: the successor can be reached with that
/// one last instead. Of all the moves into a state from the layer above, the one that sorts last is never
/// skipped, whichever paths were remembered. So the rule holds in any order of expansion, on any threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail([Slide; TRAIL_LENGTH]);

/// A [`Trail`], with the moves that do not commute with each of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrailMasks<const N: usize> {
    trail: Trail,
    dependent: [Bits<N>; TRAIL_LENGTH],
}

impl Trail {
    /// The trail of this one move.
    #[inline]
    pub(super) fn of(last: Slide) -> Self {
        Self([last, Slide::default()])
    }

    /// The trail as one word of four small numbers, to store or to send to another worker.
    #[inline(always)]
    pub fn to_word(self) -> u64 {
        let Self([last, earlier]) = self;
        u64::from(last.to_bits()) | u64::from(earlier.to_bits()) << 32
    }

    /// The trail that gave this word.
    #[inline(always)]
    pub fn from_word(word: u64) -> Self {
        Self([Slide::from_bits(word as u32), Slide::from_bits((word >> 32) as u32)])
    }

    /// The legal moves that are not barred, and that the first `length` moves of the trail do not rule out.
    #[inline(always)]
    pub fn filter<const N: usize, const K: usize>(
        self,
        space: &Space<N, K>,
        board: &Bitboards<N>,
        length: usize,
    ) -> (Bits<N>, TrailMasks<N>) {
        let (mut kept, mut inherited) =
            (space.unbarred(space.moves(board)), TrailMasks { trail: self, ..Default::default() });
        for index in 0..TRAIL_LENGTH {
            if index < length {
                let dependence = space.dependence(board, self.0[index]);
                kept = kept
                    & (dependence.dependent | !Bits::below(space.slot(self.0[index])))
                    & !dependence.redundant;
                inherited.dependent[index] = dependence.dependent;
            }
        }
        (kept, inherited)
    }
}

impl<const N: usize> TrailMasks<N> {
    /// The trail after `slide`: itself, and the latest earlier move that commutes with it.
    #[inline(always)]
    pub fn after<const K: usize>(&self, space: &Space<N, K>, slide: Slide) -> Trail {
        let (slot, Trail([last, earlier])) = (space.slot(slide), self.trail);
        let fallback = select_unpredictable(self.dependent[1].contains(slot), Slide::default(), earlier);
        Trail([slide, select_unpredictable(self.dependent[0].contains(slot), fallback, last)])
    }
}
