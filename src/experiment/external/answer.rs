//! What an external solver says about a puzzle, in whatever form it said it.

use serde_json::{Map, Value};

use crate::engine::search::Stop;
use crate::puzzle::Move;
use crate::record::Fault;

#[derive(Debug, PartialEq, Eq)]
pub enum PrintedAnswer {
    Cost(u32),
    /// They have been replayed.
    Moves(Vec<Move>),
    Unsolvable,
    Stopped(Stop),
}

/// Why there is no answer, as a type and in words.
pub type BadAnswer = (Fault, String);

/// What a solver says about its own work. Nothing checks it.
#[derive(Debug, Default, PartialEq)]
pub struct SelfReport {
    /// Whether it says that this answer, unlike its others, is not proved.
    pub is_unproved: bool,
    pub expanded: Option<u64>,
    pub generated: Option<u64>,
    pub stored: Option<u64>,
    pub seconds: Option<f64>,
    /// The other fields of its line of JSON.
    pub details: Map<String, Value>,
}
