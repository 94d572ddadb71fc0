//! The legal moves of a board, and which of them commute.

use super::{Bitboards, Bits, Slide, Space};

/// How one move bears on the moves that are legal after it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dependence<const N: usize> {
    /// The moves that do not commute with it.
    pub dependent: Bits<N>,
    /// The moves that only redo or undo it, and so are on no shortest path.
    pub redundant: Bits<N>,
}

impl<const N: usize, const K: usize> Space<N, K> {
    /// One slot for each legal move: that of the placement which it takes.
    #[inline(always)]
    pub fn moves(&self, board: &Bitboards<N>) -> Bits<N> {
        let (forward, back) = self.moves_each_way(board);
        forward | back
    }

    /// The [moves](Self::moves) forward, and those backward.
    #[inline(always)]
    pub(crate) fn moves_each_way(&self, board: &Bitboards<N>) -> (Bits<N>, Bits<N>) {
        let (free, free_back, sliding) = (!board.blocked, !board.blocked_back, Bits::splat(self.sliding));
        let (steps, steps_back) = (board.heads.stepped() & free, board.heads.stepped_back(1) & free_back);
        let forward = steps | steps.spread(free) & sliding;
        (forward, steps_back.spread_back(free_back & sliding, self.longest_slide))
    }

    /// Has the pruning rules skip these moves. [`moves`](Self::moves) and [`slides`](Self::slides) still give them.
    pub(crate) fn bar(&mut self, moves: Bits<N>) {
        self.barred = self.barred | moves;
    }

    /// Those of some moves that do not go to an [irrelevant](Self::bar_irrelevant) position.
    #[inline(always)]
    pub fn unbarred(&self, moves: Bits<N>) -> Bits<N> {
        moves & !self.barred
    }

    /// The move of a slot that [`moves`](Self::moves) gave.
    #[inline(always)]
    pub fn slide(&self, board: &Bitboards<N>, slot: usize) -> Slide {
        debug_assert!(self.moves(board).contains(slot), "the move is legal");
        if self.is_folded() {
            return self.folded_slide(board, slot);
        }
        let (own, word) = (&self.placements[slot].own, slot / 64 % N);
        let head = board.heads.0[word] & own.0[word];
        let from = if Bits::<N>::CARRIES && head == 0 {
            (board.heads & *own).first().unwrap_or(0)
        } else {
            64 * word + head.trailing_zeros() as usize
        };
        Slide { from: from as u16, to: slot as u16 }
    }

    /// The piece that moves has the nearest head before the slot if it can come there forward, or else the next head.
    #[inline(never)]
    fn folded_slide(&self, board: &Bitboards<N>, slot: usize) -> Slide {
        let before = board.heads & Bits::below(slot);
        let slide =
            |nth, head| Slide { from: self.unfolded(nth, head) as u16, to: self.unfolded(nth, slot) as u16 };
        let arrives = |slide: &Slide| {
            let (from, to) =
                (&self.placements[usize::from(slide.from)], self.placements.get(usize::from(slide.to)));
            to.is_some_and(|to| to.piece == from.piece && usize::from(to.slots[0]) == slot)
        };
        let forward = before.last().map(|head| slide(before.count() - 1, head)).filter(arrives);
        forward.unwrap_or_else(|| slide(before.count(), (board.heads ^ before).first().unwrap_or(0)))
    }

    /// Every legal move, in the order of their slots.
    #[inline(always)]
    pub fn slides(&self, board: Bitboards<N>) -> impl Iterator<Item = Slide> {
        self.moves(&board).into_iter().map(move |slot| self.slide(&board, slot))
    }

    /// The slot of a move. Moves that commute keep their slots, so slots give moves a fixed order.
    #[inline(always)]
    pub fn slot(&self, slide: Slide) -> usize {
        let folded = || self.ends(slide).1.slots[usize::from(slide.to < slide.from)];
        usize::from(if self.is_folded() { folded() } else { slide.to })
    }

    /// The slots of a piece's moves, on a board with no folded line.
    pub(crate) fn slots_of_piece(&self, piece: usize) -> Bits<N> {
        self.placement(piece, self.reach.start[piece]).own
    }

    /// The slots of the moves that take the placement which `slide` takes.
    #[inline(always)]
    pub(crate) fn slots_of_destination(&self, slide: Slide) -> Bits<N> {
        self.ends(slide).1.board.heads
    }

    /// Which of the legal moves of a board depend on `slide`, a move that leads to that board.
    ///
    /// ```text
    /// before      after       C could not go down before. It can now, through a cell that A has vacated, so that
    /// . C . .     . C . .     move depends on A's. So do A's own next moves. D's moves commute with it.
    /// A A . .     . . A A
    /// . . D D     . . D D
    /// ```
    #[inline(always)]
    pub fn dependence(&self, board: &Bitboards<N>, slide: Slide) -> Dependence<N> {
        let ((from, to), (forward, back)) = (self.ends(slide), self.moves_each_way(board));
        let onward = |ahead: Bits<N>, behind: Bits<N>| {
            (ahead & forward).spread(forward) | (behind & back).spread_back(back, self.longest_slide)
        };
        let (passed, heads) = (from.behind ^ to.behind, to.board.heads);
        let own = if self.is_folded() { onward(heads.stepped(), heads.stepped_back(1)) } else { to.own };
        Dependence {
            dependent: onward(passed | from.board.blocked, passed | from.board.blocked_back) | own,
            redundant: own & (from.board.heads | Bits::splat(self.sliding)),
        }
    }

    /// As [`dependence`](Self::dependence), but true only of the moves that were legal before `slide` too. Two such
    /// moves commute, unless one ends on a cell that the other passes over.
    #[inline(always)]
    pub fn interference(&self, board: &Bitboards<N>, slide: Slide) -> Dependence<N> {
        if self.is_folded() {
            return self.dependence(board, slide);
        }
        let (from, to) = self.ends(slide);
        let redundant = to.own & (from.board.heads | Bits::splat(self.sliding));
        Dependence { dependent: from.behind ^ to.behind, redundant }
    }
}
