//! Reports, made from stored records alone.
//!
//! Each folder uses only those before it: `data`, `analysis`, `prose`, `plots`, `output`.
//!
//! ```no_run
//! let report = redcar::report::Report::load(&["redcar-runs/001"], None)?;
//! report.write("redcar-runs/001".as_ref())?;
//! print!("{report}");
//! # Ok::<(), redcar::report::ReportError>(())
//! ```

mod analysis;
mod data;
mod error;
mod output;
mod plots;
mod prose;
mod stats;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::{fmt, fs};

use analysis::baseline::BaselineComparison;
use analysis::study::Study;
use data::load::load;
pub use error::ReportError;
use output::figures::PlotFolder;
use output::page::PageContent;
use output::{exports, kept, latex, terminal};
use prose::{caveats, changes, remarks};

use crate::record::GroupBy;

const MARKDOWN: &str = "report.md";
const BASELINE_CSV: &str = "baseline.csv";

/// A comparison of strategies. It is displayed as its summary table and its findings, in plain text.
pub struct Report {
    study: Study,
    baseline: Option<BaselineComparison>,
}

impl Report {
    /// The files that [`write`](Self::write) makes, beside a folder of `plots`.
    pub const FILES: &[&str] =
        &["report.html", MARKDOWN, "summary.csv", "summary.tex", "groups.csv", "findings.json"];

    /// Reads and merges experiments' folders, or files of records from `compare` or `solve`.
    ///
    /// Speed-ups are relative to the strategy called `reference`, or else to the first experiment's choice.
    pub fn load(sources: &[impl AsRef<Path>], reference: Option<&str>) -> Result<Self, ReportError> {
        Self::load_grouped(sources, reference, None)
    }

    /// As [`load`](Self::load), with other groups than those that the records name.
    pub fn load_grouped(
        sources: &[impl AsRef<Path>],
        reference: Option<&str>,
        group_by: Option<GroupBy>,
    ) -> Result<Self, ReportError> {
        Ok(Self { study: Study::new(load(sources)?, reference, group_by)?, baseline: None })
    }

    /// Holds each strategy against its own runs in `baseline`. It fails if they have no run in common.
    pub fn set_baseline(&mut self, baseline: Self) -> Result<(), ReportError> {
        self.baseline = Some(BaselineComparison::new(baseline.study, &self.study)?);
        Ok(())
    }

    /// In words: what is slower than in the baseline by more than `percent` and beyond noise, or is no longer solved.
    pub fn slowdowns(&self, percent: f64) -> Vec<String> {
        let all = self.baseline.iter().flat_map(|baseline| &baseline.changes);
        all.filter(|change| change.is_slower_by(percent))
            .map(|change| changes::describe(&self.study, change))
            .collect()
    }

    /// Whether a solution failed its replay, or answers contradict each other or the input's own.
    pub fn has_wrong_answers(&self) -> bool {
        self.study.wrong.count > 0
    }

    /// What a reader should know before trusting the figures, such as that the machines differ.
    pub fn warnings(&self) -> Vec<String> {
        let study = &self.study;
        let mut warnings = caveats::warnings(&study.runs, self.baseline.as_ref().map(|it| &it.before));
        for entrant in 0..study.runs.entrants.len() {
            let remarks =
                remarks::remarks(study, study.overall(), entrant).into_iter().filter(|it| it.is_warning);
            warnings.extend(remarks.map(|remark| format!("{} {}", study.runs.label(entrant), remark.text)));
        }
        warnings
    }

    /// Writes the report into `folder`, in place of any that is there.
    pub fn write(&self, folder: &Path) -> Result<(), ReportError> {
        let (study, baseline) = (&self.study, self.baseline.as_ref());
        let mut plots = PlotFolder::create(folder, &folder.join(MARKDOWN))?;
        let page = PageContent::new(study, baseline, kept::links(&study.runs, folder)?, &mut plots)?;
        let texts = [
            page.html(),
            page.markdown(),
            exports::summary_csv(study),
            latex::document(study),
            exports::groups_csv(study),
            exports::findings_json(study),
        ];
        let changes = baseline.map(|baseline| (&BASELINE_CSV, exports::baseline_csv(study, baseline)));
        for (name, text) in Self::FILES.iter().zip(texts).chain(changes) {
            let path = folder.join(name);
            fs::write(&path, text).map_err(ReportError::at(&path))?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        terminal::write(&self.study, self.baseline.as_ref(), out)
    }
}
