//! Puzzles in JSON.
//!
//! `stream` cuts a file into values, and `value` finds the puzzles in each. A board is in this project's `own` form, or
//! else is `foreign`: a drawing, or a list of `cars`.

mod cars;
mod foreign;
mod own;
mod stream;
mod value;

pub(super) use stream::JsonParser;
pub(super) use value::add_puzzles;
