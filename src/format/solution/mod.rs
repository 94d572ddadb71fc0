//! Solutions as people, programs and language models write them.
//!
//! `read` cuts an input into solutions. Their moves are found only when the puzzle is known, since its labels tell a
//! move from a word. A free text goes through these steps, and only the last one plays a move:
//!
//! | Module | Step |
//! |---|---|
//! | `reply` | Drops the reasoning, and finds the part that is marked as the answer. `markup` knows tags, LaTeX and JSON |
//! | `tokens` | Cuts a line into moves and words. `notation` and `motion` read one move, and `table` one with named fields |
//! | `run` | Tells stated moves from those that are only mentioned. `unread` finds what should have been a move |
//! | `prose` | Gathers the stated moves into `list`s, and gives each clause beside them its `tone` |
//! | `choice` | Decides which list is final |
//! | `remarks` | Accounts for all else in and after that list |
//! | `resolve` | Finds the piece and the distance of each `written` move |
//! | `check` | Replays them |

mod check;
mod choice;
mod harmless;
mod list;
mod markup;
mod motion;
mod notation;
mod prose;
mod read;
mod remarks;
mod reply;
mod resolve;
mod run;
mod table;
mod tokens;
mod tone;
mod unread;
mod words;
mod written;

pub(crate) use check::Played;
pub use check::{Accepted, Rejection, Solution, SolutionFault};
pub(crate) use read::TEXT_HEADER;
pub use read::read_solutions;
#[cfg(feature = "cli")]
pub(crate) use read::solutions_in;
pub use table::write_car_moves;
