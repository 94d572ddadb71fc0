//! Breadth-first search for a goal, from the start alone or from both ends. It can pause between layers.
//!
//! With two sides, each grows by whole layers, and every new state is looked up on the other. Until one is found, no
//! solution is as short as the two depths together. So the first meeting is an optimal solution (Pohl, "Bi-directional
//! search", 1971).

mod packed;

pub(crate) use packed::begin;

use super::layers::{Detection, LayerOptions};
use super::search::{Counters, Outcome, Stop, Verdict};
use super::store::StoreKind;

/// Where a breadth-first search keeps the states that it has visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// In the tuned concurrent table.
    Table,
    /// In a map of the `dashmap` crate.
    DashMap,
    /// As sorted and compressed layers in memory. Duplicates are dropped at the end of each layer.
    Compact,
    /// As sorted layers on disk.
    Disk,
}

impl Storage {
    pub(crate) fn detection(self) -> Detection {
        match self {
            Self::Table => Detection::Immediate(StoreKind::Table),
            Self::DashMap => Detection::Immediate(StoreKind::DashMap),
            Self::Compact | Self::Disk => Detection::Delayed,
        }
    }
}

/// How a breadth-first search stores states and shares work.
#[derive(Clone, Copy, Debug)]
pub struct BreadthFirstOptions {
    /// The visited states.
    pub storage: Storage,
    /// Layers of at least this many states are split across the threads. `None` keeps all on the calling thread.
    pub split_from: Option<u64>,
    /// How many of the last layers, at most 2, are settled by a look down the exit lane, and not stored.
    pub lookahead: u32,
}

impl BreadthFirstOptions {
    /// The fastest options for one thread.
    pub const SEQUENTIAL: Self = Self { storage: Storage::Table, split_from: None, lookahead: 2 };
    /// The fastest options for several.
    pub const PARALLEL: Self = Self { split_from: LayerOptions::PARALLEL.split_from, ..Self::SEQUENTIAL };
}

/// One side of a breadth-first search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the start.
    Forward,
    /// From the goals.
    Backward,
}

/// A breadth-first search that [`Core::breadth_first`](crate::strategy::Core::breadth_first) makes. It picks a pruning
/// rule that is sound for it, checks the limits, counts its work and raises the lower bound.
pub trait BreadthFirst: Send {
    /// Takes one side a layer further, and gives the verdict once there is one.
    fn advance(&mut self, side: Direction) -> Result<Option<Verdict>, Stop>;

    /// Adds the backward side, whose first layer is every goal.
    fn open_backward(&mut self) -> Result<(), Stop>;

    /// Goes on counting the goals until it has `most`, with an effort in proportion. True once it has counted all.
    fn count_goals(&mut self, most: u64) -> bool;

    /// The size of each completed layer of a side. A side that is not open has none.
    fn widths(&self, side: Direction) -> &[u64];

    /// The work of one side.
    fn counters(&self, side: Direction) -> Counters;

    /// While there is no verdict, no solution costs less.
    fn lower_bound(&self) -> u32;

    /// The outcome of a search that ended so. It has `layers` if there was one side only.
    fn conclude(&self, ending: Result<Verdict, Stop>) -> Outcome;

    /// Visits every reachable state, through the goals too, and gives their number as the detail `states`. Call it in
    /// place of any other method.
    fn exhaust(&mut self) -> Outcome;
}

impl dyn BreadthFirst + '_ {
    /// The size of a side's last layer.
    pub fn width(&self, side: Direction) -> Option<u64> {
        self.widths(side).last().copied()
    }

    /// The side with the fewer states to expand.
    pub fn narrower(&self) -> Direction {
        match self.width(Direction::Backward) {
            width @ Some(_) if width < self.width(Direction::Forward) => Direction::Backward,
            _ => Direction::Forward,
        }
    }

    /// Grows the narrower side until there is a verdict, or until `goes_on` says no.
    pub fn run_while(&mut self, mut goes_on: impl FnMut(&mut Self) -> bool) -> Result<Option<Verdict>, Stop> {
        loop {
            let verdict = self.advance(self.narrower())?;
            if verdict.is_some() || !goes_on(self) {
                return Ok(verdict);
            }
        }
    }

    /// Grows the narrower side until there is a verdict.
    pub fn run(&mut self) -> Result<Verdict, Stop> {
        Ok(self.run_while(|_| true)?.expect("only a verdict ends it"))
    }
}
