//! Where results go.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::backlog::Backlog;
use crate::runtime::error::RunError;
use crate::runtime::journal::{Existing, Journal};
use crate::runtime::output::Stream;

pub enum ResultSink {
    Stream { name: String, writer: Box<dyn Write> },
    File(Journal),
}

impl ResultSink {
    pub fn stream(name: &str, writer: impl Write + 'static) -> Self {
        Self::Stream { name: name.to_owned(), writer: Box::new(writer) }
    }

    /// A device or a pipe is written as a stream, and so cannot be resumed.
    pub fn file(path: &Path, existing: Existing) -> Result<Self, RunError> {
        if existing != Existing::Resume && fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let device = File::options().write(true).open(path).map_err(RunError::at(path.display()))?;
            return Ok(Self::stream(&path.display().to_string(), Stream(device)));
        }
        Journal::open(path, &[Backlog::path_for(path)], existing).map(Self::File)
    }

    /// The files that [`file`](Self::file) may write.
    pub fn files(path: &Path) -> [PathBuf; 2] {
        [path.to_owned(), Backlog::path_for(path)]
    }

    pub(super) fn journal(&mut self) -> Option<&mut Journal> {
        match self {
            Self::Stream { .. } => None,
            Self::File(journal) => Some(journal),
        }
    }

    pub(super) fn write(&mut self, lines: &[u8]) -> Result<(), RunError> {
        match self {
            _ if lines.is_empty() => Ok(()),
            Self::Stream { name, writer } => {
                writer.write_all(lines).and_then(|()| writer.flush()).map_err(RunError::at(name))
            }
            Self::File(journal) => journal.append(lines),
        }
    }
}
