//! What an experiment's folder holds beside its records.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PuzzleHash, RecordError, from_versioned_json};
use crate::puzzle::Puzzle;

/// A [`Record`](super::Record) a line.
pub const RUNS: &str = "runs.jsonl";
/// A puzzle a line, with its id and hash.
pub const PUZZLES: &str = "puzzles.jsonl";
/// The build, the machine, the options and the inputs' hashes.
pub const PROVENANCE: &str = "provenance.json";
/// The options that repeat the experiment.
pub const PLAN: &str = "experiment.toml";

/// A puzzle, under the hash that its records carry.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPuzzle {
    pub(crate) puzzle_hash: PuzzleHash,
    pub(crate) id: String,
    pub(crate) puzzle: Puzzle,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) goal: Option<Puzzle>,
}

impl StoredPuzzle {
    pub(crate) fn new(id: &str, whole: &Puzzle) -> Self {
        let (puzzle, goal) = (whole.without_goal(), whole.goal_board().cloned());
        Self { puzzle_hash: PuzzleHash::of(&puzzle), id: id.to_owned(), puzzle, goal }
    }
}

/// Where an experiment's figures come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provenance {
    pub(crate) schema: u32,
    /// More than one if the experiment was resumed on another machine or build.
    pub(crate) environments: Vec<Environment>,
    /// The content of [`PLAN`].
    pub(crate) options: Value,
    /// The name of each strategy and external solver, in order, with sweeps written out.
    #[serde(default)]
    pub(crate) entrants: Vec<String>,
    pub(crate) inputs: Vec<HashedFile>,
    /// The external solvers' programs and scripts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) programs: Vec<HashedFile>,
    /// The SHA-256 of [`PUZZLES`].
    pub(crate) puzzles_sha256: String,
    pub(crate) planned_runs: u64,
    /// Puzzles of the input that were left out because they are invalid.
    pub(crate) invalid_puzzles: u64,
}

impl Provenance {
    pub(crate) fn from_json(text: &str) -> Result<Self, RecordError> {
        from_versioned_json(text, |provenance: &Self| provenance.schema)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HashedFile {
    pub(crate) name: String,
    /// Of a plain file's bytes.
    pub(crate) sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Environment {
    #[serde(flatten)]
    pub(crate) build: BuildInfo,
    #[serde(flatten)]
    pub(crate) machine: Machine,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BuildInfo {
    pub(crate) version: String,
    pub(crate) commit: Option<String>,
    pub(crate) compiler: String,
    pub(crate) debug: bool,
    /// Tells apart two builds of one commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) executable_sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) cpu: String,
    pub(crate) cores: usize,
    /// In bytes.
    pub(crate) memory: u64,
    pub(crate) system: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) topology: Option<Topology>,
}

/// How the CPUs that the experiment could use share cores, caches and memory. Only Linux says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Topology {
    pub(crate) sockets: usize,
    pub(crate) numa_nodes: usize,
    pub(crate) physical_cores: usize,
    pub(crate) hardware_threads: usize,
    /// Those of the first CPU, such as `L2 1024K`.
    pub(crate) caches: Vec<String>,
}
