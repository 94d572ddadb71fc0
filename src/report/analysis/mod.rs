//! What the measurements show: figures and tests, with no words yet.

pub mod baseline;
mod contest;
mod effort;
pub mod paired;
mod score;
mod standings;
mod study;

pub use contest::{Comparison, Contest};
pub use score::Score;
pub use standings::Standings;
pub use study::{ReportOptions, Study};
