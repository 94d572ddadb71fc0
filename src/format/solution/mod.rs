//! Solutions as people and programs write them.

mod check;
mod written;

pub use check::{Accepted, Solution};
pub use written::read_solutions;
