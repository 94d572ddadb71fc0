//! Data sets: duplicates, hints, exact distances and the grading of answers.

mod dedupe;
mod generate;
mod hint;
mod oracle;
pub mod score;

pub use dedupe::{Deduplicator, Sameness};
pub use generate::{Amount, Climber, Generator, Quota};
pub use hint::BestMoves;
pub use oracle::Oracle;
