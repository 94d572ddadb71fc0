//! What a search found, and what it cost.

use std::ops::AddAssign;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::puzzle::{Metric, Move};
use crate::runtime::stop::Stop;

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// These moves solve the puzzle.
    Solved(Vec<Move>),
    /// It is proved that no moves do.
    Unsolvable,
    /// Neither is known.
    Stopped(Stop),
}

/// The work done, defined alike for every strategy that visits states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// States whose successors were made.
    pub expanded: u64,
    /// Successors made, duplicates included.
    pub generated: u64,
    /// The most states held at once.
    pub stored: u64,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
        self.stored += other.stored;
    }
}

/// The result of one search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub verdict: Verdict,
    /// No solution costs less than this.
    pub lower_bound: u32,
    /// `None` for a strategy that does not visit states.
    pub counters: Option<Counters>,
    /// From a breadth-first strategy: the number of states at each completed depth, from 0.
    pub layers: Option<Vec<u64>>,
    /// The strategy's own figures, by name.
    pub details: Map<String, Value>,
    /// The wall time. The solver fills it in.
    pub elapsed: Duration,
    /// The most threads that worked at once. The solver counts those that its [`Control`](super::Control) lent.
    pub threads_used: usize,
}

impl Outcome {
    /// An outcome with no counters.
    pub fn new(verdict: Verdict, lower_bound: u32) -> Self {
        let details = Map::new();
        Self {
            verdict,
            lower_bound,
            counters: None,
            layers: None,
            details,
            elapsed: Duration::ZERO,
            threads_used: 1,
        }
    }

    /// Adds the counters.
    pub fn with_counters(self, counters: Counters) -> Self {
        Self { counters: Some(counters), ..self }
    }

    /// Adds one of the strategy's own figures.
    pub fn with_detail(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.details.insert(name.to_owned(), value.into());
        self
    }

    /// The solution, if there is one.
    pub fn moves(&self) -> Option<&[Move]> {
        match &self.verdict {
            Verdict::Solved(moves) => Some(moves),
            Verdict::Unsolvable | Verdict::Stopped(_) => None,
        }
    }

    /// The solution's cost, if there is one.
    pub fn cost(&self, metric: Metric) -> Option<u32> {
        self.moves().map(|moves| metric.cost(moves))
    }

    /// Whether there is a solution, and the lower bound proves that none costs less.
    pub fn is_optimal(&self, metric: Metric) -> bool {
        self.cost(metric) == Some(self.lower_bound)
    }
}
