//! From the names that a user gives to a stream of puzzles.

mod bytes;
mod document;
mod lines;
mod reader;
mod sources;

pub use bytes::ReadProgress;
pub(super) use document::{Document, Findings, Parser, Scan};
pub(crate) use lines::{Cut, Line, Lines};
#[cfg(feature = "cluster")]
pub(crate) use reader::contents;
pub use reader::{Entry, Item, Reader, read};
