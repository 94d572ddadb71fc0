//! Why a report could not be made.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::runtime::error::RunError;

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
    /// The records or the reference make no sense, or a file of the user's is in the way. The message names the place and the cause.
    #[error("{0}")]
    Invalid(String),
}

impl From<RunError> for ReportError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Io { place, error } => Self::Io { path: place.into(), error },
            other => Self::Invalid(other.to_string()),
        }
    }
}

impl ReportError {
    pub(super) fn on_line(path: &Path, number: u64, cause: impl Display) -> Self {
        Self::Invalid(format!("{}:{number}: {cause}", path.display()))
    }

    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }
}
