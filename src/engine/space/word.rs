//! The narrowest tier, where a bitboard is one word. Nearly every 6x6 is on it.
//!
//! It has no tracks. A slot is a placement: one piece at one position that it can reach. So a move's slot names its
//! piece, and both directions share one word of moves. A piece's placements are consecutive bits, and *forward* is
//! toward the higher ones. Here bits run from left to right, and `c` is a piece that crosses the row:
//!
//! ```text
//! row             A A . . c .
//! placements      0 1 2 3 4       where A's first cell can be
//! heads           1 0 0 0 0
//! blocked         1 0 0 1 0       placement 3 would put A's leading cell on c
//! moves           0 1 1 0 0       the unbroken run of free placements after the head
//! ```
//!
//! No move enters a piece's first placement forward, or its last one backward. That keeps pieces apart.

use super::{Bitboards, Bits, Dependence, Placement, Slide, Space};

/// The first is of no piece, for [`Slide::default`].
pub(super) const WORD_SLOTS: usize = 64;
/// How far [`Space::spread_back`] follows a slide: at first all the room that a car has on a 6x6, and at most.
pub(super) const SHORT_SLIDE: usize = 4;
pub(super) const LONGEST_SLIDE: usize = 8;

/// A board's placements, with an array for each field, which is the quickest to index. Other tiers leave it empty.
#[derive(Clone, Debug)]
pub(super) struct WordTables {
    pub(super) heads: [u64; WORD_SLOTS],
    pub(super) blocked: [u64; WORD_SLOTS],
    pub(super) blocked_back: [u64; WORD_SLOTS],
    pub(super) behind: [u64; WORD_SLOTS],
    pub(super) key: [u64; WORD_SLOTS],
    /// Every placement of the same piece.
    pub(super) siblings: [u64; WORD_SLOTS],
    pub(super) piece: [u8; WORD_SLOTS],
    pub(super) position: [u8; WORD_SLOTS],
    /// Whether forward is left or up. It is always toward the exit.
    pub(super) is_mirrored: bool,
    pub(super) has_long_slides: bool,
    /// Every placement if a move is a slide of any length, and none if it is one step.
    pub(super) sliding: u64,
    /// The target's placements. They are the lowest, and the last of them is at the exit.
    pub(super) target: u64,
    /// Those of them from which the target's own travel costs more than 2.
    pub(super) far: u64,
    /// The placements that cross the exit lane. The nearer the exit a piece is, the lower are its bits.
    pub(super) crossing: u64,
    /// The last placement of each piece.
    pub(super) lasts: u64,
}

impl WordTables {
    pub(super) const EMPTY: Self = Self {
        heads: [0; WORD_SLOTS],
        blocked: [0; WORD_SLOTS],
        blocked_back: [0; WORD_SLOTS],
        behind: [0; WORD_SLOTS],
        key: [0; WORD_SLOTS],
        siblings: [0; WORD_SLOTS],
        piece: [0; WORD_SLOTS],
        position: [0; WORD_SLOTS],
        is_mirrored: false,
        has_long_slides: false,
        sliding: 0,
        target: 0,
        far: 0,
        crossing: 0,
        lasts: 0,
    };

    #[inline(always)]
    pub(super) fn placement<const N: usize, const K: usize>(&self, slot: usize) -> Placement<N, K> {
        let slot = slot % WORD_SLOTS;
        let (heads, blocked) = (Bits::of_word(self.heads[slot]), Bits::of_word(self.blocked[slot]));
        Placement {
            board: Bitboards { heads, blocked, blocked_back: self.blocked_back[slot] },
            behind: Bits::of_word(self.behind[slot]),
            key: [self.key[slot]; K],
            slot: slot as u16,
            piece: self.piece[slot],
            position: self.position[slot],
        }
    }

    /// The last placement of each piece that has one of these. Adding all of a piece's other placements carries
    /// into its last one, unless it has none of them.
    #[inline(always)]
    fn lasts_of(&self, placements: u64) -> u64 {
        ((placements & !self.lasts).wrapping_add(!self.lasts) | placements) & self.lasts
    }
}

