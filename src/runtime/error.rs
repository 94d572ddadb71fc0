//! Why a corpus, an experiment or a group of processes could not be run.

use std::fmt::Display;
use std::io;

use thiserror::Error;

/// Why a run could not start or go on.
#[derive(Debug, Error)]
pub enum RunError {
    /// What was asked for makes no sense, or would harm stored results.
    #[error("{0}")]
    Refused(String),
    /// A failure that is already in words.
    #[error("{0}")]
    Failed(String),
    #[error("{place}: {error}")]
    Io { place: String, error: io::Error },
}

impl RunError {
    /// For `map_err`: names the place where input or output failed.
    pub fn at(place: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { place: place.to_string(), error }
    }
}
