//! Reading and writing puzzle files.
//!
//! [`read`] streams files, folders and standard input, [`parse`] takes one puzzle from text, and [`write()`]
//! gives one back. The format is detected from the content.

#[cfg(feature = "cli")]
pub(crate) mod answers;
pub(crate) mod decode;
mod detect;
mod document;
mod drawn;
mod error;
mod foreign;
pub(crate) mod input;
mod json;
mod kind;
mod lines;
mod listed;
mod options;
pub mod pddl;
mod scan;
pub(crate) mod solution;
mod suite;
pub(crate) mod text;
mod writer;

pub use document::{Parsed, parse_with, read_one};
pub use error::{InputError, ReadError, WriteError};
pub use input::{ReadProgress, Reader, read};
pub use kind::Format;
pub use listed::columns::Columns;
pub use options::{Coordinates, ReadOptions};
pub use scan::{Entry, Item};
pub use solution::write_car_moves;
pub use suite::{Suite, suites};
pub use writer::{board_text, write, write_json};

use crate::puzzle::Puzzle;
use document::Document;

/// Exactly one puzzle, in any format.
///
/// ```
/// let puzzle = redcar::format::parse("ooBoAABooooooooo")?;
/// assert_eq!((puzzle.width(), puzzle.pieces().len()), (4, 2));
/// # Ok::<(), redcar::format::InputError>(())
/// ```
pub fn parse(text: &str) -> Result<Puzzle, InputError> {
    parse_with(text, &ReadOptions::default())
}

/// The `board` or `goal` of a record: what [`board_text`] gave, in this release or an earlier one.
pub fn parse_stored(text: &str) -> Result<Puzzle, InputError> {
    parse(text)
}

/// A board drawn one row a line, at any indentation. `A` or `X` is the target, and `x` or `#` a wall.
///
/// ```
/// let puzzle = redcar::format::parse_grid(
///     "..B.
///      AAB.
///      ....
///      ...x",
/// )?;
/// assert_eq!(puzzle.walls().len(), 1);
/// # Ok::<(), redcar::format::InputError>(())
/// ```
pub fn parse_grid(text: &str) -> Result<Puzzle, InputError> {
    parse_with(text, &ReadOptions { format: Some(Format::Grid), ..ReadOptions::default() })
}

/// The puzzles and warnings in bytes that are already at hand, which may be compressed or UTF-16.
pub fn read_bytes<'a>(
    bytes: &'a [u8],
    name: &str,
    options: &ReadOptions,
) -> impl Iterator<Item = Result<Item, ReadError>> + use<'a> {
    Document::new(decode::text_lines(bytes, options.encoding.as_deref()), options).named(name, 1, false)
}
