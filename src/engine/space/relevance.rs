//! Irrelevance pruning: bars, before a search, the positions that some optimal solution does without (Torralba and
//! Kissmann, "Focusing on what really matters", 2015). A cell is *shared* if two pieces cover it from their ranges.
//!
//! **Ranges.** Each starts as the piece's way from its start to its goal, and widens only so far as to leave each
//! shared cell, on each side where [`Reach`](super::Reach) lets it. Clamp every state of a solution to the ranges: a
//! clamped piece covers no shared cell that it did not cover before, so that is a solution too, and no longer.
//!
//! **Stops.** Where a slide of any length costs 1, a piece need not stop next to a cell that is not shared. One cell
//! further on, it is in the way of no more pieces. Here `c` is in the range of another piece:
//!
//! ```text
//! . A A c . .     never needed, because
//! A A . c . .     this serves as well
//! ```

use super::{Bits, Positions, Space};
use crate::puzzle::{MAX_CELLS, Metric, Puzzle};

/// A piece's line, as indices of cells.
#[derive(Clone, Copy)]
struct LineOfPiece {
    first: usize,
    stride: usize,
    length: usize,
}

impl LineOfPiece {
    fn of(puzzle: &Puzzle, piece: usize) -> Self {
        let piece = &puzzle.pieces()[piece];
        let [first, second] = [0, 1].map(|position| {
            let cell = piece.axis.cell(piece.line(), position);
            cell.row * puzzle.width() + cell.column
        });
        Self { first, stride: second - first, length: piece.length }
    }

    fn cell(self, position: usize) -> usize {
        (self.first + self.stride * position) % MAX_CELLS
    }
}

struct Ranges {
    least: Positions,
    most: Positions,
    /// For each cell, the pieces that cover it from their ranges.
    users: [u64; MAX_CELLS],
}

impl Ranges {
    /// Notes that a piece covers these cells of its line, and gives the others that cover any of them.
    fn claim(&mut self, piece: usize, line: LineOfPiece, cells: std::ops::Range<usize>) -> u64 {
        cells.fold(0, |others, position| {
            let users = &mut self.users[line.cell(position)];
            others | std::mem::replace(users, *users | 1 << piece)
        })
    }

    fn is_shared(&self, piece: usize, line: LineOfPiece, position: usize) -> bool {
        self.users[line.cell(position)] & !(1 << piece) != 0
    }
}

impl<const N: usize, const K: usize> Space<N, K> {
    /// Has the pruning rules skip the moves to irrelevant positions, on the way to `goal` or else to the exit, which must be
    /// within reach. Every move that is left can still be undone.
    pub fn bar_irrelevant(&mut self, puzzle: &Puzzle, goal: Option<&[u8]>) {
        let (start, mut end) = (self.reach().start, self.reach().start);
        match goal {
            Some(goal) => end[..goal.len()].copy_from_slice(goal),
            None => end[puzzle.target()] = puzzle.exit_position() as u8,
        }
        let (ranges, mut open) = (self.relevant_ranges(puzzle, &end), Bits::default());
        for piece in 0..self.pieces() {
            let (line, least, most) =
                (LineOfPiece::of(puzzle, piece), ranges.least[piece], ranges.most[piece]);
            let is_own = |cell: usize| !ranges.is_shared(piece, line, cell);
            for position in least..=most {
                let (first, past) = (usize::from(position), usize::from(position) + line.length);
                // Between two positions that are as good as each other, the later is kept.
                let is_bettered = ((position < most) & is_own(past))
                    | ((position > least) & is_own(first.max(1) - 1) & !is_own(past - 1));
                let is_relevant = !is_bettered
                    | (self.metric == Metric::Steps)
                    | (position == start[piece])
                    | (position == end[piece]);
                open.insert_if(self.placement(piece, position).slots[0].into(), is_relevant);
            }
        }
        // The pieces of a folded line share its slots, so none of those can be barred.
        for placement in self.placements.iter().skip(64 * N) {
            placement.slots.iter().for_each(|&slot| open.insert_if(slot.into(), true));
        }
        self.bar(!open);
    }

    fn relevant_ranges(&self, puzzle: &Puzzle, end: &Positions) -> Ranges {
        let start = &self.reach().start;
        let (mut ranges, mut stale) = (Ranges { least: *start, most: *start, users: [0; MAX_CELLS] }, 0_u64);
        for piece in 0..self.pieces() {
            let (line, least, most) =
                (LineOfPiece::of(puzzle, piece), start[piece].min(end[piece]), start[piece].max(end[piece]));
            (ranges.least[piece], ranges.most[piece]) = (least, most);
            let others = ranges.claim(piece, line, least.into()..usize::from(most) + line.length);
            stale |= others | u64::from(others != 0) << piece;
        }
        while stale != 0 {
            let piece = stale.trailing_zeros() as usize;
            stale &= stale - 1;
            let (line, reach) = (LineOfPiece::of(puzzle, piece), self.reach().range(piece));
            let (floor, ceiling) = (usize::from(*reach.start()), usize::from(*reach.end()));
            let (least, most) = (usize::from(ranges.least[piece]), usize::from(ranges.most[piece]));
            let (mut lower, mut higher) = (least, most);
            for cell in least..most + line.length {
                let is_shared = ranges.is_shared(piece, line, cell);
                higher = higher.max(if is_shared & (cell < ceiling) { cell + 1 } else { 0 });
                lower = lower.min(if is_shared & (cell >= floor + line.length) {
                    cell - line.length
                } else {
                    lower
                });
            }
            (ranges.least[piece], ranges.most[piece]) = (lower as u8, higher as u8);
            let others = ranges.claim(piece, line, lower..least)
                | ranges.claim(piece, line, most + line.length..higher + line.length);
            stale |= others | u64::from(others != 0) << piece;
        }
        ranges
    }
}
