//! A quick proof that a state is not minimal, with no search.
//!
//! It finds the ranges that some optimal solution keeps within, as `engine/space/relevance.rs` does, but on one word. A
//! *bystander* is a piece that no other's range touches. That solution is then as good with it as without it.

use super::wall_sets::Cells;
use crate::engine::space::Positions;
use crate::puzzle::{Axis, Puzzle};

/// More than a 7x7 holds.
const MOST_PIECES: usize = 25;

/// A piece at position 0.
#[derive(Clone, Copy, Default)]
struct Shape {
    cells: Cells,
    line: Cells,
    /// The shift that takes a cell to the next one of its line, and the one that takes it a whole piece further.
    step: u32,
    length: u32,
}

/// The pieces of a board of up to 7x7, of which the first is the target.
pub(super) struct Shapes {
    shapes: [Shape; MOST_PIECES],
    count: usize,
}

impl Shapes {
    pub(super) fn of(pieces: &Puzzle) -> Self {
        let mut shapes = [Shape::default(); MOST_PIECES];
        for (shape, piece) in shapes.iter_mut().zip(pieces.pieces()) {
            let (step, line) = match piece.axis {
                Axis::Horizontal => (1, 0xFF << (8 * piece.line())),
                Axis::Vertical => (8, 0x0101_0101_0101_0101 << piece.line()),
            };
            let first = |count: usize| line & !(line << (step * count as u32));
            *shape = Shape {
                cells: first(piece.length),
                line: first(pieces.width()),
                step,
                length: step * piece.length as u32,
            };
        }
        Self { shapes, count: pieces.pieces().len() }
    }

    #[inline(always)]
    pub(super) fn has_bystander(&self, positions: &Positions, walls: Cells) -> bool {
        let (shapes, mut ranges) = (&self.shapes[..self.count], [0; MOST_PIECES]);
        for ((range, shape), &position) in ranges.iter_mut().zip(shapes).zip(positions) {
            *range = shape.cells << (shape.step * u32::from(position));
        }
        // The target goes from where it is to the exit.
        ranges[0] = shapes[0].line & (ranges[0] | ranges[0].wrapping_neg());
        let mut taken = ranges[1..self.count].iter().fold(0, |taken, range| taken | range);
        let (mut shared, mut gained) = (taken & ranges[0], ranges[0]);
        taken |= ranges[0];
        while std::mem::take(&mut gained) != 0 {
            for (range, &Shape { line, step, length, .. }) in ranges.iter_mut().zip(shapes) {
                // To leave a shared cell, the piece needs as many cells beside it as it is long.
                let (free, own) = (line & !walls, *range & shared);
                let ahead = own & free >> step & free >> (2 * step) & free >> length;
                let behind = own & free << step & free << (2 * step) & free << length;
                let needed = ahead << step
                    | ahead << (2 * step)
                    | ahead << length
                    | behind >> step
                    | behind >> (2 * step)
                    | behind >> length;
                let new = needed & !*range;
                (shared, gained) = (shared | new & taken, gained | new);
                (taken, *range) = (taken | new, *range | new);
            }
        }
        ranges[1..self.count].iter().any(|range| range & shared == 0)
    }
}
