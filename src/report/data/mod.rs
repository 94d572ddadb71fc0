//! Stored records: read, merged, checked against each other, and reduced to a figure for each puzzle and entrant.

pub mod grid;
pub mod groups;
pub mod judge;
pub mod load;
pub mod paths;
pub mod quantity;
pub mod runs;
mod versions;
