//! Numbers a puzzle's placements, and fills in the tables of its [`WordSpace`].

use super::space::{BITS, LONGEST_SLIDE, WordSpace, WordState};
use crate::engine::space::Reach;
use crate::puzzle::{Cell, Metric, Puzzle, Side};

const MOST_CELLS: usize = 64;

/// The placements that touch one cell.
#[derive(Clone, Copy, Debug, Default)]
struct Touching {
    entering_forward: u64,
    entering_backward: u64,
    covering: u64,
}

/// A piece that can move. Its positions and the cells of its reach count forward, from 0.
#[derive(Clone, Copy, Debug, Default)]
struct WordPiece {
    piece: u8,
    length: u8,
    positions: u8,
    start: u8,
    first_bit: u8,
    first_cell: u8,
    stride: i8,
}

impl WordSpace {
    /// `None` if the puzzle does not fit, or needs no search.
    ///
    /// Walls and fixed pieces have no bits: no other piece has their cells within its reach.
    pub(super) fn of(puzzle: &Puzzle, metric: Metric) -> Option<Self> {
        if puzzle.width() * puzzle.height() > MOST_CELLS || puzzle.is_solved() {
            return None;
        }
        let reach = Some(Reach::of(puzzle)).filter(|reach| reach.allows_exit(puzzle))?;
        let rising = matches!(puzzle.exit(), Side::Right | Side::Bottom);
        let (mut movers, mut count, mut bits) = ([WordPiece::default(); BITS / 2], 0, 0);
        for piece in in_bit_order(puzzle, &reach, rising).filter(|&piece| reach.range(piece).len() > 1) {
            let positions = reach.range(piece).len();
            if positions > LONGEST_SLIDE + 1 || bits + positions > BITS {
                return None;
            }
            movers[count] = WordPiece::of(puzzle, &reach, piece, bits, rising);
            (count, bits) = (count + 1, bits + positions);
        }

        let (movers, target, mut cells) = (&movers[..count], movers[0], [Touching::default(); MOST_CELLS]);
        movers.iter().for_each(|mover| mover.mark(&mut cells));
        let lane =
            (target.length..target.cells()).fold(0, |all, along| all | cells[target.cell(along)].covering);
        let mut board = Self {
            start: WordState::default(),
            siblings: [0; BITS],
            closes_forward: [0; BITS],
            closes_backward: [0; BITS],
            behind: [0; BITS],
            piece: [0; BITS],
            rising,
            sliding: if metric == Metric::Moves { u64::MAX } else { 0 },
            lasts: 0,
            target: target.bits(),
            crossing: lane & movers_across(puzzle, movers),
        };
        movers.iter().for_each(|mover| board.add(mover, &cells));
        Some(board)
    }

    fn add(&mut self, mover: &WordPiece, cells: &[Touching; MOST_CELLS]) {
        let (all, cell) = (mover.bits(), |along: u8| &cells[mover.cell(along)]);
        let (mut forward, mut backward, mut behind) = (0, 0, 0);
        for along in 0..mover.length - 1 {
            forward ^= cell(along).entering_forward;
            backward ^= cell(along).entering_backward;
        }
        for position in 0..mover.positions {
            let (leading, trailing) = (cell(position + mover.length - 1), cell(position));
            let bit = usize::from(mover.first_bit + position) % BITS;
            self.closes_forward[bit] = forward ^ leading.entering_forward;
            self.closes_backward[bit] = backward ^ leading.entering_backward;
            (self.siblings[bit], self.behind[bit], self.piece[bit]) = (all, behind, mover.piece);
            forward = self.closes_forward[bit] ^ trailing.entering_forward;
            backward = self.closes_backward[bit] ^ trailing.entering_backward;
            behind ^= trailing.covering;
        }

        let start = usize::from(mover.first_bit + mover.start);
        self.lasts |= all & !(all >> 1);
        self.start.key |= 1 << start;
        self.start.open_forward ^= (all & all << 1) ^ self.closes_forward[start];
        self.start.open_backward ^= (all & all >> 1) ^ self.closes_backward[start];
    }
}

/// The target, then the pieces across its line from the exit inward, then the rest.
fn in_bit_order(puzzle: &Puzzle, reach: &Reach, rising: bool) -> impl Iterator<Item = usize> {
    let mut across = reach.order().filter(|&piece| lies_across(puzzle, piece));
    let inward = std::iter::from_fn(move || if rising { across.next_back() } else { across.next() });
    let rest = reach.order().filter(|&piece| piece != puzzle.target() && !lies_across(puzzle, piece));
    std::iter::once(puzzle.target()).chain(inward).chain(rest)
}

fn lies_across(puzzle: &Puzzle, piece: usize) -> bool {
    puzzle.pieces()[piece].axis != puzzle.exit().axis()
}

fn movers_across(puzzle: &Puzzle, movers: &[WordPiece]) -> u64 {
    let across = movers.iter().filter(|mover| lies_across(puzzle, mover.piece.into()));
    across.fold(0, |all, mover| all | mover.bits())
}

impl WordPiece {
    fn of(puzzle: &Puzzle, reach: &Reach, index: usize, first_bit: usize, rising: bool) -> Self {
        let (piece, range) = (&puzzle.pieces()[index], reach.range(index));
        let (least, most) = (usize::from(*range.start()), usize::from(*range.end()));
        let (start, first, second) = if rising {
            (piece.position() - least, least, least + 1)
        } else {
            (most - piece.position(), most + piece.length - 1, most + piece.length - 2)
        };
        let [first, second] = [first, second].map(|position| {
            let Cell { row, column } = piece.axis.cell(piece.line(), position);
            (row * puzzle.width() + column) as i8
        });
        Self {
            piece: index as u8,
            length: piece.length as u8,
            positions: range.len() as u8,
            start: start as u8,
            first_bit: first_bit as u8,
            first_cell: first as u8,
            stride: second - first,
        }
    }

    fn bits(&self) -> u64 {
        ((1 << self.positions) - 1) << self.first_bit
    }

    fn cells(&self) -> u8 {
        self.positions + self.length - 1
    }

    fn cell(&self, along: u8) -> usize {
        usize::from(self.first_cell.wrapping_add_signed(self.stride * along as i8)) % MOST_CELLS
    }

    /// No move enters a piece's first placement forward, or its last one backward. That keeps pieces apart.
    fn mark(&self, cells: &mut [Touching; MOST_CELLS]) {
        let (all, mut covering) = (self.bits(), 0);
        let placement = |position: u8| (1_u64 << self.first_bit).unbounded_shl(position.into()) & all;
        for along in 0..self.cells() {
            let (trailing, leading) = (placement(along), placement(along.wrapping_sub(self.length - 1)));
            let cell = &mut cells[self.cell(along)];
            covering |= trailing;
            cell.entering_forward |= leading & all << 1;
            cell.entering_backward |= trailing & all >> 1;
            cell.covering |= covering;
            covering ^= leading;
        }
    }
}
