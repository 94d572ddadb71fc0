//! Reports, made from stored records alone.
//!
//! ```no_run
//! let report = redcar::report::Report::load(&["redcar-runs/001"], None)?;
//! report.write("redcar-runs/001".as_ref())?;
//! print!("{report}");
//! # Ok::<(), redcar::report::ReportError>(())
//! ```

mod caveats;
mod columns;
mod error;
mod grid;
mod headline;
mod judge;
mod load;
mod page;
mod plots;
mod puzzle_table;
mod runs;
mod stats;
mod study;
mod summary;
mod tables;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

pub use error::ReportError;
use study::Study;

/// A comparison of strategies. It is displayed as its findings and its summary table, in plain text.
pub struct Report {
    study: Study,
}

impl Report {
    /// The files that [`write`](Self::write) makes, beside a folder of `plots`.
    pub const FILES: &[&str] = &["report.html", "report.md", "summary.csv", "summary.tex"];

    /// Reads and merges experiments' folders, or files of records from `compare` or `solve`.
    ///
    /// Speed-ups are relative to the strategy called `reference`, or else to the first experiment's choice.
    pub fn load(sources: &[impl AsRef<Path>], reference: Option<&str>) -> Result<Self, ReportError> {
        Ok(Self { study: Study::new(load::load(sources)?, reference)? })
    }

    /// Whether a solution failed its replay, or answers contradict each other or the input's own.
    pub fn has_wrong_answers(&self) -> bool {
        self.study.has_wrong_answers()
    }

    /// What a reader should know before trusting the figures, such as that the machines differ.
    pub fn warnings(&self) -> Vec<String> {
        caveats::warnings(&self.study)
    }

    /// Writes the report into `folder`, in place of any that is there.
    pub fn write(&self, folder: &Path) -> Result<(), ReportError> {
        let (plots, plot_folder) = (plots::draw_all(&self.study), folder.join("plots"));
        let write = |path: PathBuf, text: &str| fs::write(&path, text).map_err(ReportError::at(&path));
        fs::create_dir_all(&plot_folder).map_err(ReportError::at(&plot_folder))?;
        for old in fs::read_dir(&plot_folder).map_err(ReportError::at(&plot_folder))?.flatten() {
            if old.file_name().to_str().is_some_and(plots::is_plot_name) {
                fs::remove_file(old.path()).map_err(ReportError::at(&old.path()))?;
            }
        }
        for figure in plots.iter().flat_map(|plot| &plot.figures) {
            write(plot_folder.join(&figure.file), &figure.svg)?;
        }
        let (html, markdown) = page::render(&self.study, &plots)?;
        let texts = [html, markdown, tables::csv(&self.study), tables::latex(&self.study)];
        Self::FILES.iter().zip(texts).try_for_each(|(name, text)| write(folder.join(name), &text))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        tables::plain(&self.study, out)
    }
}
