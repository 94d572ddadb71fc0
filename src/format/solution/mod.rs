//! Solutions as people, programs and language models write them.
//!
//! `read` cuts an input into solutions. Their moves are found only when the puzzle is known, since its labels
//! tell a move from a word: `notation` reads one move, `prose` finds the moves in a text, and `check` replays them.

mod check;
mod notation;
mod prose;
mod read;
mod table;

pub use check::{Accepted, Rejection, Solution, SolutionFault};
pub use read::read_solutions;
#[cfg(feature = "cli")]
pub(crate) use read::solutions_in;
pub use table::write_car_moves;
