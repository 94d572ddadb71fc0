//! Reading and writing puzzle files.
//!
//! [`read`] streams files, folders and standard input, [`read_one`] or [`parse`] takes one puzzle from text, and [`write()`]
//! gives one back. The format is detected from the content.

#[cfg(feature = "cli")]
pub(crate) mod answers;
pub(crate) mod decode;
mod detect;
mod document;
mod drawn;
mod error;
pub(crate) mod input;
mod json;
mod kind;
mod line_file;
mod listed;
mod lookahead;
mod options;
pub mod pddl;
mod scan;
pub(crate) mod solution;
mod statement;
mod suite;
mod table;
pub(crate) mod text;
mod writer;

pub use document::{Parsed, read_one};
pub use error::{InputError, ReadError, WriteError};
pub use input::{ReadProgress, Reader, read};
pub use kind::Format;
pub use listed::columns::Columns;
pub use options::{Coordinates, ReadOptions};
pub use scan::{Entry, Item};
pub use solution::write_car_moves;
pub use suite::{Suite, suites};
pub use writer::{board_text, write, write_json};

use std::io::Write;

use crate::puzzle::Puzzle;
use document::Document;

/// Exactly one puzzle, in any format. Warnings go to standard error; [`read_one`] returns them instead.
///
/// ```
/// let puzzle = redcar::format::parse("ooBoAABooooooooo")?;
/// assert_eq!((puzzle.width(), puzzle.pieces().len()), (4, 2));
/// # Ok::<(), redcar::format::InputError>(())
/// ```
pub fn parse(text: &str) -> Result<Puzzle, InputError> {
    let parsed = read_one(text, &ReadOptions::default())?;
    for warning in &parsed.warnings {
        let _ = writeln!(std::io::stderr(), "warning: {warning}");
    }
    Ok(parsed.puzzle)
}

/// The `board` or `goal` of a record: what [`board_text`] gave, in this release or an earlier one.
pub fn parse_stored(text: &str) -> Result<Puzzle, InputError> {
    read_one(text, &ReadOptions { is_stored: true, ..ReadOptions::default() }).map(|parsed| parsed.puzzle)
}

/// The puzzles and warnings in bytes that are already at hand, which may be compressed or UTF-16.
pub fn read_bytes<'a>(
    bytes: &'a [u8],
    name: &str,
    options: &ReadOptions,
) -> impl Iterator<Item = Result<Item, ReadError>> + use<'a> {
    Document::new(decode::text_lines(bytes, options.encoding.as_deref()), options).named(name, 1, false)
}
