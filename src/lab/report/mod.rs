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
mod grid;
mod headline;
mod judge;
mod load;
mod page;
mod plots;
mod puzzle_table;
mod runs;
mod stats;
mod summary;
mod tables;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use thiserror::Error;

use grid::Grid;
use judge::Findings;
use runs::Runs;
use summary::Summary;

/// Why a report could not be made.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ReportError {
    /// A file could not be read or written.
    #[error("{}: {error}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        error: io::Error,
    },
    /// The records or the reference make no sense. The message names the place and the cause.
    #[error("{0}")]
    Invalid(String),
}

impl ReportError {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }
}

/// A comparison of strategies. It is displayed as its findings and its summary table, in plain text.
pub struct Report {
    runs: Runs,
    findings: Findings,
    grid: Grid,
    summary: Summary,
}

impl Report {
    /// The files that [`write`](Self::write) makes, beside a folder of `plots`.
    pub const FILES: &[&str] = &["report.html", "report.md", "summary.csv", "summary.tex"];

    /// Reads and merges experiments' folders, or files of records from `compare` or `solve`.
    ///
    /// Speed-ups are relative to the strategy called `reference`, or else to the first experiment's choice.
    pub fn load(sources: &[impl AsRef<Path>], reference: Option<&str>) -> Result<Self, ReportError> {
        Self::new(load::load(sources)?, reference)
    }

    fn new(mut runs: Runs, reference: Option<&str>) -> Result<Self, ReportError> {
        let findings = judge::judge(&mut runs);
        let grid = Grid::new(&runs);
        let summary = Summary::new(&runs, &grid, reference).map_err(ReportError::Invalid)?;
        Ok(Self { runs, findings, grid, summary })
    }

    /// Whether a solution failed its replay, or answers contradict each other or the input's own.
    pub fn has_wrong_answers(&self) -> bool {
        self.findings.count > 0
    }

    /// What a reader should know before trusting the figures, such as that the machines differ.
    pub fn warnings(&self) -> Vec<String> {
        caveats::warnings(self)
    }

    /// Writes the report into `folder`, in place of any that is there.
    pub fn write(&self, folder: &Path) -> Result<(), ReportError> {
        let (plots, plot_folder) = (plots::draw_all(self), folder.join("plots"));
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
        let (html, markdown) = page::render(self, &plots)?;
        let texts = [html, markdown, tables::csv(self), tables::latex(self)];
        Self::FILES.iter().zip(texts).try_for_each(|(name, text)| write(folder.join(name), &text))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        tables::plain(self, out)
    }
}
