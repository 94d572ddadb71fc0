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
mod csv_file;
mod data;
mod error;
mod output;
mod plots;
mod prose;
mod stats;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;

pub use analysis::ReportOptions;
use analysis::Study;
use analysis::baseline::BaselineComparison;
use data::load::load;
pub use error::ReportError;
use output::folder::{
    self, BASELINE_CSV, FINDINGS, GROUPS_CSV, HTML, MARKDOWN, RUNS_CSV, SUMMARY_CSV, SUMMARY_TEX,
};
use output::links::OutputLinks;
use output::page::PageContent;

use output::{exports, latex, plot_folder, runs_csv, terminal};
use prose::{changes, remarks, warnings};

/// A comparison of strategies. It is displayed as a short table and a verdict for each group, in plain text.
pub struct Report {
    study: Study,
    baseline: Option<BaselineComparison>,
}

impl Report {
    /// The files that [`write`](Self::write) makes, beside a folder of `plots`.
    pub const FILES: &[&str] = &[HTML, MARKDOWN, SUMMARY_CSV, SUMMARY_TEX, GROUPS_CSV, FINDINGS, RUNS_CSV];

    /// Reads and merges experiments' folders, or files of records from `compare` or `solve`.
    ///
    /// Speed-ups are relative to the strategy called `reference`, or else to the first experiment's choice.
    pub fn load(sources: &[impl AsRef<Path>], reference: Option<&str>) -> Result<Self, ReportError> {
        Self::load_with(
            sources,
            &ReportOptions { reference: reference.map(str::to_owned), ..Default::default() },
        )
    }

    /// As [`load`](Self::load), with every option.
    pub fn load_with(sources: &[impl AsRef<Path>], options: &ReportOptions) -> Result<Self, ReportError> {
        Ok(Self { study: Study::new(load(sources)?, options)?, baseline: None })
    }

    /// Compares each strategy with its own runs in `baseline`. It fails if they have no run in common.
    pub fn set_baseline(&mut self, baseline: Self) -> Result<(), ReportError> {
        self.baseline = Some(BaselineComparison::new(baseline.study.runs, &self.study)?);
        Ok(())
    }

    /// In words: each entrant that has worse answers than in the baseline, or is not shown to be within `percent` of
    /// its time there.
    pub fn slowdowns(&self, percent: f64) -> Vec<String> {
        let all = self.baseline.iter().flat_map(|baseline| &baseline.changes);
        all.filter_map(|change| changes::objection(&self.study, change, percent)).collect()
    }

    /// Whether a solution failed its replay, or answers contradict each other or the input's own.
    pub fn has_wrong_answers(&self) -> bool {
        self.study.wrong.count > 0
    }

    /// What a reader should know before trusting the figures, such as that the machines differ.
    pub fn warnings(&self) -> Vec<String> {
        let study = &self.study;
        let mut warnings = warnings::warnings(&study.runs, self.baseline.as_ref().map(|it| &it.before));
        for entrant in 0..study.runs.entrants.len() {
            let remarks =
                remarks::remarks(study, study.overall(), entrant).into_iter().filter(|it| it.is_warning);
            warnings.extend(remarks.map(|remark| format!("{} {}", study.runs.label(entrant), remark.text)));
        }
        warnings
    }

    /// Writes the report into `path`, in place of an earlier one. It fails, and writes nothing, if it would replace a
    /// file that redcar did not write or that has been edited since.
    pub fn write(&self, path: &Path) -> Result<(), ReportError> {
        self.write_over(path, false)
    }

    /// As [`write`](Self::write). With `force`, it replaces the user's files too.
    pub fn write_over(&self, path: &Path, force: bool) -> Result<(), ReportError> {
        let (study, baseline) = (&self.study, self.baseline.as_ref());
        let mut folder = folder::open(path, &[], force)?;
        let links = OutputLinks::new(&study.runs, path, &mut folder);
        let mut page = PageContent::new(study, baseline, links);
        plot_folder::add(page.pictures(), &mut folder);
        folder.add(HTML, page.html());
        folder.add(MARKDOWN, page.markdown());
        folder.add(SUMMARY_CSV, exports::summary_csv(study));
        folder.add(SUMMARY_TEX, latex::document(study));
        folder.add(GROUPS_CSV, exports::groups_csv(study));
        folder.add(FINDINGS, exports::findings_json(study));
        folder.add_with(RUNS_CSV, |out| runs_csv::write(study, out))?;
        if let Some(baseline) = baseline {
            folder.add(BASELINE_CSV, exports::baseline_csv(study, baseline));
        }
        Ok(folder.finish()?)
    }

    /// Fails now, before long work, if a file of the user's would keep a report from being written into `path`.
    pub(crate) fn check_folder(path: &Path) -> Result<(), ReportError> {
        folder::open(path, Self::FILES, false).map(drop)
    }

    /// Removes the report in `path`, and no other file.
    pub(crate) fn remove(path: &Path) -> Result<(), ReportError> {
        Ok(folder::open(path, &[], false)?.finish()?)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        terminal::write(&self.study, self.baseline.as_ref(), out)
    }
}
