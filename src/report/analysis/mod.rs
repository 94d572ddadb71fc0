//! What the measurements show: figures and tests, with no words yet.

pub mod baseline;
pub mod contest;
pub mod effort;
pub mod paired;
pub mod score;
pub mod standings;
pub mod study;
