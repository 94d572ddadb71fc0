//! The formats that list the pieces, each with its place.
//!
//! `hdu` and `jams` have one fixed layout each. Every other list, in text or JSON, goes through these steps:
//!
//! | Module | Step |
//! |---|---|
//! | `csv` | Finds the lists in a text. `header` cuts a table into records, and `bare` a list with no header |
//! | `columns` | Lists what the columns may mean, and `preamble` what the numbers above them may |
//! | `candidate` | Makes the puzzle of one such layout, from each `car` and the `target` |
//! | `inference` | Chooses among the puzzles, and refuses the list if a `doubt` remains |

mod bare;
mod builder;
mod candidate;
mod car;
pub(super) mod columns;
pub(super) mod csv;
mod doubt;
pub(super) mod hdu;
pub(super) mod header;
mod inference;
pub(super) mod jams;
pub(super) mod list;
pub(super) mod meaning;
mod preamble;
mod target;
pub(super) mod tokens;
