//! A move as a text gives it, before it is checked against the board.

use crate::puzzle::Side;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PieceName {
    /// An index into the puzzle's pieces.
    Known(usize),
    Unknown(String),
    /// The row and column, from 1, of a cell that the piece covers just before the move.
    Cell(u64, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Right or down.
    Forward,
    Back,
    Toward(Side),
}

impl Direction {
    pub fn sign(self) -> i32 {
        match self {
            Self::Forward => 1,
            Self::Back => -1,
            Self::Toward(side) => side.sign(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Distance {
    Cells(u64),
    /// It is one cell.
    Unstated,
    ToExit,
    /// As far as the piece can go.
    Farthest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove {
    pub text: String,
    pub line: u64,
    pub piece: PieceName,
    pub direction: Direction,
    pub distance: Distance,
    /// Whether it is a move even in a sentence, as `B+2` and `B up 2` are, and `a r` and `I 2` are not.
    pub is_certain: bool,
    /// `Move B up 2`, `B moves up 2`.
    pub has_verb: bool,
    /// `B can move up 2`, which may only foretell or echo a move.
    pub is_tentative: bool,
}

impl WrittenMove {
    pub fn is_signed(&self) -> bool {
        !matches!(self.direction, Direction::Toward(_))
    }

    /// Whether both may be one move, written twice.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_as_far = match (self.distance, other.distance) {
            (Distance::Cells(own), Distance::Cells(other)) => own == other,
            _ => true,
        };
        self.piece == other.piece && self.direction.sign() == other.direction.sign() && is_as_far
    }
}
