//! Which of several equally hard states is a cluster's puzzle.

use crate::engine::space::Positions;
use crate::puzzle::{Axis, Puzzle};

/// The state with the lowest of these wins, on the board or on its [mirror image](super::mirror). They are the cells of
/// the horizontal pieces and of the vertical ones, with a byte for each row.
pub(super) fn tie_break(pieces: &Puzzle, positions: &Positions, is_mirrored: bool) -> (u64, u64) {
    let (mut horizontal, mut vertical) = (0_u64, 0_u64);
    for (piece, &position) in pieces.pieces().iter().zip(positions) {
        let third = u64::from(piece.length == 3);
        match piece.axis {
            Axis::Horizontal => {
                horizontal |= (0b11 | third << 2) << (piece.corner.row * 8 + usize::from(position))
            }
            Axis::Vertical => {
                vertical |= (0x101 | third << 16) << (usize::from(position) * 8 + piece.corner.column)
            }
        }
    }
    if is_mirrored { (horizontal.swap_bytes(), vertical.swap_bytes()) } else { (horizontal, vertical) }
}
