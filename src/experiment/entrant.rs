//! The strategies and programs that an experiment compares.

use serde::{Deserialize, Serialize};

use super::external::solver::ExternalSolver;
use crate::record::Record;
use crate::record::folder::HashedFile;
use crate::record::words::entrant_label;

/// One column of the grid: a strategy or an external solver, on a number of threads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PlannedEntrant {
    /// What each of its records starts from.
    pub(super) blank: Record,
    pub(super) external: Option<ExternalSolver>,
    /// The code that it runs, beside redcar's own.
    pub(super) programs: Vec<HashedFile>,
}

impl PlannedEntrant {
    pub(super) fn label(&self) -> String {
        entrant_label(&self.blank.strategy, self.blank.threads)
    }

    pub(super) fn can_run(&self) -> bool {
        self.external.as_ref().is_none_or(|solver| solver.find_program().is_ok())
    }

    pub(super) fn made(&self, record: &Record) -> bool {
        self.blank.strategy == record.strategy && self.blank.threads == record.threads
    }
}
