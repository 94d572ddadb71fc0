//! Why a picture could not be made.

use thiserror::Error;

use crate::puzzle::verify::ReplayError;

/// The most moves that one picture shows.
pub const MAX_MOVES: usize = 1000;

/// Why a picture could not be made.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum RenderError {
    #[error("a PNG cannot be animated; use GIF or SVG, or a sheet of frames")]
    StillFormat,
    #[error("{count} moves are past the limit of {MAX_MOVES} for a picture")]
    TooManyMoves { count: usize },
    #[error(transparent)]
    IllegalMove(#[from] ReplayError),
    #[error("the picture could not be encoded: {0}")]
    Encoding(String),
}
