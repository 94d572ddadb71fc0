//! On a board of odd size the target's row is the middle one, so turning a cluster upside down gives another.
//!
//! Only one of the two is sieved. Ties fall differently in each, so each has a puzzle of its own.

use crate::puzzle::{Axis, Cell, Piece, Puzzle};
use crate::universe::label;

/// Which clusters a chunk answers for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Images {
    Own,
    /// Its own, and their mirror images.
    Both,
}

/// The cell as far from the bottom as this one is from the top.
pub(super) fn mirrored_cell(cell: Cell, height: usize) -> Cell {
    Cell { row: height - 1 - cell.row, ..cell }
}

/// A seed upside down, labelled as seeds are: the target, the pieces row by row, then column by column.
pub(super) fn mirrored(seed: &Puzzle) -> Puzzle {
    let flip = |piece: &Piece| {
        let bottom = if piece.axis == Axis::Vertical { piece.length - 1 } else { 0 };
        let corner = mirrored_cell(Cell { row: piece.corner.row + bottom, ..piece.corner }, seed.height());
        Piece { corner, ..piece.clone() }
    };
    let mut pieces: Vec<Piece> = seed.pieces().iter().map(flip).collect();
    pieces[1..].sort_by_key(|piece| (piece.axis == Axis::Vertical, piece.line(), piece.position()));
    pieces.iter_mut().enumerate().for_each(|(index, piece)| piece.label = label(index));
    let walls = seed.walls().iter().map(|&wall| mirrored_cell(wall, seed.height())).collect();
    Puzzle::new(seed.width(), seed.height(), pieces, walls, 0, seed.exit()).expect("a mirror image is legal")
}
