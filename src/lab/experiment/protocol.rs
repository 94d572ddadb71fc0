//! The lines of JSON between an experiment and a worker process.

use std::ffi::OsString;
use std::io;

use serde::{Deserialize, Serialize};

use super::entrant::PlannedEntrant;
use crate::engine::search::Task;
use crate::lab::limits::Limits;
use crate::lab::record::Record;
use crate::puzzle::{Metric, Puzzle};

/// Within the scratch folder: what an external solver wrote to its standard output and error in its last run.
pub(super) const OUTPUT_FILES: [&str; 2] = ["stdout", "stderr"];

/// The first line that a worker gets.
#[derive(Serialize, Deserialize)]
pub(super) struct WorkerSetup {
    pub(super) entrant: PlannedEntrant,
    pub(super) limits: Limits,
    /// A folder for files that last one run.
    pub(super) scratch: OsString,
}

/// Each later line.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct WorkerRequest {
    pub(super) puzzle: Puzzle,
    pub(super) goal: Option<Puzzle>,
}

impl WorkerRequest {
    pub(super) fn task(&self, metric: Metric) -> io::Result<Task<'_>> {
        let task = Task::new(&self.puzzle, metric);
        self.goal.iter().try_fold(task, Task::with_goal).map_err(io::Error::other)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum WorkerReply {
    Measured {
        record: Box<Record>,
        /// Whether the next run needs a new process.
        is_spent: bool,
    },
    /// The run could not be made, through no fault of the entrant.
    Failed(String),
}
