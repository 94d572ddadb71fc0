//! Runs a grid of strategies, thread counts, puzzles and repeats, one run at a time, in worker processes.
//!
//! ```text
//! experiment ──puzzle──▶ worker process ──▶ a built-in strategy, or an external solver's process
//!     ▼      ◀──record──
//!  journal (the folder)
//! ```

mod answer;
mod cases;
mod external;
mod journal;
mod link;
mod plan;
mod provenance;
mod schedule;
mod supervise;
mod usage;
mod worker;

pub use cases::Cases;
pub use link::Launcher;
pub use plan::{External, Plan};
pub use schedule::Experiment;
pub use worker::serve;
