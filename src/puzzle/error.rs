//! Why a board is not a legal puzzle.

use thiserror::Error;

use super::{Cell, MAX_CELLS, MAX_PIECES, Side};

/// Why a board is not a legal puzzle. Each message names the pieces and the place.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum PuzzleError {
    #[error("the board has no cells")]
    EmptyBoard,
    #[error("a {width}x{height} board is past the limit of {MAX_CELLS} cells")]
    TooManyCells { width: usize, height: usize },
    #[error("{count} pieces are past the limit of {MAX_PIECES} pieces")]
    TooManyPieces { count: usize },
    #[error("the label {label:?} is empty or holds a control character")]
    BadLabel { label: String },
    #[error("two pieces are named {label}")]
    DuplicateLabel { label: String },
    #[error("{label} has length 0")]
    EmptyPiece { label: String },
    #[error("{label}, which starts at {corner}, runs off the {width}x{height} board")]
    OffBoard { label: String, corner: Cell, width: usize, height: usize },
    #[error("the wall at {cell} is off the {width}x{height} board")]
    WallOffBoard { cell: Cell, width: usize, height: usize },
    #[error("{first} and {second} both cover {cell}")]
    Overlap { first: String, second: String, cell: Cell },
    #[error("{label} covers the wall at {cell}")]
    OnWall { label: String, cell: Cell },
    #[error("there is no target piece")]
    NoTarget,
    #[error("the exit, on the {exit} side, is not in line with the target {label}")]
    ExitNotInLine { label: String, exit: Side },
}
