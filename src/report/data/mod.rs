//! Stored records: read, merged, checked against each other, and reduced to a figure for each puzzle and entrant.

mod boards;
mod ending;
mod entrant;
pub mod grid;
pub mod groups;
pub mod heuristics;
pub mod load;
pub mod order;
pub mod paths;
mod puzzle_facts;
mod puzzle_text;
mod quantity;
mod runs;
mod source;
mod text_file;
mod versions;
pub mod wrong;

pub use ending::Ending;
pub use entrant::Entrant;
pub use puzzle_facts::PuzzleFacts;
pub use quantity::Quantity;
pub use runs::{Runs, StoredRun};
pub use source::{RecordSource, RunLimits, ShardCopies};
