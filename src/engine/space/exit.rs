//! The lane between the target and the exit: goal tests, and the last moves of a solution.
//!
//! All of it holds only where the target [can reach the exit](super::Reach::allows_exit).

use std::hint::select_unpredictable;

use super::numbering::Mover;
use super::{Bitboards, Bits, Slide, Space};
use crate::puzzle::Metric;

#[derive(Clone, Debug)]
pub(super) struct ExitLane<const N: usize> {
    /// The target's placements. They are the lowest, and the last of them is at the exit.
    target: Bits<N>,
    last_slot: usize,
    /// The placements that cross the lane. The nearer the exit a piece is, the lower are its slots.
    crossing: Bits<N>,
    /// Of the first word: the target's placements from which its own travel costs more than 2, and the last
    /// placement of each piece.
    far: u64,
    lasts: u64,
}

impl<const N: usize> ExitLane<N> {
    /// From the pieces that have slots, and the placements `covering` each cell.
    pub(super) fn new(movers: &[Mover], covering: impl Fn(usize) -> Bits<N>, metric: Metric) -> Self {
        let (own, mut across, mut lasts) = (&movers[0], Bits::default(), 0);
        for mover in movers {
            across = if mover.lies_across(own) { across | mover.own_slots() } else { across };
            lasts |= 1_u64.unbounded_shl((mover.slots[0] + mover.steps - 1).into());
        }
        let lane = own.cells().skip(own.length.into()).map(|along| covering(own.cell(along)));
        let (crossing, target) =
            (lane.fold(Bits::default(), |all, cell| all | cell) & across, own.own_slots());
        let far = if metric == Metric::Steps { target.0[0] & target.0[0] >> 3 } else { 0 };
        Self { target, last_slot: own.steps.into(), crossing, far, lasts }
    }

    /// The last placement of each piece that has one of these. Adding all of a piece's other placements carries
    /// into its last one, unless it has none of them.
    #[inline(always)]
    fn lasts_of(&self, placements: u64) -> u64 {
        ((placements & !self.lasts).wrapping_add(!self.lasts) | placements) & self.lasts
    }
}

impl<const N: usize, const K: usize> Space<N, K> {
    /// Whether the target touches the exit.
    #[inline(always)]
    pub fn is_at_exit(&self, board: &Bitboards<N>) -> bool {
        board.heads.contains(self.exit.last_slot)
    }

    /// The slots of the moves that take the target away from the exit, on a board where it is there.
    #[inline(always)]
    pub(crate) fn retreats(&self) -> Bits<N> {
        self.exit.target
    }

    /// The slot that takes the target to the exit.
    pub(crate) fn arrival(&self) -> Bits<N> {
        self.exit.target & !Bits::below(self.exit.last_slot)
    }

    /// The cells between the target and the exit after `slide`, and how many of them are taken.
    ///
    /// ```text
    /// row      . A A . b .
    /// heads    0 1 0 0 0
    /// ahead    0 0 1 1 1
    /// blocked  1 1 0 1 0
    /// ```
    #[inline(always)]
    fn lane_after(&self, board: &Bitboards<N>, slide: Slide) -> (u32, u32) {
        let ((from, to), mut is_past, (mut cells, mut blockers)) = (self.ends(slide), false, (0, 0));
        for word in 0..if Bits::<N>::CARRIES { self.exit.last_slot / 64 + 1 } else { 1 } {
            let heads = board.heads.0[word] ^ from.board.heads.0[word] ^ to.board.heads.0[word];
            let blocked = board.blocked.0[word] ^ from.board.blocked.0[word] ^ to.board.blocked.0[word];
            // The target has the lowest head.
            let ahead = self.exit.target.0[word] & !(if is_past { 0 } else { heads ^ heads.wrapping_sub(1) });
            is_past |= heads != 0;
            (cells, blockers) = (cells + ahead.count_ones(), blockers + (ahead & blocked).count_ones());
        }
        (cells, blockers)
    }

