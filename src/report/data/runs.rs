//! Stored records, cut down to what a report needs so that millions fit in memory.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::quantity::Quantities;
use crate::puzzle::{Metric, Puzzle};
use crate::record::folder::Provenance;
use crate::record::words::{counted, entrant_label, printable};
use crate::record::{Fault, MoveList, PuzzleHash, Reason, Record, Status};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunResult {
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

impl RunResult {
    pub fn of(record: &Record) -> Self {
        match (record.fault, record.status, record.stop) {
            (Some(Fault::Crash), ..) => Self::Crashed,
            (Some(Fault::Hang), ..) => Self::Hung,
            (Some(Fault::Unreadable), ..) => Self::Unreadable,
            (Some(Fault::Wrong), ..) => Self::Wrong,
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
    pub fn is_failure(self) -> bool {
        self > Self::NotApplicable
    }

    /// Whether it failed for a reason other than a limit.
    pub fn is_mishap(self) -> bool {
        self >= Self::GaveUp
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

/// An entrant: a strategy on a number of threads.
#[derive(Clone, Debug, Default)]
pub struct Competitor {
    /// Its name in the records.
    pub entered_as: String,
    /// Its name in the report, which is printable and tells versions apart.
    pub strategy: String,
    pub threads: usize,
    /// What a name of the user's own stands for.
    pub spec: Option<String>,
    pub options: Map<String, Value>,
    /// The options that a sweep varied.
    pub swept: Vec<String>,
    pub is_external: bool,
    pub is_self_reported: bool,
    pub has_heuristic: bool,
}

impl Competitor {
    pub fn label(&self) -> String {
        entrant_label(&self.strategy, self.threads)
    }
}

/// A board, its goal and its metric: what makes two runs comparable.
pub type PuzzleKey = (Option<PuzzleHash>, Option<PuzzleHash>, Metric);

pub struct PuzzleFacts {
    pub id: String,
    /// What its file called it.
    pub title: Option<String>,
    pub group: Option<String>,
    pub hash: Option<PuzzleHash>,
    pub goal_hash: Option<PuzzleHash>,
    pub metric: Metric,
    /// As text, which takes a tenth of a [`Puzzle`]'s room.
    pub board: Option<String>,
    pub expected: Option<u32>,
    /// The cheapest stored solution, and its cost.
    pub solution: Option<(u32, MoveList)>,
}

impl PuzzleFacts {
    pub fn name(&self) -> String {
        printable(&self.id).into_owned()
    }

    pub fn key(&self) -> PuzzleKey {
        (self.hash, self.goal_hash, self.metric)
    }

    pub fn puzzle(&self) -> Option<Puzzle> {
        crate::format::parse(self.board.as_deref()?).ok()
    }

    pub fn in_units(&self, cost: u32) -> String {
        counted(cost.into(), self.metric.to_string().trim_end_matches('s'))
    }
}

#[derive(Clone, Debug)]
pub struct StoredRun {
    pub puzzle: usize,
    pub entrant: usize,
    /// An index into [`Runs::sources`].
    pub source: usize,
    pub ending: RunResult,
    pub cost: Option<u32>,
    /// The run claims that no solution costs less. [`u32::MAX`] claims that there is none.
    pub bound: u32,
    /// Whether `cost` comes with moves, which were replayed when the run was made.
    pub has_moves: bool,
    /// Whether it claims a proof that no built-in solver confirmed when the run was made.
    pub is_unchecked: bool,
    /// The search alone, where that is known.
    pub seconds: f64,
    pub time_limit: Option<f64>,
    pub quantities: Quantities,
    /// The time and the cost of each solution that an anytime strategy found.
    pub improvements: Box<[(f64, u32)]>,
    /// Kept unless `ending` says it all.
    pub reason: Option<Box<str>>,
    /// What a failed run printed: a path in its experiment's folder.
    pub output: Option<Box<str>>,
}

/// One file of records.
#[derive(Default)]
pub struct RecordFile {
    pub path: PathBuf,
    /// As much of its path as tells it from the others.
    pub name: String,
    pub provenance: Option<Provenance>,
    pub runs: u64,
    pub invalid: u64,
    pub is_torn: bool,
    pub limits: Vec<RunLimits>,
    pub shards: Vec<ShardCopies>,
    /// The time of the runs that measured how long they waited for a core.
    pub watched_seconds: f64,
    pub waiting_seconds: f64,
}

#[derive(PartialEq)]
pub struct RunLimits {
    pub seconds: Option<f64>,
    pub bytes: Option<u64>,
    pub nodes: Option<u64>,
}

/// One entrant's records of one shard, in one file.
pub struct ShardCopies {
    /// The entrant's label, and the shard as `I/N`.
    pub name: (String, String),
    /// The puzzle and the repeat of the first record. Each later one of the same starts another copy.
    pub first: (usize, Option<u32>),
    pub copies: u32,
}

/// A strategy that ran the same puzzle in two files.
pub struct RepeatedStrategy {
    pub strategy: String,
    pub sources: (usize, usize),
    /// Whether the files are known to hold different versions of it, which then have a row each.
    pub is_kept_apart: bool,
}

#[derive(Default)]
pub struct Runs {
    pub sources: Vec<RecordFile>,
    /// Grouped by strategy, and by rising thread count within one.
    pub entrants: Vec<Competitor>,
    pub puzzles: Vec<PuzzleFacts>,
    /// By puzzle, then by entrant.
    pub all: Vec<StoredRun>,
    /// The breadth-first layers of the few puzzles with the most states, most first.
    pub largest: Vec<(usize, Vec<u64>)>,
    pub repeated: Vec<RepeatedStrategy>,
}

impl Runs {
    /// The entrants of each strategy.
    pub fn strategies(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.entrants.chunk_by(|a, b| a.strategy == b.strategy).scan(0, |next, thread_counts| {
            let first = std::mem::replace(next, *next + thread_counts.len());
            Some(first..*next)
        })
    }

    pub fn label(&self, entrant: usize) -> String {
        self.entrants[entrant].label()
    }
}
