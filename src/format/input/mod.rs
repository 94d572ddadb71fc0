//! From the names that a user gives to a stream of puzzles.

mod progress;
mod reader;
mod sources;

pub use progress::ReadProgress;
#[cfg(feature = "cluster")]
pub(crate) use reader::contents;
#[cfg(feature = "cli")]
pub(crate) use reader::files;
pub use reader::{Reader, read};
