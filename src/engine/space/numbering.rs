//! Gives each placement its slot.
//!
//! The target's slots come first, then those of the pieces across its line from the exit inward, then the rest. A piece
//! that cannot move has none, and is as a wall.
//!
//! A long strip can have more placements than the widest bitboard has bits: 64 pieces in a row of 256 have 12,352. Its
//! crowded lines are then *folded*: their pieces share one slot for each cell that a leading cell enters forward, and
//! one for each that a trailing cell enters backward. Each such piece has a head among both.

use std::ops::Range;

use super::Reach;
use super::bits::MOST_WORDS;
use crate::puzzle::{MAX_PIECES, Puzzle, Side};

/// A piece that has slots. Its *steps* are its positions counted forward from 0, and so are the cells of its reach.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mover {
    pub(super) piece: u8,
    first_cell: u8,
    stride: i16,
    pub(super) length: u16,
    pub(super) steps: u16,
    /// The slot of step 0 for a move forward, and for one backward.
    pub(super) slots: [u16; 2],
    /// The number of its placement at step 0. It is its slot, unless its line is folded.
    pub(super) number: u16,
    /// Its axis and line as one number, and the cells of that line behind its reach and in all.
    line: u16,
    cells_behind: u16,
    line_cells: u16,
}

impl Mover {
    fn of(puzzle: &Puzzle, reach: &Reach, index: usize, is_mirrored: bool) -> Self {
        let (piece, range) = (&puzzle.pieces()[index], reach.range(index));
        let cell = |position: usize| {
            let cell = piece.axis.cell(piece.line(), position);
            cell.row * puzzle.width() + cell.column
        };
        let (stride, line_cells) = ((cell(1) - cell(0)) as i16, puzzle.line_length(piece.axis));
        let first =
            if is_mirrored { usize::from(*range.end()) + piece.length - 1 } else { (*range.start()).into() };
        Self {
            piece: index as u8,
            first_cell: cell(first) as u8,
            stride: if is_mirrored { -stride } else { stride },
            length: piece.length as u16,
            steps: range.len() as u16,
            line: (piece.axis as u16) << 8 | piece.line() as u16,
            cells_behind: if is_mirrored { line_cells - 1 - first } else { first } as u16,
            line_cells: line_cells as u16,
            ..Self::default()
        }
    }

    /// The cells of its reach.
    #[inline]
    pub(super) fn cells(&self) -> Range<u16> {
        0..self.steps + self.length - 1
    }

    /// Where one of those is on the board, row by row.
    #[inline(always)]
    pub(super) fn cell(&self, along: u16) -> usize {
        usize::from(self.first_cell).wrapping_add_signed(isize::from(self.stride) * along as isize)
    }

    #[inline]
    pub(super) fn is_folded(&self) -> bool {
        self.slots[0] != self.slots[1]
    }

    #[inline]
    pub(super) fn lies_across(&self, other: &Self) -> bool {
        self.line >> 8 != other.line >> 8
    }

    fn start_at(&mut self, slot: usize) {
        (self.slots, self.number) = ([slot as u16; 2], slot as u16);
    }
}

#[derive(Debug)]
pub(super) struct Numbering {
    movers: [Mover; MAX_PIECES],
    count: usize,
    /// The first slot that is not used. Slot 0 is of no piece.
    end: usize,
    pub(super) is_mirrored: bool,
}

impl Numbering {
    /// With each piece's slots within one word.
    pub(super) fn in_lanes(puzzle: &Puzzle, reach: &Reach) -> Self {
        let is_mirrored = matches!(puzzle.exit(), Side::Left | Side::Top);
        let mut numbering = Self { movers: [Mover::default(); MAX_PIECES], count: 0, end: 1, is_mirrored };
        let lies_across = |piece: usize| puzzle.pieces()[piece].axis != puzzle.exit().axis();
        let others = reach.order().filter(|&piece| piece != puzzle.target() && reach.range(piece).len() > 1);
        let mut across = others.clone().filter(|&piece| lies_across(piece));
        let inward = std::iter::from_fn(move || if is_mirrored { across.next() } else { across.next_back() });
        let rest = others.filter(|&piece| !lies_across(piece));
        std::iter::once(puzzle.target()).chain(inward).chain(rest).for_each(|piece| {
            let mut mover = Mover::of(puzzle, reach, piece, is_mirrored);
            let (next, steps) = (numbering.end, usize::from(mover.steps));
            mover.start_at(if next % 64 + steps > 64 { next.next_multiple_of(64) } else { next });
            numbering.movers[numbering.count] = mover;
            (numbering.count, numbering.end) = (numbering.count + 1, usize::from(mover.number) + steps);
        });
        numbering
    }

    /// The target first.
    #[inline]
    pub(super) fn movers(&self) -> &[Mover] {
        &self.movers[..self.count]
    }

    #[inline]
    pub(super) fn longest_slide(&self) -> usize {
        self.movers().iter().map(|mover| usize::from(mover.steps) - 1).max().unwrap_or(0)
    }

    /// The words that the slots take. A piece that has no lane of 63 slots to itself needs the widest tier.
    #[inline]
    pub(super) fn words(&self) -> usize {
        if self.longest_slide() < 63 { self.end.div_ceil(64) } else { usize::MAX }
    }

    /// Numbers the slots again with no regard to words, and folds lines if it must or if it `wants_folds`.
    pub(super) fn fit_widest(&mut self, wants_folds: bool) {
        let rules: [fn(usize, usize) -> bool; 3] = [|_, _| true, |_, _| false, |own, folded| folded < own];
        // A line then takes at most two slots for each cell, and a piece at most one. Under 1,000 are ever needed.
        let fits =
            rules[usize::from(!wants_folds)..].iter().any(|&folds| self.pack(folds) <= 64 * MOST_WORDS);
        assert!(fits, "every puzzle within the limits fits the widest tier");
    }

    /// It `folds` a line or not by the slots that it takes either way, and gives the slots used.
    fn pack(&mut self, folds: fn(usize, usize) -> bool) -> usize {
        let (target, others) = self.movers[..self.count].split_first_mut().expect("there is a target");
        target.start_at(1);
        let (mut slot, mut number) = (1 + usize::from(target.steps), 64 * MOST_WORDS as u16);
        for line in others.chunk_by_mut(|one, next| one.line == next.line) {
            let cells = line[0].line_cells;
            if folds(line.iter().map(|mover| usize::from(mover.steps)).sum(), 2 * usize::from(cells)) {
                for mover in line {
                    let trailing = slot as u16 + mover.cells_behind;
                    (mover.slots, mover.number) = ([trailing + mover.length - 1, trailing + cells], number);
                    number += mover.steps;
                }
                slot += 2 * usize::from(cells);
            } else {
                for mover in line {
                    mover.start_at(slot);
                    slot += usize::from(mover.steps);
                }
            }
        }
        slot
    }
}
