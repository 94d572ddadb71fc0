//! Numbers the placements of a board on the [narrowest tier](super::word), and fills in the tables of its [`Space`].

use super::exit::ExitLane;
use super::layout::TrackLayout;
use super::word::{LONGEST_SLIDE, SHORT_SLIDE, WORD_SLOTS, WordTables};
use super::{Bitboards, Bits, Reach, Space};
use crate::puzzle::{Cell, MAX_PIECES, Metric, Puzzle, Side};

const MOST_CELLS: usize = 64;

/// The placements that touch one cell.
#[derive(Clone, Copy, Debug, Default)]
struct Touching {
    entering: u64,
    entering_back: u64,
    covering: u64,
}

/// A piece that has placements. Its positions and the cells of its reach count forward, from 0.
#[derive(Clone, Copy, Debug, Default)]
struct WordPiece {
    piece: u8,
    length: u8,
    positions: u8,
    first_slot: u8,
    first_cell: u8,
    stride: i8,
}

/// Whether the board's placements fit one word.
pub(super) fn fits_word(puzzle: &Puzzle, reach: &Reach) -> bool {
    let positions =
        reach.order().filter(|&piece| has_slots(puzzle, reach, piece)).map(|piece| reach.range(piece).len());
    let (sum, most) = positions.fold((0, 0), |(sum, most), positions| (sum + positions, positions.max(most)));
    puzzle.width() * puzzle.height() <= MOST_CELLS && sum < WORD_SLOTS && most <= LONGEST_SLIDE + 1
}

/// Any other piece that cannot move is as a wall.
fn has_slots(puzzle: &Puzzle, reach: &Reach, piece: usize) -> bool {
    piece == puzzle.target() || reach.range(piece).len() > 1
}

impl Space<1, 1> {
    /// The puzzle must [fit](fits_word).
    pub(super) fn in_one_word(puzzle: &Puzzle, metric: Metric, layout: TrackLayout) -> Self {
        let (reach, is_mirrored) = (&layout.reach, matches!(puzzle.exit(), Side::Left | Side::Top));
        let (mut movers, mut count, mut slots) = ([WordPiece::default(); WORD_SLOTS / 2], 0, 1);
        for piece in
            in_slot_order(puzzle, reach, is_mirrored).filter(|&piece| has_slots(puzzle, reach, piece))
        {
            movers[count] = WordPiece::of(puzzle, reach, piece, slots, is_mirrored);
            (count, slots) = (count + 1, slots + reach.range(piece).len());
        }
        let (movers, target, mut cells) = (&movers[..count], movers[0], [Touching::default(); MOST_CELLS]);
        movers.iter().for_each(|mover| mover.mark(&mut cells));

        let across = movers.iter().filter(|mover| lies_across(puzzle, mover.piece.into()));
        let lane = (target.length..target.cells()).map(|along| cells[target.cell(along)].covering);
        let crossing =
            lane.fold(0, |all, covering| all | covering) & across.fold(0, |all, mover| all | mover.slots());
        let sliding = if metric == Metric::Moves { u64::MAX } else { 0 };
        let mut space = Self {
            metric,
            is_small: true,
            empty: empty_board(puzzle, reach, movers, &cells),
            layout,
            placements: Vec::new(),
            origins: [0; 256],
            heads_before: [0],
            forward: [0; MAX_PIECES],
            barred: Bits::default(),
            exit: ExitLane::in_one_word(target.slots()),
            word: WordTables::EMPTY,
        };
        let word = &mut space.word;
        (word.is_mirrored, word.sliding, word.crossing) = (is_mirrored, sliding, crossing);
        (word.target, word.far) = (target.slots(), target.slots() & target.slots() >> 3 & !sliding);
        word.has_long_slides = movers.iter().any(|mover| usize::from(mover.positions) > SHORT_SLIDE + 1);
        let key_places = space.layout.ranking.places(space.reach());
        movers
            .iter()
            .for_each(|mover| space.add_mover(mover, &cells, key_places[usize::from(mover.piece)].1));
        for piece in 0..space.pieces() {
            if !has_slots(puzzle, space.reach(), piece) {
                space.set_origin(piece, space.reach().start[piece], 0);
            }
        }
        space
    }

