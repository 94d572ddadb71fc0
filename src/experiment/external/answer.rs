//! What an external solver says about a puzzle, in whatever form it said it.

use serde_json::{Map, Value};

use crate::engine::search::{Stop, Task};
use crate::puzzle::{Move, verify};
use crate::record::Fault;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum PrintedAnswer {
    Cost(u32),
    /// They have been replayed.
    Moves(Vec<Move>),
    Unsolvable,
    Stopped(Stop),
}

/// Why there is no answer, as a type and in words.
pub(super) type BadAnswer = (Fault, String);

/// A solver's own word on its work.
#[derive(Debug, Default, PartialEq)]
pub(super) struct SelfReport {
    /// Whether it says that this answer, unlike its others, is not proved.
    pub(super) is_unproved: bool,
    pub(super) expanded: Option<u64>,
    pub(super) generated: Option<u64>,
    pub(super) stored: Option<u64>,
    pub(super) seconds: Option<f64>,
    /// The other fields of its line of JSON.
    pub(super) details: Map<String, Value>,
}

/// Checks that the moves are legal, and end at the exit or on the task's goal board.
pub(super) fn replay(task: &Task<'_>, moves: &[Move]) -> Result<(), BadAnswer> {
    verify::replay(task.puzzle(), moves).map_err(|error| (Fault::Wrong, error.to_string()))
}
