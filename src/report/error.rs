//! Why a report could not be made.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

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
    pub(super) fn on_line(path: &Path, number: u64, cause: impl Display) -> Self {
        Self::Invalid(format!("{}:{number}: {cause}", path.display()))
    }

    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }
}
