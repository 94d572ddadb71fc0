//! Grades free-text answers against proved optima.

mod grade;
#[cfg(feature = "cli")]
pub(crate) mod matching;
#[cfg(feature = "cli")]
pub(crate) mod summary;

pub use grade::{AnswerVerdict, Grade, Grader};
