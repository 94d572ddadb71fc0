//! Exit codes, and how a failure is reported.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::runtime::error::RunError;
use crate::runtime::output::Stream;

/// How a command ended. Of several, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done,
    /// A puzzle was stopped.
    Stopped,
    /// A strategy is slower than in the baseline.
    Slower,
    /// Bad usage, or an invalid puzzle.
    Invalid,
    /// A file failed, or an answer was wrong.
    Failed,
    Interrupted,
}

/// What ends a command early.
#[derive(Debug)]
pub struct Failure {
    exit: Exit,
    message: Option<String>,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { exit: Exit::Invalid, message: Some(message.to_string()) }
    }

    pub fn failed(message: impl Display) -> Self {
        Self { exit: Exit::Failed, message: Some(message.to_string()) }
    }

    /// A limit ended it.
    pub fn stopped(message: impl Display) -> Self {
        Self { exit: Exit::Stopped, message: Some(message.to_string()) }
    }

    /// For a command that had already come to `exit` when its output failed. A closed pipe must not hide that.
    pub fn after(self, exit: Exit) -> Self {
        Self { exit: self.exit.max(exit), ..self }
    }

    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// A reader that closed the pipe has all that it wants, so that ends the command quietly.
    pub fn io(place: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self { exit: Exit::Done, message: None },
            _ => Self::failed(format_args!("{place}: {error}")),
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Refused(message) => Self::usage(message),
            RunError::Failed(message) => Self::failed(message),
            RunError::Io { place, error } => Self::io(place, &error),
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(line: impl Display) {
    let _ = Stream(io::stderr().lock()).write_all(format!("{line}\n").as_bytes());
}

pub fn finish(result: Result<Exit, Failure>) -> ExitCode {
    let exit = result.unwrap_or_else(|failure| {
        failure.message.inspect(|message| tell(format_args!("error: {message}")));
        failure.exit
    });
    ExitCode::from(match exit {
        Exit::Done => 0,
        Exit::Failed => 1,
        Exit::Invalid => 2,
        Exit::Stopped => 3,
        Exit::Slower => 4,
        Exit::Interrupted => 130,
    })
}
