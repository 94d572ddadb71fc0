//! The report's files, and its text for a terminal.

pub mod exports;
pub mod figures;
pub mod folder;
pub mod kept;
pub mod latex;
pub mod page;
mod puzzle_table;
pub mod runs_csv;
pub mod terminal;
