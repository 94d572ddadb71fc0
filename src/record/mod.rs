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

pub(crate) mod columns;
pub(crate) mod folder;
mod group;
mod hash;
pub(crate) mod judge;
pub mod limits;
mod move_list;
mod reason;
pub(crate) mod rows;
pub(crate) mod settings;
pub(crate) mod words;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use thiserror::Error;

pub use group::{GroupBy, RankBy};
pub use hash::PuzzleHash;
pub use move_list::MoveList;
pub use reason::{Fault, Reason};

pub(crate) use crate::runtime::settings::RunSettings;

use crate::engine::contract::Spec;
use crate::engine::search::{Outcome, Stop, Verdict};
use crate::format;
use crate::puzzle::{Metric, Puzzle};
use crate::runtime::schema::check_schema;

/// The version of the records that this program writes, and the newest that it reads.
pub const SCHEMA: u32 = 1;

/// How a puzzle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// There is a solution, though perhaps not an optimal one.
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
    /// Why it was stopped, or is invalid, in words.
    pub reason: Option<String>,
    /// The solution's cost in the metric.
    pub cost: Option<u32>,
    /// The solution.
    pub moves: Option<MoveList>,
    /// Whether the cost is proved optimal.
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
    /// Successors made, duplicates included.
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
    /// From `compare --expect`: the optimal cost according to the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<u32>,
    /// From `compare`: whether `strategy` names another program, whose claims are not proofs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub external: bool,
    /// From `compare`: how a stopped run misbehaved, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// Why it was stopped, for programs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Reason>,
    /// What its file calls the puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The puzzle as text: one line of cells if that holds it, or else JSON. See [`puzzle`](Self::puzzle).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    /// The exact arrangement that was asked for, written as `board` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// The most threads that worked on the search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads_used: Option<usize>,
    /// The limit on expansions, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_limit: Option<u64>,
    /// The same for every board that differs from this one only in its labels, or by a turn or a mirror image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canonical: Option<PuzzleHash>,
    /// From `compare`: the puzzle's group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// From `compare`: the strategy with its options, if `strategy` is a name of the user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// From `compare`: the options that a sweep varies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub swept: Vec<String>,
    /// From `compare`: the share of their time, from 0 to 1, that its ready threads waited for a core.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub busy: Option<f64>,
    /// From an external solver: its own figure for its search. `seconds` covers its whole process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_seconds: Option<f64>,
    /// From an external solver: whether it gave counters or `search_seconds`, which nothing checks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub self_reported: bool,
    /// From an external solver: whether it claims a proof that no built-in solver could confirm.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    /// From an external solver that failed: the file with all that it printed, within the experiment's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// From `solve --certificates`: the file that proves the answer. If it is absent, `details.no_certificate` says why.
    /// With `details.certificate_deferred`, the file is made after the run's last answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// The limit on scratch files in bytes, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disk_limit: Option<u64>,
    /// The options that were inferred to read the puzzle, as the command line takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
}

/// Why a line is not a record that this program can read.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum RecordError {
    /// It has this version, which is newer than [`SCHEMA`].
    #[error("{}", check_schema(*.0, SCHEMA.into()).err().unwrap_or_default())]
    Newer(u64),
    /// It is not a record at all.
    #[error("it is not a redcar record: {0}")]
    Malformed(String),
}

impl Record {
    /// Reads one line of JSON. Fields that it does not know are ignored.
    pub fn from_json(line: &str) -> Result<Self, RecordError> {
        let mut record = from_versioned_json(line, |record: &Self| record.schema)?;
        if record.status == Status::Stopped && record.stop.is_none() {
            record.stop =
                record.fault.map(Reason::from).or(record.reason.as_deref().map(Reason::from_stored));
        }
        Ok(record)
    }

