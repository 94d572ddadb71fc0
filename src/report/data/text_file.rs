//! The files of an experiment as lines of text, however they were compressed or encoded.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::format::decode::{TextError, text_lines};
use crate::record::folder::RUNS;
use crate::report::error::ReportError;

/// Each line that is not blank, with its number.
pub fn lines(path: &Path) -> Result<impl Iterator<Item = Result<(u64, String), ReportError>>, ReportError> {
    let file = File::open(path).map_err(ReportError::at(path))?;
    let lines = text_lines(file, None).zip(1..).map(move |(line, number)| match line {
        Ok(line) => Ok((number, line)),
        Err(TextError::Failed(error)) => Err(ReportError::at(path)(error)),
        Err(TextError::Refused(refusal)) => Err(ReportError::on_line(path, number, refusal.cause())),
    });
    Ok(lines.filter(|line| !matches!(line, Ok((_, text)) if text.trim().is_empty())))
}

/// The file of this name in the experiment's folder, if `runs` is in one.
pub fn beside(runs: &Path, name: &str) -> Option<PathBuf> {
    Some(runs.with_file_name(name)).filter(|path| runs.ends_with(RUNS) && path.exists())
}
