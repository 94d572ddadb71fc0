//! A validated board, its labels, moves and metrics. Nothing here is tuned for speed.

pub(crate) mod canonical;
pub(crate) mod certificate;
mod error;
mod geometry;
mod goal;
mod moves;
pub(crate) mod verify;

use std::fmt;

use unicode_width::UnicodeWidthStr;

pub use error::PuzzleError;
pub use geometry::{Axis, Cell, Piece, Side};
use goal::Goal;
pub use goal::GoalError;
pub use moves::{Metric, Move};

/// The most cells that a board may have.
pub const MAX_CELLS: usize = 256;
/// The most pieces that a board may hold.
pub const MAX_PIECES: usize = 64;

/// A legal board: every piece lies on it, nothing overlaps, and the exit is in line with the target.
///
/// It is solved when the target touches the exit or, if it has a [goal board](Self::with_goal), when every piece
/// stands as there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    width: usize,
    height: usize,
    pieces: Vec<Piece>,
    walls: Vec<Cell>,
    target: usize,
    exit: Side,
    goal: Option<Box<Goal>>,
}

impl Puzzle {
    /// Checks a board. `target` is an index into `pieces`.
    pub fn new(
        width: usize,
        height: usize,
        pieces: Vec<Piece>,
        mut walls: Vec<Cell>,
        target: usize,
        exit: Side,
    ) -> Result<Self, PuzzleError> {
        walls.sort_unstable();
        walls.dedup();
        let puzzle = Self { width, height, pieces, walls, target, exit, goal: None };
        puzzle.check_limits()?;
        puzzle.check_pieces()?;
        puzzle.check_cells()?;
        Ok(puzzle)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The pieces, in the order given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The fixed cells, row by row.
    pub fn walls(&self) -> &[Cell] {
        &self.walls
    }

    /// The target's index in [`pieces`](Self::pieces).
    pub fn target(&self) -> usize {
        self.target
    }

    /// The side that the target must reach.
    pub fn exit(&self) -> Side {
        self.exit
    }

    /// The number of cells in a line along `axis`.
    pub fn line_length(&self, axis: Axis) -> usize {
        match axis {
            Axis::Horizontal => self.width,
            Axis::Vertical => self.height,
        }
    }

    /// The target's [position](Piece::position) when it touches the exit.
    pub fn exit_position(&self) -> usize {
        let target = self.target_piece();
        match self.exit {
            Side::Left | Side::Top => 0,
            Side::Right | Side::Bottom => self.line_length(target.axis) - target.length,
        }
    }

    /// Each piece's [position](Piece::position).
    pub fn positions(&self) -> Vec<usize> {
        self.pieces.iter().map(Piece::position).collect()
    }

    /// The same puzzle, with the same goal, but with each piece at the given [position](Piece::position).
    ///
    /// # Panics
    /// If there is not one position for each piece.
    pub fn rearranged(&self, positions: impl IntoIterator<Item = usize>) -> Result<Self, PuzzleError> {
        let pieces: Vec<Piece> = self.pieces.iter().zip(positions).map(|(piece, to)| piece.at(to)).collect();
        assert_eq!(pieces.len(), self.pieces.len(), "one position for each piece");
        let board = Self::new(self.width, self.height, pieces, self.walls.clone(), self.target, self.exit)?;
        Ok(Self { goal: self.goal.clone(), ..board })
    }

    /// The same puzzle without the piece or the wall on `cell`. The target cannot be removed.
    pub fn without(&self, cell: Cell) -> Self {
        let mut rest = self.clone();
        rest.walls.retain(|&wall| wall != cell);
        rest.goal.iter_mut().for_each(|goal| goal.board.walls.retain(|&wall| wall != cell));
        if let Some(index) = self.piece_at(cell).filter(|&index| index != self.target) {
            rest.pieces.remove(index);
            rest.target -= usize::from(index < self.target);
            if let Some(goal) = &mut rest.goal {
                goal.positions.remove(index);
                let pieces = rest.pieces.iter().zip(&goal.positions).map(|(piece, &to)| piece.at(to));
                (goal.board.pieces, goal.board.target) = (pieces.collect(), rest.target);
                goal.board.exit = rest.exit;
            }
        }
        rest
    }

    /// A move in the user's own labels, such as `B+2`.
    pub fn notation(&self, slide: Move) -> String {
        format!("{}{:+}", self.pieces[slide.piece].label, slide.cells)
    }

    /// The index of the piece that covers `cell`.
    pub fn piece_at(&self, cell: Cell) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.cells().any(|own| own == cell))
    }

    pub(crate) fn target_piece(&self) -> &Piece {
        &self.pieces[self.target]
    }

    /// Every cell of the board, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Cell { row, column }))
    }

    /// The number of cells that hold neither a piece nor a wall.
    pub(crate) fn empty_count(&self) -> usize {
        self.width * self.height
            - self.walls.len()
            - self.pieces.iter().map(|piece| piece.length).sum::<usize>()
    }

    /// The text of each cell, row by row: a piece's label, `empty` or `wall`.
    pub(crate) fn rows<'a>(&'a self, empty: &'a str, wall: &'a str) -> Vec<Vec<&'a str>> {
        let mut rows = vec![vec![empty; self.width]; self.height];
        for cell in &self.walls {
            rows[cell.row][cell.column] = wall;
        }
        for piece in &self.pieces {
            piece.cells().for_each(|cell| rows[cell.row][cell.column] = &piece.label);
        }
        rows
    }

    fn check_limits(&self) -> Result<(), PuzzleError> {
        let (width, height) = (self.width, self.height);
        match width.saturating_mul(height) {
            0 => Err(PuzzleError::EmptyBoard),
            cells if cells > MAX_CELLS => Err(PuzzleError::TooManyCells { width, height }),
            _ if self.pieces.len() > MAX_PIECES => {
                Err(PuzzleError::TooManyPieces { count: self.pieces.len() })
            }
            _ => Ok(()),
        }
    }

    fn check_pieces(&self) -> Result<(), PuzzleError> {
        let (width, height, mut endings) = (self.width, self.height, [false; 256]);
        for (index, piece) in self.pieces.iter().enumerate() {
            let label = || piece.label.clone();
            if piece.label.is_empty() || piece.label.chars().any(char::is_control) {
                return Err(PuzzleError::BadLabel { label: label() });
            }
            if piece.length == 0 {
                return Err(PuzzleError::EmptyPiece { label: label() });
            }
            let end = piece.position().saturating_add(piece.length);
            if !self.contains(piece.corner) || end > self.line_length(piece.axis) {
                return Err(PuzzleError::OffBoard { label: label(), corner: piece.corner, width, height });
            }
            // Labels mostly differ in their last byte, which spares comparing each pair.
            let ending = usize::from(piece.label.as_bytes()[piece.label.len() - 1]);
            if std::mem::replace(&mut endings[ending], true)
                && self.pieces[..index].iter().any(|earlier| earlier.label == piece.label)
            {
                return Err(PuzzleError::DuplicateLabel { label: label() });
            }
        }
        let target = self.pieces.get(self.target).ok_or(PuzzleError::NoTarget)?;
        if target.axis != self.exit.axis() {
            return Err(PuzzleError::ExitNotInLine { label: target.label.clone(), exit: self.exit });
        }
        Ok(())
    }

    fn check_cells(&self) -> Result<(), PuzzleError> {
        let mut owners = [None::<u8>; MAX_CELLS];
        for (piece, index) in self.pieces.iter().zip(0..) {
            for cell in piece.cells() {
                if let Some(other) = owners[cell.row * self.width + cell.column].replace(index) {
                    let first = self.pieces[usize::from(other)].label.clone();
                    return Err(PuzzleError::Overlap { first, second: piece.label.clone(), cell });
                }
            }
        }
        for &cell in &self.walls {
            if !self.contains(cell) {
                return Err(PuzzleError::WallOffBoard { cell, width: self.width, height: self.height });
            }
            if let Some(index) = owners[cell.row * self.width + cell.column] {
                return Err(PuzzleError::OnWall {
                    label: self.pieces[usize::from(index)].label.clone(),
                    cell,
                });
            }
        }
        Ok(())
    }

    fn contains(&self, cell: Cell) -> bool {
        cell.row < self.height && cell.column < self.width
    }
}

/// The starting board, one row a line, with `.` for an empty cell and `#` for a wall.
impl fmt::Display for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = self.pieces.iter().map(|piece| piece.label.width()).max().unwrap_or(1);
        let padded = |text: &str| text.to_owned() + &" ".repeat(widest.saturating_sub(text.width()) + 1);
        for row in self.rows(".", "#") {
            writeln!(out, "{}", row.into_iter().map(padded).collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
