//! The lane between the target and the exit: goal tests, and the last moves of a solution.
//!
//! All of it holds only where the target [can reach the exit](super::Reach::allows_exit).

use std::hint::select_unpredictable;

use super::layout::Track;
use super::{Bitboards, Bits, Slide, Space};
use crate::puzzle::{Metric, Puzzle};

/// The part of the target's track that shares a word with its end. Only a track of the widest tier has more.
#[derive(Clone, Debug)]
pub(super) struct ExitLane<const N: usize> {
    word: usize,
    slots: u64,
    last_slot: usize,
    /// For each slot of the lane, from the last: the moves that might take a crossing piece just off its cell.
    escapes: Vec<Bits<N>>,
    /// The target's other track, which leads away from the exit.
    retreats: Bits<N>,
}

impl<const N: usize> ExitLane<N> {
    pub(super) fn new(puzzle: &Puzzle, tracks: &[Track<'_>]) -> Self {
        let [lane, retreat] = [true, false].map(|outward| {
            let is_targets = |track: &&Track<'_>| track.pieces.contains(&(puzzle.target() as u8));
            let found = tracks.iter().filter(is_targets).find(|track| track.leads_to_exit(puzzle) == outward);
            found.expect("every piece has a track in each direction")
        });
        let retreats = (Bits::below(retreat.end() - 1) ^ Bits::below(retreat.first_slot)).stepped();
        let last_slot = lane.end() - 1;
        let word = last_slot / 64;
        let length = lane.end() - lane.first_slot.max(word * 64);

        let mut escapes = vec![Bits::default(); length];
        for track in tracks.iter().filter(|track| track.axis != lane.axis) {
            let Some(escape) = escapes.get_mut(track.line.abs_diff(lane.position_of(last_slot))) else {
                continue;
            };
            let lengths = track.pieces.iter().map(|&piece| puzzle.pieces()[usize::from(piece)].length);
            let clears = |&slot: &usize| {
                let head = track.position_of(slot);
                (head > lane.line) == track.forward
                    && lengths.clone().any(|length| length == head.abs_diff(lane.line))
            };
            (track.first_slot..track.end()).filter(clears).for_each(|slot| escape.flip(slot));
        }
        Self {
            word,
            slots: u64::MAX >> (64 - length) << (last_slot % 64 + 1 - length),
            last_slot,
            escapes,
            retreats,
        }
    }

    /// On the narrowest tier, where the lane is the target's placements.
    pub(super) fn in_one_word(slots: u64) -> Self {
        let last_slot = slots.ilog2() as usize;
        Self { word: 0, slots, last_slot, escapes: Vec::new(), retreats: Bits::of_word(slots) }
    }

    /// The slots between the target, which is the last piece of its track, and the exit.
    ///
    /// ```text
    /// lane     . A A . B .
    /// heads    0 0 1 0 0 0    B crosses the lane, so its heads are on other tracks
    /// ahead    0 0 0 1 1 1
    /// ```
    #[inline(always)]
    fn ahead(&self, heads: u64) -> u64 {
        if N == 1 {
            // The target has the lowest head.
            return self.slots & !(heads ^ heads.wrapping_sub(1));
        }
        let heads = heads & self.slots;
        self.slots & select_unpredictable(heads == 0, u64::MAX, !(u64::MAX >> (heads | 1).leading_zeros()))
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
    pub fn retreats(&self) -> Bits<N> {
        self.exit.retreats
    }

    /// The slots that take the target to the exit.
    #[inline(always)]
    pub fn arrival(&self) -> Bits<N> {
        let mut slots = Bits::default();
        slots.flip(self.exit.last_slot);
        slots
    }

    /// A lower bound on the cost left after `slide`: the target's own travel, and 1 for each piece in its way.
    #[inline(always)]
    pub fn blockers_after(&self, board: &Bitboards<N>, slide: Slide) -> u32 {
        let (word, (from, to)) = (self.exit.word % N, self.ends(slide));
        let ahead = self.exit.ahead(board.heads.0[word] ^ from.board.heads.0[word] ^ to.board.heads.0[word]);
        let blocked = board.blocked.0[word] ^ from.board.blocked.0[word] ^ to.board.blocked.0[word];
        let travel = match self.metric {
            Metric::Moves => u32::from(ahead != 0),
            Metric::Steps => ahead.count_ones(),
        };
        travel + (ahead & blocked).count_ones()
    }

    /// If the exit costs 2 or less, the first move of a shortest way there, and maybe others. Most boards that have
    /// one blocker and are further away have none.
    #[inline(always)]
    pub fn lane_openers(&self, board: &Bitboards<N>) -> Bits<N> {
        if N == 1 {
            return select_unpredictable(
                self.nearness(board, self.moves(board)) != 0,
                self.moves(board),
                Bits::default(),
            );
        }
        let word = self.exit.word % N;
        let blockers = self.exit.ahead(board.heads.0[word]) & board.blocked.0[word];
        let from_last = (self.exit.last_slot % 64).wrapping_sub(blockers.trailing_zeros() as usize);
        self.moves(board) & self.exit.escapes.get(from_last).copied().unwrap_or(!Bits::default())
    }

    /// If this is 0, the exit costs more than 2. Only the narrowest tier can tell so quickly.
    #[inline(always)]
    pub fn nearness(&self, board: &Bitboards<N>, legal: Bits<N>) -> u64 {
        if N == 1 { self.word_nearness(board, legal.0[0]) } else { 1 }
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
