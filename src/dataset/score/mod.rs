//! Grades free-text answers against proved optima.

mod grade;
#[cfg(feature = "cli")]
mod puzzles;
mod summary;

pub use grade::{AnswerVerdict, Grade, Grader};
#[cfg(feature = "cli")]
pub(crate) use puzzles::PuzzleSet;
pub use summary::ScoreSummary;
