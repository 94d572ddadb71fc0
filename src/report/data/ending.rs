//! How a run ended.

use crate::record::{Fault, Reason, Record, Status};

/// From the best to the worst. The methods below rely on this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    #[default]
    Optimal,
    Unsolvable,
    Unproved,
    NotApplicable,
    OutOfTime,
    OutOfMemory,
    OutOfNodes,
    GaveUp,
    Hung,
    Crashed,
    Unreadable,
    Wrong,
}

impl Ending {
    pub fn of(record: &Record) -> Self {
        // The last number of a solver that was cut short may be anything, such as its expansions so far.
        let is_cut_short = record.external && record.time_limit.is_some_and(|limit| record.seconds >= limit);
        match (record.fault, record.status, record.stop) {
            (Some(Fault::Crash), ..) => Self::Crashed,
            (Some(Fault::Hang), ..) => Self::Hung,
            (Some(Fault::Unreadable), ..) => Self::Unreadable,
            (Some(Fault::Wrong), ..) => Self::Wrong,
            (_, Status::Solved, _) if is_cut_short && record.moves.is_none() => Self::OutOfTime,
            (_, Status::Solved, _) if record.optimal => Self::Optimal,
            (_, Status::Solved, _) => Self::Unproved,
            (_, Status::Unsolvable, _) => Self::Unsolvable,
            (.., Some(Reason::NotApplicable)) => Self::NotApplicable,
            (.., Some(Reason::TimeLimit)) => Self::OutOfTime,
            (.., Some(Reason::MemoryLimit)) => Self::OutOfMemory,
            (.., Some(Reason::NodeLimit)) => Self::OutOfNodes,
            (.., Some(Reason::Crashed)) => Self::Crashed,
            (.., Some(Reason::WrongSolution)) => Self::Wrong,
            _ => Self::GaveUp,
        }
    }

    /// Whether the run gave an answer. To show that there is no solution is one.
    pub fn is_solved(self) -> bool {
        self <= Self::Unproved
    }

    pub fn is_proved(self) -> bool {
        self <= Self::Unsolvable
    }

    /// Whether it tried, and has no right answer.
    pub fn is_unsolved(self) -> bool {
        self > Self::NotApplicable
    }

    /// Whether it has no right answer, for a reason other than a limit.
    pub fn is_abnormal(self) -> bool {
        self >= Self::GaveUp
    }

    /// Whether a report counts it as failed: the program crashed, hung or printed no answer.
    pub fn has_failed(self) -> bool {
        matches!(self, Self::Hung | Self::Crashed | Self::Unreadable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Unsolvable => "unsolvable",
            Self::Unproved => "not proved",
            Self::NotApplicable => "not applicable",
            Self::OutOfTime => "time limit",
            Self::OutOfMemory => "memory limit",
            Self::OutOfNodes => "node limit",
            Self::GaveUp => "gave up",
            Self::Hung => "hung",
            Self::Crashed => "crashed",
            Self::Unreadable => "unreadable",
            Self::Wrong => "wrong",
        }
    }
}