    /// A lower bound on the cost left after `slide`: the target's own travel, and 1 for each piece in its way.
    #[inline(always)]
    pub fn blockers_after(&self, board: &Bitboards<N>, slide: Slide) -> u32 {
        let (cells, blockers) = self.lane_after(board, slide);
        blockers + if self.metric == Metric::Moves { u32::from(cells != 0) } else { cells }
    }

    /// If the exit costs 1 or 2, the first move of each shortest way there, and maybe others. A board that has one
    /// blocker and is further away has none.
    #[inline(always)]
    pub(crate) fn lane_openers(&self, board: &Bitboards<N>) -> Bits<N> {
        if self.is_folded() {
            return self.moves(board);
        }
        // A lone blocker is the crossing piece that is nearest the exit. With none, the target moves.
        let blocker = (board.heads & self.exit.crossing).first().unwrap_or(0);
        let mover = select_unpredictable(self.lane_after(board, Slide::default()).1 == 0, 1, blocker);
        self.moves(board) & self.placements[mover].own & !self.exit.crossing
    }

    /// If this is 0, the exit costs more than 2. Only the narrowest tier can tell so quickly: it asks whether the lane
    /// is clear, or has one blocker that one of the `legal` moves takes out of it. Each condition is a word that has
    /// bits above the target's only if it holds, so that a loop over boards can use vector instructions.
    #[inline(always)]
    pub(crate) fn nearness(&self, board: &Bitboards<N>, legal: Bits<N>) -> u64 {
        if N > 1 {
            return 1;
        }
        let (exit, heads, target, crossing) =
            (&self.exit, board.heads.0[0], self.exit.target.0[0], self.exit.crossing.0[0]);
        // Subtracting 1 borrows through the high bits only from a word that is 0.
        let if_none = |placements: u64| placements.wrapping_sub(1);
        let blockers = target & board.blocked.0[0] & !(heads ^ heads.wrapping_sub(1));
        let crossers = heads & crossing;
        let leaving =
            exit.lasts_of(crossers & crossers.wrapping_neg()) & exit.lasts_of(legal.0[0] & !crossing);
        // `x & (x - 1)` drops the lowest bit, and so is 0 if there is one blocker at most.
        let clears = if_none(blockers) | (if_none(blockers & blockers.wrapping_sub(1)) & leaving);
        clears & if_none(heads & exit.far) & !target & !1
    }

    /// Whether the exit can be reached at a cost of `most` or less, which may be 0, 1 or 2.
    #[inline(always)]
    pub fn is_near_exit(&self, board: &Bitboards<N>, most: u32) -> bool {
        self.blockers_after(board, Slide::default()) <= most
            && (self.is_at_exit(board) || self.next_toward_exit(board, most).is_some())
    }

    /// The first of the shortest ways to the exit, if it [is that near](Self::is_near_exit).
    pub fn finish(&self, board: &Bitboards<N>, most: u32) -> Option<Vec<Slide>> {
        let cost = (0..=most).find(|&cost| self.is_near_exit(board, cost))?;
        let mut board = *board;
        let step = |left| {
            self.next_toward_exit(&board, left).inspect(|&slide| board = self.board_after(&board, slide))
        };
        (1..=cost).rev().map(step).collect()
    }

    /// A move after which the exit costs less than `left`, which may be 1 or 2.
    #[inline(always)]
    fn next_toward_exit(&self, board: &Bitboards<N>, left: u32) -> Option<Slide> {
        let ends =
            |board: &Bitboards<N>| self.slides(*board).any(|last| self.blockers_after(board, last) == 0);
        self.lane_openers(board).into_iter().map(|slot| self.slide(board, slot)).find(|&slide| {
            let bound = self.blockers_after(board, slide);
            bound == 0 || (bound < left && ends(&self.board_after(board, slide)))
        })
    }
}
