//! Stored records: read, merged, checked against each other, and reduced to a figure for each puzzle and entrant.

mod boards;
pub mod grid;
pub mod groups;
pub mod heuristics;
pub mod load;
pub mod order;
pub mod paths;
mod puzzle_text;
pub mod quantity;
pub mod runs;
mod text_file;
mod versions;
pub mod wrong;
