//! What every strategy is given and gives back: the task, the limits, progress and the outcome.

mod control;
mod counter;
mod driver;
mod histogram;
mod incumbent;
mod outcome;
mod progress;
pub(crate) mod scratch;
mod statistics;
mod strategy;
mod task;
mod workers;

pub use control::Control;
pub use driver::Settings;
pub use histogram::Histogram;
pub use incumbent::Incumbent;
pub use outcome::{Counters, Outcome, Verdict};
pub use progress::{Progress, Snapshot};
pub use strategy::Strategy;
pub use task::Task;

pub use crate::runtime::memory::Lease;
pub use crate::runtime::stop::{Interrupt, Stop};
pub(crate) use driver::Driver;
pub(crate) use workers::Workers;
