//! Whole state spaces: the analysis of one cluster, and the enumeration of all the puzzles of a size.

mod analysis;
pub(crate) mod cluster;
mod enumerate;
mod graph;
mod heuristics;
pub(crate) mod minimal;

pub use analysis::Analysis;
pub(crate) use enumerate::EarlierRun;
pub use enumerate::{Enumeration, MOST_WALLS, SIZES};
pub use graph::StateGraph;
pub use heuristics::NamedHeuristics;

use crate::engine::search::{Control, Driver, Settings};
use crate::puzzle::Puzzle;

/// A puzzle that enumeration or generation found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// The board.
    pub puzzle: Puzzle,
    /// Its optimal cost, proved. It is in moves, unless steps were asked for.
    pub moves: u32,
    /// The states reachable from it, if they were all visited.
    pub states: Option<u64>,
}

/// The label of a made-up board's nth piece: `A` for the target, and never a letter that a format reserves.
pub(crate) fn label(index: usize) -> String {
    const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWYZabcdefghijklmnpqrstuvwyz";
    let letter = char::from(LETTERS[index % LETTERS.len()]);
    std::iter::repeat_n(letter, 1 + index / LETTERS.len()).collect()
}

/// Runs `work` on the calling thread alone, within the limits of `settings`.
pub(crate) fn within<T>(settings: &Settings, work: impl FnOnce(&Control<'_>) -> T) -> T {
    Driver::new(Settings { threads: 1, ..settings.clone() }).run(work)
}
