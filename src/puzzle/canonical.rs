//! One form for all the ways of writing a board: any labels, any order of pieces, any reflection or rotation.
//!
//! Of a rectangle's eight symmetries, two put the exit on the right, and each is the other upside down. The canonical
//! form is the lesser of those two.

use super::goal::Goal;
use super::{Axis, Cell, Piece, Puzzle, Side};

/// What no move changes. Boards that can reach each other have the same skeleton.
///
/// No side or length passes 256, so each fits a byte once 1 is taken from it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Skeleton {
    last_column: u8,
    last_row: u8,
    target: u8,
    /// The axis, line and length less 1 of each piece. Those of one line are in their order along it.
    pieces: Vec<(Axis, u8, u8)>,
    walls: Vec<[u8; 2]>,
    /// The position of each piece on the goal board. It is empty if there is none.
    goal: Vec<u8>,
}

/// A board without labels, turned so that its exit is on the right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Unlabelled {
    pub(crate) skeleton: Skeleton,
    /// The position of each of the skeleton's pieces.
    pub(crate) positions: Vec<u8>,
}

impl Unlabelled {
    /// Equal for two puzzles exactly if they differ only in labels, or by a reflection or rotation.
    pub(crate) fn canonical(puzzle: &Puzzle) -> Self {
        Self::turned(puzzle, false).min(Self::turned(puzzle, true))
    }

    /// The same board with its rows in the opposite order.
    pub(crate) fn upside_down(&self) -> Self {
        Self::turned(&self.puzzle(), true)
    }

    fn turned(puzzle: &Puzzle, upside_down: bool) -> Self {
        let is_transposed = puzzle.exit().axis() == Axis::Vertical;
        let is_reversed = matches!(puzzle.exit(), Side::Left | Side::Top);
        let transposed = |row, column| if is_transposed { (column, row) } else { (row, column) };
        let (last_row, last_column) = transposed(puzzle.height() - 1, puzzle.width() - 1);
        let turn = |cell: Cell| {
            let (row, column) = transposed(cell.row, cell.column);
            let row = if upside_down { last_row - row } else { row };
            let column = if is_reversed { last_column - column } else { column };
            [row as u8, column as u8]
        };
        // As one number, which sorts by axis, line and position.
        let place = |piece: &Piece| {
            let far_end = piece.axis.cell(piece.line(), piece.position() + piece.length - 1);
            let [row, column] = turn(piece.corner).min(turn(far_end));
            let is_vertical = (piece.axis == Axis::Vertical) != is_transposed;
            let (line, position) = if is_vertical { (column, row) } else { (row, column) };
            u32::from_be_bytes([is_vertical.into(), line, position, (piece.length - 1) as u8])
        };

        let mut places: Vec<u32> = puzzle.pieces().iter().map(place).collect();
        let target = places[puzzle.target()];
        let ends = puzzle.pieces().iter().zip(puzzle.goal().unwrap_or_default());
        let mut goal: Vec<(u32, u8)> =
            ends.map(|(piece, &end)| (place(piece), place(&piece.at(end)).to_be_bytes()[2])).collect();
        goal.sort_unstable();
        places.sort_unstable();
        let mut walls: Vec<[u8; 2]> = puzzle.walls().iter().copied().map(turn).collect();
        walls.sort_unstable();
        let (pieces, positions) = (places.iter().map(|place| place.to_be_bytes()))
            .map(|[is_vertical, line, position, length]| {
                ((if is_vertical == 1 { Axis::Vertical } else { Axis::Horizontal }, line, length), position)
            })
            .unzip();
        let skeleton = Skeleton {
            last_column: last_column as u8,
            last_row: last_row as u8,
            target: places.partition_point(|&place| place < target) as u8,
            pieces,
            walls,
            goal: goal.into_iter().map(|(_, position)| position).collect(),
        };
        Self { skeleton, positions }
    }

    /// The board, with each piece labelled by its number.
    pub(crate) fn puzzle(&self) -> Puzzle {
        let Skeleton { last_column, last_row, target, pieces, walls, goal } = &self.skeleton;
        let pieces = pieces.iter().zip(&self.positions).enumerate();
        let pieces = pieces.map(|(number, (&(axis, line, length), &position))| Piece {
            label: number.to_string(),
            axis,
            corner: axis.cell(line.into(), position.into()),
            length: usize::from(length) + 1,
        });
        let start = Puzzle {
            width: usize::from(*last_column) + 1,
            height: usize::from(*last_row) + 1,
            pieces: pieces.collect(),
            walls: walls
                .iter()
                .map(|&[row, column]| Cell { row: row.into(), column: column.into() })
                .collect(),
            target: usize::from(*target),
            exit: Side::Right,
            goal: None,
        };
        if goal.is_empty() {
            return start;
        }
        let positions: Vec<usize> = goal.iter().map(|&position| position.into()).collect();
        let pieces = start.pieces.iter().zip(&positions).map(|(piece, &end)| piece.at(end)).collect();
        let board = Puzzle { pieces, ..start.clone() };
        Puzzle { goal: Some(Box::new(Goal { board, positions })), ..start }
    }

    /// The skeleton and the positions, as bytes that no other form has.
    ///
    /// Stored records hold their hash, so neither they nor the order of forms may change.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Skeleton { last_column, last_row, target, pieces, walls, goal } = &self.skeleton;
        let mut bytes = Vec::with_capacity(4 + 4 * pieces.len() + 2 * walls.len());
        bytes.extend([*last_column, *last_row, *target, pieces.len() as u8]);
        for &(axis, line, length) in pieces {
            bytes.extend([u8::from(axis == Axis::Vertical), line, length]);
        }
        bytes.extend(walls.as_flattened());
        bytes.extend(&self.positions);
        if !goal.is_empty() {
            // The first piece's axis stands here in a form with no goal, and is 0 or 1.
            bytes.splice(4..4, [u8::MAX].into_iter().chain(goal.iter().copied()));
        }
        bytes
    }
}
