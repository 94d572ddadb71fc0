//! Runs a grid of strategies, thread counts, puzzles and repeats, in worker processes.
//!
//! ```text
//! experiment ──▶ job (a thread) ──puzzle──▶ worker process ──▶ a built-in strategy, or an external solver's process
//!     ▼                         ◀──record──
//!  journal (the folder)
//! ```

mod cases;
mod cores;
mod crash;
mod dispatch;
mod entrant;
mod external;
mod failed_runs;
mod folder;
mod job;
mod plan;
mod pool;
mod protocol;
mod provenance;
mod runner;
mod schedule;
mod sweep;
mod usage;
mod worker;

pub use cases::Cases;
pub use dispatch::Experiment;
pub use external::solver::ExternalSolver;
pub use plan::ExperimentPlan;
pub use runner::WORKER;
pub use sweep::split_strategies;
pub use worker::serve;
