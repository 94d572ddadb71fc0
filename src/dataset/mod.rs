//! Data sets for training and testing models: making puzzles, keeping splits apart, and grading replies.
//!
//! ```
//! use redcar::dataset::{AnswerVerdict, Grader};
//! use redcar::{Metric, Settings, Solver, format};
//!
//! let puzzle = format::parse("ooBoooooBoooAABooooooooooooooooooooo")?;
//! let grader = Grader::new(Solver::new("auto", Settings::default())?, Metric::Moves);
//! let grade = grader.grade(&puzzle, Some("<think>A+4 is blocked.</think> Move B down 3, then A right 4."));
//! assert_eq!(grade.verdict, Some(AnswerVerdict::Optimal));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clusters;
mod dedupe;
mod example;
mod generate;
mod hint;
mod oracle;
pub(crate) mod puzzle_set;
mod quota;
mod sample;
pub(crate) mod score;
pub(crate) mod spool;

pub use clusters::{Exclusion, Sameness};
pub use dedupe::Deduplicator;
pub use example::{Example, prompt};
pub(crate) use generate::Headway;
pub use generate::{Climber, Generator};
pub use hint::BestMoves;
pub use oracle::Oracle;
pub use quota::{Amount, Quota};
pub use sample::{Sampled, Sampler};
pub use score::{AnswerVerdict, Grade, Grader};
