//! The runs, and everything that is worked out from them.

use super::error::ReportError;
use super::grid::ResultGrid;
use super::judge::{self, WrongAnswers};
use super::runs::Runs;
use super::summary::Summary;

pub(super) struct Study {
    pub(super) runs: Runs,
    pub(super) wrong: WrongAnswers,
    pub(super) grid: ResultGrid,
    pub(super) summary: Summary,
}

impl Study {
    pub(super) fn new(mut runs: Runs, reference: Option<&str>) -> Result<Self, ReportError> {
        let wrong = judge::judge(&mut runs);
        let grid = ResultGrid::new(&runs);
        let summary = Summary::new(&runs, &grid, reference).map_err(ReportError::Invalid)?;
        Ok(Self { runs, wrong, grid, summary })
    }

    pub(super) fn has_wrong_answers(&self) -> bool {
        self.wrong.count > 0
    }
}
