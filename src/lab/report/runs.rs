//! Stored records, cut down to what a report needs so that millions fit in memory.

use std::path::PathBuf;

use crate::lab::record::folder::Provenance;
use crate::lab::record::words::{counted, entrant_label, printable};
use crate::lab::record::{Fault, MoveList, PuzzleHash, Reason, Record, Status};
use crate::puzzle::Metric;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RunResult {
    Optimal,
    Unsolvable,
    Unproved,
    OutOfTime,
    OutOfMemory,
    GaveUp,
    Hung,
    Crashed,
    Unreadable,
    Wrong,
}

impl RunResult {
    pub(super) fn of(record: &Record) -> Self {
        match (record.fault, record.status) {
            (Some(Fault::Crash), _) => Self::Crashed,
            (Some(Fault::Hang), _) => Self::Hung,
            (Some(Fault::Unreadable), _) => Self::Unreadable,
            (Some(Fault::Wrong), _) => Self::Wrong,
            (None, Status::Solved) if record.optimal => Self::Optimal,
            (None, Status::Solved) => Self::Unproved,
            (None, Status::Unsolvable) => Self::Unsolvable,
            _ if record.stop == Some(Reason::TimeLimit) => Self::OutOfTime,
            _ if record.stop == Some(Reason::MemoryLimit) => Self::OutOfMemory,
            _ => Self::GaveUp,
        }
    }

    /// Whether the run gave an answer. To show that there is no solution is one.
    pub(super) fn is_solved(self) -> bool {
        self <= Self::Unproved
    }

    pub(super) fn is_proved(self) -> bool {
        self <= Self::Unsolvable
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Unsolvable => "unsolvable",
            Self::Unproved => "not proved",
            Self::OutOfTime => "time limit",
            Self::OutOfMemory => "memory limit",
            Self::GaveUp => "gave up",
            Self::Hung => "hung",
            Self::Crashed => "crashed",
            Self::Unreadable => "unreadable",
            Self::Wrong => "wrong",
        }
    }
}

/// A strategy on a number of threads.
#[derive(Clone, Debug)]
pub(super) struct Competitor {
    pub(super) strategy: String,
    pub(super) threads: usize,
    pub(super) is_external: bool,
}

impl Competitor {
    pub(super) fn label(&self) -> String {
        entrant_label(&self.strategy, self.threads)
    }
}

pub(super) struct PuzzleFacts {
    pub(super) id: String,
    pub(super) hash: Option<PuzzleHash>,
    pub(super) metric: Metric,
    pub(super) has_goal: bool,
    pub(super) expected: Option<u32>,
    /// The cheapest stored solution, and its cost.
    pub(super) solution: Option<(u32, MoveList)>,
}

impl PuzzleFacts {
    pub(super) fn name(&self) -> String {
        printable(&self.id).into_owned()
    }

    pub(super) fn in_units(&self, cost: u32) -> String {
        counted(cost.into(), self.metric.to_string().trim_end_matches('s'))
    }
}

#[derive(Clone, Debug)]
pub(super) struct StoredRun {
    pub(super) puzzle: usize,
    pub(super) entrant: usize,
    pub(super) ending: RunResult,
    pub(super) cost: Option<u32>,
    /// The run claims that no solution costs less. [`u32::MAX`] claims that there is none.
    pub(super) bound: u32,
    /// Whether `cost` comes with moves, which were replayed when the run was made.
    pub(super) has_moves: bool,
    pub(super) seconds: f64,
    pub(super) cpu_seconds: Option<f64>,
    pub(super) peak_memory: Option<f64>,
    pub(super) expanded: Option<f64>,
    /// Kept unless `ending` says it all.
    pub(super) reason: Option<Box<str>>,
}

/// One file of records.
#[derive(Default)]
pub(super) struct RecordFile {
    pub(super) path: PathBuf,
    pub(super) provenance: Option<Provenance>,
    pub(super) runs: u64,
    pub(super) invalid: u64,
    pub(super) is_torn: bool,
    /// Each distinct (time limit, memory limit) in it.
    pub(super) limits: Vec<(Option<f64>, Option<u64>)>,
    pub(super) shards: Vec<ShardCopies>,
}

/// One entrant's records of one shard, in one file.
pub(super) struct ShardCopies {
    /// The entrant's label, and the shard as `I/N`.
    pub(super) name: (String, String),
    /// The puzzle and the repeat of the first record. Each later one of the same starts another copy.
    pub(super) first: (usize, Option<u32>),
    pub(super) copies: u32,
}

#[derive(Default)]
pub(super) struct Runs {
    pub(super) sources: Vec<RecordFile>,
    /// Grouped by strategy, and by rising thread count within one.
    pub(super) entrants: Vec<Competitor>,
    pub(super) puzzles: Vec<PuzzleFacts>,
    /// By puzzle, then by entrant.
    pub(super) all: Vec<StoredRun>,
    /// The breadth-first layers of the few puzzles with the most states, most first.
    pub(super) largest: Vec<(usize, Vec<u64>)>,
}
