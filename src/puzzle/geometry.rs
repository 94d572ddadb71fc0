//! Cells, directions and pieces.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The line along which a piece slides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// Left and right.
    Horizontal,
    /// Up and down.
    Vertical,
}

impl Axis {
    /// The cell at `position` along row or column `line`.
    pub fn cell(self, line: usize, position: usize) -> Cell {
        match self {
            Self::Horizontal => Cell { row: line, column: position },
            Self::Vertical => Cell { row: position, column: line },
        }
    }
}

/// An edge of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Before the first column.
    Left,
    /// After the last column.
    Right,
    /// Above the first row.
    Top,
    /// Below the last row.
    Bottom,
}

impl Side {
    /// The axis of a piece that can slide toward this side.
    pub fn axis(self) -> Axis {
        match self {
            Self::Left | Self::Right => Axis::Horizontal,
            Self::Top | Self::Bottom => Axis::Vertical,
        }
    }

    /// The sign of a move toward this side.
    pub(crate) fn sign(self) -> i32 {
        if matches!(self, Self::Right | Self::Bottom) { 1 } else { -1 }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Left => "left",
            Self::Right => "right",
            Self::Top => "top",
            Self::Bottom => "bottom",
        })
    }
}

/// A square of the board, counted from 0 at the top left. It is displayed counted from 1, as people count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "row {}, column {}", self.row.saturating_add(1), self.column.saturating_add(1))
    }
}

/// A straight piece.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The user's own name for it.
    pub label: String,
    /// The line along which it slides.
    pub axis: Axis,
    /// Its top-left cell.
    pub corner: Cell,
    /// The number of cells that it covers.
    pub length: usize,
}

impl Piece {
    /// The row of a horizontal piece, or the column of a vertical one. It never changes.
    pub fn line(&self) -> usize {
        match self.axis {
            Axis::Horizontal => self.corner.row,
            Axis::Vertical => self.corner.column,
        }
    }

    /// The corner's place along the line: the one coordinate that a move changes.
    pub fn position(&self) -> usize {
        match self.axis {
            Axis::Horizontal => self.corner.column,
            Axis::Vertical => self.corner.row,
        }
    }

    /// The same piece at another position on its line.
    pub fn at(&self, position: usize) -> Self {
        Self { corner: self.axis.cell(self.line(), position), ..self.clone() }
    }

    /// The cells that it covers, from its corner.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (axis, line, position) = (self.axis, self.line(), self.position());
        (position..position + self.length).map(move |along| axis.cell(line, along))
    }
}
