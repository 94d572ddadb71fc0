//! Corpora, experiments and resuming. This serves the `redcar` command, and is not a stable interface.
#![allow(missing_docs, reason = "not part of the library's promise")]

pub mod corpus;
#[cfg(unix)]
pub mod experiment;
mod limits;
mod line_file;

use std::fmt::Display;
use std::io;

use thiserror::Error;

pub use limits::{Limits, MAX_THREADS, MemoryLimit, TimeLimit, parse_threads};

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