    /// The puzzle that `board` and `goal` hold.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let start = format::parse_stored(self.board.as_ref()?).ok()?;
        match &self.goal {
            Some(goal) => start.with_goal(&format::parse_stored(goal).ok()?).ok(),
            None => Some(start),
        }
    }

    /// The record of one search, with an empty `id`.
    pub fn of_search(spec: &Spec, metric: Metric, threads: usize, puzzle: &Puzzle, outcome: Outcome) -> Self {
        let mut record = Self::blank_for(spec, metric, threads);
        record.set_hashes(Some(puzzle));
        record.set_boards(Some(puzzle));
        record.set_outcome(puzzle, outcome);
        record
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
            stop: None,
            name: None,
            board: None,
            goal: None,
            threads_used: None,
            node_limit: None,
            canonical: None,
            group: None,
            spec: None,
            swept: Vec::new(),
            busy: None,
            search_seconds: None,
            self_reported: false,
            unchecked: false,
            output: None,
            certificate: None,
            disk_limit: None,
            reading: None,
        }
    }

    pub(crate) fn blank_for(spec: &Spec, metric: Metric, threads: usize) -> Self {
        let fingerprint = spec.own_heuristic.as_ref().and_then(|heuristic| heuristic.fingerprint());
        let options = spec.options().chain(fingerprint.as_deref().map(|it| ("heuristic-fingerprint", it)));
        let options = options.map(|(name, value)| (name.to_owned(), value.into())).collect();
        Self { options, ..Self::blank(spec.to_string(), metric, threads) }
    }

    /// Says which puzzle it is. An input that is no puzzle has no hash.
    pub(crate) fn set_hashes(&mut self, puzzle: Option<&Puzzle>) {
        let hashes = puzzle.map(PuzzleHash::of_boards);
        (self.puzzle_hash, self.goal_hash) =
            (hashes.map(|hashes| hashes.0), hashes.and_then(|hashes| hashes.1));
    }

    pub(crate) fn set_boards(&mut self, puzzle: Option<&Puzzle>) {
        self.goal = puzzle.and_then(Puzzle::goal_board).map(format::board_text);
        self.board = puzzle.map(|puzzle| match puzzle.goal() {
            Some(_) => format::board_text(&puzzle.without_goal()),
            None => format::board_text(puzzle),
        });
        self.canonical = puzzle.map(PuzzleHash::canonical);
    }

    /// Replaces the result and keeps the settings, so that a corpus builds them only once.
    pub(crate) fn set_outcome(&mut self, puzzle: &Puzzle, outcome: Outcome) {
        (self.status, self.stop, self.reason) = match &outcome.verdict {
            Verdict::Solved(_) => (Status::Solved, None, None),
            Verdict::Unsolvable => (Status::Unsolvable, None, None),
            Verdict::Stopped(stop) => (Status::Stopped, Some(stop.into()), Some(stop.to_string())),
        };
        self.cost = outcome.cost(self.metric);
        self.moves = outcome.moves().map(|moves| MoveList::new(puzzle, moves));
        self.optimal = outcome.is_optimal(self.metric);
        self.lower_bound = Some(outcome.lower_bound);
        self.seconds = outcome.elapsed.as_nanos() as f64 / 1e9;
        self.expanded = outcome.counters.map(|counters| counters.expanded);
        self.generated = outcome.counters.map(|counters| counters.generated);
        self.stored = outcome.counters.map(|counters| counters.stored);
        (self.layers, self.threads_used) = (outcome.layers, Some(outcome.threads_used));
        self.details = outcome.details;
    }

    /// Replaces the result with one that no search stands behind.
    fn set_failure(&mut self, status: Status, stop: Option<Reason>, words: String) {
        (self.status, self.stop, self.reason) = (status, stop, Some(words));
        (self.cost, self.moves, self.optimal, self.lower_bound) = (None, None, false, None);
        (self.seconds, self.expanded, self.generated, self.stored) = (0.0, None, None, None);
        (self.layers, self.threads_used) = (None, None);
        self.details.clear();
    }

    pub(crate) fn set_invalid(&mut self, words: String) {
        self.set_failure(Status::Invalid, None, words);
    }

    pub(crate) fn set_stopped(&mut self, stop: &Stop) {
        self.set_failure(Status::Stopped, Some(stop.into()), stop.to_string());
    }

    pub(crate) fn set_crashed(&mut self) {
        self.set_failure(Status::Stopped, Some(Reason::Crashed), Reason::CRASHED.to_owned());
    }

    pub(crate) fn set_not_applicable(&mut self, why: &str) {
        let words = format!("{}: {why}", Reason::NOT_APPLICABLE);
        self.set_failure(Status::Stopped, Some(Reason::NotApplicable), words);
    }

    pub(crate) fn set_takes_no_goal(&mut self) {
        self.set_not_applicable("this strategy takes no goal board");
    }

    pub(crate) fn set_fault(&mut self, fault: Fault, words: String) {
        self.set_failure(Status::Stopped, Some(fault.into()), words);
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
    check_schema(schema, SCHEMA.into()).map_err(|_| RecordError::Newer(schema))?;
    parsed.map_err(|error| RecordError::Malformed(error.to_string()))
}
