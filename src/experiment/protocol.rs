//! The lines of JSON between an experiment and a worker process.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::entrant::PlannedEntrant;
use crate::record::Record;
use crate::record::limits::Limits;

/// Within the scratch folder: what an external solver wrote to its standard output and error in its last run.
pub const OUTPUT_FILES: [&str; 2] = ["stdout", "stderr"];

/// The first line that a worker gets. Each later one is a puzzle, and an empty one is the last.
#[derive(Serialize, Deserialize)]
pub struct WorkerSetup {
    pub entrant: PlannedEntrant,
    pub limits: Limits,
    pub seed: u32,
    /// Whether each thread is held to a core.
    pub pin: bool,
    /// For an external solver: a private folder for the files of its run.
    pub scratch: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub enum WorkerReply {
    /// A heuristic of the user's own is being tried for the first time, which is when it may load a model.
    Loading,
    /// The first run starts now.
    Loaded,
    Measured {
        record: Box<Record>,
        /// Whether the next run needs a new process.
        needs_new_worker: bool,
    },
    /// The run could not be made, through no fault of the entrant.
    Failed(String),
}
