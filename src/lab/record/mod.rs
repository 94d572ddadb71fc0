//! The versioned result records.
//!
//! ```
//! use redcar::record::{Record, Status};
//!
//! let line = r#"{"schema":1,"id":"levels.txt:3","status":"solved","cost":2,"moves":["B+1","A+4"],
//!     "optimal":true,"lower_bound":2,"strategy":"bfs","metric":"moves","threads":1,"seconds":0.00002}"#;
//! let record = Record::from_json(line)?;
//! assert_eq!((record.status, record.cost), (Status::Solved, Some(2)));
//! # Ok::<(), redcar::record::RecordError>(())
//! ```

pub(crate) mod folder;
mod hash;
mod move_list;
pub(crate) mod words;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use thiserror::Error;

pub use hash::PuzzleHash;
pub use move_list::MoveList;

use crate::engine::search::{Outcome, Verdict};
use crate::puzzle::{Metric, Puzzle};
use crate::strategy::Spec;

/// The version of the records that this program writes, and the newest that it reads.
pub const SCHEMA: u32 = 1;

/// How a puzzle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// There is a solution, though perhaps not a least one.
    Solved,
    /// It is proved that there is none.
    Unsolvable,
    /// A limit was reached, or an incomplete strategy gave up.
    Stopped,
    /// The input is not a legal puzzle.
    Invalid,
}

impl Status {
    pub(crate) const ALL: [Self; 4] = [Self::Solved, Self::Unsolvable, Self::Stopped, Self::Invalid];

    /// The word that records use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Stopped => "stopped",
            Self::Invalid => "invalid",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// One strategy's result on one puzzle: a line of `solve --output jsonl`, or of an experiment's `runs.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of this layout.
    pub schema: u32,
    /// Where the puzzle came from, such as `levels.txt:17`.
    pub id: String,
    /// How it ended.
    pub status: Status,
    /// Why it was stopped, or is invalid.
    pub reason: Option<String>,
    /// The solution's cost in the metric.
    pub cost: Option<u32>,
    /// The solution.
    pub moves: Option<MoveList>,
    /// Whether the cost is proved least.
    pub optimal: bool,
    /// No solution costs less.
    pub lower_bound: Option<u32>,
    /// The strategy, with the options that differ from their defaults.
    pub strategy: String,
    /// What the cost counts.
    pub metric: Metric,
    /// The threads that the search was allowed.
    pub threads: usize,
    /// The search's wall time.
    pub seconds: f64,
    /// States whose successors were made.
    pub expanded: Option<u64>,
    /// Successors made, repeats included.
    pub generated: Option<u64>,
    /// The most states held at once.
    pub stored: Option<u64>,
    /// From a breadth-first strategy: the number of states at each completed depth, from 0.
    pub layers: Option<Vec<u64>>,
    /// Every option of the strategy, defaults included.
    #[serde(default)]
    pub options: Map<String, Value>,
    /// The strategy's own figures.
    #[serde(default)]
    pub details: Map<String, Value>,
    /// Tells this puzzle from any other, whatever its id.
    pub puzzle_hash: Option<PuzzleHash>,
    /// The exact arrangement that was asked for, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal_hash: Option<PuzzleHash>,
    /// The time limit in seconds, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<f64>,
    /// The memory limit in bytes, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit: Option<u64>,
    /// The part of the input that the run covered, as `I/N`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    /// From `compare`: which repeat this run is, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<u32>,
    /// From `compare`: the CPU time of all threads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_seconds: Option<f64>,
    /// From `compare`: the most bytes that the process held in memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory: Option<u64>,
    /// From `compare`: the number of solves whose median the times are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<usize>,
    /// From `compare --expect`: the least cost according to the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<u32>,
    /// From `compare`: whether `strategy` names another program, whose claims are not proofs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub external: bool,
    /// From `compare`: how a stopped run misbehaved, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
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
    /// Its moves do not solve the puzzle.
    Wrong,
}

