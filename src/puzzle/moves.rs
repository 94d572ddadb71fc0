//! Moves, and the two ways to count them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One slide of one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// An index into [`Puzzle::pieces`](super::Puzzle::pieces).
    pub piece: usize,
    /// How far: positive is right or down.
    pub cells: i32,
}

/// What a solution's cost counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// A slide of any length costs 1.
    #[default]
    Moves,
    /// Each cell of a slide costs 1.
    Steps,
}

impl Metric {
    /// The cost of a sequence of moves.
    pub fn cost(self, moves: &[Move]) -> u32 {
        match self {
            Self::Moves => moves.len() as u32,
            Self::Steps => moves.iter().map(|slide| slide.cells.unsigned_abs()).sum(),
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Moves => "moves",
            Self::Steps => "steps",
        })
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "moves" => Ok(Self::Moves),
            "steps" => Ok(Self::Steps),
            _ => Err(format!("the metric is `moves` or `steps`, not {text:?}")),
        }
    }
}