    fn add_mover(&mut self, mover: &WordPiece, cells: &[Touching; MOST_CELLS], key_shift: u32) {
        let (piece, cell) = (usize::from(mover.piece), |along: u8| &cells[mover.cell(along)]);
        let (least, weights) =
            (*self.reach().range(piece).start(), self.layout.ranking.weights(&self.layout.reach, piece));
        let (mut blocked, mut blocked_back, mut behind) = (0, 0, 0);
        for along in 0..mover.length - 1 {
            blocked ^= cell(along).entering;
            blocked_back ^= cell(along).entering_back;
        }
        for step in 0..mover.positions {
            let (leading, trailing, slot) =
                (cell(step + mover.length - 1), cell(step), mover.first_slot + step);
            let offset = if self.word.is_mirrored { mover.positions - 1 - step } else { step };
            (blocked, blocked_back) = (blocked ^ leading.entering, blocked_back ^ leading.entering_back);
            let (word, slot) = (&mut self.word, usize::from(slot) % WORD_SLOTS);
            (word.heads[slot], word.blocked[slot], word.blocked_back[slot]) =
                (1 << slot, blocked, blocked_back);
            (word.behind[slot], word.siblings[slot]) = (behind, mover.slots());
            word.key[slot] = u64::from(weights[usize::from(offset)]) << key_shift;
            (word.piece[slot], word.position[slot]) = (mover.piece, least + offset);
            (blocked, blocked_back) = (blocked ^ trailing.entering, blocked_back ^ trailing.entering_back);
            behind ^= trailing.covering;
        }
        self.word.lasts |= 1 << mover.slots().ilog2();
        self.set_origin(piece, self.word.position[usize::from(mover.first_slot)], mover.first_slot.into());
    }

    fn set_origin(&mut self, piece: usize, position: u8, slot: u16) {
        self.forward[piece] = slot.wrapping_sub(self.placement_offset(position));
    }
}

/// It blocks the placements that no move enters, and those that a wall or a fixed piece closes.
fn empty_board(
    puzzle: &Puzzle,
    reach: &Reach,
    movers: &[WordPiece],
    cells: &[Touching; MOST_CELLS],
) -> Bitboards<1> {
    let (mut free, mut free_back) = (0, 0);
    for slots in movers.iter().map(WordPiece::slots) {
        (free, free_back) = (free | (slots & slots << 1), free_back | (slots & slots >> 1));
    }
    let fixed = puzzle.pieces().iter().enumerate().filter(|&(piece, _)| !has_slots(puzzle, reach, piece));
    for Cell { row, column } in
        fixed.flat_map(|(_, piece)| piece.cells()).chain(puzzle.walls().iter().copied())
    {
        let cell = &cells[row * puzzle.width() + column];
        (free, free_back) = (free & !cell.entering, free_back & !cell.entering_back);
    }
    Bitboards { heads: Bits([0]), blocked: Bits([!free]), blocked_back: !free_back }
}

/// The target, then the pieces across its line from the exit inward, then the rest.
fn in_slot_order(puzzle: &Puzzle, reach: &Reach, is_mirrored: bool) -> impl Iterator<Item = usize> {
    let mut across = reach.order().filter(|&piece| lies_across(puzzle, piece));
    let inward = std::iter::from_fn(move || if is_mirrored { across.next() } else { across.next_back() });
    let rest = reach.order().filter(|&piece| piece != puzzle.target() && !lies_across(puzzle, piece));
    std::iter::once(puzzle.target()).chain(inward).chain(rest)
}

fn lies_across(puzzle: &Puzzle, piece: usize) -> bool {
    puzzle.pieces()[piece].axis != puzzle.exit().axis()
}

impl WordPiece {
    fn of(puzzle: &Puzzle, reach: &Reach, index: usize, first_slot: usize, is_mirrored: bool) -> Self {
        let (piece, range) = (&puzzle.pieces()[index], reach.range(index));
        let cell = |position: usize| {
            let Cell { row, column } = piece.axis.cell(piece.line(), position);
            (row * puzzle.width() + column) as u8
        };
        let first =
            if is_mirrored { usize::from(*range.end()) + piece.length - 1 } else { (*range.start()).into() };
        let stride = (cell(1) - cell(0)) as i8;
        Self {
            piece: index as u8,
            length: piece.length as u8,
            positions: range.len() as u8,
            first_slot: first_slot as u8,
            first_cell: cell(first),
            stride: if is_mirrored { -stride } else { stride },
        }
    }

    fn slots(&self) -> u64 {
        ((1 << self.positions) - 1) << self.first_slot
    }

    fn cells(&self) -> u8 {
        self.positions + self.length - 1
    }

    fn cell(&self, along: u8) -> usize {
        usize::from(self.first_cell.wrapping_add_signed(self.stride * along as i8)) % MOST_CELLS
    }

    fn mark(&self, cells: &mut [Touching; MOST_CELLS]) {
        let (all, mut covering) = (self.slots(), 0);
        let placement = |position: u8| (1_u64 << self.first_slot).unbounded_shl(position.into()) & all;
        for along in 0..self.cells() {
            let (trailing, leading) = (placement(along), placement(along.wrapping_sub(self.length - 1)));
            let cell = &mut cells[self.cell(along)];
            covering |= trailing;
            cell.entering |= leading & all << 1;
            cell.entering_back |= trailing & all >> 1;
            cell.covering |= covering;
            covering ^= leading;
        }
    }
}
