//! Why a run has no answer.

use serde::{Deserialize, Serialize};

use crate::engine::search::Stop;

/// Why a run was [stopped](super::Status::Stopped). A record's `reason` says the same in words, for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The time limit passed.
    TimeLimit,
    /// Going on would have passed the memory limit.
    MemoryLimit,
    /// The limit on expansions was reached.
    NodeLimit,
    /// Going on would have passed the disk limit, or the disk was full.
    DiskLimit,
    /// A scratch file could not be used, or was damaged.
    ScratchError,
    /// The user interrupted it.
    Interrupted,
    /// The solver does not take such a task, as when the puzzle has a goal board. This is no failure.
    NotApplicable,
    /// The solver panicked, or its process died.
    Crashed,
    /// The solver's answer is wrong.
    WrongSolution,
    /// The solver ended without an answer. A reason that only a newer redcar knows is read as this.
    #[serde(other)]
    GaveUp,
}

/// How a run misbehaved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fault {
    /// Its process died, or exited with an error.
    Crash,
    /// It gave no answer by the time limit, and was killed.
    Hang,
    /// It printed something that is not an answer.
    Unreadable,
    /// Its moves do not solve the puzzle, or a built-in solver refutes its claim.
    Wrong,
}

impl Reason {
    /// The stored words of a panic.
    pub(crate) const CRASHED: &str = "the strategy crashed";
    /// Starts the stored words of [`Self::NotApplicable`].
    pub(crate) const NOT_APPLICABLE: &str = "not applicable";

    /// Decodes a stored `reason`, for the files that have no `stop`: text, and whatever version 0.1 wrote.
    /// These words are part of those formats.
    pub(crate) fn from_stored(words: &str) -> Self {
        match words.split(':').next().unwrap_or_default() {
            "time limit" => Self::TimeLimit,
            "memory limit" => Self::MemoryLimit,
            "node limit" => Self::NodeLimit,
            "disk limit" => Self::DiskLimit,
            "scratch error" => Self::ScratchError,
            "interrupted" => Self::Interrupted,
            "the strategy's solution is wrong" => Self::WrongSolution,
            Self::NOT_APPLICABLE => Self::NotApplicable,
            Self::CRASHED => Self::Crashed,
            _ => Self::GaveUp,
        }
    }
}

impl From<&Stop> for Reason {
    fn from(stop: &Stop) -> Self {
        match stop {
            Stop::Time => Self::TimeLimit,
            Stop::Memory => Self::MemoryLimit,
            Stop::Interrupted => Self::Interrupted,
            Stop::GaveUp(_) => Self::GaveUp,
            Stop::WrongSolution(_) => Self::WrongSolution,
            Stop::Nodes => Self::NodeLimit,
            Stop::Disk => Self::DiskLimit,
            Stop::Scratch(_) => Self::ScratchError,
            Stop::Crashed(_) => Self::Crashed,
        }
    }
}

impl From<Fault> for Reason {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Crash => Self::Crashed,
            Fault::Hang => Self::TimeLimit,
            Fault::Unreadable => Self::GaveUp,
            Fault::Wrong => Self::WrongSolution,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_of_every_stop_decode_to_its_reason() {
        let wrong = Stop::WrongSolution("move 1: blocked".into());
        let scratch = Stop::Scratch("layers: damaged".into());
        for stop in [
            Stop::Time,
            Stop::Memory,
            Stop::Nodes,
            Stop::Disk,
            scratch,
            Stop::Interrupted,
            Stop::GaveUp("too wide".into()),
            Stop::Crashed("no model".into()),
            wrong,
        ] {
            assert_eq!(Reason::from_stored(&stop.to_string()), Reason::from(&stop), "{stop}");
        }
        assert_eq!(serde_json::from_str::<Reason>("\"solar_flare\"").unwrap(), Reason::GaveUp);
    }
}
