//! Solutions as people, programs and language models write them.
//!
//! `read` cuts an input into solutions. Their moves are found only when the puzzle is known, since its labels tell a
//! move from a word. A free text goes through these steps, and only the last one plays a move:
//!
//! | Module | Step |
//! |---|---|
//! | `marks` | Drops the reasoning, and finds the part that is marked as the answer |
//! | `tokens` | Cuts a line into moves and words. `notation` reads one move, and `table` one with named fields |
//! | `run` | Tells stated moves from those that are only mentioned. `unread` finds what should have been a move |
//! | `prose` | Gathers the stated moves into `list`s, and gives each clause beside them its `tone` |
//! | `choice` | Decides which list is final |
//! | `remarks` | Accounts for all else in and after that list |
//! | `check` | Replays it |

mod check;
mod choice;
mod list;
mod marks;
mod notation;
mod prose;
mod read;
mod remarks;
mod run;
mod table;
mod tokens;
mod tone;
mod unread;

pub(crate) use check::Played;
pub use check::{Accepted, Rejection, Solution, SolutionFault};
pub use read::read_solutions;
#[cfg(feature = "cli")]
pub(crate) use read::solutions_in;
pub use table::write_car_moves;
