//! The report's files, and its text for a terminal.

pub mod exports;
pub mod folder;
pub mod latex;
pub mod links;
pub mod page;
pub mod plot_folder;
mod puzzle_table;
pub mod runs_csv;
pub mod terminal;