impl<const N: usize, const K: usize> Space<N, K> {
    /// The forward moves and the backward ones.
    #[inline(always)]
    pub(super) fn word_moves(&self, board: &Bitboards<N>) -> (u64, u64) {
        let (heads, free, free_back) = (board.heads.0[0], !board.blocked.0[0], !board.blocked_back);
        let (steps, steps_back) = (heads << 1 & free, heads >> 1 & free_back);
        let sliding = self.word.sliding;
        (
            steps | (free & sliding & !free.wrapping_add(steps)),
            self.spread_back(steps_back, free_back & sliding),
        )
    }

    /// See [`slide`](Self::slide).
    #[inline(always)]
    pub(super) fn word_slide(&self, board: &Bitboards<N>, slot: usize) -> Slide {
        let from = (board.heads.0[0] & self.word.siblings[slot % WORD_SLOTS]).trailing_zeros();
        Slide { from: from as u16, to: slot as u16 }
    }

    /// See [`dependence`](Self::dependence).
    #[inline(always)]
    pub(super) fn word_dependence(&self, board: &Bitboards<N>, slide: Slide) -> Dependence<N> {
        let ((from, _), (forward, back)) = (self.ends(slide), self.word_moves(board));
        let Dependence { dependent: passed, redundant } = self.word_interference(slide);
        let ahead = spread((passed.0[0] | from.board.blocked.0[0]) & forward, forward);
        let behind = self.spread_back((passed.0[0] | from.board.blocked_back) & back, back);
        let own = self.word.siblings[usize::from(slide.to) % WORD_SLOTS];
        Dependence { dependent: Bits::of_word(ahead | behind | own), redundant }
    }

    /// See [`interference`](Self::interference). Two moves that are legal before and after each other commute, unless
    /// one ends on a cell that the other passes over.
    #[inline(always)]
    pub(super) fn word_interference(&self, slide: Slide) -> Dependence<N> {
        let (from, to) = self.ends(slide);
        let redundant =
            self.word.siblings[usize::from(to.slot)] & (from.board.heads.0[0] | self.word.sliding);
        Dependence { dependent: from.behind ^ to.behind, redundant: Bits::of_word(redundant) }
    }

    /// Not 0 if the lane is clear, or has one blocker that one of the `legal` moves takes out of it. Each condition is a
    /// word that has bits above the target's only if it holds, so that a loop over boards can use vector instructions.
    #[inline(always)]
    pub(super) fn word_nearness(&self, board: &Bitboards<N>, legal: u64) -> u64 {
        let (word, heads) = (&self.word, board.heads.0[0]);
        // Subtracting 1 borrows through the high bits only from a word that is 0.
        let if_none = |placements: u64| placements.wrapping_sub(1);
        let blockers = word.target & board.blocked.0[0] & !(heads ^ heads.wrapping_sub(1));
        // A lone blocker is the crossing piece that is nearest the exit.
        let crossers = heads & word.crossing;
        let leaving =
            word.lasts_of(crossers & crossers.wrapping_neg()) & word.lasts_of(legal & !word.crossing);
        // `x & (x - 1)` drops the lowest bit, and so is 0 if there is one blocker at most.
        let clears = if_none(blockers) | (if_none(blockers & blockers.wrapping_sub(1)) & leaving);
        clears & if_none(heads & word.far) & !word.target & !1
    }

    /// As [`Bits::spread`], toward the lower bits. An addition carries upward only, so this doubles the length instead.
    #[inline(always)]
    fn spread_back(&self, seeds: u64, runs: u64) -> u64 {
        let (two, pairs) = (seeds | (seeds >> 1 & runs), runs & runs >> 1);
        let four = two | (two >> 2 & pairs);
        if self.word.has_long_slides { four | (four >> 4 & pairs & pairs >> 2) } else { four }
    }
}

#[inline(always)]
fn spread(seeds: u64, runs: u64) -> u64 {
    Bits([seeds]).spread(Bits([runs])).0[0]
}
