//! Solutions as people, programs and language models write them.
//!
//! `read` cuts an input into solutions. Their moves are found only when the puzzle is known, since its labels tell a
//! move from a word. A free text goes through these steps, and only the last one plays a move:
//!
//! | Module | Step |
//! |---|---|
//! | `marks` | Drops the reasoning, and finds the part that is marked as the answer |
//! | `tokens` | Cuts a line into moves and words. `notation` reads one move, and `table` one with named fields |
//! | `prose` | Gathers the moves into lists, with the `cues` between them |
//! | `choice` | Decides which list is final |
//! | `check` | Replays it |

mod check;
mod choice;
mod cues;
mod marks;
mod notation;
mod prose;
mod read;
mod table;
mod tokens;

pub(crate) use check::Played;
pub use check::{Accepted, Rejection, Solution, SolutionFault};
pub use read::read_solutions;
#[cfg(feature = "cli")]
pub(crate) use read::solutions_in;
pub use table::write_car_moves;