/// Why a line is not a record that this program can read.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum RecordError {
    /// It has this version, which is newer than [`SCHEMA`].
    #[error("it has schema {0}, and this redcar reads up to schema {SCHEMA}; use a newer redcar")]
    Newer(u64),
    /// It is not a record at all.
    #[error("it is not a redcar record: {0}")]
    Malformed(String),
}

impl Record {
    /// Reads one line of JSON. Fields that it does not know are ignored.
    pub fn from_json(line: &str) -> Result<Self, RecordError> {
        from_versioned_json(line, |record: &Self| record.schema)
    }

    /// A record of how puzzles will be run, with no result yet.
    pub(crate) fn blank(strategy: String, metric: Metric, threads: usize) -> Self {
        Self {
            schema: SCHEMA,
            id: String::new(),
            status: Status::Invalid,
            reason: None,
            cost: None,
            moves: None,
            optimal: false,
            lower_bound: None,
            strategy,
            metric,
            threads,
            seconds: 0.0,
            expanded: None,
            generated: None,
            stored: None,
            layers: None,
            options: Map::new(),
            details: Map::new(),
            puzzle_hash: None,
            goal_hash: None,
            time_limit: None,
            memory_limit: None,
            shard: None,
            repeat: None,
            cpu_seconds: None,
            peak_memory: None,
            samples: None,
            expected: None,
            external: false,
            fault: None,
        }
    }

    pub(crate) fn blank_for(spec: &Spec, metric: Metric, threads: usize) -> Self {
        let options = spec.options().map(|(name, value)| (name.to_owned(), value.into())).collect();
        Self { options, ..Self::blank(spec.to_string(), metric, threads) }
    }

    /// Replaces the result and keeps the settings, so that a corpus builds them only once.
    pub(crate) fn set_outcome(&mut self, puzzle: &Puzzle, outcome: Outcome) {
        (self.status, self.reason) = match &outcome.verdict {
            Verdict::Solved(_) => (Status::Solved, None),
            Verdict::Unsolvable => (Status::Unsolvable, None),
            Verdict::Stopped(stop) => (Status::Stopped, Some(stop.to_string())),
        };
        self.cost = outcome.cost(self.metric);
        self.moves = outcome.moves().map(|moves| MoveList::new(puzzle, moves));
        self.optimal = outcome.is_optimal(self.metric);
        self.lower_bound = Some(outcome.lower_bound);
        self.seconds = outcome.elapsed.as_nanos() as f64 / 1e9;
        self.expanded = outcome.counters.map(|counters| counters.expanded);
        self.generated = outcome.counters.map(|counters| counters.generated);
        self.stored = outcome.counters.map(|counters| counters.stored);
        self.layers = outcome.layers;
        self.details = outcome.details;
    }

    /// Replaces the result with one that no search stands behind.
    pub(crate) fn set_failure(&mut self, status: Status, reason: String) {
        (self.status, self.reason) = (status, Some(reason));
        (self.cost, self.moves, self.optimal, self.lower_bound) = (None, None, false, None);
        (self.seconds, self.expanded, self.generated, self.stored) = (0.0, None, None, None);
        self.layers = None;
        self.details.clear();
    }

    pub(crate) fn set_fault(&mut self, fault: Fault, reason: String) {
        self.set_failure(Status::Stopped, reason);
        self.fault = Some(fault);
    }
}

/// Reads JSON that has a `schema` field. A newer layout is refused as that, whether or not it parses.
pub(crate) fn from_versioned_json<T: serde::de::DeserializeOwned>(
    text: &str,
    schema_of: fn(&T) -> u32,
) -> Result<T, RecordError> {
    #[derive(Deserialize)]
    struct Version {
        schema: u64,
    }
    let parsed = serde_json::from_str::<T>(text);
    let schema = match &parsed {
        Ok(value) => schema_of(value).into(),
        Err(_) => serde_json::from_str::<Version>(text).map_or(0, |version| version.schema),
    };
    if schema > SCHEMA.into() {
        return Err(RecordError::Newer(schema));
    }
    parsed.map_err(|error| RecordError::Malformed(error.to_string()))
}
