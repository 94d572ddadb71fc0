//! Where each piece can ever be, worked out without a search.

use std::ops::RangeInclusive;

use super::Positions;
use crate::puzzle::{Cell, MAX_CELLS, MAX_PIECES, Puzzle};

/// A range of positions for each piece, such that no move from inside the ranges leaves them.
///
/// Each range starts as the piece's own position. It widens until it meets the edge, a wall, the range's end
/// of a neighbour in its line, or a cell that some piece covers from everywhere in its own range.
#[derive(Clone, Debug)]
pub struct Reach {
    count: usize,
    pub(super) start: Positions,
    least: Positions,
    most: Positions,
    /// The pieces by axis, line and position.
    order: [u8; MAX_PIECES],
    /// For each piece, the length of the one before it in its line, or 0 if it is the first.
    length_before: [u8; MAX_PIECES],
}

impl Reach {
    /// The ranges of a puzzle's pieces.
    pub fn of(puzzle: &Puzzle) -> Self {
        Self::spanning(puzzle, &[])
    }

    /// Ranges that hold some `others` too: legal arrangements with the pieces of each line in the same order.
    pub fn spanning(puzzle: &Puzzle, others: &[Positions]) -> Self {
        let pieces = puzzle.pieces();
        let (mut start, mut order, mut length_before) = ([0; MAX_PIECES], [0; MAX_PIECES], [0; MAX_PIECES]);
        let mut sorted = [0; MAX_PIECES];
        for (index, piece) in pieces.iter().enumerate() {
            start[index] = piece.position() as u8;
            sorted[index] =
                u32::from_be_bytes([piece.axis as u8, piece.line() as u8, start[index], index as u8]);
        }
        sorted[..pieces.len()].sort_unstable();
        for rank in 0..pieces.len() {
            order[rank] = sorted[rank] as u8;
            if rank > 0 && sorted[rank] >> 16 == sorted[rank - 1] >> 16 {
                length_before[usize::from(order[rank])] = pieces[usize::from(order[rank - 1])].length as u8;
            }
        }
        let mut reach = Self { count: pieces.len(), start, least: start, most: start, order, length_before };
        for other in others {
            for (piece, &position) in other.iter().enumerate() {
                reach.least[piece] = reach.least[piece].min(position);
                reach.most[piece] = reach.most[piece].max(position);
            }
        }
        reach.widen(puzzle);
        reach
    }

    /// The positions that a piece can take.
    #[inline]
    pub fn range(&self, piece: usize) -> RangeInclusive<u8> {
        self.least[piece]..=self.most[piece]
    }

    /// Whether the target can touch the exit. If not, the puzzle is proved unsolvable.
    pub fn allows_exit(&self, puzzle: &Puzzle) -> bool {
        self.range(puzzle.target()).contains(&(puzzle.exit_position() as u8))
    }

    /// Whether each piece is in its range, and those that share a line are in their starting order.
    #[inline]
    pub fn allows(&self, positions: &[u8]) -> bool {
        let in_order = |(before, piece): (usize, usize)| {
            self.length_before(piece)
                .is_none_or(|length| usize::from(positions[before]) + length <= positions[piece].into())
        };
        self.order().all(|piece| self.range(piece).contains(&positions[piece]))
            && self.order().zip(self.order().skip(1)).all(in_order)
    }

    /// The pieces by axis, line and position. Those in one line never pass each other.
    #[inline]
    pub fn order(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.order[..self.count].iter().map(|&piece| usize::from(piece))
    }

    /// The length of the piece before this one in its line, if there is one.
    #[inline]
    pub fn length_before(&self, piece: usize) -> Option<usize> {
        Some(usize::from(self.length_before[piece])).filter(|&length| length > 0)
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn piece_at_rank(&self, rank: usize) -> usize {
        usize::from(self.order[rank])
    }

    fn widen(&mut self, puzzle: &Puzzle) {
        let mut always_covered = [false; MAX_CELLS];
        let mut cover = |cell: Cell| always_covered[cell.row * puzzle.width() + cell.column] = true;
        puzzle.walls().iter().copied().for_each(&mut cover);
        for (index, piece) in puzzle.pieces().iter().enumerate() {
            let core = usize::from(self.most[index])..usize::from(self.least[index]) + piece.length;
            core.for_each(|position| cover(piece.axis.cell(piece.line(), position)));
        }
        let mut widened = true;
        while widened {
            widened = false;
            for rank in 0..self.count {
                widened |= self.widen_one(puzzle, rank, &mut always_covered);
            }
        }
    }

    fn widen_one(&mut self, puzzle: &Puzzle, rank: usize, always_covered: &mut [bool; MAX_CELLS]) -> bool {
        let index = self.piece_at_rank(rank);
        let piece = &puzzle.pieces()[index];
        let cell = |position: usize| {
            let cell = piece.axis.cell(piece.line(), position);
            cell.row * puzzle.width() + cell.column
        };
        let floor = self
            .length_before(index)
            .map_or(0, |length| usize::from(self.least[self.piece_at_rank(rank - 1)]) + length);
        let next = self.order[..self.count].get(rank + 1).map(|&next| usize::from(next));
        let ceiling = match next.filter(|&next| self.length_before(next).is_some()) {
            Some(next) => usize::from(self.most[next]),
            None => puzzle.line_length(piece.axis),
        };

        let before = (usize::from(self.least[index]), usize::from(self.most[index]));
        let (mut least, mut most) = before;
        while least > floor && !always_covered[cell(least - 1)] {
            least -= 1;
        }
        while most + piece.length < ceiling && !always_covered[cell(most + piece.length)] {
            most += 1;
        }
        if (least, most) == before {
            return false;
        }
        for position in before.1..before.0 + piece.length {
            always_covered[cell(position)] = (most..least + piece.length).contains(&position);
        }
        (self.least[index], self.most[index]) = (least as u8, most as u8);
        true
    }
}
