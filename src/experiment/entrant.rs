//! The strategies and programs that an experiment compares.

use serde::{Deserialize, Serialize};

use super::external::solver::ExternalSolver;
use crate::record::Record;
use crate::record::words::entrant_label;

/// One column of the grid: a strategy on a number of threads, or an external solver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PlannedEntrant {
    /// What each of its records starts from.
    pub(super) blank: Record,
    pub(super) external: Option<ExternalSolver>,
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
