//! What `pdr` and `symbolic` have in common: each decides whether a goal can be reached at all, a little at a time.

use crate::engine::contract::problem::is_ruled_out;
use crate::engine::search::{Outcome, Stop, Task, Verdict};
use crate::engine::space::Reach;

pub(crate) trait Prover: Send {
    /// Works for about `effort`, in units that take about as long as a state does in breadth-first search, and are the
    /// same on every run. A solution need not be least. After a verdict or an error it must not be called again.
    fn advance(&mut self, effort: u64) -> Result<Option<Verdict>, Stop>;

    /// Its own figures.
    fn describe(&self, outcome: Outcome) -> Outcome;

    fn finish(&mut self) -> Result<Verdict, Stop> {
        loop {
            if let Some(verdict) = self.advance(u32::MAX.into())? {
                return Ok(verdict);
            }
        }
    }
}

/// The outcome of a task that starts solved, or that the pieces' ranges rule out.
pub(crate) fn without_search(task: &Task<'_>) -> Option<Outcome> {
    let start = task.puzzle().positions();
    if task.puzzle().destinations().into_iter().all(|(piece, position)| start[piece] == position) {
        return Some(Outcome::new(Verdict::Solved(Vec::new()), 0));
    }
    is_ruled_out(task, &Reach::of(task.puzzle()))
        .then(|| Outcome::new(Verdict::Unsolvable, 1).with_detail("proof", "static"))
}
