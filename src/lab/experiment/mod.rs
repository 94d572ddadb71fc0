//! Runs a grid of strategies, thread counts, puzzles and repeats, one run at a time, in worker processes.
//!
//! ```text
//! experiment ──puzzle──▶ worker process ──▶ a built-in strategy, or an external solver's process
//!     ▼      ◀──record──
//!  journal (the folder)
//! ```

mod answer;
mod cases;
mod entrant;
mod external;
mod journal;
mod plan;
mod protocol;
mod provenance;
mod runner;
mod schedule;
mod supervise;
mod usage;
mod worker;

pub use cases::Cases;
pub use entrant::ExternalSolver;
pub use plan::ExperimentPlan;
pub use runner::Launcher;
pub use schedule::Experiment;
pub use worker::serve;
