//! Counts of how puzzles ended.

use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::record::words::{counted, grouped};
use crate::record::{Reason, Record, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub solved: u64,
    /// Of the solved: those whose cost is not proved optimal.
    pub unproved: u64,
    pub unsolvable: u64,
    pub stopped: u64,
    /// Of the stopped: those where the strategy crashed or gave a wrong solution.
    pub bugs: u64,
    pub invalid: u64,
}

impl Tally {
    pub(super) fn of(record: &Record) -> Self {
        Self::one(record.status, record.optimal, record.stop)
    }

    pub(super) fn one(status: Status, optimal: bool, stop: Option<Reason>) -> Self {
        let none = Self::default();
        match status {
            Status::Solved => Self { solved: 1, unproved: (!optimal).into(), ..none },
            Status::Unsolvable => Self { unsolvable: 1, ..none },
            Status::Stopped => {
                let is_bug = matches!(stop, Some(Reason::Crashed | Reason::WrongSolution));
                Self { stopped: 1, bugs: is_bug.into(), ..none }
            }
            Status::Invalid => Self { invalid: 1, ..none },
        }
    }

    /// Of one puzzle: whether it is proved optimal or unsolvable.
    pub(super) fn is_proved(&self) -> bool {
        self.solved + self.unsolvable > self.unproved
    }

    pub fn total(&self) -> u64 {
        self.solved + self.unsolvable + self.stopped + self.invalid
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.solved += other.solved;
        self.unproved += other.unproved;
        self.unsolvable += other.unsolvable;
        self.stopped += other.stopped;
        self.bugs += other.bugs;
        self.invalid += other.invalid;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {} solved", counted(self.total(), "puzzle"), grouped(self.solved))?;
        if self.unproved > 0 {
            write!(out, " ({} not proved optimal)", grouped(self.unproved))?;
        }
        let rest = [(self.unsolvable, "unsolvable"), (self.stopped, "stopped"), (self.invalid, "invalid")];
        let mut present = rest.iter().filter(|(count, _)| *count > 0);
        present.try_for_each(|&(count, word)| write!(out, ", {} {word}", grouped(count)))
    }
}
