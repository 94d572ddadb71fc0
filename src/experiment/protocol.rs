//! The lines of JSON between an experiment and a worker process.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::entrant::PlannedEntrant;
use crate::record::Record;
use crate::record::limits::Limits;

/// Within the scratch folder: what an external solver wrote to its standard output and error in its last run.
pub(super) const OUTPUT_FILES: [&str; 2] = ["stdout", "stderr"];

/// The first line that a worker gets. Each later one is a puzzle, and an empty one is the last.
#[derive(Serialize, Deserialize)]
pub(super) struct WorkerSetup {
    pub(super) entrant: PlannedEntrant,
    pub(super) limits: Limits,
    pub(super) seed: u32,
    /// Whether each thread is held to a core.
    pub(super) pin: bool,
    /// For an external solver: a private folder for the files of its run.
    pub(super) scratch: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum WorkerReply {
    /// A heuristic of the user's own is being tried for the first time, which is when it may load a model.
    Loading,
    /// The first run starts now.
    Loaded,
    Measured {
        record: Box<Record>,
        /// Whether the next run needs a new process.
        is_spent: bool,
    },
    /// The run could not be made, through no fault of the entrant.
    Failed(String),
}
