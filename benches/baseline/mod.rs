//! The yardstick: breadth-first search from the `pathfinding` crate, on packed positions and one occupancy mask.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use redcar::Puzzle;
use redcar::puzzle::Cell;
use smallvec::SmallVec;

const POSITION_BITS: usize = 4;

/// The least number of moves, for a board of up to 128 cells, 32 pieces and 16 cells a side.
pub fn least_moves(puzzle: &Puzzle) -> Option<usize> {
    let (cells, pieces) = (puzzle.width() * puzzle.height(), puzzle.pieces().len());
    assert!(
        cells <= 128 && pieces <= 32 && puzzle.width().max(puzzle.height()) <= 16,
        "the board is too large"
    );
    if cells <= 64 && pieces <= 16 { search::<u64>(puzzle) } else { search::<u128>(puzzle) }
}

trait Word:
    Copy
    + Eq
    + Hash
    + From<u8>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    fn low_byte(self) -> u8;
}

impl Word for u64 {
    fn low_byte(self) -> u8 {
        self as u8
    }
}

impl Word for u128 {
    fn low_byte(self) -> u8 {
        self as u8
    }
}

fn search<W: Word>(puzzle: &Puzzle) -> Option<usize> {
    let (pieces, none) = (puzzle.pieces(), W::from(0));
    let cover = |mask: W, cell: Cell| mask | W::from(1) << (cell.row * puzzle.width() + cell.column);
    let walls = puzzle.walls().iter().copied().fold(none, cover);
    let footprints: Vec<Vec<W>> = pieces
        .iter()
        .map(|piece| {
            let positions = 0..=puzzle.line_length(piece.axis) - piece.length;
            positions.map(|position| piece.at(position).cells().fold(none, cover)).collect()
        })
        .collect();
    let field = |piece: usize, position: usize| W::from(position as u8) << (piece * POSITION_BITS);
    let read = |state: W, piece: usize| {
        usize::from((state >> (piece * POSITION_BITS)).low_byte()) % (1 << POSITION_BITS)
    };

    let neighbours = |&state: &W| {
        let mut occupied = walls;
        for (piece, footprints) in footprints.iter().enumerate() {
            occupied = occupied | footprints[read(state, piece)];
        }
        let mut neighbours = SmallVec::<[W; 64]>::new();
        for (piece, footprints) in footprints.iter().enumerate() {
            let here = read(state, piece);
            let (obstacles, rest) = (occupied ^ footprints[here], state ^ field(piece, here));
            let is_clear = |position: &usize| footprints[*position] & obstacles == none;
            for position in (0..here).rev().take_while(is_clear) {
                neighbours.push(rest | field(piece, position));
            }
            for position in (here + 1..footprints.len()).take_while(is_clear) {
                neighbours.push(rest | field(piece, position));
            }
        }
        neighbours
    };
    let start =
        pieces.iter().enumerate().fold(none, |state, (index, piece)| state | field(index, piece.position()));
    let (target, exit) = (puzzle.target(), puzzle.exit_position());
    let path = pathfinding::prelude::bfs(&start, neighbours, |&state| read(state, target) == exit)?;
    Some(path.len() - 1)
}
